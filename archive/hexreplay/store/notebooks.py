"""A game's annotations as they now stand, folded from their stream."""

from collections.abc import Sequence
from typing import Any

from hexreplay.store import streams
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import Head
from hexreplay.store.note_records import Acceptance, FindingAccepted, Note, NoteRemoved, NoteWritten
from hexreplay_engine.model.game import StepId


def notes_stream(game: str) -> str:
    return f"n:{game}"


class Notebook:
    def __init__(self, head: Head, records: Sequence[Any]) -> None:
        self.head = head
        self.records = records
        self.notes: dict[str, Note] = {}
        self.revisions: dict[str, int] = {}
        """For each note, removed or not, the version of the stream that last changed it."""
        self.accepted: dict[tuple[str, StepId | None], FindingAccepted] = {}
        for version, record in enumerate(records, 1):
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

    def at(self, step: StepId) -> list[Note]:
        return [note for note in self.notes.values() if note.step == step]

    def acceptance(self, rule: str, step: StepId) -> Acceptance:
        found = self.accepted.get((rule, step)) or self.accepted.get((rule, None))
        return found.acceptance if found else ""


def load(log: EventLog, game: str) -> Notebook:
    return Notebook(*streams.read(log, notes_stream(game)))
