"""A VASSAL game on its module's art, or on plain paper where there is none."""

from collections.abc import Callable

from markupsafe import Markup

from hexreplay.analysis.measuring import kept_with_the_view
from hexreplay.drawing import counters
from hexreplay.drawing.surfaces import MAIN_MAP, Sheet, Spot, Surface
from hexreplay.drawing.svg import INK, PAPER, at, caption, joined, path_data, tag
from hexreplay.importers.vassal import grids
from hexreplay.importers.vassal.fitting import FittedGrid
from hexreplay.importers.vassal.labels import VassalLabels, face_of
from hexreplay.importers.vassal.module import LaidBoard, Picture
from hexreplay.viewing.views import GameView
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Place, Point

MOST_HEXES = 20_000


@kept_with_the_view
def _extents(view: GameView) -> dict[str, tuple[int, int]]:
    """Each map, with how far its pieces ever get, for a map that has no boards."""
    extents: dict[str, tuple[int, int]] = {}
    for event in (event for step in view.steps for event in step):
        if isinstance(event, ev.MapLaid) and event.panels:
            extents.setdefault(event.map, (0, 0))
        places = event.path if isinstance(event, ev.Moved) else (getattr(event, "place", None),)
        for point in (each for each in places if isinstance(each, Point)):
            right, bottom = extents.get(point.map, (0, 0))
            extents[point.map] = (max(right, point.x), max(bottom, point.y))
    return extents


class ModuleSurface(Surface):
    def __init__(self, view: GameView, picture_url: Callable[[str], str]) -> None:
        self._module = view.module
        self._labels = view.labels
        self._picture_url = picture_url
        self._extents = _extents(view)
        self.maps = list(self._extents) or [MAIN_MAP]
        if not view.module:
            self.label = "No module"
            self.note = "Import this log again with its VASSAL module, to see the map and counters."

    def spot(self, place: Place) -> Spot | None:
        return Spot(place.map, place.x, place.y) if isinstance(place, Point) else None

    def _image(self, picture: Picture, x: float, y: float, turn: str | None = None) -> Markup:
        url = self._picture_url(picture.name)
        return tag(
            "image", href=url, x=x, y=y, width=picture.width, height=picture.height, transform=turn
        )

    def sheet(self, name: str, board: Board) -> Sheet:
        laid = self._module.layout(name, board.maps.get(name)) if self._module else []
        # A board whose picture is missing has no known size either.
        if all(each.element.get("image") and not each.picture for each in laid):
            return self._paper(name, board, missing=bool(laid))
        width = max(each.x + each.width for each in laid)
        height = max(each.y + each.height for each in laid)
        return Sheet(max(width, 1), max(height, 1), joined(map(self._board, laid)))

    def _paper(self, name: str, board: Board, missing: bool) -> Sheet:
        right, bottom = self._extents.get(name, (0, 0))
        width, height = max(right + 120, 600), max(bottom + 120, 400)
        parts = [tag("rect", width=width, height=height, rx=6, fill=PAPER)]
        if isinstance(self._labels, VassalLabels) and (
            grid := self._labels.grids.of((name, board.maps.get(name)))
        ):
            parts += _fitted_lines(grid, width, height)
        if missing:
            parts.append(
                caption("The module lacks this map's picture", 20, x=width / 2, y=height - 20)
            )
        return Sheet(width, height, joined(parts))

    def _board(self, board: LaidBoard) -> Markup:
        if board.picture:
            face = self._image(board.picture, 0, 0)
        else:
            face = tag(
                "rect",
                width=board.width,
                height=board.height,
                fill=_colour(board.element.get("color", ""), PAPER),
            )
        corner = (
            (board.x + board.width, board.y + board.height, 180)
            if board.reversed
            else (board.x, board.y, 0)
        )
        return tag("g", face, *_ruled_lines(board), transform=at(*corner))

    def _pictures(self, piece: Piece) -> list[Picture | None]:
        module = self._module
        return [module.picture(layer.image) if module else None for layer in face_of(piece).layers]

    def size(self, piece: Piece) -> float:
        sizes = (min(each.width, each.height) for each in self._pictures(piece) if each)
        return max(sizes, default=48)

    def lies_flat(self, piece: Piece) -> bool:
        return not face_of(piece).stacks

    def look(self, piece: Piece, condition: str = "") -> Markup:
        face, size = face_of(piece), self.size(piece)
        parts = [
            self._image(
                picture,
                layer.x - picture.width / 2,
                layer.y - picture.height / 2,
                f"rotate({layer.angle:g})" if layer.angle else None,
            )
            for layer, picture in zip(face.layers, self._pictures(piece), strict=True)
            if picture
        ] or [counters.plain_counter(face.name)]
        back = self._module.picture(face.back) if self._module and face.back else None
        if piece.concealment == "masked" and back:
            # A reviewer sees the face, with a corner of what the opponent saw laid over it.
            corner = self._image(back, -back.width / 2, -back.height / 2)
            parts.append(tag("g", corner, transform=f"{at(size / 3, size / 3)} scale(.5)"))
        if piece.concealment == "invisible":
            parts = [tag("g", *parts, opacity="0.55")]
        if piece.concealment or condition:
            word = counters.tab(
                {"invisible": "hidden", "masked": "face down"}.get(piece.concealment, condition)
            )
            parts.append(tag("g", word, transform=f"scale({size / counters.SIZE:.2f})"))
        parts += [
            caption(label[:40], 12, "#fff", y=size / 2 + 12 * (row + 1), font_weight=600)
            for row, label in enumerate(face.labels)
        ]
        return joined(parts)


def _colour(text: str, default: str) -> str:
    parts = text.split(",")
    return f"rgb({text})" if len(parts) == 3 and all(map(str.isdecimal, parts)) else default


def _ruled_lines(board: LaidBoard) -> list[Markup]:
    """The lines of a grid that VASSAL draws itself, since the board's picture has none."""
    drawn = []
    for grid in board.element:
        if grid.get("visible") == "true" and (
            lines := grids.ruling(grid, board.width, board.height)
        ):
            colour = _colour(grid.get("color", ""), INK)
            drawn.append(
                tag("path", d=path_data(lines), fill="none", stroke=colour, stroke_opacity="0.5")
            )
    return drawn


def _fitted_lines(grid: FittedGrid, width: int, height: int) -> list[Markup]:
    """A grid that was fitted to the pieces, with its numbers where they are known."""
    lattice = grid.lattice
    stride = int(min(lattice.dx, lattice.dy) / 3)
    if width * height > MOST_HEXES * lattice.dx * lattice.dy:
        return []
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
    return [tag("svg", mesh, tag("g", *numbers, **style), width=width, height=height)]
