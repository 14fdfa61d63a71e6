"""A VASSAL module: its maps, boards and pictures. Nothing in a module is ever run."""

import hashlib
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element

from hexreplay.vassal import build_file, container, grids
from hexreplay.vassal.dice import DiceButton, read_buttons
from hexreplay.vassal.maps import LaidBoard, Map, Panels
from hexreplay.vassal.palette import Palette
from hexreplay.vassal.pictures import IMAGES, SVG, Picture, Pictures
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

_NOT_A_MODULE = "This is not a VASSAL module: choose the game's .vmod file."
_WORTH_PACKING = 16 * 1024


class Module:
    raster_cache: Path | None = None
    """The file in which its pictures are kept once they are drawn."""

    def __init__(self, source: BinaryIO | Path, extensions: Sequence[BinaryIO | Path] = ()) -> None:
        """Each source is a zip or a bare build file. Extensions are applied in the order given."""
        parts = [_opened(source)]
        for at, extension in enumerate(extensions):
            with container.naming_extension(at):
                parts.append(_opened(extension))
            limits.BUILD_FILE.check(sum(len(build) for build, _ in parts))
        archives = [archive for _, archive in parts if archive]
        _check_sizes(archives)
        self._build, self.root = build_file.merge_extensions(
            parts[0][0], [build for build, _ in parts[1:]]
        )
        self.name = self.root.get("name", "")
        self.turn_trackers: list[Element] = list(grids.descendants(self.root, "TurnTracker"))
        self.pictures = Pictures(archives)
        self.maps: dict[str, Map] = {}
        for at, each in enumerate(build_file.map_elements(self.root)):
            self.maps.setdefault(each.get("mapName") or f"Map{at}", Map(each, self.picture))
        self.map_names: list[str] = list(self.maps)

    @cached_property
    def buttons(self) -> dict[str, DiceButton]:
        return read_buttons(self.root)

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.root)

    @cached_property
    def own_classes(self) -> list[str]:
        """The names of the components that are the module's own Java code, and not VASSAL's."""
        own = (e for e in self.root.iter() if "." in e.tag and not e.tag.startswith("VASSAL."))
        return list(dict.fromkeys(map(grids.element_class, own)))

    @cached_property
    def properties(self) -> dict[tuple[str, str], str]:
        """Each global property's first value, by its scope and name, as a board's tracks are."""
        names = {each.element: name for name, each in self.maps.items()}

        def within(parent: Element, scope: str) -> Iterator[tuple[tuple[str, str], str]]:
            for child in parent:
                if "initialValue" in child.attrib:
                    yield (scope, child.get("name", "")), child.get("initialValue", "")
                elif len(child):
                    zone = (
                        f"{scope}:{child.get('name', '')}"
                        if grids.element_class(child) == "Zone"
                        else ""
                    )
                    yield from within(child, zone or names.get(child, scope))

        return dict(within(self.root, ""))

    @cached_property
    def id(self) -> str:
        """A hash of the build file and the pictures."""
        digest = hashlib.sha256(self._build)
        for picture in self.pictures:
            digest.update((IMAGES + picture.name).encode())
            for chunk in self.pictures.data(picture):
                digest.update(chunk)
        return digest.hexdigest()[:32]

    def check(self) -> None:
        """Read every picture, so that a damaged or oversized one is refused before it is stored."""
        _ = self.id

    def write_stripped(self, file: BinaryIO) -> None:
        """Write the build file and pictures, with extensions: saved games hold passwords."""
        with zipfile.ZipFile(file, "w") as copy:
            copy.writestr(container.BUILD_FILES[0], self._build, zipfile.ZIP_DEFLATED)
            for picture in self.pictures:
                info = zipfile.ZipInfo(IMAGES + picture.name)
                # Left unpacked, large drawings could put the copy past the limit for a module.
                if picture.media_type == SVG and self.pictures.size(picture) > _WORTH_PACKING:
                    info.compress_type = zipfile.ZIP_DEFLATED
                with copy.open(info, "w") as target:
                    target.writelines(self.pictures.data(picture))

    def picture(self, name: str) -> Picture | None:
        return self.pictures.find(name)

    def picture_data(self, picture: Picture) -> bytes:
        return b"".join(self.pictures.data(picture))

    def layout(self, map_name: str, panels: Panels) -> list[LaidBoard]:
        """Return where each board lies. With no panels, the module's own choice is taken."""
        return self.maps[map_name].layout(panels) if map_name in self.maps else []

    def locate(self, map_name: str, panels: Panels, x: int, y: int) -> grids.Location:
        return (
            self.maps[map_name].locate(panels, x, y) if map_name in self.maps else grids.Location()
        )


def _opened(source: BinaryIO | Path) -> tuple[bytes, zipfile.ZipFile | None]:
    """The build file, and the zip that it came in, if any."""
    with (
        container.reporting_damage(),
        source.open("rb") if isinstance(source, Path) else nullcontext(source) as file,
    ):
        file.seek(0)
        head = file.read(65536)
        if not head.startswith(container.ZIP_MARKS):
            root = build_file.root_kind(head.decode("ascii", "ignore").replace("\0", ""))
            if root not in (*build_file.MODULE_ROOTS, build_file.EXTENSION_ROOT):
                raise UnreadableError(_NOT_A_MODULE)
            limits.BUILD_FILE.check(file.seek(0, os.SEEK_END))
            file.seek(0)
            return file.read(), None
    archive = container.open_zip(source)
    _check_sizes([archive])
    if not (name := container.build_file_name(archive)):
        raise UnreadableError(_NOT_A_MODULE)
    return container.read_entry(archive, name, limits.BUILD_FILE), archive


def _check_sizes(archives: Iterable[zipfile.ZipFile]) -> None:
    entries = [each for archive in archives for each in archive.infolist()]
    limits.MODULE.check(sum(each.compress_size for each in entries))
    limits.MODULE_UNPACKED.check(sum(each.file_size for each in entries))
