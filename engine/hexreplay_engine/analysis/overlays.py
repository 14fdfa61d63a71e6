"""What can be laid over a position: the rules' own state at a step, and the front line."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

from hexreplay_engine.data.titles import Setting
from hexreplay_engine.events import Step
from hexreplay_engine.hexes import Grid, Hex, Hexside, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.play import Play
from hexreplay_engine.rules.registry import rulebook_of

REACH = 5
"""How many hexes away a unit still counts toward holding ground."""


class Cursor:
    """The rules' state at any step. It cannot be wound back, so going back begins again."""

    def __init__(self, setting: Setting, steps: Sequence[Step]) -> None:
        self._setting = setting
        self._steps = steps
        self._play: Play | None = None
        self._lock = Lock()

    @contextmanager
    def at(self, step: int) -> Iterator[Play]:
        with self._lock:
            play, self._play = self._play, None
            first = play.step + 1 if play and play.step <= step else 0
            if not play or not first:
                play = rulebook_of(self._setting.title).play(self._setting)
            for play.step in range(first, step + 1):
                for event in self._steps[play.step]:
                    play.apply(event)
            self._play = play
            yield play


def front(grid: Grid, units: Sequence[Piece]) -> set[Hexside]:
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
