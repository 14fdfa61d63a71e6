"""A module's pictures as pixels. Each is drawn once, and kept under the module's hash."""

import io
import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from hexreplay.errors import NotFoundError
from hexreplay.render import counters, rasters, worker_pool, worker_process
from hexreplay.render.svg import tag
from hexreplay.render.vassal.raster_cache import RasterCache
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
    width, height = (
        max(round(side * density(picture)), 1) for side in (picture.width, picture.height)
    )
    return width, height


class ModuleRasters:
    """Renders a module's pictures, singly or in atlases, and caches them."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._cache = RasterCache(module.raster_cache)
        self._inliner = SvgInliner(module, self._inner)
        self._locks: dict[str, Lock] = {}

    def kept(self, key: str, make: Callable[[], bytes]) -> bytes:
        """Return what ``make`` gives, made only once however many requests ask at a time."""
        with self._locks.setdefault(key, Lock()):
            if (data := self._cache.get([key]).get(key)) is None:
                self._cache.put({key: (data := make())})
        return data

    @property
    def faults(self) -> list[str]:
        """The pictures that have turned out to be damaged or incomplete."""
        return msgspec.json.decode(self._cache.get([_FAULTS]).get(_FAULTS, b"[]"), type=list[str])

    def _note(self, names: Iterable[str]) -> None:
        if new := set(names):
            with self._locks.setdefault(_FAULTS, Lock()):
                self._cache.put({_FAULTS: msgspec.json.encode(sorted({*self.faults, *new}))})

    def files(self, pictures: Iterable[Picture]) -> dict[str, bytes]:
        """Return each picture as a PNG, GIF or JPEG file, by its name."""
        wanted = {each.name: each for each in pictures}
        drawings = [name for name, each in wanted.items() if each.media_type == SVG]
        found = {
            key[4:]: data for key, data in self._cache.get([f"svg {n}" for n in drawings]).items()
        }
        missing = [wanted[name] for name in drawings if name not in found]
        with ThreadPoolExecutor(worker_pool.MAX_WORKERS) as pool:
            batches = [missing[at : at + _BATCH] for at in range(0, len(missing), _BATCH)]
            # Each batch is being drawn while the next is inlined.
            begun = [
                pool.submit(self._drawn, each, list(map(self._request, each))) for each in batches
            ]
            made = {name: data for each in begun for name, data in each.result().items()}
        self._cache.put({f"svg {name}": data for name, data in made.items()})
        found |= made
        return {
            name: found.get(name) or self.module.picture_data(each) for name, each in wanted.items()
        }

    def _request(self, picture: Picture) -> tuple[str, bool, dict[str, Any]]:
        inlined = self._inliner.inline(picture.name, self._inliner.data(picture))
        svg, whole = inlined or ("", False)
        width, height = _raster_size(picture)
        options = rasters.font_options(svg, rasters.MODULE_FONT_FAMILY)
        return svg, whole, options | {"width": width, "height": height, "dpi": 96}

    def _drawn(
        self, pictures: list[Picture], requests: list[tuple[str, bool, dict[str, Any]]]
    ) -> dict[str, bytes]:
        try:
            made = worker_pool.run(
                worker_process.svgs_to_png, [(svg, options) for svg, _, options in requests]
            )
        except worker_pool.DrawingError as error:
            if len(pictures) > 1:  # One picture must not cost the others theirs.
                alone = (self._drawn([a], [b]) for a, b in zip(pictures, requests, strict=True))
                return {name: data for each in alone for name, data in each.items()}
            made = [str(error)]
        files, faulty = {}, []
        for picture, (_, whole, _), data in zip(pictures, requests, made, strict=True):
            if not (whole and isinstance(data, bytes)):
                faulty.append(picture.name)
                data = rasters.encode_image(
                    _plain(picture, data if isinstance(data, bytes) else None)
                )
            files[picture.name] = data
        self._note(faulty)
        return files

    def _inner(self, svg: str) -> bytes | None:
        options = rasters.font_options(svg, rasters.MODULE_FONT_FAMILY) | {
            "width": 1000,
            "height": 1000,
        }
        try:
            (made,) = worker_pool.run(worker_process.svgs_to_png, [(svg, options)])
        except worker_pool.DrawingError:
            return None
        return made if isinstance(made, bytes) else None

    def images(
        self, pictures: Iterable[Picture], scale: float = math.inf
    ) -> dict[str, Image.Image]:
        """Decode pictures, with at most ``scale`` pixels to one of the map's."""
        wanted, images = {each.name: each for each in pictures}, {}
        for name, data in self.files(wanted.values()).items():
            picture = wanted[name]
            shrink = min(scale, density(picture))
            size = max(round(picture.width * shrink), 1), max(round(picture.height * shrink), 1)
            if max(picture.width, picture.height) > 4 * SMALL:
                image = self._region(picture, data, (0, 0, picture.width, picture.height), size)
            else:
                image = _decoded(data)
            self._note([] if image else [name])
            image = image or _plain(picture, None)
            images[name] = (
                image.resize(size, Image.Resampling.LANCZOS) if image.size != size else image
            )
        return images

    def region(self, picture: Picture, box: Box, size: tuple[int, int]) -> Image.Image | None:
        """Return part of a picture of any size, resized. None if the picture cannot be drawn."""
        image = self._region(picture, self.files([picture])[picture.name], box, size)
        self._note([] if image else [picture.name])
        return image

    def _region(
        self, picture: Picture, data: bytes, box: Box, size: tuple[int, int]
    ) -> Image.Image | None:
        try:
            made = worker_pool.run(
                worker_process.region, data, (picture.width, picture.height), box, size
            )
        except worker_pool.DrawingError:
            return None
        return Image.frombytes(made[0], size, made[1]) if made else None

    @cached_property
    def cells(self) -> dict[str, AtlasCell]:
        """Where each small picture lies in the atlases. Measuring is slow, so it is cached."""
        packed = self.kept("cells", lambda: msgspec.json.encode(_laid_out(self.module.pictures)))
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

        return self.kept(f"atlas {number}", make)


@lru_cache(maxsize=8)
def rasters_of(module: Module) -> ModuleRasters:
    return ModuleRasters(module)


def _decoded(data: bytes) -> Image.Image | None:
    try:
        return Image.open(io.BytesIO(data)).convert("RGBA")
    except (OSError, SyntaxError, ValueError):
        return None


@lru_cache(maxsize=32)
def _body(size: tuple[int, int]) -> Image.Image:
    drawing = tag(
        "svg",
        counters.draw_blank(counters.PLAIN, 46),
        viewBox="-24 -24 49 49",
        preserveAspectRatio="none",
    )
    return rasters.svgs_to_images([(drawing, size)])[0].convert("RGBA")


def _plain(picture: Picture, remains: bytes | None) -> Image.Image:
    """A plain counter, with as much of a picture as could be drawn."""
    size = _raster_size(picture)
    if max(picture.width, picture.height) > 4 * SMALL:
        body = Image.new("RGBA", size if remains else (8, 8), counters.PLAIN)
    else:
        body = _body(size).copy()
    if top := remains and _decoded(remains):
        body.alpha_composite(top)
    return body


def _laid_out(pictures: Iterable[Picture]) -> dict[str, AtlasCell]:
    """In rows, by height and then by name, since pictures of like names are used together."""
    small = [
        each
        for each in pictures
        if min(each.width, each.height) > 0 and max(each.width, each.height) <= SMALL
    ]
    cells, atlas, x, y, row = {}, 0, 0, 0, 0
    for picture in sorted(small, key=lambda each: -_raster_size(each)[1] // 32):
        width, height = (side + _GUTTER for side in _raster_size(picture))
        if x + width > ATLAS:
            x, y, row = 0, y + row, 0
        if y + height > ATLAS:
            atlas, x, y, row = atlas + 1, 0, 0, 0
        cells[picture.name] = AtlasCell(
            atlas, x, y, round(density(picture)), picture.width, picture.height
        )
        x, row = x + width, max(row, height)
    return cells
