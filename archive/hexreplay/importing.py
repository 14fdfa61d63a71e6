"""Brings logs into an archive, or just reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hexreplay import importers
from hexreplay.archive import Archive
from hexreplay.errors import ConflictError
from hexreplay.importers import Upload
from hexreplay.importers.vassal.module import Module
from hexreplay.resources import folder
from hexreplay.store import games, records
from hexreplay.views import GameView
from hexreplay_engine.game import Game, GameId, Line, LineId
from hexreplay_engine.notation.reader import Reading
from hexreplay_engine.problems import Problem, UnreadableError

ATTEMPTS = 3


class Imported(NamedTuple):
    id: GameId
    steps: int
    added: int


@dataclass
class Outcome:
    games: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def import_logs(
    archive: Archive, logs: Sequence[Upload], module: Upload | None = None, into: str | None = None
) -> Outcome:
    """Each log is stored whole or not at all. With ``into``, they continue one game, in order."""
    outcome = Outcome()
    opened = _open_module(module, outcome.problems)
    for log in () if outcome.problems else logs:
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                _import(archive, log, opened, into, outcome)
                break
            except ConflictError:
                if not attempts_left:
                    raise
        if into and outcome.problems:
            break
    return outcome


def check_logs(
    logs: Sequence[Upload], module: Upload | None = None
) -> tuple[GameView | None, list[Problem]]:
    """Read the parts of one game, storing nothing. The view ends before the first problem."""
    problems: list[Problem] = []
    opened = _open_module(module, problems)
    reading = None
    for log in logs:
        if not problems:
            part, _ = importers.read(log, reading)
            problems += part.problems or _mismatch(log, part, opened)
            reading = part if part.steps else reading
    if not reading:
        return None, problems
    line = Line(LineId("unstored"), None, 0, tuple(reading.steps))
    return GameView(
        Game(GameId(""), reading.header, {line.id: line}, line.id), module=opened
    ), problems


def add_samples(archive: Archive) -> Outcome:
    outcome = Outcome()
    for path in sorted(folder("seeds").glob("*.txt"), reverse=True):
        with path.open("rb") as file:
            _import(archive, Upload(path.name, file), None, None, outcome)
    return outcome


def _open_module(upload: Upload | None, problems: list[Problem]) -> Module | None:
    if not upload:
        return None
    try:
        if upload.content.read(2) != b"PK":
            raise UnreadableError("This is not a VASSAL module: choose the game's .vmod file.")
        module = Module(upload.content)
        module.check()
    except UnreadableError as error:
        problems.append(Problem(upload.name, None, str(error)))
        return None
    return module


def _mismatch(log: Upload, reading: Reading, module: Module | None) -> list[Problem]:
    wanted = reading.header.module
    if not module or not wanted or wanted.casefold() == module.name.strip().casefold():
        return []
    message = (
        f"This log was played with the module “{wanted}”, but the one given is “{module.name}”."
    )
    return [Problem(log.name, None, message)]


def _so_far(stored: games.StoredGame) -> Reading:
    return Reading(stored.game.header, stored.game.steps())


def _import(
    archive: Archive, log: Upload, module: Module | None, into: str | None, outcome: Outcome
) -> None:
    stored = archive.stored(into) if into else None
    reading, digest = importers.read(log, _so_far(stored) if stored else None)
    if not stored and not reading.problems:
        known = archive.catalogue.game_with(importers.fingerprint(reading))
        if stored := archive.stored(known) if known else None:
            # A repeat adds no step, but it may bring new comments, or the module.
            again, _ = importers.read(log, _so_far(stored))
            reading = (
                _so_far(stored) if again.problems else Reading(stored.game.header, again.steps)
            )
    if stored and any(digest == earlier.digest for earlier in stored.imports):
        reading = _so_far(stored)
    if problems := reading.problems or _mismatch(log, reading, module):
        outcome.problems += problems
        return

    fingerprint = importers.fingerprint(reading)
    game_id = stored.game.id if stored else GameId(games.short_id(fingerprint))
    change = games.Change(game_id, stored)
    if not stored or reading.header != stored.game.header:
        change.record(records.GameDescribed(reading.header))
    if module and reading.header.vassal is not None:
        module_id = archive.modules.add(module)
        if not stored or stored.module != module_id:
            change.record(records.ModuleAttached(module_id))
    added = change.make_main(reading.steps)
    if change.events:
        change.close(log.label, digest, fingerprint)
        archive.log.append(change.events)
    outcome.games.append(Imported(game_id, len(reading.steps) - 1, added))
