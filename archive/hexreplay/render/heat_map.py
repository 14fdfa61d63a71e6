"""Draws a title's map, shaded where the fighting has been."""

from collections.abc import Mapping

from markupsafe import Markup

from hexreplay.render import hexmap
from hexreplay.render.hex_geometry import SIDE, centre, corners, sheet_size
from hexreplay.render.surfaces import Spot, bounds, crop_around
from hexreplay.render.svg import INK, format_view_box, path_data, tag
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import GameSetup, Title
from hexreplay_engine.titles.registry import rulebook_of

LEAST_VIEW = (1400, 800)
HEAT = "#c8321e"


def draw_heat(title: Title, scenario: Scenario, heat: Mapping[Hex, int], label: str) -> Markup:
    """Return an SVG of the map, each hex the redder for a higher count."""
    ground = MapState(title.map, title.terrain)
    outline = rulebook_of(title).outline(GameSetup(title, scenario, title.map), ground)
    grid, most, hexes, spots = ground.grid, max(heat.values(), default=1), [], []
    for where in filter(grid.neighbours.__contains__, heat):
        shape = path_data([corners(grid, where)], closed=True)
        tip, depth = tag("title", f"{where}: {heat[where]}"), 0.12 + 0.76 * heat[where] / most
        hexes.append(tag("path", tip, d=shape, fill_opacity=f"{depth:.2f}"))
        spots.append(Spot("", *centre(grid, where)))
    box = bounds(spots, 2 * SIDE) if spots else (0, 0, *sheet_size(grid))
    crop = format_view_box(crop_around(box, sheet_size(grid), LEAST_VIEW))
    body = hexmap.with_grid(hexmap.draw_map(title.map, ground, outline), grid)
    body += tag("g", *hexes, fill=HEAT, stroke=INK, stroke_opacity="0.3", class_="heat")
    return tag("svg", body, viewBox=crop, role="img", aria_label=label)
