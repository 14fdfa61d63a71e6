"""Finds the result of an attack whose players did not type it, from the table and what followed."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay_engine.inference.bound.aftermath import Aftermath
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.conventions import Conventions
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.state import GameState

_ANY_SHIFT = 99


class Reading(NamedTuple):
    """A cell that an attack may have been read from."""

    result: str = ""
    table: str = ""
    """Empty if several fit alike."""
    shift: int = 0
    """How far it is from the cell of the strengths that are known."""
    fits: bool = True
    """Whether the result accounts for all that followed."""


class ResultFinder:
    """Decides combats. Each rule set lets a later result replace an earlier one."""

    def __init__(self, state: GameState, rulebook: Rulebook, conventions: Conventions) -> None:
        self._state, self._rulebook, self._conventions = state, rulebook, conventions

    def _unseen_support(self, combat: Combat, defensive: bool, by_units: bool) -> int:
        """Return the most columns that one side's support could have given, moving no counter."""
        state, rules, odds = self._state, self._conventions, combat.computed_odds
        side = state.enemy(combat.side) if defensive else combat.side
        others = [u for u in state.on_map(side) if by_units and u.id not in combat.attackers]
        able: list[Piece] = []
        for kind in rules.defensive_support if defensive else rules.support:
            offer = ev.SupportGiven(kind, combat=combat.number)
            if kind not in self._rulebook.vocabulary.point_support:
                able += (u for u in others if self._allows(replace(offer, pieces=(u.id,))))
            elif self._allows(replace(offer, points=1)):
                return _ANY_SHIFT
        if not (able and rules.support_strength and odds.tables):
            return _ANY_SHIFT * bool(able)
        chart, lead = state.charts[odds.tables[0]], (odds.attack or 0) - (odds.defense or 0)
        strength = sum(rules.support_strength(unit, defensive) for unit in able)
        supported = lead - strength if defensive else lead + strength
        return abs(chart.column_for(supported) - chart.column_for(lead))

    def _allows(self, event: ev.Event) -> bool:
        return self._rulebook.index.allow(self._state, event)

    def open_shifts(self, combat: Combat, guessed: bool, named: bool) -> tuple[int, int]:
        """Return how many columns left, and right, an attack that is about to be rolled may be.

        Its attackers may have been ``guessed`` among several, or ``named``, the guns included.
        """
        if guessed or self._conventions.unseen_shifts:
            return _ANY_SHIFT, _ANY_SHIFT
        return self._unseen_support(combat, True, True), self._unseen_support(
            combat, False, not named
        )

    def _steps_misfit(self, units: Sequence[PieceId], owed: int, seen: Aftermath) -> float:
        pieces = [self._state.unit(unit) for unit in units]
        taken = sum(
            max(len(u.counter.reduced) + 1 - u.face, 1)
            if u.id in seen.lost
            else seen.faces.get(u.id, u.face) - u.face
            for u in pieces
        )
        # Dead units may have had fewer steps than the result takes, or had nowhere to go.
        return 0.1 * abs(owed - taken) if seen.lost.issuperset(units) else abs(owed - taken)

    def _is_trapped(self, unit: PieceId) -> bool:
        forced = self._state.forced(self._state.unit(unit).side)
        return any(unit in ev.pieces_in(event) for event in forced)

    def _misfit(self, combat: Combat, seen: Aftermath) -> float:
        """Weigh how far the units fared otherwise than the combat's present result asks."""
        wrong, steps = 0.0, self._conventions.steps
        lost = seen.lost | (seen.faces.keys() if self._conventions.inverted else set())
        for unit in {*combat.defenders, *(combat.engaged or combat.attackers)}:
            hexes, gone = combat.must_retreat.get(unit, 0), seen.retreats.get(unit, 0)
            if unit not in lost:
                # A retreat that winds ends nearer than it is long.
                wrong += 2 if unit in combat.doomed or gone > hexes else 0.4 * (hexes - gone)
            elif gone and unit in combat.doomed:
                wrong += 2
            elif not (
                steps or unit in combat.doomed or (combat.exchange and unit in combat.engaged)
            ):
                wrong += 0.5 * (not self._is_trapped(unit)) if hexes else 2
        if steps:
            parties = zip((combat.attackers, combat.defenders), steps(combat.result), strict=True)
            wrong += sum(self._steps_misfit(units, owed, seen) for units, owed in parties)
        return wrong + 2 * bool(combat.exchange and lost.isdisjoint(combat.engaged))

    def _cells(self, combat: Combat, shifts: tuple[int, int]) -> Iterator[Reading]:
        odds, (left, right) = combat.computed_odds, shifts
        if combat.roll is None or odds.column is None:
            return
        modifiers = range(-2, 3) if self._conventions.unseen_shifts else (0,)
        for table, modifier in product(odds.tables, modifiers):
            row = self._rulebook.chance.row(combat, combat.roll + modifier)
            chart = self._state.charts[table]
            last = min(odds.column + right, len(chart.columns) - 1)
            for column in range(max(odds.column - left, 0), last + 1):
                if cell := chart.cell(row, column):
                    yield Reading(cell.value, table, abs(column - odds.column) + abs(modifier))

    def decide(
        self, combat: Combat, seen: Aftermath, shifts: tuple[int, int], usual: str
    ) -> Reading:
        """Give a combat the result that best fits what followed, from the nearest column.

        ``usual`` is the table to prefer. The state is left with the result that is returned.
        """

        def resolve(result: str) -> None:
            self._state.apply(
                ev.CombatResolved(result, combat=combat.number, derived=Provenance.INFERRED)
            )

        cells, misfits = list(self._cells(combat, shifts)), {}
        for result in dict.fromkeys(cell.result for cell in cells):
            resolve(result)
            misfits[result] = self._misfit(combat, seen)
        if not cells:
            return Reading()

        def rank(cell: Reading) -> tuple[float, int, bool]:
            return round(misfits[cell.result], 2), cell.shift, cell.table != usual

        best = min(cells, key=rank)
        resolve(best.result)
        alike = {cell.table for cell in cells if rank(cell) == rank(best)}
        return best._replace(table=best.table * (len(alike) == 1), fits=misfits[best.result] < 0.3)
