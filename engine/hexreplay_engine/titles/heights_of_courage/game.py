"""Follows a game of Heights of Courage: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.heights_of_courage import (
    stacking,
    supply,
    support,
    terms,
    updates,
    victory,
)
from hexreplay_engine.titles.heights_of_courage.state import HeightsState, HeightsTurnState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.game import StandardCombatGame
from hexreplay_engine.titles.standard_combat.state_data import ColumnShift, ScsCombatState
from hexreplay_engine.titles.standard_combat.terms import UNSUPPLIED


class HeightsGame(HeightsState):
    """The state of a game of Heights of Courage, kept up to date event by event."""

    stack_fault, standing = stacking.stack_fault, victory.standing

    def support(self, combat: Combat) -> list[ColumnShift]:
        return support.shifts(self, combat)

    def begin_phase(self) -> None:
        super().begin_phase()
        side, phase, turn = self.board.side, self.board.phase, self.board.turn
        self.turn = self._turns.get(turn) or self._turns.setdefault(turn, HeightsTurnState())
        if phase == terms.RECOVERY:
            self.war.fired -= {u.id for u in self.on_map(side) if not self.is_unsupplied(u)}
        elif phase == terms.CEASE_FIRE:
            victory.end_turn(self)
        elif self.in_supply_phase(side):
            cut_off = {unit.id for unit in supply.cut_off(self, side)}
            self.out_of_supply = self.out_of_supply - self.positions(side).places.keys() | cut_off
            self.war.fired |= cut_off

    def remember(self, event: ev.Event) -> None:
        updates.remember(self, event)
        StandardCombatGame.remember(self, event)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        for unit in self.rebuilt if isinstance(step[0], ev.Moved) else ():
            yield from updates.comes_back_with_one_step(self, unit)

    def joins(self, combat: Combat, fight: ScsCombatState) -> None:
        support.join_headquarters(self, combat, fight)
        support.apply_zvika_loss(self, combat, fight)

    def conditions(self) -> dict[PieceId, str]:
        inputs = (self.war.fired.copy(), self.out_of_supply.copy(), self.markings)
        return self.reusing("conditions", inputs, self._conditions)

    def _conditions(self) -> dict[PieceId, str]:
        hungry = [u for u in sorted(self.out_of_supply) if UNSUPPLIED not in self.unit(u).markers]
        guns = (unit for unit in sorted(self.war.fired) if terms.is_artillery(self.unit(unit)))
        return dict.fromkeys(guns, "fired") | dict.fromkeys(hungry, "no supply")

    def tracks(self) -> dict[tuple[str, str], int | str]:
        turn = self.turn
        figures = (self.board.turn, *turn.spent.values(), *turn.stated.items(), len(turn.tempo))
        return self.reusing("tracks", figures, self._tracks)

    def _tracks(self) -> dict[tuple[str, str], int | str]:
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
        return self.supply_shown(
            "supply", supply.supplied_hexes(self, side), supply.cut_off(self, side)
        )
