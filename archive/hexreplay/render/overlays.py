"""Overlays: zones, supply, the front, a phase's moves, the fighting, and what has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry, step_marks
from hexreplay.render.counters import SIZE, line_colour
from hexreplay.render.figures import Overlay
from hexreplay.render.grid_placement import GridPlacement, front_lines, place_grid
from hexreplay.render.step_marks import ATTACK, MOVE, draw_arrow, draw_highlight, draw_loss
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import concat, outlined_text, path_data, tag, translate
from hexreplay.render.user_drawings import draw_haloed_line
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.state import GameState

NAMES: dict[Overlay, str] = {
    "zones": "Zones of control",
    "supply": "Supply",
    "front": "Front line",
    "moves": "Moves of this phase",
    "heat": "Where the fighting was",
    "difference": "Changes since a step",
}
_NEED_RULES = ("zones", "supply")
_HEAT = "#e0350f"


class OverlayLayers(NamedTuple):
    """An overlay: in words, beneath the counters, and over them."""

    key: str
    under: Markup = Markup()
    over: Markup = Markup()


def available_overlays(view: InterpretedLine, surface: Surface) -> list[Overlay]:
    """Return the overlays that a game can have. Some need rules, and a known grid."""
    has_plane = view.cursor and place_grid(view, surface)
    lacking = () if has_plane else _NEED_RULES
    has_front = len(view.sides) > 1 and not view.viewer
    return [name for name in NAMES if name not in lacking and (has_front or name != "front")]


def draw_overlay(
    name: Overlay,
    view: InterpretedLine,
    surface: Surface,
    step: int,
    map_name: str,
    since: int | None = None,
) -> OverlayLayers:
    painter = _Painter(view, surface, step, map_name)
    if view.viewer and name in (*_NEED_RULES, "front"):
        return OverlayLayers("This would give hidden pieces away.")
    if name not in _NEED_RULES:
        free = {"moves": painter.moves, "heat": painter.heat, "front": painter.front}
        return free[name]() if name in free else painter.difference(since)
    plane = place_grid(view, surface)
    if not (plane and view.setup and view.cursor) or plane.map != map_name:
        return OverlayLayers("This map has no hexes that the rules know.")
    with view.cursor.at(step) as state:
        laid = painter.zones(plane, state) if name == "zones" else painter.supply(plane, state)
    source = view.setup.map.provenance
    return laid if source.trusted else laid._replace(key=f"{laid.key} Traced on the {source} map.")


@dataclass
class _Painter:
    view: InterpretedLine
    surface: Surface
    step: int
    map: str

    def _colour(self, side: str) -> str:
        colours = self.view.colours
        return line_colour(colours[side], 0.66) if side in colours else MOVE

    def _area(self, plane: GridPlacement, side: str, hexes: Iterable[Hex], depth: str) -> Markup:
        outline = path_data(map(plane.laid, hex_geometry.outlines(plane.grid, hexes)), closed=True)
        colour, dashes = self._colour(side), "7 5" if self.view.sides.index(side) else None
        edge = {"stroke": colour, "stroke_width": 2.5, "stroke_dasharray": dashes}
        return tag("path", d=outline, fill=colour, fill_opacity=depth, fill_rule="evenodd", **edge)

    def _edge(self, side: str) -> str:
        return f"{'dashed' if self.view.sides.index(side) else 'solid'} edge"

    def zones(self, plane: GridPlacement, state: GameState) -> OverlayLayers:
        areas, keys, around = [], [], plane.grid.neighbours
        for side in self.view.sides:
            if zone := state.zone(side):
                held = {unit.hex for unit in state.on_map(side) if zone & set(around[unit.hex])}
                areas.append(self._area(plane, side, zone | held, "0.22"))
                keys.append(f"{side} ({self._edge(side)})")
        return OverlayLayers(f"{listed(keys) or 'No unit has a zone here'}.", concat(areas))

    def supply(self, plane: GridPlacement, state: GameState) -> OverlayLayers:
        areas, rings, keys = [], [], []
        for side in self.view.sides:
            if line := state.supply_status(side):
                areas.append(self._area(plane, side, line.hexes, "0.13"))
                for x, y in (plane.centre(state.unit(unit).hex) for unit in line.cut_off):
                    ring = draw_highlight(Spot(plane.map, x, y), SIZE * plane.scale[0], _HEAT)
                    above = y - 26 * plane.scale[1]
                    words = outlined_text("cut off", 12, x=x, y=above, fill=ATTACK, font_weight=700)
                    rings += [ring, words]
                cut = counted(len(line.cut_off), "unit")
                keys.append(f"{side} {line.name} ({self._edge(side)}): {cut} cut off.")
        key = " ".join(keys) or "This game has no supply rules."
        return OverlayLayers(key, concat(areas), concat(rings))

    def front(self) -> OverlayLayers:
        lines, scale = front_lines(self.view, self.step, self.map)
        key = "Where the two sides' presence balances." if lines else "The sides are far apart."
        return OverlayLayers(key, draw_haloed_line(path_data(lines), "#7a1c46", 5 * scale))

    def _events(self, first: int) -> Iterator[tuple[ev.Event, Board]]:
        """Yield each event that stands, from a step to this one, with the board before it."""
        events, stands = self.view.events(first, self.step), self.view.undo_history.stands
        return ((event, board) for number, event, board in events if stands(number))

    def _here(self, piece: Piece) -> Spot | None:
        spot = self.surface.spot(piece.place)
        return spot if spot and spot.map == self.map else None

    def moves(self) -> OverlayLayers:
        # As a phase opens, the one that has just ended is the one to show.
        first, drawn = max((n for n in self.view.phase_starts if n < self.step), default=0), []
        for event, board in self._events(first):
            if isinstance(event, ev.Moved):
                piece = board.pieces[event.pieces[0]]
                if path := self.surface.spots((piece.place, *event.path), self.map):
                    own = self._colour(self.view.labels.side(piece))
                    colour = step_marks.colour_of(event.how, own)
                    size = self.surface.size(piece)
                    drawn.append(draw_arrow(path, colour, size, bool(event.by_ends)))
        return OverlayLayers(f"{counted(len(drawn), 'move')} since step {first}.", concat(drawn))

    def heat(self) -> OverlayLayers:
        """Shade the hexes attacked or, in a game with no known attacks, those of its losses."""
        view, heat = self.view, Counter[Spot | None]()
        losses = () if view.review.combats else measures.game_stats(view).losses
        lost = {each.unit for each in losses}
        for event, board in self._events(0):
            if isinstance(event, ev.CombatDeclared):
                heat.update({self._here(board.pieces[unit]) for unit in event.defenders})
                heat.update(self.surface.spots(event.ground))
            elif isinstance(event, ev.Eliminated | ev.Moved) and lost & {*ev.pieces_in(event)}:
                pieces = measures.lost_in(event, board, view.labels)
                heat.update(self._here(piece) for piece in pieces if piece.id in lost)
        hot = {spot: count for spot, count in heat.items() if spot}
        most = max(hot.values(), default=1)
        stops = (tag("stop", offset=n, stop_color=_HEAT, stop_opacity=1 - n) for n in (0, 1))
        glows = [tag("defs", tag("radialGradient", *stops, id="heat"))]
        for (_, x, y), count in hot.items():
            radius, opacity = SIZE * (1.2 + 0.8 * count / most), 0.2 + 0.6 * count / most
            glows.append(tag("circle", cx=x, cy=y, r=radius, fill="url(#heat)", opacity=opacity))
        key = f"Each {'unit lost' if lost else 'hex attacked'} so far: {sum(hot.values())} in all"
        key += f", {most} in the worst place." if hot else "."
        return OverlayLayers(key, concat(glows))

    def difference(self, since: int | None) -> OverlayLayers:
        view, surface, status = self.view, self.surface, self.view.labels.status
        if since is None:
            since = max((n for n in view.turn_starts if n < self.step), default=0)
        then, now = view.board(since), view.board(self.step)
        under, over, tally = [], [], Counter[str]()
        for unit, piece in (then.pieces | now.pieces).items():
            old, new = then.pieces.get(unit), now.pieces.get(unit)
            start, end = old and self._here(old), new and self._here(new)
            size, colour = surface.size(piece), self._colour(view.labels.side(piece))
            lost = new and old and status(new, now) == "eliminated" != status(old, then)
            if old and start and (lost or not end):
                ghost = tag("g", surface.look(old), opacity="0.4", transform=translate(*start[1:]))
                under.append(draw_loss(surface, old, start) if lost else ghost)
                tally["lost" if lost else "gone"] += 1
            elif start and end and start != end:
                under.append(draw_highlight(start, size, colour, dashed=True))
                under.append(draw_arrow([start, end], colour, size))
                tally["moved"] += 1
            elif end and old != new:
                over.append(draw_highlight(end, size, colour))
                tally["changed" if start else "arrived"] += 1
        counts = listed(f"{count} {what}" for what, count in tally.most_common())
        key = f"From step {since}: {counts or 'nothing changed'}."
        return OverlayLayers(key, concat(under), concat(over))
