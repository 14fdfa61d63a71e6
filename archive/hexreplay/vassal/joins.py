"""What is recorded of how a game's logs were joined. These structs are stored: rename nothing."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hexreplay_engine.problems import counted

JoinKind: TypeAlias = Literal["first", "exact", "gap", "overlap", "branch", "abandoned", "left out"]
Rolls: TypeAlias = Literal["", "new", "repeated"]


class JoinChoices(Struct, frozen=True, omit_defaults=True):
    """A user's choices of how to join a game's logs, which are named by their digests."""

    order: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    rolls: tuple[tuple[str, Rolls], ...] = ()
    """Whether a log's first rolls are new, or repeat the last ones before it."""


class Join(Struct, frozen=True, omit_defaults=True):
    """One log, and how it meets those before it."""

    digest: str
    file: str
    steps: int
    kind: JoinKind
    size: int = 0
    """The pieces adjusted at a gap, the steps repeated, or the steps that a branch leaves."""
    step: int | None = None
    """Where it begins in the main line."""
    date: str = ""
    refreshed: bool = False
    """Its pieces have new ids."""
    like_rolls: int = 0
    """How many of its first rolls may or may not repeat the last ones before it."""
    rolls: Rolls = ""
    """What those were taken for."""
    warning: str = ""
    marks: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """How the log follows the one before, for a reader."""
        words = {
            "first": "Begins the game",
            "exact": "Follows exactly",
            "gap": f"Follows after a gap: {counted(self.size, 'piece')} adjusted",
            "overlap": f"Repeats {counted(self.size, 'step')}",
            "branch": f"Goes back {counted(self.size, 'step')}, and plays on from there",
            "abandoned": "Was not played on from, and is a side line",
            "left out": "Left out",
        }[self.kind]
        return words + ", with refreshed counters" * self.refreshed

    @property
    def assumption(self) -> str:
        """What its first rolls were taken for, if they may be a repeat."""
        if not self.like_rolls:
            return ""
        one = self.like_rolls == 1
        rolls = "first roll is" if one else f"first {self.like_rolls} rolls are"
        taken = {"new": "new", "repeated": "a repeat, and not counted again", "": ""}[self.rolls]
        return f"Its {rolls} the same as the last before it. This is taken as {taken}."
