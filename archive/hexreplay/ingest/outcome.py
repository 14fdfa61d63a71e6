"""What an import has to report."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from hexreplay.schemas.games import logs
from hexreplay.schemas.results import ImportResult, StoredGameSteps
from hexreplay.store.streams import retry_on_conflict
from hexreplay.vassal.joins import Join
from hexreplay_engine.model.game import GameId
from hexreplay_engine.problems import Problem

ATTEMPTS = 3


class ImportedGame(NamedTuple):
    """A game that an import touched: how many steps it has, and how many are new."""

    id: GameId
    steps: int
    added: int


@dataclass
class ImportOutcome:
    games: list[ImportedGame] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files in a folder or a zip that are plainly not logs."""
    drafts: list[str] = field(default_factory=list)
    logs: dict[str, list[Join]] = field(default_factory=dict)
    """Each VASSAL game's logs, in order."""

    def as_json(self) -> ImportResult:
        games = [StoredGameSteps(*each) for each in self.games]
        joined = {game: logs(joins) for game, joins in self.logs.items()}
        return ImportResult(games, self.problems, self.skipped, self.notes, joined)


def store_with_retry(store: Callable[[ImportOutcome], None], outcome: ImportOutcome) -> None:
    """Run ``store``, again if it loses a race, and add what it reports to the outcome."""

    def run() -> ImportOutcome:
        store(fresh := ImportOutcome())
        return fresh

    attempt = retry_on_conflict(run, ATTEMPTS)
    outcome.games += attempt.games
    outcome.notes += attempt.notes
    outcome.problems += attempt.problems
    outcome.drafts += attempt.drafts
    outcome.logs |= attempt.logs
