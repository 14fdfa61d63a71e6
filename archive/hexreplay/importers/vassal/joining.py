"""Puts one game's logs in order and joins them, through overlaps, branches and gaps."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, takewhile
from typing import NamedTuple

from hexreplay.importers.vassal.parts import Part, adjustment, deeds
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board

ROLLS_BEYOND_CHANCE = 3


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
    reached = {a: {b for b in parts if a.reaches(b)} for a in parts}

    @cache
    def gap(one: Part, other: Part) -> int:
        # With a date for every log, one gap is as good as another and the dates decide.
        return 1 if dated else 1 + one.gap_to(other)

    def starting_with(first: Part) -> tuple[int, list[Part]]:
        order, total, exact = [first], 0, set(reached[first])
        old, new = ([part for part in each if part is not first] for each in (stored, fresh))
        while choices := old[:1] + new:
            if not (chosen := next((part for part in choices if part in exact), None)):
                chosen = min(choices, key=partial(gap, order[-1]))
                total += gap(order[-1], chosen)
            (new if chosen.digest else old).remove(chosen)
            order.append(chosen)
            exact |= reached[chosen]
        return total, order

    tried = []
    for first in stored[:1] + fresh:
        tried.append(starting_with(first))
        if not tried[-1][0]:  # No order can do better than one with no gaps.
            break
    return min(tried, key=lambda each: each[0])[1]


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


def _overlap(line: _Line, part: Part) -> tuple[int, list[tuple[int, int]]]:
    """The step after which a part begins, and the steps that it repeats from there."""
    keys = part.positions.keys

    def convincing(at: int, pairs: list[tuple[int, int]]) -> bool:
        # At the line's end, the same player may simply have rolled the same number again.
        if not pairs or len(set(keys[: pairs[-1][0] + 1])) > 1 or len(set(line.keys[at:])) > 1:
            return True
        whole_log = not at or line.steps[at][0].source.file != line.steps[at + 1][0].source.file
        to_the_end = all(map(_is_talk, line.steps[pairs[-1][1] + 1 :]))
        return to_the_end and (whole_log or len(pairs) >= ROLLS_BEYOND_CHANCE)

    starts = (at for at, key in enumerate(line.keys) if key == keys[0])
    overlaps = ((at, _repeated(line, at, part)) for at in starts)
    return max(
        (each for each in overlaps if convincing(*each)), key=lambda each: (len(each[1]), each[0])
    )


def _talk_repeated(line: _Line, at: int, part: Part) -> int:
    """How many of a part's first steps only say again what was said last before it begins."""
    said = [_words(step) for step in takewhile(_is_talk, reversed(line.steps[1 : at + 1]))][::-1]
    says = [_words(step) for step in takewhile(_is_talk, part.steps[1:])]
    return max(n for n in range(min(len(said), len(says)) + 1) if said[len(said) - n :] == says[:n])


def _merge(line: _Line, part: Part) -> _Line | None:
    """Add a part to a line where it fits; or return the new line that it branches off into."""
    at, pairs = _overlap(line, part)
    skipped = _talk_repeated(line, at, part)
    done, shared = pairs[-1] if pairs else (skipped, at)
    goes_on = not all(map(_is_talk, part.steps[done + 1 :]))
    line_goes_on = not all(map(_is_talk, line.steps[shared + 1 :]))
    heard = Counter(words for step in line.steps[at + 1 :] for words in _words(step))

    def news(step: ev.Step) -> ev.Step:
        """What is said in a step for the first time. Each stored remark excuses one repeat."""
        remarks = [e for e in step if isinstance(e, ev.Said)]
        heard.subtract((e.author, e.text) for e in remarks)
        return tuple(e for e in remarks if heard[e.author, e.text] < 0)

    # Comments made while replaying join the step that they were made after.
    here, twins = at, dict(pairs)
    only_comments = line_goes_on and not goes_on
    for number in range(skipped + 1, len(part.steps) if only_comments else done + 1):
        here = twins.get(number, here)
        line.steps[here] += news(part.steps[number])
    if only_comments:
        return None
    rest = list(zip(part.steps, part.positions.keys, strict=True))[done + 1 :]
    if not line_goes_on:
        talk = list(takewhile(lambda each: _is_talk(each[0]), rest))
        rest[: len(talk)] = [each for each in talk if news(each[0])]
        shared = len(line.steps) - 1
    steps, keys = [step for step, _ in rest], [key for _, key in rest]
    if line_goes_on and set(keys) != {line.keys[shared]}:
        return _Line(line.steps[: shared + 1] + steps, line.keys[: shared + 1] + keys)
    # Dice alone contradict nothing that followed, so they are slipped in and never branch.
    line.steps[shared + 1 : shared + 1] = steps
    line.keys[shared + 1 : shared + 1] = keys
    return None


def _is_talk(step: ev.Step) -> bool:
    return all(isinstance(event, ev.Said) for event in step)


def _words(step: ev.Step) -> list[tuple[str, str]]:
    return [(event.author, event.text) for event in step if isinstance(event, ev.Said)]


def _was_continued(line: _Line, branch: _Line) -> bool:
    pairs = enumerate(zip(line.steps, branch.steps, strict=False))
    fork = next((number for number, (ours, theirs) in pairs if ours != theirs), len(line.steps))
    return len({step[0].source.file for step in line.steps[fork:] if deeds(step)}) > 1
