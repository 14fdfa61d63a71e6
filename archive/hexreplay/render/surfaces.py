"""Where pieces lie on the page and what they look like. One viewer shows every kind of game."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace
from PIL import Image

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.render import counters, hex_geometry, hexmap, rasters
from hexreplay.render.figures import Crop
from hexreplay.render.svg import FONT, INK, PAPER, format_view_box, stroke, tag
from hexreplay.vassal.traits import Box
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY
from hexreplay_engine.model.pieces import Piece, Place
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


def bounds(spots: Iterable[Spot], margin: float = 0) -> Box:
    """Return the left, top, right and bottom of some spots, with a margin around them."""
    _, xs, ys = zip(*spots, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def overlap(one: Sequence[float], other: Sequence[float]) -> Box:
    """Return the box that two have in common. It is inside out if they do not meet."""
    left, top = max(one[0], other[0]), max(one[1], other[1])
    return left, top, min(one[2], other[2]), min(one[3], other[3])


def crop_around(box: Box, extent: XY, least: XY, shape: float | None = None) -> Crop:
    """Return a crop that holds a box, and is of a least size, as far as a map's extent allows."""
    left, top, right, bottom = box
    width, height = max(right - left, least[0]), max(bottom - top, least[1])
    if shape:
        width = max(width, height * shape)
        height = width / shape
    width, height = min(width, extent[0]), min(height, extent[1])
    x = min(max((left + right - width) / 2, 0), extent[0] - width)
    y = min(max((top + bottom - height) / 2, 0), extent[1] - height)
    return x, y, width, height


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
    needs_focus = False
    """Whether its maps may be many and vast, so that a picture must find where play is."""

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

    def spots(self, places: Iterable[Place], on_map: str | None = None) -> list[Spot]:
        """Return where those places are drawn that are on a given map, or by default on any."""
        return [spot for spot in map(self.spot, places) if spot and on_map in (None, spot.map)]

    @abstractmethod
    def extent(self, name: str, board: Board) -> tuple[float, float]:
        """Return a map's width and height."""

    @abstractmethod
    def sheet(self, name: str, board: Board, crop: Crop | None = None) -> MapSheet:
        """Draw a map with no pieces on it. What lies outside a crop may be left out."""

    def backdrop(self, name: str, board: Board, crop: Crop, size: tuple[int, int]) -> Image.Image:
        """Render part of a map with no pieces on it, as pixels."""
        sheet, box = self.sheet(name, board, crop).svg, format_view_box(crop)
        drawing = tag("svg", sheet, viewBox=box, font_family=FONT, preserveAspectRatio="none")
        return rasters.svgs_to_images([(drawing, size)], PAPER)[0].convert("RGB")

    def ready_pixels(self, svg: Markup) -> tuple[Image.Image, Box] | None:
        """Return the pixels and the box of a drawing that is only one picture, already decoded."""
        return None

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


class TitleSurface(Surface):
    """A title's own map, drawn or scanned, with counters drawn from its data."""

    def __init__(
        self, view: InterpretedLine, setup: GameSetup, scan_url: Callable[[str], str] | None = None
    ) -> None:
        """Show the map's scan if it has one, and ``scan_url`` gives its file an address."""
        self._view, self._setup = view, setup
        self._ground = measures.starting_ground(view)
        outline = partial(rulebook_of(setup.title).outline, setup, self._ground)
        self._outline = view.remembered("map outline", outline)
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
            art = hexmap.with_grid(self._view.remembered("drawn map", draw), grid, crop)
        return MapSheet(*hex_geometry.sheet_size(grid), art)

    def look(self, piece: Piece, condition: str = "", board: Board | None = None) -> Markup:
        if (key := (piece.counter, piece.face, piece.markers, condition)) not in self._looks:
            title, counter = self._setup.title, self._setup.completed(piece.counter)
            rounded = title.sides.index(piece.side) % 2 == 1
            nation = counter.type.partition(" ")[0]
            colour = title.colours.get(nation) or title.colours[piece.side]
            name = counter.designation.removeprefix(f"{nation} " * (nation in title.colours))
            piece = replace(piece, counter=replace(counter, designation=name))
            unique = bool(name and {"formation", "hq"} & title.counter_values.keys())
            self._looks[key] = counters.draw_counter(piece, colour, condition, rounded, unique)
        return self._looks[key]

    def reach(self, piece: Piece, condition: str = "", board: Board | None = None) -> Box:
        half = max(counters.tab_width(" ".join((condition, *piece.markers, "−9"))) / 2, 24)
        return -half, -29, half, 24

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        x, y, _ = hexmap.hexside_crossing(self._ground.grid, where)
        cross = stroke("M-9 -9L9 9M-9 9L9 -9", "#b3261e", 4, stroke_linecap="round")
        return Spot(MAIN_MAP, x, y), cross

    def sign(self, sign: MapSign, earlier: int, piece: Piece | None) -> tuple[Spot, Markup] | None:
        grid, colour = self._ground.grid, self._setup.title.colours.get(sign.side, INK)
        if "/" in sign.where:
            x, y, angle = hexmap.hexside_crossing(grid, sign.where)
            art = counters.draw_bridge(sign.text, colour, angle)
        else:
            x, y = hex_geometry.centre(grid, sign.where)
            art = counters.draw_label(sign.text, colour, earlier)
        if piece:
            art = counters.draw_aircraft(self.look(piece), earlier, sign.text)
        return Spot(MAIN_MAP, x, y), art

    def legend(self) -> list[tuple[str, Markup]]:
        if self.shows_scan:
            return []
        return hexmap.legend(self._setup.map, self._ground, self._outline)
