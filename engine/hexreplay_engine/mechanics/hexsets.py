"""Sets of hexes as the bits of an integer, so that a line is traced over a whole map at once.

Hexes are numbered so that a step in any one direction shifts every bit by the same amount.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TypeAlias

from hexreplay_engine.model.hexes import Grid, Hex, Hexside, coordinates
from hexreplay_engine.model.pieces import Piece, Place
from hexreplay_engine.referee.map_state import MapState

HexSet: TypeAlias = int
StepMasks: TypeAlias = tuple[HexSet, ...]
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
        self._slopes = self._shifts[1:3]
        self.every, self.disc = self.of(grid.hexes), cache(self._disc)
        self.rim = self.of(label for label in grid.hexes if grid.edges(label))
        self.anywhere: StepMasks = tuple(
            self.every & _shifted(self.every, -by) for by in self._shifts
        )

    def of(self, labels: Iterable[Place]) -> HexSet:
        """Return some hexes as a set. Any place that is not on the grid is left out."""
        found, bit = 0, self.bit
        for label in labels:
            if label in bit:
                found |= bit[label]
        return found

    def held_by(self, units: Iterable[Piece]) -> HexSet:
        """Return the hexes that some units stand in."""
        return self.of([unit.hex for unit in units])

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
        return {cost: tuple(way) for cost, way in ways.items()}

    def between(self, ones: HexSet, others: HexSet) -> StepMasks:
        """The steps from one set into another, either way."""
        return tuple(
            ones & _shifted(others, -by) | others & _shifted(ones, -by) for by in self._shifts
        )

    def across(self, hexsides: Iterable[Hexside]) -> StepMasks:
        """The steps that cross some hexsides, either way."""
        ways = [0] * 6
        for one, other in (side.split("/") for side in hexsides):
            for here, there in ((one, other), (other, one)):
                if there in (around := self.grid.around(here)):
                    ways[around.index(there)] |= self.bit[here]
        return tuple(ways)

    def reversed(self, ways: StepMasks) -> StepMasks:
        """Return some steps, each taken the other way."""
        return tuple(_shifted(ways[at - 3], -by) for at, by in enumerate(self._shifts))

    def spread(self, hexes: HexSet, ways: StepMasks | None = None) -> HexSet:
        """Where one step leads."""
        north, north_east, south_east, south, south_west, north_west = ways or self.anywhere
        rising, falling = self._slopes
        return (
            (hexes & north) >> 1
            | (hexes & south) << 1
            | (hexes & north_east) << rising
            | (hexes & south_west) >> rising
            | (hexes & south_east) << falling
            | (hexes & north_west) >> falling
        )

    def leading_to(self, hexes: HexSet, ways: StepMasks) -> HexSet:
        """Return the hexes from which one step leads into a set."""
        north, north_east, south_east, south, south_west, north_west = ways
        rising, falling = self._slopes
        return (
            hexes << 1 & north
            | hexes >> 1 & south
            | hexes >> rising & north_east
            | hexes << rising & south_west
            | hexes >> falling & south_east
            | hexes << falling & north_west
        )

    def within(
        self, starts: HexSet, length: int | None, through: HexSet, ways: StepMasks
    ) -> HexSet:
        """The starts, and every hex that a line of some length, or of any, reaches from them."""
        if length is None:
            return self.flood(starts, through, ways)
        for _ in range(length):
            if starts == (starts := starts | self.spread(starts, ways) & through):
                break
        return starts

    def _disc(self, label: Hex, radius: int | None) -> HexSet:
        """Return the hexes within a distance of one; with no distance, all."""
        return self.within(self.bit[label], radius, self.every, self.anywhere)

    def flood(self, starts: HexSet, through: HexSet, ways: StepMasks | None = None) -> HexSet:
        """The starts, and every hex that a line of any length can be traced to from them."""
        return starts | through & self.surveyed(starts, through, ways)

    def surveyed(self, starts: HexSet, through: HexSet, ways: StepMasks | None) -> HexSet:
        """The hexes that a flood reaches, and those that stop it."""
        seen = front = starts
        while front:
            before, seen = seen, seen | self.spread(front, ways)
            front = (seen ^ before) & through
        return seen

    def rings(
        self, goals: HexSet, through: HexSet, ways: Mapping[int, StepMasks]
    ) -> Iterator[HexSet]:
        """The hexes from which a goal can be reached for 0 points, then for 1, and so on."""
        rings, left, dearest = [goals], through & ~goals, max(ways)
        while any(rings[-dearest:]):
            yield rings[-1]
            ring = 0
            for cost, way in ways.items():
                if cost <= len(rings) and rings[-cost]:
                    ring |= self.leading_to(rings[-cost], way)
            rings.append(ring & left)
            left ^= rings[-1]

    def distances(
        self, goals: HexSet, through: HexSet, ways: Mapping[int, StepMasks]
    ) -> dict[Hex, int]:
        """Return the points that it costs to reach a goal, from each hex that can."""
        rings = enumerate(self.rings(goals, through, ways))
        return {label: far for far, ring in rings for label in self.labels(ring)}


def _shifted(hexes: HexSet, by: int) -> HexSet:
    return hexes << by if by > 0 else hexes >> -by


def without(ways: StepMasks, closed: StepMasks) -> StepMasks:
    """Return the steps of ``ways`` that are not closed."""
    return tuple(way & ~shut for way, shut in zip(ways, closed, strict=True))


def either(ways: StepMasks, others: StepMasks) -> StepMasks:
    """Return the steps that are in one or the other."""
    return tuple(way | other for way, other in zip(ways, others, strict=True))


@cache
def hex_sets(grid: Grid) -> HexSets:
    """Return a grid's ``HexSets``, which is built once."""
    return HexSets(grid)


def across(ground: MapState, *kinds: str) -> StepMasks:
    """Return the steps that cross some kinds of hexside."""
    sides = (side for kind in kinds for side in ground.having(kind))
    return ground.compiled(("across", *kinds), lambda _: hex_sets(ground.grid).across(sides))


def passable(ground: MapState) -> StepMasks:
    """Return the steps that no prohibited ground bars."""
    return ground.compiled("passable", _passable)


def _passable(ground: MapState) -> StepMasks:
    sets = hex_sets(ground.grid)
    return sets.priced(ground.barriers(), lambda *step: not ground.prohibited(*step))[1]
