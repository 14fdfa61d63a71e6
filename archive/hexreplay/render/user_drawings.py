"""What annotators draw on the map: arrows, circles, shaded hexes, front lines and labels."""

import math
from collections.abc import Iterable
from dataclasses import replace

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry, step_marks
from hexreplay.render.counters import SIZE
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import HALO, ROUND, concat, outlined_text, path_data, stroke, tag
from hexreplay.store.records import Shape
from hexreplay_engine.model.hexes import XY, Hex
from hexreplay_engine.model.pieces import Point

COLOURS = {
    "red": "#cf2318",
    "blue": "#1559c7",
    "green": "#117a3c",
    "gold": "#b97800",
    "black": "#1c1a16",
}


def draw_haloed_line(outline: str, colour: str, width: float, dashes: str | None = None) -> Markup:
    """Draw a line that can be followed over any ground."""
    halo = stroke(outline, HALO, width + 4, opacity="0.7", **ROUND)
    return halo + stroke(outline, colour, width, dashes, **ROUND)


def spots_of(shape: Shape, view: InterpretedLine, surface: Surface) -> list[Spot]:
    def spot(place: Hex | Point) -> Spot | None:
        if isinstance(place, Point):
            return Spot(place.map, place.x, place.y)
        known = view.names_index.hexes.get(place)
        return surface.spot(known) if known else None

    return list(filter(None, map(spot, shape.places)))


def draw_shapes(
    drawn: Iterable[Shape], view: InterpretedLine, surface: Surface, map_name: str
) -> Markup:
    """Draw the shapes that lie on one map. Shading goes beneath lines, and lines beneath words."""
    order = ("hexes", "front", "circle", "arrow", "label")
    shapes = sorted(drawn, key=lambda shape: order.index(shape.kind))
    return concat(draw_shape(shape, view, surface, map_name) for shape in shapes)


def draw_shape(shape: Shape, view: InterpretedLine, surface: Surface, map_name: str) -> Markup:
    spots = [spot for spot in spots_of(shape, view, surface) if spot.map == map_name]
    points: list[XY] = [(spot.x, spot.y) for spot in spots]
    if len(points) < (2 if shape.kind in ("arrow", "front") else 1):
        return Markup()
    colour, (x, y) = COLOURS[shape.colour], points[0]
    match shape.kind:
        case "arrow":
            curve = [Spot(map_name, *point) for point in hex_geometry.smooth(points)]
            # The last stretch stays straight and long, to carry the head.
            far = [spot for spot in curve if math.dist(spot[1:], points[-1]) > 0.7 * SIZE]
            shaft = curve[: curve.index(far[-1]) + 1] if far else spots[:1]
            drawing = step_marks.draw_arrow([*shaft, spots[-1]], colour, 2 * SIZE, gap=0.08)
            return tag("g", drawing, opacity="0.88")
        case "circle":
            radius = max(math.dist(points[0], points[-1]), 0.8 * SIZE)
            arc = f"a{radius:.1f} {radius:.1f} 0 1 0"
            ring = f"M{x - radius:.1f} {y:.1f}{arc} {2 * radius:.1f} 0{arc} {-2 * radius:.1f} 0"
            return draw_haloed_line(ring, colour, 4.5)
        case "front":
            return draw_haloed_line(path_data([hex_geometry.smooth(points)]), colour, 6, "16 11")
        case "label":
            return outlined_text(shape.text, 22, HALO, x=x, y=y + 7, fill=colour, font_weight=700)
    shading = {"fill": colour, "fill_opacity": "0.25", "stroke": colour, "stroke_width": 2}
    hexes = {place for place in shape.places if isinstance(place, str)}
    if view.grid and hexes and hexes <= view.names_index.hexes.keys():
        outline = path_data(hex_geometry.outlines(view.grid, hexes), closed=True)
        return tag("path", d=outline, fill_rule="evenodd", stroke_linejoin="round", **shading)
    board, drawn = view.board(0), []
    for x, y in points:
        if lattice := view.interpreter.lattice_at(Point(map_name, round(x), round(y)), board):
            centred = replace(lattice, u0=0, v0=0).corners(0, 0)
            outline = path_data([[(x + across, y + down) for across, down in centred]], closed=True)
            drawn.append(tag("path", d=outline, stroke_linejoin="round", **shading))
        else:
            drawn.append(tag("circle", cx=x, cy=y, r=0.75 * SIZE, **shading))
    return concat(drawn)
