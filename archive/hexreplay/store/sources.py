"""The texts that a game was read from, and what tells the game that a log or a mail is of."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from eventsourcing.persistence import StoredEvent

from hexreplay.store import streams
from hexreplay.store.event_log import EventLog
from hexreplay.store.games import short_id
from hexreplay.store.records import LogKept, SourceKept, ThreadBound
from hexreplay_engine.model.game import GameId
from hexreplay_engine.notation.log_text import LogSection

if TYPE_CHECKING:
    from hexreplay_engine.notation.reader import ReadResult  # Slow to import.


def source_stream(game: str) -> str:
    return f"s:{game}"


def _thread_stream(message: LogSection) -> str:
    return f"t:{short_id(f'{message.message} {message.date}')}"


def load(log: EventLog, game: str) -> list[SourceKept]:
    _, records = streams.read(log, source_stream(game))
    return [each for each in records if isinstance(each, SourceKept)]


def source_events(
    log: EventLog, game: str, sources: Iterable[SourceKept | LogKept]
) -> list[StoredEvent]:
    """Return the events that add texts or VASSAL logs to a game's sources."""
    return streams.encode_records(streams.head_of(log, source_stream(game)), sources)


def games_of_messages(log: EventLog, messages: Sequence[LogSection]) -> Iterator[GameId]:
    """Yield the games whose mail began with one of these messages. Each player may have one."""
    for message in messages:
        yield from (bound.game for bound in streams.read(log, _thread_stream(message))[1])


def thread_events(log: EventLog, first: LogSection, game: GameId) -> list[StoredEvent]:
    """Return the events that tie a mail thread to a game, unless it is tied already."""
    head, bound = streams.read(log, _thread_stream(first))
    return [] if ThreadBound(game) in bound else streams.encode_records(head, [ThreadBound(game)])


def fingerprint(reading: "ReadResult") -> str:
    """Return a hash of a game's header and orders, however its log writes them."""
    from hexreplay_engine.notation.merger import comparable_events  # Slow to import.

    header = reading.header
    about = (header.title, header.scenario, header.map, header.pack, *sorted(header.options))
    who = (header.name, header.players, header.date)
    digest = hashlib.sha256(msgspec.json.encode((about, who)).decode().casefold().encode())
    for step in map(comparable_events, reading.steps):
        digest.update(msgspec.json.encode([(type(event).__name__, event) for event in step]))
    return digest.hexdigest()[:32]
