"""Joins one game's logs into a line, through overlaps, branches and gaps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.ingest.vassal.ordering import order_logs
from hexreplay.vassal.differences import diff_boards, match_piece_ids, rename_pieces
from hexreplay.vassal.game_log import ADJUST, GameLog, is_adjustment, step_actions
from hexreplay.vassal.joins import Join, JoinChoices, JoinKind, Rolls
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.problems import counted

ROLLS_BEYOND_CHANCE = 3
"""So many like rolls in a row are a repeat, and nobody is asked."""
LARGE_GAP = 0.1
"""The share of a game's pieces past which an adjustment is more than tidying up."""


class JoinedLines(NamedTuple):
    """The lines that a game's logs make, and how each log was joined."""

    main: list[ev.Step]
    abandoned: list[list[ev.Step]]
    """Whole lines, from step 0, whose endings were left behind."""
    joins: list[Join]
    first: GameLog


@dataclass(eq=False)
class _Line:
    steps: list[ev.Step]
    keys: list[int]
    _board: Board | None = None
    _folded: int = 0

    def board(self, step: int) -> Board:
        """The position after a step. It is good until the next is asked for."""
        if self._board is None or self._folded > step + 1:
            self._board, self._folded = Board(), 0
        for event in chain.from_iterable(self.steps[self._folded : step + 1]):
            self._board.apply(event)
        self._folded = step + 1
        return self._board


class _Log:
    """A log as it is written into a line: with the game's own ids, and with its sources."""

    def __init__(self, part: GameLog, reached: Board | None = None) -> None:
        self.part, self.keys = part, part.positions.keys
        self.start = Board().after(part.steps[0])
        ids = match_piece_ids(reached, self.start) if reached else {}
        steps = (
            [tuple(rename_pieces(e, ids) for e in step) for step in part.steps]
            if ids
            else part.steps
        )
        self.refreshed = bool(reached) and any(
            reached and reached.pieces[old].counter.value("id") != new for new, old in ids.items()
        )
        self.start = Board().after(steps[0]) if ids else self.start
        self.steps = list(steps)
        if not part.recovered:
            for number in range(bool(reached), len(steps)):
                source = ev.Source(part.file, log_step=number or None)
                self.steps[number] = _from(source, steps[number])

    def board(self, step: int) -> Board:
        return (
            self.start.after(chain.from_iterable(self.steps[1 : step + 1])) if step else self.start
        )


def _from(source: ev.Source, events: Iterable[ev.Event]) -> ev.Step:
    """An event that came with the log's mail keeps its own source."""
    return tuple([each if each.source.file else replace(each, source=source) for each in events])


def join_logs(logs: Sequence[GameLog], chosen: JoinChoices | None = None) -> JoinedLines:
    """Join a game's logs into its main line, in the order that its user chose, if any."""
    chosen = chosen or JoinChoices()
    order = order_logs(logs, chosen.order)
    first, *rest = [part for part in order if part.digest not in chosen.left_out] or order
    main = _Line(_Log(first).steps, list(first.positions.keys))
    abandoned: list[_Line] = []
    facts = {first: _join(first, "first")}
    for part in rest:
        start = part.positions.keys[0]
        base = next((line for line in (main, *reversed(abandoned)) if start in line.keys), None)
        if base is None and (near := [*facts][-1].replayed_from(part)) and near in main.keys:
            base, start = main, near
        if base is None:
            facts[part] = _bridge(main, part, list(facts))
        else:
            merger = _Merger(base, start, part, dict(chosen.rolls).get(part.digest, ""))
            branch, facts[part] = merger.merge(), merger.facts
            # An ending that later logs went on from was not the one abandoned.
            if branch and base is main and _was_continued(main, branch):
                abandoned.append(branch)
            elif branch:
                abandoned.append(main)
                main = branch
            elif base is not main and base.keys[-1] == part.positions.keys[-1] != start:
                abandoned[abandoned.index(base)], main = main, base
        limits.STEPS.check(len(main.steps) - 1)
    sides = [line.steps for line in abandoned]
    return JoinedLines(main.steps, sides, _joins(order, facts, main.steps, sides), first)


def _first_steps(steps: Sequence[ev.Step]) -> dict[str, int]:
    return {step[0].source.file: at for at, step in reversed(list(enumerate(steps))) if step}


def _joins(
    order: list[GameLog],
    facts: dict[GameLog, Join],
    main: list[ev.Step],
    sides: list[list[ev.Step]],
) -> list[Join]:
    begins, aside = _first_steps(main), {file for line in sides for file in _first_steps(line)}
    joins = []
    for part in order:
        told = facts.get(part) or _join(part, "left out")
        if part.file in aside and part.file not in begins:
            warning = "None of its steps is in the main line: the game went on without them."
            told = replace(_join(part, "abandoned"), warning=warning)
        joins.append(replace(told, step=begins.get(part.file)))
    return joins


def _join(part: GameLog, kind: JoinKind) -> Join:
    when = part.saved or part.zipped
    date = when.date().isoformat() if when else ""
    return Join(part.digest, part.file, len(part.steps) - 1, kind, date=date, marks=part.marks)


def _bridge(line: _Line, part: GameLog, earlier: list[GameLog]) -> Join:
    """Join a log across a gap. That is one visible step, and the later log's start wins."""
    reached = line.board(len(line.steps) - 1)
    log, pieces = _Log(part, reached), len(reached.pieces)
    size = _carry_on(line, log, 0)
    previous, warning = earlier[-1], ""
    undone = len(previous.left & part.positions.start)
    if led := next((each for each in earlier if part.comes_before(each)), None):
        warning = f"It was played before {led.file}, to go by its pieces, and is out of order."
    elif undone > max(len(previous.reached & part.positions.start), 0.5 * len(previous.left), 1):
        warning = (
            f"It begins with {counted(undone, 'piece')} back where they were before "
            f"{previous.file}. It may be out of order, or the players went back."
        )
    elif size > max(LARGE_GAP * pieces, 5):
        warning = (
            f"{counted(size, 'piece')} are not as {previous.file} left them. "
            "A log may be missing here, or this one may be out of order."
        )
    told = _join(part, "gap" if size else "exact")
    return replace(told, size=size, refreshed=log.refreshed, warning=warning)


def _carry_on(line: _Line, log: _Log, done: int, skipped: Iterable[int] = ()) -> int:
    """Add a log's steps after ``done`` to a line's end. Returns how many pieces were adjusted."""
    found = diff_boards(line.board(len(line.steps) - 1), log.board(done))
    numbers = [at for at in range(done + 1, len(log.steps)) if at not in skipped]
    steps = [log.steps[at] for at in numbers]
    if found.matter:
        size = counted(found.pieces, "piece") if found.pieces else "its boards"
        told = (ev.Acted(ADJUST, detail=size), *found.events)
        line.steps.append(_from(ev.Source(log.part.file), told))
        line.keys.append(log.keys[done])
    elif steps and found.events:
        # What is only written differently, such as a cleared “moved” flag, needs no step.
        steps[0] = (*_from(steps[0][0].source, found.events), *steps[0])
    line.steps += steps
    line.keys += [log.keys[at] for at in numbers]
    return found.pieces


class _Merger:
    """Adds a log to a line that passes through its starting position."""

    def __init__(self, line: _Line, start: int, part: GameLog, rolls: Rolls) -> None:
        """``start`` is that position's key, which is not the log's own if a piece was shifted."""
        self._line, self._rolls, self._shift = line, rolls, start - part.positions.keys[0]
        self._starts = [at for at, key in enumerate(line.keys) if key == start]
        self._log = _Log(part, line.board(self._starts[-1]))
        self.facts = replace(_join(part, "exact"), refreshed=self._log.refreshed)

    def _repeated(self, at: int) -> list[tuple[int, int]]:
        """The log's steps that do again what the line did after a step, each with its twin."""
        line, log = self._line, self._log
        ours = (
            (n, done)
            for n in range(at + 1, len(line.steps))
            if (done := step_actions(line.steps[n]))
        )
        theirs = (
            (n, done) for n, step in enumerate(log.steps) if n and (done := step_actions(step))
        )
        pairs = []
        for (old, did), (new, does) in zip(ours, theirs, strict=False):
            # A log's first step also holds what had to be brought up to date before it.
            if did[-len(does) :] != does or line.keys[old] != log.keys[new] + self._shift:
                break
            pairs.append((new, old))
        return pairs

    def _only_dice(self, at: int, pairs: list[tuple[int, int]]) -> bool:
        """Whether a likeness may be chance: at the line's end, a number may come up again."""
        keys = (*self._log.keys[: pairs[-1][0] + 1], *self._line.keys[at:]) if pairs else ()
        return len(set(keys)) == 1

    def _overlap(self) -> tuple[int, list[tuple[int, int]]]:
        """The step after which the log begins, and the steps that it repeats from there."""
        line = self._line
        overlaps = [
            (at, pairs)
            for at in self._starts
            if not self._only_dice(at, pairs := self._repeated(at))
            or all(map(_is_talk, line.steps[pairs[-1][1] + 1 :]))
        ]
        at, pairs = max(overlaps, key=lambda each: (len(each[1]), each[0]))
        if not self._only_dice(at, pairs) or len(pairs) >= ROLLS_BEYOND_CHANCE:
            return at, pairs
        begins = next(n for n in reversed(range(at + 1)) if not n or not _is_talk(line.steps[n]))
        said = [words for step in line.steps[begins + 1 :] for words in _words(step)]
        says = [words for step in self._log.steps[1 : pairs[-1][0] + 1] for words in _words(step)]
        later = [words for step in self._log.steps[pairs[-1][0] + 1 :] for words in _words(step)]
        whole_log = not begins or line.steps[begins][0].source.file != line.steps[-1][0].source.file
        # One like roll is chance one time in six, unless the talk around it is the same too.
        likely = len(pairs) > 1 or bool({*says, *later[:1]} & {*said}) or (whole_log and not says)
        rolls = self._rolls or ("repeated" if likely else "new")
        self.facts = replace(self.facts, like_rolls=len(pairs), rolls=rolls)
        return (at, pairs) if rolls == "repeated" else (self._starts[-1], [])

    def _talk_repeated(self, at: int) -> int:
        """How many of the log's first steps only say again what was said last before it begins."""
        earlier = takewhile(_is_talk, reversed(self._line.steps[1 : at + 1]))
        said = [_words(step) for step in earlier][::-1]
        says = [_words(step) for step in takewhile(_is_talk, self._log.steps[1:])]
        return max(
            n for n in range(min(len(said), len(says)) + 1) if said[len(said) - n :] == says[:n]
        )

    def merge(self) -> _Line | None:
        """Returns the new line that the log branches off into, if it does."""
        line, log = self._line, self._log
        at, pairs = self._overlap()
        skipped = self._talk_repeated(at)
        done, shared = pairs[-1] if pairs else (skipped, at)
        goes_on = not all(map(_is_talk, log.steps[done + 1 :]))
        line_goes_on = not all(map(_is_talk, line.steps[shared + 1 :]))
        heard = Counter(words for step in line.steps[at + 1 :] for words in _words(step))
        if done:
            self.facts = replace(self.facts, kind="overlap", size=done)

        def news(step: ev.Step) -> ev.Step:
            """What is said in a step for the first time. Each stored remark excuses one repeat."""
            remarks = [e for e in step if isinstance(e, ev.Said)]
            heard.subtract((e.author, e.text) for e in remarks)
            return tuple(e for e in remarks if heard[e.author, e.text] < 0)

        # Comments made while replaying join the step that they were made after.
        here, twins = at, dict(pairs)
        only_comments = line_goes_on and not goes_on
        for number in range(skipped + 1, len(log.steps) if only_comments else done + 1):
            here = twins.get(number, here)
            line.steps[here] += news(log.steps[number])
        if only_comments:
            return None
        rest = range(done + 1, len(log.steps))
        if not line_goes_on:
            talk = takewhile(lambda number: _is_talk(log.steps[number]), rest)
            if size := _carry_on(line, log, done, {n for n in talk if not news(log.steps[n])}):
                self.facts = replace(self.facts, kind="gap", size=size)
        elif set(log.keys[done + 1 :]) != {line.keys[shared]}:
            branch = _Line(line.steps[: shared + 1], line.keys[: shared + 1])
            _carry_on(branch, log, done)
            self.facts = replace(self.facts, kind="branch", size=len(line.steps) - 1 - shared)
            return branch
        else:
            # Dice alone contradict nothing that followed, so they are slipped in and never branch.
            line.board(shared)
            line.steps[shared + 1 : shared + 1] = log.steps[done + 1 :]
            line.keys[shared + 1 : shared + 1] = log.keys[done + 1 :]
        return None


def _is_talk(step: ev.Step) -> bool:
    return all(isinstance(event, ev.Said | ev.Restated) for event in step)


def _words(step: ev.Step) -> list[tuple[str, str]]:
    return [(event.author, event.text) for event in step if isinstance(event, ev.Said)]


def _was_continued(line: _Line, branch: _Line) -> bool:
    pairs = enumerate(zip(line.steps, branch.steps, strict=False))
    fork = next((number for number, (ours, theirs) in pairs if ours != theirs), len(line.steps))
    played = (step for step in line.steps[fork:] if step_actions(step) and not is_adjustment(step))
    return len({step[0].source.file for step in played}) > 1
