"""Loads games from the event log, and writes what an import adds to them."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from eventsourcing.persistence import StoredEvent

from hexreplay.store import records
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import Head, decode, encode, head_after
from hexreplay_engine import events as ev
from hexreplay_engine.game import Game, GameId, Header, Line, LineId

CORRECTION = "A later log changed the end of the game."


def short_id(seed: str) -> str:
    return base64.b32encode(hashlib.sha256(seed.encode()).digest()).decode()[:10].lower()


def game_stream(game: str) -> str:
    return f"g:{game}"


def line_stream(line: str) -> str:
    return f"l:{line}"


@dataclass(frozen=True)
class StoredGame:
    game: Game
    module: str
    imports: tuple[records.LogImported, ...]
    head: Head
    """Of the game's own stream. Every change to a game writes there, so it stands for them all."""
    line_heads: dict[LineId, Head]


def load(log: EventLog, game_id: GameId) -> StoredGame | None:
    if not (stored := log.stream(game_stream(game_id))):
        return None
    header, main, module = Header(), LineId(""), ""
    opened, imports = [], []
    for _, record in map(decode, stored):
        match record:
            case records.GameDescribed():
                header = record.header
            case records.LineOpened():
                opened.append(record)
            case records.MainLineChosen():
                main = record.line
            case records.ModuleAttached():
                module = record.module
            case records.LogImported():
                imports.append(record)
    lines, heads = {}, {}
    for record in opened:
        events = log.stream(line_stream(record.line))
        steps = _steps(events, record.first_step)
        lines[record.line] = Line(record.line, record.parent, record.first_step, steps)
        heads[record.line] = head_after(events[-1]) if events else Head(line_stream(record.line))
    game = Game(game_id, header, lines, main)
    return StoredGame(game, module, tuple(imports), head_after(stored[-1]), heads)


def _steps(stored: Iterable[StoredEvent], first: int) -> tuple[ev.Step, ...]:
    """Each event names its step, so that a late comment can join an earlier one."""
    steps: list[list[ev.Event]] = [] if first else [[]]  # An empty board has no events.
    for number, event in map(decode, stored):
        steps += [[] for _ in range(number - first + 1 - len(steps))]
        steps[number - first].append(event)
    return tuple(map(tuple, steps))


def _facts(step: ev.Step) -> list[ev.Event]:
    return [event for event in step if not isinstance(event, ev.Said)]


def _begins_with(step: ev.Step, known: ev.Step) -> bool:
    old = [ev.unsourced(event) for event in _facts(known)]
    return [ev.unsourced(event) for event in _facts(step)[: len(old)]] == old


def _additions(step: ev.Step, known: ev.Step) -> Iterator[ev.Event]:
    yield from _facts(step)[len(_facts(known)) :]
    yield from (event for event in step if isinstance(event, ev.Said) and event not in known)


class Change:
    """Gathers one import's events, to be appended in one transaction."""

    def __init__(self, game_id: GameId, stored: StoredGame | None) -> None:
        self.events: list[StoredEvent] = []
        self._id = game_id
        self._stored = stored
        self._head = stored.head if stored else Head(game_stream(game_id))
        self._line_heads = dict(stored.line_heads) if stored else {}
        self._main = stored.game.main if stored else LineId("")

    def record(self, record: records.Record) -> None:
        self.events.append(encode(self._head, record))
        self._head = head_after(self.events[-1])

    def _write(self, line: LineId, step: int, events: Iterable[ev.Event]) -> None:
        for event in events:
            self.events.append(encode(self._line_heads[line], event, step))
            self._line_heads[line] = head_after(self.events[-1])

    def make_main(self, steps: Sequence[ev.Step]) -> int:
        """Have the main line read like this, and return how many steps after the set-up are new.

        Steps are appended where they can be. If a stored step would have to change, a new line
        forks there and becomes the main one, and the old line stays as it was.
        """
        game = self._stored.game if self._stored else None
        known = game.steps() if game else []
        shared = 0
        for step, old in zip(steps, known, strict=False):
            grown = len(_facts(step)) > len(_facts(old)) and shared < len(known) - 1
            if step != old and (grown or not _begins_with(step, old)):
                break
            if game and step != old:
                self._write(game.owner(shared), shared, _additions(step, old))
            shared += 1
        if not game or shared < len(known):
            self._fork(shared)
        for number in range(shared, len(steps)):
            self._write(self._main, number, steps[number])
        return len(steps) - max(len(known), 1)

    def _fork(self, first_step: int) -> None:
        line = LineId(short_id(f"{self._id} line {len(self._line_heads)}"))
        parent = self._main or None
        self.record(records.LineOpened(line, parent, first_step, CORRECTION if parent else ""))
        self.record(records.MainLineChosen(line))
        self._line_heads[line] = Head(line_stream(line))
        self._main = line

    def close(self, file: str, digest: str, fingerprint: str) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        head = self._line_heads[self._main].hash
        self.record(records.LogImported(file, at, digest, fingerprint, self._main, head))
