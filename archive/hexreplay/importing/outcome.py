"""What an import has to report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from hexreplay_engine.game import GameId
from hexreplay_engine.problems import Problem

Progress: TypeAlias = Callable[[int, int, str], None]
"""Told how many files have been read, of how many, and what is being done now."""


def silent(_done: int, _total: int, _doing: str) -> None:
    pass


class Imported(NamedTuple):
    id: GameId
    steps: int
    added: int


@dataclass
class Outcome:
    games: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files in a folder or a zip that are plainly not logs."""
