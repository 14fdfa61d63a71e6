"""Follows a step, or a variation, through the corrections and later logs that have replaced it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from hexreplay.projections.caching import locked_cached_property
from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.store import games
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Line, LineId, StepId

VARIATION = "A variation: this was never played."
"""The reason that is stored with every variation."""
CORRECTION_SOURCE = "Correction"
"""The file that a correction's orders are said to come from."""


def is_variation(line: Line) -> bool:
    """Whether a line is a what-if, even one that a correction has since copied."""
    return line.kind == "variation" or line.reason == VARIATION


def split_step_id(step: str) -> tuple[LineId, int]:
    """Return the line and the number in a step's permanent id."""
    line, _, number = step.rpartition("-")
    return LineId(line), int(number)


class CurrentStep(NamedTuple):
    """Where a step is now."""

    step: StepId
    struck_out: bool
    """If so, ``step`` is the one that it used to follow."""


class Successors:
    """Maps steps between a game's lines. It matches them by content, so needs nothing else."""

    def __init__(self, game: Game) -> None:
        self.game = game
        replaced = (line for line in game.lines.values() if line.kind == "superseded")
        self.mains = [*(line.id for line in replaced if not is_variation(line)), game.main]
        """Every line that has been the main one, the earliest first."""
        self._renumbering = cache(self._match_with_next)
        self._copies = dict(self._copied_variations())
        self._originals = {copy: line for line, copy in self._copies.items()}

    def _copied_variations(self) -> Iterator[tuple[LineId, LineId]]:
        """Yield each variation with its copy. Copies follow a correction's line, in order."""
        lines = list(self.game.lines.values())
        waiting: list[Line] = []
        for at, line in enumerate(lines):
            if is_variation(line):
                waiting += [line] if line.kind == "superseded" else []
            elif line.id in self.mains:
                copies, moved = takewhile(is_variation, lines[at + 1 :]), set[LineId]()
                for each in waiting:
                    owner = split_step_id(fork := self.game.fork(each))[0]
                    replaced = owner in self.mains and not self.is_on(fork, line.id)
                    if (replaced or owner in moved) and (copy := next(copies, None)):
                        moved.add(each.id)
                        yield each.id, copy.id
                waiting = [each for each in waiting if each.id not in moved]

    def is_on(self, step: StepId, line: LineId) -> bool:
        """Whether a line passes through a step."""
        number = split_step_id(step)[1]
        return number <= self.game.lines[line].last_step and self.game.step_id(number, line) == step

    def home(self, step: StepId) -> LineId:
        """Return the last main line that passed through a step, or else the step's own line."""
        passing = (line for line in reversed(self.mains) if self.is_on(step, line))
        return next(passing, split_step_id(step)[0])

    def is_replaced(self, step: StepId) -> bool:
        return self.game.lines[self.home(step)].kind == "superseded"

    def current_line(self, line: LineId) -> LineId:
        """Return the line that has taken a line's place, or the line itself."""
        while line in self._copies:
            line = self._copies[line]
        return self.game.main if line in self.mains else line

    def copies_of(self, line: LineId) -> list[LineId]:
        """Return a variation with all its earlier and later copies."""
        found = [self.current_line(line)]
        while found[-1] in self._originals:
            found.append(self._originals[found[-1]])
        return found

    def is_hidden(self, line: LineId) -> bool:
        return any(self.game.lines[each].hidden for each in (line, self.current_line(line)))

    def _match_with_next(self, index: int) -> dict[int, int]:
        """Return the numbers on the next main line of the steps that one does not share with it."""
        game, (old, new) = self.game, self.mains[index : index + 2]
        first = game.last_shared(old, new) + 1
        from_a_log = game.lines[new].reason == games.CORRECTION
        match = _match_by_content if from_a_log else _match_corrected
        pairs = match(game.steps(old)[first:], game.steps(new)[first:])
        return {0: 0} | {first + was: first + now for was, now in pairs}

    def _in_copy(self, number: int, line: LineId, other: LineId) -> StepId | None:
        lines = self.game.lines
        number += lines[other].first_order - lines[line].first_order
        return self.game.step_id(number, other) if 0 <= number <= lines[other].last_step else None

    def _next(self, step: StepId) -> StepId | None:
        home, number = self.home(step), split_step_id(step)[1]
        if home in self._copies:
            return self._in_copy(number, home, self._copies[home])
        if home not in self.mains[:-1]:
            return None
        index = self.mains.index(home)
        now = self._renumbering(index).get(number)
        return None if now is None else self.game.step_id(now, self.mains[index + 1])

    def _previous(self, step: StepId) -> StepId | None:
        owner, number = split_step_id(step)
        if owner in self._originals:
            return self._in_copy(number, owner, self._originals[owner])
        if owner not in self.mains[1:]:
            return None
        index = self.mains.index(owner) - 1
        was = next((was for was, now in self._renumbering(index).items() if now == number), None)
        return None if was is None else self.game.step_id(was, self.mains[index])

    def versions(self, step: StepId) -> list[StepId]:
        """Return a step, and each that has taken its place in turn."""
        return list(_chain(step, self._next))

    def current(self, step: StepId) -> CurrentStep:
        """Return the step that has taken a step's place or, if none has, the one before it."""
        struck_out = False
        while self.is_replaced(step := self.versions(step)[-1]):
            if not (number := split_step_id(step)[1]):
                break
            step, struck_out = self.game.step_id(number - 1, self.home(step)), True
        return CurrentStep(step, struck_out)

    @locked_cached_property
    def comment_lines(self) -> dict[str, LineId]:
        """For each of the logs' own comments that may name a step, the first line to hold it."""
        return {
            event.text: line.id
            for line in reversed(self.game.lines.values())
            for step in line.steps
            for event in step
            if isinstance(event, ev.Said) and "#" in event.text
        }

    def stale_numbers(self, step: StepId) -> set[int]:
        """Return what a struck-out step's number becomes, if taken for the next line's own."""
        numbers, home = [split_step_id(step)[1]], self.home(step)
        first = self.mains.index(home) if home in self.mains else len(self.mains)
        for index in range(first, len(self.mains) - 1):
            numbers.append(self._renumbering(index).get(numbers[-1], numbers[-1]))
        return set(numbers)

    def number_on(self, step: StepId, line: LineId) -> int | None:
        """Return the number that a step, or an earlier or later version of it, has on a line."""
        found = (each for move in (self._next, self._previous) for each in _chain(step, move))
        return next((split_step_id(each)[1] for each in found if self.is_on(each, line)), None)


def _chain(step: StepId | None, move: Callable[[StepId], StepId | None]) -> Iterator[StepId]:
    seen = set()  # A bundle's lines may be in any order, and must not lead round in a ring.
    while step and step not in seen:
        seen.add(step)
        yield step
        step = move(step)


def _origin(step: ev.Step) -> tuple[ev.Source, type]:
    """Return an order's source and kind, which it keeps when a correction reads it again."""
    orders = (event for event in step if not event.derived and not isinstance(event, ev.Said))
    first = next(orders, None)
    return first.source if first else ev.NOWHERE, type(first)


def _match_corrected(old: Sequence[ev.Step], new: Sequence[ev.Step]) -> Iterator[tuple[int, int]]:
    """Pair old steps with new. The corrected one becomes the last of those typed in its place."""
    before, after = list(map(_origin, old)), list(map(_origin, new))
    for change, start, end, to, until in SequenceMatcher(None, before, after).get_opcodes():
        if change == "equal":
            yield from zip(range(start, end), range(to, until), strict=True)
        elif typed := list(takewhile(lambda e: e[0].file == CORRECTION_SOURCE, after[to:until])):
            if change == "replace":
                yield start, to + len(typed) - 1
            elif start and _runs_on(before[start - 1][0], typed[0][0]):
                yield start - 1, to + len(typed) - 1


def _runs_on(source: ev.Source, following: ev.Source) -> bool:
    """Whether one order follows another in a file, as when a step is corrected twice."""
    return source.file == following.file and (source.line or 0) < (following.line or 0)


def _match_by_content(old: Sequence[ev.Step], new: Sequence[ev.Step]) -> Iterator[tuple[int, int]]:
    """Pair equal steps, which later logs may bring in another order or from other files."""
    unmatched, free = dict(enumerate(old)), dict(enumerate(new))
    keys: tuple[Callable[[ev.Step], Hashable], ...] = (
        lambda step: (_origin(step), *ev.stated(step)),
        lambda step: tuple(ev.stated(step)),
    )
    for key in keys:
        alike: dict[Hashable, deque[int]] = defaultdict(deque)
        for number, step in free.items():
            alike[key(step)].append(number)
        for was, step in list(unmatched.items()):
            if candidates := alike.get(key(step)):
                now = candidates.popleft()
                del unmatched[was], free[now]
                yield was, now


@projection
def successors_of(view: InterpretedLine) -> Successors:
    return Successors(view.game)
