"""The few steps that moved a game most. Steps of one swing are named once, by the largest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.analysis.chronicle import Chronicle
from hexreplay_engine.rules.score import Goal, Levels, Standing

LULL = 10
"""In a log that has no phases, this many quiet steps end a swing."""


class Swing(NamedTuple):
    first: int
    last: int
    step: int
    """The step that did most for it."""
    size: float
    """Above 0 if it favours the first side."""


def swings(changes: Mapping[int, float], told: Chronicle) -> list[Swing]:
    """The net change over each player's turn, largest first. What is soon undone is no swing."""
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


def advantage(
    sides: Sequence[str], levels: Levels | None, final: Standing
) -> Callable[[Standing], float]:
    """How well the first side stands, in the terms that decide the game."""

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


def changes_in(
    standings: Sequence[Standing], measure: Callable[[Standing], float]
) -> dict[int, float]:
    pairs = enumerate(pairwise(standings), 1)
    moved = ((step, measure(now) - measure(then)) for step, (then, now) in pairs if now is not then)
    return {step: change for step, change in moved if change}
