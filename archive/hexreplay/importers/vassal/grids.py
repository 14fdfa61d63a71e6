"""From a pixel of a VASSAL board to the label that VASSAL would give it."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

MOST_LINES = 30_000
_PATCH = 128
"""The side, in pixels, of the squares for which nearby zones are remembered."""


class Location(NamedTuple):
    name: str = ""
    """As VASSAL reports it."""
    hex: str | None = None
    zone: str = ""
    """The name of the zone or draw pile that holds the point."""


def kind(element: Element) -> str:
    """Elements are named after Java classes."""
    return element.tag.rpartition(".")[2]


def descendants(element: Element, *kinds: str) -> Iterator[Element]:
    return (each for each in element.iter() if kind(each) in kinds)


def number(element: Element, name: str, default: float) -> float:
    try:
        value = float(element.get(name, ""))
    except ValueError:
        return default
    return value if abs(value) < 2**31 else default


def _flag(element: Element, name: str, default: bool = False) -> bool:
    return element.get(name, str(default).lower()) == "true"


def _nearest(value: float) -> int:
    return math.floor(value + 0.5)


def formatted(template: str, fallback: str, /, **values: str) -> str:
    if template.startswith("{"):
        return fallback  # A script, which is never run.
    return re.sub(r"\$(\w+)\$", lambda key: values.get(key[1], ""), template)


def _part(numbering: Element, axis: str, index: int) -> str:
    value = index + int(number(numbering, f"{axis}Off", 1))
    size = abs(value)
    if numbering.get(f"{axis}Type", "N").startswith("A"):
        text = chr(ord("A") + size % 26) * min(size // 26 + 1, 20)
    else:
        text = str(size).zfill(min(int(number(numbering, f"{axis}Leading", 1)) + 1, 20))
    return f"-{text}" if value < 0 else text


def _labelled(numbering: Element, column: int, row: int) -> tuple[str, str]:
    """The name that reports use, and the plain label."""
    across, down = _part(numbering, "h", column), _part(numbering, "v", row)
    parts = (down, across) if numbering.get("first", "H").startswith("V") else (across, down)
    label = numbering.get("sep", "").join(parts)
    template = numbering.get("locationFormat", "$gridLocation$")
    return formatted(template, label, gridLocation=label, column=across, row=down), label


def _spacing(grid: Element, name: str, default: float) -> float:
    value = number(grid, name, default)
    return value if value >= 1 else default


def _in_hexes(grid: Element, x: int, y: int, width: float, height: float) -> Location:
    numbering = next(descendants(grid, "HexGridNumbering", "ObliqueHexGridNumbering"), None)
    if numbering is None:
        return Location()
    dy = _spacing(grid, "dy", 64)
    dx = _spacing(grid, "dx", dy * math.sqrt(3) / 2)
    sideways = _flag(grid, "sideways")
    u, v = (y, x) if sideways else (x, y)
    column = raw = _nearest((u - number(grid, "x0", 0)) / dx)
    row = _nearest((v - number(grid, "y0", 32) - raw % 2 * dy / 2) / dy)
    # Height goes with dx and width with dy whichever way the grid lies. Modules rely on it.
    tall, wide = _nearest(height / dx), _nearest(width / dy)
    if _flag(numbering, "vDescend" if sideways else "hDescend"):
        column = (tall if sideways else wide) - column
    if row_flips := _flag(numbering, "hDescend" if sideways else "vDescend"):
        row = (wide if sideways else tall) - row
    stagger = _flag(numbering, "stagger", True)
    if stagger and raw % 2:
        row += -1 if row_flips else 1
    if kind(numbering).startswith("Oblique"):
        row += math.trunc(column / 2) if stagger else 1 - math.trunc(column / 2)
    return Location(*_labelled(numbering, column, row))


def _in_squares(grid: Element, x: int, y: int, width: float, height: float) -> Location:
    numbering = next(descendants(grid, "SquareGridNumbering"), None)
    if numbering is None:
        return Location()
    dx, dy = _spacing(grid, "dx", 48), _spacing(grid, "dy", 48)
    column = _nearest((x - number(grid, "x0", 24)) / dx)
    row = math.trunc((y - number(grid, "y0", 24)) / dy + 0.5)
    if _flag(numbering, "hDescend"):
        column = _nearest(width / dx) - column
    if _flag(numbering, "vDescend"):
        row = _nearest(height / dy) - row
    return Location(_labelled(numbering, column, row)[0])


def _in_regions(regions: list[tuple[float, float, str]], x: int, y: int) -> Location:
    distances = [((x - across) ** 2 + (y - down) ** 2, name) for across, down, name in regions]
    return Location(min(distances)[1]) if distances else Location()


def _own_grid(owner: Element, width: float, height: float) -> Callable[[int, int], Location]:
    for grid in owner:
        match kind(grid):
            case "HexGrid":
                return partial(_in_hexes, grid, width=width, height=height)
            case "SquareGrid":
                return partial(_in_squares, grid, width=width, height=height)
            case "RegionGrid":
                regions = [
                    (number(each, "originx", 0), number(each, "originy", 0), each.get("name", ""))
                    for each in descendants(grid, "Region")
                ]
                return partial(_in_regions, regions)
    return lambda x, y: Location()


class _Zone:
    def __init__(self, zone: Element, background: Callable[[int, int], Location]) -> None:
        pairs = re.findall(r"(-?[0-9]{1,9}),\s*(-?[0-9]{1,9})", zone.get("path", ""))
        corners = [(int(x), int(y)) for x, y in pairs] or [(0, 0)]
        self._edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        xs, ys = zip(*corners, strict=True)
        self._left, self._right, self._top, self._bottom = min(xs), max(xs), min(ys), max(ys)
        size = (self._right - self._left, self._bottom - self._top)
        self._grid = background if _flag(zone, "useParentGrid") else _own_grid(zone, *size)
        self._name, self._template = zone.get("name", ""), zone.get("locationFormat", "$name$")

    def may_reach(self, column: int, row: int) -> bool:
        return bool(
            self._left // _PATCH <= column <= self._right // _PATCH
            and self._top // _PATCH <= row <= self._bottom // _PATCH
        )

    def holds(self, x: int, y: int) -> bool:
        if not (self._left <= x <= self._right and self._top <= y <= self._bottom):
            return False
        crossings = sum(
            x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
            for (x1, y1), (x2, y2) in self._edges
            if (y1 > y) != (y2 > y)
        )
        return crossings % 2 == 1

    def locate(self, x: int, y: int) -> Location:
        inner, name = self._grid(x, y), self._name
        text = formatted(self._template, inner.name or name, name=name, gridLocation=inner.name)
        return Location(text, inner.hex, name)


class Locator:
    """A board's zones and grids, read once. Pixels are the board's own, as is the size."""

    def __init__(self, board: Element, width: float, height: float) -> None:
        zoned = next(descendants(board, "ZonedGrid"), None)
        self._background = _own_grid(board if zoned is None else zoned, width, height)
        zones = () if zoned is None else descendants(zoned, "Zone")
        self._zones = [_Zone(each, self._background) for each in zones]
        self._nearby: dict[tuple[int, int], list[_Zone]] = {}

    def locate(self, x: int, y: int) -> Location:
        patch = (x // _PATCH, y // _PATCH)
        if patch not in self._nearby:
            self._nearby[patch] = [zone for zone in self._zones if zone.may_reach(*patch)]
        for zone in self._nearby[patch]:
            if zone.holds(x, y):
                return zone.locate(x, y)
        return self._background(x, y)


def locate(board: Element, x: int, y: int, width: float, height: float) -> Location:
    """For a single pixel. For many, keep a Locator."""
    return Locator(board, width, height).locate(x, y)


def ruling(grid: Element, width: int, height: int) -> list[list[tuple[float, float]]]:
    """The lines of a square or hex grid, in board pixels; none if there would be too many."""
    if kind(grid) == "SquareGrid":
        dx, dy = _spacing(grid, "dx", 48), _spacing(grid, "dy", 48)
        if width / dx + height / dy > MOST_LINES:
            return []
        left, top = (number(grid, "x0", 24) + dx / 2) % dx, (number(grid, "y0", 24) + dy / 2) % dy
        xs = (left + n * dx for n in range(int((width - left) / dx) + 1))
        ys = (top + n * dy for n in range(int((height - top) / dy) + 1))
        upright = [[(x, 0.0), (x, float(height))] for x in xs]
        return upright + [[(0.0, y), (float(width), y)] for y in ys]
    if kind(grid) != "HexGrid":
        return []
    dy = _spacing(grid, "dy", 64)
    dx = _spacing(grid, "dx", dy * math.sqrt(3) / 2)
    sideways = _flag(grid, "sideways")
    long, short = (height, width) if sideways else (width, height)
    if long / dx * short / dy > MOST_LINES:
        return []
    # Each hex draws its left and top sides; its neighbours draw the rest.
    outline = ((-dx / 3, dy / 2), (-2 * dx / 3, 0), (-dx / 3, -dy / 2), (dx / 3, -dy / 2))
    u0, v0 = number(grid, "x0", 0) % (2 * dx), number(grid, "y0", 32) % dy
    centres = (
        (u0 + column * dx, v0 + row * dy + column % 2 * dy / 2)
        for column in range(-2, int(long / dx) + 2)
        for row in range(-1, int(short / dy) + 2)
    )
    return [
        [(v + dv, u + du) if sideways else (u + du, v + dv) for du, dv in outline]
        for u, v in centres
        if -dx < u < long + dx
    ]
