"""Adds what an appendix holds to a game that is being imported.

An import calls ``split_appendix`` on a file's text, reads the log, and gives its change to
``add_appendix`` once the main line is in it. If there are problems it stores nothing; otherwise the
change's events, which now include the appendix's, go to the event log in one transaction.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing import notes
from hexreplay.editing.appendix.reader import AppendixBlock, Parsed, read_blocks
from hexreplay.editing.appendix.writer import exported_notes
from hexreplay.editing.branching import BranchPoint, OrdersError, play_orders
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.successors import Successors
from hexreplay.render.surfaces import MAIN_MAP
from hexreplay.store import games, records, streams
from hexreplay.store.encoding import StreamHead
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Details, FindingAccepted, Note, NoteRemoved, NoteWritten
from hexreplay.text import stored_file_name
from hexreplay_engine.model.events import Said
from hexreplay_engine.model.game import GameId, LineId, StepId
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.notation import lines
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.notation.reader import ReadResult
from hexreplay_engine.notation.revision import parse_orders
from hexreplay_engine.problems import Problem, quoted
from hexreplay_engine.titledata.library import Library

Appendix: TypeAlias = tuple[lines.OrderLine | lines.Comment, ...]

_HEADING = re.compile(r"=+\s*annotations\s*=*", re.IGNORECASE)


def split_appendix(text: str) -> tuple[str, Appendix]:
    """Return the log, and the lines after its appendix's heading, numbered as in the whole text."""
    if "annotations" not in text.lower():
        return text, ()
    found = lines.split(text)
    for line in found:
        if isinstance(line, lines.OrderLine) and _HEADING.fullmatch(line.text):
            rows = re.split(r"\r\n?|\n", text, maxsplit=line.number)
            return "".join(f"{row}\n" for row in rows[: line.number - 1]), tuple(found)
    return text, ()


def add_appendix(
    archive: Archive,
    change: games.GameChange,
    appendix: Appendix,
    file: str,
    line: LineId | None = None,
) -> list[Problem]:
    """Add an appendix's notes and variations to a change, or return its problems.

    ``line`` is the one whose steps the appendix counts, if not the main line.
    """
    if not appendix:
        return []
    notebook = archive.notebook(change.game.id)
    return _AppendixImporter(change, archive.library, notebook, file).run(appendix, line)


def check_appendix(
    reading: ReadResult, library: Library, appendix: Appendix, file: str
) -> list[Problem]:
    """Return what ``add_appendix`` would object to, for a game that is not to be stored."""
    if not appendix or reading.problems:
        return []
    change = games.GameChange(GameId(""), None)
    change.record(records.GameDescribed(reading.header))
    change.set_main_line(reading.steps)
    return _AppendixImporter(change, library, Notebook(StreamHead(""), []), file).run(appendix)


def _step_id(number: int | None, view: InterpretedLine) -> StepId:
    return view.game.step_id(view.checked_step(number), view.line)


def _content_id(note: Note) -> str:
    """Return an id that only a note with the same words, drawings and step has."""
    # Not its JSON, which leaves a default out only if it is the very same object.
    return games.short_id(unicodedata.normalize("NFC", repr(replace(note, id=""))))


class _AppendixImporter:
    def __init__(
        self, change: games.GameChange, library: Library, notebook: Notebook, file: str
    ) -> None:
        self._change = change
        self._library = library
        self._notebook = notebook
        self._file = file
        self._problems: list[Problem] = []
        self._notes: dict[str, NoteWritten] = {}
        self._accepted: dict[tuple[str, StepId | None], FindingAccepted] = {}

    def run(self, appendix: Appendix, line: LineId | None = None) -> list[Problem]:
        trunk, self._problems = read_blocks(appendix, self._file)
        waiting = [] if self._problems else [(trunk, self._view(line))]
        while waiting and len(self._problems) < MOST_PROBLEMS:
            block, view = waiting.pop()
            with self._at(block.line):
                view = view if block is trunk else self._add_variation(block, view)
                self._annotate(block, view)
                waiting += [(each, view) for each in reversed(block.variations)]
        if not self._problems:
            self._change.events += streams.encode_records(self._notebook.head, self._records())
        return sorted(self._problems, key=lambda problem: problem.line or 0)[:MOST_PROBLEMS]

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except OrdersError as error:
            self._problems += [replace(each, file=self._file) for each in error.problems]
        except (NotFoundError, RefusedError) as error:
            self._problems.append(Problem(self._file, line, str(error)))

    def _view(self, line: LineId | None) -> InterpretedLine:
        details = self._change.stored.details if self._change.stored else Details()
        return InterpretedLine(self._change.game, line, details=details, library=self._library)

    def _add_variation(self, block: AppendixBlock, view: InterpretedLine) -> InterpretedLine:
        view.checked_step(block.after)
        if not block.length or not view.setup:
            raise RefusedError("This variation has no orders. Give it some, or remove it.")
        label = stored_file_name(self._file)
        entries, unread = parse_orders(block.orders, label, view.setup, view.steps)
        name, author = notes.normalize_name(block.name), notes.normalize_name(block.author)
        # Notes find their steps by counting lines.
        orders = Counter(each.source.line for each in entries if not isinstance(each.order, Said))
        for crowded in (line for line, count in orders.items() if count > 1):
            unread.append(Problem(label, crowded, "Give each of these orders its own line."))
        if unread:
            raise OrdersError(unread)
        start = BranchPoint(view.line, block.after)
        end = play_orders(self._change, view.setup, start, entries, author, extend=False)
        view = self._view(end.line)
        line = view.game.lines[view.game.owner(end.step, end.line)]
        if (name or block.hidden) and line.kind == "variation" and not self._labelled(line.id):
            self._change.record(records.LineLabelled(line.id, streams.now(), name, block.hidden))
        return view

    def _labelled(self, line: LineId) -> bool:
        """Whether a line has been named or hidden in this archive, which then stands."""
        history = self._change.stored.history if self._change.stored else ()
        return any(isinstance(r, records.LineLabelled) and r.line == line for r in history)

    def _annotate(self, block: AppendixBlock, view: InterpretedLine) -> None:
        for noted in block.notes:
            with self._at(noted.line):
                self._note(noted, view)
        for accepted in block.accepted:
            with self._at(accepted.line):
                step = None if accepted.step is None else _step_id(accepted.step, view)
                author = notes.normalize_name(accepted.value.author)
                record = replace(accepted.value, step=step, at=streams.now(), author=author)
                self._accepted[record.rule, step] = record

    def _note(self, noted: Parsed[Note], view: InterpretedLine) -> None:
        draft = replace(noted.value, id="draft", step=_step_id(noted.step, view))
        maps = {p.map for shape in draft.shapes for p in shape.places if isinstance(p, Point)}
        if others := maps - {MAIN_MAP}:
            raise RefusedError(f"This game has no map {quoted(min(others))}. Use “{MAIN_MAP}”.")
        if (note := notes.validate_note(draft, view)).is_blank:
            raise RefusedError("This note is empty. Put its text after it, in { braces }.")
        note = replace(note, id=_content_id(note))
        self._notes[note.id] = NoteWritten(note, streams.now(), view.line)

    def _records(self) -> Iterator[records.Record]:
        """Yield what is new. What the archive has once held is not, even if it is gone now."""
        history = self._notebook.records
        held = {_content_id(each.note) for each in history if isinstance(each, NoteWritten)}
        held |= set(map(_content_id, exported_notes(self._notebook, Successors(self._change.game))))
        new = [each for each in self._notes.values() if each.note.id not in held]
        slots = {each.note.slot for each in new}
        for note in self._notebook.notes.values():
            # An author's newer text replaces the one that an earlier log brought, if untouched.
            if note.slot in slots and note.id == _content_id(note) and note.id not in self._notes:
                yield NoteRemoved(note.id, streams.now())
        yield from new
        decided = {(each.rule, each.step) for each in history if isinstance(each, FindingAccepted)}
        yield from (each for key, each in self._accepted.items() if key not in decided)
