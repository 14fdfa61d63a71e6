"""Loads games from the event log, and writes what is added to them."""

import base64
import hashlib
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
from eventsourcing.persistence import StoredEvent

from hexreplay.errors import NotFoundError
from hexreplay.store import records
from hexreplay.store.encoding import TOPIC_OF, StreamHead, decode, encode, encode_all, head_after
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import Details, LineLabelled, LineOpened, StepCorrected
from hexreplay.store.streams import now
from hexreplay.vassal.joins import Join, JoinChoices
from hexreplay.vassal.settings import VassalSettings
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, GameId, Header, Line, LineId
from hexreplay_engine.problems import quoted

CORRECTION = "A later log changed the game from here on."
ABANDONED = "A log went on from here, and the players did not follow it."
PASSWORD_MARK = "[password removed]"
"""What format 1 could hold in place of a password in chat."""
_MARK = PASSWORD_MARK.encode()
_TEXTS = (ev.Said, ev.TrackSet)
RECORDS_WITH_HEAD = (records.LogImported, records.LogsJoined, records.VariationPlayed)
"""Records that hold the hash with which a line then ended."""
_DEFAULTS = (
    records.ModuleAttached(""),
    records.SettingsChanged(VassalSettings()),
    records.DetailsEdited(Details()),
    records.WithdrawalSet(False),
)
"""What stands until a game has a record of the same kind."""


def short_id(seed: str) -> str:
    """Return ten letters and digits that depend only on the seed."""
    return base64.b32encode(hashlib.sha256(seed.encode()).digest()).decode()[:10].lower()


def random_id() -> str:
    return short_id(secrets.token_hex())


def game_stream(game: str) -> str:
    return f"g:{game}"


def line_stream(line: str) -> str:
    return f"l:{line}"


def no_such_game(game_id: str) -> NotFoundError:
    return NotFoundError(f"There is no game {quoted(game_id)} in this archive.")


class EditedGame:
    """A game, with what its user has said of it."""

    game: Game
    settings: VassalSettings
    details: Details

    @cached_property
    def header(self) -> Header:
        """The game's header, with the user's settings and details applied."""
        return self.details.applied_to(self.settings.applied_to(self.game.header))


@dataclass(frozen=True)
class StoredGame(EditedGame):
    """A game's tree of lines, with all else that its streams hold."""

    game: Game
    module: str
    module_name: str
    settings: VassalSettings
    imports: tuple[records.LogImported, ...]
    head: StreamHead
    """The end of the game's own stream. Every change writes there, so it stands for them all."""
    line_heads: dict[LineId, StreamHead]
    details: Details
    withdrawn: bool
    history: tuple[Any, ...] = ()
    """Every record of the game's own stream."""


def load(log: EventLog, game_id: GameId) -> StoredGame | None:
    return from_streams(log.stream, game_id)


def from_streams(
    stream: Callable[[str], Sequence[StoredEvent]], game_id: GameId
) -> StoredGame | None:
    """Build a game from its streams, which ``stream`` reads by name. None if it has none."""
    if not (stored := stream(game_stream(game_id))):
        return None
    history = tuple(decode(each)[1] for each in stored)
    latest: dict[type, Any] = {type(record): record for record in (*_DEFAULTS, *history)}
    steps, heads = {}, {}
    for opened in (each for each in history if isinstance(each, LineOpened)):
        events = stream(name := line_stream(opened.line))
        steps[opened.line] = _steps(events, opened.first_step)
        heads[opened.line] = head_after(events[-1]) if events else StreamHead(name)
    return StoredGame(
        _build_game(game_id, history, steps),
        latest[records.ModuleAttached].module,
        latest[records.ModuleAttached].name,
        latest[records.SettingsChanged].settings,
        tuple(each for each in history if isinstance(each, records.LogImported)),
        head_after(stored[-1]),
        heads,
        latest[records.DetailsEdited].details,
        latest[records.WithdrawalSet].withdrawn,
        history,
    )


def game_of_line(log: EventLog, line: str) -> GameId | None:
    """Return the game that a variation or a correction belongs to."""
    first = log.stream(line_stream(line), 1)
    begun = first and first[0].topic == TOPIC_OF[records.LineBegun]
    return decode(first[0])[1].game if begun else None


def _build_game(
    game_id: GameId, history: Iterable[Any], steps: Mapping[LineId, Sequence[ev.Step]]
) -> Game:
    header, main = Header(), LineId("")
    lines: dict[LineId, Line] = {}

    def amend(line: LineId, **changes: Any) -> None:
        lines[line] = replace(lines[line], **changes)

    for record in history:
        match record:
            case records.GameDescribed():
                header = record.header
                if PASSWORD_MARK in header.name:
                    header = msgspec.structs.replace(header, name="")
            case records.LineOpened(line=line):
                fork = (record.parent, record.first_step)
                about = (record.reason, record.author)
                lines[line] = Line(line, *fork, tuple(steps[line]), *about, "abandoned")
            case records.MainLineChosen():
                if main:
                    amend(main, kind="superseded")
                amend(main := record.line, kind="played")
            case records.VariationPlayed() if lines[record.line].kind == "abandoned":
                amend(record.line, kind="variation", repeats=record.repeats)
            case records.StepCorrected() | records.LogsJoined():
                for line in record.carried:
                    amend(line, kind="superseded")
            case records.LineLabelled():
                amend(record.line, name=record.name, hidden=record.hidden)
    return Game(game_id, header, lines, main)


def _steps(stored: Iterable[StoredEvent], first: int) -> tuple[ev.Step, ...]:
    """Group events into steps. Each names its step, so a late comment can join an earlier one."""
    steps: defaultdict[int, list[ev.Event]] = defaultdict(list)
    for each in stored:
        number, event = decode(each)
        if isinstance(event, _TEXTS) and _MARK in each.state:
            # The whole line goes, since the mark would point at the password that was cut from it.
            event = ev.Acted("nothing", source=event.source)
        if isinstance(event, ev.Event):
            steps[number].append(event)
    last = max(steps, default=max(first - 1, 0))  # An empty board has no events.
    return tuple(tuple(steps[number]) for number in range(first, last + 1))


def _facts(step: ev.Step) -> list[ev.Event]:
    return [event for event in step if not isinstance(event, ev.Said)]


def _begins_with(step: ev.Step, known: ev.Step) -> bool:
    old = [ev.unsourced(event) for event in _facts(known)]
    return [ev.unsourced(event) for event in _facts(step)[: len(old)]] == old


def _count_shared_steps(steps: Sequence[ev.Step], known: Sequence[ev.Step]) -> int:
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


class GameChange:
    """Gathers what one import or edit adds to a game, to be appended in one transaction."""

    def __init__(self, game_id: GameId, stored: StoredGame | None) -> None:
        self.events: list[StoredEvent] = []
        self._id = game_id
        self.stored = stored
        self._head = stored.head if stored else StreamHead(game_stream(game_id))
        self._line_heads = dict(stored.line_heads) if stored else {}
        self._main = stored.game.main if stored else LineId("")
        self._main_steps: Sequence[ev.Step] = stored.game.steps() if stored else []
        self._history = list(stored.history) if stored else []
        lines = stored.game.lines.values() if stored else ()
        self._line_steps = {line.id: list(line.steps) for line in lines}
        self._first_steps = {line.id: line.first_step for line in lines}

    @property
    def game(self) -> Game:
        """The game as it will be."""
        return _build_game(self._id, self._history, self._line_steps)

    def record(self, record: records.Record) -> None:
        """Add a record to the game's own stream."""
        self.events.append(encode(self._head, record))
        self._head = head_after(self.events[-1])
        self._history.append(record)

    def _write(self, line: LineId, step: int, events: Iterable[ev.Event]) -> None:
        added, steps, at = tuple(events), self._line_steps[line], step - self._first_steps[line]
        self._put(line, ((step, event) for event in added))
        steps += [()] * (at + 1 - len(steps))
        steps[at] += added

    def _put(self, line: LineId, numbered: Iterable[tuple[int, ev.Event | records.Record]]) -> None:
        if added := list(encode_all(self._line_heads[line], numbered)):
            self.events += added
            self._line_heads[line] = head_after(added[-1])

    def set_main_line(self, steps: Sequence[ev.Step]) -> None:
        """Make these steps the main line.

        Steps are appended where they can be. If a stored step would have to change, a new line
        forks there and becomes the main one, and the old line stays as it was.
        """
        known = self._main_steps
        shared = _count_shared_steps(steps, known)
        for number in range(shared):
            if self.stored and steps[number] != known[number]:
                owner = self.stored.game.owner(number)
                self._write(owner, number, _additions(steps[number], known[number]))
        if not known or shared < len(known):
            self._main = self._fork(shared, CORRECTION if known else "")
            self.record(records.MainLineChosen(self._main))
        self._append(self._main, steps, shared)
        self._main_steps = steps

    def add_abandoned_line(self, steps: Sequence[ev.Step]) -> None:
        """Add an abandoned line beside the main one, unless the game has it already."""
        game = self.stored.game if self.stored else None
        lines = [self._main_steps, *(map(game.steps, game.lines) if game else ())]
        if all(_count_shared_steps(steps, line) < len(steps) for line in lines):
            shared = _count_shared_steps(steps, self._main_steps)
            self._append(self._fork(shared, ABANDONED), steps, shared)

    def _append(self, line: LineId, steps: Sequence[ev.Step], first: int) -> None:
        """Add steps to a line from number ``first``, which is the one after its last."""
        new = steps[first:]
        self._put(line, ((n, event) for n, step in enumerate(new, first) for event in step))
        self._line_steps[line] += new

    def _fork(self, first_step: int, reason: str) -> LineId:
        line = LineId(short_id(f"{self._id} line {len(self._line_heads)}"))
        self._open(records.LineOpened(line, self._main or None, first_step, reason))
        return line

    def _open(self, opened: records.LineOpened) -> None:
        self.record(opened)
        self._line_heads[opened.line] = StreamHead(line_stream(opened.line))
        self._line_steps[opened.line] = []
        self._first_steps[opened.line] = opened.first_step

    def branch(self, parent: LineId, first_step: int, reason: str, author: str) -> LineId:
        """Open a user's line. Its id is one that no other archive's copy of the game will use."""
        line = LineId(random_id())
        self._open(records.LineOpened(line, parent, first_step, reason, author))
        self._put(line, [(0, records.LineBegun(self._id))])
        return line

    def extend_variation(
        self, line: LineId, steps: Sequence[ev.Step], author: str, repeats: int = 0
    ) -> None:
        """Add to a variation those of the steps that lie past its end."""
        self._append(line, steps, self._first_steps[line] + len(self._line_steps[line]))
        head = self._line_heads[line].hash
        self.record(records.VariationPlayed(line, head, now(), author, repeats))

    def add_comments(
        self, line: LineId, step: int, comments: Sequence[ev.Said], author: str
    ) -> None:
        """Add comments to a step of a variation."""
        self._write(line, step, comments)
        self.extend_variation(line, (), author)

    def supersede(self, steps: Sequence[ev.Step], first: int, reason: str, author: str) -> LineId:
        """Make a new main line, which differs from the old one from a step on."""
        self._main, self._main_steps = self.branch(self._main, first, reason, author), steps
        self.record(records.MainLineChosen(self._main))
        self._append(self._main, steps, first)
        return self._main

    def record_import(self, file: str, digest: str, fingerprint: str) -> None:
        """End an import, recording its file and the hash with which the main line now ends."""
        head = self._line_heads[self._main].hash
        self.record(records.LogImported(file, now(), digest, fingerprint, self._main, head))

    def record_joins(
        self, joins: Sequence[Join], chosen: JoinChoices, carried: Sequence[LineId]
    ) -> None:
        """End a joining of VASSAL logs, recording how each was joined."""
        end = (now(), self._main, self._line_heads[self._main].hash)
        self.record(records.LogsJoined(tuple(joins), chosen, *end, tuple(carried)))


def find_hidden_lines(history: Iterable[Any]) -> frozenset[LineId]:
    """Return the hidden variations, and every line that would give one away.

    Those are the lines that branch from it, and the copy that a correction left behind.
    """
    opened: list[LineId] = []
    labels: dict[LineId, bool] = {}
    revealing: defaultdict[LineId | None, list[LineId]] = defaultdict(list)
    for record in history:
        match record:
            case LineOpened():
                opened.append(record.line)
                revealing[record.parent].append(record.line)
            case LineLabelled():
                labels[record.line] = record.hidden
            case StepCorrected():
                # A correction opens one copy of each variation that it carries, in their order.
                for original, copy in zip(reversed(record.carried), reversed(opened), strict=False):
                    revealing[copy].append(original)
    found = {line for line, hidden in labels.items() if hidden}
    waiting = list(found)
    while waiting:
        new = set(revealing[waiting.pop()]) - found
        found |= new
        waiting += new
    return frozenset(found)


def line_of_step(step_id: str) -> str:
    """Return the id of the line that holds a step."""
    return step_id.rpartition("-")[0]
