"""Lays hexes on the page: a title's grid on a module's map, and the front line on either."""

import math
from collections.abc import Iterable, Iterator
from statistics import StatisticsError, linear_regression, median, mode
from typing import NamedTuple

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry
from hexreplay.render.surfaces import Surface
from hexreplay.vassal.lattice import Cell
from hexreplay_engine.analysis.overlays import contested_edges, front_line
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY, Grid, Hex
from hexreplay_engine.model.pieces import Point

_AROUND = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


class GridPlacement(NamedTuple):
    """A title's hex grid, with the scale and offset that lay it on a map."""

    map: str
    grid: Grid
    scale: XY = (1, 1)
    origin: XY = (0, 0)

    def laid(self, points: Iterable[XY]) -> list[XY]:
        """Convert points from the coordinates of the title's own sheet to the map's."""
        (across, down), (left, top) = self.scale, self.origin
        return [(left + across * x, top + down * y) for x, y in points]

    def centre(self, label: Hex) -> XY:
        return self.laid([hex_geometry.centre(self.grid, label)])[0]


def place_grid(view: InterpretedLine, surface: Surface) -> GridPlacement | None:
    """Return where a title's hexes lie. On a module's map they are fitted to the hexes that pieces
    have stood in: None if those do not fix it."""
    if not view.setup:
        return None
    grid = view.setup.map.grid
    if view.grid:
        return GridPlacement(surface.maps[0], grid)
    spots = {
        label: spot
        for text, place in view.names_index.hexes.items()
        if (label := grid.find(text)) and (spot := surface.spot(place))
    }
    if not spots:
        return None
    name = mode(spot.map for spot in spots.values())
    known = {label: (spot.x, spot.y) for label, spot in spots.items() if spot.map == name}

    def error(plane: GridPlacement) -> float:
        return median(math.dist(plane.centre(label), point) for label, point in known.items())

    try:
        best = min((_fitted(name, each, known) for each in (grid, grid.restaggered())), key=error)
    except StatisticsError:
        return None
    return best if error(best) < hex_geometry.SIDE * abs(best.scale[0]) / 2 else None


def _fitted(name: str, grid: Grid, known: dict[Hex, XY]) -> GridPlacement:
    centres = [hex_geometry.centre(grid, label) for label in known]
    across, down = (
        linear_regression([each[axis] for each in centres], [each[axis] for each in known.values()])
        for axis in (0, 1)
    )
    return GridPlacement(name, grid, (across.slope, down.slope), (across.intercept, down.intercept))


def front_lines(view: InterpretedLine, step: int, map_name: str) -> tuple[list[list[XY]], float]:
    """Return each stretch of the front, and how much thicker than usual to draw it."""
    board = view.board(step)
    if grid := view.grid:
        sides = front_line(grid, [unit for unit in board.on_map() if unit.hex])
        lines, scale = hex_geometry.hexside_lines(grid, sides), 1.0
    else:
        edges = list(_module_edges(view, board, map_name))
        lines = hex_geometry.join_segments(edge for edge, _ in edges)
        # A module's map is busier than a title's, and is mostly seen from further away.
        scale = 2.5 * edges[0][1] / (hex_geometry.SIDE * 3**0.5) if edges else 1.0
    return [hex_geometry.smooth_midpoints(line) for line in lines], scale


def _neighbours(cell: Cell) -> list[Cell]:
    return [(cell[0] + columns, cell[1] + rows) for columns, rows in _AROUND]


def _module_edges(
    view: InterpretedLine, board: Board, map_name: str
) -> Iterator[tuple[tuple[XY, XY], float]]:
    """Yield each hexside of the front, with the hexes' spacing. Hexes count from any one unit."""
    units = [
        (place, side, lattice)
        for piece in board.on_map()
        if isinstance(place := piece.place, Point) and place.map == map_name
        if (side := view.labels.side(piece)) and view.interpreter.holds_ground(piece, board)
        if (lattice := view.interpreter.lattice_at(place, board))
    ]
    if not units:
        return
    origin, _, lattice = units[0]
    cells = [(lattice.offset(at.x - origin.x, at.y - origin.y), side) for at, side, _ in units]

    def corner(*three: Cell) -> XY:
        x, y = lattice.pixels(*(sum(cell[axis] for cell in three) / 3 for axis in (0, 1)))
        return round(origin.x + x, 1), round(origin.y + y, 1)

    for one, other in sorted(contested_edges(_neighbours, cells)):
        first, second = sorted(set(_neighbours(one)) & set(_neighbours(other)))
        yield (corner(one, other, first), corner(one, other, second)), lattice.dy
