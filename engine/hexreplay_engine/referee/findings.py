"""What a rule reports, and what the referee makes of it."""

from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.model.events import Source
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis

Level: TypeAlias = Literal["breach", "doubt", "unchecked"]
DERIVE_AGAIN = "derive it again as a correction"
"""A finding that says this is shown with a button that does it."""


def with_side(unit: Piece) -> str:
    """Name a unit with its side, for a message that names both sides: each has an Armor 1."""
    return f"{unit.side} {unit.counter.name}"


class StepSource(NamedTuple):
    """A moment of a game, and the place in the log that it came from."""

    step: int
    source: Source


class Fault(NamedTuple):
    """A rule looks broken. Whether that is a breach or a doubt follows from ``rests_on``."""

    message: str
    subject: str = ""
    """Tells apart the faults that one rule finds at one moment; usually a unit's id."""
    rests_on: tuple[Basis, ...] = ()
    rule: str = ""
    """The rule to cite, if it is not the first number of the rule that reports it."""
    at: StepSource | None = None
    """Where it happened, if that is earlier than where it came to light."""


def unit_fault(
    unit: Piece,
    what: str,
    rests_on: tuple[Basis, ...] = (),
    rule: str = "",
    at: StepSource | None = None,
) -> Fault:
    """Return a fault of one unit. ``what`` is the rest of a sentence that begins with its name."""
    return Fault(f"{unit.name} {what}", unit.id, rests_on, rule, at)


class MissingData(NamedTuple):
    """A check could not be made. Each missing thing is reported once in a game."""

    missing: str
    advice: str
    rule: str = ""


class Finding(NamedTuple):
    """A breach, a doubt or an unchecked rule, as the referee reports it."""

    level: Level
    rule: str
    step: int
    source: Source
    message: str
