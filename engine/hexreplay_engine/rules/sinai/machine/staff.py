"""What the machine's parts share. It asks the referee's own rules before it gives an order."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec.structs import replace

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.rule import Rule, allows
from hexreplay_engine.rules.rulebook import Pen
from hexreplay_engine.rules.sinai import territory
from hexreplay_engine.rules.sinai.checks import RULES
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ISRAELI
from hexreplay_engine.rules.sinai.stacking import stack_fault


class Staff:
    def __init__(self, play: Sinai, pen: Pen, dice: Random) -> None:
        self.play, self.pen, self.dice = play, pen, dice
        self.posts: dict[str, Hex] = {}
        """The units that garrison a hex."""

    def roll(self) -> int:
        return self.dice.randint(1, 6)

    def allows(self, event: ev.Event, rules: Iterable[Rule] = RULES) -> bool:
        return allows(rules, self.play, event)

    def has_room(self, unit: Piece, label: Hex) -> bool:
        friends = [u for u in self.play.board.at(label) if u.side == unit.side and u.id != unit.id]
        return not stack_fault(self.play, [*friends, unit])

    def is_prudent(self, unit: Piece, label: Hex) -> bool:
        """Whether a move keeps Syria's rim covered, and leaves no garrison owing at Amman."""
        play = self.play
        if unit.side != ISRAELI or not play.special.garrisons or not unit.hex:
            return True
        if play.ground.grid.nearest(label, play.region("Amman")) <= 1:
            return False
        if not territory.rim_covered(play, [unit]):
            return True
        after = [replace(u, place=label) if u.id == unit.id else u for u in play.on_map(ISRAELI)]
        return not territory.rim_covered(play) & ~territory.rim_covered(play, after)

    def name(self, unit: Piece) -> str:
        alone = self.play.board.stacks.get(unit.hex) == (unit.id,)
        return unit.hex if alone else f"{unit.id} {unit.hex}"

    def names(self, units: Iterable[Piece]) -> str:
        return ", ".join(map(self.name, units))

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
        self.pen.write(f"{verb}{self.name(unit)}{link}{'-'.join(path)}")
        self.pen.settle()
        return True
