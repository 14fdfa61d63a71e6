"""A VASSAL game on its module's art, or on plain paper where there is none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cache

from markupsafe import Markup
from PIL import Image

from hexreplay.projections.line import InterpretedLine, stored_projection
from hexreplay.projections.redaction import BOOKKEEPING
from hexreplay.render import counters
from hexreplay.render.figures import Crop
from hexreplay.render.surfaces import MAIN_MAP, MapSheet, PieceOffset, Spot, Surface, overlap
from hexreplay.render.svg import concat, paper, path_data, placed, tag, translate
from hexreplay.render.vassal import boards
from hexreplay.render.vassal.art import Art, enlarge_board
from hexreplay.render.vassal.pieces import PieceDrawing, centred_box, css_colour, draw_piece
from hexreplay.vassal import decks, traits
from hexreplay.vassal.faces import Face
from hexreplay.vassal.fitted_grids import FittedGrid
from hexreplay.vassal.grids import CellGrid
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.maps import LaidBoard
from hexreplay.vassal.traits import Box
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Place, Point
from hexreplay_engine.problems import listed

MARGIN = 120
"""Beyond the furthest piece, on a map whose size is not known."""
_WHITE = (255, 255, 255, 255)
MOST_HEXES = 20_000


@stored_projection
def _extents_and_lacking(view: InterpretedLine) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """Return how far pieces ever get on each map, and the pictures that the module lacks."""
    extents: dict[str, tuple[int, int]] = {}
    module, names, lacking = view.module, set[str](), set[str]()
    for event in (event for step in view.steps for event in step):
        if isinstance(event, ev.Moved | ev.Placed):
            point = event.path[-1] if isinstance(event, ev.Moved) else event.place
            if isinstance(point, Point):
                right, bottom = extents.get(point.map, (0, 0))
                if point.x >= right or point.y >= bottom:
                    extents[point.map] = (max(right, point.x), max(bottom, point.y))
            if module and isinstance(event, ev.Placed) and event.source != BOOKKEEPING:
                names.update(_pictures_of(event.counter.traits))
        elif isinstance(event, ev.MapLaid):
            if event.panels:
                extents.setdefault(event.map, (0, 0))
            laid = module.layout(event.map, event.panels) if module else ()
            lacking.update(each.element.get("image", "") for each in laid if not each.picture)
    lacking.update(name for name in names if module and not module.pictures.has_file(name))
    return extents, sorted(filter(str.strip, lacking))


def _pictures_of(written: tuple[str, ...]) -> Iterator[str]:
    for _, trait in traits.read_traits(written):
        if isinstance(trait, traits.Basic | traits.Layer):
            yield from trait.images if isinstance(trait, traits.Layer) else [trait.image]


class ModuleSurface(Surface):
    """A module's maps and pieces. There is no art without the module."""

    needs_focus = True

    def __init__(self, view: InterpretedLine, art: Art | None) -> None:
        assert isinstance(view.labels, VassalLabels)
        self._view, self._labels, self._art = view, view.labels, art
        self._maps = view.module.maps if view.module else {}
        self._measuring_art = art and art.for_measuring()
        self._draw = cache(draw_piece)

    @property
    def maps(self) -> list[str]:
        return list(_extents_and_lacking(self._view)[0]) or [MAIN_MAP]

    def _least_size(self, name: str) -> tuple[int, int]:
        """Return the size that holds a map's pieces, for a map that has no boards."""
        right, bottom = _extents_and_lacking(self._view)[0].get(name, (0, 0))
        return right + MARGIN, bottom + MARGIN

    def _lacking(self) -> list[str]:
        # Which pictures have been drawn, and so found faulty, could tell of a hidden piece.
        faults = self._art.pictures.faults if self._art and not self._view.viewer else []
        return [*_extents_and_lacking(self._view)[1], *faults]

    @property
    def label(self) -> str:
        return "No module" if not self._art else "Some pictures missing" if self._lacking() else ""

    @property
    def note(self) -> str:
        if not self._art:
            return "Add this game's VASSAL module on its Logs tab, to see the map and counters."
        if not (lacking := self._lacking()):
            return ""
        return (
            f"The module's {listed(lacking, most=6)} cannot be drawn, so plain counters "
            "and paper stand in. A whole copy of the module can be added on the Logs tab."
        )

    def scaled(self, scale: float) -> Surface:
        if not self._art or (art := self._art.scaled(scale)) is self._art:
            return self
        other = copy(self)
        other._art = art
        return other

    def spot(self, place: Place) -> Spot | None:
        return Spot(place.map, place.x, place.y) if isinstance(place, Point) else None

    def _boards(self, name: str, board: Board) -> list[LaidBoard]:
        laid = self._maps[name].layout(board.maps.get(name)) if name in self._maps else []
        if len(laid) != 1 or not laid[0].is_missing:
            return laid
        right, bottom = self._least_size(name)
        return [enlarge_board(laid[0], right - laid[0].x, bottom - laid[0].y)]

    def extent(self, name: str, board: Board) -> tuple[int, int]:
        if laid := self._boards(name, board):
            across, down = self._maps[name].padding
            right = max(each.x + each.width for each in laid)
            return right + across, max(each.y + each.height for each in laid) + down
        right, bottom = self._least_size(name)
        return max(right, 600), max(bottom, 400)

    def _in_sight(self, name: str, board: Board, crop: Crop) -> Iterator[tuple[LaidBoard, Box]]:
        """Yield each board that a crop shows, with that part of it, in the map's pixels."""
        x, y, width, height = crop
        for each in self._boards(name, board):
            whole = (each.x, each.y, each.x + each.width, each.y + each.height)
            left, top, right, bottom = box = overlap((x, y, x + width, y + height), whole)
            if right - left >= 1 and bottom - top >= 1:
                yield each, box

    def _is_numbered(self, name: str, board: Board) -> bool:
        """Whether the module shows where the hexes are: by a picture, or by a grid of its own."""
        laid = self._boards(name, board)
        locators = (self._maps[name].locator(each) for each in laid)
        grids = (g for each in locators for g in (each.background, *(z.grid for z in each.zones)))
        ruled = any(grid and (not isinstance(grid, CellGrid) or grid.numbering) for grid in grids)
        return ruled or not all(each.is_missing for each in laid)

    def sheet(self, name: str, board: Board, crop: Crop | None = None) -> MapSheet:
        width, height = self.extent(name, board)
        if not self._art or not self._is_numbered(name, board):
            grid = self._labels.grids.of((name, board.maps.get(name)))
            return MapSheet(width, height, paper(width, height) + _fitted(grid, width, height))
        game_map = self._maps[name]
        colour = css_colour(game_map.background or _WHITE)
        parts = [tag("rect", width=width, height=height, fill=colour)]
        for each, box in self._in_sight(name, board, crop or (0, 0, width, height)):
            face = self._art.board(game_map, each, _on_the_board(each, box))
            x, y = each.turned(0, 0)
            parts.append(placed(each.x + x, each.y + y, face, angle=180 * each.reversed))
        return MapSheet(width, height, concat(parts))

    def backdrop(self, name: str, board: Board, crop: Crop, size: tuple[int, int]) -> Image.Image:
        if not self._art or not self._is_numbered(name, board):
            return super().backdrop(name, board, crop, size)
        game_map = self._maps[name]
        image = Image.new("RGB", size, (game_map.background or _WHITE)[:3])
        for each, box in self._in_sight(name, board, crop):
            left, top, right, bottom = (
                round((side - crop[axis % 2]) * size[axis % 2] / crop[2 + axis % 2])
                for axis, side in enumerate(box)
            )
            if right > left and bottom > top:
                own = _on_the_board(each, box), (right - left, bottom - top)
                part = boards.paint_board(self._art.pictures, game_map, each, *own)
                part = part.rotate(180) if each.reversed else part
                image.paste(part, (left, top), part if part.mode == "RGBA" else None)
        return image

    def ready_pixels(self, svg: Markup) -> tuple[Image.Image, Box] | None:
        return self._art.ready.get(svg) if self._art else None

    def prepare(self, pieces: Iterable[Piece], board: Board) -> None:
        if self._art:
            faces = (self._labels.face(piece, board) for piece in pieces)
            self._art.prepare(name for face in faces for name in face.images)

    def external_state(self, piece: Piece, board: Board) -> Face | None:
        face = self._labels.face(piece, board)
        return face if face.outside else None

    def _measure(self, face: Face) -> PieceDrawing:
        return self._draw(face, self._measuring_art)

    def size(self, piece: Piece) -> float:
        return self._measure(self._labels.face(piece)).size

    def reach(self, piece: Piece, condition: str = "", board: Board | None = None) -> Box:
        drawing = self._measure(self._labels.face(piece, board))
        rim = 1 + drawing.size * 1.5 * bool(piece.concealment or condition)
        left, top, right, bottom = drawing.reach
        return left - rim, top - rim, right + rim, bottom + rim

    def lies_flat(self, piece: Piece) -> bool:
        return not self._labels.face(piece).stacks

    def arranged(self, pieces: Sequence[Piece], board: Board) -> list[PieceOffset]:
        """Lay pieces out as VASSAL does: a stack for each layer, each offset from the last."""
        place = pieces[0].place
        game_map = self._maps.get(place.map) if isinstance(place, Point) else None
        across, up = game_map.stack_offset if game_map else (2, 4)
        loose = bool(game_map and not game_map.stacks)
        buried = self._buried_cards(pieces, board)
        placings, heights = [], Counter[int]()
        stacks: dict[object, list[tuple[float, float]]] = {}
        """The corners by which each stack's pieces are lined up."""
        for index, piece in enumerate(pieces):
            face = self._labels.face(piece, board)
            layer = 2 * game_map.layer(face.layer) if game_map else 0
            if place in board.decks:
                shift = 2 * max(index - buried, 0)
                layer = 2 * game_map.layer("") if game_map else 0
                placings.append(PieceOffset(shift, -shift, index + 1, layer + 1))
            elif not face.stacks:
                placings.append(PieceOffset(0, 0, 0, layer, loose=True))
            else:
                left, top, right, bottom = self._measure(face).box if pieces[1:] else (0, 0, 0, 0)
                x = left if across > 0 else right if across < 0 else 0
                y = bottom if up > 0 else top if up < 0 else 0
                corners = stacks.setdefault((layer, board.stack_ids.get(piece.id)), [])
                steps = 0 if loose else len(corners)
                corners.append((x, y))
                x, y = corners[0][0] - x + steps * across, corners[0][1] - y - steps * up
                x, y = (x, y) if steps else (0, 0)
                heights[layer] += 1
                placings.append(PieceOffset(x, y, heights[layer], layer + 1, loose))
        return placings

    def _buried_cards(self, pieces: Sequence[Piece], board: Board) -> int:
        """Return how many cards at the bottom of a deck show no edge."""
        if not isinstance(place := pieces[0].place, Point) or place not in board.decks:
            return 0
        game_map = self._maps.get(place.map)
        piles = game_map.draw_piles(board.maps.get(place.map)) if game_map else {}
        return max(len(pieces) - decks.cards_shown(piles.get((place.x, place.y))), 0)

    def look(self, piece: Piece, condition: str = "", board: Board | None = None) -> Markup:
        face = self._labels.face(piece, board)
        drawing = self._draw(face, self._art)
        svg, size = drawing.svg, drawing.size
        if not (piece.concealment or condition):
            return svg
        if piece.concealment == "masked" and self._art and (back := self._art.size(face.back)):
            # A reviewer sees the face, with a corner of what the opponent saw laid over it.
            corner = self._art.image(face.back, centred_box(back))
            svg += tag("g", corner, transform=f"{translate(size / 3, size / 3)} scale(.5)")
        if piece.concealment == "invisible":
            svg = tag("g", svg, opacity="0.55")
        word = {"invisible": "hidden", "masked": "face down"}.get(piece.concealment, condition)
        scale = f"scale({size / counters.SIZE:.2f})"
        return svg + tag("g", counters.draw_tab(word), transform=scale)


def _on_the_board(board: LaidBoard, box: Box) -> Box:
    """Convert a box of the map's pixels to those of a board's picture."""
    left, right = box[0] - board.x, box[2] - board.x
    top, bottom = box[1] - board.y, box[3] - board.y
    if board.reversed:
        return board.width - right, board.height - bottom, board.width - left, board.height - top
    return left, top, right, bottom


def _fitted(grid: FittedGrid | None, width: int, height: int) -> Markup:
    """Draw a grid that was fitted to the pieces, with its numbers where they are known."""
    if not grid or width * height > MOST_HEXES * grid.lattice.dx * grid.lattice.dy:
        return Markup()
    lattice = grid.lattice
    stride = int(min(lattice.dx, lattice.dy) / 3)
    probes = ((x, y) for x in range(0, width, stride) for y in range(0, height, stride))
    cells = sorted({cell for probe in probes if (cell := lattice.cell(*probe))})
    outlines = path_data((lattice.corners(*cell) for cell in cells), closed=True)
    numbers = (
        tag("text", grid.numbering.label(*cell), x=float(x), y=float(y - 0.3 * lattice.dy))
        for cell in cells
        for x, y in [lattice.centre(*cell)]
        if grid.numbering
    )
    mesh = tag("path", d=outlines, fill="none", stroke="#cdc3a8")
    style = {"font_size": lattice.dy / 6, "text_anchor": "middle", "fill": "#5f553f"}
    return tag("svg", mesh, tag("g", *numbers, **style), width=width, height=height)
