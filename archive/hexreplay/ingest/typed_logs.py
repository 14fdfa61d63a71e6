"""Stores one paper: as a new game, as a repeat, or as more of a stored game."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing import corrections
from hexreplay.editing.appendix import importer as appendix
from hexreplay.ingest import mail_updates
from hexreplay.ingest.documents import digest
from hexreplay.ingest.outcome import ImportedGame, ImportOutcome
from hexreplay.store import games, records, sources
from hexreplay.store.drafts import SourceDocument
from hexreplay.store.fingerprints import fingerprint
from hexreplay.store.source_records import SourceKept
from hexreplay_engine.model.game import LineId
from hexreplay_engine.notation.log_text import LogText, first_rows
from hexreplay_engine.notation.numbered_log import RowStatus
from hexreplay_engine.notation.reader import ReadResult, read_log_text
from hexreplay_engine.problems import Problem
from hexreplay_engine.titledata.library import Library


def _parts(document: SourceDocument) -> tuple[LogText, appendix.Appendix]:
    """The log, and the annotations that an exported one ends with."""
    if len(document.manuscript) == 1:
        lines = document.manuscript[0].lines
        text = "\n".join(each.text.replace("\n", " ") * (each.role == "own") for each in lines)
        log, extra = appendix.split(text)
        if log != text:
            return first_rows(document.manuscript, log.count("\n")), extra
    return document.manuscript, ()


def read_document(
    document: SourceDocument,
    library: Library,
    earlier: ReadResult | None = None,
    seen: Collection[str] = (),
) -> ReadResult:
    if document.problem:
        return ReadResult(problems=[Problem(document.label, None, document.problem)])
    log, extra = _parts(document)
    reading = read_log_text(
        log, library, earlier, title=document.title, scenario=document.scenario, seen=seen
    )
    marks = reading.marks
    marks += [RowStatus() for _ in range(_rows(document) - len(marks))]
    for problem in appendix.problems(reading, library, extra, document.label):
        reading.problems.append(problem)
        marks[(problem.line or len(marks)) - 1] = RowStatus("problem", problem=problem.message)
    return reading


def _rows(document: SourceDocument) -> int:
    return sum(len(each.lines) for each in document.manuscript)


def as_given(problems: list[Problem], document: SourceDocument, name: str) -> list[Problem]:
    """Problems name a file as the user did, folders and all."""
    return [replace(p, file=name) if name and p.file == document.label else p for p in problems]


@dataclass
class ImportPlan:
    """What importing a paper would do."""

    paper: SourceDocument
    reading: ReadResult
    stored: games.StoredGame | None = None
    seen: Collection[str] = ()
    """The messages that are stored already."""
    notes: list[str] = field(default_factory=list)
    line: LineId | None = None
    """The superseded line that the paper repeats, if it still holds a corrected mistake."""
    repeat: bool = False
    """This very text has been imported into the game before."""

    @property
    def added(self) -> int:
        before = len(self.stored.game.steps()) if self.stored else 1
        return max(len(self.reading.steps) - before, 0)


def plan(archive: Archive, document: SourceDocument, into: str | None) -> ImportPlan:
    messages = [passage for passage in document.manuscript if passage.message]
    if known := into or archive.first_editable(sources.games_of(archive.log, messages)):
        return _onto(archive, document, archive.stored(known))
    reading = read_document(document, archive.library)
    if reading.problems or not (known := archive.game_with(fingerprint(reading))):
        return ImportPlan(document, reading)
    # A repeat adds no step, but it may bring new comments.
    stored = archive.stored(known)
    again = _onto(archive, document, stored)
    if again.reading.problems:
        again.reading = ReadResult(marks=reading.marks, tentative=reading.tentative)
        again.reading.steps = stored.game.steps()
    again.reading.header = stored.game.header
    return again


def _onto(archive: Archive, document: SourceDocument, stored: games.StoredGame) -> ImportPlan:
    header, library = stored.game.header, archive.library
    if any(digest(document) == earlier.digest for earlier in stored.imports):
        steps, marks = stored.game.steps(), [RowStatus("quotation") for _ in range(_rows(document))]
        return ImportPlan(
            document, ReadResult(header, steps, [], marks, steps), stored, repeat=True
        )
    thread = mail_updates.compared(archive, stored, document.manuscript)
    if thread.afresh:
        document = replace(document, manuscript=thread.afresh, title=header.title)
        document = replace(document, scenario=header.scenario)
        return ImportPlan(document, read_document(document, library), stored, thread.seen)

    readings = []

    def read(earlier: ReadResult) -> ReadResult:
        """With the pack that has been chosen for the game since, unless the log names the old."""
        for pack in dict.fromkeys((stored.details.applied_to(header).pack, header.pack)):
            so_far = ReadResult(replace(earlier.header, pack=pack), earlier.steps)
            if (reading := read_document(document, library, so_far, thread.seen)).steps:
                reading.header = replace(reading.header, pack=header.pack)
                break
        readings.append(reading)
        return reading

    reading, notes, line = corrections.reconciled(archive, stored, read)
    if line:
        reading.marks, reading.tentative = readings[-1].marks, readings[-1].tentative
    return ImportPlan(document, reading, stored, thread.seen, notes, line)


def readable_part(archive: Archive, whole: ImportPlan, into: str | None) -> ImportPlan | None:
    """The plan for all that comes before the first problem; None if that holds no step."""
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
    reading, stored, whole = plan.reading, plan.stored, fingerprint(plan.reading)
    game_id = stored.game.id if stored else archive.new_game_id(whole)
    change = games.GameChange(game_id, stored)
    if not stored or reading.header != stored.game.header:
        change.record(records.GameDescribed(reading.header))
    change.make_main(reading.steps)
    extra = () if plan.repeat else _parts(plan.paper)[1]
    if problems := appendix.add(archive, change, extra, plan.paper.label, plan.line):
        outcome.problems += problems
        return
    events = []
    if change.events:
        change.close(plan.paper.label, digest(plan.paper), whole)
        events = sources.keeping(archive.log, game_id, _kept(plan, cut_short)) + change.events
    if first := next((each for each in plan.paper.manuscript if each.message), None):
        events += sources.binding(archive.log, first, game_id)
    if events:
        archive.log.append(events)
    outcome.games.append(ImportedGame(game_id, len(reading.steps) - 1, plan.added))
    outcome.notes += plan.notes
    if stored and stored.withdrawn:
        outcome.notes.append(f"Game {game_id} is withdrawn, so it is not in the list of games.")


def _kept(plan: ImportPlan, cut_short: bool) -> Iterator[SourceKept]:
    manuscript, kinds = plan.paper.manuscript, (mark.kind for mark in plan.reading.marks)
    last = len(plan.reading.steps) - 1
    steps = (last - plan.added + 1 if plan.stored else 0, last)
    for _, group in groupby(manuscript, lambda each: (each.file, each.message, each.sheet)):
        passages = tuple(group)
        own = tuple(islice(kinds, sum(len(each.lines) for each in passages)))
        if (message := passages[0].message) not in plan.seen:
            yield SourceKept(passages, own, steps, cut_short and message == manuscript[-1].message)
