"""Draws a title's map, shaded where the fighting has been."""

from collections.abc import Mapping

from markupsafe import Markup

from hexreplay.render import hex_geometry, hexmap
from hexreplay.render.svg import INK, path_data, tag
from hexreplay_engine.model.hexes import XY, Grid, Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import GameSetup, Title
from hexreplay_engine.titles.registry import rulebook_of

LEAST_VIEW = (1400, 800)
HEAT = "#c8321e"


def _view_box(points: list[XY], grid: Grid) -> str:
    """Return a view box that holds the points, with enough of the map to tell where they are."""
    box = []
    for axis, limit in enumerate(hex_geometry.sheet_size(grid)):
        values = [point[axis] for point in points] or [0, limit]
        span = min(max(max(values) - min(values) + 4 * hex_geometry.SIDE, LEAST_VIEW[axis]), limit)
        box.append((min(max((min(values) + max(values) - span) / 2, 0), limit - span), span))
    (left, width), (top, height) = box
    return f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"


def draw_heat(title: Title, scenario: Scenario, heat: Mapping[Hex, int], label: str) -> Markup:
    """Return an SVG of the map, each hex the redder for a higher count."""
    ground = MapState(title.map, title.terrain)
    outline = rulebook_of(title).outline(GameSetup(title, scenario, title.map), ground)
    grid, most, known = ground.grid, max(heat.values(), default=1), set(ground.grid.hexes)
    hexes = (
        tag(
            "path",
            tag("title", f"{where}: {count}"),
            d=path_data([hex_geometry.corners(grid, where)], closed=True),
            fill_opacity=f"{0.12 + 0.76 * count / most:.2f}",
        )
        for where, count in heat.items()
        if where in known
    )
    return tag(
        "svg",
        hexmap.draw_map(title.map, ground, outline),
        tag("g", *hexes, fill=HEAT, stroke=INK, stroke_opacity="0.3", class_="heat"),
        viewBox=_view_box(
            [hex_geometry.centre(grid, where) for where in heat if where in known], grid
        ),
        role="img",
        aria_label=label,
    )
