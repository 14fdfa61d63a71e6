"""Paints a module's board with the grids, dots and numbers that VASSAL draws over its picture."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product

from PIL import Image, ImageChops, ImageDraw, ImageFont

from hexreplay.render import rasters
from hexreplay.render.surfaces import overlap
from hexreplay.render.vassal.rasters import ModuleRasters
from hexreplay.vassal.grids import (
    BoardGrid,
    CellGrid,
    HexGrid,
    RegionGrid,
    Zone,
    bool_attribute,
    number_attribute,
)
from hexreplay.vassal.maps import LaidBoard, Map
from hexreplay.vassal.traits import BLACK, Box, Colour, parse_colour
from hexreplay_engine.model.hexes import XY

MOST_CELLS = 60_000
SMALLEST_TEXT = 5
"""In pixels. VASSAL leaves out numbers that would be smaller."""
_PAPER: Colour = (243, 234, 210, 255)
_FAINT, _INK = (190, 180, 152, 255), (95, 85, 63, 255)


@lru_cache(maxsize=64)
def font(size: float, weight: int = 400) -> ImageFont.FreeTypeFont:
    face = ImageFont.truetype(rasters.font_file(face=rasters.MODULE_FONT_FAMILY), size)
    face.set_variation_by_axes([weight])
    return face


def _grids(game_map: Map, board: LaidBoard) -> Iterator[tuple[BoardGrid, Zone | None]]:
    """Yield the grids that show anything, each with the zone that it is confined to."""
    locator = game_map.locator(board)
    owned = ((zone.grid, zone) for zone in locator.zones if zone.grid is not locator.background)
    for grid, zone in ((locator.background, None), *owned):
        if grid and (board.is_missing or _is_visible(grid)):
            yield grid, zone


def _is_visible(grid: BoardGrid) -> bool:
    numbering = grid.numbering if isinstance(grid, CellGrid) else None
    ruled = bool_attribute(grid.element, "visible") or bool_attribute(grid.element, "dotsVisible")
    return ruled or bool(numbering and bool_attribute(numbering.element, "visible"))


def has_visible_grid(game_map: Map, board: LaidBoard) -> bool:
    """Whether VASSAL draws any grid, dots or numbers over a board."""
    return any(_grids(game_map, board))


def paint_board(
    pictures: ModuleRasters, game_map: Map, board: LaidBoard, box: Box, size: tuple[int, int]
) -> Image.Image:
    """Render part of a board, as its picture has it, whether or not the board lies reversed."""
    image = board.picture and pictures.region(board.picture, box, size)
    colour = None if board.is_missing else parse_colour(board.element.get("color", ""))
    image = image or Image.new("RGB", size, (colour or _PAPER)[:3])
    locator = game_map.locator(board)
    own = [each for each in locator.zones if each.grid is not locator.background]
    for grid, zone in _grids(game_map, board):
        _GridPainter(image, box, zone, [] if zone else own, board.is_missing).rule(grid)
    return image


class _GridPainter:
    """Draws one grid: inside its zone, and outside the zones that have grids of their own."""

    def __init__(
        self, image: Image.Image, box: Box, zone: Zone | None, holes: list[Zone], bare: bool
    ) -> None:
        """Paint on an image. A ``bare`` board has lost its picture, so always shows its grids."""
        self._image, self._zone, self._holes, self._bare = image, zone, holes, bare
        self._scale = scale = image.width / (box[2] - box[0])
        left, top, right, bottom = self._box = overlap(box, zone.box if zone else box)
        self._corner = int((left - box[0]) * scale), int((top - box[1]) * scale)
        self._origin = box[0] + self._corner[0] / scale, box[1] + self._corner[1] / scale
        self._size = math.ceil((right - left) * scale) + 1, math.ceil((bottom - top) * scale) + 1

    def _at(self, point: XY) -> tuple[int, int]:
        (x, y), (left, top) = point, self._origin
        return round((x - left) * self._scale), round((y - top) * self._scale)

    def _ink(self, mask: Image.Image, ink: Colour) -> None:
        for hole in self._holes:
            ImageDraw.Draw(mask).polygon([*map(self._at, hole.corners * 2)], 0)
        if self._zone:
            inside = Image.new("L", mask.size)
            ImageDraw.Draw(inside).polygon([*map(self._at, self._zone.corners * 2)], 255)
            mask = ImageChops.darker(mask, inside)
        self._image.paste(ink[: len(self._image.mode)], self._corner, mask)

    def rule(self, grid: BoardGrid) -> None:
        if min(self._size) < 2:
            return
        if isinstance(grid, RegionGrid):
            names = [((x, y + 12), name) for (x, y), name in grid.regions.items()]
            size = number_attribute(grid.element, "fontSize", 9)
            self._write(names, size, 0, _INK if self._bare else BLACK)
            return
        columns, rows = grid.cells(self._box)
        if len(columns) * len(rows) <= MOST_CELLS:
            cells = list(product(columns, rows))
            self._lines(grid, cells)
            self._numbers(grid, cells)

    def _lines(self, grid: CellGrid, cells: list[tuple[int, int]]) -> None:
        lines = self._bare or bool_attribute(grid.element, "visible")
        dots = bool_attribute(grid.element, "dotsVisible")
        if not (lines or dots):
            return
        pen = ImageDraw.Draw(mask := Image.new("L", self._size))
        strength, width = round(255 * min(max(self._scale, 0.4), 1)), max(round(self._scale), 1)
        for cell in cells:
            if lines:
                pen.line([*map(self._at, grid.edges(*cell))], strength, width)
            if dots:
                x, y = self._at(grid.centre(*cell))
                pen.rectangle((x, y, x + width, y + width), strength)
        colour = _FAINT if self._bare else parse_colour(grid.element.get("color", ""))
        self._ink(mask, colour or BLACK)

    def _numbers(self, grid: CellGrid, cells: list[tuple[int, int]]) -> None:
        numbering = grid.numbering
        if not numbering or not (self._bare or bool_attribute(numbering.element, "visible")):
            return
        given = partial(number_attribute, numbering.element)
        size, angle = given("fontSize", 9), given("rotateText", 0)
        across, down = given("hDrawOff", 0), given("vDrawOff", 0)
        size = max(size, grid.dy / 6) if self._bare else size
        centred = bool(angle) or (isinstance(grid, HexGrid) and grid.lattice.sideways)
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        down += 0 if centred else size * 0.55 - grid.dy / 2
        across, down = across * cosine - down * sine, across * sine + down * cosine
        if size * self._scale >= SMALLEST_TEXT - 0.5:
            labels = (
                ((x + across, y + down), numbering.label(*grid.numbered(numbering, *cell)))
                for cell in cells
                for x, y in [grid.centre(*cell)]
            )
            ink = _INK if self._bare else parse_colour(numbering.element.get("color", "")) or BLACK
            self._write(list(labels), size, angle, ink)

    def _write(self, labels: list[tuple[XY, str]], size: float, angle: float, ink: Colour) -> None:
        """Write labels, each centred on its point. A few pairs of letters make thousands."""
        size = min(max(size * self._scale, 1), 200)
        mask = Image.new("L", self._size)
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        for point, text in labels:
            x, y = self._at(point)
            runs = [_run(text[at : at + 2], size, angle) for at in range(0, len(text), 2)]
            along = -sum(width for _, width in runs) / 2
            for glyphs, width in runs:
                middle, along = along + width / 2, along + width
                left = round(x + middle * cosine - glyphs.width / 2)
                top = round(y + middle * sine - glyphs.height / 2)
                mask.paste(255, (left, top), glyphs)
        self._ink(mask, ink)


@lru_cache(maxsize=4096)
def _run(letters: str, size: float, angle: float) -> tuple[Image.Image, float]:
    width = font(size).getlength(letters)
    glyphs = Image.new("L", (math.ceil(width) + 2, math.ceil(1.3 * size)))
    middle = glyphs.width / 2, glyphs.height / 2
    ImageDraw.Draw(glyphs).text(middle, letters, 255, font(size), "mm")
    return glyphs.rotate(-angle, Image.Resampling.BICUBIC, expand=True) if angle else glyphs, width
