"""Where a title's hexes lie on the page: on its own sheet, or on a VASSAL module's map."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import StatisticsError, linear_regression, median
from typing import NamedTuple

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry
from hexreplay.render.surfaces import Surface
from hexreplay_engine.model.hexes import XY, Grid, Hex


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
    name = Counter(spot.map for spot in spots.values()).most_common(1)[0][0]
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
