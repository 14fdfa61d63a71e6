"""Follows a game of Sinai: joins its state to the rules that update and read it."""

from collections.abc import Iterator

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.sinai import (
    aftermath,
    derivation,
    odds,
    stacking,
    supply,
    updates,
    victory,
)
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    DESTROYED,
    ISRAEL,
    ISRAELI,
    UNMOBILIZED,
)
from hexreplay_engine.titles.sinai.state import SinaiState


class SinaiGame(SinaiState):
    """The state of a game of Sinai, kept up to date event by event."""

    begin_phase, end_phase, remember = updates.begin_phase, updates.end_phase, updates.remember
    compute_odds, read_result = odds.compute_odds, odds.read_result
    follows, forced_by = derivation.follows, aftermath.forced
    standing, stack_fault = victory.standing, stacking.stack_fault

    def apply(self, event: ev.Event) -> None:
        MechanicsState.apply(self, event)
        if type(event) in (ev.Moved, ev.Placed, ev.Eliminated, ev.Marked) and self.board.turn:
            updates.update_control(self, event)
        elif type(event) is ev.GroundMarked and event.marker == DESTROYED:
            self.invalidate()

    def needs_roll(self, combat: Combat) -> bool:
        return not (combat.decided or odds.is_siege(self, combat))

    def pending_in(self, combat: Combat) -> Iterator[str]:
        yield from super().pending_in(combat)
        if combat.in_the_way:
            yield f"A unit must be displaced from {combat.in_the_way[0][1]}."
        if combat.number in self.phase.tolls_owed:
            yield f"The Arab side must remove an Egyptian unit, for taking {combat.targets[0]}."

    def supply_status(self, side: str) -> SupplyStatus | None:
        if side == ISRAELI and not supply.israelis_need_lines(self):
            return None
        hexes = 0
        for home in (ISRAEL,) if side == ISRAELI else ARAB_COUNTRIES:
            hexes |= supply.supplied_hexes(self, home)
        cut_off = (unit for unit in supply.unsupplied(self) if unit.side == side)
        return self.supply_shown("supply", hexes, cut_off)

    def conditions(self) -> dict[PieceId, str]:
        words = {unit.id: "no supply" for unit in supply.unsupplied(self)}
        for unit in sorted(self.turn.leaderless):
            words[unit] = "no command"
        for unit in sorted(self.asleep):
            if UNMOBILIZED not in self.unit(unit).markers:
                words[unit] = UNMOBILIZED
        return words

    def tracks(self) -> dict[tuple[str, str], int | str]:
        found: dict[tuple[str, str], int | str] = {}
        if self.special.air_strikes:
            found[ISRAELI, "air strikes"] = self.air_strikes
        if self.special.jordan != "absent":
            fighting = "at war" if self.jordan.at_war else "at peace"
            found[ARAB, "Jordan"] = "stood down" if self.jordan.stood_down else fighting
        return found
