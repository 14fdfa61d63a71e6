"""What a title tells the analysis of luck: its dice, and what each result is worth."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from hexreplay_engine.model.board import Board
from hexreplay_engine.referee.combat import Combat


class Dice(NamedTuple):
    """Like dice, rolled together and added."""

    number: int = 1
    faces: int = 6
    lowest: int = 1
    bonus: int = 0
    """Added once, to the total."""

    def __str__(self) -> str:
        name = f"{self.number if self.number > 1 else ''}d{self.faces}"
        name += f"{self.bonus:+}" if self.bonus else ""
        return name if self.lowest == 1 else f"{name} from {self.lowest}"

    @property
    def totals(self) -> range:
        least = self.number * self.lowest + self.bonus
        return range(least, least + self.number * (self.faces - 1) + 1)

    @property
    def mean(self) -> float:
        return self.number * (self.lowest + (self.faces - 1) / 2) + self.bonus


@dataclass(frozen=True)
class Chance:
    """A title's dice, and the worth of its results, for the analysis of luck."""

    dice: Dice = field(default_factory=Dice)
    other_dice: dict[str, Dice] = field(default_factory=dict)
    """Where they are not the usual ones: by a roll's purpose, or else its action or its phase."""
    rolled_by: dict[str, str] = field(default_factory=dict)
    """By purpose, the side that makes a roll whoever's attack or phase it is."""
    row: Callable[[Combat, int], str] = lambda _combat, roll: str(roll)
    """The row of the table that a roll leads to, after any modifiers."""
    worth: Callable[[Combat, str, Board], int | None] = lambda _combat, _result, _board: None
    """What a result would be worth to this attacker. The board is for looking up counters."""
    convention: str = ""
    """How results are valued, for the reader."""
    yardstick: str = ""
    """One value that gives the scale, to follow “where”."""
