"""A module's pictures as pixels. Each is drawn once, and kept in a file that can be deleted."""

import io
import json
import math
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import msgspec
from PIL import Image
from sqlite_utils import Database

from hexreplay.errors import NotFoundError
from hexreplay.render import counters, rasters, worker_pool, worker_process
from hexreplay.render.svg import tag
from hexreplay.render.vassal.svg_pictures import SvgInliner
from hexreplay.vassal.module import Module
from hexreplay.vassal.pictures import SVG, Picture
from hexreplay.vassal.traits import Box

SMALL = 250
"""The longest side of a picture that is sent with others, in an atlas."""
ATLAS = 1024
_GUTTER = 4
"""Keeps a neighbour's colour from bleeding in when an atlas is scaled down."""
_SHARP_PIXELS = 6_000_000
_BATCH = 40
_FAULTS = "faults"
_Request = tuple[str, dict[str, Any]]
VERSION = 1
"""Raise it whenever the same picture would be drawn differently."""
_TABLE = f"rasters_{VERSION}"


class AtlasCell(NamedTuple):
    """Where a picture lies in an atlas, with the picture's own size."""

    atlas: int
    x: int
    y: int
    density: int
    width: int
    height: int


def density(picture: Picture) -> float:
    """Return raster pixels to one of the map's. An SVG gets more, to be sharp when zoomed."""
    if picture.media_type != SVG:
        return 1
    area = max(picture.width * picture.height, 1)
    return min(max(math.sqrt(_SHARP_PIXELS / area), 1), 2, math.sqrt(rasters.MOST_PIXELS / area))


def _raster_size(picture: Picture) -> tuple[int, int]:
    return rasters.scaled_size(picture.width, picture.height, density(picture))


class RasterCache:
    """Drawn pictures by key. If it cannot be read or written, that only costs time."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def _use(self, work: Callable[[Database], object]) -> None:
        if not self._path:
            return
        with suppress(sqlite3.OperationalError, OSError):
            self._path.parent.mkdir(exist_ok=True)
            try:
                with closing(sqlite3.connect(self._path, timeout=10)) as connection:
                    work(Database(connection))
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                self._path.unlink()  # It is damaged.

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        query = f"SELECT key, data FROM {_TABLE} WHERE key IN (SELECT value FROM json_each(?))"
        if keys:
            self._use(lambda db: found.update(db.execute(query, [json.dumps(keys)])))
        return found

    def put(self, rasters: Mapping[str, bytes]) -> None:
        rows = ({"key": key, "data": data} for key, data in rasters.items())
        if rasters:
            self._use(
                lambda db: db.table(_TABLE).insert_all(rows, pk="key", replace=True, batch_size=400)
            )


class ModuleRasters:
    """Renders a module's pictures, singly or in atlases, and caches them."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._cache = RasterCache(module.raster_cache)
        self._inliner = SvgInliner(module, lambda svg: _rendered([_request(svg, 1000, 1000)])[0])
        self._locks: dict[str, Lock] = {}

    def cached(self, key: str, make: Callable[[], bytes]) -> bytes:
        """Return what ``make`` gives, made only once however many requests ask at a time."""
        with self._locks.setdefault(key, Lock()):
            if (data := self._cache.get([key]).get(key)) is None:
                self._cache.put({key: (data := make())})
        return data

    @property
    def faults(self) -> list[str]:
        """The pictures that have turned out to be damaged or incomplete."""
        return msgspec.json.decode(self._cache.get([_FAULTS]).get(_FAULTS, b"[]"), type=list[str])

    def note_faults(self, names: Iterable[str]) -> None:
        if (new := set(names)) and not new.issubset(self.faults):
            with self._locks.setdefault(_FAULTS, Lock()):
                self._cache.put({_FAULTS: msgspec.json.encode(sorted({*self.faults, *new}))})

    def files(self, pictures: Iterable[Picture]) -> dict[str, bytes]:
        """Return each picture as a PNG, GIF or JPEG file, by its name."""
        wanted = {f"svg {each.name}": each for each in pictures}
        keys = [key for key, each in wanted.items() if each.media_type == SVG]
        found = self._cache.get(keys)
        missing, begun = [wanted[key] for key in keys if key not in found], []
        with ThreadPoolExecutor(worker_pool.MAX_WORKERS) as pool:
            # Each batch is being drawn while the next is inlined.
            for batch in (missing[at : at + _BATCH] for at in range(0, len(missing), _BATCH)):
                inlined = [self._inliner.inline(e.name, self._inliner.data(e)) for e in batch]
                begun.append(pool.submit(self._drawn, batch, [e or ("", False) for e in inlined]))
        made = {f"svg {name}": data for each in begun for name, data in each.result().items()}
        self._cache.put(made)
        found |= made
        return {e.name: found.get(key) or self.module.picture_data(e) for key, e in wanted.items()}

    def _drawn(self, pictures: list[Picture], inlined: list[tuple[str, bool]]) -> dict[str, bytes]:
        """Render pictures from their SVGs, each of which comes with whether it is whole."""
        svgs = zip(pictures, inlined, strict=True)
        made = _rendered([_request(svg, *_raster_size(each), dpi=96) for each, (svg, _) in svgs])
        files, faulty = {}, []
        for picture, (_, whole), data in zip(pictures, inlined, made, strict=True):
            if not (whole and data):
                faulty.append(picture.name)
                data = rasters.encode_image(_plain(picture, data))
            files[picture.name] = data
        self.note_faults(faulty)
        return files

    def images(
        self, pictures: Iterable[Picture], scale: float = math.inf
    ) -> dict[str, Image.Image]:
        """Decode pictures, with at most ``scale`` pixels to one of the map's."""
        wanted, images = {each.name: each for each in pictures}, {}
        for name, data in self.files(wanted.values()).items():
            picture = wanted[name]
            size = rasters.scaled_size(picture.width, picture.height, min(scale, density(picture)))
            if max(picture.width, picture.height) > 4 * SMALL:
                image = _region(picture, data, (0, 0, picture.width, picture.height), size)
            else:
                image = _decoded(data)
            self.note_faults([] if image else [name])
            image = image or _plain(picture, None)
            images[name] = image.resize(size, Image.Resampling.LANCZOS)
        return images

    def region(self, picture: Picture, box: Box, size: tuple[int, int]) -> Image.Image | None:
        """Return part of a picture of any size, resized. None if the picture cannot be drawn."""
        image = _region(picture, self.files([picture])[picture.name], box, size)
        self.note_faults([] if image else [picture.name])
        return image

    @cached_property
    def cells(self) -> dict[str, AtlasCell]:
        """Where each small picture lies in the atlases. Measuring is slow, so it is cached."""
        packed = self.cached("cells", lambda: msgspec.json.encode(_laid_out(self.module.pictures)))
        return msgspec.json.decode(packed, type=dict[str, AtlasCell])

    def atlas(self, number: int) -> bytes:
        """Return some hundred small pictures in one PNG."""
        if not (cells := {name: each for name, each in self.cells.items() if each.atlas == number}):
            raise NotFoundError("There is no such picture.")

        def make() -> bytes:
            sheet = Image.new("RGBA", (ATLAS, ATLAS))
            for name, image in self.images(filter(None, map(self.module.picture, cells))).items():
                sheet.paste(image, (cells[name].x, cells[name].y))
            return rasters.encode_image(sheet)

        return self.cached(f"atlas {number}", make)


@lru_cache(maxsize=8)
def rasters_of(module: Module) -> ModuleRasters:
    return ModuleRasters(module)


def _decoded(data: bytes) -> Image.Image | None:
    try:
        return Image.open(io.BytesIO(data)).convert("RGBA")
    except (OSError, SyntaxError, ValueError):
        return None


def _request(svg: str, width: int, height: int, **options: object) -> _Request:
    fonts = rasters.font_options(svg, rasters.MODULE_FONT_FAMILY)
    return svg, fonts | {"width": width, "height": height, **options}


def _rendered(requests: list[_Request]) -> list[bytes | None]:
    """Render SVGs as PNGs, with None for one that cannot be drawn."""
    try:
        made = worker_pool.run(worker_process.svgs_to_png, requests)
    except worker_pool.DrawingError:
        # One picture must not cost the others theirs.
        return [_rendered([each])[0] for each in requests] if len(requests) > 1 else [None]
    return [each if isinstance(each, bytes) else None for each in made]


def _region(picture: Picture, data: bytes, box: Box, size: tuple[int, int]) -> Image.Image | None:
    whole = picture.width, picture.height
    try:
        made = worker_pool.run(worker_process.region, data, whole, box, size)
    except worker_pool.DrawingError:
        return None
    return Image.frombytes(made[0], size, made[1]) if made else None


@lru_cache(maxsize=32)
def _body(size: tuple[int, int]) -> Image.Image:
    blank = counters.draw_blank(counters.PLAIN, 46)
    drawing = tag("svg", blank, viewBox="-24 -24 49 49", preserveAspectRatio="none")
    return rasters.svgs_to_images([(drawing, size)])[0].convert("RGBA")


def _plain(picture: Picture, remains: bytes | None) -> Image.Image:
    """Draw a plain counter, with as much of a picture as could be drawn."""
    size = _raster_size(picture)
    if max(picture.width, picture.height) > 4 * SMALL:
        body = Image.new("RGBA", size if remains else (8, 8), counters.PLAIN)
    else:
        body = _body(size).copy()
    if top := remains and _decoded(remains):
        body.alpha_composite(top)
    return body


def _laid_out(pictures: Iterable[Picture]) -> dict[str, AtlasCell]:
    """Lay small pictures in rows, by height and then name, since like names are used together."""
    small = [each for each in pictures if 0 < each.width <= SMALL and 0 < each.height <= SMALL]
    cells, atlas, x, y, row = {}, 0, 0, 0, 0
    for picture in sorted(small, key=lambda each: -_raster_size(each)[1] // 32):
        width, height = (side + _GUTTER for side in _raster_size(picture))
        if x + width > ATLAS:
            x, y, row = 0, y + row, 0
        if y + height > ATLAS:
            atlas, x, y, row = atlas + 1, 0, 0, 0
        sharpness = round(density(picture))
        cells[picture.name] = AtlasCell(atlas, x, y, sharpness, picture.width, picture.height)
        x, row = x + width, max(row, height)
    return cells
