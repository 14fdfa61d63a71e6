"""Annotating a game. Every change is an event, and none overwrites what its author has not seen."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.importers.privacy import without_addresses
from hexreplay.store import streams
from hexreplay.store.note_records import (
    Acceptance,
    FindingAccepted,
    Note,
    NoteRemoved,
    NoteWritten,
    Shape,
)
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Record
from hexreplay.viewing.views import GameView
from hexreplay_engine.model.game import StepId
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.problems import quoted

__all__ = ["Acceptance", "Note", "accept", "history", "restore", "write"]

LONGEST_COMMENT = 20_000
LONGEST_NAME = 80
MOST_SHAPES = 200
MOST_PLACES = 2_000
FURTHEST_PIXEL = 1_000_000
ATTEMPTS = 20


class Edit(NamedTuple):
    """An entry in the history of a game's annotations."""

    version: int
    at: str
    what: str
    note: Note | None
    """As this edit left it, or as it was when it was removed."""
    current: bool
    author: str


def is_blank(note: Note) -> bool:
    return not (note.text or note.glyph or note.bookmark or note.shapes)


def _tidy(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise RefusedError(f"This is past the limit of {most:,} characters for {what}.")
    typed = "\n".join(text.encode(errors="replace").decode().splitlines()).strip()
    return without_addresses("".join(c for c in typed if c in "\n\t" or c >= " "))


def tidy_name(text: str) -> str:
    return " ".join(_tidy(text, LONGEST_NAME, "a name or a label").split())


def view_at(archive: Archive, game: str, step: str) -> tuple[GameView, int]:
    if not (found := archive.view(game).game.locate(step)):
        raise NotFoundError(f"This game has no step {quoted(step)}.")
    return archive.view(game, found[0]), found[1]


def checked(note: Note, view: GameView) -> Note:
    """The note as it is stored: tidied and scrubbed."""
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
        elif place and place not in view.gazetteer.hexes:
            raise RefusedError(f"This game has no hex {quoted(place)}.")
    if not 0 < len(note.id) <= 40 or not (note.id.isascii() and note.id.replace("-", "").isalnum()):
        raise RefusedError("A note's id is up to 40 letters, digits and dashes.")
    text = _tidy(note.text, LONGEST_COMMENT, "a comment")
    return replace(
        note,
        author=tidy_name(note.author),
        text=text,
        shapes=tuple(map(_checked_shape, note.shapes)),
    )


def _checked_shape(shape: Shape) -> Shape:
    text = tidy_name(shape.text) if shape.kind == "label" else ""
    if len(shape.places) < (2 if shape.kind in ("arrow", "front") else 1):
        raise RefusedError(f"That {shape.kind} has too few points to be drawn.")
    if shape.kind == "label" and not text:
        raise RefusedError("A label needs some words.")
    return replace(shape, text=text)


def _commit(archive: Archive, game: str, decide: Callable[[Notebook], Record | None]) -> Notebook:
    """Edits of different notes never conflict: one that loses the race is decided again."""
    for attempts_left in reversed(range(ATTEMPTS)):
        notebook = archive.notebook(game)
        if not (record := decide(notebook)):
            return notebook
        try:
            archive.log.append(streams.following(notebook.head, [record]))
            break
        except ConflictError:
            if not attempts_left:
                raise
    return archive.notebook(game)


def write(archive: Archive, game: str, note: Note, revision: int = 0) -> Notebook:
    """``revision`` is the one that the author last saw, or 0. A note left blank is removed."""
    note = checked(note, view_at(archive, game, note.step)[0])

    def decide(notebook: Notebook) -> Record | None:
        known = notebook.notes.get(note.id)
        if known == note or (not known and is_blank(note)):
            return None
        twin = not known and any(_slot(each) == _slot(note) for each in notebook.notes.values())
        if (
            twin
            or (known and notebook.revisions[note.id] != revision)
            or (not known and revision not in (0, notebook.revisions.get(note.id)))
        ):
            raise ConflictError("Someone else has changed this note since you began.")
        return (
            NoteRemoved(note.id, streams.now())
            if is_blank(note)
            else NoteWritten(note, streams.now())
        )

    return _commit(archive, game, decide)


def _slot(note: Note) -> tuple[str, ...]:
    """An author has one note on each thing at a step."""
    return note.step, note.author, note.unit, note.hex


def restore(archive: Archive, game: str, version: int) -> Notebook:
    """Puts a note back as an edit in its history left it. What it replaces stays in the history."""

    def decide(notebook: Notebook) -> Record | None:
        edit = next((each for each in history(notebook) if each.version == version), None)
        if not edit or not edit.note:
            raise NotFoundError(f"The history has no note as its entry {version}.")
        same = notebook.notes.get(edit.note.id) == edit.note
        return None if same else NoteWritten(edit.note, streams.now())

    return _commit(archive, game, decide)


def accept(
    archive: Archive,
    game: str,
    rule: str,
    step: StepId,
    acceptance: Acceptance,
    author: str = "",
    whole_game: bool = False,
) -> Notebook:
    """Marks the findings under a rule, at one step or everywhere. An empty acceptance unmarks."""
    view, number = view_at(archive, game, step)
    if acceptance and not any(
        (each.rule, each.step) == (rule, number) for each in view.review.findings
    ):
        raise RefusedError(f"The referee has no finding under rule {quoted(rule)} at that step.")
    where = None if whole_game else step

    def decide(notebook: Notebook) -> Record | None:
        known = notebook.accepted.get((rule, where))
        if (known.acceptance if known else "") == acceptance:
            return None
        return FindingAccepted(rule, where, acceptance, streams.now(), tidy_name(author))

    return _commit(archive, game, decide)


def history(notebook: Notebook) -> Iterator[Edit]:
    """From the first edit to the last."""
    latest: dict[str, Note] = {}
    for version, record in enumerate(notebook.records, 1):
        match record:
            case NoteWritten(note=note):
                what = "Edited" if note.id in latest else "Written"
                latest[note.id] = note
                yield Edit(
                    version, record.at, what, note, notebook.notes.get(note.id) == note, note.author
                )
            case NoteRemoved() if gone := latest.get(record.id):
                yield Edit(
                    version,
                    record.at,
                    "Removed",
                    gone,
                    notebook.notes.get(gone.id) == gone,
                    gone.author,
                )
            case FindingAccepted():
                scope = "once" if record.step else "for the whole game"
                what = (
                    f"Rule {record.rule} marked as {record.acceptance}, {scope}"
                    if record.acceptance
                    else f"Rule {record.rule} no longer marked"
                )
                yield Edit(version, record.at, what, None, False, record.author)
