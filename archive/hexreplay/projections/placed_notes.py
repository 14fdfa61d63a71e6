"""Which notes the reader of a line is shown, and at which of its steps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.step_links import copy_id, note_content, note_text_on
from hexreplay.projections.successors import Successors, split_step_id, successors_of
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Note

ORIGINS = {"struck out": "On a step that was struck out", "replaced": "On an earlier record"}


class PlacedNote(NamedTuple):
    """A note, with the step at which a line shows it."""

    note: Note
    """Its links count along the line that is being read."""
    step: int
    origin: Literal["", "struck out", "replaced"] = ""
    """What became of its own step, if it is not this one."""


def uncopied_notes(notes: Iterable[Note], notebook: Notebook, successors: Successors) -> list[Note]:
    """Return those of the notes that are on a replaced step, and were never copied from there."""
    left = [
        note
        for note in (notes if len(successors.mains) > 1 else ())
        if successors.game.locate(note.step) and successors.is_replaced(note.step)
        if not notebook.note_record(notebook.revisions[note.id]).carried
    ]
    alike: dict[object, list[tuple[int, Note]]] = defaultdict(list)
    for version, each in notebook.note_versions() if left else ():
        alike[note_content(each)].append((version, each))

    def is_copied(note: Note) -> bool:
        later = [each for at, each in alike[note_content(note)] if at > notebook.revisions[note.id]]
        return any(each.id == copy_id(note.id, each.step) for each in later) or any(
            each.step in successors.versions(note.step) for each in later
        )

    return [note for note in left if not is_copied(note)]


def relocate_notes(notebook: Notebook, successors: Successors) -> Iterator[Note]:
    """Yield each note that a correction left behind, moved to the step where it is shown."""
    for note in uncopied_notes(notebook.notes.values(), notebook, successors):
        step, struck_out = successors.current(note.step)
        text = note_text_on(successors.home(step), note, notebook, successors)
        lead = " ".join(filter(None, (ORIGINS["struck out"], note.glyph and f"({note.glyph})")))
        if struck_out:
            yield replace(note, step=step, text=f"{lead}: {text}".strip(), glyph="")
        else:
            yield replace(note, step=step, text=text)


def place_notes(
    view: InterpretedLine, notebook: Notebook, notes: Iterable[Note] | None = None
) -> Iterator[PlacedNote]:
    """Yield a line's notes. One that a correction left behind goes where its step is, or was."""
    successors, elsewhere = successors_of(view), []

    def shown(note: Note) -> Note:
        return replace(note, text=note_text_on(view.line, note, notebook, successors))

    for note in notebook.notes.values() if notes is None else notes:
        if (number := view.number(note.step)) is not None:
            yield PlacedNote(shown(note), number)
        else:
            elsewhere.append(note)
    for note in uncopied_notes(elsewhere, notebook, successors):
        step, struck_out = successors.current(note.step)
        number, line = view.number(step), split_step_id(note.step)[0]
        if number is None or successors.is_hidden(line):
            continue
        if struck_out:  # A judgement or an arrow would seem to be about the step before.
            yield PlacedNote(replace(shown(note), glyph="", shapes=()), number, "struck out")
        else:
            yield PlacedNote(shown(note), number, "replaced")
