"""A VASSAL module: its maps, boards and pictures. Nothing in a module is ever run."""

import hashlib
import re
import shutil
import unicodedata
import warnings
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element

from PIL import Image

from hexreplay.importers.privacy import without_addresses
from hexreplay.importers.vassal import container, grids
from hexreplay.importers.vassal.log import board_picker
from hexreplay_engine import limits
from hexreplay_engine.events import Panel
from hexreplay_engine.problems import UnreadableError

_IMAGES = "images/"
_FORMATS = ("PNG", "GIF", "JPEG")
_SVG_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


@dataclass(frozen=True)
class Picture:
    name: str
    width: int
    height: int
    media_type: str


@dataclass(frozen=True)
class LaidBoard:
    element: Element
    picture: Picture | None
    x: int
    y: int
    width: int
    height: int
    reversed: bool


class Module:
    def __init__(self, source: BinaryIO | Path) -> None:
        self._zip = container.open_zip(source)
        entries = self._zip.infolist()
        limits.MODULE.check(sum(each.compress_size for each in entries))
        limits.MODULE_UNPACKED.check(sum(each.file_size for each in entries))
        names = {each.filename for each in entries}
        build_file = next((name for name in container.BUILD_FILES if name in names), None)
        if not build_file:
            raise UnreadableError("This is not a VASSAL module: choose the game's .vmod file.")
        build = container.entry(self._zip, build_file, limits.VASSAL_LOG)
        # Latin-1 carries every byte through unchanged, whatever the file's real encoding.
        self._build = without_addresses(build.decode("latin-1")).encode("latin-1")
        root = container.parse_xml(self._build, "module's build file")
        self.name = root.get("name", "")
        maps = (each for each in root.iter() if any(grids.kind(c) == "BoardPicker" for c in each))
        self._maps = {each.get("mapName") or f"Map{at}": each for at, each in enumerate(maps)}
        self._images = {n for n in names if n.startswith(_IMAGES) and not n.endswith("/")}
        self._pictures: dict[str, Picture | None] = {}
        self._layouts: dict[tuple[str, tuple[Panel, ...] | None], list[LaidBoard]] = {}

    @cached_property
    def id(self) -> str:
        digest = hashlib.sha256(self._build)
        for name in sorted(self._images):
            with container.undamaged(), self._zip.open(name) as image:
                digest.update(name.encode())
                while chunk := image.read(limits.MEGABYTE):
                    digest.update(chunk)
        return digest.hexdigest()[:32]

    def check(self) -> None:
        """Read every picture, so that a damaged or oversized one is refused before it is stored."""
        for name in self._images:
            self.picture(name.removeprefix(_IMAGES))
        _ = self.id

    def write_essentials(self, file: BinaryIO) -> None:
        """The build file and pictures only: a module's saved games hold passwords."""
        with zipfile.ZipFile(file, "w") as copy:
            copy.writestr(container.BUILD_FILES[0], self._build, zipfile.ZIP_DEFLATED)
            for name in sorted(self._images):
                with self._zip.open(name) as source, copy.open(name, "w") as target:
                    shutil.copyfileobj(source, target)

    def picture(self, name: str) -> Picture | None:
        if name not in self._pictures:
            forms = (name, f"{name}.gif", unicodedata.normalize("NFD", name))
            entry = next((_IMAGES + form for form in forms if _IMAGES + form in self._images), None)
            if not entry:
                return None
            self._pictures[name] = self._measure(entry)
        return self._pictures[name]

    def picture_data(self, picture: Picture) -> bytes:
        return self._zip.read(_IMAGES + picture.name)

    def _measure(self, entry: str) -> Picture | None:
        name = entry.removeprefix(_IMAGES)
        with container.undamaged(), self._zip.open(entry) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            if entry.lower().endswith(".svg"):
                return _measure_svg(name, file.read(65536).decode(errors="replace"))
            try:
                image = Image.open(file, formats=_FORMATS)
            except Image.DecompressionBombError:
                limits.IMAGE.check(limits.IMAGE.most + 1)
            except OSError:
                return None
            limits.IMAGE.check(image.width * image.height)
            return Picture(name, image.width, image.height, f"image/{image.format}".lower())

    def layout(self, map_name: str, panels: tuple[Panel, ...] | None) -> list[LaidBoard]:
        """Where each board lies. With no panels, the module's own choice is taken."""
        if (map_name, panels) not in self._layouts:
            known = map_name in self._maps
            self._layouts[map_name, panels] = (
                self._lay(self._maps[map_name], panels) if known else []
            )
        return self._layouts[map_name, panels]

    def _lay(self, game_map: Element, panels: tuple[Panel, ...] | None) -> list[LaidBoard]:
        boards = {each.get("name", ""): each for each in grids.descendants(game_map, "Board")}
        if panels is None:
            setups = (
                board_picker(each.text or "") for each in grids.descendants(game_map, "setup")
            )
            only = tuple(map(Panel, boards)) if len(boards) == 1 else ()
            panels = next((setup.panels for setup in setups if setup), only)
        sized = []
        for panel in (each for each in panels if each.name in boards):
            board = boards[panel.name]
            picture = self.picture(board.get("image", ""))
            width = picture.width if picture else int(grids.number(board, "width", 500))
            height = picture.height if picture else int(grids.number(board, "height", 500))
            sized.append((panel, picture, width, height))
        left, top = (int(grids.number(game_map, edge, 0)) for edge in ("edgeWidth", "edgeHeight"))
        return [
            LaidBoard(
                boards[panel.name],
                picture,
                left
                + sum(w for p, _, w, _ in sized if p.row == panel.row and p.column < panel.column),
                top
                + sum(h for p, _, _, h in sized if p.column == panel.column and p.row < panel.row),
                width,
                height,
                panel.reversed,
            )
            for panel, picture, width, height in sized
        ]

    def locate(
        self, map_name: str, panels: tuple[Panel, ...] | None, x: int, y: int
    ) -> grids.Location:
        for board in self.layout(map_name, panels):
            across, down = x - board.x, y - board.y
            if not (0 <= across < board.width and 0 <= down < board.height):
                continue
            for pile in grids.descendants(self._maps[map_name], "DrawPile"):
                if (grids.number(pile, "x", -1), grids.number(pile, "y", -1)) == (across, down):
                    return grids.Location(pile.get("name", ""))
            if board.reversed:
                across, down = board.width - across, board.height - down
            return grids.locate(board.element, across, down, board.width, board.height)
        return grids.Location()


def _measure_svg(picture: str, text: str) -> Picture | None:
    """By pattern, since many SVG files have a DTD that a safe XML parser refuses."""
    root = re.search(r"<svg\b[^>]*>", text)
    tag = root[0] if root else ""
    size = r"([0-9]{1,9}(?:\.[0-9]+)?)"
    box = re.search(rf"""viewBox=["']\s*\S+?[ ,]+\S+?[ ,]+{size}[ ,]+{size}""", tag)
    lengths = []
    for at, name in enumerate(("width", "height"), start=1):
        given = re.search(rf"""\s{name}=["']{size}\s*([a-z]*)["']""", tag)
        if given and given[2] in _SVG_UNITS:
            lengths.append(round(float(given[1]) * _SVG_UNITS[given[2]]))
        elif box:
            lengths.append(round(float(box[at])))
    return Picture(picture, lengths[0], lengths[1], "image/svg+xml") if len(lengths) == 2 else None
