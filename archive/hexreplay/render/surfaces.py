"""Where pieces lie on the page and what they look like. One viewer shows every kind of game."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace
from PIL import Image

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import counters, hex_geometry, hexmap, rasters, rule_markers
from hexreplay.render.figures import Crop
from hexreplay.render.svg import FONT, INK, PAPER, concat, format_view_box, tag
from hexreplay.vassal.traits import Box
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Place
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.referee.state import MapSign
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

MAIN_MAP = "Map"
DEEPEST_SHOWN = 4
USUAL_SIDE = 2000
"""The pixels along a drawing's longer side that its pictures are made for, unless it is told."""


class Spot(NamedTuple):
    """A point on a named map, in the drawing's units."""

    map: str
    x: float
    y: float


class MapSheet(NamedTuple):
    """A map with no pieces on it."""

    width: float
    height: float
    svg: Markup


class PieceOffset(NamedTuple):
    """Where a piece is drawn, from the point of the place that it is at."""

    x: float
    y: float
    level: int
    """Its height in its stack, from 1; 0 for a piece that does not stack."""
    layer: int = 1
    """Higher layers lie over lower ones. Layer 0 lies beneath the arrows too."""
    loose: bool = False
    """It is in no stack, and lies over whatever was put down before it."""


class Surface(ABC):
    """Draws one game's maps and pieces, and says where each place lies."""

    has_scan = False
    """Whether the viewer has a choice between a picture of the printed map and the drawn one."""
    shows_scan = False
    is_vector = False
    """Whether its map is made of lines and shapes, with no picture in it."""

    @property
    def maps(self) -> list[str]:
        return [MAIN_MAP]

    @property
    @abstractmethod
    def label(self) -> str:
        """In a few words, what a reader should know about where the map comes from."""

    @property
    @abstractmethod
    def note(self) -> str:
        """The same at length."""

    @abstractmethod
    def spot(self, place: Place) -> Spot | None:
        """Return where a place is drawn, or None if it is on no map."""

    @abstractmethod
    def extent(self, name: str, board: Board) -> tuple[float, float]:
        """Return a map's width and height."""

    @abstractmethod
    def sheet(self, name: str, board: Board, crop: Crop | None = None) -> MapSheet:
        """Draw a map with no pieces on it. What lies outside a crop may be left out."""

    def backdrop(self, name: str, board: Board, crop: Crop, size: tuple[int, int]) -> Image.Image:
        """Render part of a map with no pieces on it, as pixels."""
        sheet = self.sheet(name, board, crop).svg
        drawing = tag(
            "svg",
            sheet,
            viewBox=format_view_box(crop),
            font_family=FONT,
            preserveAspectRatio="none",
        )
        return rasters.svgs_to_images([(drawing, size)], PAPER)[0].convert("RGB")

    def scaled(self, scale: float) -> "Surface":
        """Return the surface for a drawing with this many pixels to one of the map's units."""
        return self

    def for_crop(self, crop: Crop) -> "Surface":
        """Return the surface for a drawing of the usual size. Crops of a like size share one."""
        return self.scaled(2 ** (math.ceil(2 * math.log2(USUAL_SIDE / max(crop[2:]))) / 2))

    def prepare(self, pieces: Iterable[Piece], board: Board) -> None:  # noqa: B027
        """Say which pieces are about to be drawn, since many are drawn faster together."""

    @abstractmethod
    def look(self, piece: Piece, condition: str = "", board: Board | None = None) -> Markup:
        """Draw a piece about the origin."""

    @abstractmethod
    def reach(self, piece: Piece, condition: str = "", board: Board | None = None) -> Box:
        """Return a box about the origin that holds all of a piece's look."""

    def external_state(self, piece: Piece, board: Board) -> object:
        """Return what a piece's look takes from the rest of the board. None if it takes nothing."""
        return None

    def arranged(self, pieces: Sequence[Piece], board: Board) -> list[PieceOffset]:
        """Return how the pieces at one place lie, bottom first."""
        shifts = (4.0 * min(level, DEEPEST_SHOWN) for level in range(len(pieces)))
        return [PieceOffset(shift, -shift, level) for level, shift in enumerate(shifts, 1)]

    def size(self, piece: Piece) -> float:
        return counters.SIZE

    def lies_flat(self, piece: Piece) -> bool:
        """Whether a piece is a tile or an overlay: beneath the counters, and not offset."""
        return False

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        """Draw the cross that marks a hexside, and say where it goes."""
        return None

    def sign(self, sign: MapSign, earlier: int, piece: Piece | None) -> tuple[Spot, Markup] | None:
        """Draw a rule's marker. ``earlier`` counts those of its kind at the same place already."""
        return None

    def legend(self) -> list[tuple[str, Markup]]:
        return []


def _ground(view: InterpretedLine, setup: GameSetup) -> tuple[MapState, MapOutline]:
    """The map with the terrain that a game's log states."""
    ground = MapState(setup.map, setup.title.terrain)
    for event in view.steps[0]:
        if isinstance(event, ev.TerrainStated):
            for where in event.where:
                ground.state(where, event.terrain)
    return ground, rulebook_of(setup.title).outline(setup, ground)


class TitleSurface(Surface):
    """A title's own map, drawn or scanned, with counters drawn from its data."""

    def __init__(
        self, view: InterpretedLine, setup: GameSetup, scan_url: Callable[[str], str] | None = None
    ) -> None:
        """The map's scan is shown if there is one, and ``scan_url`` gives its file an href."""
        self._view, self._setup = view, setup
        self._ground, self._outline = view.remembered(_ground, lambda: _ground(view, setup))
        self._scan_url = scan_url
        self.has_scan = setup.map.scan is not None
        self.shows_scan = self.has_scan and scan_url is not None
        self.is_vector = not self.shows_scan
        self._looks: dict[object, Markup] = {}

    @property
    def label(self) -> str:
        return f"{'Scanned' if self.shows_scan else self._setup.map.provenance.capitalize()} map"

    @property
    def note(self) -> str:
        scanned = "A picture that the archive's owner supplied."
        return scanned if self.shows_scan else self._setup.map.note

    def spot(self, place: Place) -> Spot | None:
        if not isinstance(place, str):
            return None
        return Spot(MAIN_MAP, *hex_geometry.centre(self._ground.grid, place))

    def extent(self, name: str, board: Board) -> tuple[float, float]:
        return hex_geometry.sheet_size(self._ground.grid)

    def sheet(self, name: str, board: Board, crop: Crop | None = None) -> MapSheet:
        grid, scan = self._ground.grid, self._setup.map.scan
        if scan and self._scan_url:
            art = hexmap.draw_scan(grid, scan, self._scan_url(scan.file))
        else:
            draw = partial(hexmap.draw_map, self._setup.map, self._ground, self._outline)
            under, landmarks, names = self._view.remembered("drawn map", draw)
            mesh, numbers = hexmap.draw_grid(grid, crop)
            art = concat([under, mesh, landmarks, numbers, names])
        return MapSheet(*hex_geometry.sheet_size(grid), art)

    def look(self, piece: Piece, condition: str = "", board: Board | None = None) -> Markup:
        if (key := (piece.counter, piece.face, piece.markers, condition)) not in self._looks:
            self._looks[key] = self._draw(piece, condition)
        return self._looks[key]

    def reach(self, piece: Piece, condition: str = "", board: Board | None = None) -> Box:
        half = max(counters.tab_width(" ".join((condition, *piece.markers, "−9"))) / 2, 24)
        return -half, -29, half, 24

    def _draw(self, piece: Piece, condition: str) -> Markup:
        title = self._setup.title
        rounded = title.sides.index(piece.side) % 2 == 1
        counter = self._setup.completed(piece.counter)
        nation = counter.type.partition(" ")[0]
        colour = title.colours.get(nation) or title.colours[piece.side]
        name = counter.designation.removeprefix(f"{nation} " * (nation in title.colours))
        piece = replace(piece, counter=replace(counter, designation=name))
        unique = bool(name and {"formation", "hq"} & title.counter_values.keys())
        return counters.draw_counter(piece, colour, condition, rounded, unique)

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        x, y, _ = hexmap.hexside_crossing(self._ground.grid, where)
        cross = tag(
            "path",
            d="M-9 -9L9 9M-9 9L9 -9",
            stroke="#b3261e",
            stroke_width=4,
            stroke_linecap="round",
        )
        return Spot(MAIN_MAP, x, y), cross

    def sign(self, sign: MapSign, earlier: int, piece: Piece | None) -> tuple[Spot, Markup] | None:
        grid, colour = self._ground.grid, self._setup.title.colours.get(sign.side, INK)
        across = "/" in sign.where
        x, y, angle = (
            hexmap.hexside_crossing(grid, sign.where)
            if across
            else (*hex_geometry.centre(grid, sign.where), 0)
        )
        if piece:
            art = rule_markers.draw_aircraft(self.look(piece), earlier, sign.text)
        elif across:
            art = rule_markers.draw_bridge(sign.text, colour, angle)
        else:
            art = rule_markers.draw_label(sign.text, colour, earlier)
        return Spot(MAIN_MAP, x, y), art

    def legend(self) -> list[tuple[str, Markup]]:
        return (
            [] if self.shows_scan else hexmap.legend(self._setup.map, self._ground, self._outline)
        )
