"""The texts that a game was read from, and the game that a mail thread belongs to."""

from collections.abc import Iterable, Iterator, Sequence

from eventsourcing.persistence import StoredEvent

from hexreplay.store import streams
from hexreplay.store.event_log import EventLog
from hexreplay.store.games import short_id
from hexreplay.store.source_records import LogKept, SourceKept, ThreadBound
from hexreplay_engine.model.game import GameId
from hexreplay_engine.notation.log_text import LogSection


def source_stream(game: str) -> str:
    return f"s:{game}"


def _thread_stream(message: LogSection) -> str:
    return f"t:{short_id(f'{message.message} {message.date}')}"


def load(log: EventLog, game: str) -> list[SourceKept]:
    return [
        each for each in streams.read(log, source_stream(game))[1] if isinstance(each, SourceKept)
    ]


def keeping(log: EventLog, game: str, sources: Iterable[SourceKept | LogKept]) -> list[StoredEvent]:
    """Return the events that add texts or VASSAL logs to a game's sources."""
    return streams.following(streams.head_of(log, source_stream(game)), sources)


def games_of(log: EventLog, messages: Sequence[LogSection]) -> Iterator[GameId]:
    """Yield the games whose mail began with one of these messages. Each player may have one."""
    for message in messages:
        yield from (bound.game for bound in streams.read(log, _thread_stream(message))[1])


def binding(log: EventLog, first: LogSection, game: GameId) -> list[StoredEvent]:
    """Return the events that tie a mail thread to a game, unless it is tied already."""
    head, bound = streams.read(log, _thread_stream(first))
    return [] if ThreadBound(game) in bound else streams.following(head, [ThreadBound(game)])
