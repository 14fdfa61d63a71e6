"""How a drawing refers to a module's pictures: by the site's addresses, or by holding them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

from markupsafe import Markup
from PIL import Image

from hexreplay.errors import NotFoundError
from hexreplay.render import rasters
from hexreplay.render.svg import tag
from hexreplay.render.vassal import boards
from hexreplay.render.vassal.rasters import ATLAS, SMALL, ModuleRasters, density
from hexreplay.vassal.grids import descendants
from hexreplay.vassal.maps import LaidBoard, Map
from hexreplay.vassal.pictures import SVG, Picture
from hexreplay.vassal.traits import Box, int_or
from hexreplay_engine.model.events import Panel

_BARE_SIDES = [round(500 * 1.3**step) for step in range(15)]
"""The sides that a board without its picture may be given. Each size is drawn and kept."""
_SHARP_PIXELS = 8_000_000
_LOSSLESS_PIXELS = 1_500_000


def picture_file(pictures: ModuleRasters, kind: str, name: str) -> tuple[bytes, str]:
    """Return the file that one of ``LinkedArt``'s addresses names, and its media type."""
    if kind == "boards":
        return render_whole_board(pictures, *board_at(pictures, name))
    if kind == "atlases":
        return pictures.atlas(int_or(name, -1)), "image/png"
    if not (picture := pictures.module.picture(name)) or not picture.width:
        raise NotFoundError("There is no such picture.")
    return pictures.files([picture])[picture.name], _media_type(picture)


def render_whole_board(
    pictures: ModuleRasters, game_map: Map, board: LaidBoard
) -> tuple[bytes, str]:
    """Return a board with its grids, and the file's media type."""
    picture, area = board.picture, board.width * board.height
    if picture and not boards.has_visible_grid(game_map, board):
        return pictures.files([picture])[picture.name], _media_type(picture)
    scale = min(2 if 4 * area <= _SHARP_PIXELS else 1, math.sqrt(rasters.MOST_PIXELS / area))
    size = rasters.scaled_size(board.width, board.height, scale)
    form = "JPEG" if picture and picture.media_type == "image/jpeg" else "PNG"

    def make() -> bytes:
        box = (0, 0, board.width, board.height)
        return rasters.encode_image(boards.paint_board(pictures, game_map, board, box, size), form)

    key = f"board {board_path(pictures, game_map, board)}"
    return pictures.cached(key, make), f"image/{form.lower()}"


def _media_type(picture: Picture) -> str:
    return "image/png" if picture.media_type == SVG else picture.media_type


def board_path(pictures: ModuleRasters, game_map: Map, board: LaidBoard) -> str:
    """Return a board's name in an address: its map's number, its own, and its size."""
    at = list(pictures.module.maps.values()).index(game_map)
    own = list(descendants(game_map.element, "Board")).index(board.element)
    return f"{at}-{own}-{board.width}-{board.height}"


def board_at(pictures: ModuleRasters, path: str) -> tuple[Map, LaidBoard]:
    """Return the map and the board that ``board_path`` named."""
    try:
        at, own, width, height = map(int, path.split("-"))
        game_map = list(pictures.module.maps.values())[at]
        name = list(descendants(game_map.element, "Board"))[own].get("name", "")
    except (ValueError, IndexError) as error:
        raise NotFoundError("There is no such board.") from error
    (board,) = game_map.layout((Panel(name),))
    return game_map, enlarge_board(board, width, height)


def enlarge_board(board: LaidBoard, width: float, height: float) -> LaidBoard:
    """Enlarge a board that has lost its picture, in steps, to hold what stands on it."""
    if not board.is_missing:
        return board
    width, height = (
        next((side for side in _BARE_SIDES if side >= max(wanted, least)), _BARE_SIDES[-1])
        for wanted, least in ((width, board.width), (height, board.height))
    )
    return replace(board, width=width, height=height)


class Art:
    """Measures pictures, and shows none."""

    def __init__(self, pictures: ModuleRasters) -> None:
        self.pictures = pictures
        self.ready: dict[Markup, tuple[Image.Image, Box]] = {}
        """The pixels and the box of each drawing whose picture has been resized for it."""

    def size(self, name: str) -> tuple[int, int] | None:
        """Return a picture's width and height, or None if the module does not have it."""
        picture = self.pictures.module.picture(name)
        if picture and picture.width and picture.height:
            return picture.width, picture.height
        self.pictures.note_faults([name] if self.pictures.module.pictures.has_file(name) else [])
        return None

    def prepare(self, names: Iterable[str]) -> None:
        """Say which pictures are about to be asked for, since many are drawn faster together."""

    def scaled(self, scale: float) -> "Art":
        """Return the art for a drawing with this many pixels to one of the map's."""
        return self

    def for_measuring(self) -> "Art":
        return self

    def image(self, name: str, box: Box) -> Markup:
        return Markup()

    def board(self, game_map: Map, board: LaidBoard, box: Box) -> Markup:
        """Draw at least the part of a board that is in a box of its own pixels."""
        return Markup()


def _image(href: str, box: Box) -> Markup:
    left, top, right, bottom = map(float, box)
    place = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return tag("image", href=href, **place, preserveAspectRatio="none")


class LinkedArt(Art):
    """Refers to pictures by the site's addresses, with small ones in atlases."""

    def __init__(self, pictures: ModuleRasters, url: Callable[[str], str]) -> None:
        """``url`` is given ``atlases/N``, ``boards/PATH`` or ``images/NAME``."""
        super().__init__(pictures)
        self._url = url
        size = {"width": ATLAS, "height": ATLAS}
        self._atlas = cache(lambda number: tag("image", href=url(f"atlases/{number}"), **size))

    def size(self, name: str) -> tuple[int, int] | None:
        cell = self.pictures.cells.get(name)
        return (cell.width, cell.height) if cell else super().size(name)

    def image(self, name: str, box: Box) -> Markup:
        cells, picture = self.pictures.cells, None
        if not (cell := cells.get(name)):
            picture = self.pictures.module.picture(name)
            if not (cell := cells.get(picture.name if picture else "")):
                return _image(self._url(f"images/{picture.name if picture else name}"), box)
        left, top, right, bottom = box
        width, height = cell.width * cell.density, cell.height * cell.density
        # Written out, since a long game's opening has thousands of these.
        return Markup(
            f'<svg x="{left:g}" y="{top:g}" width="{right - left:g}" height="{bottom - top:g}" '
            f'viewBox="{cell.x} {cell.y} {width} {height}">{self._atlas(cell.atlas)}</svg>'
        )

    def board(self, game_map: Map, board: LaidBoard, box: Box) -> Markup:
        url = self._url(f"boards/{board_path(self.pictures, game_map, board)}")
        return _image(url, (0, 0, board.width, board.height))


class EmbeddedArt(Art):
    """Holds pictures in the drawing itself, as data URLs."""

    def __init__(self, pictures: ModuleRasters, scale: float = math.inf) -> None:
        super().__init__(pictures)
        self._scale = scale
        self._addresses: dict[str, str] = {}
        self._shrunk: dict[str, Image.Image] = {}
        self._scaled = cache(partial(EmbeddedArt, pictures))

    def scaled(self, scale: float) -> "Art":
        return self._scaled(min(scale, 2))

    def for_measuring(self) -> "Art":
        return Art(self.pictures)

    def prepare(self, names: Iterable[str]) -> None:
        new, find = set(names) - self._addresses.keys(), self.pictures.module.picture
        wanted = {name: picture for name in new if (picture := find(name))}
        shrunk = {name for name, picture in wanted.items() if self._is_shrunk(picture)}
        images = self.pictures.images((wanted[name] for name in shrunk), self._scale)
        files = self.pictures.files(each for name, each in wanted.items() if name not in shrunk)
        for name, picture in wanted.items():
            if name in shrunk:
                image = self._shrunk[name] = images[picture.name]
                self._addresses[name] = rasters.data_url(rasters.encode_image(image))
            else:
                self._addresses[name] = rasters.data_url(files[picture.name], _media_type(picture))

    def image(self, name: str, box: Box) -> Markup:
        if name not in self._addresses:
            self.prepare([name])
        svg = _image(self._addresses[name], box)
        if name in self._shrunk:
            self.ready[svg] = self._shrunk[name], box
        return svg

    def _is_shrunk(self, picture: Picture) -> bool:
        """Whether to resize a picture here, since resvg shrinks coarsely."""
        small = picture.media_type != SVG and max(picture.width, picture.height) <= SMALL
        return small or density(picture) > 1.5 * self._scale

    def board(self, game_map: Map, board: LaidBoard, box: Box) -> Markup:
        if self._scale == math.inf:
            whole = rasters.data_url(*render_whole_board(self.pictures, game_map, board))
            return _image(whole, (0, 0, board.width, board.height))
        size = rasters.scaled_size(box[2] - box[0], box[3] - box[1], self._scale)
        image = boards.paint_board(self.pictures, game_map, board, box, size)
        form = "JPEG" if image.mode == "RGB" and size[0] * size[1] > _LOSSLESS_PIXELS else "PNG"
        data = rasters.encode_image(image, form)
        return _image(rasters.data_url(data, f"image/{form.lower()}"), box)
