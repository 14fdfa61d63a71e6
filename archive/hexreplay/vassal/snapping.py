"""Where VASSAL would put a piece that is dropped on a board."""

import math

from hexreplay.vassal.lattice import Lattice
from hexreplay.vassal.maps import Panels
from hexreplay.vassal.module import Module
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Point


def snap_point(module: Module, panels: Panels, point: Point) -> Point:
    """Return where a dropped piece snaps to, or the point itself where there is no grid."""
    game_map = module.maps.get(point.map)
    if not game_map or not (board := game_map.board_at(panels, point.x, point.y)):
        return point
    x, y = board.turned(point.x - board.x, point.y - board.y)
    grid = game_map.locator(board).grid_at(x, y)
    if not grid or grid.element.get("snapTo", grid.element.get("snapto")) == "false":
        return point
    x, y = board.turned(*map(round, grid.snapped(x, y)))
    return Point(point.map, board.x + x, board.y + y)


def nearest_centre(lattice: Lattice, x: float, y: float) -> XY:
    u, v = (y, x) if lattice.sideways else (x, y)
    column, row = round((u - lattice.u0) / lattice.dx), round((v - lattice.v0) / lattice.dy)
    around = (lattice.centre(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
    return min(around, key=lambda centre: math.dist(centre, (x, y)))
