"""Annotating a game. Every change is an event, and none overwrites what its author has not seen."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing import stale_notes
from hexreplay.editing.branching import find_step, line_named
from hexreplay.errors import EditConflictError, NotFoundError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.step_links import note_text_on, renumber_for_line, text_of_version
from hexreplay.projections.successors import successors_of
from hexreplay.store import records, streams
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Acceptance, FindingAccepted, Note, NoteRemoved, NoteWritten
from hexreplay.text import without_addresses
from hexreplay_engine.model.game import LineId, StepId
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.problems import quoted

LONGEST_COMMENT = 20_000
LONGEST_NAME = 80
MOST_SHAPES = 200
MOST_PLACES = 2_000
FURTHEST_PIXEL = 1_000_000
ATTEMPTS = 20
_Decision = Callable[[Notebook], list[records.Record]]


class NoteEdit(NamedTuple):
    """An entry in the history of a game's annotations."""

    version: int
    at: str
    what: str
    note: Note | None
    """As this edit left it, or as it was when it was removed."""
    current: bool
    author: str
    written: int = 0
    """The version that wrote that note."""


def _normalize(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise RefusedError(f"This is past the limit of {most:,} characters for {what}.")
    typed = "\n".join(text.encode(errors="replace").decode().splitlines()).strip()
    return without_addresses("".join(c for c in typed if c in "\n\t" or c >= " "))


def normalize_name(text: str) -> str:
    return " ".join(_normalize(text, LONGEST_NAME, "a name or a label").split())


def line_at_step(archive: Archive, game: str, step: str) -> tuple[InterpretedLine, int]:
    """Return a line that passes through a step, and the step's number."""
    line, number = find_step(archive.view(game).game, step)
    return archive.view(game, line), number


def validate_note(note: Note, view: InterpretedLine) -> Note:
    """Check a note against its game and the limits, and return it tidied and scrubbed."""
    if note.unit and note.unit not in view.board().pieces:
        raise RefusedError(f"This game has no unit {quoted(note.unit)}.")
    if len(note.shapes) > MOST_SHAPES or sum(len(s.places) for s in note.shapes) > MOST_PLACES:
        raise RefusedError(
            f"This is past the limit of {MOST_SHAPES} drawings, or {MOST_PLACES:,} points."
        )
    for place in (note.hex, *(place for shape in note.shapes for place in shape.places)):
        if isinstance(place, Point):
            if max(abs(place.x), abs(place.y)) > FURTHEST_PIXEL or len(place.map) > 200:
                raise RefusedError("That drawing is off the map.")
        elif place and place not in view.names_index.hexes:
            raise RefusedError(f"This game has no hex {quoted(place)}.")
    if not re.fullmatch(r"(?!-+$)[A-Za-z0-9-]{1,40}", note.id):
        raise RefusedError("A note's id is up to 40 letters, digits and dashes.")
    text, author = _normalize(note.text, LONGEST_COMMENT, "a comment"), normalize_name(note.author)
    return replace(note, author=author, text=text, shapes=tuple(map(_checked_shape, note.shapes)))


def _checked_shape(shape: records.Shape) -> records.Shape:
    text = normalize_name(shape.text) if shape.kind == "label" else ""
    if len(shape.places) < (2 if shape.kind in ("arrow", "front") else 1):
        raise RefusedError(f"That {shape.kind} has too few points to be drawn.")
    if shape.kind == "label" and not text:
        raise RefusedError("A label needs some words.")
    return replace(shape, text=text)


def _commit(archive: Archive, game: str, decide: _Decision) -> Notebook:
    """Append what ``decide`` returns, again if it loses a race with another note."""

    def attempt() -> Notebook:
        notebook = archive.notebook(game)
        if added := decide(notebook):
            archive.log.append(streams.encode_records(notebook.head, added))
        return archive.notebook(game) if added else notebook

    return streams.retry_on_conflict(attempt, ATTEMPTS)


def _record(note: Note, line: LineId, carried: bool = False) -> records.Record:
    if note.is_blank:
        return NoteRemoved(note.id, streams.now())
    return NoteWritten(note, streams.now(), line, carried)


def write(
    archive: Archive,
    game: str,
    note: Note,
    revision: int = 0,
    line: str | None = None,
    carry: bool = True,
) -> Notebook:
    """Store a note, or remove one that is left blank.

    ``revision`` is the one that the author last saw, or 0, and ``line`` the one that they were
    reading. Without ``carry``, a note on a replaced step stays on that step alone.
    """

    def decide(notebook: Notebook) -> list[records.Record]:
        view = line_at_step(archive, game, note.step)[0]
        successors, new = successors_of(view), validate_note(note, view)
        home = successors.home(new.step)
        read = line_named(view.game, line or home).id
        new = replace(new, text=renumber_for_line(new.text, read, home, successors))
        if known := notebook.notes.get(new.id):
            known = replace(known, text=note_text_on(home, known, notebook, successors))
        if known == new or (not known and new.is_blank):
            return []
        occupant = notebook.find_in_slot(new)
        if (
            (occupant and occupant.id != new.id)
            or (known and notebook.revisions[new.id] != revision)
            or (not known and revision not in (0, notebook.revisions.get(new.id)))
        ):
            raise EditConflictError("Someone else has changed this note since you began.")
        # If a correction has replaced the note's step, the same edit is made on the new step.
        copy = carry and stale_notes.merge_into_successor(archive, game, notebook, new, home)
        if not copy:
            return [_record(new, home)]
        validate_note(copy.note, archive.view(game, copy.line))
        is_nothing = copy.note.is_blank and copy.note.id not in notebook.notes
        return [_record(new, home, carried=True), *([] if is_nothing else [_record(*copy)])]

    return _commit(archive, game, decide)


def restore(archive: Archive, game: str, version: int) -> Notebook:
    """Put a note back as an edit in its history left it. What it replaces stays in the history."""

    def decide(notebook: Notebook) -> list[records.Record]:
        edit = next((each for each in history(notebook) if each.version == version), None)
        if not edit or not edit.note:
            raise NotFoundError(f"The history has no note as its entry {version}.")
        successors = successors_of(line_at_step(archive, game, edit.note.step)[0])
        note, line = edit.note, successors.home(edit.note.step)
        note = replace(note, text=text_of_version(line, edit.written, notebook, successors))
        note, line = stale_notes.copy_to_successor(archive, game, note, line) or (note, line)
        # The author may have begun another note on the same thing since.
        occupant = notebook.find_in_slot(note)
        note = replace(note, id=occupant.id) if occupant else note
        return [] if note == occupant else [_record(note, line)]

    return _commit(archive, game, decide)


def accept(
    archive: Archive,
    game: str,
    rule: str,
    step: StepId,
    acceptance: Acceptance,
    author: str = "",
    whole_game: bool = False,
    carry: bool = True,
) -> Notebook:
    """Mark the findings under a rule, at one step or everywhere. An empty acceptance unmarks."""
    view, number = line_at_step(archive, game, step)
    if acceptance and (rule, number) not in ((e.rule, e.step) for e in view.review.findings):
        raise RefusedError(f"The referee has no finding under rule {quoted(rule)} at that step.")
    now, struck_out = successors_of(view).current(step)
    places = [None] if whole_game else {step, now if carry and not struck_out else step}

    def decide(notebook: Notebook) -> list[records.Record]:
        marked = {key: known.acceptance for key, known in notebook.accepted.items()}
        return [
            FindingAccepted(rule, where, acceptance, streams.now(), normalize_name(author))
            for where in places
            if marked.get((rule, where), "") != acceptance
        ]

    return _commit(archive, game, decide)


def history(notebook: Notebook) -> Iterator[NoteEdit]:
    """Yield the edits of a game's annotations, from the first to the last."""
    latest: dict[str, tuple[Note, int]] = {}
    standing = {replace(note, id="") for note in notebook.notes.values()}

    def edit(version: int, at: str, what: str, note: Note, written: int) -> NoteEdit:
        stands = replace(note, id="") in standing
        return NoteEdit(version, at, what, note, stands, note.author, written)

    for version, record in enumerate(notebook.records, 1):
        match record:
            case NoteWritten(note=note):
                what = "Edited" if note.id in latest else "Written"
                latest[note.id] = note, version
                yield edit(version, record.at, what, note, version)
            case NoteRemoved() if record.id in latest:
                yield edit(version, record.at, "Removed", *latest[record.id])
            case FindingAccepted():
                scope = "once" if record.step else "for the whole game"
                marked = f"marked as {record.acceptance}, {scope}"
                what = f"Rule {record.rule} {marked if record.acceptance else 'no longer marked'}"
                yield NoteEdit(version, record.at, what, None, False, record.author)
