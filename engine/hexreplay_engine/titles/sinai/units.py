"""What a counter's type and factors say."""

from functools import cache
from typing import NamedTuple

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.titles.sinai.special import EGYPT, JORDAN, SYRIA

FRONTS = {
    **dict.fromkeys(("Egyptian", "Palestinian", "Kuwaiti", "Libyan", "Tunisian", "Soviet"), EGYPT),
    **dict.fromkeys(("Syrian", "Moroccan", "Saudi", "Iraqi"), SYRIA),
    "Jordanian": JORDAN,
}
_MECHANIZED = ("armor", "mech", "mech paratroop", "recon", "supply", "marine")
SIZES = Basis("taking an Israeli unit of 2 points or less for a battalion", Provenance.INFERRED)


class SinaiUnitProfile(NamedTuple):
    """What a counter's type and factors say of a unit."""

    strength: int
    allowance: int
    range: int
    """Of an airmobile unit."""
    nation: str
    arm: str

    @property
    def mechanized(self) -> bool:
        return self.arm in _MECHANIZED

    @property
    def brigade(self) -> bool:
        """Whether it is a brigade, by its strength. Every Israeli size that is printed agrees."""
        return self.strength > 2


@cache
def _read(kind: str, factors: str) -> SinaiUnitProfile:
    first, _, rest = kind.partition(" ")
    nation, arm = (first, rest) if first in FRONTS or first == "US" else ("", kind)
    strength, *middle, allowance = map(int, factors.split("-"))
    return SinaiUnitProfile(strength, allowance, middle[0] if middle else 0, nation, arm)


def profile(unit: Piece) -> SinaiUnitProfile:
    return _read(unit.type, unit.counter.factors)


def is_sam(unit: Piece) -> bool:
    return unit.type.endswith("SAM")


def is_supply(unit: Piece) -> bool:
    return profile(unit).arm == "supply"


def halved(points: int) -> int:
    """Halve points, rounding down, but to no less than 1."""
    return max(points // 2, 1)
