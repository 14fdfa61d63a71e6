"""Puts one game's logs in order and joins them, through overlaps, branches and gaps."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from hexreplay.importers.vassal.parts import Part, adjustment, deeds
from hexreplay_engine import events as ev
from hexreplay_engine import limits
from hexreplay_engine.board import Board


class Joined(NamedTuple):
    main: list[ev.Step]
    abandoned: list[list[ev.Step]]
    """Whole lines, from step 0, whose endings were left behind."""
    first: Part


class _Line(NamedTuple):
    steps: list[ev.Step]
    keys: list[int]


def in_order(parts: Sequence[Part]) -> list[Part]:
    """The order with the smallest gaps. Stored parts keep their own order among themselves."""
    stored = [part for part in parts if not part.digest]
    fresh = sorted((part for part in parts if part.digest), key=lambda part: part.rank)
    dated = len({part.saved for part in parts} - {None}) == len(parts)
    # With a date for every log, one gap is as good as another and the dates decide.
    gaps = {(a, b): 1 if dated else 1 + a.gap_to(b) for a in parts for b in parts}
    reached = {a: {b for b in parts if a.reaches(b)} for a in parts}

    def starting_with(first: Part) -> tuple[int, list[Part]]:
        order, total, exact = [first], 0, set(reached[first])
        old, new = ([part for part in each if part is not first] for each in (stored, fresh))
        while choices := old[:1] + new:
            costs = [0 if part in exact else gaps[order[-1], part] for part in choices]
            chosen = choices[costs.index(min(costs))]
            (new if chosen.digest else old).remove(chosen)
            order.append(chosen)
            total += min(costs)
            exact |= reached[chosen]
        return total, order

    return min(map(starting_with, stored[:1] + fresh), key=lambda each: each[0])[1]


def join(parts: Sequence[Part]) -> Joined:
    first, *rest = in_order(parts)
    main = _Line(list(first.steps), list(first.positions.keys))
    abandoned: list[_Line] = []
    for part in rest:
        start = part.positions.keys[0]
        base = next((line for line in (main, *reversed(abandoned)) if start in line.keys), None)
        if part.joint and (main.keys[-1] == part.joint[0] or main.keys[-1] != start):
            base = None  # A stored gap stays where it was, unless a new log has just closed it.
        if base is None:
            _bridge(main, part)
        elif branch := _merge(base, part):
            # An ending that later logs went on from was not the one abandoned.
            if base is main and _was_continued(main, branch):
                abandoned.append(branch)
            else:
                abandoned.append(main)
                main = branch
        elif base is not main and base.keys[-1] == part.positions.keys[-1] != start:
            abandoned[abandoned.index(base)], main = main, base
        limits.STEPS.check(len(main.steps) - 1)
    return Joined(main.steps, [line.steps for line in abandoned], first)


def _bridge(line: _Line, part: Part) -> None:
    """A gap is one visible step, and the later log's start wins."""
    if part.joint and part.joint[0] == line.keys[-1]:
        step = part.joint[1]
    else:
        step = adjustment(Board().after(chain.from_iterable(line.steps)), part)
    line.steps.extend([step, *part.steps[1:]])
    line.keys.extend(part.positions.keys)


def _repeated(line: _Line, at: int, part: Part) -> list[tuple[int, int]]:
    """The part's steps that do again what the line did after a step, each with the line's own."""
    ours = ((n, done) for n in range(at + 1, len(line.steps)) if (done := deeds(line.steps[n])))
    theirs = ((n, done) for n, step in enumerate(part.steps) if n and (done := deeds(step)))
    pairs = []
    for (old, did), (new, does) in zip(ours, theirs, strict=False):
        if did != does or line.keys[old] != part.positions.keys[new]:
            break
        pairs.append((new, old))
    return pairs


def _merge(line: _Line, part: Part) -> _Line | None:
    """Add a part to a line where it fits; or return the new line that it branches off into."""
    starts = [n for n, key in enumerate(line.keys) if key == part.positions.keys[0]]
    overlaps = [(_repeated(line, at, part), at) for at in starts]
    pairs, at = max(overlaps, key=lambda each: (len(each[0]), each[1]))
    twins = dict(pairs)
    done, shared = pairs[-1] if pairs else (0, at)
    while at and not deeds(line.steps[at]):
        at -= 1
    heard = {_words(event) for step in line.steps[at:] for event in step}
    goes_on = any(map(deeds, part.steps[done + 1 :]))
    branches = goes_on and any(map(deeds, line.steps[shared + 1 :]))
    adds = goes_on or not any(map(deeds, line.steps[shared + 1 :]))

    # Comments made while replaying join the step that they were made after.
    here = at
    for number in range(1, done + 1 if adds else len(part.steps)):
        here = twins.get(number, here)
        comments = (e for e in part.steps[number] if isinstance(e, ev.Said) and not e.report)
        line.steps[here] += tuple(event for event in comments if _words(event) not in heard)
    if not adds:
        return None
    grown = _Line(line.steps[: shared + 1], line.keys[: shared + 1]) if branches else line
    catching_up = bool(pairs) or not goes_on
    for number in range(done + 1, len(part.steps)):
        step = part.steps[number]
        catching_up = catching_up and not deeds(step)
        if branches or not (catching_up and all(_words(event) in heard for event in step)):
            grown.steps.append(step)
            grown.keys.append(part.positions.keys[number])
    return grown if branches else None


def _words(event: ev.Event) -> tuple[str, str] | None:
    return (event.author, event.text) if isinstance(event, ev.Said) else None


def _was_continued(line: _Line, branch: _Line) -> bool:
    pairs = enumerate(zip(line.steps, branch.steps, strict=False))
    fork = next((number for number, (ours, theirs) in pairs if ours != theirs), len(line.steps))
    return len({step[0].source.file for step in line.steps[fork:] if deeds(step)}) > 1
