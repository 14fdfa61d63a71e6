"""Follows a game of Sinai: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.sinai import aftermath, derivation, supply, updates, victory
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    ISRAEL,
    ISRAELI,
    UNMOBILIZED,
)
from hexreplay_engine.titles.sinai.state import SinaiState


class SinaiGame(SinaiState):
    """The state of a game of Sinai, kept up to date event by event."""

    def begin_phase(self) -> None:
        updates.begin_phase(self)

    def end_phase(self) -> None:
        updates.end_phase(self)

    def remember(self, event: ev.Event) -> None:
        updates.remember(self, event)

    def apply(self, event: ev.Event) -> None:
        super().apply(event)
        if isinstance(event, ev.TerrainStated | ev.GroundMarked):
            self.invalidate()
        elif isinstance(event, ev.Moved | ev.Placed | ev.Eliminated | ev.Marked):
            for unit in ev.pieces_in(event):
                self.invalidate(self.unit(unit).side)
            if self.board.turn:
                updates.update_control(self, event)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        return derivation.follows(self, step)

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        return derivation.forced(self, side)

    def pending(self) -> list[str]:
        return [text for combat in self.phase_combats for text in aftermath.pending(self, combat)]

    def standing(self) -> Standing:
        return victory.standing(self)

    def supply_status(self, side: str) -> SupplyStatus | None:
        if side == ISRAELI and not supply.israelis_need_lines(self):
            return None
        hexes = 0
        for home in (ISRAEL,) if side == ISRAELI else ARAB_COUNTRIES:
            hexes |= supply.supplied_hexes(self, home)
        cut_off = tuple(unit.id for unit in supply.unsupplied(self) if unit.side == side)
        return SupplyStatus("supply", frozenset(self.geography.sets.labels(hexes)), cut_off)

    def conditions(self) -> dict[PieceId, str]:
        asleep = (unit for unit in self.asleep if UNMOBILIZED not in self.unit(unit).markers)
        return (
            {unit.id: "no supply" for unit in supply.unsupplied(self)}
            | dict.fromkeys(sorted(self.turn.leaderless), "no command")
            | dict.fromkeys(sorted(asleep), UNMOBILIZED)
        )

    def tracks(self) -> dict[tuple[str, str], int | str]:
        special, found = self.special, dict[tuple[str, str], int | str]()
        if special.air_strikes:
            found[ISRAELI, "air strikes"] = self.air_strikes
        if special.jordan != "absent":
            fighting = "at war" if self.jordan.at_war else "at peace"
            found[ARAB, "Jordan"] = "stood down" if self.jordan.stood_down else fighting
        return found
