"""The machine player. It asks the referee's own rules before it gives an order."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import ClassVar, Generic, TypeVar

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.rule import Rule, RuleIndex
from hexreplay_engine.referee.rulebook import OrderWriter

_State = TypeVar("_State", bound=MechanicsState)


def ids(units: Iterable[Piece]) -> tuple[PieceId, ...]:
    return tuple(unit.id for unit in units)


def names(units: Iterable[Piece]) -> str:
    """Name units as an order does, by their designations where they have them."""
    return ", ".join(unit.counter.designation or unit.id for unit in units)


class MachinePlayer(Generic[_State]):
    """Rolls the dice and writes the orders of both sides. A title subclasses it with its aims."""

    rules: ClassVar[Sequence[Rule]] = ()
    flights: ClassVar[tuple[str, ...]] = ()
    """The kinds of move that are written by their ends."""

    def __init__(self, state: _State, writer: OrderWriter, dice: Random) -> None:
        self.state, self.writer, self.dice = state, writer, dice
        self.write, self._index = writer.write, RuleIndex(self.rules)

    def roll(self) -> int:
        """Roll one die."""
        return self.dice.randint(1, 6)

    def roll_dice(self, number: int) -> ev.Rolled:
        """Roll some dice, and return the event that a log would make of them."""
        faces = tuple(self.roll() for _ in range(number))
        return ev.Rolled(sum(faces), "machine", faces if number > 1 else ())

    @staticmethod
    def spelled(roll: ev.Rolled) -> str:
        """Return a roll as a log gives it."""
        return f"roll {'+'.join(map(str, roll.dice or [roll.total]))}"

    def allows(self, event: ev.Event, rules: Sequence[Rule] | None = None) -> bool:
        """Whether an event would break none of the title's rules, or none of some."""
        return (self._index if rules is None else RuleIndex(rules)).allow(self.state, event)

    def by_hexes(self, *units: Piece) -> str:
        """Name units by their hexes, with an id where a hex is shared."""
        stacks = self.state.board.stacks
        return ", ".join(
            unit.hex if stacks.get(unit.place) == (unit.id,) else f"{unit.id} {unit.hex}"
            for unit in units
        )

    def start_of(self, units: Sequence[Piece]) -> str:
        """Name the units of one hex, as the beginning of a path."""
        return self.by_hexes(*units)

    def begin(self, turn: int, side: str, phase: str) -> None:
        self.write(" ".join(filter(None, (f"Turn {turn}", side, phase))))

    def write_move(self, units: Sequence[Piece], path: Sequence[Hex], how: str = "move") -> None:
        verb = "" if how == "move" else f"{how} "
        link = " -> " if how in self.flights else "-" if units[0].hex else " "
        self.write(f"{verb}{self.start_of(units).strip()}{link * bool(path)}{'-'.join(path)}")

    def try_move(
        self, units: Sequence[Piece], path: Sequence[Hex], how: str, combat: int | None = None
    ) -> bool:
        """Give the order for a move, if it is legal."""
        if legal := self.allows(ev.Moved(ids(units), tuple(path), how, combat=combat)):
            self.write_move(units, path, how)
        return legal

    def has_room(self, units: Sequence[Piece], label: Hex) -> bool:
        friends = (u for u in self.state.friends_at(label, units[0].side) if u not in units)
        return not self.state.stack_fault([*friends, *units])

    def go(
        self,
        units: Sequence[Piece],
        path: Sequence[Hex],
        how: str = "move",
        combat: int | None = None,
    ) -> bool:
        """Give the order for a move, if it is legal and ends in a hex that has room."""
        return self.has_room(units, path[-1]) and self.try_move(units, path, how, combat)

    def gap(self, label: Hex, side: str) -> float:
        """Return the distance from a hex to a side's nearest enemy."""
        foes = self.state.positions(self.state.enemy(side)).places.values()
        return self.state.ground.grid.nearest(label, foes)
