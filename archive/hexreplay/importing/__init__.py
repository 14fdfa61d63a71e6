"""Brings logs into an archive, or just reads them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from hexreplay import resources
from hexreplay.archive import Archive
from hexreplay.errors import ConflictError
from hexreplay.importers.gathering import Gathered, Upload, gather
from hexreplay.importers.text import read_typed
from hexreplay.importers.vassal.joining import join
from hexreplay.importers.vassal.module import Module
from hexreplay.importing import typed_logs, vassal_logs
from hexreplay.importing.outcome import Outcome, Progress, silent
from hexreplay.views import GameView
from hexreplay_engine.data.library import Library
from hexreplay_engine.game import Game, GameId, Line, LineId
from hexreplay_engine.notation.reader import Reading
from hexreplay_engine.problems import Problem, UnreadableError

ATTEMPTS = 3
_MIXED = "A typed log and a VASSAL log cannot be parts of one game."


def _sorted(
    logs: Sequence[Upload], modules: Sequence[Upload], stack: ExitStack, outcome: Outcome
) -> tuple[Gathered, list[Module] | None]:
    """The files by kind, and the modules: None if one that was given cannot be used."""
    files, given = gather(logs, stack), gather(modules, stack)
    files.modules += given.modules
    files.extensions += given.extensions
    message = "This is not a VASSAL module: choose the game's .vmod file."
    unusable = given.problems + [Problem(f.name, None, message) for f in given.typed + given.vassal]
    opened = vassal_logs.open_modules(files, unusable)
    outcome.problems += files.problems + unusable
    outcome.skipped += files.skipped
    if logs and not (files.typed or files.vassal or outcome.problems):
        what = "This is a VASSAL module, not a log: give its logs too." if files.modules else ""
        outcome.problems.append(Problem(logs[0].name, None, what or "There is no log here."))
    return files, None if unusable else opened


def _retried(store: Callable[[Outcome], None], outcome: Outcome) -> None:
    """Storing is safe to repeat, so a lost race is run again on what the winner wrote."""
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            store(attempt := Outcome())
            break
        except ConflictError:
            if not attempts_left:
                raise
    outcome.games += attempt.games
    outcome.notes += attempt.notes
    outcome.problems += attempt.problems


def import_logs(
    archive: Archive,
    logs: Sequence[Upload],
    modules: Sequence[Upload] = (),
    into: str | None = None,
    progress: Progress = silent,
) -> Outcome:
    """Each typed log, and each VASSAL game, is stored whole or not at all."""
    outcome = Outcome()
    with ExitStack() as stack:
        files, opened = _sorted(logs, modules, stack, outcome)
        if into:
            typed_game = archive.stored(into).game.header.vassal is None
            misfits = files.vassal if typed_game else files.typed
            outcome.problems += [Problem(log.name, None, _MIXED) for log in misfits]
            misfits.clear()
        if opened is None:
            return outcome
        for done, log in enumerate(files.typed):
            if not (into and outcome.problems):
                progress(done, len(files.typed), f"Reading {log.label}")
                _retried(partial(typed_logs.store, archive, log, into), outcome)
        if files.vassal:
            parts = vassal_logs.read_parts(files.vassal, outcome.problems, progress)
            if mismatch := vassal_logs.wrong_module(parts, opened):
                outcome.problems += mismatch
            elif parts:
                _retried(partial(vassal_logs.store, archive, parts, opened, into), outcome)
    return outcome


def check_logs(
    logs: Sequence[Upload],
    modules: Sequence[Upload],
    stack: ExitStack,
    progress: Progress = silent,
    library: Library | None = None,
) -> tuple[GameView | None, list[Problem]]:
    """Read the parts of one game, storing nothing. A typed game ends before its first problem."""
    outcome = Outcome()
    files, opened = _sorted(logs, modules, stack, outcome)
    problems, reading = outcome.problems, None
    if files.typed and files.vassal:
        problems.append(Problem(files.typed[0].name, None, _MIXED))
    for log in files.typed:
        if not problems:
            part, _ = read_typed(log, library or resources.library(), reading)
            problems += part.problems
            reading = part if part.steps else reading
    if files.vassal and (parts := vassal_logs.read_parts(files.vassal, problems, progress)):
        problems += vassal_logs.wrong_module(parts, opened or [])
        try:
            joined = join(parts)
            reading = Reading(vassal_logs.header_of(joined, parts), joined.main)
        except UnreadableError as error:
            problems.append(Problem(files.vassal[-1].name, None, str(error)))
    if not reading:
        return None, problems
    line = Line(LineId("unstored"), None, 0, tuple(reading.steps))
    game = Game(GameId(""), reading.header, {line.id: line}, line.id)
    module = vassal_logs.module_for(reading.header, opened or [])
    return GameView(game, module=module, library=library), problems


def add_samples(archive: Archive) -> Outcome:
    outcome = Outcome()
    for path in sorted(resources.folder("seeds").glob("*.txt"), reverse=True):
        with path.open("rb") as file:
            typed_logs.store(archive, Upload(path.name, file), None, outcome)
    return outcome
