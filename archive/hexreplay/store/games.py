"""Loads games from the event log, and writes what an import adds to them."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from eventsourcing.persistence import StoredEvent

from hexreplay.details import Details
from hexreplay.importers.vassal.settings import Settings
from hexreplay.store import records
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import Head, decode, encode, head_after
from hexreplay.store.streams import now
from hexreplay_engine import events as ev
from hexreplay_engine.game import Game, GameId, Header, Line, LineId

CORRECTION = "A later log changed the game from here on."
ABANDONED = "A log went on from here, and the players did not follow it."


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
    module_name: str
    settings: Settings
    imports: tuple[records.LogImported, ...]
    head: Head
    """Of the game's own stream. Every change to a game writes there, so it stands for them all."""
    line_heads: dict[LineId, Head]
    details: Details
    withdrawn: bool


def load(log: EventLog, game_id: GameId) -> StoredGame | None:
    if not (stored := log.stream(game_stream(game_id))):
        return None
    header, main, settings = Header(), LineId(""), Settings()
    module = records.ModuleAttached("")
    details, withdrawn = Details(), False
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
                module = record
            case records.SettingsChanged():
                settings = record.settings
            case records.DetailsEdited():
                details = record.details
            case records.WithdrawalSet():
                withdrawn = record.withdrawn
            case records.LogImported():
                imports.append(record)
    lines, heads = {}, {}
    for record in opened:
        events = log.stream(line_stream(record.line))
        steps = _steps(events, record.first_step)
        lines[record.line] = Line(
            record.line, record.parent, record.first_step, steps, record.reason, record.author
        )
        heads[record.line] = head_after(events[-1]) if events else Head(line_stream(record.line))
    game = Game(game_id, header, lines, main)
    return StoredGame(
        game,
        module.module,
        module.name,
        settings,
        tuple(imports),
        head_after(stored[-1]),
        heads,
        details,
        withdrawn,
    )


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


def _in_common(steps: Sequence[ev.Step], known: Sequence[ev.Step]) -> int:
    """How many steps two lines share. The last known step may since have grown."""
    for number, (step, old) in enumerate(zip(steps, known, strict=False)):
        if step != old:
            grown = len(_facts(step)) > len(_facts(old)) and number < len(known) - 1
            if grown or not _begins_with(step, old):
                return number
    return min(len(steps), len(known))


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
        self._main_steps: Sequence[ev.Step] = stored.game.steps() if stored else []

    def record(self, record: records.Record) -> None:
        self.events.append(encode(self._head, record))
        self._head = head_after(self.events[-1])

    def _write(self, line: LineId, step: int, events: Iterable[ev.Event]) -> None:
        for event in events:
            self.events.append(encode(self._line_heads[line], event, step))
            self._line_heads[line] = head_after(self.events[-1])

    def make_main(self, steps: Sequence[ev.Step]) -> None:
        """Have the main line read like this.

        Steps are appended where they can be. If a stored step would have to change, a new line
        forks there and becomes the main one, and the old line stays as it was.
        """
        known = self._main_steps
        shared = _in_common(steps, known)
        for number in range(shared):
            if self._stored and steps[number] != known[number]:
                owner = self._stored.game.owner(number)
                self._write(owner, number, _additions(steps[number], known[number]))
        if not known or shared < len(known):
            self._main = self._fork(shared, CORRECTION if known else "")
            self.record(records.MainLineChosen(self._main))
        self._append(self._main, steps, shared)
        self._main_steps = steps

    def keep_aside(self, steps: Sequence[ev.Step]) -> None:
        """Keep a line beside the main one, unless the game has it already."""
        game = self._stored.game if self._stored else None
        lines = [self._main_steps, *(map(game.steps, game.lines) if game else ())]
        if all(_in_common(steps, line) < len(steps) for line in lines):
            shared = _in_common(steps, self._main_steps)
            self._append(self._fork(shared, ABANDONED), steps, shared)

    def _append(self, line: LineId, steps: Sequence[ev.Step], first: int) -> None:
        for number in range(first, len(steps)):
            self._write(line, number, steps[number])

    def _fork(self, first_step: int, reason: str) -> LineId:
        line = LineId(short_id(f"{self._id} line {len(self._line_heads)}"))
        self.record(records.LineOpened(line, self._main or None, first_step, reason))
        self._line_heads[line] = Head(line_stream(line))
        return line

    def close(self, file: str, digest: str, fingerprint: str) -> None:
        head = self._line_heads[self._main].hash
        self.record(records.LogImported(file, now(), digest, fingerprint, self._main, head))
