"""A position as one SVG that stands alone, from the same parts that the replay shows."""

import hashlib
from collections.abc import Iterator

from markupsafe import Markup
from msgspec.structs import replace

from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.redaction import BOOKKEEPING
from hexreplay.render.figures import Crop, Figure
from hexreplay.render.overlays import draw_overlay
from hexreplay.render.replay.focus import action_at
from hexreplay.render.sprites import Sprites, placed_pieces
from hexreplay.render.step_marks import MarkLayers, StepMarks
from hexreplay.render.surfaces import Surface
from hexreplay.render.svg import FONT, PAPER, concat, format_view_box, tag, translate
from hexreplay.render.user_drawings import draw_shapes
from hexreplay_engine.model.board import Board
from hexreplay_engine.problems import quoted, unknown_word

USUAL_SIDE = 2000
"""The pixels along a diagram's longer side that its pictures are made for, unless it is told."""


def step_number(view: InterpretedLine, step_id: str) -> int:
    """Return a step's number on a line, or raise ``NotFoundError``."""
    if (step := view.number(step_id)) is None:
        raise NotFoundError(f"This line of play has no step {quoted(step_id)}.")
    return step


def _marks(view: InterpretedLine, surface: Surface, step: int) -> Iterator[MarkLayers]:
    board, marks = view.board(max(step - 1, 0)), StepMarks(surface, view, step)
    for event in view.steps[step] if step else ():
        yield from (
            each for each in marks.draw(event, board) if each.spots and event.source != BOOKKEEPING
        )
        board.apply(event)


def resolve_figure(view: InterpretedLine, surface: Surface, figure: Figure) -> tuple[Figure, Crop]:
    """Return the figure with its map named, and the part of that map which it shows."""
    view = view.seen_by(figure.seen_by)
    step = step_number(view, figure.at)
    name = figure.map or next((each.spots[-1].map for each in _marks(view, surface, step)), "")
    if not name:
        spot = (place := action_at(view, step)) and surface.spot(place)
        name = spot.map if spot else surface.maps[0]
    if name not in surface.maps:
        raise NotFoundError(str(unknown_word("a map of this game", name, surface.maps)))
    crop = _within(figure.crop, *surface.extent(name, view.board(step)))
    return replace(figure, map=name, crop=crop), crop


def draw_diagram(
    view: InterpretedLine,
    surface: Surface,
    figure: Figure,
    with_map: bool = True,
    width: int | None = None,
) -> Markup:
    """Draw a figure, whose step the line must pass through. ``width`` is in pixels.

    Without the map, what is left can be laid over a picture of it that was made once.
    """
    figure, crop = resolve_figure(view, surface, figure)
    view, name = view.seen_by(figure.seen_by), figure.map
    step = step_number(view, figure.at)
    board = view.board(step)
    surface = surface.scaled(width / crop[2] if width else USUAL_SIDE / max(crop[2:]))
    drawn = _marks(view, surface, step) if figure.marks else ()
    shown = [each for each in drawn if each.spots[-1].map == name]
    since = view.number(figure.since) if figure.since else None
    overlays = [draw_overlay(each, view, surface, step, name, since) for each in figure.overlays]
    flat, standing, looks = _counters(view, surface, step, board, name, crop)
    return tag(
        "svg",
        looks,
        surface.sheet(name, board, crop).svg if with_map else "",
        flat,
        *(each.under for each in overlays),
        *(each.svg for each in shown if not each.over),
        standing,
        *(each.over for each in overlays),
        *(each.svg for each in shown if each.over),
        draw_shapes(figure.shapes, view, surface, name),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=format_view_box(crop),
        width=round(crop[2]),
        height=round(crop[3]),
        font_family=FONT,
        style=f"background:{PAPER}",
        role="img",
        aria_label=f"The position at step {step} of {view.summary.name}",
    )


def _within(crop: Crop | None, across: float, down: float) -> Crop:
    """The part of a crop that is on a map; the whole map if next to none of it is."""
    left, top, width, height = crop or (0, 0, 0, 0)
    right, bottom = min(left + width, across), min(top + height, down)
    left, top = max(left, 0), max(top, 0)
    fits = right - left >= 1 and bottom - top >= 1
    box = (left, top, right - left, bottom - top) if fits else (0, 0, across, down)
    return round(box[0]), round(box[1]), round(box[2]), round(box[3])


def _counters(
    view: InterpretedLine, surface: Surface, step: int, board: Board, name: str, crop: Crop
) -> tuple[Markup, Markup, Markup]:
    """Those that lie flat, those that stand, and one definition of each look among them."""
    pieces = [piece for piece, _, _ in placed_pieces(surface, board, name, crop)]
    surface.prepare(pieces, board)
    sprites, conditions = (
        Sprites(view, surface),
        view.review.conditions[step] if view.review.conditions else {},
    )
    sprites.update(board, [each.id for each in pieces], conditions, view.review.signs.get(step, ()))
    order = {piece.id: at for at, piece in enumerate(pieces)}
    layers: tuple[list[Markup], list[Markup]] = ([], [])
    looks = {}
    for unit in sorted(sprites.current, key=lambda unit: order.get(unit, len(order))):
        sprite = sprites.current[unit]
        svg = sprites.looks[sprite.look].svg
        # Named by content, since one page may hold many diagrams.
        key = "look-" + hashlib.sha256(svg.encode()).hexdigest()[:12]
        looks[key] = tag("g", svg, id=key)
        layers[bool(sprite.layer)].append(
            tag("use", href=f"#{key}", transform=translate(sprite.x, sprite.y))
        )
    return concat(layers[0]), concat(layers[1]), tag("defs", *looks.values())
