"""Where a value comes from, and so how far it can be trusted."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Provenance(StrEnum):
    """In order, from the most to the least sure."""

    PRINTED = "printed"
    SUPPLIED = "supplied"
    STAND_IN = "stand-in"
    SECONDARY = "secondary"
    INFERRED = "inferred"
    SCHEMATIC = "schematic"

    @property
    def trusted(self) -> bool:
        # A stand-in is invented, but it is the law of the one game that was played with it.
        return _RANKS[self] <= _RANKS["stand-in"]


_RANKS: dict[str, int] = {each: rank for rank, each in enumerate(Provenance)}


class Basis(NamedTuple):
    """One piece of data that a verdict or a figure rests on."""

    what: str
    provenance: Provenance

    def __str__(self) -> str:
        return f"{self.what} ({self.provenance})"


def weakest(bases: Iterable[Basis]) -> Provenance:
    """Return the least sure provenance among some bases."""
    found = [basis.provenance for basis in bases]
    return max(found, key=_RANKS.__getitem__, default=Provenance.PRINTED)


def doubtful(bases: Iterable[Basis]) -> list[Basis]:
    """Return the bases that are not trusted, each once."""
    return [basis for basis in dict.fromkeys(bases) if not basis.provenance.trusted]
