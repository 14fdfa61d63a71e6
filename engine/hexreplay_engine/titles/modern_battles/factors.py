"""The numbers on a counter, and what units and results are worth to the analysis."""

import re
from functools import cache
from typing import NamedTuple

from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.chance import Chance
from hexreplay_engine.referee.combat import Combat


class Factors(NamedTuple):
    """The numbers on a Modern Battles counter."""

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


LOSS = 6
HARM = {
    # To the defender, and to the attacker (7.65): hexes of retreat, or destruction.
    **{f"D{hexes}": (hexes, 0) for hexes in (1, 2, 3, 4)},
    "De": (LOSS, 0),
    "Br": (1, 1),
    "Ex": (LOSS, LOSS),
    "Ax": (1, LOSS),
    "A1": (0, 1),
    "Ae": (0, LOSS),
}
FELT_FROM_SUPPORT_ALONE = ("D2", "D3", "D4", "De")


def result_worth(combat: Combat, result: str, board: Board) -> int | None:
    """Return what a result is worth to the attacker; None if it is not a standard one."""
    if result not in HARM:
        return None
    dealt, taken = HARM[result]
    units = (*combat.attackers, *combat.units("barrage"))
    firing = (board.pieces[unit].counter.factors for unit in units)
    if combat.kind == "attack" and all(read_factors(each).artillery for each in firing):
        dealt *= result in FELT_FROM_SUPPORT_ALONE  # 8.15
    exposed = combat.engaged if combat.result else combat.attackers
    return dealt - taken * bool(exposed)


def strength(unit: Piece) -> int:
    """Return all a unit's combat strengths as one figure."""
    return read_factors(unit.counter.factors).worth


CHANCE = Chance(
    worth=result_worth,
    yardstick=f"destroying a unit counts {LOSS}",
    convention=(
        f"Each hex that the defender must retreat counts 1 for the attacker, and its destruction "
        f"{LOSS}; the attacker's own retreat or loss counts as much against it. So De is +{LOSS}, "
        f"D2 +2, Br and Ex 0, A1 -1, Ax {1 - LOSS} and Ae -{LOSS}. A result that cannot touch a "
        "side, as in a barrage, counts nothing for that side. No account is taken of a "
        "unit's size, or of a retreat that is blocked."
    ),
)
