"""What can be laid over a position: the rules' own state at a step, and the front line."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

from hexreplay_engine.model.events import Step
from hexreplay_engine.model.hexes import Grid, Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

REACH = 5
"""How many hexes away a unit still counts toward holding ground."""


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


def front_line(grid: Grid, units: Sequence[Piece]) -> set[Hexside]:
    """The hexsides between ground that different sides hold. A unit's hold fades with distance."""
    holds: dict[Hex, Tally[str]] = {}
    for unit in units:
        ring, seen = {unit.hex}, {unit.hex}
        for distance in range(REACH + 1):
            for label in ring:
                holds.setdefault(label, Tally())[unit.side] += 3 ** (REACH - distance)
            ring = {other for label in ring for other in grid.neighbours[label]} - seen
            seen |= ring
    holder = {label: max(sorted(sides), key=sides.__getitem__) for label, sides in holds.items()}
    holder |= {unit.hex: unit.side for unit in units}
    return {
        hexside(label, other)
        for label, side in holder.items()
        for other in grid.neighbours[label]
        if holder.get(other, side) != side
    }
