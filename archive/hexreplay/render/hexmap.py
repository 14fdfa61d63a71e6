"""A title's map, as it stands in one game."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from hexreplay.render import hex_geometry, terrain
from hexreplay.render.figures import Crop
from hexreplay.render.hex_geometry import centre, sheet_size, smooth, smooth_midpoints
from hexreplay.render.svg import INK, concat, outlined_text, paper, path_data, tag, translate
from hexreplay_engine.model.hexes import XY, Grid, Hex, Hexside, hexside
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.maps import Caption, Map
from hexreplay_engine.titledata.scans import Scan


def draw_map(game_map: Map, ground: MapState, outline: MapOutline) -> tuple[Markup, Markup, Markup]:
    """Draw a map's terrain, its landmarks and its names. The grid goes between them."""
    grid = ground.grid
    under = [tag("defs", terrain.patterns()), paper(*sheet_size(grid)), *_features(ground, outline)]
    for kind, sides in (("border", _borders(ground, outline)), *outline.limits.items()):
        if lines := hex_geometry.hexside_lines(grid, sides):
            under.append(terrain.draw_line(kind, path_data(map(smooth, lines))))
    names = concat(_caption(grid, each) for each in game_map.captions)
    return concat(under), concat(_draw_landmarks(grid, _landmarks(game_map, outline))), names


def with_grid(layers: Sequence[Markup], grid: Grid, crop: Crop | None = None) -> Markup:
    """Put the layers that ``draw_map`` gives together with the grid."""
    (under, landmarks, names), (mesh, numbers) = layers, _draw_grid(grid, crop)
    return concat([under, mesh, landmarks, numbers, names])


@lru_cache(maxsize=16)
def _draw_grid(grid: Grid, crop: Crop | None) -> tuple[Markup, Markup]:
    """Draw the lines and the numbers of the hexes that a crop shows."""
    left, top, width, height = crop or (0, 0, *sheet_size(grid))
    rim = hex_geometry.SIDE
    shown = {
        label: (x, y)
        for label in grid.hexes
        for x, y in [centre(grid, label)]
        if -rim < x - left < width + rim and -rim < y - top < height + rim
    }
    mesh = path_data(sorted({side for label in shown for side in hex_geometry.sides(grid, label)}))
    # A hex that stands on its point is too narrow at the top for its number.
    rise = 17 if grid.first_number == "west-east" else 13
    numbers = (tag("text", label, x=x, y=y - rise) for label, (x, y) in shown.items())
    lettering = {"font_size": 8.5, "text_anchor": "middle", "fill": "#5f553f"}
    return (
        tag("path", d=mesh, fill="none", stroke=INK, stroke_opacity="0.2", stroke_width="0.8"),
        tag("g", *numbers, **lettering, class_="hex-numbers"),
    )


def draw_scan(grid: Grid, scan: Scan, href: str) -> Markup:
    """Draw a scan in the drawn grid's coordinates, so that all else is drawn alike."""
    (width, height), margin = sheet_size(grid), hex_geometry.MARGIN
    *turn, left, top = (number * hex_geometry.SIDE for number in scan.onto(grid))
    matrix = " ".join(f"{n:.6f}" for n in (*turn, left + margin, top + margin))
    size = {"width": scan.width, "height": scan.height, "preserveAspectRatio": "none"}
    image = tag("image", href=href, transform=f"matrix({matrix})", **size)
    name = f"sheet-{width}-{height}"
    clip = tag("clipPath", tag("rect", width=width, height=height, rx=6), id=name)
    return clip + paper(width, height) + tag("g", image, clip_path=f"url(#{name})")


def _borders(ground: MapState, outline: MapOutline) -> set[Hexside]:
    """Return the borders between countries, but not where a canal or a ditch marks one."""
    country = outline.countries
    return {
        hexside(label, other)
        for label in country
        for other in ground.grid.neighbours[label]
        if country.get(other, country[label]) != country[label]
    } - (ground.having("canal") | ground.having("ditch"))


def _landmarks(game_map: Map, outline: MapOutline) -> dict[str, Sequence[Hex]]:
    """Return the landmarks that have a symbol, and the objectives that an owner marks."""
    return {**outline.sites} | {
        name: [where for where in mark.where.split() if "/" not in where]
        for name, mark in game_map.landmarks.items()
        if mark.where and (name in terrain.LANDMARKS or mark.open or not mark.rule)
    }


def _kinds(ground: MapState, outline: MapOutline) -> dict[str, frozenset[str]]:
    """Return each kind of terrain that is drawn, and where."""
    styled = (kind for kind in (*terrain.FILLS, *terrain.LINES) if kind in ground.chart)
    found = dict.fromkeys((*styled, *ground.chart), frozenset[str]())
    for kind in ground.chart:
        if drawn := outline.routes.get(kind, kind):
            found[drawn] |= ground.having(kind)
    return {kind: where for kind, where in found.items() if kind != "clear" and where}


def _draw_landmarks(grid: Grid, landmarks: dict[str, Sequence[Hex]]) -> Iterator[Markup]:
    """Draw landmarks, side by side where a hex has several."""
    by_hex = defaultdict(list)
    for kind, hexes in landmarks.items():
        for label in hexes:
            by_hex[label].append(kind)
    for label, kinds in by_hex.items():
        x, y = centre(grid, label)
        for place, kind in enumerate(kinds):
            yield terrain.draw_landmark(kind, x + 21 * (place - (len(kinds) - 1) / 2), y + 3)


def legend(game_map: Map, ground: MapState, outline: MapOutline) -> list[tuple[str, Markup]]:
    """Return the name and a sample of each thing that a map shows."""
    kinds = [(kind, ground.chart[kind]) for kind in _kinds(ground, outline)]
    lines = [*["border"] * (len(set(outline.countries.values())) > 1), *outline.limits]
    kinds += [(kind, Terrain(hexside=True)) for kind in lines]
    found = [(kind, terrain.draw_swatch(kind, effect)) for kind, effect in kinds]
    for name in _landmarks(game_map, outline):
        found.append((terrain.landmark_of(name).name, terrain.draw_swatch(name)))
    return [(name[:1].upper() + name[1:], swatch) for name, swatch in found]


def _features(ground: MapState, outline: MapOutline) -> Iterator[Markup]:
    """Draw the terrain. Rivers run under lakes, and roads over both."""
    chart, kinds = ground.chart, _kinds(ground, outline)
    for kind in sorted(kinds, key=lambda k: (chart[k].route, k == "lake", chart[k].hexside)):
        if kind not in terrain.SPANS:
            draw = _route if chart[kind].route else _river if chart[kind].hexside else _area
            yield draw(ground, kind, kinds[kind])
    for kind in terrain.SPANS:
        for side in sorted(ground.having(kind)):
            yield terrain.draw_span(kind, *hexside_crossing(ground.grid, side))


def _area(ground: MapState, kind: str, hexes: frozenset[str]) -> Markup:
    lines = hex_geometry.outlines(ground.grid, hexes)
    shape = smooth_midpoints if len(hexes) > 3 else smooth
    return terrain.draw_area(kind, path_data(map(shape, lines), closed=True))


def _route(ground: MapState, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = hex_geometry.join_segments(hex_geometry.crossing_segment(grid, s) for s in hexsides)
    uses = Counter(label for side in hexsides for label in side.split("/"))
    ends = (centre(grid, label) for label in uses if uses[label] == 1 and grid.edges(label))
    beyond = {end: _off_the_sheet(grid, end) for end in ends}
    return terrain.draw_line(kind, path_data(smooth_midpoints(_led_on(e, beyond)) for e in lines))


def _river(ground: MapState, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = hex_geometry.hexside_lines(grid, hexsides)
    ends = {end for line in lines for end in (line[0], line[-1])}
    beyond = {end: _off_the_sheet(grid, end) for end in ends & hex_geometry.edge_corners(grid)}
    for lake in sorted(ground.having("lake")):
        beyond |= dict.fromkeys(hex_geometry.corners(grid, lake), centre(grid, lake))
    return terrain.draw_line(kind, path_data(smooth(_led_on(line, beyond)) for line in lines))


def _led_on(line: list[XY], beyond: dict[XY, XY]) -> list[XY]:
    """Return a line carried on into the lake, or off the sheet, that it ends at."""
    return [*filter(None, [beyond.get(line[0])]), *line, *filter(None, [beyond.get(line[-1])])]


def _off_the_sheet(grid: Grid, point: XY) -> XY:
    (x, y), (width, height) = point, sheet_size(grid)
    borders = ((x, 3.0), (x, height - 3), (3.0, y), (width - 3, y))
    return min(borders, key=lambda border: math.dist(border, point))


def hexside_crossing(grid: Grid, side: str) -> tuple[float, float, float]:
    """Return the middle of a hexside, and the direction across it."""
    (x1, y1), (x2, y2) = hex_geometry.crossing_segment(grid, side)
    return (x1 + x2) / 2, (y1 + y2) / 2, math.degrees(math.atan2(y2 - y1, x2 - x1))


def _caption(grid: Grid, caption: Caption) -> Markup:
    x, y = centre(grid, caption.hex)
    text, place = caption.text, translate(x, y + 8, caption.angle)
    if caption.style == "region":
        spaced = {"letter_spacing": 14, "font_weight": 300, "fill": "#7d7258"}
        return outlined_text(text.upper(), 30, "none", transform=place, **spaced)
    if caption.style == "water":
        italic = {"letter_spacing": 1.5, "font_style": "italic", "fill": "#28607f"}
        return outlined_text(text, 17, "none", transform=place, **italic)
    return outlined_text(text, 18, transform=place, font_weight=700)
