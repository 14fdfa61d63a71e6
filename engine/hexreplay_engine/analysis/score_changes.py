"""How a score changed: the points held at each step, and the largest swings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.analysis.game_stats import GameStats
from hexreplay_engine.referee.score import Goal, Points, Standing, VictoryLevels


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
    """Return each change in the points that are held, but not yet earned.

    With the points earned, these add up to each side's total at every step.
    """
    pairs = enumerate(zip([Standing(), *standings], standings, strict=False))
    return [
        line for step, (old, new) in pairs if old is not new for line in _changes(old, new, step)
    ]


LULL = 10
"""In a log that has no phases, this many quiet steps end a swing."""


class Swing(NamedTuple):
    """A net change over a run of steps, named by the step with the largest part in it."""

    first: int
    last: int
    step: int
    """The step that did most for it."""
    size: float
    """Above 0 if it favours the first side."""


def find_swings(changes: Mapping[int, float], told: GameStats) -> list[Swing]:
    """Return the net change over each player's turn, largest first, less what is soon undone."""
    runs: list[list[int]] = []
    for step in sorted(changes):
        before = runs[-1][-1] if runs else None
        if (
            before is None
            or (told.turns[before], told.phasing[before]) != (told.turns[step], told.phasing[step])
            or (not told.phasing[step] and step - before > LULL)
        ):
            runs.append([])
        runs[-1].append(step)
    found = []
    for run in runs:
        if size := round(sum(changes[step] for step in run), 9):
            _, step = max((changes[step] * size, step) for step in run)
            found.append(Swing(run[0], run[-1], step, size))
    return sorted(found, key=lambda swing: -abs(swing.size))


def _progress(goals: Sequence[Goal], side: str) -> Iterator[float]:
    for goal in goals:
        ahead = (goal.target - goal.value) if goal.at_most else (goal.value - goal.target)
        # Meeting a goal decides the game, so it counts as much again as the whole way there.
        yield (ahead / max(goal.target, 1) + goal.met) * (1 if goal.side == side else -1)


def advantage_measure(
    sides: Sequence[str], levels: VictoryLevels | None, final: Standing
) -> Callable[[Standing], float]:
    """Return a function for how well the first side stands, in the terms that decide the game."""

    def points(standing: Standing) -> tuple[float, float]:
        weights = {sides[0]: 1.0, sides[1]: 1.0}
        if levels and levels.measure != "lead":
            weights[levels.sides[1]] = levels.even if levels.measure == "ratio" else 0
        first, second = (weights[side] * standing.if_ended(side) for side in sides[:2])
        return first, second

    # Without some ballast, the first point of a game would be its greatest swing of ratio.
    ballast = sum(map(abs, points(final))) / 2 + 1

    def measure(standing: Standing) -> float:
        if standing.goals:
            return sum(_progress(standing.goals, sides[0]))
        first, second = points(standing)
        by_ratio = levels and levels.measure == "ratio"
        return (first - second) / (abs(first) + abs(second) + ballast if by_ratio else 1)

    return measure


def changes_by_step(
    standings: Sequence[Standing], measure: Callable[[Standing], float]
) -> dict[int, float]:
    """Return how much a measure of the standing changed, for each step at which it did."""
    pairs = enumerate(pairwise(standings), 1)
    moved = ((step, measure(now) - measure(then)) for step, (then, now) in pairs if now is not then)
    return {step: change for step, change in moved if change}
