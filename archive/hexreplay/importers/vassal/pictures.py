"""The pictures in a module and its extensions, measured without being decoded."""

import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PIL import Image

from hexreplay.importers.spooling import chunks
from hexreplay.importers.vassal import container
from hexreplay_engine import limits

IMAGES = "images/"
_FORMATS = ("PNG", "GIF", "JPEG")
_SVG_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


@dataclass(frozen=True)
class Picture:
    name: str
    width: int
    height: int
    media_type: str


class Pictures:
    def __init__(self, archives: Iterable[zipfile.ZipFile]) -> None:
        """Where two archives have a picture of one name, the earlier is taken."""
        self._holders: dict[str, zipfile.ZipFile] = {}
        self._measured: dict[str, Picture | None] = {}
        for archive in archives:
            for entry in archive.namelist():
                climbs = ".." in entry.replace("\\", "/").split("/")
                if entry.startswith(IMAGES) and not entry.endswith("/") and not climbs:
                    self._holders.setdefault(entry.removeprefix(IMAGES), archive)

    def __iter__(self) -> Iterator[Picture]:
        """In order of name, leaving out whatever else lies among the pictures."""
        return filter(None, map(self._named, sorted(self._holders)))

    def find(self, name: str) -> Picture | None:
        forms = (name, f"{name}.gif", unicodedata.normalize("NFD", name))
        return next(filter(None, map(self._named, forms)), None)

    def data(self, picture: Picture) -> Iterator[bytes]:
        with container.undamaged(), self._holders[picture.name].open(IMAGES + picture.name) as file:
            yield from chunks(file)

    def _named(self, name: str) -> Picture | None:
        if name in self._holders and name not in self._measured:
            self._measured[name] = self._measure(name)
        return self._measured.get(name)

    def _measure(self, name: str) -> Picture | None:
        archive = self._holders[name]
        with container.undamaged(), archive.open(IMAGES + name) as file, warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            if name.lower().endswith(".svg"):
                return _measure_svg(name, file.read(65536).decode(errors="replace"))
            try:
                image = Image.open(file, formats=_FORMATS)
            except Image.DecompressionBombError:
                limits.IMAGE.check(limits.IMAGE.most + 1)
            except OSError:
                return None
            limits.IMAGE.check(image.width * image.height)
            return Picture(name, image.width, image.height, f"image/{image.format}".lower())


def _measure_svg(picture: str, text: str) -> Picture | None:
    """By pattern, since many SVG files have a DTD that a safe XML parser refuses."""
    root = re.search(r"<svg\b[^<>]*>", text)
    tag = root[0] if root else ""
    size = r"([0-9]{1,9}(?:\.[0-9]+)?)"
    box = re.search(rf"""viewBox=["']\s*(?:[^\s,"']+[\s,]+){{2}}{size}[\s,]+{size}""", tag)
    lengths = []
    for at, name in enumerate(("width", "height"), start=1):
        given = re.search(rf"""\s{name}=["']{size}\s*([a-z]*)["']""", tag)
        if given and given[2] in _SVG_UNITS:
            lengths.append(round(float(given[1]) * _SVG_UNITS[given[2]]))
        elif box:
            lengths.append(round(float(box[at])))
    return Picture(picture, lengths[0], lengths[1], "image/svg+xml") if len(lengths) == 2 else None
