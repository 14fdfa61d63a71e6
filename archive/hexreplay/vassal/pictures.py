"""The pictures in a module and its extensions, measured without being decoded."""

import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import IO

from PIL import Image

from hexreplay.spool import read_chunks
from hexreplay.vassal import container
from hexreplay_engine import limits

IMAGES = "images/"
SVG = "image/svg+xml"
_SMALL, _MOST_HELD = 64 * 1024, 32 * limits.MEGABYTE
FORMATS = ("PNG", "GIF", "JPEG")
_SVG_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_SIZE = r"([0-9]{1,9}(?:\.[0-9]+)?)"
_SVG_ROOT = re.compile(r"<(?:svg:)?svg\b[^<>]*>")
_VIEW_BOX = re.compile(rf"""viewBox=["']\s*(?:[^\s,"']+[\s,]+){{2}}{_SIZE}[\s,]+{_SIZE}""")
_LENGTHS = [re.compile(rf"""\s{name}=["']{_SIZE}\s*([a-z]*)["']""") for name in ("width", "height")]


@dataclass(frozen=True)
class Picture:
    name: str
    width: int
    height: int
    media_type: str


class Pictures:
    def __init__(self, archives: Iterable[zipfile.ZipFile]) -> None:
        """Where two archives have a picture of one name, the earlier is taken."""
        self._entries: dict[str, tuple[zipfile.ZipFile, zipfile.ZipInfo]] = {}
        self._measured: dict[str, Picture | None] = {}
        self._held: dict[str, bytes] = {}
        """Small files, which are measured, hashed and copied, and are slow to open three times."""
        self._room = _MOST_HELD
        for archive in archives:
            for info in archive.infolist():
                # Some of Windows's tools zip a folder with backslashes.
                path = info.filename.replace("\\", "/")
                if path.startswith(IMAGES) and not {"", ".."} & {*path.split("/")}:
                    self._entries.setdefault(path.removeprefix(IMAGES), (archive, info))

    def __iter__(self) -> Iterator[Picture]:
        """Yield the pictures by name, leaving out whatever else lies among them."""
        # The zip's own order is the quickest to read in.
        found = filter(None, map(self._named, self._entries))
        return iter(sorted(found, key=attrgetter("name")))

    def find(self, name: str) -> Picture | None:
        return next(filter(None, map(self._named, _spellings(name))), None)

    def has_file(self, name: str) -> bool:
        """Whether there is a file of a name, which is far quicker to tell than if it is sound."""
        return not self._entries.keys().isdisjoint(_spellings(name))

    def size(self, picture: Picture) -> int:
        """Return the size of a picture's file, in bytes."""
        return self._entries[picture.name][1].file_size

    def data(self, picture: Picture) -> Iterator[bytes]:
        if picture.name in self._held:
            yield self._held[picture.name]
            return
        archive, info = self._entries[picture.name]
        with container.reporting_damage(), archive.open(info) as file:
            yield from read_chunks(file)

    def _named(self, name: str) -> Picture | None:
        if name in self._entries and name not in self._measured:
            self._measured[name] = self._measure(name)
        return self._measured.get(name)

    def _measure(self, name: str) -> Picture | None:
        archive, info = self._entries[name]
        with container.reporting_damage(), archive.open(info) as file:
            head = file.read(_SMALL)
            if len(head) < min(_SMALL, self._room):
                self._held[name] = head
                self._room -= len(head)
            if name.lower().endswith(".svg"):
                return _measure_svg(name, head.decode(errors="replace"))
            file.seek(0)
            return _measure_bitmap(name, io.BytesIO(head) if len(head) < _SMALL else file)


def _spellings(name: str) -> tuple[str, ...]:
    name = name.removeprefix(f"/{IMAGES}")
    return name, f"{name}.gif", unicodedata.normalize("NFD", name)


def _measure_bitmap(name: str, file: IO[bytes]) -> Picture | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
        try:
            image = Image.open(file, formats=FORMATS)
        except Image.DecompressionBombError:
            limits.IMAGE.check(limits.IMAGE.most + 1)
        except OSError:
            return None
    limits.IMAGE.check(image.width * image.height)
    return Picture(name, image.width, image.height, f"image/{image.format}".lower())


def _measure_svg(picture: str, text: str) -> Picture | None:
    """Measure an SVG by pattern, since many SVG files have a DTD that a safe XML parser refuses.

    One that only holds symbols for others may have no size.
    """
    if not (root := _SVG_ROOT.search(text)):
        return None
    box = _VIEW_BOX.search(root[0])
    lengths = []
    for at, pattern in enumerate(_LENGTHS, start=1):
        given = pattern.search(root[0])
        if given and given[2] in _SVG_UNITS:
            lengths.append(round(float(given[1]) * _SVG_UNITS[given[2]]))
        elif box:
            lengths.append(round(float(box[at])))
    width, height = (lengths * 2)[:2] or (0, 0)
    return Picture(picture, width, height, SVG)
