"""What can be laid over a position: the rules' own state at a step, and the front line."""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import TypeVar

from hexreplay_engine.model.events import Step
from hexreplay_engine.model.hexes import Grid, Hexside, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

REACH = 5
"""How many hexes away a unit still counts toward holding ground."""

_Cell = TypeVar("_Cell", bound=Hashable)


class StateCursor:
    """The rules' state at any step. It cannot be wound back, so going back begins again."""

    def __init__(self, setup: GameSetup, steps: Sequence[Step]) -> None:
        self._setup = setup
        self._steps = steps
        self._state: GameState | None = None
        self._lock = Lock()

    @contextmanager
    def at(self, step: int) -> Iterator[GameState]:
        with self._lock:
            state, self._state = self._state, None
            first = state.step + 1 if state and state.step <= step else 0
            if not state or not first:
                state = rulebook_of(self._setup.title).new_state(self._setup)
            for state.step in range(first, step + 1):
                for event in self._steps[state.step]:
                    state.apply(event)
            self._state = state
            yield state


def contested_edges(
    neighbours: Callable[[_Cell], Iterable[_Cell]], units: Sequence[tuple[_Cell, str]]
) -> set[tuple[_Cell, _Cell]]:
    """Return the pairs of cells that different sides hold, from each unit's cell and side.

    A unit's hold fades with distance. The front ends a hex or so past the units on its flanks,
    since nothing says whether the ground beyond them is land, sea or the map's margin.
    """
    holds: dict[_Cell, Tally[str]] = defaultdict(Tally)
    nearest: dict[_Cell, int] = {}
    for (start, side), count in Tally(units).items():
        ring, seen = {start}, {start}
        for distance in range(REACH + 1):
            for cell in ring:
                holds[cell][side] += count * 3 ** (REACH - distance)
                nearest[cell] = min(distance, nearest.get(cell, distance))
            ring = {other for cell in ring for other in neighbours(cell)} - seen
            seen |= ring
    holder = {cell: max(sorted(sides), key=sides.__getitem__) for cell, sides in holds.items()}
    holder |= dict(units)
    distances = {
        (cell, other): min(nearest[cell], nearest[other])
        for cell, side in holder.items()
        for other in neighbours(cell)
        if holder.get(other, side) > side
    }
    closest = min(distances.values(), default=0)
    remote = {edge for edge, distance in distances.items() if distance > closest + 1}
    return _without_loose_ends(set(distances), remote, neighbours)


def _without_loose_ends(
    edges: set[tuple[_Cell, _Cell]],
    remote: set[tuple[_Cell, _Cell]],
    neighbours: Callable[[_Cell], Iterable[_Cell]],
) -> set[tuple[_Cell, _Cell]]:
    """Shorten each stretch while it ends in a remote edge. The grid's own edge is no loose end."""
    corners = {
        (one, other): [
            frozenset((one, other, third)) for third in {*neighbours(one)} & {*neighbours(other)}
        ]
        for one, other in edges
    }
    while True:
        meeting = Tally(corner for edge in edges for corner in corners[edge])
        loose = {edge for edge in remote & edges if 1 in map(meeting.get, corners[edge])}
        if not loose:
            return edges
        edges = edges - loose


def front_line(grid: Grid, units: Sequence[Piece]) -> set[Hexside]:
    """Return the hexsides between ground that different sides hold."""
    edges = contested_edges(grid.neighbours.__getitem__, [(unit.hex, unit.side) for unit in units])
    return {hexside(*edge) for edge in edges}
