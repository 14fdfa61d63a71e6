"""Walks the hash chains, to find events that have been altered or removed."""

from collections.abc import Iterator

from hexreplay.store import records
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import TOPIC_OF, Head, decode, follows, head_after
from hexreplay.store.games import line_stream


def damage(log: EventLog) -> Iterator[str]:
    """A sentence for the first broken link of each stream."""
    heads: dict[str, Head] = {}
    broken: set[str] = set()
    position = 0
    while page := log.page_after(position):
        position = page[-1].id
        for stored in page:
            stream = str(stored.originator_id)
            head = heads.get(stream, Head(stream))
            heads[stream] = head_after(stored)
            if stream in broken:
                continue
            if not follows(head, stored):
                broken.add(stream)
                fate = (
                    "is missing" if stored.originator_version > head.version + 1 else "was altered"
                )
                yield f"Event {head.version + 1} of stream {stream} {fate}."
            elif stored.topic == TOPIC_OF[records.LogImported]:
                _, record = decode(stored)
                line = heads.get(name := line_stream(record.line), Head(name))
                if name not in broken and line.hash != record.head:
                    broken.add(name)
                    yield f"Event {line.version + 1} of stream {name} is missing."
