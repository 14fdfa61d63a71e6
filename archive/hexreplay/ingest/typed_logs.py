"""Stores one document: as a new game, as a repeat, or as more of a stored game."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing import corrections
from hexreplay.editing.appendix import importer as appendix
from hexreplay.ingest import continuing
from hexreplay.ingest.documents import digest
from hexreplay.ingest.options import NEW_GAME
from hexreplay.ingest.outcome import ImportedGame, ImportOutcome
from hexreplay.store import games, records, sources
from hexreplay.store.drafts import SourceDocument
from hexreplay.store.records import SourceKept
from hexreplay.store.sources import fingerprint
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import LineId
from hexreplay_engine.notation.lexicon import TURN
from hexreplay_engine.notation.log_text import LogText, first_rows
from hexreplay_engine.notation.numbered_log import RowStatus
from hexreplay_engine.notation.reader import ReadResult, read_log_text
from hexreplay_engine.problems import Problem
from hexreplay_engine.titledata.library import Library

_SHORT = 12
"""The most lines of a text that may be sent twice in one game, and be meant twice."""
_SAME_AS_LAST = (
    "This is the text that was added last, so it was taken for a repeat. If it happened again, "
    "add a remark to it, such as “# again”."
)
_STILL_MISTAKEN = (
    "This log still has the mistake that was corrected at step {}. The correction stands."
)


def _parts(document: SourceDocument) -> tuple[LogText, appendix.Appendix]:
    """The log, and the annotations that an exported one ends with."""
    if len(document.manuscript) == 1:
        lines = document.manuscript[0].lines
        text = "\n".join(each.text.replace("\n", " ") * (each.role == "own") for each in lines)
        log, extra = appendix.split_appendix(text)
        if log != text:
            return first_rows(document.manuscript, log.count("\n")), extra
    return document.manuscript, ()


def read_document(
    document: SourceDocument,
    library: Library,
    earlier: ReadResult | None = None,
    seen: Collection[str] = (),
    *,
    reviewed: bool = False,
) -> ReadResult:
    """Read a document, by itself or as more of an ``earlier`` game."""
    if document.problem:
        return ReadResult(problems=[Problem(document.label, None, document.problem)])
    log, extra = _parts(document)
    title, scenario = document.title, document.scenario
    reading = read_log_text(
        log, library, earlier, title=title, scenario=scenario, seen=seen, reviewed=reviewed
    )
    if reading.steps:
        sides = library.title(reading.header.title).sides
        reading.header = continuing.with_mail_details(reading, log, sides)
    marks = reading.marks
    marks += [RowStatus() for _ in range(_rows(document) - len(marks))]
    for problem in appendix.check_appendix(reading, library, extra, document.label):
        reading.problems.append(problem)
        marks[(problem.line or len(marks)) - 1] = RowStatus("problem", problem=problem.message)
    return reading


def _rows(document: SourceDocument) -> int:
    return sum(len(each.lines) for each in document.manuscript)


def as_given(problems: list[Problem], document: SourceDocument, name: str) -> list[Problem]:
    """Return problems that name a file as the user did, folders and all."""
    return [replace(p, file=name) if name and p.file == document.label else p for p in problems]


@dataclass
class ImportPlan:
    """What importing a document would do."""

    paper: SourceDocument
    reading: ReadResult
    stored: games.StoredGame | None = None
    seen: Collection[str] = ()
    """The messages that are stored already."""
    notes: list[str] = field(default_factory=list)
    line: LineId | None = None
    """The superseded line that the document repeats, if it still holds a corrected mistake."""
    repeat: bool = False
    """This very text has been imported into the game before."""
    inferred: bool = False
    """The user did not name the game that it continues."""

    @property
    def added(self) -> int:
        before = len(self.stored.game.steps()) if self.stored else 1
        return max(len(self.reading.steps) - before, 0)


def plan(archive: Archive, document: SourceDocument, into: str | None) -> ImportPlan:
    """Return what importing a document would do. ``into`` is a game, ``NEW_GAME`` or nothing."""
    found = _plan(archive, document, into)
    found.notes += [mark.note for mark in found.reading.marks if mark.note]
    if found.stored and found.added and not into:
        found.inferred = True
        found.notes.append(
            f"{document.label} continues “{archive.view_of(found.stored).summary.name}” "
            f"(game {found.stored.game.id}). To keep it apart, import it with “A new game” under "
            "Add to, or with --new."
        )
    return found


def _plan(archive: Archive, document: SourceDocument, into: str | None) -> ImportPlan:
    messages = [section for section in document.manuscript if section.message]
    apart = into == NEW_GAME
    if not apart and (
        known := into or archive.first_editable(sources.games_of_messages(archive.log, messages))
    ):
        return _onto(archive, document, archive.stored(known))
    reading = read_document(document, archive.library, reviewed=True)
    if reading.problems or not (known := archive.game_with(fingerprint(reading))):
        continued = None if apart else _continued(archive, document, reading)
        return continued or ImportPlan(document, reading)
    # A repeat adds no step, but it may bring new comments.
    stored = archive.stored(known)
    again = _onto(archive, document, stored)
    if again.reading.problems:
        again.reading = ReadResult(marks=reading.marks, tentative=reading.tentative)
        again.reading.steps = stored.game.steps()
    again.reading.header = stored.game.header
    return again


def _continued(archive: Archive, document: SourceDocument, alone: ReadResult) -> ImportPlan | None:
    """Return the plan for the stored game that a document goes on with, given its own reading."""
    phases = (event for step in alone.steps for event in step if isinstance(event, ev.PhaseBegan))
    first = next(phases, None)
    opens = first is not None and first.turn == 1 and not first.derived and not alone.problems
    for game in continuing.games_in_thread(archive, document.manuscript):
        onto = _onto(archive, document, archive.stored(game))
        if not (onto.reading.problems and opens):  # That would be another turn 1.
            return onto
    if alone.problems:
        return None
    for game in continuing.games_of_players(archive, alone.header):
        stored = archive.stored(game)
        was, now = stored.game.header, alone.header
        if any(a and b and a != b for a, b in ((was.name, now.name), (was.date, now.date))):
            continue
        onto = _onto(archive, document, stored)
        if onto.added and not onto.reading.problems and len(onto.reading.steps) == len(alone.steps):
            return onto
    return None


def _is_due(document: SourceDocument, stored: games.StoredGame, library: Library) -> bool:
    """Return whether a text is a few bare orders that the game is ready for, such as a roll."""
    steps = stored.game.steps()
    if _rows(document) > _SHORT or document.manuscript[0].message:
        return False
    reading = read_document(document, library, ReadResult(stored.game.header, steps))
    events = [event for step in reading.steps[len(steps) :] for event in ev.stated(step)]
    idle = any(isinstance(event, ev.Rolled) and event.combat is None for event in events)
    dated = any(re.search(TURN, line.text, re.I) for line in document.manuscript[0].lines)
    return bool(events) and not (reading.problems or idle or dated)


def _onto(archive: Archive, document: SourceDocument, stored: games.StoredGame) -> ImportPlan:
    header, library = stored.game.header, archive.library
    text = digest(document)
    digests = [each.digest for each in stored.imports]
    due = text in digests and _is_due(document, stored, library)
    if text in digests and (text == digests[-1] or not due):
        steps, marks = stored.game.steps(), [RowStatus("quotation") for _ in range(_rows(document))]
        same = ReadResult(header, steps, [], marks, steps)
        notes = [f"{document.label}: {_SAME_AS_LAST}"] if due else []
        return ImportPlan(document, same, stored, notes=notes, repeat=True)
    seen, whole = continuing.compare_mail(archive, stored, document.manuscript)
    if whole:
        document = replace(document, manuscript=whole, title=header.title, scenario=header.scenario)
        return ImportPlan(document, read_document(document, library), stored, seen)

    def read(earlier: ReadResult) -> ReadResult:
        """With the pack that has been chosen for the game since, unless the log names the old."""
        for pack in dict.fromkeys((stored.details.applied_to(header).pack, header.pack)):
            so_far = ReadResult(replace(earlier.header, pack=pack), earlier.steps)
            reading = read_document(document, library, so_far, seen, reviewed=True)
            if reading.steps:
                reading.header = replace(reading.header, pack=header.pack)
                break
        return reading

    reading, fix = corrections.reconcile(archive, stored, read)
    notes = [_STILL_MISTAKEN.format(fix.step)] if fix else []
    return ImportPlan(document, reading, stored, seen, notes, fix.replaces if fix else None)


def readable_part(archive: Archive, whole: ImportPlan, into: str | None) -> ImportPlan | None:
    """Return the plan for all that comes before the first problem; None if that holds no step."""
    part = whole
    while part.reading.problems:
        kinds = [mark.kind for mark in part.reading.marks]
        if "problem" not in kinds or not (rows := kinds.index("problem")):
            return None
        cut = replace(part.paper, manuscript=first_rows(part.paper.manuscript, rows))
        # The header may have been named only further on.
        header = whole.reading.header
        part = plan(archive, replace(cut, title=header.title, scenario=header.scenario), into)
    return part if len(part.reading.steps) > 1 else None


def store(
    archive: Archive,
    document: SourceDocument,
    into: str | None,
    outcome: ImportOutcome,
    partial: bool = False,
) -> None:
    """Import a document; with ``partial``, as far as its first problem."""
    whole = plan(archive, document, into)
    outcome.problems += whole.reading.problems
    if not whole.reading.problems:
        apply_plan(archive, whole, outcome)
    elif partial and (part := readable_part(archive, whole, into)):
        apply_plan(archive, part, outcome, cut_short=True)
        first = whole.reading.problems[0]
        outcome.notes += [
            f"Only the beginning was stored, up to step {game.steps}. It stops before "
            f"{first.file}, line {first.line}. Mend that, and add the rest to game {game.id}."
            for game in outcome.games[-1:]
        ]


def apply_plan(
    archive: Archive, plan: ImportPlan, outcome: ImportOutcome, cut_short: bool = False
) -> None:
    """Store what a plan adds, in one transaction."""
    reading, stored, whole = plan.reading, plan.stored, fingerprint(plan.reading)
    game_id = stored.game.id if stored else archive.new_game_id(whole)
    change = games.GameChange(game_id, stored)
    if not stored or reading.header != stored.game.header:
        change.record(records.GameDescribed(reading.header))
    change.set_main_line(reading.steps)
    extra = () if plan.repeat else _parts(plan.paper)[1]
    if problems := appendix.add_appendix(archive, change, extra, plan.paper.label, plan.line):
        outcome.problems += problems
        return
    events = []
    if change.events:
        change.record_import(plan.paper.label, digest(plan.paper), whole)
        events = sources.source_events(archive.log, game_id, _kept(plan, cut_short)) + change.events
    events += continuing.thread_bindings(archive, plan.paper.manuscript, game_id)
    if events:
        archive.log.append(events)
    if reading.review and plan.added:
        archive.view(game_id).interpreter.adopt_review(reading)
    outcome.games.append(ImportedGame(game_id, len(reading.steps) - 1, plan.added))
    outcome.notes += plan.notes
    if stored and stored.withdrawn:
        outcome.notes.append(f"Game {game_id} is withdrawn, so it is not in the list of games.")


def _kept(plan: ImportPlan, cut_short: bool) -> Iterator[SourceKept]:
    log_text, kinds = plan.paper.manuscript, (mark.kind for mark in plan.reading.marks)
    last = len(plan.reading.steps) - 1
    steps = (last - plan.added + 1 if plan.stored else 0, last)
    for _, group in groupby(log_text, lambda each: (each.file, each.message, each.sheet)):
        sections = tuple(group)
        own = tuple(islice(kinds, sum(len(each.lines) for each in sections)))
        if (message := sections[0].message) not in plan.seen:
            yield SourceKept(sections, own, steps, cut_short and message == log_text[-1].message)
