"""Sets of hexes as the bits of an integer, so that a line is traced over a whole map at once.

Hexes are numbered so that a step in any one direction shifts every bit by the same amount.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TypeAlias

from hexreplay_engine.model.hexes import Grid, Hex, coordinates

HexSet: TypeAlias = int
StepMasks: TypeAlias = Sequence[HexSet]
"""For each of the six directions, the hexes from which a step may be taken that way."""


class HexSets:
    """Operations on one grid's sets of hexes, each set being the bits of an integer."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # A spare row between columns keeps a shift from wrapping round.
        height, lead = grid.rows + 2, grid.stagger == "even"
        index = {
            label: column * height + row - (column + lead) // 2
            for label in grid.hexes
            for column, row in [coordinates(label)]
        }
        self._labels = {at: label for label, at in index.items()}
        self.bit = {label: 1 << at for label, at in index.items()}
        self._shifts = (-1, height - 1, height, 1, 1 - height, -height)
        self.every = self.of(grid.hexes)
        self.rim = self.of(label for label in grid.hexes if grid.edges(label))
        self.anywhere: StepMasks = [self.every & _shifted(self.every, -by) for by in self._shifts]

    def of(self, labels: Iterable[Hex]) -> HexSet:
        found, bit = 0, self.bit
        for label in labels:
            found |= bit.get(label, 0)
        return found

    def labels(self, hexes: HexSet) -> Iterator[Hex]:
        while hexes:
            lowest = hexes & -hexes
            yield self._labels[lowest.bit_length() - 1]
            hexes ^= lowest

    def priced(
        self, special: Iterable[Hex], price: Callable[[Hex, Hex], int | None]
    ) -> dict[int, StepMasks]:
        """The ways at each price. A step costs 1 unless it touches one of the special hexes."""
        odd = self.of(special)
        odd |= self.spread(odd)
        ways = {1: [way & ~odd for way in self.anywhere]}
        for here in self.labels(odd):
            for direction, there in enumerate(self.grid.around(here)):
                if there and (cost := price(here, there)):
                    ways.setdefault(cost, [0] * 6)[direction] |= self.bit[here]
        return dict(ways)

    def between(self, ones: HexSet, others: HexSet) -> StepMasks:
        """The steps from one set into another, either way."""
        return [ones & _shifted(others, -by) | others & _shifted(ones, -by) for by in self._shifts]

    def spread(self, hexes: HexSet, ways: StepMasks | None = None) -> HexSet:
        """Where one step leads."""
        found = 0
        for way, by in zip(ways or self.anywhere, self._shifts, strict=True):
            found |= (hexes & way) << by if by > 0 else (hexes & way) >> -by
        return found

    def leading_to(self, hexes: HexSet, ways: StepMasks) -> HexSet:
        """Return the hexes from which one step leads into a set."""
        found = 0
        for way, by in zip(ways, self._shifts, strict=True):
            found |= (hexes >> by if by > 0 else hexes << -by) & way
        return found

    def flood(self, starts: HexSet, through: HexSet, ways: StepMasks | None = None) -> HexSet:
        """The starts, and every hex that a line of any length can be traced to from them."""
        north, north_east, south_east, south, south_west, north_west = ways or self.anywhere
        _, rising, falling, *_ = self._shifts
        left, front = through & ~starts, starts
        while front:
            front = left & (
                (front & north) >> 1
                | (front & south) << 1
                | (front & north_east) << rising
                | (front & south_west) >> rising
                | (front & south_east) << falling
                | (front & north_west) >> falling
            )
            left ^= front
        return starts | (through & ~left)

    def rings(
        self, goals: HexSet, through: HexSet, ways: Mapping[int, StepMasks]
    ) -> Iterator[HexSet]:
        """The hexes from which a goal can be reached for 0 points, then for 1, and so on."""
        rings, left = [goals], through & ~goals
        while any(rings[-max(ways) :]):
            yield rings[-1]
            ring = 0
            for cost, way in ways.items():
                if cost <= len(rings) and rings[-cost]:
                    ring |= self.leading_to(rings[-cost], way)
            rings.append(ring & left)
            left &= ~ring


def _shifted(hexes: HexSet, by: int) -> HexSet:
    return hexes << by if by > 0 else hexes >> -by


def without(ways: StepMasks, closed: StepMasks) -> StepMasks:
    """Return the steps of ``ways`` that are not closed."""
    return [way & ~shut for way, shut in zip(ways, closed, strict=True)]


@cache
def hex_sets(grid: Grid) -> HexSets:
    """Return a grid's ``HexSets``, which is built once."""
    return HexSets(grid)
