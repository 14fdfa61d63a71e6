"""A game: who played what, and its tree of lines."""

from dataclasses import dataclass
from typing import Literal, NewType, TypeAlias

from msgspec import Struct

from hexreplay_engine.model.events import Step

GameId = NewType("GameId", str)
LineId = NewType("LineId", str)
StepId = NewType("StepId", str)
LineKind: TypeAlias = Literal["played", "variation", "abandoned", "superseded"]
"""played: the main line. superseded: replaced by a correction or a later log."""


class Header(Struct, frozen=True, omit_defaults=True):
    """What a game is: its title, scenario, players and other details."""

    title: str = ""
    """A title's id; empty for a game that is bound to none."""
    scenario: str = ""
    name: str = ""
    players: tuple[tuple[str, str], ...] = ()
    """Each side with its player."""
    date: str = ""
    tags: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    map: str = ""
    pack: str = ""
    machine: str = ""
    """For a machine-played game, how it was made."""
    module: str = ""
    """The name of the VASSAL module that the game was played with."""
    vassal: str | None = None
    """For a VASSAL game, the version that wrote its first log: empty if the log does not say."""
    result: str = ""
    """As the archive's owner has recorded it. Empty to go by the log."""


@dataclass(frozen=True)
class Line:
    """Steps that take over from a parent line. A line that starts at 0 replaces the set-up too."""

    id: LineId
    parent: LineId | None
    first_step: int
    steps: tuple[Step, ...]
    reason: str = ""
    """Why it was opened, in words."""
    author: str = ""
    kind: LineKind = "played"
    name: str = ""
    hidden: bool = False
    repeats: int = 0
    """How many of its parent's steps a variation begins by repeating, with other losses."""

    @property
    def first_order(self) -> int:
        """The number of the first step that is the line's own idea."""
        return self.first_step + self.repeats

    @property
    def last_step(self) -> int:
        return self.first_step + len(self.steps) - 1


@dataclass(frozen=True)
class Game:
    """A game's header and its tree of lines."""

    id: GameId
    header: Header
    lines: dict[LineId, Line]
    main: LineId

    def ancestry(self, line_id: LineId | None) -> list[Line]:
        """Return a line, its parent, and so on to the first."""
        lines = [self.lines[line_id or self.main]]
        while parent := lines[-1].parent:
            lines.append(self.lines[parent])
        return lines

    def steps(self, line: LineId | None = None) -> list[Step]:
        """Every step from the set-up to the end of a line, by default the main one."""
        steps: list[Step] = []
        for part in reversed(self.ancestry(line)):
            steps[part.first_step :] = part.steps
        return steps

    def owner(self, step: int, line: LineId | None = None) -> LineId:
        """The line that holds a step, which may be an ancestor of the line being read."""
        return next(part.id for part in self.ancestry(line) if part.first_step <= step)

    def last_shared(self, one: LineId, other: LineId) -> int:
        """The step after which two lines part; 0 if they have not even the set-up in common."""
        length = min(len(self.steps(one)), len(self.steps(other)))
        forks = sorted(line.first_step for line in self.lines.values() if line.first_step < length)
        parting = next((at for at in forks if self.owner(at, one) != self.owner(at, other)), length)
        return max(parting - 1, 0)

    def step_id(self, step: int, line: LineId | None = None) -> StepId:
        """A step's permanent id. Lines only grow, so a line and a number name a step for good."""
        return StepId(f"{self.owner(step, line)}-{step}")

    def fork(self, line: Line) -> StepId:
        """The step that a variation answers."""
        return self.step_id(line.first_order - 1, line.parent)

    def locate(self, step_id: str) -> tuple[LineId, int] | None:
        """The line and number of a step: on the main line, if that passes through it."""
        name, _, digits = step_id.rpartition("-")
        line = self.lines.get(LineId(name))
        if line is None or not digits.isdecimal() or len(digits) > 9:
            return None
        step = int(digits)
        if not line.first_step <= step < line.first_step + len(line.steps):
            return None
        shared = step < len(self.steps()) and self.owner(step) == line.id
        return (self.main if shared else line.id), step
