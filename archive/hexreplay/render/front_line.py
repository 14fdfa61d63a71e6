"""The front line as points on a map, for a title's hexes or a module's."""

from collections.abc import Iterator

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry
from hexreplay.vassal.lattice import Cell
from hexreplay_engine.analysis.overlays import contested_edges, front_line
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Point

_AROUND = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def front_lines(view: InterpretedLine, step: int, map_name: str) -> tuple[list[list[XY]], float]:
    """Return each stretch of the front, and how much thicker than usual to draw it."""
    board = view.board(step)
    if grid := view.grid:
        sides = sorted(front_line(grid, [unit for unit in board.on_map() if unit.hex]))
        lines, scale = (
            hex_geometry.join_segments(hex_geometry.hexside_segment(grid, side) for side in sides),
            1.0,
        )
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
