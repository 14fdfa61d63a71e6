"""A position as one SVG that stands alone, from the same parts that the replay shows."""

import hashlib

from markupsafe import Markup

from hexreplay.drawing.figures import Crop, Figure
from hexreplay.drawing.marks import StepMarks
from hexreplay.drawing.overlays import draw_overlay
from hexreplay.drawing.sketches import draw_sketches
from hexreplay.drawing.sprites import Sprites
from hexreplay.drawing.surfaces import Sheet, Surface
from hexreplay.drawing.svg import PAPER, at, joined, tag
from hexreplay.errors import NotFoundError
from hexreplay.viewing.veiling import VEIL
from hexreplay.viewing.views import GameView
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import quoted

FONT = "'Source Sans 3', sans-serif"


def draw_diagram(view: GameView, surface: Surface, figure: Figure, with_map: bool = True) -> Markup:
    """The view's line must pass through the figure's step.

    Without the map, what is left can be laid over a picture of it that was made once.
    """
    view = view.seen_by(figure.seen_by)
    if (step := view.number(figure.at)) is None:
        raise NotFoundError(f"This line of play has no step {quoted(figure.at)}.")
    board, drawn = view.board(max(step - 1, 0)), []
    marks = StepMarks(surface, view, step)
    for event in view.steps[step] if step else ():
        drawn += [each for each in marks.draw(event, board) if each.spots and event.source != VEIL]
        board.apply(event)
    name = figure.map or (drawn[0].spots[-1].map if drawn else _latest_map(view, surface, step))
    if name not in surface.maps:
        raise NotFoundError(f"This game has no map {quoted(name)}.")
    shown = [each for each in drawn if figure.marks and each.spots[-1].map == name]
    since = view.number(figure.since) if figure.since else None
    overlays = [draw_overlay(each, view, surface, step, name, since) for each in figure.overlays]
    sheet = surface.sheet(name, board)
    crop = _within(figure.crop, sheet)
    sprites = Sprites(view, surface)
    conditions = view.review.conditions[step] if view.setup else {}
    sprites.update(board, board.pieces, conditions, view.review.signs.get(step, ()))
    flat, standing, looks = _counters(sprites, name, crop)
    return tag(
        "svg",
        looks,
        sheet.svg if with_map else "",
        flat,
        *(each.under for each in overlays),
        *(each.svg for each in shown if not each.over),
        standing,
        *(each.over for each in overlays),
        *(each.svg for each in shown if each.over),
        draw_sketches(figure.shapes, view, surface, name),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(f"{side:.0f}" for side in crop),
        width=round(crop[2]),
        height=round(crop[3]),
        font_family=FONT,
        style=f"background:{PAPER}",
        role="img",
        aria_label=f"The position at step {step} of {view.summary.name}",
    )


def _latest_map(view: GameView, surface: Surface, step: int) -> str:
    """Where something last happened."""
    for event in (e for events in reversed(view.steps[1 : step + 1]) for e in events):
        place = event.path[-1] if isinstance(event, ev.Moved) else getattr(event, "place", None)
        if place and (spot := surface.spot(place)):
            return spot.map
    return surface.maps[0]


def _within(crop: Crop | None, sheet: Sheet) -> Crop:
    """The part of a crop that is on the sheet; the whole sheet if next to none of it is."""
    left, top, width, height = crop or (0, 0, 0, 0)
    right, bottom = min(left + width, sheet.width), min(top + height, sheet.height)
    left, top = max(left, 0), max(top, 0)
    fits = right - left >= 1 and bottom - top >= 1
    return (left, top, right - left, bottom - top) if fits else (0, 0, sheet.width, sheet.height)


def _counters(sprites: Sprites, name: str, crop: Crop) -> tuple[Markup, Markup, Markup]:
    """Those that lie flat, those that stand, and one definition of each look among them."""
    left, top, width, height = crop
    layers: tuple[list[Markup], list[Markup]] = ([], [])
    looks = {}
    for sprite in sorted(sprites.current.values(), key=lambda sprite: sprite.level):
        look = sprites.looks[sprite.look]
        across, down = abs(sprite.x - left - width / 2), abs(sprite.y - top - height / 2)
        in_view = across < width / 2 + look.size and down < height / 2 + look.size
        if sprite.map == name and (in_view or not sprite.level):
            # Named by content, since one page may hold many diagrams.
            key = "look-" + hashlib.sha256(look.svg.encode()).hexdigest()[:12]
            looks[key] = tag("g", look.svg, id=key)
            layers[bool(sprite.level)].append(
                tag("use", href=f"#{key}", transform=at(sprite.x, sprite.y))
            )
    return joined(layers[0]), joined(layers[1]), tag("defs", *looks.values())
