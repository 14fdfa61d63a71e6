"""Hex grids: labels, neighbours, distances and where a hex lies on the page."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, TypeAlias

Hex: TypeAlias = str
"""A label as printed on the map: ``1811`` or ``25.15``."""

Hexside: TypeAlias = str
"""Two labels in order, with a slash between them: ``1011/1012``."""

Edge: TypeAlias = Literal["north", "south", "east", "west"]
XY: TypeAlias = tuple[float, float]

LABEL = r"\d\d\.?\d\d"
_HALF_HEIGHT = math.sqrt(3) / 2


def hexside(one: Hex, other: Hex) -> Hexside:
    """Return the name of the side between two hexes, the same in either order."""
    return f"{one}/{other}" if one < other else f"{other}/{one}"


def coordinates(label: Hex) -> tuple[int, int]:
    """Return the column and row of a hex's label."""
    return int(label[:2]), int(label[-2:])


@dataclass(frozen=True)
class Grid:
    """A rectangle of hexes numbered from 1. A "column" is all hexes that share a first number."""

    columns: int
    rows: int
    stagger: Literal["even", "odd"] = "even"
    """Which columns lie half a hex further along than their neighbours."""
    labels: Literal["plain", "dotted"] = "plain"
    first_number: Literal["west-east", "north-south"] = "west-east"
    ragged: bool = False
    """The printed map may end the shifted columns one row early, so that row is an edge too."""

    def label(self, column: int, row: int) -> Hex:
        return f"{column:02}{'.' if self.labels == 'dotted' else ''}{row:02}"

    def find(self, text: str) -> Hex | None:
        """The hex that a label in either style names, if it is on this grid."""
        if text in self.neighbours:
            return text
        if not re.fullmatch(LABEL, text):
            return None
        label = self.label(*coordinates(text))
        return label if label in self.neighbours else None

    @cached_property
    def hexes(self) -> tuple[Hex, ...]:
        return tuple(
            self.label(column, row)
            for column in range(1, self.columns + 1)
            for row in range(1, self.rows + 1)
        )

    def _shifted(self, column: int) -> bool:
        return column % 2 == (0 if self.stagger == "even" else 1)

    def around(self, label: Hex) -> tuple[Hex | None, ...]:
        """The six directions, from the previous row round by the next column; None is off map."""
        column, row = coordinates(label)
        upper = row if self._shifted(column) else row - 1
        ring = (
            (column, row - 1),
            (column + 1, upper),
            (column + 1, upper + 1),
            (column, row + 1),
            (column - 1, upper + 1),
            (column - 1, upper),
        )
        return tuple(
            self.label(c, r) if 1 <= c <= self.columns and 1 <= r <= self.rows else None
            for c, r in ring
        )

    @cached_property
    def neighbours(self) -> dict[Hex, tuple[Hex, ...]]:
        return {label: tuple(filter(None, self.around(label))) for label in self.hexes}

    @cached_property
    def _axial(self) -> dict[Hex, tuple[int, int]]:
        lead = 1 if self.stagger == "even" else 0
        pairs = ((label, *coordinates(label)) for label in self.hexes)
        return {label: (column, row - (column + lead) // 2) for label, column, row in pairs}

    @cached_property
    def steps(self) -> frozenset[tuple[Hex, Hex]]:
        """Each pair of hexes that touch, in both orders."""
        return frozenset((one, other) for one in self.hexes for other in self.neighbours[one])

    def distance(self, one: Hex, other: Hex) -> int:
        (q1, r1), (q2, r2) = self._axial[one], self._axial[other]
        across, along = q1 - q2, r1 - r2
        return (abs(across) + abs(along) + abs(across + along)) // 2

    def nearest(self, label: Hex, others: Iterable[Hex]) -> float:
        """The distance to the closest of several hexes; infinite if there are none."""
        least = math.inf
        for other in others:
            if (distance := self.distance(label, other)) < least:
                least = distance
        return least

    def edges(self, label: Hex) -> set[Edge]:
        column, row = coordinates(label)
        last_row = self.rows - 1 if self.ragged and self._shifted(column) else self.rows
        names: tuple[Edge, ...] = ("west", "east", "north", "south")
        if self.first_number == "north-south":
            names = ("north", "south", "west", "east")
        touches = (column == 1, column == self.columns, row == 1, row >= last_row)
        return {name for name, touched in zip(names, touches, strict=True) if touched}

    def restaggered(self) -> "Grid":
        return _restaggered(self)

    def _oriented(self, across: float, along: float) -> XY:
        return (across, along) if self.first_number == "west-east" else (along, across)

    def centre(self, label: Hex) -> XY:
        """Measured in hexsides from the grid's top left corner."""
        column, row = coordinates(label)
        return self._oriented(
            1.5 * column - 0.5, _HALF_HEIGHT * (2 * row - 1 + self._shifted(column))
        )

    def corners(self, label: Hex) -> list[XY]:
        x, y = self.centre(label)
        angles = (math.radians(60 * corner) for corner in range(6))
        offsets = (self._oriented(math.cos(angle), math.sin(angle)) for angle in angles)
        return [(x + dx, y + dy) for dx, dy in offsets]

    @property
    def size(self) -> XY:
        return self._oriented(1.5 * self.columns + 0.5, _HALF_HEIGHT * (2 * self.rows + 1))


@cache
def _restaggered(grid: Grid) -> Grid:
    return replace(grid, stagger="odd" if grid.stagger == "even" else "even")
