"""Chooses the part of a map to show: where some steps happen, or where the armies are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from msgspec.structs import replace

from hexreplay.projections.line import InterpretedLine
from hexreplay.render.counters import SIZE
from hexreplay.render.diagram import resolve_figure
from hexreplay.render.figures import Figure
from hexreplay.render.replay.focus import action_at
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.user_drawings import spots_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Place

ASPECT_RATIO = 3 / 2
FEWEST_ACROSS = 13
MARGIN = 1.8
"""Both are in widths of a counter."""


def _places(view: InterpretedLine, first: int, last: int) -> Iterator[Place]:
    """Yield where some steps happen. Support may come from far away, and is left out."""
    board = view.board(max(first - 1, 0))
    for event in (e for step in view.steps[max(first, 1) : last + 1] for e in step):
        units = () if isinstance(event, ev.SupportGiven) else ev.pieces_in(event)
        yield from (board.pieces[unit].place for unit in units if unit in board.pieces)
        board.apply(event)
        if isinstance(event, ev.Moved | ev.Placed):
            yield from event.path if isinstance(event, ev.Moved) else (event.place,)


def _counter_size(surface: Surface, board: Board) -> float:
    pieces = board.on_map()
    return median([surface.size(piece) for piece in pieces[:: len(pieces) // 100 + 1]] or [SIZE])


def crop_to_points(
    view: InterpretedLine, surface: Surface, figure: Figure, corners: Sequence[Spot]
) -> Figure:
    """Crop a figure to hold some points, with a counter's width around them."""
    rim = _counter_size(surface, view.board(view.number(figure.at)))
    names, xs, ys = zip(*corners, strict=True)
    size = (max(xs) - min(xs) + 2 * rim, max(ys) - min(ys) + 2 * rim)
    return replace(figure, map=names[0], crop=(min(xs) - rim, min(ys) - rim, *size))


def _crop_to_spots(
    view: InterpretedLine,
    surface: Surface,
    figure: Figure,
    found: Iterable[Spot | None],
    shape: float,
) -> Figure:
    drawn = (spot for each in figure.shapes for spot in spots_of(each, view, surface))
    spots = [spot for spot in (*found, *drawn) if spot and figure.map in ("", spot.map)]
    if not spots:
        return figure
    name = Counter(spot.map for spot in spots).most_common(1)[0][0]
    board = view.board(view.number(figure.at))
    counter, extent = _counter_size(surface, board), surface.extent(name, board)
    xs, ys = zip(*((spot.x, spot.y) for spot in spots if spot.map == name), strict=True)
    across, down = (max(each) - min(each) + 2 * MARGIN * counter for each in (xs, ys))
    wide = max(across, down * shape, FEWEST_ACROSS * counter)
    box = []
    for values, span, limit in zip((xs, ys), (wide, wide / shape), extent, strict=True):
        span = min(span, limit)
        middle = (min(values) + max(values)) / 2
        box.append((round(min(max(middle - span / 2, 0), limit - span)), round(span)))
    (left, width), (top, height) = box
    return replace(figure, map=name * (len(surface.maps) > 1), crop=(left, top, width, height))


def crop_to_action(
    view: InterpretedLine,
    surface: Surface,
    figure: Figure,
    first: int,
    last: int,
    shape: float = ASPECT_RATIO,
) -> Figure:
    """Crop a figure to what happens from one step to another, and to its own drawings."""
    spots = list(filter(None, map(surface.spot, _places(view, first, last))))
    if not spots and not view.grid and (place := action_at(view, last)):
        spots = list(filter(None, [surface.spot(place)]))
    if not spots and not figure.shapes:
        return crop_to_armies(view, surface, figure, shape)
    return _crop_to_spots(view, surface, figure, spots, shape)


def crop_to_armies(
    view: InterpretedLine, surface: Surface, figure: Figure, shape: float = ASPECT_RATIO
) -> Figure:
    """Return the figure, cropped to the units that are in play."""
    board = view.board(view.number(figure.at))
    pieces = [each for each in board.on_map() if view.interpreter.holds_ground(each, board)]
    spots = (surface.spot(each.place) for each in pieces or board.on_map())
    return _crop_to_spots(view, surface, figure, spots, shape)


def on_the_fighting(
    view: InterpretedLine,
    surface: Surface,
    figure: Figure,
    steps: range,
    shape: float = ASPECT_RATIO,
) -> Figure:
    """Return the figure, cropped to the attacks of some steps, or else to the armies."""
    spots: list[Spot | None] = []
    for combat in (each for each in view.review.combats.values() if each.mark.step in steps):
        pieces = view.board(max(combat.mark.step - 1, 0)).pieces
        spots += (surface.spot(pieces[unit].place) for unit in combat.defenders if unit in pieces)
    if not any(spots):
        return crop_to_armies(view, surface, figure, shape)
    return _crop_to_spots(view, surface, figure, spots, shape)


def crop_to_aspect(view: InterpretedLine, surface: Surface, figure: Figure, shape: float) -> Figure:
    """Crop a figure, or else its action, to be ``shape`` times as wide as it is high."""
    step = view.number(figure.at) or 0
    if not figure.crop:
        figure = crop_to_action(view, surface, figure, step, step, shape)
    left, top, width, height = resolve_figure(view, surface, figure)[1]
    across, down = min(width, height * shape), min(height, width / shape)
    return replace(
        figure, crop=(left + (width - across) / 2, top + (height - down) / 2, across, down)
    )
