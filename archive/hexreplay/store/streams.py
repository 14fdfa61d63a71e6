"""Streams of things that people edit. Each is folded from its records, and so has a history."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from eventsourcing.persistence import StoredEvent

from hexreplay.store.encoding import StreamHead, chained, decode, head_after
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import Record


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def read(log: EventLog, stream: str) -> tuple[StreamHead, list[Any]]:
    """The end of a stream, and its records. The first is version 1."""
    stored = log.stream(stream)
    return head_after(stored[-1]) if stored else StreamHead(stream), [
        decode(each)[1] for each in stored
    ]


def following(head: StreamHead, records: Iterable[Record]) -> list[StoredEvent]:
    """Records made ready for the log, which refuses them if the stream has moved on since."""
    return list(chained(head, ((0, record) for record in records)))
