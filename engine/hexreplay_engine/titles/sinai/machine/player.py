"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from hexreplay_engine.bots.player import MachinePlayer
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.sinai import territory
from hexreplay_engine.titles.sinai.checks import RULES
from hexreplay_engine.titles.sinai.special import FLIGHTS, ISRAELI
from hexreplay_engine.titles.sinai.state import SinaiState


class SinaiPlayer(MachinePlayer[SinaiState]):
    """Gives the machine's orders, once the referee's own rules allow them."""

    rules, flights = RULES, FLIGHTS

    def __init__(self, state: SinaiState, writer: OrderWriter, dice: Random) -> None:
        super().__init__(state, writer, dice)
        self.posts: dict[str, Hex] = {}
        """The units that garrison a hex."""

    def is_prudent(self, unit: Piece, label: Hex) -> bool:
        """Whether a move keeps Syria's rim covered, and leaves no garrison owing at Amman."""
        state = self.state
        if unit.side != ISRAELI or not state.special.garrisons or not unit.hex:
            return True
        if state.ground.grid.nearest(label, state.region("Amman")) <= 1:
            return False
        if not territory.rim_covered(state, [unit]):
            return True
        after = [replace(u, place=label) if u.id == unit.id else u for u in state.on_map(ISRAELI)]
        return not territory.rim_covered(state) & ~territory.rim_covered(state, after)

    def has_room(self, units: Sequence[Piece], label: Hex) -> bool:
        return super().has_room(units, label) and self.is_prudent(units[0], label)

    def march(self, unit: Piece, path: Sequence[Hex], how: str = "move") -> bool:
        """Move a unit if it may go, and remove any that it overruns."""
        if gone := self.go([unit], path, how):
            self.writer.settle()
        return gone
