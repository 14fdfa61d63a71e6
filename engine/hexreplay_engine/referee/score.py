"""Victory points and progress, each traced to its rule."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from hexreplay_engine.model import events as ev


class Points(NamedTuple):
    """Victory points for one side, with their rule and reason."""

    side: str
    points: int
    rule: str
    reason: str
    step: int | None = None
    """When they were earned; None for points that only count if the game ends as it stands."""
    estimated: bool = False


def is_unsure(event: ev.Event) -> bool:
    """Whether an event was derived from data that is not trusted, so its points are estimates."""
    return bool(event.derived and not event.derived.trusted)


class Goal(NamedTuple):
    """Progress toward a victory that is a condition and not a sum of points."""

    side: str
    name: str
    value: int
    target: int
    rule: str
    estimated: bool
    at_most: bool = False
    """The value must come down to the target, not up to it."""

    @property
    def met(self) -> bool:
        return self.value <= self.target if self.at_most else self.value >= self.target


class Standing(NamedTuple):
    """How the game would be judged if it ended now."""

    points: tuple[Points, ...] = ()
    goals: tuple[Goal, ...] = ()
    verdict: str = ""
    handicap: int = 0
    """Added to the first side's lead before its level is read."""

    def earned(self, side: str) -> int:
        earned_points = (each for each in self.points if each.step is not None)
        return sum(each.points for each in earned_points if each.side == side)

    def if_ended(self, side: str) -> int:
        return sum(each.points for each in self.points if each.side == side)

    def estimated(self, side: str) -> bool:
        figures: tuple[Points | Goal, ...] = (*self.points, *self.goals)
        return any(each.estimated for each in figures if each.side == side)


class VictoryLevel(NamedTuple):
    """One level of victory."""

    name: str
    winner: str
    """Empty for a draw."""


class VictoryLevels(NamedTuple):
    """How a scenario's points become a result. The verdict itself is the standing's."""

    rule: str
    measure: Literal["ratio", "lead", "total"]
    """Of the first side's points: to the second's, over the second's, or alone."""
    sides: tuple[str, str]
    bands: tuple[VictoryLevel, ...]
    """From the worst for the first side to the best."""
    edges: tuple[float, ...]
    """The measure between each band and the next."""
    even: float
    """The measure at which neither side is winning."""
    names: Mapping[str, tuple[str, str]] = {}
    """What the rulebook makes of a side's points earned, and of its total if the game ended. A
    figure with an empty name means nothing, and is not drawn."""

    def verdict(self, totals: Mapping[str, int], handicap: int = 0) -> str:
        """Return the level for a lead or a total. An edge belongs to the band above it."""
        own, other = map(totals.__getitem__, self.sides)
        measure = own + handicap - other * (self.measure == "lead")
        return self.bands[bisect_right(self.edges, measure)].name


def graded(
    loser: str,
    winner: str,
    margins: Sequence[str],
    name: str = "{side} {margin}",
    draw: bool = False,
) -> tuple[VictoryLevel, ...]:
    """Return the bands from one side's greatest victory to the other's. ``margins`` rise."""
    worst, best = (
        [VictoryLevel(name.format(side=side, margin=each), side) for each in margins]
        for side in (loser, winner)
    )
    return (*reversed(worst), *[VictoryLevel("Draw", "")] * draw, *best)
