"""Searches across a grid: cheapest paths, supply lines and retreats."""

import heapq
import math
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from hexreplay_engine.model.hexes import Grid, Hex

NextSteps: TypeAlias = Callable[[Hex], Iterable[tuple[Hex, float]]]
"""From a hex, each hex that can be entered next and what that costs."""


Leg: TypeAlias = tuple[Hex, Hex]


class LegCosts(dict[Leg, float]):
    """The cost of each step, worked out when it is first wanted. Infinite where there is none."""

    def __init__(self, grid: Grid, price: Callable[[Hex, Hex], float]) -> None:
        self._steps, self._price = grid.steps, price

    def __missing__(self, leg: Leg) -> float:
        if leg not in self._steps:
            return math.inf
        self[leg] = self._price(*leg)
        return self[leg]

    def total(self, hexes: Iterable[Hex]) -> float:
        return sum(map(self.__getitem__, pairwise(hexes)))


class Reach(NamedTuple):
    """The result of a search: each hex's cheapest cost, and the hex before it."""

    costs: dict[Hex, float]
    previous: dict[Hex, Hex]

    def path(self, goal: Hex) -> list[Hex]:
        """Return the path from the start to the goal, both included."""
        path = [goal]
        while path[-1] in self.previous:
            path.append(self.previous[path[-1]])
        return path[::-1]


def reach(
    starts: dict[Hex, float], steps: NextSteps, limit: float = math.inf, goal: Hex | None = None
) -> Reach:
    """The cheapest cost of every hex within a limit, stopping early once a goal is settled."""
    costs = {label: cost for label, cost in starts.items() if cost <= limit}
    previous: dict[Hex, Hex] = {}
    queue = sorted((cost, label) for label, cost in costs.items())
    while queue:
        spent, here = heapq.heappop(queue)
        if here == goal:
            break
        if spent > costs[here]:
            continue
        for there, cost in steps(here):
            total = spent + cost
            if total <= limit and total < costs.get(there, math.inf):
                costs[there], previous[there] = total, here
                heapq.heappush(queue, (total, there))
    return Reach(costs, previous)


def unavoidable(
    start: Hex, goal: Hex, steps: NextSteps, limit: float, among: Container[Hex]
) -> list[Hex]:
    """Return those of some hexes that every path within a limit crosses on its way to a goal."""

    def is_needed(label: Hex) -> bool:
        around = reach({start: 0}, lambda here: () if here == label else steps(here), limit, goal)
        return goal not in around.costs

    found = reach({start: 0}, steps, limit, goal)
    crossed = found.path(goal)[1:-1] if goal in found.costs else []
    return [label for label in crossed if label in among and is_needed(label)]


def retreats(
    grid: Grid, trail: list[Hex], length: int, allowed: Callable[[Hex, Hex], bool]
) -> Iterator[list[Hex]]:
    """Every way of extending a trail, each hex further from its first, as far as it can go.

    A retreat that reaches the full length has ``length + 1`` hexes; shorter ones are dead ends.
    """
    here = trail[-1]
    gone = grid.distance(trail[0], here)
    onward = [
        there
        for there in (grid.neighbours[here] if gone < length else ())
        if grid.distance(trail[0], there) > gone and allowed(here, there)
    ]
    if not onward:
        yield trail
    for there in onward:
        yield from retreats(grid, [*trail, there], length, allowed)
