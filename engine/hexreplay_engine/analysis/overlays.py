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

    A unit's hold fades with distance.
    """
    holds: dict[_Cell, Tally[str]] = defaultdict(Tally)
    for (start, side), count in Tally(units).items():
        ring, seen = {start}, {start}
        for distance in range(REACH + 1):
            for cell in ring:
                holds[cell][side] += count * 3 ** (REACH - distance)
            ring = {other for cell in ring for other in neighbours(cell)} - seen
            seen |= ring
    holder = {cell: max(sorted(sides), key=sides.__getitem__) for cell, sides in holds.items()}
    holder |= dict(units)
    return {
        (cell, other)
        for cell, side in holder.items()
        for other in neighbours(cell)
        if holder.get(other, side) > side
    }


def front_line(grid: Grid, units: Sequence[Piece]) -> set[Hexside]:
    """Return the hexsides between ground that different sides hold."""
    edges = contested_edges(grid.neighbours.__getitem__, [(unit.hex, unit.side) for unit in units])
    return {hexside(*edge) for edge in edges}
