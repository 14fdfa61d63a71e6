"""Walks the hash chains, to find events that have been altered or removed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eventsourcing.persistence import Notification

from hexreplay.errors import ArchiveError
from hexreplay.store import line_records, records
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import TOPIC_OF, Head, decode, follows, head_after
from hexreplay.store.games import line_stream

SEALS = (records.LogImported, line_records.VariationPlayed)
"""Records that hold the hash with which a line then ended."""


def _events(log: EventLog, topics: Sequence[str] = ()) -> Iterator[Notification]:
    position = 0
    while page := log.page_after(position, topics):
        position = page[-1].id
        yield from page


def _sealed(log: EventLog) -> dict[str, set[str]]:
    """For each line's stream, hashes that it must hold."""
    hashes: dict[str, set[str]] = defaultdict(set)
    for stored in _events(log, [TOPIC_OF[seal] for seal in SEALS]):
        try:
            _, seal = decode(stored)
        except ArchiveError:
            continue  # Its own chain reports it.
        hashes[line_stream(seal.line)] |= {seal.head} - {""}
    return hashes


def damage(log: EventLog) -> Iterator[str]:
    """A sentence for the first broken link of each stream."""
    awaited = _sealed(log)
    heads: dict[str, Head] = {}
    broken: set[str] = set()
    for stored in _events(log):
        stream = str(stored.originator_id)
        head = heads.get(stream, Head(stream))
        heads[stream] = head_after(stored)
        if stream in awaited:
            awaited[stream].discard(heads[stream].hash)
        if stream not in broken and not follows(head, stored):
            broken.add(stream)
            fate = "is missing" if stored.originator_version > head.version + 1 else "was altered"
            yield f"Event {head.version + 1} of stream {stream} {fate}."
    for stream, hashes in awaited.items():
        if hashes and stream not in broken:
            version = heads.get(stream, Head(stream)).version
            yield f"Event {version + 1} of stream {stream} is missing."
