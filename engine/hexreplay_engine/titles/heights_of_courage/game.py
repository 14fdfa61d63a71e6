"""Follows a game of Heights of Courage: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.heights_of_courage import (
    stacking,
    supply,
    support,
    terms,
    updates,
    victory,
)
from hexreplay_engine.titles.heights_of_courage.state import (
    HeightsState,
)
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.state_data import ColumnShift, ScsCombatState
from hexreplay_engine.titles.standard_combat.terms import UNSUPPLIED


class HeightsGame(HeightsState):
    """The state of a game of Heights of Courage, kept up to date event by event."""

    def begin_phase(self) -> None:
        super().begin_phase()
        side, phase = self.board.side, self.board.phase
        if phase == terms.RECOVERY:
            self.war.fired -= {u.id for u in self.on_map(side) if not self.is_unsupplied(u)}
        elif phase == terms.CEASE_FIRE:
            victory.end_turn(self)
        elif self.in_supply_phase(side):
            units = self.on_map(side)
            cut_off = {unit.id for unit in units if supply.is_cut_off(self, unit)}
            self.out_of_supply = self.out_of_supply - {unit.id for unit in units} | cut_off
            self.war.fired |= cut_off

    def remember(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved):
            self._rebuilt = updates.replaced(self, event)
        updates.remember(self, event)
        super().remember(event)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        for unit in self._rebuilt if isinstance(step[0], ev.Moved) else ():
            yield from updates.comes_back_with_one_step(self, unit)

    def stack_fault(self, units: Sequence[Piece]) -> tuple[str, str] | None:
        return stacking.stack_fault(self, units)

    def joins(self, combat: Combat, fight: ScsCombatState) -> None:
        support.join_headquarters(self, combat, fight)
        support.apply_zvika_loss(self, combat, fight)

    def support(self, combat: Combat) -> list[ColumnShift]:
        return support.shifts(self, combat)

    def standing(self) -> Standing:
        key = ("standing", self.now, len(self.earned_points))
        return self.cached("both", key, lambda: victory.standing(self))

    def conditions(self) -> dict[PieceId, str]:
        guns = (unit for unit in sorted(self.war.fired) if terms.is_artillery(self.unit(unit)))
        cut_off = (u for u in sorted(self.out_of_supply) if UNSUPPLIED not in self.unit(u).markers)
        return dict.fromkeys(guns, "fired") | dict.fromkeys(cut_off, "no supply")

    def tracks(self) -> dict[tuple[str, str], int | str]:
        found = dict[tuple[str, str], int | str]()
        if cell := self.charts["Dates"].cell(self.board.turn, 0):
            day, _, half = (
                cell.value.replace("-AM", " morning").replace("-PM", " afternoon").partition(" ")
            )
            found["", "date"] = f"{day.replace('-', '–')} October{half and ', '}{half}"
        for side in (SYRIAN, ISRAELI):
            if air := self.on_the_track(side, terms.AIR):
                found[side, "air points"] = max(air.value - self.turn.spent[side, terms.AIR], 0)
            if tempo := self.turn.tempo.get(side):
                found[side, terms.TEMPO] = tempo
        return found

    def supply_status(self, side: str) -> SupplyStatus | None:
        if not supply.is_drawn(self, side):
            return None
        hexes = frozenset(self.costs.sets.labels(supply.supplied_hexes(self, side)))
        cut_off = (unit.id for unit in self.on_map(side) if supply.is_cut_off(self, unit))
        return SupplyStatus("supply", hexes, tuple(cut_off))
