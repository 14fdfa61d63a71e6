"""A title's map, as it stands in one game."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markupsafe import Markup

from hexreplay.render import hex_geometry, terrain
from hexreplay.render.figures import Crop
from hexreplay.render.svg import INK, PAPER, concat, outlined_text, path_data, tag, translate
from hexreplay_engine.model.hexes import XY, Grid, Hex, hexside
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.maps import Caption, Map
from hexreplay_engine.titledata.scans import Scan


def draw_map(game_map: Map, ground: MapState, outline: MapOutline) -> tuple[Markup, Markup, Markup]:
    """Draw a map's terrain, its landmarks and its names. The grid goes between them."""
    grid = ground.grid
    width, height = hex_geometry.sheet_size(grid)
    under = (
        tag("defs", terrain.patterns()),
        tag("rect", width=width, height=height, rx=6, fill=PAPER),
        *_features(ground, outline),
        _borders(ground, outline),
        *(_limit(grid, kind, sides) for kind, sides in outline.limits.items()),
    )
    landmarks = (
        mark
        for label, kinds in _landmarks_by_hex(game_map, outline).items()
        for mark in _side_by_side(kinds, *hex_geometry.centre(grid, label))
    )
    return concat(under), concat(landmarks), concat(_caption(grid, c) for c in game_map.captions)


@lru_cache(maxsize=16)
def draw_grid(grid: Grid, crop: Crop | None) -> tuple[Markup, Markup]:
    """Draw the lines and the numbers of the hexes that a crop shows."""
    left, top, width, height = crop or (0, 0, *hex_geometry.sheet_size(grid))
    rim = hex_geometry.SIDE
    shown = {
        label: (x, y)
        for label in grid.hexes
        for x, y in [hex_geometry.centre(grid, label)]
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
    width, height = hex_geometry.sheet_size(grid)
    *turn, left, top = (number * hex_geometry.SIDE for number in scan.onto(grid))
    matrix = " ".join(
        f"{n:.6f}" for n in (*turn, left + hex_geometry.MARGIN, top + hex_geometry.MARGIN)
    )
    size = {"width": scan.width, "height": scan.height, "preserveAspectRatio": "none"}
    clip = f"sheet-{width}-{height}"
    return concat(
        [
            tag("clipPath", tag("rect", width=width, height=height, rx=6), id=clip),
            tag("rect", width=width, height=height, rx=6, fill=PAPER),
            tag(
                "g",
                tag("image", href=href, transform=f"matrix({matrix})", **size),
                clip_path=f"url(#{clip})",
            ),
        ]
    )


def _borders(ground: MapState, outline: MapOutline) -> Markup:
    """Draw the borders between countries, but not where a canal or a ditch marks one."""
    grid, country = ground.grid, outline.countries
    sides = {
        hexside(label, other)
        for label in country
        for other in grid.neighbours[label]
        if country.get(other, country[label]) != country[label]
    } - (ground.having("canal") | ground.having("ditch"))
    return _limit(grid, "border", sorted(sides))


def _limit(grid: Grid, kind: str, sides: Sequence[str]) -> Markup:
    lines = hex_geometry.join_segments(hex_geometry.hexside_segment(grid, side) for side in sides)
    return (
        terrain.draw_line(kind, path_data(map(hex_geometry.smooth, lines))) if sides else Markup()
    )


def _landmarks(game_map: Map, outline: MapOutline) -> dict[str, Sequence[Hex]]:
    """Those that have a symbol, and the objectives that an owner marks."""
    return {**outline.sites} | {
        name: [where for where in mark.where.split() if "/" not in where]
        for name, mark in game_map.landmarks.items()
        if mark.where and (name in terrain.LANDMARKS or mark.open or not mark.rule)
    }


def _landmarks_by_hex(game_map: Map, outline: MapOutline) -> dict[Hex, list[str]]:
    found: dict[Hex, list[str]] = {}
    for kind, hexes in _landmarks(game_map, outline).items():
        for label in hexes:
            found.setdefault(label, []).append(kind)
    return found


def _side_by_side(kinds: Sequence[str], x: float, y: float) -> Iterator[Markup]:
    for place, kind in enumerate(kinds):
        yield terrain.draw_landmark(kind, x + 21 * (place - (len(kinds) - 1) / 2), y + 3)


def _kinds(ground: MapState, outline: MapOutline) -> dict[str, frozenset[str]]:
    """Each kind of terrain that is drawn, and where."""
    styled = (kind for kind in (*terrain.FILLS, *terrain.LINES) if kind in ground.chart)
    found = dict.fromkeys((*styled, *ground.chart), frozenset[str]())
    for kind in ground.chart:
        if drawn := outline.routes.get(kind, kind):
            found[drawn] |= ground.having(kind)
    return {kind: where for kind, where in found.items() if kind != "clear" and where}


def legend(game_map: Map, ground: MapState, outline: MapOutline) -> list[tuple[str, Markup]]:
    kinds = [
        (kind, terrain.draw_swatch(kind, ground.chart[kind])) for kind in _kinds(ground, outline)
    ]
    lines = [*["border"] * (len(set(outline.countries.values())) > 1), *outline.limits]
    kinds += [(kind, terrain.draw_swatch(kind, Terrain(hexside=True))) for kind in lines]
    marks = [
        (terrain.landmark_of(name).name, terrain.draw_swatch(name))
        for name in _landmarks(game_map, outline)
    ]
    return [(name[:1].upper() + name[1:], swatch) for name, swatch in (*kinds, *marks)]


def _features(ground: MapState, outline: MapOutline) -> Iterator[Markup]:
    """Rivers run under lakes, and roads over both."""
    chart, kinds = ground.chart, _kinds(ground, outline)
    for kind in sorted(kinds, key=lambda k: (chart[k].route, k == "lake", chart[k].hexside)):
        if kind not in terrain.SPANS:
            draw = _route if chart[kind].route else _river if chart[kind].hexside else _area
            yield draw(ground, kind, kinds[kind])
    for kind in terrain.SPANS:
        for side in sorted(ground.having(kind)):
            yield terrain.draw_span(kind, *hexside_crossing(ground.grid, side))


def _area(ground: MapState, kind: str, hexes: frozenset[str]) -> Markup:
    shape = hex_geometry.smooth_midpoints if len(hexes) > 3 else hex_geometry.smooth
    return terrain.draw_area(
        kind, path_data(map(shape, hex_geometry.outlines(ground.grid, hexes)), True)
    )


def _route(ground: MapState, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = hex_geometry.join_segments(
        hex_geometry.crossing_segment(grid, side) for side in hexsides
    )
    ends = Counter(label for side in hexsides for label in side.split("/"))
    beyond = {
        hex_geometry.centre(grid, label): _off_the_sheet(grid, hex_geometry.centre(grid, label))
        for label, count in ends.items()
        if count == 1 and grid.edges(label)
    }
    return terrain.draw_line(
        kind, path_data(hex_geometry.smooth_midpoints(_led_on(line, beyond)) for line in lines)
    )


def _river(ground: MapState, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = hex_geometry.join_segments(
        hex_geometry.hexside_segment(grid, side) for side in hexsides
    )
    ends = {end for line in lines for end in (line[0], line[-1])}
    shore = {
        c: hex_geometry.centre(grid, h)
        for h in sorted(ground.having("lake"))
        for c in hex_geometry.corners(grid, h)
    }
    rim = hex_geometry.edge_corners(grid)
    beyond = {
        end: shore.get(end) or _off_the_sheet(grid, end)
        for end in ends
        if end in shore or end in rim
    }
    return terrain.draw_line(
        kind, path_data(hex_geometry.smooth(_led_on(line, beyond)) for line in lines)
    )


def _led_on(line: list[XY], beyond: dict[XY, XY]) -> list[XY]:
    """A line carried on into the lake, or off the sheet, that it ends at."""
    return [*filter(None, [beyond.get(line[0])]), *line, *filter(None, [beyond.get(line[-1])])]


def _off_the_sheet(grid: Grid, point: XY) -> XY:
    (x, y), (width, height) = point, hex_geometry.sheet_size(grid)
    borders = ((x, 3.0), (x, height - 3), (3.0, y), (width - 3, y))
    return min(borders, key=lambda border: math.dist(border, point))


def hexside_crossing(grid: Grid, side: str) -> tuple[float, float, float]:
    """Return the middle of a hexside, and the direction across it."""
    (x1, y1), (x2, y2) = hex_geometry.crossing_segment(grid, side)
    return (x1 + x2) / 2, (y1 + y2) / 2, math.degrees(math.atan2(y2 - y1, x2 - x1))


def _caption(grid: Grid, each: Caption) -> Markup:
    point: XY = hex_geometry.centre(grid, each.hex)
    place = translate(point[0], point[1] + 8, each.angle)
    if each.style == "region":
        spaced = {"letter_spacing": 14, "font_weight": 300, "fill": "#7d7258"}
        return outlined_text(each.text.upper(), 30, "none", transform=place, **spaced)
    if each.style == "water":
        return outlined_text(
            each.text,
            17,
            "none",
            transform=place,
            fill="#28607f",
            font_style="italic",
            letter_spacing=1.5,
        )
    return outlined_text(each.text, 18, transform=place, font_weight=700)
