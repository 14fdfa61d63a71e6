"""A position as a scene, from the same parts that the replay shows."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.redaction import BOOKKEEPING
from hexreplay.render.figures import Crop, Figure
from hexreplay.render.overlays import draw_overlay
from hexreplay.render.replay.focus import action_at
from hexreplay.render.scenes import Part, Scene
from hexreplay.render.sprites import Sprites, placed_pieces
from hexreplay.render.step_marks import MarkLayers, StepMarks
from hexreplay.render.surfaces import Surface, bounds, overlap
from hexreplay.render.svg import concat
from hexreplay.render.user_drawings import draw_shapes
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.problems import unknown_word

_MARK_MARGIN = 80
"""How far a step's arrows and badges may lie beyond its counters."""


def _marks(view: InterpretedLine, surface: Surface, step: int) -> Iterator[MarkLayers]:
    marks = StepMarks(surface, view.review.combats, step)
    for _, event, board in view.events(step, step):
        if event.source != BOOKKEEPING:
            yield from (each for each in marks.draw(event, board) if each.spots)


def resolve_figure(view: InterpretedLine, surface: Surface, figure: Figure) -> tuple[Figure, Crop]:
    """Return the figure with its map named, and the part of that map which it shows."""
    view = view.seen_by(figure.seen_by)
    step = view.checked_number(figure.at)
    name = figure.map or next((each.spots[-1].map for each in _marks(view, surface, step)), "")
    if not name:
        spot = (place := action_at(view, step)) and surface.spot(place)
        name = spot.map if spot else surface.maps[0]
    if name not in surface.maps:
        raise NotFoundError(str(unknown_word("a map of this game", name, surface.maps)))
    crop = _within(figure.crop, *surface.extent(name, view.board(step)))
    return replace(figure, map=name, crop=crop), crop


def empty_scene(
    view: InterpretedLine, surface: Surface, figure: Figure, width: int | None = None
) -> Scene:
    """Return a figure's part of the map, with nothing on it. ``width`` is in pixels."""
    figure, crop = resolve_figure(view, surface, figure)
    view = view.seen_by(figure.seen_by)
    step = view.checked_number(figure.at)
    surface = surface.scaled(width / crop[2]) if width else surface.for_crop(crop)
    description = f"The position at step {step} of {view.summary.name}"
    return Scene(surface, figure.map, view.board(step), crop, (), description)


def diagram_scene(
    view: InterpretedLine, surface: Surface, figure: Figure, width: int | None = None
) -> Scene:
    """Compose a figure, whose step the line must pass through. ``width`` is in pixels."""
    scene = empty_scene(view, surface, figure, width)
    surface, name, board, crop = scene.surface, scene.map, scene.board, scene.crop
    view = view.seen_by(figure.seen_by)
    step = view.checked_number(figure.at)
    flat, standing = _counters(view, surface, step, board, name, crop)
    under, over = _step_parts(view, surface, step, board, name) if figure.marks else ((), ())
    since = view.number(figure.since) if figure.since else None
    overlays = [draw_overlay(each, view, surface, step, name, since) for each in figure.overlays]
    parts = [
        *flat,
        *(Part(each.under) for each in overlays),
        *under,
        *standing,
        *(Part(each.over) for each in overlays),
        *over,
        Part(draw_shapes(figure.shapes, view, surface, name)),
    ]
    return scene._replace(parts=parts)


def _step_parts(
    view: InterpretedLine, surface: Surface, step: int, board: Board, name: str
) -> tuple[Sequence[Part], Sequence[Part]]:
    """Return a step's own marks: those beneath the counters, and those over them."""
    if not (shown := [each for each in _marks(view, surface, step) if each.spots[-1].map == name]):
        return (), ()
    units = {unit for event in view.steps[step] for unit in ev.pieces_in(event)}
    sides = (side for unit in units for side in surface.reach(board.pieces[unit]))
    rim = _MARK_MARGIN + max(map(abs, sides), default=0)
    box = bounds((spot for each in shown for spot in each.spots), rim)
    under, over = (concat(each.svg for each in shown if each.over == top) for top in (False, True))
    return [Part(under, box)], [Part(over, box)]


def _within(crop: Crop | None, across: float, down: float) -> Crop:
    """Return the part of a crop that is on a map; the whole map if next to none of it is."""
    x, y, width, height = crop or (0, 0, 0, 0)
    left, top, right, bottom = overlap((x, y, x + width, y + height), (0, 0, across, down))
    if right - left < 1 or bottom - top < 1:
        return 0, 0, round(across), round(down)
    return round(left), round(top), round(right - left), round(bottom - top)


def _counters(
    view: InterpretedLine, surface: Surface, step: int, board: Board, name: str, crop: Crop
) -> tuple[list[Part], list[Part]]:
    """Return the counters that lie flat, and those that stand."""
    pieces = [piece for piece, _ in placed_pieces(surface, board, name, crop)]
    surface.prepare(pieces, board)
    sprites = Sprites(view.labels, surface)
    conditions = view.review.conditions[step] if view.review.conditions else {}
    sprites.update(board, [each.id for each in pieces], conditions, view.review.signs.get(step, ()))
    order = {piece.id: at for at, piece in enumerate(pieces)}
    layers: tuple[list[Part], list[Part]] = ([], [])
    for unit in sorted(sprites.current, key=lambda unit: order.get(unit, len(order))):
        look = sprites.looks[(sprite := sprites.current[unit]).look]
        layers[bool(sprite.layer)].append(Part(look.svg, look.reach, (sprite.x, sprite.y)))
    return layers
