"""A VASSAL module: its maps, boards and pictures. Nothing in a module is ever run."""

import hashlib
import os
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element

from hexreplay.importers.vassal import builds, container, grids
from hexreplay.importers.vassal.log import board_picker
from hexreplay.importers.vassal.pictures import IMAGES, Picture, Pictures
from hexreplay_engine import limits
from hexreplay_engine.model.events import Panel
from hexreplay_engine.problems import UnreadableError

__all__ = ["LaidBoard", "Module", "Picture"]

_NOT_A_MODULE = "This is not a VASSAL module: choose the game's .vmod file."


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
    def __init__(self, source: BinaryIO | Path, extensions: Sequence[BinaryIO | Path] = ()) -> None:
        """Each source is a zip or a bare build file. Extensions are applied in the order given."""
        parts = [_opened(source)]
        for at, extension in enumerate(extensions):
            with container.in_extension(at):
                parts.append(_opened(extension))
            limits.BUILD_FILE.check(sum(len(build) for build, _ in parts))
        archives = [archive for _, archive in parts if archive]
        _check_sizes(archives)
        self._build, root = builds.combined(parts[0][0], [build for build, _ in parts[1:]])
        self.name = root.get("name", "")
        self.turn_trackers: list[Element] = list(grids.descendants(root, "TurnTracker"))
        self._maps: dict[str, Element] = {}
        for at, each in enumerate(builds.maps(root)):
            self._maps.setdefault(each.get("mapName") or f"Map{at}", each)
        self.map_names: list[str] = list(self._maps)
        self._pictures = Pictures(archives)
        self._layouts: dict[tuple[str, tuple[Panel, ...] | None], list[LaidBoard]] = {}
        self._locators: dict[Element, grids.Locator] = {}
        self._piles: dict[str, dict[tuple[float, float], str]] = {}

    @cached_property
    def id(self) -> str:
        digest = hashlib.sha256(self._build)
        for picture in self._pictures:
            digest.update((IMAGES + picture.name).encode())
            for chunk in self._pictures.data(picture):
                digest.update(chunk)
        return digest.hexdigest()[:32]

    def check(self) -> None:
        """Read every picture, so that a damaged or oversized one is refused before it is stored."""
        _ = self.id

    def write_essentials(self, file: BinaryIO) -> None:
        """The build file and pictures only, extensions merged in: saved games hold passwords."""
        with zipfile.ZipFile(file, "w") as copy:
            copy.writestr(container.BUILD_FILES[0], self._build, zipfile.ZIP_DEFLATED)
            for picture in self._pictures:
                info = zipfile.ZipInfo(IMAGES + picture.name)
                # Left unpacked, large drawings could put the copy past the limit for a module.
                if picture.media_type == "image/svg+xml":
                    info.compress_type = zipfile.ZIP_DEFLATED
                with copy.open(info, "w") as target:
                    target.writelines(self._pictures.data(picture))

    def picture(self, name: str) -> Picture | None:
        return self._pictures.find(name)

    def picture_data(self, picture: Picture) -> bytes:
        return b"".join(self._pictures.data(picture))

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
        lefts = _offsets((panel.row, panel.column, width) for panel, _, width, _ in sized)
        tops = _offsets((panel.column, panel.row, height) for panel, _, _, height in sized)
        return [
            LaidBoard(
                boards[panel.name],
                picture,
                left + lefts[panel.row, panel.column],
                top + tops[panel.column, panel.row],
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
            if (pile := self._piles_on(map_name).get((across, down))) is not None:
                return grids.Location(pile, zone=pile)
            if board.reversed:
                across, down = board.width - across, board.height - down
            if board.element not in self._locators:
                locator = grids.Locator(board.element, board.width, board.height)
                self._locators[board.element] = locator
            return self._locators[board.element].locate(across, down)
        return grids.Location()

    def _piles_on(self, map_name: str) -> dict[tuple[float, float], str]:
        if map_name not in self._piles:
            piles: dict[tuple[float, float], str] = {}
            for pile in grids.descendants(self._maps[map_name], "DrawPile"):
                position = (grids.number(pile, "x", -1), grids.number(pile, "y", -1))
                piles.setdefault(position, pile.get("name", ""))
            self._piles[map_name] = piles
        return self._piles[map_name]


def _opened(source: BinaryIO | Path) -> tuple[bytes, zipfile.ZipFile | None]:
    """The build file, and the zip that it came in, if any."""
    with (
        container.undamaged(),
        source.open("rb") if isinstance(source, Path) else nullcontext(source) as file,
    ):
        file.seek(0)
        head = file.read(65536)
        if not head.startswith(container.ZIP_MARKS):
            root = builds.root_kind(head.decode("utf-8-sig", "replace"))
            if root not in (*builds.MODULE_ROOTS, builds.EXTENSION_ROOT):
                raise UnreadableError(_NOT_A_MODULE)
            limits.BUILD_FILE.check(file.seek(0, os.SEEK_END))
            file.seek(0)
            return file.read(), None
    archive = container.open_zip(source)
    _check_sizes([archive])
    if not (name := container.build_file_name(archive)):
        raise UnreadableError(_NOT_A_MODULE)
    return container.entry(archive, name, limits.BUILD_FILE), archive


def _check_sizes(archives: Iterable[zipfile.ZipFile]) -> None:
    entries = [each for archive in archives for each in archive.infolist()]
    limits.MODULE.check(sum(each.compress_size for each in entries))
    limits.MODULE_UNPACKED.check(sum(each.file_size for each in entries))


def _offsets(boards: Iterable[tuple[int, int, int]]) -> dict[tuple[int, int], int]:
    """Given each board's line, place in the line and length: how far along each place starts."""
    offsets: dict[tuple[int, int], int] = {}
    reached: Counter[int] = Counter()
    for line, place, length in sorted(boards):
        offsets.setdefault((line, place), reached[line])
        reached[line] += length
    return offsets
