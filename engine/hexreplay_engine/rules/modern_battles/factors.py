"""The numbers on a Modern Battles counter."""

import re
from functools import cache
from typing import NamedTuple


class Factors(NamedTuple):
    attack: int
    """For artillery, the barrage strength; for a SAM, its strength against aircraft."""
    defense: int
    movement: int
    fpf: int = 0
    range: int = 0
    artillery: bool = False
    sam: bool = False

    @property
    def worth(self) -> int:
        """In victory points: all its combat strengths together."""
        return self.attack if self.sam else self.attack + self.fpf + self.defense


@cache
def read_factors(text: str) -> Factors:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    match numbers:
        case [barrage, fpf, reach, defense, movement]:
            return Factors(barrage, defense, movement, fpf, reach, artillery=True)
        case [strength, reach, defense, movement]:
            return Factors(strength, defense, movement, range=reach, sam=True)
    attack, defense, movement = numbers
    return Factors(attack, defense, movement)
