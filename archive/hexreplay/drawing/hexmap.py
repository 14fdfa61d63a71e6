"""A title's map, as it stands in one game."""

import math
from collections import Counter
from collections.abc import Iterator

from markupsafe import Markup

from hexreplay.drawing import shapes, terrain
from hexreplay.drawing.svg import INK, PAPER, at, caption, joined, path_data, tag
from hexreplay_engine.data.maps import Caption, Map
from hexreplay_engine.hexes import XY, Grid
from hexreplay_engine.rules.ground import Ground


def draw_map(game_map: Map, ground: Ground) -> Markup:
    grid = ground.grid
    width, height = shapes.sheet_size(grid)
    mesh = {side for label in grid.hexes for side in shapes.sides(grid, label)}
    numbers = (
        tag("text", label, x=x, y=y - 17)
        for label in grid.hexes
        for x, y in [shapes.centre(grid, label)]
    )
    return joined(
        [
            tag("defs", terrain.patterns()),
            tag("rect", width=width, height=height, rx=6, fill=PAPER),
            *_features(ground),
            tag(
                "path",
                d=path_data(sorted(mesh)),
                fill="none",
                stroke=INK,
                stroke_opacity="0.2",
                stroke_width="0.8",
            ),
            *(
                terrain.landmark(kind, x, y + 3)
                for kind in terrain.LANDMARKS
                if kind in game_map.landmarks
                for x, y in (shapes.centre(grid, label) for label in game_map.landmark(kind))
            ),
            tag(
                "g",
                *numbers,
                font_size=8.5,
                text_anchor="middle",
                fill="#5f553f",
                class_="hex-numbers",
            ),
            *(_caption(grid, each) for each in game_map.captions),
        ]
    )


def legend(game_map: Map, ground: Ground) -> list[tuple[str, Markup]]:
    kinds = [kind for kind in (*terrain.FILLS, *terrain.LINES, "bridge") if ground.having(kind)]
    names = {kind: kind.capitalize() for kind in kinds}
    names |= {
        kind: name for kind, (name, _) in terrain.LANDMARKS.items() if kind in game_map.landmarks
    }
    return [(name, terrain.swatch(kind)) for kind, name in names.items()]


def _features(ground: Ground) -> Iterator[Markup]:
    """Rivers run under lakes, and roads over both."""
    routes = [kind for kind in terrain.LINES if kind in ground.chart and ground.chart[kind].route]
    order = [*terrain.FILLS, *terrain.LINES]
    order.sort(key=lambda kind: (kind in routes, kind == "lake"))
    for kind in order:
        if places := ground.having(kind):
            draw = _area if kind in terrain.FILLS else _route if kind in routes else _river
            yield draw(ground, kind, places)
    for side in sorted(ground.having("bridge")):
        yield terrain.bridge(*crossing(ground.grid, side))


def _area(ground: Ground, kind: str, hexes: frozenset[str]) -> Markup:
    shape = shapes.eased if len(hexes) > 3 else shapes.smoothed
    return terrain.area(kind, path_data(map(shape, shapes.outlines(ground.grid, hexes)), True))


def _route(ground: Ground, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = shapes.chains(shapes.across(grid, side) for side in hexsides)
    ends = Counter(label for side in hexsides for label in side.split("/"))
    beyond = {
        shapes.centre(grid, label): _off_the_sheet(grid, shapes.centre(grid, label))
        for label, count in ends.items()
        if count == 1 and grid.edges(label)
    }
    return terrain.line(kind, path_data(shapes.eased(_led_on(line, beyond)) for line in lines))


def _river(ground: Ground, kind: str, hexsides: frozenset[str]) -> Markup:
    grid = ground.grid
    lines = shapes.chains(shapes.along(grid, side) for side in hexsides)
    ends = {end for line in lines for end in (line[0], line[-1])}
    shore = {
        c: shapes.centre(grid, h)
        for h in sorted(ground.having("lake"))
        for c in shapes.corners(grid, h)
    }
    rim = {corner for outline in shapes.outlines(grid, grid.hexes) for corner in outline}
    beyond = {
        end: shore.get(end) or _off_the_sheet(grid, end)
        for end in ends
        if end in shore or end in rim
    }
    return terrain.line(kind, path_data(shapes.smoothed(_led_on(line, beyond)) for line in lines))


def _led_on(line: list[XY], beyond: dict[XY, XY]) -> list[XY]:
    """A line carried on into the lake, or off the sheet, that it ends at."""
    return [*filter(None, [beyond.get(line[0])]), *line, *filter(None, [beyond.get(line[-1])])]


def _off_the_sheet(grid: Grid, point: XY) -> XY:
    (x, y), (width, height) = point, shapes.sheet_size(grid)
    borders = ((x, 3.0), (x, height - 3), (3.0, y), (width - 3, y))
    return min(borders, key=lambda border: math.dist(border, point))


def crossing(grid: Grid, side: str) -> tuple[float, float, float]:
    """The middle of a hexside, and the direction across it."""
    (x1, y1), (x2, y2) = shapes.across(grid, side)
    return (x1 + x2) / 2, (y1 + y2) / 2, math.degrees(math.atan2(y2 - y1, x2 - x1))


def _caption(grid: Grid, each: Caption) -> Markup:
    point: XY = shapes.centre(grid, each.hex)
    place = at(point[0], point[1] + 8, each.angle)
    if each.style == "region":
        spaced = {"letter_spacing": 14, "font_weight": 600, "opacity": "0.28"}
        return caption(each.text.upper(), 30, "none", transform=place, **spaced)
    if each.style == "water":
        return caption(
            each.text,
            17,
            "none",
            transform=place,
            fill="#28607f",
            font_style="italic",
            letter_spacing=1.5,
        )
    return caption(each.text, 18, transform=place, font_weight=700)
