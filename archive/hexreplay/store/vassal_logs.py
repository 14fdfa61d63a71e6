"""The logs of a VASSAL game, each kept as it was read."""

import zlib
from collections.abc import Sequence
from itertools import groupby

import msgspec

from hexreplay.errors import ArchiveError
from hexreplay.store import streams
from hexreplay.store.encoding import TOPIC_OF, TOPICS
from hexreplay.store.event_log import EventLog
from hexreplay.store.games import StoredGame, game_stream, short_id
from hexreplay.store.records import LogKept, LogsJoined
from hexreplay.store.sources import source_stream
from hexreplay.vassal.differences import diff_boards
from hexreplay.vassal.game_log import GameLog, is_adjustment
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board

_STEPS = msgspec.json.Decoder(list[list[tuple[str, msgspec.Raw]]])
_EVENTS = {
    topic: msgspec.json.Decoder(shape)
    for topic, shape in TOPICS.items()
    if issubclass(shape, ev.Event)
}


def to_record(part: GameLog, replaces: str = "") -> LogKept:
    """Return a log as it is stored. ``replaces`` is the digest of an earlier reading of it."""
    steps = [[(TOPIC_OF[type(event)], event) for event in step] for step in part.steps]
    data = zlib.compress(msgspec.json.encode(steps), 1)
    about = (part.saved, part.zipped, part.recovered, replaces)
    return LogKept(part.digest, part.file, part.header, data, *about)


def _from_record(kept: LogKept) -> GameLog:
    try:
        data = zlib.decompressobj().decompress(kept.steps, 2 * limits.VASSAL_LOG.most)
        steps = [
            tuple([_EVENTS[topic].decode(raw) for topic, raw in each])
            for each in _STEPS.decode(data)
        ]
        part = GameLog(
            kept.file, kept.header, steps, kept.digest, kept.saved, kept.zipped, kept.recovered
        )
        # It may have come in a bundle, so it is folded once where a fault is caught.
        _ = part.marks
    except (zlib.error, msgspec.DecodeError, LookupError) as error:
        raise ArchiveError(f"The stored copy of {kept.file} is damaged.") from error
    return part


def last_join_record(history: Sequence[object]) -> LogsJoined | None:
    """Return the record of the latest joining. None for a game stored without its logs."""
    return next((each for each in reversed(history) if isinstance(each, LogsJoined)), None)


def load_match_keys(log: EventLog, game: str) -> set[str] | None:
    """Return the keys that match a new log to a game, without reading the game's steps."""
    joining = last_join_record(streams.read(log, game_stream(game))[1])
    return {mark for join in joining.joins for mark in join.marks} if joining else None


def load(log: EventLog, stored: StoredGame) -> list[GameLog]:
    """Return the latest reading of each of a game's logs."""
    kept: dict[str, LogKept] = {}
    for record in streams.read(log, source_stream(stored.game.id))[1]:
        if isinstance(record, LogKept):
            kept.pop(record.replaces, None)
            kept[record.digest] = record
    return list(map(_from_record, kept.values())) or _recover_logs(stored)


def _recover_logs(stored: StoredGame) -> list[GameLog]:
    """Rebuild the logs of a game stored without them, by cutting up its main line."""
    header, (first, *steps) = stored.game.header, stored.game.steps()
    digests = {each.file: each.digest for each in stored.imports}
    runs = [(file, list(run)) for file, run in groupby(steps, lambda step: step[0].source.file)]
    opening = first[0].source.file if first else ""
    if opening and opening != (runs[0][0] if runs else None):
        runs.insert(0, (opening, []))
    board, parts = Board().after(first), list[GameLog]()
    for file, run in runs:
        if run and is_adjustment(run[0]):
            board = board.after(run.pop(0))
        start = tuple(diff_boards(Board(), board).events) if parts else first
        digest = digests.pop(file, "") or short_id(f"{file} {len(parts)}")
        parts.append(GameLog(file, header, [start, *run], digest, recovered=True))
        board = board.after(event for step in run for event in step)
    return parts
