"""What every title's rules ask of a game: its units' places and zones, its combats, its forces."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache
from typing import Any, Self, TypeVar

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, hex_sets
from hexreplay_engine.mechanics.lines import LineTracer
from hexreplay_engine.mechanics.positions import (
    ANY_UNIT,
    EXERTS_ZONE,
    HOLDS_GROUND,
    Positions,
    Role,
)
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, weakest
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.score import Points, Standing
from hexreplay_engine.referee.state import GameState, SupplyStatus
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titledata.titles import GameSetup

GROUND, BOTH = "", "both"
_T = TypeVar("_T")
_Event = TypeVar("_Event", bound=ev.Event)
_ADDING_TO_ODDS = {ev.CombatDeclared, ev.SupportGiven}
_CHANGING_UNITS = {
    ev.Placed,
    ev.Stacked,
    ev.Eliminated,
    ev.Flipped,
    ev.Marked,
    ev.Concealed,
    ev.TraitsChanged,
}


class MechanicsState(GameState):
    """A game with rules. It keeps what has been worked out until something changes that."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.sets, self.enemy = hex_sets(self.ground.grid), cache(self._enemy)
        self.known: dict[str, dict[Any, Any]] = {}
        """What has been worked out from the ``GROUND``, from one side's units, or from ``BOTH``."""
        self.profiles: dict[tuple[PieceId, int], Any] = {}
        """What a title has read from each counter, by the steps that the unit has lost."""
        self.markings = 0
        """How often a marker has been put on a unit, or taken off."""
        self._positions: dict[str, Positions] = {}
        self._lines: dict[Hashable, LineTracer] = {}
        self._facts: tuple[ev.Event | None, Any] = (None, None)
        self._last: dict[Hashable, tuple[object, Any]] = {}
        self._earned, self._counted = dict.fromkeys(setup.title.sides, 0), 0
        self._unsized: Combat | None = None
        """A combat whose ``computed_odds`` wait, since more support may follow."""
        self._restaggered = False
        self.invalidate()

    # Following the game

    def apply(self, event: ev.Event) -> None:
        if self._unsized and self.fixes_odds(self._unsized, event):
            self.keep_odds()
        if type(event) is ev.Placed and event.counter.id in self.board.pieces:
            self.profiles.clear()
            self.invalidate()
        GameState.apply(self, event)
        self._facts = (None, None)
        if type(event) is ev.Moved:
            for name in event.pieces:
                self._changed(self.unit(name), moved=True)
        elif event.combat is not None and type(event) in _ADDING_TO_ODDS:
            self.revise_odds(self.combats.get(event.combat))
        elif type(event) is ev.TerrainStated:
            self.read_ground_again()
        elif type(event) in _CHANGING_UNITS:
            self.markings += type(event) is ev.Marked
            for name in ev.pieces_in(event):
                self._changed(self.unit(name), moved=False)

    def _changed(self, unit: Piece, moved: bool) -> None:
        if positions := self._positions.get(unit.side):
            if not (unit.hex or unit.id in positions.places):
                return  # It has stayed off the map.
            positions.update(unit, moved)
        self.known[unit.side], self.known[BOTH] = {}, {}

    def _change_phase(self, phase: ev.PhaseBegan) -> None:
        self.end_phase()
        super()._change_phase(phase)
        self.begin_phase()

    def _gather(self, event: ev.Event) -> None:
        if (type(event) is ev.Rolled or type(event) is ev.CombatResolved) and (
            combat := self.deciding(event)
        ):
            combat.computed_odds = self.odds(combat)
            self._unsized = None if self._unsized is combat else self._unsized
        GameState._gather(self, event)

    @abstractmethod
    def begin_phase(self) -> None: ...

    def end_phase(self) -> None:
        """Carry out what happens as a phase ends."""

    def restaggered(self) -> Self:
        self.keep_odds()
        other = super().restaggered().on_board(self.board)
        other._restaggered = True
        return other

    def on_board(self, board: Board) -> Self:
        """The same game on another board, for asking questions of. Apply nothing to it."""
        other = copy(self)
        other.board, other.unit = board, board.pieces.__getitem__
        other.sets = hex_sets(other.ground.grid)
        other.known, other._positions, other._lines, other._last = {}, {}, {}, {}
        other.read_ground_again()
        return other

    # What has been worked out

    def read_ground_again(self) -> None:
        """Drop all that was worked out, with the cached properties that follow the ground."""
        for name in ("costs", "geography"):
            self.__dict__.pop(name, None)
        self.invalidate()

    def invalidate(self) -> None:
        """Drop all that was worked out, but for the units' roles."""
        self.known |= {key: {} for key in (GROUND, BOTH, *self.setup.title.sides)}
        self._facts, self.region_set = (None, None), cache(self._region_set)

    def reset_roles(self, side: str) -> None:
        """Have a side's ``roles`` asked for again, since they have changed while it has not."""
        self._positions.pop(side, None)
        self.known[side], self.known[BOTH], self._facts = {}, {}, (None, None)

    def cached(self, whose: str, what: Hashable, work_out: Callable[[], _T]) -> _T:
        """Return a value from one of the caches, working it out if it is not there."""
        known = self.known[whose]
        if what not in known:
            known[what] = work_out()
        found: _T = known[what]
        return found

    def facts(self, event: _Event, work_out: Callable[[Self, _Event], _T]) -> _T:
        """Return the facts of the next event, worked out once for all the rules."""
        if self._facts[0] is not event:
            self._facts = (event, work_out(self, event))
        found: _T = self._facts[1]
        return found

    def reusing(self, what: Hashable, inputs: object, work_out: Callable[[], _T]) -> _T:
        """Return the last value of something, unless what it is made from has changed."""
        if not (last := self._last.get(what)) or last[0] != inputs:
            last = self._last[what] = (inputs, work_out())
        found: _T = last[1]
        return found

    # Units and their zones

    def exerts_zone(self, unit: Piece) -> bool:
        return True

    def holds_ground(self, unit: Piece) -> bool:
        """Whether enemies are kept out of the unit's hex."""
        return True

    def roles(self, unit: Piece) -> list[Role]:
        """The classes of unit that this one belongs to, by which ``positions`` finds it."""
        tests = ((EXERTS_ZONE, self.exerts_zone), (HOLDS_GROUND, self.holds_ground))
        return [role for role, test in tests if test(unit)]

    def positions(self, side: str) -> Positions:
        if side not in self._positions:
            self._positions[side] = Positions(side, self.board, self.sets, self.roles)
        return self._positions[side]

    def on_map(self, side: str, role: Role = ANY_UNIT) -> list[Piece]:
        positions = self._positions.get(side) or self.positions(side)
        return positions.listed.get(role) or positions.units(role)

    def occupied(self, side: str, role: Role = ANY_UNIT) -> HexSet:
        return (self._positions.get(side) or self.positions(side)).hexes[role]

    def places(self) -> dict[PieceId, Hex]:
        """Return the hex of each unit on the map."""
        one, other = self.setup.title.sides
        return self.positions(one).places | self.positions(other).places

    def hexes_of(self, side: str, role: Role) -> set[Hex]:
        return {unit.hex for unit in self.on_map(side, role)}

    def friends_at(self, label: Hex, side: str) -> list[Piece]:
        stack = self.board.stacks.get(label)
        return [unit for unit in map(self.unit, stack) if unit.side == side] if stack else []

    def blockers(self, label: Hex, side: str) -> list[Piece]:
        """The enemies that keep a side out of a hex."""
        return list(filter(self.holds_ground, self.friends_at(label, self.enemy(side))))

    def stack_fault(self, units: Sequence[Piece]) -> tuple[str, str] | None:
        """The rule by which some friends may not share a hex, and its reason."""
        return ("", "A hex holds one unit.") if len(units) > 1 else None

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        """What forbids a unit one step, other than enemies and their zones."""
        return None

    @abstractmethod
    def trace_zone(self, side: str) -> HexSet:
        """Work out the hexes that a side's zones of control cover."""

    def controlled(self, side: str) -> HexSet:
        found: HexSet | None = self.known[side].get("zone")
        if found is None:
            found = self.known[side]["zone"] = self.trace_zone(side)
        return found

    def in_enemy_zone(self, label: Hex, side: str) -> bool:
        return bool(self.sets.bit.get(label, 0) & self.controlled(self.enemy(side)))

    def barred(self, side: str, relieved: HexSet = 0, role: Role = ANY_UNIT) -> HexSet:
        """Return the hexes of a side's enemies and of their zones, but where it is relieved."""
        zone = self.controlled(enemy := self.enemy(side))
        return self.occupied(enemy, role) | (zone ^ (zone & relieved) if relieved else zone)

    def zone_reaches(self, unit: Piece, label: Hex) -> bool:
        """Whether the ground lets a unit's zone into a neighbouring hex."""
        return not self.ground.prohibited(unit.hex, label)

    def controllers(self, label: Hex, side: str, board: Board | None = None) -> list[Piece]:
        """The enemies of a side whose zones cover a hex."""
        near = self.adjacent_enemies(label, side, board)
        return [unit for unit in near if self.exerts_zone(unit) and self.zone_reaches(unit, label)]

    def adjacent_enemies(self, label: Hex, side: str, board: Board | None = None) -> list[Piece]:
        """The enemies of a side that are next to a hex, whether or not their zones reach it."""
        board = board or self.board
        around = filter(board.stacks.__contains__, self.ground.grid.neighbours[label])
        return [unit for other in around for unit in board.at(other) if unit.side != side]

    def units_in(self, hexes: HexSet, side: str) -> list[Piece]:
        return [unit for label in self.sets.labels(hexes) for unit in self.friends_at(label, side)]

    def engaged(self, side: str) -> frozenset[PieceId]:
        """Return a side's units that are in enemy zones."""
        hexes = self.occupied(side) & self.controlled(self.enemy(side))
        return frozenset([unit.id for unit in self.units_in(hexes, side)])

    def zone(self, side: str) -> frozenset[Hex]:
        return self.cached(
            side, "labels", lambda: frozenset(self.sets.labels(self.controlled(side)))
        )

    def _region_set(self, *names: str) -> HexSet:
        """Return the hexes of some of the map's regions."""
        hexes = (label for name in names for label in self.region(name))
        return self.ground.compiled(("region set", *names), lambda _: self.sets.of(hexes))

    def line(self, what: Hashable, starts: HexSet, through: HexSet, ways: StepMasks) -> HexSet:
        """Return the starts and the hexes that a line reaches. Each kind of line has a name."""
        tracer = self._lines.get(what)
        if not tracer or tracer.ways is not ways:
            tracer = self._lines[what] = LineTracer(self.sets, ways)
        return tracer.trace(starts, through)

    def supply_shown(self, name: str, hexes: HexSet, cut_off: Iterable[Piece]) -> SupplyStatus:
        return SupplyStatus(name, frozenset(self.sets.labels(hexes)), tuple(u.id for u in cut_off))

    # Forces

    def terms(self, unit: Piece) -> Force | None:
        """The force that a unit sets up or arrives with."""
        listed = self.setup.roster.get(unit.id)
        return listed.force if listed else None

    def waiting(self, side: str) -> list[Piece]:
        """Return a side's units that have yet to arrive."""
        off = (unit for unit in self.board.pieces.values() if not unit.hex and unit.side == side)
        return [unit for unit in off if unit.status == "waiting"]

    def in_areas(self, label: Hex, force: Force) -> bool:
        return not force.areas or self.within(label, force.areas)

    @abstractmethod
    def is_due(self, unit: Piece) -> bool:
        """Whether a waiting unit may arrive by now."""

    def expected(self, unit: Piece, label: Hex) -> tuple[bool, bool]:
        force = self.terms(unit)
        return self.is_due(unit), not force or self.in_areas(label, force)

    # Combat

    def declared(self, event: ev.CombatDeclared) -> Combat:
        return self.facts(event, MechanicsState._declared)

    def _declared(self, event: ev.CombatDeclared) -> Combat:
        combat = GameState.declared(self, event)
        for label in self.defended_whole(combat):
            for unit in self.friends_at(label, self.enemy(combat.side)):
                if unit.id not in combat.start:
                    combat.defenders += (unit.id,)
                    combat.start[unit.id] = label
        return combat

    def defended_whole(self, combat: Combat) -> Sequence[Hex]:
        """The hexes that defend as a whole, whichever of their units the log names."""
        return ()

    @abstractmethod
    def compute_odds(self, combat: Combat) -> CombatOdds: ...

    def odds(self, combat: Combat) -> CombatOdds:
        """A combat's odds: as things stand until it is decided, and from then as they stood."""
        if combat.decided and combat is not self._unsized and not self._restaggered:
            return combat.computed_odds
        known, key = self.known[BOTH], ("odds", combat.number)
        found: CombatOdds | None = known.get(key)
        if found is None:
            found = known[key] = self.compute_odds(combat)
        return found

    def revise_odds(self, combat: Combat | None) -> None:
        """Have a combat's odds worked out again, when they are next wanted."""
        if combat:
            if combat is not self._unsized:
                self.keep_odds()
            self._unsized = combat
            self.known[BOTH].pop(("odds", combat.number), None)

    def fixes_odds(self, combat: Combat, event: ev.Event) -> bool:
        """Whether odds that are waiting must be worked out before an event."""
        return type(event) is not ev.SupportGiven

    def keep_odds(self) -> None:
        if combat := self._unsized:
            combat.computed_odds, self._unsized = self.odds(combat), None

    def read_result(self, combat: Combat) -> tuple[str, Sequence[Basis]] | None:
        """The chart's result for the roll and its bases, if every table it could be agrees."""
        if combat.roll is None or (sums := self.odds(combat)).column is None:
            return None
        cells = [self.charts[table].cell(combat.roll, sums.column) for table in sums.tables]
        known = [cell for cell in cells if cell]
        if not known or len(known) < len(cells) or len({cell.value for cell in known}) > 1:
            return None
        return known[0].value, [*sums.rests_on, *(Basis("", cell.provenance) for cell in known)]

    def needs_roll(self, combat: Combat) -> bool:
        """Whether a combat has yet to be rolled, and must be."""
        return not combat.decided

    def retreat_owed(self, combat: Combat, unit: PieceId) -> int:
        """How many more hexes a unit has to retreat."""
        if unit not in combat.must_retreat or unit in combat.lost or not self.unit(unit).hex:
            return 0
        return max(combat.must_retreat[unit] - self.hexes_retreated(combat, unit), 0)

    def hexes_retreated(self, combat: Combat, unit: PieceId) -> int:
        return len(combat.trail(unit)) - 1

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        combat = self.combat_of(step[-1])
        if combat and not combat.result and (read := self.read_result(combat)):
            yield ev.CombatResolved(read[0], combat=combat.number, derived=weakest(read[1]))

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        if self.struck:
            yield from self.struck_losses(side)
        for combat in self.phase_combats:
            if combat.result:
                yield from self.forced_by(combat, side)

    def struck_losses(self, side: str | None) -> Iterator[ev.Event]:
        """Yield the elimination of each of a side's struck units, or of both sides'."""
        for unit, provenance in list(self.struck.items()):
            if side in (None, self.unit(unit).side):
                yield ev.Eliminated(unit, derived=provenance)

    def forced_by(self, combat: Combat, side: str | None) -> Iterable[ev.Event]:
        """The losses that one combat's result leaves no choice about."""
        return ()

    def pending(self) -> list[str]:
        return [text for combat in self.phase_combats for text in self.pending_in(combat)]

    def pending_in(self, combat: Combat) -> Iterator[str]:
        """Yield, in words, what players have yet to do about one combat."""
        target = combat.targets[0]
        if self.needs_roll(combat):
            yield f"The attack on {target} has yet to be rolled."
        elif combat.decided and not combat.result:
            yield f"The result of the attack on {target} is not stated, and cannot be looked up."
        for unit in combat.must_retreat:
            if hexes := self.retreat_owed(combat, unit):
                yield f"{self.name(unit)} has yet to retreat {counted(hexes, 'hex')}."

    # The score

    def totals(self, unearned: Iterable[Points] = ()) -> dict[str, int]:
        """Return each side's points earned, plus some that it has yet to earn."""
        for each in self.earned_points[self._counted :]:
            self._earned[each.side] = self._earned.get(each.side, 0) + each.points
        self._counted, totals = len(self.earned_points), self._earned.copy()
        for each in unearned:
            totals[each.side] += each.points
        return totals

    def standing_with(
        self,
        inputs: object,
        unearned: Callable[[], Iterable[Points]],
        verdict: Callable[[dict[str, int]], str],
        handicap: int = 0,
    ) -> Standing:
        """Return the standing, with the points that would count if the game ended now.

        It is worked out again when points are earned, or ``inputs`` change.
        """

        def judge() -> Standing:
            totals = self.totals(more := list(unearned()))
            return Standing((*self.earned_points, *more), (), verdict(totals), handicap)

        return self.reusing("standing", (len(self.earned_points), inputs, handicap), judge)

    def award(self, side: str, points: int, rule: str, reason: str, unsure: bool = False) -> None:
        """Give a side victory points."""
        self.earned_points.append(Points(side, points, rule, reason, self.step, unsure))
