"""A VASSAL board's grids and zones: where their cells lie, and what VASSAL calls each pixel."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

from hexreplay.vassal.expressions import fill_format
from hexreplay.vassal.grid_numbering import Axis
from hexreplay.vassal.lattice import Lattice
from hexreplay.vassal.traits import Box, float_or
from hexreplay_engine.model.hexes import XY

_PATCH = 128
"""The side, in pixels, of the squares for which nearby zones are remembered."""
Size: TypeAlias = tuple[float, float] | None
"""Of whatever owns a grid. None if that is not known."""


class Location(NamedTuple):
    """What VASSAL calls a point of a map."""

    name: str = ""
    """As VASSAL reports it."""
    hex: str | None = None
    zone: str = ""
    """The name of the zone or draw pile that holds the point."""


def element_class(element: Element) -> str:
    """Return an element's Java class, without its package."""
    return element.tag.rpartition(".")[2]


def descendants(element: Element, *kinds: str) -> Iterator[Element]:
    return (each for each in element.iter() if element_class(each) in kinds)


def number_attribute(element: Element, name: str, default: float) -> float:
    return float_or(element.get(name, ""), default)


def int_attribute(element: Element, name: str, default: int) -> int:
    return int(number_attribute(element, name, default))


def bool_attribute(element: Element, name: str, default: bool = False) -> bool:
    return element.get(name, str(default).lower()) == "true"


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)


def _spacing(grid: Element, name: str, default: float) -> float:
    value = number_attribute(grid, name, default)
    return value if value >= 1 else default


class Numbering:
    """How a grid's columns and rows are written."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.staggered = bool_attribute(element, "stagger", True)
        self.descends = bool_attribute(element, "hDescend"), bool_attribute(element, "vDescend")
        self.oblique = element_class(element).startswith("Oblique")
        self._across, self._down = map(self._writer, "hv")

    def _writer(self, name: str) -> Callable[[int], str]:
        letters = self.element.get(f"{name}Type", "N").startswith("A")
        axis = Axis(1, int_attribute(self.element, f"{name}Off", 1), letters)
        digits = min(int_attribute(self.element, f"{name}Leading", 1) + 1, 20)
        return cache(partial(axis.text, digits=digits))

    def label(self, column: int, row: int) -> str:
        parts = self._across(column), self._down(row)
        backward = self.element.get("first", "H").startswith("V")
        return self.element.get("sep", "").join(parts[::-1] if backward else parts)

    def name(self, column: int, row: int) -> str:
        """The label as reports word it."""
        label, across, down = self.label(column, row), self._across(column), self._down(row)
        template = self.element.get("locationFormat", "$gridLocation$")
        return fill_format(template, label, gridLocation=label, column=across, row=down)


class CellGrid:
    """Hexes or squares. A cell is a raw column and row, counted from the grid's origin."""

    dx: float
    dy: float

    def __init__(self, element: Element, size: Size) -> None:
        self.element = element
        self._width, self._height = size or (0.0, 0.0)
        found = (Numbering(each) for each in element.iter() if each.tag.endswith("GridNumbering"))
        # Counting from the far edge needs to know where that is.
        self.numbering = next((each for each in found if size or not any(each.descends)), None)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        raise NotImplementedError

    def centre(self, column: int, row: int) -> XY:
        raise NotImplementedError

    def edges(self, column: int, row: int) -> list[XY]:
        """Return the half of a cell's outline that it draws. Its neighbours draw the rest."""
        raise NotImplementedError

    def numbered(self, numbering: Numbering, column: int, row: int) -> tuple[int, int]:
        """Return a cell's column and row as the numbering counts them."""
        raise NotImplementedError

    def cells(self, box: Box) -> tuple[range, range]:
        """Return the columns and rows that cover a box."""
        (left, top), (right, bottom) = self.cell(*box[:2]), self.cell(*box[2:])
        return range(left - 1, right + 2), range(top - 1, bottom + 2)

    def snapped(self, x: float, y: float) -> XY:
        """Return the centre of the nearest cell."""
        column, row = self.cell(x, y)
        around = (self.centre(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return min(around, key=lambda centre: math.dist(centre, (x, y)))

    def locate(self, x: int, y: int) -> Location:
        if not (numbering := self.numbering):
            return Location()
        cell = self.numbered(numbering, *self.cell(x, y))
        is_hex = isinstance(self, HexGrid)
        return Location(numbering.name(*cell), numbering.label(*cell) if is_hex else None)


class HexGrid(CellGrid):
    def __init__(self, element: Element, size: Size) -> None:
        super().__init__(element, size)
        self.dy = _spacing(element, "dy", 64)
        self.dx = _spacing(element, "dx", self.dy * math.sqrt(3) / 2)
        origin = number_attribute(element, "x0", 0), number_attribute(element, "y0", 32)
        self.lattice = Lattice(self.dx, self.dy, *origin, bool_attribute(element, "sideways"))

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """Return a pixel's cell. VASSAL cuts the plane into rectangles here, not hexagons."""
        u, v = (y, x) if self.lattice.sideways else (x, y)
        column = _nearest((u - self.lattice.u0) / self.dx)
        return column, _nearest((v - self.lattice.v0 - column % 2 * self.dy / 2) / self.dy)

    def centre(self, column: int, row: int) -> XY:
        return self.lattice.centre(column, row)

    def edges(self, column: int, row: int) -> list[XY]:
        return self.lattice.corners(column, row)[2:]

    def numbered(self, numbering: Numbering, column: int, row: int) -> tuple[int, int]:
        odd, turned = column % 2, -1 if self.lattice.sideways else 1
        # Height goes with dx and width with dy whichever way the grid lies. Modules rely on it.
        counts = _nearest(self._width / self.dy), _nearest(self._height / self.dx)
        columns, rows = counts[::turned]
        column_flips, row_flips = numbering.descends[::turned]
        column, row = columns - column if column_flips else column, rows - row if row_flips else row
        if numbering.staggered and odd:
            row += -1 if row_flips else 1
        if numbering.oblique:
            row += math.trunc(column / 2) if numbering.staggered else 1 - math.trunc(column / 2)
        return column, row


class SquareGrid(CellGrid):
    def __init__(self, element: Element, size: Size) -> None:
        super().__init__(element, size)
        self.dx, self.dy = _spacing(element, "dx", 48), _spacing(element, "dy", 48)
        self._left, self._top = (number_attribute(element, name, 24) for name in ("x0", "y0"))

    def cell(self, x: float, y: float) -> tuple[int, int]:
        return _nearest((x - self._left) / self.dx), math.trunc((y - self._top) / self.dy + 0.5)

    def centre(self, column: int, row: int) -> XY:
        return self._left + column * self.dx, self._top + row * self.dy

    def edges(self, column: int, row: int) -> list[XY]:
        x, y = self.centre(column, row)
        return [(x + i * self.dx / 2, y + j * self.dy / 2) for i, j in ((-1, 1), (-1, -1), (1, -1))]

    def numbered(self, numbering: Numbering, column: int, row: int) -> tuple[int, int]:
        column_flips, row_flips = numbering.descends
        return (
            _nearest(self._width / self.dx) - column if column_flips else column,
            _nearest(self._height / self.dy) - row if row_flips else row,
        )


def _origin(region: Element) -> XY:
    return number_attribute(region, "originx", 0), number_attribute(region, "originy", 0)


class RegionGrid:
    """Named points, to the nearest of which a piece snaps."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.regions = {_origin(e): e.get("name", "") for e in descendants(element, "Region")}

    def snapped(self, x: float, y: float) -> XY:
        return min(self.regions, key=lambda spot: math.dist(spot, (x, y)), default=(x, y))

    def locate(self, x: int, y: int) -> Location:
        return Location(self.regions.get(self.snapped(x, y), ""))


BoardGrid: TypeAlias = CellGrid | RegionGrid


def _own_grid(owner: Element, size: Size) -> BoardGrid | None:
    for each in owner:
        match element_class(each):
            case "HexGrid":
                return HexGrid(each, size)
            case "SquareGrid":
                return SquareGrid(each, size)
            case "RegionGrid":
                return RegionGrid(each)
    return None


def _corners(zone: Element) -> list[tuple[int, int]]:
    pairs = re.findall(r"(-?[0-9]{1,9}),\s*(-?[0-9]{1,9})", zone.get("path", ""))
    return [(int(x), int(y)) for x, y in pairs] or [(0, 0)]


def zone_and_region_points(board: Element) -> list[tuple[int, int]]:
    """Return the corners of a board's zones, and its regions."""
    regions = map(_origin, descendants(board, "Region"))
    corners = (corner for zone in descendants(board, "Zone") for corner in _corners(zone))
    return [*corners, *((int(x) + 1, int(y) + 1) for x, y in regions)]


class Zone:
    """A named polygon of a board, which may have a grid of its own."""

    def __init__(self, element: Element, background: BoardGrid | None) -> None:
        self.corners = corners = _corners(element)
        self._edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        xs, ys = zip(*corners, strict=True)
        self.box: Box = (min(xs), min(ys), max(xs), max(ys))
        size = (max(xs) - min(xs), max(ys) - min(ys))
        inherits = bool_attribute(element, "useParentGrid")
        self.grid = background if inherits else _own_grid(element, size)
        self.name, self._template = element.get("name", ""), element.get("locationFormat", "$name$")

    def may_reach(self, column: int, row: int) -> bool:
        """Whether the zone's bounding box touches a square of the lookup grid."""
        left, top, right, bottom = (side // _PATCH for side in self.box)
        return left <= column <= right and top <= row <= bottom

    def holds(self, x: int, y: int) -> bool:
        left, top, right, bottom = self.box
        if not (left <= x <= right and top <= y <= bottom):
            return False
        crossings = sum(
            x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
            for (x1, y1), (x2, y2) in self._edges
            if (y1 > y) != (y2 > y)
        )
        return crossings % 2 == 1

    def locate(self, x: int, y: int) -> Location:
        inner, name = self.grid.locate(x, y) if self.grid else Location(), self.name
        text = fill_format(self._template, inner.name or name, name=name, gridLocation=inner.name)
        return Location(text, inner.hex, name)


class Locator:
    """A board's zones and grids, read once. Pixels are the board's own, as is the size."""

    def __init__(self, board: Element, size: Size) -> None:
        zoned = next(descendants(board, "ZonedGrid"), None)
        self.background = _own_grid(board if zoned is None else zoned, size)
        zones = () if zoned is None else descendants(zoned, "Zone")
        self.zones = [Zone(each, self.background) for each in zones]
        self._nearby: dict[tuple[int, int], list[Zone]] = {}

    def zone_at(self, x: int, y: int) -> Zone | None:
        patch = (x // _PATCH, y // _PATCH)
        if patch not in self._nearby:
            self._nearby[patch] = [zone for zone in self.zones if zone.may_reach(*patch)]
        return next((zone for zone in self._nearby[patch] if zone.holds(x, y)), None)

    def grid_at(self, x: int, y: int) -> BoardGrid | None:
        return zone.grid if (zone := self.zone_at(x, y)) else self.background

    def locate(self, x: int, y: int) -> Location:
        found = self.zone_at(x, y) or self.background
        return found.locate(x, y) if found else Location()
