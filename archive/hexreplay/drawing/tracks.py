"""One unit's track across the map, or one hex among its neighbours, as a picture of its own."""

import math
from collections.abc import Sequence
from statistics import median_low

from markupsafe import Markup

from hexreplay.drawing import marks
from hexreplay.drawing.counters import SIZE
from hexreplay.drawing.surfaces import Spot, Surface
from hexreplay.drawing.svg import INK, at, tag
from hexreplay.viewing.views import GameView
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry
from hexreplay_engine.model.pieces import Piece, Place

SMALLEST_VIEW = 520
PADDING = 90
RING = "#ffd54a"


def draw_track(
    view: GameView, surface: Surface, unit: str, moments: Sequence[UnitHistoryEntry]
) -> Markup:
    """On the map where the unit was last seen. Empty if it never was on one."""
    seen = [(each, spot) for each in moments if (spot := surface.spot(each.place))]
    if not seen:
        return Markup()
    last, end = seen[-1]
    board = view.board(last.step)
    piece: Piece = board.pieces[unit]
    size, sheet = surface.size(piece), surface.sheet(end.map, board)
    paths = [
        (each, [s for s in map(surface.spot, each.path) if s and s.map == end.map])
        for each in moments
    ]
    spots = [end, *(spot for _, path in paths for spot in path)]
    arrows = [
        marks.arrow(path, marks.colour_of(each.how), size, each.by_ends, 0.55 * (path[-1] == end))
        for each, path in paths
        if path
    ]
    start = [marks.frame(spots[1], size, marks.MOVE, dashed=True)] if arrows else []
    if view.labels.status((final := view.board()).pieces[unit], final) == "eliminated":
        counter = marks.loss(surface, piece, end)
    else:
        counter = tag("g", surface.look(piece), transform=at(end.x, end.y))
    return tag(
        "svg",
        sheet.svg,
        tag("g", *start, *arrows, class_="track"),
        counter,
        viewBox=_view_box(spots, sheet.width, sheet.height),
        role="img",
        aria_label=f"The track of {view.labels.name(piece)} across the map",
    )


def draw_surroundings(view: GameView, surface: Surface, place: Place, step: int) -> Markup:
    """The map about a place, with the pieces as they stood after a step."""
    if not (centre := surface.spot(place)):
        return Markup()
    board = view.board(step)
    sheet = surface.sheet(centre.map, board)
    placed = [
        (piece, spot, min(height, 4))
        for where in board.stacks
        if (spot := surface.spot(where)) and spot.map == centre.map
        for height, piece in enumerate(board.at(where))
    ]
    size = median_low([surface.size(piece) for piece, _, _ in placed] or [SIZE])
    wide = 13 * size
    near = [each for each in placed if math.dist(each[1][1:], centre[1:]) < 1.4 * wide]
    pieces = (
        tag("g", surface.look(piece), transform=at(spot.x + 3 * height, spot.y - 3 * height))
        for piece, spot, height in sorted(near, key=lambda each: not surface.lies_flat(each[0]))
    )
    ring = {"cx": centre.x, "cy": centre.y, "r": size * 0.88, "fill": "none"}
    return tag(
        "svg",
        sheet.svg,
        *pieces,
        tag("circle", **ring, stroke=INK, stroke_width=size / 7),
        tag("circle", **ring, stroke=RING, stroke_width=size / 11, class_="ring"),
        viewBox=_view_box([centre], sheet.width, sheet.height, wide),
        role="img",
        aria_label=f"The map around {view.labels.place(place, board)}",
    )


def _view_box(spots: list[Spot], width: float, height: float, least: float = SMALLEST_VIEW) -> str:
    xs, ys = [spot.x for spot in spots], [spot.y for spot in spots]
    wide = max(max(xs) - min(xs) + 2 * PADDING, (max(ys) - min(ys) + 2 * PADDING) * 1.2, least)
    box = []
    for values, span, limit in ((xs, wide, width), (ys, wide / 1.2, height)):
        span = min(span, limit)
        box.append((min(max((min(values) + max(values) - span) / 2, 0), limit - span), span))
    (left, across), (top, down) = box
    return f"{left:.0f} {top:.0f} {across:.0f} {down:.0f}"
