"""Runs a log's orders past the scribe, matching those that repeat a stored game's steps."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.game import Header
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.lines import Comment, Line
from hexreplay_engine.notation.names import NoSuchUnitError
from hexreplay_engine.notation.scribe import DerivedTooSoonError, Scribe
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.rules.registry import rulebook_of

MOST_PROBLEMS = 200


class Item(NamedTuple):
    line: Line | Comment
    order: o.Order | None
    """None for a comment, and for a line that could not be parsed."""


class _DivergedError(Exception):
    def __init__(self, step: int) -> None:
        self.step = step


class Transcript:
    def __init__(
        self, setting: Setting, header: Header, file: str, stored: Sequence[ev.Step]
    ) -> None:
        self.problems: list[Problem] = []
        self._setting = setting
        self._header = header
        self._file = file
        self._stored = stored
        self._line = 0

    def read(self, items: list[Item], from_the_start: bool) -> list[ev.Step]:
        """A log may repeat the stored game from the start, or from a heading, or just go on."""
        end = len(self._stored)
        first = next((item.order for item in items if item.order), None)
        headings = {
            (event.turn, event.side, event.phase): number
            for number, step in reversed(list(enumerate(self._stored)))
            for event in step
            if isinstance(event, ev.PhaseBegan) and not event.derived
        }
        phase = (first.turn, first.side, first.phase) if isinstance(first, o.Heading) else None
        heading = next((number for key, number in headings.items() if key == phase), None)
        whole = from_the_start and heading in (None, 1)
        try:
            return self._read_from(0 if whole else heading or end, items)
        except _DivergedError as error:
            # Nothing was repeated, or only the heading of the phase that is under way.
            goes_on = error.step == 1 and whole and not heading
            restates = not whole and heading == error.step - 1 == max(headings.values(), default=0)
            if goes_on or restates:
                return self._read_from(end, items)
            self._complain(
                f"This differs from step {error.step} of the stored game, and a log can only add "
                "to a game. Import it as a new game or, if it holds only new orders, "
                "begin it with their turn number."
            )
            return list(self._stored)

    def _complain(self, message: str) -> None:
        self.problems.append(Problem(self._file, self._line, message))

    def _read_from(self, begins: int, items: list[Item]) -> list[ev.Step]:
        spared: dict[PieceId, int] = {}
        while True:
            self.problems = []
            scribe = Scribe(rulebook_of(self._setting.title), self._setting, self._header, spared)
            try:
                return self._pass(scribe, begins, items)
            except DerivedTooSoonError as error:
                spared[error.unit] = self._line

    def _pass(self, scribe: Scribe, begins: int, items: list[Item]) -> list[ev.Step]:
        stored = self._stored
        self._set_up = deque(ev.stated(stored[0]) if stored and not begins else ())
        self._ahead = deque(stored[max(begins, 1) :])
        self._unread: list[Line] = []
        self._just_goes_on = bool(stored) and begins == len(stored)
        if not stored:
            scribe.set_up(ev.Source(self._file, 1))
        elif not begins:
            scribe.adopt(tuple(event for event in stored[0] if not ev.stated((event,))))
        for step in stored[:begins]:
            scribe.adopt(step)

        for line, order in items:
            self._line = line.number
            source = ev.Source(self._file, line.number)
            if isinstance(line, Comment):
                said = [each.text for each in scribe.steps[-1] if isinstance(each, ev.Said)]
                if not (stored and line.text in said):
                    scribe.comment(line.text, source)
            elif order is None or not self._order(scribe, order, source):
                self._unread.append(line)
            if len(self.problems) > MOST_PROBLEMS or (self._unread and self._ahead):
                return list(stored) or scribe.finish()
        if self._set_up:
            return list(stored)
        while self._ahead:
            scribe.adopt(self._ahead.popleft())
        return scribe.finish()

    def _order(self, scribe: Scribe, order: o.Order, source: ev.Source) -> bool:
        try:
            events = scribe.interpret(order, source)
            if self._just_goes_on:
                self._check_order_of_play(scribe, events[0])
            if not self._repeats(scribe, events):
                scribe.record(events)
        except UnreadableError as error:
            if self._ahead and isinstance(error, NoSuchUnitError):
                raise _DivergedError(len(scribe.steps)) from error
            self._complain(f"{error}{self._knock_on(error)}")
            return False
        return True

    def _check_order_of_play(self, scribe: Scribe, first: ev.Event) -> None:
        self._just_goes_on = False
        play = scribe.play
        if isinstance(first, ev.PhaseBegan) and (
            play.ordinal(first.turn, first.side, first.phase) < play.now
        ):
            raise UnreadableError(
                f"The stored game is already in turn {play.board.turn}, {play.board.side} "
                f"{play.board.phase}. Check the turn number, or import this as a new game."
            )

    def _repeats(self, scribe: Scribe, events: list[ev.Event]) -> bool:
        """Whether the order is the next stored step, which is then adopted."""
        given = ev.stated(tuple(events))
        if scribe.in_set_up(events):
            if (self._set_up or self._ahead) and given != [*self._set_up][:1]:
                raise _DivergedError(0)
            if self._set_up:
                self._set_up.popleft()
            return False
        if self._set_up:
            raise _DivergedError(1)
        if not self._ahead:
            return False
        step = self._ahead.popleft()
        known = ev.stated(step)
        if given == known:
            scribe.adopt(step)
            return True
        # The last attack may have gained its defensive fire and its roll since it was stored.
        if not self._ahead and all(event in given for event in known):
            return False
        raise _DivergedError(len(scribe.steps))

    def _knock_on(self, error: UnreadableError) -> str:
        label = error.name.hex if isinstance(error, NoSuchUnitError) else ""
        causes = [line.number for line in self._unread if label and label in line.text]
        return f" This may follow from the problem on line {causes[0]}." if causes else ""
