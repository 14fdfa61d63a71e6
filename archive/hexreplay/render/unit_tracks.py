"""A unit's or a formation's track, or one hex among its neighbours, as a picture of its own."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import median_low, mode

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.render.counters import SIZE
from hexreplay.render.figures import Crop
from hexreplay.render.scenes import Part, Scene
from hexreplay.render.sprites import placed_pieces
from hexreplay.render.step_marks import MOVE, colour_of, draw_arrow, draw_highlight, draw_loss
from hexreplay.render.surfaces import Spot, Surface, bounds, crop_around
from hexreplay.render.svg import INK, concat, tag
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Piece, Place

SMALLEST_VIEW = 520
PADDING = 90
RING = "#ffd54a"


def _counter(view: InterpretedLine, surface: Surface, piece: Piece, spot: Spot) -> Part:
    """Draw a piece where it was last seen, crossed out if it has been lost since."""
    if view.labels.status((final := view.board()).pieces[piece.id], final) == "eliminated":
        look = draw_loss(surface, piece, Spot(spot.map, 0, 0))
    else:
        look = surface.look(piece, "", final)
    return Part(look, surface.reach(piece, "", final), (spot.x, spot.y))


def track_scene(
    view: InterpretedLine, surface: Surface, unit: str, moments: Sequence[UnitHistoryEntry]
) -> Scene | None:
    """Compose a unit's moves, on the map where it was last seen. None if it never was on one."""
    seen = [(each, spot) for each in moments if (spot := surface.spot(each.place))]
    if not seen:
        return None
    last, end = seen[-1]
    board = view.board(last.step)
    piece = board.pieces[unit]
    size, spots, arrows = surface.size(piece), [end], []
    for each in moments:
        if path := surface.spots(each.path, end.map):
            gap = 0.55 * (path[-1] == end)
            arrows.append(draw_arrow(path, colour_of(each.how), size, each.by_ends, gap))
            spots += path
    if arrows:
        arrows.insert(0, draw_highlight(spots[1], size, MOVE, dashed=True))
    surface = surface.for_crop(crop := _crop(spots, surface.extent(end.map, board)))
    parts = [Part(tag("g", *arrows, class_="track")), _counter(view, surface, piece, end)]
    description = f"The track of {view.labels.name(piece)} across the map"
    return Scene(surface, end.map, board, crop, parts, description)


def formation_scene(view: InterpretedLine, surface: Surface, units: Sequence[str]) -> Scene | None:
    """Compose where some units stood as each phase began, and where they ended or were lost."""
    stops: dict[str, list[Spot]] = {}
    last_seen: dict[str, Piece] = {}
    board = view.board()
    for unit in units:
        # Of each phase, and of the set-up, only the last place is kept.
        by_phase = {
            each.step and 1 + bisect_right(view.phase_starts, each.step): piece
            for each in view.occurrences.of_units([unit])
            for piece in each.after
            if piece.id == unit and view.interpreter.is_in_play(piece, each.setting)
        }
        if pieces := list(by_phase.values()):
            last_seen[unit] = pieces[-1]
            stops[unit] = surface.spots(piece.place for piece in pieces)
    if not any(stops.values()):
        return None
    name = mode(spots[-1].map for spots in stops.values() if spots)
    here = {unit: [spot for spot in spots if spot.map == name] for unit, spots in stops.items()}
    paths = [(last_seen[unit], path) for unit, path in here.items() if path]
    paths.sort(key=lambda each: view.labels.status(board.pieces[each[0].id], board) != "eliminated")
    crop = _crop([spot for _, path in paths for spot in path], surface.extent(name, board))
    (surface := surface.for_crop(crop)).prepare(last_seen.values(), board)
    arrows = concat(draw_arrow(path, MOVE, surface.size(piece) * 0.8) for piece, path in paths)
    parts = [Part(arrows), *(_counter(view, surface, piece, path[-1]) for piece, path in paths)]
    return Scene(surface, name, board, crop, parts, "The formation's tracks across the map")


def draw_surroundings(view: InterpretedLine, surface: Surface, place: Place, step: int) -> Markup:
    """Draw the map about a place, with the pieces as they stood after a step."""
    if not (centre := surface.spot(place)):
        return Markup()
    board = view.board(step)
    around = placed_pieces(surface, board, centre.map, (centre.x - 300, centre.y - 300, 600, 600))
    size = median_low([surface.size(piece) for piece, _ in around] or [SIZE])
    crop = _crop([centre], surface.extent(centre.map, board), 13 * size)
    parts = [
        Part(surface.look(piece, "", board), at=(spot.x, spot.y))
        for piece, spot in placed_pieces(surface, board, centre.map, crop)
    ]
    ring = {"cx": centre.x, "cy": centre.y, "r": size * 0.88, "fill": "none"}
    parts.append(Part(tag("circle", **ring, stroke=INK, stroke_width=size / 7)))
    parts.append(Part(tag("circle", **ring, stroke=RING, stroke_width=size / 11, class_="ring")))
    description = f"The map around {view.labels.place(place, board)}"
    return Scene(surface, centre.map, board, crop, parts, description).svg()


def _crop(spots: list[Spot], extent: XY, least: float = SMALLEST_VIEW) -> Crop:
    return crop_around(bounds(spots, PADDING), extent, (least, 0), shape=1.2)
