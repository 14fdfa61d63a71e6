"""Takes a note that was begun before a correction to the step that has replaced its own."""

from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.placed_notes import uncopied_notes
from hexreplay.projections.step_links import copy_id, note_text_on, renumber_for_line
from hexreplay.projections.successors import successors_of
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Note
from hexreplay_engine.model.game import LineId
from hexreplay_engine.model.pieces import PieceId

_T = TypeVar("_T")


class NoteOnLine(NamedTuple):
    note: Note
    line: LineId
    """The line along which its links count."""


def _match_unit(unit: PieceId, old: InterpretedLine, new: InterpretedLine) -> PieceId:
    """Return a unit's id on another line, or nothing. A corrected set-up renumbers its units."""
    before, after = old.board(0).pieces, new.board(0).pieces
    if not old.grid or unit not in before:
        return unit if unit in new.board().pieces else ""
    counter, place = replace(before[unit].counter, id=""), before[unit].place
    alike = [each for each in after.values() if replace(each.counter, id="") == counter]
    there = [each.id for each in alike if each.place == place]
    fitting = there or [each.id for each in alike if each.id == unit]
    return unit if unit in fitting else next(iter(fitting), "")


def move_to_current_step(archive: Archive, game: str, note: Note, line: LineId) -> NoteOnLine:
    """Return the note on its step as that now is or, if it was struck out, on the one before."""
    successors = successors_of(archive.view(game))
    step = successors.current(note.step).step
    home = successors.home(step)
    unit = note.unit and _match_unit(note.unit, archive.view(game, line), archive.view(game, home))
    text = renumber_for_line(note.text, line, home, successors)
    return NoteOnLine(replace(note, step=step, unit=unit, text=text), home)


def copy_to_successor(archive: Archive, game: str, note: Note, line: LineId) -> NoteOnLine | None:
    """Return a copy for the step that has replaced the note's own. None if no step has."""
    step, struck_out = successors_of(archive.view(game)).current(note.step)
    if struck_out or step == note.step:
        return None
    return move_to_current_step(archive, game, replace(note, id=copy_id(note.id, step)), line)


def merge_into_successor(
    archive: Archive, game: str, notebook: Notebook, note: Note, line: LineId
) -> NoteOnLine | None:
    """Return what an edit on a replaced step makes of the author's note on the new one.

    If that has been changed too, both texts and all the drawings are kept.
    """
    if not (copy := copy_to_successor(archive, game, note, line)):
        return None
    successors, (mine, home) = successors_of(archive.view(game)), copy
    blank = replace(mine, text="", glyph="", bookmark=False, shapes=())

    def as_read(each: Note | None) -> Note:
        return replace(each, text=note_text_on(home, each, notebook, successors)) if each else blank

    known, theirs = notebook.notes.get(note.id), as_read(notebook.find_in_slot(mine))
    base = as_read(None if known and uncopied_notes([known], notebook, successors) else known)
    text = _changed(base.text, mine.text, theirs.text)
    if len({base.text, mine.text, theirs.text}) == 3:
        text = "\n\n".join(filter(None, (theirs.text, mine.text)))
    kept = [each for each in theirs.shapes if each in mine.shapes or each not in base.shapes]
    added = [each for each in mine.shapes if each not in (*base.shapes, *theirs.shapes)]
    glyph = _changed(base.glyph, mine.glyph, theirs.glyph)
    bookmark = _changed(base.bookmark, mine.bookmark, theirs.bookmark)
    merged = replace(theirs, text=text, glyph=glyph, bookmark=bookmark, shapes=(*kept, *added))
    return NoteOnLine(merged, home)


def _changed(base: _T, mine: _T, theirs: _T) -> _T:
    return theirs if mine == base else mine
