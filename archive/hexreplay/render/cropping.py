"""Chooses the part of a map to show: where some steps happen, or where the armies are."""

from collections.abc import Iterator, Sequence
from statistics import median, mode

from msgspec.structs import replace

from hexreplay.projections.line import InterpretedLine
from hexreplay.render.counters import SIZE
from hexreplay.render.diagram import resolve_figure
from hexreplay.render.figures import Figure
from hexreplay.render.replay.focus import action_at
from hexreplay.render.surfaces import Spot, Surface, bounds, crop_around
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
    for _, event, board in view.events(first, last):
        units = () if isinstance(event, ev.SupportGiven) else ev.pieces_in(event)
        yield from (board.pieces[unit].place for unit in units if unit in board.pieces)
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
    left, top, right, bottom = bounds(corners, rim)
    return replace(figure, map=corners[0].map, crop=(left, top, right - left, bottom - top))


def _crop_to_spots(
    view: InterpretedLine, surface: Surface, figure: Figure, found: list[Spot], shape: float
) -> Figure:
    drawn = (spot for each in figure.shapes for spot in spots_of(each, view, surface))
    if not (spots := [spot for spot in (*found, *drawn) if figure.map in ("", spot.map)]):
        return figure
    name, board = mode(spot.map for spot in spots), view.board(view.number(figure.at))
    counter = _counter_size(surface, board)
    box = bounds((spot for spot in spots if spot.map == name), MARGIN * counter)
    crop = crop_around(box, surface.extent(name, board), (FEWEST_ACROSS * counter, 0), shape)
    return replace(figure, map=name * (len(surface.maps) > 1), crop=tuple(map(round, crop)))


def crop_to_action(
    view: InterpretedLine,
    surface: Surface,
    figure: Figure,
    first: int,
    last: int,
    shape: float = ASPECT_RATIO,
) -> Figure:
    """Crop a figure to what happens from one step to another, and to its own drawings."""
    spots = surface.spots(_places(view, first, last))
    if not spots and surface.needs_focus and (place := action_at(view, last)):
        spots = surface.spots([place])
    if not spots and not figure.shapes:
        return crop_to_armies(view, surface, figure, shape)
    return _crop_to_spots(view, surface, figure, spots, shape)


def crop_to_armies(
    view: InterpretedLine, surface: Surface, figure: Figure, shape: float = ASPECT_RATIO
) -> Figure:
    """Crop a figure to the units that are in play."""
    board = view.board(view.number(figure.at))
    pieces = [each for each in board.on_map() if view.interpreter.holds_ground(each, board)]
    spots = surface.spots(each.place for each in pieces or board.on_map())
    return _crop_to_spots(view, surface, figure, spots, shape)


def crop_to_overview(
    view: InterpretedLine, surface: Surface, figure: Figure, steps: range
) -> Figure:
    """Crop a figure to the armies or, on a map that needs a focus, to the attacks of some steps."""
    spots = []
    for combat in view.review.combats.values():
        if surface.needs_focus and combat.mark.step in steps:
            pieces = view.board(max(combat.mark.step - 1, 0)).pieces
            spots += surface.spots(pieces[u].place for u in combat.defenders if u in pieces)
    if not spots:
        return crop_to_armies(view, surface, figure)
    return _crop_to_spots(view, surface, figure, spots, ASPECT_RATIO)


def crop_to_aspect(view: InterpretedLine, surface: Surface, figure: Figure, shape: float) -> Figure:
    """Crop a figure, or else its action, to be ``shape`` times as wide as it is high."""
    step = view.number(figure.at) or 0
    if not figure.crop:
        figure = crop_to_action(view, surface, figure, step, step, shape)
    left, top, width, height = resolve_figure(view, surface, figure)[1]
    across, down = min(width, height * shape), min(height, width / shape)
    left, top = left + (width - across) / 2, top + (height - down) / 2
    return replace(figure, crop=(left, top, across, down))
