"""Overlays: zones, supply, the front, a phase's moves, the fighting, and what has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.render import hex_geometry, step_marks
from hexreplay.render.counters import SIZE, text_colour_on
from hexreplay.render.figures import Overlay
from hexreplay.render.front_line import front_lines
from hexreplay.render.grid_placement import GridPlacement, place_grid
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import INK, concat, outlined_text, path_data, tag, translate
from hexreplay.render.user_drawings import draw_haloed_line
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, Piece
from hexreplay_engine.problems import counted, listed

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
    """An overlay: beneath the counters, over them, and in words."""

    under: Markup
    over: Markup
    key: str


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
        return OverlayLayers(Markup(), Markup(), "This would give hidden pieces away.")
    if name not in _NEED_RULES:
        free = {"moves": painter.moves, "heat": painter.heat, "front": painter.front}
        return free[name]() if name in free else painter.difference(since)
    plane = place_grid(view, surface)
    if not plane or plane.map != map_name:
        return OverlayLayers(Markup(), Markup(), "This map has no hexes that the rules know.")
    laid = painter.zones(plane) if name == "zones" else painter.supply(plane)
    assert view.setup
    source = view.setup.map.provenance
    doubt = "" if source.trusted else f" Traced on the {source} map."
    return laid._replace(key=laid.key + doubt)


def _deepened(colour: str) -> str:
    share = 0.66 if text_colour_on(colour) == INK else 1
    return "#" + "".join(f"{round(int(colour[n : n + 2], 16) * share):02x}" for n in (1, 3, 5))


class _Painter:
    def __init__(self, view: InterpretedLine, surface: Surface, step: int, map_name: str) -> None:
        self._view = view
        self._surface = surface
        self._step = step
        self._map = map_name
        self._sides = view.sides

    def _colour(self, side: str) -> str:
        colours = self._view.colours
        return _deepened(colours[side]) if side in colours else step_marks.MOVE

    def _area(self, plane: GridPlacement, side: str, hexes: Iterable[Hex], depth: str) -> Markup:
        outline = path_data(map(plane.laid, hex_geometry.outlines(plane.grid, hexes)), closed=True)
        colour, dashes = self._colour(side), "7 5" if self._sides.index(side) else None
        edge = {"stroke": colour, "stroke_width": 2.5, "stroke_dasharray": dashes}
        return tag("path", d=outline, fill=colour, fill_opacity=depth, fill_rule="evenodd", **edge)

    def _edge(self, side: str) -> str:
        return f"{'dashed' if self._sides.index(side) else 'solid'} edge"

    def zones(self, plane: GridPlacement) -> OverlayLayers:
        assert self._view.cursor
        with self._view.cursor.at(self._step) as state:
            zones = {
                side: zone
                | {u.hex for u in state.on_map(side) if zone & set(plane.grid.neighbours[u.hex])}
                for side in self._sides
                if (zone := state.zone(side))
            }
        areas = concat(self._area(plane, side, zone, "0.22") for side, zone in zones.items())
        keys = (f"{side} ({self._edge(side)})" for side in zones)
        return OverlayLayers(
            areas, Markup(), f"{listed(keys)}." if zones else "No unit has a zone here."
        )

    def supply(self, plane: GridPlacement) -> OverlayLayers:
        assert self._view.cursor
        areas, rings, keys = [], [], []
        with self._view.cursor.at(self._step) as state:
            for side in self._sides:
                if line := state.supply_status(side):
                    areas.append(self._area(plane, side, line.hexes, "0.13"))
                    for x, y in (plane.centre(state.unit(unit).hex) for unit in line.cut_off):
                        rings.append(
                            step_marks.draw_highlight(
                                Spot(plane.map, x, y), SIZE * plane.scale[0], _HEAT
                            )
                        )
                        rings.append(
                            outlined_text(
                                "cut off",
                                12,
                                x=x,
                                y=y - 26 * plane.scale[1],
                                fill=step_marks.ATTACK,
                                font_weight=700,
                            )
                        )
                    cut = counted(len(line.cut_off), "unit")
                    keys.append(f"{side} {line.name} ({self._edge(side)}): {cut} cut off.")
        return OverlayLayers(
            concat(areas), concat(rings), " ".join(keys) or "This game has no supply rules."
        )

    def front(self) -> OverlayLayers:
        lines, scale = front_lines(self._view, self._step, self._map)
        key = "Where the two sides' presence balances." if lines else "The sides are far apart."
        return OverlayLayers(
            draw_haloed_line(path_data(lines), "#7a1c46", 5 * scale), Markup(), key
        )

    def _events(self, first: int) -> Iterator[tuple[ev.Event, Board]]:
        """Each event that stands, from a step to this one, with the board before it."""
        board = self._view.board(max(first - 1, 0))
        for number in range(max(first, 1), self._step + 1):
            for event in self._view.steps[number]:
                if self._view.undo_history.stands(number):
                    yield event, board
                board.apply(event)

    def _here(self, piece: Piece) -> Spot | None:
        spot = self._surface.spot(piece.place)
        return spot if spot and spot.map == self._map else None

    def moves(self) -> OverlayLayers:
        # As a phase opens, the one that has just ended is the one to show.
        first = max((n for n in self._view.phase_starts if n < self._step), default=0)
        drawn = []
        for event, board in self._events(first):
            if isinstance(event, ev.Moved):
                piece = board.pieces[event.pieces[0]]
                spots = map(self._surface.spot, (piece.place, *event.path))
                if path := [spot for spot in spots if spot and spot.map == self._map]:
                    plain = step_marks.colour_of(event.how) == step_marks.MOVE
                    colour = (
                        self._colour(self._view.labels.side(piece))
                        if plain
                        else step_marks.colour_of(event.how)
                    )
                    drawn.append(
                        step_marks.draw_arrow(
                            path, colour, self._surface.size(piece), bool(event.by_ends)
                        )
                    )
        return OverlayLayers(
            concat(drawn), Markup(), f"{counted(len(drawn), 'move')} since step {first}."
        )

    def heat(self) -> OverlayLayers:
        """Shade the hexes attacked or, in a game with no known attacks, those of its losses."""
        view, heat = self._view, Counter[Spot | None]()
        lost = (
            set()
            if view.review.combats
            else {each.unit for each in measures.game_stats(view).losses}
        )
        for event, board in self._events(0):
            if isinstance(event, ev.CombatDeclared):
                heat.update({self._here(board.pieces[unit]) for unit in event.defenders})
                heat.update(map(self._surface.spot, event.ground))
            elif lost and isinstance(event, ev.Eliminated | ev.Moved):
                for piece in (board.pieces[unit] for unit in ev.pieces_in(event) if unit in lost):
                    end = event.path[-1] if isinstance(event, ev.Moved) else ELIMINATED
                    fates = (
                        view.labels.status(each, board)
                        for each in (piece, replace(piece, place=end))
                    )
                    heat[self._here(piece)] += tuple(fates) == ("on_map", "eliminated")
        hot = {spot: count for spot, count in heat.items() if spot and count}
        most = max(hot.values(), default=1)
        stops = (tag("stop", offset=n, stop_color=_HEAT, stop_opacity=1 - n) for n in (0, 1))
        glows = (
            tag(
                "circle",
                cx=spot.x,
                cy=spot.y,
                r=SIZE * (1.2 + 0.8 * count / most),
                fill="url(#heat)",
                opacity=0.2 + 0.6 * count / most,
            )
            for spot, count in hot.items()
        )
        what = "unit lost" if lost else "hex attacked"
        total = sum(hot.values())
        key = f"Each {what} so far: {total} in all" + (
            f", {most} in the worst place." if hot else "."
        )
        return OverlayLayers(
            tag("defs", tag("radialGradient", *stops, id="heat")) + concat(glows), Markup(), key
        )

    def difference(self, since: int | None) -> OverlayLayers:
        view, surface = self._view, self._surface
        if since is None:
            since = max((n for n in view.turn_starts if n < self._step), default=0)
        then, now = view.board(since), view.board(self._step)
        under, over, tally = [], [], Counter[str]()
        for unit, piece in (then.pieces | now.pieces).items():
            old, new = then.pieces.get(unit), now.pieces.get(unit)
            start, end = old and self._here(old), new and self._here(new)
            size, colour = surface.size(piece), self._colour(view.labels.side(piece))
            lost = (
                new
                and old
                and view.labels.status(new, now) == "eliminated" != view.labels.status(old, then)
            )
            if old and start and (lost or not end):
                ghost = tag(
                    "g", surface.look(old), opacity="0.4", transform=translate(start.x, start.y)
                )
                under.append(step_marks.draw_loss(surface, old, start) if lost else ghost)
                tally["lost" if lost else "gone"] += 1
            elif start and end and start != end:
                under += [
                    step_marks.draw_highlight(start, size, colour, dashed=True),
                    step_marks.draw_arrow([start, end], colour, size),
                ]
                tally["moved"] += 1
            elif end and old != new:
                over.append(step_marks.draw_highlight(end, size, colour))
                tally["changed" if start else "arrived"] += 1
        counts = (
            listed(f"{count} {what}" for what, count in tally.most_common()) or "nothing changed"
        )
        return OverlayLayers(concat(under), concat(over), f"From step {since}: {counts}.")
