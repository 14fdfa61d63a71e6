"""Keeps each ``#127`` in a note pointing at the step that its writer meant.

A bare number counts along the line that the note was written on. A step that a line does not have
is written by its permanent id, as ``#ro5vy3nwge-127``.
"""

import re
from collections.abc import Callable

from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.successors import Successors, successors_of
from hexreplay.store.games import short_id
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Note
from hexreplay_engine.model.game import LineId, StepId

TARGET = r"(?:[a-z0-9]{10}-)?[0-9]{1,9}"
# Code, and the target of a link, are matched only to be passed over.
_LINK = re.compile(rf"`[^`]*`|\]\([^)\s]*\)|(?<![\w&/#])#({TARGET})(?!\w|[.,]\d)")


def rewrite_links(text: str, change: Callable[[str], object]) -> str:
    """Return the text with what follows each link's ``#`` changed."""
    if "#" not in text:
        return text
    return _LINK.sub(lambda found: f"#{change(found[1])}" if found[1] else found[0], text)


def link_targets(text: str) -> list[str]:
    """Return what follows the ``#`` of each link in a text."""
    return list(filter(None, _LINK.findall(text)))


def _step(target: str, line: LineId, successors: Successors) -> StepId | None:
    game = successors.game
    if not target.isdecimal():
        return StepId(target) if game.locate(target) else None
    known = line in game.lines and int(target) <= game.lines[line].last_step
    return game.step_id(int(target), line) if known else None


def renumber_for_line(text: str, source: LineId, to: LineId, successors: Successors) -> str:
    """Renumber a text's links, which count along one line, so that they count along another."""

    def change(target: str) -> object:
        if (source == to and target.isdecimal()) or not (step := _step(target, source, successors)):
            return target
        number = successors.number_on(step, to)
        return successors.versions(step)[-1] if number is None else number

    return rewrite_links(text, change)


def comment_text_on(view: InterpretedLine, text: str) -> str:
    """Renumber the links of a log's own comment, from the line that it came with to this one."""
    if "#" not in text or len(view.game.lines) == 1 or view.viewer:
        return text
    successors = successors_of(view)
    source = successors.comment_lines.get(text, view.line)
    return renumber_for_line(text, source, view.line, successors)


def note_text_on(line: LineId, note: Note, notebook: Notebook, successors: Successors) -> str:
    """Return the text of a note as it now stands, for a reader of a line."""
    return text_of_version(line, notebook.revisions[note.id], notebook, successors)


def text_of_version(line: LineId, version: int, notebook: Notebook, successors: Successors) -> str:
    """Return the text that an entry of the history wrote, for a reader of a line."""
    record = notebook.note_record(version)
    text = record.note.text
    if "#" not in text:
        return text
    if not record.line:
        text = _with_struck_steps(version, notebook, successors)
    source = record.line or _line_at_the_time(version, notebook, successors)
    return renumber_for_line(text, source, line, successors)


def _line_at_the_time(version: int, notebook: Notebook, successors: Successors) -> LineId:
    """Return the line of a record that names none: its day's main line, if its step is on that."""
    step = notebook.note_record(version).note.step
    main = notebook.main_line_at(version) if len(successors.mains) > 1 else None
    known = main in successors.game.lines
    return main if main and known and successors.is_on(step, main) else successors.home(step)


def note_content(note: Note) -> tuple[object, ...]:
    """Return what a note and a correction's copy of it have in common."""
    text = rewrite_links(note.text, lambda _: "")
    return note.author, text, note.hex, note.glyph, note.bookmark, note.shapes


def copy_id(note: str, step: StepId) -> str:
    """Return the id that a note's copy gets on another step."""
    return short_id(f"{note} {step}")


def _is_made_from(note: Note, earlier: Note) -> bool:
    return note.id == earlier.id or (
        note.step != earlier.step and note.id == copy_id(earlier.id, note.step)
    )


def _with_struck_steps(version: int, notebook: Notebook, successors: Successors) -> str:
    """Return the text of a record that names no line, mending a copy's links to struck steps."""
    note = first = notebook.note_record(version).note
    if len(successors.mains) == 1:
        return note.text
    written = version
    for earlier, each in reversed(notebook.note_versions()):
        if earlier < version and each.author == note.author and _is_made_from(first, each):
            if note_content(each) != note_content(note):
                break
            first, written = each, earlier
    if written == version or not successors.game.locate(first.step):
        return note.text
    source = _line_at_the_time(written, notebook, successors)
    meant = iter(link_targets(first.text))

    def change(target: str) -> str:
        if not (step := _step(next(meant, target), source, successors)):
            return target
        last = successors.versions(step)[-1]
        stale = successors.stale_numbers(last) if successors.is_replaced(last) else ()
        return last if target in map(str, stale) else target

    return rewrite_links(note.text, change)
