"""How the points that are held, but not yet earned, came and went.

A standing lists every point that was earned, with its step. Of the rest it has only those that
count at that moment, so their changes are found by comparing each standing with the last.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from hexreplay_engine.rules.score import Points, Standing


def _held(standing: Standing) -> Counter[Points]:
    return Counter(each for each in standing.points if each.step is None and each.points)


def _subject(points: Points) -> tuple[str, str, str]:
    """The same for two lines that differ only in a count at their start, or in an aside."""
    return points.side, points.rule, re.sub(r"^[\d,]+|e?s\b| \(.*\)$", "", points.reason)


def _changes(before: Standing, after: Standing, step: int) -> Iterator[Points]:
    gone = list((_held(before) - _held(after)).elements())
    earned = {(each.side, each.reason) for each in after.points if each.step == step}
    for new in (_held(after) - _held(before)).elements():
        if old := next((each for each in gone if _subject(each) == _subject(new)), None):
            gone.remove(old)
            new = new._replace(points=new.points - old.points, reason=f"Now {new.reason}")
        if new.points:
            yield new._replace(step=step)
    for old in gone:
        fate = "Now earned" if (old.side, old.reason) in earned else "No longer"
        yield old._replace(points=-old.points, reason=f"{fate}: {old.reason}", step=step)


def held_point_changes(standings: Sequence[Standing]) -> list[Points]:
    """With the points earned, these add up to each side's total at every step."""
    pairs = enumerate(zip([Standing(), *standings], standings, strict=False))
    return [
        line for step, (old, new) in pairs if old is not new for line in _changes(old, new, step)
    ]
