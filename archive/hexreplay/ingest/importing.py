"""Brings logs into an archive, or just reads them.

The readers of text, mail, tables and bundles are imported late, since VASSAL logs need none.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from hexreplay import resources
from hexreplay.archive import Archive
from hexreplay.ingest.options import NEW_GAME, ImportOptions
from hexreplay.ingest.outcome import ImportOutcome, store_with_retry
from hexreplay.ingest.unpacking import UnpackedFiles, Upload, unpack
from hexreplay.ingest.vassal import importer
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.ingest.vassal.main_line import header_of
from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.store import grants
from hexreplay.store.drafts import SourceDocument
from hexreplay.vassal.module import Module
from hexreplay_engine.model.events import Step
from hexreplay_engine.model.game import Game, GameId, Header, Line, LineId
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.library import Library

_MIXED = "A typed log and a VASSAL log cannot be parts of one game."
_SEVERAL = "This mail holds {} games, and {} is for one. Give only that game's messages."
_WHOLE = "This is a bundle, which holds a whole game as it was stored. Import it by itself."
_NO_OPTIONS = ImportOptions()


def _sorted(
    logs: Sequence[Upload],
    modules: Sequence[Upload],
    stack: ExitStack,
    outcome: ImportOutcome,
    module_will_do: bool = False,
) -> tuple[UnpackedFiles, list[Module] | None]:
    """The files by kind, and the modules: None if one that was given cannot be used."""
    files, given = unpack(logs, stack), unpack(modules, stack)
    files.modules += given.modules
    files.extensions += given.extensions
    message = "This is not a VASSAL module: choose the game's .vmod file."
    misplaced = given.typed + given.vassal + given.mail + given.tables + given.bundles
    unusable = given.problems + [Problem(file.name, None, message) for file in misplaced]
    opened = importer.open_modules(files, unusable)
    outcome.problems += files.problems + unusable
    outcome.skipped += files.skipped
    found = files.has_documents or files.vassal or files.bundles or (module_will_do and opened)
    if logs and not (found or outcome.problems):
        advice = "give its logs too, or add it to a stored game"
        what = f"This is a VASSAL module, not a log: {advice}." if files.modules else ""
        outcome.problems.append(Problem(logs[0].name, None, what or "There is no log here."))
    return files, None if unusable else opened


def _one_thread(documents: list[tuple[SourceDocument, str]], what: str) -> list[Problem]:
    names = [
        name for document, name in documents if any(each.message for each in document.manuscript)
    ]
    return [Problem(names[0], None, _SEVERAL.format(len(names), what))] if len(names) > 1 else []


def _store_document(
    archive: Archive,
    document: SourceDocument,
    name: str,
    into: str | None,
    keep_drafts: bool,
    options: ImportOptions,
    outcome: ImportOutcome,
) -> None:
    from hexreplay.ingest import drafts, typed_logs

    before = len(outcome.problems)
    store = (
        drafts.store_or_keep if keep_drafts else partial(typed_logs.store, partial=options.partial)
    )
    store_with_retry(partial(store, archive, document, into), outcome)
    outcome.problems[before:] = typed_logs.as_given(outcome.problems[before:], document, name)


def _store_vassal_logs(
    archive: Archive,
    logs: Sequence[Upload],
    modules: list[Module],
    into: str | None,
    progress: Progress,
    outcome: ImportOutcome,
) -> None:
    maps = importer.map_finder(modules, archive)
    parts = importer.read_logs(logs, maps, outcome.problems, progress)
    if mismatch := importer.check_modules(parts, modules):
        outcome.problems += mismatch
    elif parts:
        store_with_retry(partial(importer.store_logs, archive, parts, modules, into), outcome)


def import_logs(
    archive: Archive,
    logs: Sequence[Upload],
    modules: Sequence[Upload] = (),
    into: str | None = None,
    progress: Progress = no_progress,
    options: ImportOptions = _NO_OPTIONS,
    keep_drafts: bool = False,
) -> ImportOutcome:
    """Import files. Each game is stored whole or not at all, unless its beginning was asked for.

    With ``keep_drafts``, what has problems or had to be interpreted is kept as a draft instead.
    """
    outcome, wanted = ImportOutcome(), into
    into = None if into == NEW_GAME else into
    if into:
        archive.require(grants.game(into), "edit")
    with ExitStack() as stack:
        files, opened = _sorted(logs, modules, stack, outcome, bool(into))
        if into:
            outcome.problems += [Problem(upload.name, None, _WHOLE) for upload in files.bundles]
        elif files.bundles:
            from hexreplay.ingest.bundles.importer import import_bundle

            for upload in files.bundles:
                store_with_retry(partial(import_bundle, archive, upload), outcome)
        documents = []
        if files.has_documents:
            from hexreplay.ingest.documents import documents_in

            documents = documents_in(files, archive.library, stack, options, outcome, bool(into))
        if into and archive.stored(into).game.header.vassal is None:
            outcome.problems += [Problem(log.name, None, _MIXED) for log in files.vassal]
            outcome.problems += _one_thread(documents, "adding to a game")
            files.vassal.clear()
        elif into:
            outcome.problems += [Problem(name, None, _MIXED) for _, name in documents]
        if opened is None:
            return outcome
        for done, (document, name) in enumerate(documents):
            if into and outcome.problems:
                break
            progress(done, len(documents), f"Reading {document.label}")
            _store_document(archive, document, name, wanted, keep_drafts, options, outcome)
        if files.vassal:
            _store_vassal_logs(archive, files.vassal, opened, into, progress, outcome)
        elif into and opened and not (documents or outcome.problems):
            given = (opened[0], files.modules[0].name)
            store_with_retry(partial(importer.attach_module, archive, into, *given), outcome)
    for game in (each for each in outcome.games if each.added and each.id not in outcome.logs):
        from hexreplay.render.replay.frame_pages import fill_projections

        fill_projections(archive.view(game.id))
    return outcome


def check_logs(
    logs: Sequence[Upload],
    modules: Sequence[Upload],
    stack: ExitStack,
    progress: Progress = no_progress,
    library: Library | None = None,
    options: ImportOptions = _NO_OPTIONS,
) -> tuple[InterpretedLine | None, list[Problem]]:
    """Read the parts of one game, storing nothing. A typed game ends before its first problem."""
    from hexreplay.ingest import typed_logs
    from hexreplay.ingest.documents import documents_in
    from hexreplay_engine.notation.reader import ReadResult

    outcome, library = ImportOutcome(), library or resources.shipped_library()
    files, opened = _sorted(logs, modules, stack, outcome)
    outcome.problems += [Problem(upload.name, None, _WHOLE) for upload in files.bundles]
    unopened = len(outcome.problems)
    documents = documents_in(files, library, stack, options, outcome)
    problems, reading = outcome.problems, None
    refusals = _one_thread(documents, "a check")
    if documents and files.vassal:
        refusals.append(Problem(documents[0][1], None, _MIXED))
    # One bad message does not spoil the rest of its mailbox.
    spoilt = refusals or unopened or (problems and not files.mail)
    problems += refusals
    for document, name in () if spoilt else documents:
        part = typed_logs.read_document(document, library, reading, reviewed=True)
        problems += typed_logs.as_given(part.problems, document, name)
        reading = part if part.steps else reading
        if part.problems:
            break
    maps = importer.map_finder(opened or [])
    if files.vassal and (parts := importer.read_logs(files.vassal, maps, problems, progress)):
        problems += importer.check_modules(parts, opened or [])
        try:
            joined = join_logs(parts)
            reading = ReadResult(header_of(joined, parts), joined.main)
        except UnreadableError as error:
            problems.append(Problem(files.vassal[-1].name, None, str(error)))
    if not reading:
        return None, problems
    module = importer.module_for(reading.header.module, opened or [])
    view = unstored_view(reading.header, reading.steps, library, module)
    view.interpreter.adopt_review(reading)
    return view, problems


def unstored_view(
    header: Header, steps: Sequence[Step], library: Library, module: Module | None = None
) -> InterpretedLine:
    """Return the interpreted line of a game that is not in an archive."""
    line = Line(LineId("unstored"), None, 0, tuple(steps))
    game = Game(GameId(""), header, {line.id: line}, line.id)
    return InterpretedLine(game, module=module, library=library)
