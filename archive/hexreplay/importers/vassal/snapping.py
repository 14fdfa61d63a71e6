"""Where VASSAL would put a piece that is dropped on a board."""

import math
from xml.etree.ElementTree import Element

from hexreplay.importers.vassal.grids import descendants, kind, number
from hexreplay.importers.vassal.lattice import Lattice
from hexreplay.importers.vassal.module import Module
from hexreplay_engine.model.events import Panel
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Point

_GRIDS = ("HexGrid", "SquareGrid", "RegionGrid")


def snapped(module: Module, panels: tuple[Panel, ...] | None, point: Point) -> Point:
    """The point itself where there is no grid."""
    for board in module.layout(point.map, panels):
        x, y = float(point.x - board.x), float(point.y - board.y)
        if not (0 <= x < board.width and 0 <= y < board.height):
            continue
        grid = _grid(board.element, module.locate(point.map, panels, point.x, point.y).zone)
        if grid is None or grid.get("snapTo", grid.get("snapto")) == "false":
            break
        if board.reversed:
            x, y = _centre(grid, board.width - x, board.height - y)
            x, y = board.width - x, board.height - y
        else:
            x, y = _centre(grid, x, y)
        return Point(point.map, board.x + round(x), board.y + round(y))
    return point


def nearest_centre(lattice: Lattice, x: float, y: float) -> XY:
    u, v = (y, x) if lattice.sideways else (x, y)
    column, row = round((u - lattice.u0) / lattice.dx), round((v - lattice.v0) / lattice.dy)
    around = (lattice.centre(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
    return min(around, key=lambda centre: math.dist(centre, (x, y)))


def _grid(board: Element, zone: str) -> Element | None:
    owner = next(descendants(board, "ZonedGrid"), board)
    zones = (each for each in descendants(owner, "Zone") if zone and each.get("name") == zone)
    inner = next(zones, owner)
    owner = owner if inner.get("useParentGrid") == "true" else inner
    return next((each for each in owner if kind(each) in _GRIDS), None)


def _centre(grid: Element, x: float, y: float) -> XY:
    if kind(grid) == "RegionGrid":
        regions = descendants(grid, "Region")
        spots = ((number(each, "originx", 0), number(each, "originy", 0)) for each in regions)
        return min(spots, key=lambda spot: math.dist(spot, (x, y)), default=(x, y))
    if kind(grid) == "SquareGrid":
        dx, dy = (max(number(grid, name, 48), 1) for name in ("dx", "dy"))
        return x - math.remainder(x - number(grid, "x0", 24), dx), y - math.remainder(
            y - number(grid, "y0", 24), dy
        )
    dy = max(number(grid, "dy", 64), 1)
    dx = max(number(grid, "dx", dy * math.sqrt(3) / 2), 1)
    origin = (number(grid, "x0", 0), number(grid, "y0", 32))
    return nearest_centre(Lattice(dx, dy, *origin, grid.get("sideways") == "true"), x, y)
