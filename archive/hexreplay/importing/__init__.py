"""Brings logs into an archive, or just reads them."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from hexreplay import bundles, resources
from hexreplay.archive import Archive
from hexreplay.importers.gathering import Gathered, Upload, gather
from hexreplay.importers.outcome import Outcome, retried
from hexreplay.importers.text import read_text
from hexreplay.importers.vassal.joining import join
from hexreplay.importers.vassal.module import Module
from hexreplay.importing import drafts, typed_logs, vassal_logs
from hexreplay.importing.papers import Wishes, papers_in
from hexreplay.progress import Progress, silent
from hexreplay.store import grants
from hexreplay.store.drafts import Paper
from hexreplay.viewing.views import GameView
from hexreplay_engine.model.events import Step
from hexreplay_engine.model.game import Game, GameId, Header, Line, LineId
from hexreplay_engine.notation.log_text import section_of
from hexreplay_engine.notation.reader import ReadResult
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library

_MIXED = "A typed log and a VASSAL log cannot be parts of one game."
_SEVERAL = "This mail holds {} games, and {} is for one. Give only that game's messages."
_WHOLE = "This is a bundle, which holds a whole game as it was stored. Import it by itself."
_NO_WISHES = Wishes()


def _sorted(
    logs: Sequence[Upload], modules: Sequence[Upload], stack: ExitStack, outcome: Outcome
) -> tuple[Gathered, list[Module] | None]:
    """The files by kind, and the modules: None if one that was given cannot be used."""
    files, given = gather(logs, stack), gather(modules, stack)
    files.modules += given.modules
    files.extensions += given.extensions
    message = "This is not a VASSAL module: choose the game's .vmod file."
    misplaced = given.typed + given.vassal + given.mail + given.tables
    unusable = given.problems + [Problem(file.name, None, message) for file in misplaced]
    opened = vassal_logs.open_modules(files, unusable)
    outcome.problems += files.problems + unusable
    outcome.skipped += files.skipped
    if logs and not (files.typed or files.vassal or files.mail or files.tables or outcome.problems):
        what = "This is a VASSAL module, not a log: give its logs too." if files.modules else ""
        outcome.problems.append(Problem(logs[0].name, None, what or "There is no log here."))
    return files, None if unusable else opened


def _without_bundles(logs: Sequence[Upload]) -> tuple[list[Upload], list[Upload]]:
    """A bundle is a zip, and must not be unpacked as one."""
    bundled = list(filter(bundles.is_bundle, logs))
    return [log for log in logs if log not in bundled], bundled


def _one_thread(papers: list[tuple[Paper, str]], what: str) -> list[Problem]:
    names = [name for paper, name in papers if any(each.message for each in paper.manuscript)]
    return [Problem(names[0], None, _SEVERAL.format(len(names), what))] if len(names) > 1 else []


def import_logs(
    archive: Archive,
    logs: Sequence[Upload],
    modules: Sequence[Upload] = (),
    into: str | None = None,
    progress: Progress = silent,
    wishes: Wishes = _NO_WISHES,
    keep_drafts: bool = False,
) -> Outcome:
    """Each game is stored whole or not at all, unless its beginning was asked for.

    With ``keep_drafts``, what has problems or had to be interpreted is kept as a draft instead.
    """
    outcome = Outcome()
    if into:
        archive.require(grants.game(into), "edit")
    logs, bundled = _without_bundles(logs)
    for upload in bundled:
        if into:
            outcome.problems.append(Problem(upload.name, None, _WHOLE))
        else:
            retried(partial(bundles.store, archive, upload), outcome)
    with ExitStack() as stack:
        files, opened = _sorted(logs, modules, stack, outcome)
        papers = papers_in(files, archive.library, stack, wishes, outcome)
        if into and archive.stored(into).game.header.vassal is None:
            outcome.problems += [Problem(log.name, None, _MIXED) for log in files.vassal]
            outcome.problems += _one_thread(papers, "adding to a game")
            files.vassal.clear()
        elif into:
            outcome.problems += [Problem(name, None, _MIXED) for _, name in papers]
        if opened is None:
            return outcome
        for done, (paper, name) in enumerate(papers):
            if into and outcome.problems:
                break
            progress(done, len(papers), f"Reading {paper.label}")
            before = len(outcome.problems)
            if keep_drafts:
                retried(partial(drafts.store_or_keep, archive, paper, into), outcome)
            else:
                retried(
                    partial(typed_logs.store, archive, paper, into, partial=wishes.partial), outcome
                )
            outcome.problems[before:] = typed_logs.as_given(outcome.problems[before:], paper, name)
        if files.vassal:
            parts = vassal_logs.read_parts(files.vassal, outcome.problems, progress)
            if mismatch := vassal_logs.wrong_module(parts, opened):
                outcome.problems += mismatch
            elif parts:
                retried(partial(vassal_logs.store, archive, parts, opened, into), outcome)
    return outcome


def check_logs(
    logs: Sequence[Upload],
    modules: Sequence[Upload],
    stack: ExitStack,
    progress: Progress = silent,
    library: Library | None = None,
    wishes: Wishes = _NO_WISHES,
) -> tuple[GameView | None, list[Problem]]:
    """Read the parts of one game, storing nothing. A typed game ends before its first problem."""
    outcome, library = Outcome(), library or resources.library()
    logs, bundled = _without_bundles(logs)
    outcome.problems += [Problem(upload.name, None, _WHOLE) for upload in bundled]
    files, opened = _sorted(logs, modules, stack, outcome)
    unopened = len(outcome.problems)
    papers = papers_in(files, library, stack, wishes, outcome)
    problems, reading = outcome.problems, None
    refusals = _one_thread(papers, "a check")
    if papers and files.vassal:
        refusals.append(Problem(papers[0][1], None, _MIXED))
    # One bad message does not spoil the rest of its mailbox.
    spoilt = refusals or unopened or (problems and not files.mail)
    problems += refusals
    for paper, name in () if spoilt else papers:
        part = typed_logs.read_paper(paper, library, reading)
        problems += typed_logs.as_given(part.problems, paper, name)
        reading = part if part.steps else reading
        if part.problems:
            break
    if files.vassal and (parts := vassal_logs.read_parts(files.vassal, problems, progress)):
        problems += vassal_logs.wrong_module(parts, opened or [])
        try:
            joined = join(parts)
            reading = ReadResult(vassal_logs.header_of(joined, parts), joined.main)
        except UnreadableError as error:
            problems.append(Problem(files.vassal[-1].name, None, str(error)))
    if not reading:
        return None, problems
    module = vassal_logs.module_for(reading.header, opened or [])
    return unstored_view(reading.header, reading.steps, library, module), problems


def unstored_view(
    header: Header, steps: Sequence[Step], library: Library, module: Module | None = None
) -> GameView:
    line = Line(LineId("unstored"), None, 0, tuple(steps))
    game = Game(GameId(""), header, {line.id: line}, line.id)
    return GameView(game, module=module, library=library)


def add_samples(archive: Archive) -> Outcome:
    outcome = Outcome()
    for path in sorted(resources.folder("seeds").glob("*.txt"), reverse=True):
        with path.open("rb") as file:
            paper = Paper(path.name, (section_of(read_text(file), path.name),))
        typed_logs.store(archive, paper, None, outcome)
    return outcome
