"""What is drawn over the map to show a step: paths, attacks and losses."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.render.counters import SIZE
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import concat, outlined_text, path_data, tag, translate
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece

MOVE, ATTACK, RETREAT, SUPPORT = "#1d3c34", "#c4271b", "#b45309", "#6b3fa0"
_COLOURS = {"retreat": RETREAT, "displace": RETREAT, "advance": ATTACK}
LONGEST_BADGE = 10
_HALO = "#fffdf6"


class MarkLayers(NamedTuple):
    """The drawing for one event, and the points that it is about."""

    spots: Sequence[Spot]
    """What must be in view for the drawing to be understood. All are on one map."""
    svg: Markup
    over: bool = False
    """Whether it goes over the counters."""


def colour_of(how: str) -> str:
    return _COLOURS.get(how, MOVE)


def draw_arrow(
    spots: Sequence[Spot], colour: str, size: float, dashed: bool = False, gap: float = 0.55
) -> Markup:
    """Draw an arrow through spots, stopping ``gap`` counters short so that its head shows."""
    points = [(spot.x, spot.y) for spot in spots]
    points = [points[0], *(there for here, there in pairwise(points) if here != there)]
    if len(points) < 2:
        return Markup()
    scale = min(size, 2 * SIZE) / SIZE
    (x1, y1), (x2, y2) = points[-2:]
    length, angle = math.dist((x1, y1), (x2, y2)), math.atan2(y2 - y1, x2 - x1)
    short = min(gap * size, length / 2)
    tip, neck = (
        (x2 - back * math.cos(angle), y2 - back * math.sin(angle))
        for back in (short, short + 8 * scale)
    )
    shaft = {
        "d": path_data([[*points[:-1], neck]]),
        "fill": "none",
        "stroke_linejoin": "round",
        "stroke_linecap": "round",
    }
    dashes = f"{2 * scale:.1f} {7 * scale:.1f}" if dashed else None
    return concat(
        [
            tag("path", stroke=_HALO, stroke_width=7.5 * scale, opacity="0.75", **shaft),
            tag("path", stroke=colour, stroke_width=4 * scale, stroke_dasharray=dashes, **shaft),
            tag(
                "path",
                d="M0 0L-13 -8L-10 0L-13 8Z",
                fill=colour,
                stroke=_HALO,
                stroke_width=2,
                paint_order="stroke",
                transform=f"{translate(*tip, math.degrees(angle))} scale({scale:.2f})",
            ),
        ]
    )


def draw_highlight(spot: Spot, size: float, colour: str, dashed: bool = False) -> Markup:
    """Draw a square around a counter."""
    half = size / 2 + (0 if dashed else 3.5)
    return tag(
        "rect",
        x=spot.x - half,
        y=spot.y - half,
        width=2 * half,
        height=2 * half,
        rx=6,
        fill="none",
        stroke=colour,
        stroke_width=1.5 if dashed else 3,
        stroke_dasharray="4 3" if dashed else None,
    )


def draw_loss(surface: Surface, piece: Piece, spot: Spot) -> Markup:
    """Draw a counter faded and crossed out."""
    half = surface.size(piece) / 2.6
    cross = path_data([[(-half, -half), (half, half)], [(-half, half), (half, -half)]])
    return tag(
        "g",
        tag("g", surface.look(piece), opacity="0.5"),
        tag("path", d=cross, stroke=ATTACK, stroke_width=4.5, stroke_linecap="round"),
        transform=translate(spot.x, spot.y),
    )


def draw_move(surface: Surface, piece: Piece, event: ev.Moved) -> MarkLayers | None:
    """Draw a move: its path, and a square at each end. None if it is on no map."""
    spots = [spot for spot in map(surface.spot, (piece.place, *event.path)) if spot]
    if not spots:
        return None
    spots = [spot for spot in spots if spot.map == spots[-1].map]
    colour, size = colour_of(event.how), surface.size(piece)
    parts = [
        draw_arrow(spots, colour, size, bool(event.by_ends)),
        draw_highlight(spots[-1], size, colour),
    ]
    if len(spots) > 1 and piece.status == "on_map":
        parts.insert(0, draw_highlight(spots[0], size, colour, dashed=True))
    return MarkLayers(spots, concat(parts))


class StepMarks:
    """Draws events. It remembers each combat's target, since its parts may come in later steps."""

    def __init__(self, surface: Surface, view: InterpretedLine, first_step: int = 0) -> None:
        self._surface = surface
        self._targets: dict[int | None, list[Spot]] = {
            number: [s for label in combat.targets if label and (s := surface.spot(label))]
            for number, combat in view.review.combats.items()
            if combat.mark.step < first_step
        }

    def _spots(self, board: Board, units: Sequence[str]) -> list[Spot]:
        return [s for unit in units if (s := self._surface.spot(board.pieces[unit].place))]

    def draw(self, event: ev.Event, board: Board) -> Iterator[MarkLayers]:
        """Yield the drawings for an event, given the board before it."""
        surface = self._surface
        targets = self._targets.get(event.combat, [])
        match event:
            case ev.Moved() if drawn := draw_move(surface, board.pieces[event.pieces[0]], event):
                yield drawn
            case ev.CombatDeclared():
                empty = filter(None, map(surface.spot, event.ground))
                targets = [*self._spots(board, event.defenders), *empty]
                self._targets[event.combat] = targets
                attackers = self._spots(board, event.attackers)
                size = max((surface.size(board.pieces[u]) for u in event.defenders), default=SIZE)
                targets = list(dict.fromkeys(targets))
                frames = [draw_highlight(target, size, ATTACK) for target in targets]
                yield MarkLayers([*attackers, *targets], concat(frames))
                starts = dict.fromkeys(attackers)
                thrusts = (
                    _draw_attack(start, target, size) for start in starts for target in targets
                )
                yield MarkLayers(targets, concat(thrusts), over=True)
            case ev.SupportGiven() if targets:
                guns = self._spots(board, event.pieces)
                shots = (
                    draw_arrow([gun, targets[0]], SUPPORT, SIZE, dashed=True, gap=0.7)
                    for gun in guns
                )
                yield MarkLayers(
                    [*guns, *targets],
                    concat([*shots, *(draw_highlight(g, SIZE, SUPPORT) for g in guns)]),
                )
            case ev.CombatResolved() if targets and len(event.result) <= LONGEST_BADGE:
                yield MarkLayers(targets, _result(targets[0], event.result), over=True)
            case ev.Eliminated():
                for spot in self._spots(board, [event.piece]):
                    yield MarkLayers([spot], draw_loss(surface, board.pieces[event.piece], spot))
            case ev.Placed() if spot_placed := surface.spot(event.place):
                piece = Piece(event.counter, event.place, states=event.states)
                outline = (
                    Markup()
                    if surface.lies_flat(piece)
                    else draw_highlight(spot_placed, surface.size(piece), MOVE)
                )
                yield MarkLayers([spot_placed], outline)
            case ev.Flipped() | ev.Marked() | ev.TraitsChanged() | ev.Concealed():
                for spot in self._spots(board, [event.piece]):
                    yield MarkLayers(
                        [spot], draw_highlight(spot, surface.size(board.pieces[event.piece]), MOVE)
                    )
            case ev.Acted():
                for spot in self._spots(board, event.pieces):
                    yield MarkLayers([spot], draw_highlight(spot, SIZE, SUPPORT))
                hexes = (label for where in event.where for label in where.split("/"))
                for spot in filter(None, map(surface.spot, hexes)):
                    ring = tag(
                        "circle",
                        cx=spot.x,
                        cy=spot.y,
                        r=34,
                        fill=ATTACK,
                        fill_opacity="0.2",
                        stroke=ATTACK,
                        stroke_width=3,
                    )
                    yield MarkLayers([spot], ring, over=True)
            case ev.GroundMarked() if "/" not in event.where:
                yield MarkLayers(list(filter(None, [surface.spot(event.where)])), Markup())
            case ev.GroundMarked() if marker := surface.ground_marker(event.where):
                yield MarkLayers([marker[0]], Markup())


def _draw_attack(start: Spot, target: Spot, size: float) -> Markup:
    """A wedge across the hexside, which leaves both counters readable."""
    length = math.dist(start[1:], target[1:])
    if length > 1.6 * size:
        return draw_arrow([start, target], ATTACK, size)
    angle = math.degrees(math.atan2(target.y - start.y, target.x - start.x))
    middle = ((start.x + target.x) / 2, (start.y + target.y) / 2)
    wedge = {"fill": ATTACK, "stroke": _HALO, "stroke_width": 3, "paint_order": "stroke"}
    scaled = f"{translate(*middle, angle)} scale({size / SIZE:.2f})"
    return tag("path", d="M8 0L-5 -8L-2 0L-5 8Z", transform=scaled, **wedge)


def _result(target: Spot, result: str) -> Markup:
    width = 12 + 8 * max(len(result), 2)
    return tag(
        "g",
        tag(
            "rect",
            x=-width / 2,
            y=-10,
            width=width,
            height=19,
            rx=9.5,
            fill=ATTACK,
            stroke=_HALO,
            stroke_width=1.5,
        ),
        outlined_text(result, 13, "none", y=4, fill="#fff", font_weight=700),
        transform=translate(target.x - 20, target.y - 24),
    )
