"""The machine player. It asks the referee's own rules before it gives an order."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from random import Random
from typing import ClassVar, Generic, TypeVar

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.rule import Rule, RuleIndex
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.referee.state import GameState

_State = TypeVar("_State", bound=GameState)


def ids(units: Iterable[Piece]) -> tuple[PieceId, ...]:
    return tuple(unit.id for unit in units)


def names(units: Iterable[Piece]) -> str:
    """Name units as an order does, by their designations where they have them."""
    return ", ".join(unit.counter.designation or unit.id for unit in units)


class MachinePlayer(Generic[_State]):
    """Rolls the dice and writes the orders of both sides. A title subclasses it with its aims."""

    rules: ClassVar[Sequence[Rule]] = ()

    def __init__(self, state: _State, writer: OrderWriter, dice: Random) -> None:
        self.state, self.writer, self.dice = state, writer, dice
        self._index = RuleIndex(self.rules)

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

    def play_turns(
        self,
        play_turn: Callable[[int], None],
        last: int | None,
        is_over: Callable[[int], bool] = lambda _turn: False,
    ) -> None:
        """Play until the last turn is done or ``is_over`` before one, and write the result."""
        for turn in count(1):
            if (last is not None and turn > last) or is_over(turn):
                break
            play_turn(turn)
        self.writer.settle()
        self.writer.write(f"Result: {self.state.standing().verdict}")

    def each_phase(self, play_phase: Callable[[int, str, str], None]) -> Callable[[int], None]:
        """Return what plays a turn by playing each phase of the sequence."""

        def play_turn(turn: int) -> None:
            for side, phase in self.state.sequence:
                play_phase(turn, side, phase)

        return play_turn
