"""A game's annotations as they now stand, folded from their stream."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import cache, partial
from typing import Any
from weakref import WeakKeyDictionary, proxy

from hexreplay.store import streams
from hexreplay.store.encoding import StreamHead, decode, head_after, is_next_event
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import Acceptance, FindingAccepted, Note, NoteRemoved, NoteWritten
from hexreplay_engine.model.game import LineId, StepId

CACHE_SIZE = 16


def notes_stream(game: str) -> str:
    return f"n:{game}"


class Notebook:
    """A game's notes and accepted findings. Requests share one, so it never changes."""

    def __init__(
        self, head: StreamHead, records: Sequence[Any], log: EventLog | None = None
    ) -> None:
        self.head = head
        self.records = records
        self.notes: dict[str, Note] = {}
        self.revisions: dict[str, int] = {}
        """For each note, removed or not, the version of the stream that last changed it."""
        self.accepted: dict[tuple[str, StepId | None], FindingAccepted] = {}
        self._every_record = records
        """Links are worked out from these, even for a reader who is not given the history."""
        self._log = log
        self._main_lines = cache(partial(_main_lines, log, head.stream))
        for version, record in enumerate(records, 1):
            self._apply(version, record)

    def _apply(self, version: int, record: object) -> None:
        match record:
            case NoteWritten(note=note):
                self.notes[note.id], self.revisions[note.id] = note, version
            case NoteRemoved():
                self.notes.pop(record.id, None)
                self.revisions[record.id] = version
            case FindingAccepted(acceptance=""):
                self.accepted.pop((record.rule, record.step), None)
            case FindingAccepted():
                self.accepted[record.rule, record.step] = record

    def after(self, head: StreamHead, record: object) -> "Notebook":
        """Return the notebook with one more record."""
        later = copy(self)
        later.head, later.records = head, [*self.records, record]
        later._every_record = later.records
        later.notes, later.revisions = dict(self.notes), dict(self.revisions)
        later.accepted = dict(self.accepted)
        later._apply(len(later.records), record)
        if isinstance(record, NoteWritten) and not record.line:
            later._main_lines = cache(partial(_main_lines, self._log, head.stream))
        return later

    def without(self, authors: Collection[str]) -> "Notebook":
        """Return the notebook without some authors' notes."""
        fewer = copy(self)
        fewer.notes = {name: n for name, n in self.notes.items() if n.author not in authors}
        return fewer

    def changed_since(self, version: int) -> list[str]:
        """Return the ids of the notes that have been written or removed after a version."""
        records = (each for each in self.records[version:] if not isinstance(each, FindingAccepted))
        return list(dict.fromkeys(getattr(each, "note", each).id for each in records))

    def note_record(self, version: int) -> NoteWritten:
        """Return the record of a version that wrote a note."""
        record: NoteWritten = self._every_record[version - 1]
        return record

    def note_versions(self) -> list[tuple[int, Note]]:
        """Return every note as it has ever been written, with its version."""
        numbered = enumerate(self._every_record, 1)
        return [(version, each.note) for version, each in numbered if isinstance(each, NoteWritten)]

    def main_line_at(self, version: int) -> LineId | None:
        """Return the game's main line when a note was written."""
        return self._main_lines().get(version)

    def find_in_slot(self, note: Note) -> Note | None:
        """Return the note if it is here, or else its author's other note on the same thing."""
        found = [each for each in self.at(note.step) if each.slot == note.slot]
        return next((each for each in found if each.id == note.id), found[0] if found else None)

    def at(self, step: StepId) -> list[Note]:
        return [note for note in self.notes.values() if note.step == step]

    def acceptance(self, rule: str, step: StepId) -> Acceptance:
        found = self.accepted.get((rule, step)) or self.accepted.get((rule, None))
        return found.acceptance if found else ""


def _main_lines(log: EventLog | None, stream: str) -> dict[int, LineId | None]:
    written = streams.read_with_main_lines(log, stream, NoteWritten) if log else ()
    return {version: mains.get(stream.partition(":")[2]) for version, _, mains in written}


_CACHE: WeakKeyDictionary[EventLog, dict[str, Notebook]] = WeakKeyDictionary()


def load(log: EventLog, game: str) -> Notebook:
    """Return a game's notebook. Recent ones are cached, so a new note is all that is read."""
    kept, stream = _CACHE.setdefault(log, {}), notes_stream(game)
    notebook, last = kept.pop(game, None), log.last(stream)
    if notebook and last and is_next_event(notebook.head, last):
        notebook = notebook.after(head_after(last), decode(last)[1])
    elif not notebook or notebook.head != (head_after(last) if last else StreamHead(stream)):
        notebook = Notebook(*streams.read(log, stream), proxy(log))
    kept[game] = notebook
    for old in list(kept)[:-CACHE_SIZE]:
        kept.pop(old, None)
    return notebook
