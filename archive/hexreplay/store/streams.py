"""Reads and extends streams of records. What people edit is folded from one, with its history."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, TypeVar

from eventsourcing.persistence import StoredEvent

from hexreplay.errors import ConflictError, EditConflictError
from hexreplay.store.encoding import TOPIC_OF, StreamHead, decode, encode_all, head_after
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import MainLineChosen, Record
from hexreplay_engine.model.game import LineId

_T = TypeVar("_T")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def head_of(log: EventLog, stream: str) -> StreamHead:
    return head_after(last) if (last := log.last(stream)) else StreamHead(stream)


def read(log: EventLog, stream: str) -> tuple[StreamHead, list[Any]]:
    """Return the end of a stream, and its records. The first is version 1."""
    stored = log.stream(stream)
    head = head_after(stored[-1]) if stored else StreamHead(stream)
    return head, [decode(each)[1] for each in stored]


def encode_records(head: StreamHead, records: Iterable[Record]) -> list[StoredEvent]:
    """Encode records as a stream's next events. The log refuses them if it has moved on since."""
    return list(encode_all(head, ((0, record) for record in records)))


def retry_on_conflict(write: Callable[[], _T], attempts: int) -> _T:
    """Call ``write`` again if another writer got in first. It must reread what it builds on."""
    for _ in range(attempts - 1):
        try:
            return write()
        except EditConflictError:
            raise
        except ConflictError:
            continue
    return write()


def read_with_main_lines(
    log: EventLog, stream: str, kind: type[Record]
) -> Iterator[tuple[int, Any, dict[str, LineId]]]:
    """Yield a stream's records of one kind, each with its version and the main lines of its time.

    This reads through the whole log, so cache the answer.
    """
    mains: dict[str, LineId] = {}
    for event in log.events([TOPIC_OF[MainLineChosen], TOPIC_OF[kind]]):
        if event.topic == TOPIC_OF[MainLineChosen]:
            mains[str(event.originator_id).partition(":")[2]] = decode(event)[1].line
        elif event.originator_id == stream:
            yield event.originator_version, decode(event)[1], dict(mains)
