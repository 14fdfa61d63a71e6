"""Where pieces lie on the page and what they look like. One viewer shows every kind of game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.drawing import counters, hexmap, shapes
from hexreplay.drawing.svg import INK, PAPER, at, caption, joined, path_data, tag
from hexreplay.importers.vassal import grids
from hexreplay.importers.vassal.labels import face_of
from hexreplay.importers.vassal.module import LaidBoard, Picture
from hexreplay.views import GameView
from hexreplay_engine import events as ev
from hexreplay_engine.board import Board
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.pieces import Piece, Place, Point
from hexreplay_engine.rules.ground import Ground

MAIN_MAP = "Map"


class Spot(NamedTuple):
    map: str
    x: float
    y: float


class Sheet(NamedTuple):
    """A map with no pieces on it."""

    width: float
    height: float
    svg: Markup


class Surface(ABC):
    maps: list[str]
    label = ""
    note = ""
    """What a reader should know about where the map comes from."""

    @abstractmethod
    def spot(self, place: Place) -> Spot | None: ...

    @abstractmethod
    def sheet(self, name: str, board: Board) -> Sheet: ...

    @abstractmethod
    def look(self, piece: Piece, condition: str = "") -> Markup:
        """The piece, drawn about the origin."""

    def size(self, piece: Piece) -> float:
        return counters.SIZE

    def lies_flat(self, piece: Piece) -> bool:
        """Tiles and overlays go beneath the counters, and are not offset like a stack."""
        return False

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        return None

    def legend(self) -> list[tuple[str, Markup]]:
        return []


class TitleSurface(Surface):
    def __init__(self, view: GameView, setting: Setting) -> None:
        self._setting = setting
        self._ground = Ground(setting.map, setting.title.terrain)
        for event in view.steps[0]:
            if isinstance(event, ev.TerrainStated):
                for where in event.where:
                    self._ground.state(where, event.terrain)
        self.maps = [MAIN_MAP]
        self.label = f"{setting.map.provenance.capitalize()} map"
        self.note = setting.map.note

    def spot(self, place: Place) -> Spot | None:
        if not isinstance(place, str):
            return None
        return Spot(MAIN_MAP, *shapes.centre(self._ground.grid, place))

    def sheet(self, name: str, board: Board) -> Sheet:
        return Sheet(
            *shapes.sheet_size(self._ground.grid), hexmap.draw_map(self._setting.map, self._ground)
        )

    def look(self, piece: Piece, condition: str = "") -> Markup:
        return counters.draw_counter(piece, self._setting.title.colours[piece.side], condition)

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        x, y, _ = hexmap.crossing(self._ground.grid, where)
        cross = tag(
            "path",
            d="M-9 -9L9 9M-9 9L9 -9",
            stroke="#b3261e",
            stroke_width=4,
            stroke_linecap="round",
        )
        return Spot(MAIN_MAP, x, y), cross

    def legend(self) -> list[tuple[str, Markup]]:
        return hexmap.legend(self._setting.map, self._ground)


class ModuleSurface(Surface):
    def __init__(self, view: GameView, picture_url: Callable[[str], str]) -> None:
        self._module = view.module
        self._picture_url = picture_url
        self._extents: dict[str, tuple[int, int]] = {}
        """Each map, with how far its pieces ever get, for a map that has no boards."""
        for step in view.steps:
            for event in step:
                if isinstance(event, ev.MapLaid) and event.panels:
                    self._extents.setdefault(event.map, (0, 0))
                places = (
                    event.path if isinstance(event, ev.Moved) else (getattr(event, "place", None),)
                )
                for point in (each for each in places if isinstance(each, Point)):
                    right, bottom = self._extents.get(point.map, (0, 0))
                    self._extents[point.map] = (max(right, point.x), max(bottom, point.y))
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
        if not laid:
            right, bottom = self._extents.get(name, (0, 0))
            width, height = max(right + 120, 600), max(bottom + 120, 400)
            return Sheet(width, height, tag("rect", width=width, height=height, rx=6, fill=PAPER))
        width = max(each.x + each.width for each in laid)
        height = max(each.y + each.height for each in laid)
        return Sheet(max(width, 1), max(height, 1), joined(map(self._board, laid)))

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
        if piece.concealment == "invisible":
            parts = [tag("g", *parts, opacity="0.55")]
        if piece.concealment:
            word = counters.tab("hidden" if piece.concealment == "invisible" else "face down")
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


def surface_of(view: GameView, picture_url: Callable[[str], str]) -> Surface:
    return TitleSurface(view, view.setting) if view.setting else ModuleSurface(view, picture_url)
