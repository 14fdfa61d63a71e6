"""What is drawn over the map to show a step: paths, attacks and losses."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.render import svg
from hexreplay.render.counters import SIZE
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import HALO, ROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat

MOVE, ATTACK, RETREAT, SUPPORT = "#1d3c34", "#c4271b", "#b45309", "#6b3fa0"
_COLOURS = {"retreat": RETREAT, "displace": RETREAT, "advance": ATTACK}
LONGEST_BADGE = 10


class MarkLayers(NamedTuple):
    """The drawing for one event, and the points that it is about."""

    spots: Sequence[Spot]
    """What must be in view for the drawing to be understood. All are on one map."""
    svg: Markup = Markup()
    over: bool = False
    """Whether it goes over the counters."""


def colour_of(how: str, plain: str = MOVE) -> str:
    """Return the colour for a kind of move; ``plain`` for an ordinary one."""
    return _COLOURS.get(how, plain)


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
    across, down = math.cos(angle), math.sin(angle)
    tip, neck = ((x2 - back * across, y2 - back * down) for back in (short, short + 8 * scale))
    shaft = svg.path_data([[*points[:-1], neck]])
    dashes = f"{2 * scale:.1f} {7 * scale:.1f}" if dashed else None
    halo = svg.stroke(shaft, HALO, 7.5 * scale, opacity="0.75", **ROUND)
    line = svg.stroke(shaft, colour, 4 * scale, dashes, **ROUND)
    return halo + line + _head("M0 0L-13 -8L-10 0L-13 8Z", tip, angle, scale, colour, 2)


def _head(shape: str, at: XY, angle: float, scale: float, colour: str, halo: int) -> Markup:
    """Draw an arrow's head, turned by an angle in radians."""
    place = f"{svg.translate(*at, math.degrees(angle))} scale({scale:.2f})"
    edge = {"stroke": HALO, "stroke_width": halo, "paint_order": "stroke"}
    return svg.tag("path", d=shape, fill=colour, transform=place, **edge)


def draw_highlight(spot: Spot, size: float, colour: str, dashed: bool = False) -> Markup:
    """Draw a square around a counter."""
    half, width, dashes = (size / 2, 1.5, "4 3") if dashed else (size / 2 + 3.5, 3, None)
    pen = {"fill": "none", "stroke": colour, "stroke_width": width, "stroke_dasharray": dashes}
    return svg.rect(spot.x - half, spot.y - half, 2 * half, 2 * half, rx=6, **pen)


def draw_loss(surface: Surface, piece: Piece, spot: Spot) -> Markup:
    """Draw a counter faded and crossed out."""
    half = surface.size(piece) / 2.6
    cross = svg.path_data([[(-half, -half), (half, half)], [(-half, half), (half, -half)]])
    faded = svg.tag("g", surface.look(piece), opacity="0.5")
    return svg.placed(spot.x, spot.y, faded, svg.stroke(cross, ATTACK, 4.5, stroke_linecap="round"))


def draw_move(surface: Surface, piece: Piece, event: ev.Moved) -> MarkLayers | None:
    """Draw a move: its path, and a square at each end. None if it is on no map."""
    if not (spots := surface.spots((piece.place, *event.path))):
        return None
    spots = [spot for spot in spots if spot.map == spots[-1].map]
    colour, size = colour_of(event.how), surface.size(piece)
    drawn = draw_arrow(spots, colour, size, bool(event.by_ends))
    if len(spots) > 1 and piece.status == "on_map":
        drawn = draw_highlight(spots[0], size, colour, dashed=True) + drawn
    return MarkLayers(spots, drawn + draw_highlight(spots[-1], size, colour))


class StepMarks:
    """Draws events. It remembers each combat's target, since its parts may come in later steps."""

    def __init__(self, surface: Surface, combats: Mapping[int, Combat], first_step: int) -> None:
        self._surface = surface
        self._targets: dict[int | None, list[Spot]] = {
            number: surface.spots(filter(None, combat.targets))
            for number, combat in combats.items()
            if combat.mark.step < first_step
        }

    def draw(self, event: ev.Event, board: Board) -> Iterator[MarkLayers]:
        """Yield the drawings for an event, given the board before it."""
        surface, targets = self._surface, self._targets.get(event.combat, [])

        def spots(*units: str) -> list[Spot]:
            return surface.spots(board.pieces[unit].place for unit in units)

        match event:
            case ev.Moved() if move := draw_move(surface, board.pieces[event.pieces[0]], event):
                yield move
            case ev.CombatDeclared():
                self._targets[event.combat] = spots(*event.defenders) + surface.spots(event.ground)
                targets = list(dict.fromkeys(self._targets[event.combat]))
                attackers = spots(*event.attackers)
                size = max((surface.size(board.pieces[u]) for u in event.defenders), default=SIZE)
                frames = svg.concat(draw_highlight(target, size, ATTACK) for target in targets)
                yield MarkLayers([*attackers, *targets], frames)
                pairs = product(dict.fromkeys(attackers), targets)
                thrusts = svg.concat(_attack(*pair, size) for pair in pairs)
                yield MarkLayers(targets, thrusts, over=True)
            case ev.SupportGiven() if targets:
                guns, target = spots(*event.pieces), targets[0]
                shots = [draw_arrow([gun, target], SUPPORT, SIZE, True, gap=0.7) for gun in guns]
                frames = svg.concat(draw_highlight(gun, SIZE, SUPPORT) for gun in guns)
                yield MarkLayers([*guns, *targets], svg.concat(shots) + frames)
            case ev.CombatResolved() if targets and len(event.result) <= LONGEST_BADGE:
                yield MarkLayers(targets, _result(targets[0], event.result), over=True)
            case ev.Eliminated():
                for spot in spots(event.piece):
                    yield MarkLayers([spot], draw_loss(surface, board.pieces[event.piece], spot))
            case ev.Placed() if at := surface.spot(event.place):
                piece = Piece(event.counter, event.place, states=event.states)
                if surface.lies_flat(piece):
                    yield MarkLayers([at])
                else:
                    yield MarkLayers([at], draw_highlight(at, surface.size(piece), MOVE))
            case ev.Flipped() | ev.Marked() | ev.TraitsChanged() | ev.Concealed():
                for spot in spots(event.piece):
                    size = surface.size(board.pieces[event.piece])
                    yield MarkLayers([spot], draw_highlight(spot, size, MOVE))
            case ev.Acted():
                for spot in spots(*event.pieces):
                    yield MarkLayers([spot], draw_highlight(spot, SIZE, SUPPORT))
                paint = {"fill": ATTACK, "fill_opacity": "0.2", "stroke": ATTACK, "stroke_width": 3}
                for spot in surface.spots(h for where in event.where for h in where.split("/")):
                    ring = svg.tag("circle", cx=spot.x, cy=spot.y, r=34, **paint)
                    yield MarkLayers([spot], ring, over=True)
            case ev.GroundMarked() if "/" not in event.where:
                yield MarkLayers(surface.spots([event.where]))
            case ev.GroundMarked() if marker := surface.ground_marker(event.where):
                yield MarkLayers([marker[0]])


def _attack(start: Spot, target: Spot, size: float) -> Markup:
    """Draw a wedge across the hexside, which leaves both counters readable."""
    if math.dist(start[1:], target[1:]) > 1.6 * size:
        return draw_arrow([start, target], ATTACK, size)
    angle = math.atan2(target.y - start.y, target.x - start.x)
    middle = ((start.x + target.x) / 2, (start.y + target.y) / 2)
    return _head("M8 0L-5 -8L-2 0L-5 8Z", middle, angle, size / SIZE, ATTACK, 3)


def _result(target: Spot, result: str) -> Markup:
    width, edge = 12 + 8 * max(len(result), 2), {"stroke": HALO, "stroke_width": 1.5}
    badge = svg.rect(-width / 2, -10, width, 19, rx=9.5, fill=ATTACK, **edge)
    words = svg.outlined_text(result, 13, "none", y=4, fill="#fff", font_weight=700)
    return svg.placed(target.x - 20, target.y - 24, badge, words)
