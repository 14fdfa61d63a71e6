"""What is recorded of the lines that users make: variations and corrections."""

from hexreplay.store.records import Record
from hexreplay_engine.model.game import GameId, LineId


class LineBegun(Record, frozen=True):
    """Heads the line's own stream, so that a link need name nothing but the line."""

    game: GameId


class VariationPlayed(Record, frozen=True):
    """Closes every addition to a variation."""

    line: LineId
    head: str
    """The hash of the line's last event, so that events cut from its end would be missed."""
    at: str
    author: str = ""
    repeats: int = 0


class StepCorrected(Record, frozen=True):
    """A correction, in enough detail to repeat it on a later log that has the same mistake."""

    line: LineId
    replaces: LineId
    step: int
    inserted: int
    """How many steps of the new line, from the same number on, stand in its place."""
    at: str
    dropped: tuple[int, ...] = ()
    """Later steps that could no longer be read, and were left out."""
    carried: tuple[LineId, ...] = ()
    """The variations that now have a copy on the new line."""


class LineLabelled(Record, frozen=True):
    """Names a variation, and hides or shows it."""

    line: LineId
    at: str
    name: str = ""
    hidden: bool = False
