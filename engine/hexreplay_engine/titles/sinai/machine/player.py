"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from hexreplay_engine.bots.player import MachinePlayer
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.sinai import territory
from hexreplay_engine.titles.sinai.checks import RULES
from hexreplay_engine.titles.sinai.special import ISRAELI
from hexreplay_engine.titles.sinai.stacking import stack_fault
from hexreplay_engine.titles.sinai.state import SinaiState


class SinaiPlayer(MachinePlayer[SinaiState]):
    """Gives the machine's orders, once the referee's own rules allow them."""

    rules = RULES

    def __init__(self, state: SinaiState, writer: OrderWriter, dice: Random) -> None:
        super().__init__(state, writer, dice)
        self.posts: dict[str, Hex] = {}
        """The units that garrison a hex."""

    def has_room(self, unit: Piece, label: Hex) -> bool:
        friends = [u for u in self.state.board.at(label) if u.side == unit.side and u.id != unit.id]
        return not stack_fault(self.state, [*friends, unit])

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

    def go(self, unit: Piece, path: Sequence[Hex], how: str = "move") -> bool:
        """Gives the order, if it is legal and ends in a hex that has room."""
        event = ev.Moved((unit.id,), tuple(path), how)
        if not (
            self.has_room(unit, path[-1]) and self.is_prudent(unit, path[-1]) and self.allows(event)
        ):
            return False
        verb, link = (
            "" if how == "move" else f"{how} ",
            "-" if how in ("move", "overrun") else " -> ",
        )
        self.writer.write(f"{verb}{self.by_hexes(unit)}{link}{'-'.join(path)}")
        self.writer.settle()
        return True
