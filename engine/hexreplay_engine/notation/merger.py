"""Builds steps from a log's orders, matching those that repeat a stored game's steps."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from hexreplay_engine.analysis.review import Review, Reviewer, review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.mail_combats import MailCombatMerger
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog
from hexreplay_engine.notation.step_builder import DerivedLoss, DerivedTooSoonError, StepBuilder
from hexreplay_engine.notation.unit_lookup import NoSuchUnitError
from hexreplay_engine.notation.writer import comment_with_author
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

MOST_PROBLEMS = 200

SpellOut: TypeAlias = Callable[
    [StepBuilder, list[LogItem], list[tuple[int, UnreadableError]]], Iterable[LogItem]
]
"""Yields items with their sentences read, as the builder plays them, and adds to the problems."""


def comparable_events(step: Iterable[ev.Event]) -> list[ev.Event]:
    """The stated orders, without what two honest copies of one game may differ in."""
    events = ev.stated(tuple(step))
    for at, event in enumerate(events):
        if isinstance(event, ev.CombatDeclared):
            events[at] = replace(event, odds="")
        elif isinstance(event, ev.Rolled) and event.origin == "dice-server":
            events[at] = replace(event, origin="typed")
    return events


class _DivergedError(Exception):
    def __init__(self, step: int) -> None:
        self.step = step


class LogMerger:
    """Plays a log's orders onto a stored game, matching those that repeat its steps."""

    def __init__(
        self,
        setup: GameSetup,
        header: Header,
        log: NumberedLog,
        stored: Sequence[ev.Step],
        spell_out: SpellOut,
        reviewed: bool = False,
    ) -> None:
        self.review: Review | None = None
        """If it was asked for, the review of a game that was read with no problem."""
        self._reviewed = reviewed
        self.problems: list[tuple[int, UnreadableError]] = []
        self.step_at: dict[int, int] = {}
        """For each row that held an order or a comment, its step."""
        self.echoes: set[int] = set()
        """The rows that only repeat what an earlier message said."""
        self._setup = setup
        self._header = header
        self._log = log
        self._stored = stored
        self._spell_out = spell_out
        self._row = 1

    def read_onward(self, items: list[LogItem]) -> list[ev.Step]:
        return self._read_from(len(self._stored), items)

    def read(self, items: list[LogItem], from_the_start: bool) -> list[ev.Step]:
        """Return the whole game. A log may repeat it from the start or a heading, or just go on."""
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
        self.problems.append((self._row, UnreadableError(message)))

    def _read_from(self, begins: int, items: list[LogItem]) -> list[ev.Step]:
        rulebook, setup = rulebook_of(self._setup.title), self._setup
        spared: dict[DerivedLoss, int] = {}
        while True:
            self.problems, self.step_at, self.echoes = [], {}, set()
            # A log that makes reading begin again may do so often, so it is refereed afterwards.
            reviewer = Reviewer(rulebook, setup) if self._reviewed and not spared else None
            builder = StepBuilder(rulebook, setup, self._header, spared, reviewer)
            try:
                steps = self._pass(builder, begins, items)
            except DerivedTooSoonError as error:
                spared[error.loss] = self._furthest
                continue
            if self._reviewed and steps and not (self.problems or self._unread):
                self.review = reviewer.review(steps) if reviewer else review(setup, steps)
            return steps or list(self._stored)

    def _pass(self, builder: StepBuilder, begins: int, items: list[LogItem]) -> list[ev.Step]:
        """Return the game's steps; none if the log stops short of those that are stored."""
        stored = self._stored
        self._set_up = deque(ev.stated(stored[0]) if stored and not begins else ())
        self._ahead = deque(stored[max(begins, 1) :])
        self._furthest = 0
        self._unread: list[LogItem] = []
        self._just_goes_on = bool(stored) and begins == len(stored)
        if not stored:
            builder.set_up(self._log.source(1))
        elif not begins:
            builder.adopt(tuple(event for event in stored[0] if not ev.stated((event,))))
        for step in stored[:begins]:
            builder.adopt(step)

        words = rulebook_of(self._setup.title).vocabulary
        exchanges = MailCombatMerger(builder.state, self._log, words, stored[:begins])
        for item in exchanges.in_order(self._spell_out(builder, items, self.problems)):
            self._row = item.row
            if item.row > self._furthest:
                self._furthest = item.row
            if item.comment:
                self._comment(builder, item)
            elif item.order is None or not self._order(builder, exchanges, item):
                self._unread.append(item)
            self.step_at.setdefault(item.row, len(builder.steps) - 1)
            if len(self.problems) > MOST_PROBLEMS or (self._unread and self._ahead):
                return [] if stored else builder.finish()
        if self._set_up:
            return []
        while self._ahead:
            builder.adopt(self._ahead.popleft())
        return builder.finish()

    def _comment(self, builder: StepBuilder, item: LogItem) -> None:
        if self._stored:
            said = [each for each in builder.steps[-1] if isinstance(each, ev.Said)]
            if any(item.text in (each.text, comment_with_author(each)) for each in said):
                return
        author = self._log.section(item.row).author
        builder.comment(item.text, self._log.source(item.row), author)

    def _order(self, builder: StepBuilder, exchanges: MailCombatMerger, item: LogItem) -> bool:
        try:
            if not (order := exchanges.news_in(item)):
                self.echoes.add(item.row)
                return True
            events = builder.interpret(order, self._log.source(item.row), self._furthest)
            if self._just_goes_on:
                self._check_order_of_play(builder, events[0])
            if not (self._stored and self._repeats(builder, events)):
                builder.record(events)
        except UnreadableError as error:
            if self._ahead and isinstance(error, NoSuchUnitError):
                raise _DivergedError(len(builder.steps)) from error
            cause = self._knock_on(error)
            self.problems.append((item.row, UnreadableError(f"{error}{cause}") if cause else error))
            return False
        return True

    def _check_order_of_play(self, builder: StepBuilder, first: ev.Event) -> None:
        self._just_goes_on = False
        state = builder.state
        if isinstance(first, ev.PhaseBegan) and (
            state.ordinal(first.turn, first.side, first.phase) < state.now
        ):
            raise UnreadableError(
                f"The stored game is already in turn {state.board.turn}, {state.board.side} "
                f"{state.board.phase}. Check the turn number, or import this as a new game."
            )

    def _repeats(self, builder: StepBuilder, events: list[ev.Event]) -> bool:
        """Whether the order is the next stored step, which is then adopted."""
        given = comparable_events(events)
        if builder.in_set_up(events):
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
        known = comparable_events(step)
        if given == known:
            builder.adopt(step)
            return True
        # The last attack may have gained its defensive fire and its roll since it was stored.
        if not self._ahead and all(event in given for event in known):
            return False
        raise _DivergedError(len(builder.steps))

    def _knock_on(self, error: UnreadableError) -> str:
        label = error.name.hex if isinstance(error, NoSuchUnitError) else ""
        causes = [item.row for item in self._unread if label and label in item.text]
        if not causes:
            return ""
        return f" This may follow from the problem on {self._log.where(causes[0])}."
