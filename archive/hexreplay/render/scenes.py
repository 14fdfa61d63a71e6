"""Part of a map with what stands and is drawn on it, as SVG or as pixels."""

import hashlib
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from markupsafe import Markup
from PIL import Image

from hexreplay.render import rasters
from hexreplay.render.caption_strip import STRIP_HEIGHT, WIDTH, Caption, caption_height
from hexreplay.render.figures import Crop
from hexreplay.render.surfaces import Surface
from hexreplay.render.svg import FONT, PAPER, concat, format_view_box, tag, translate
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY

_ANYWHERE = (-1e9, -1e9, 1e9, 1e9)
_PixelBox = tuple[int, int, int, int]


class Part(NamedTuple):
    """One thing on a map."""

    svg: Markup
    box: Sequence[float] = _ANYWHERE
    """Left, top, right and bottom of all that it draws. A small one is painted faster."""
    at: XY | None = None
    """Where a counter stands. Its drawing and its box are about that point."""


class Scene(NamedTuple):
    """A crop of a map and its parts, bottom first."""

    surface: Surface
    map: str
    board: Board
    crop: Crop
    parts: Sequence[Part]
    description: str

    def svg(self, caption: Caption | None = None) -> Markup:
        # Named by content, since one page may hold many scenes.
        looks = {
            svg: "look-" + hashlib.sha256(svg.encode()).hexdigest()[:12]
            for svg in dict.fromkeys(part.svg for part in self.parts if part.at)
        }
        body = concat(
            [
                tag("defs", *(tag("g", svg, id=name) for svg, name in looks.items())),
                self.surface.sheet(self.map, self.board, self.crop).svg,
                *(
                    tag("use", href=f"#{looks[svg]}", transform=translate(*at)) if at else svg
                    for svg, _, at in self.parts
                ),
            ]
        )
        left, top, width, height = self.crop
        if caption:
            # A nested <svg> would be clipped, which doubles the time that resvg takes.
            body = tag("g", body, transform=f"scale({WIDTH / width:.5f}) {translate(-left, -top)}")
            left, top, width, height = 0, 0, WIDTH, caption_height(self.crop)
            body += tag("g", caption.svg(), transform=translate(0, height - STRIP_HEIGHT))
        return tag(
            "svg",
            body,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=format_view_box((left, top, width, height)),
            width=round(width),
            height=round(height),
            font_family=FONT,
            style=f"background:{PAPER}",
            role="img",
            aria_label=self.description,
        )

    def encode(
        self, size: tuple[int, int], caption: Caption | None = None, form: str = "PNG"
    ) -> bytes:
        """Return it as a PNG, a JPEG or a WebP."""
        if form == "PNG" and self.surface.is_vector:
            return rasters.svg_to_png(self.svg(caption), size, PAPER)
        return rasters.encode_image(ScenePainter(size).paint(self, caption), form)


class ScenePainter:
    """Paints scenes of one crop and size, rendering each map and each counter only once.

    resvg takes as long over an empty pixel as a full one, so it is given each part by itself.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._maps: dict[object, Image.Image] = {}
        self._counters: dict[tuple[Markup, _PixelBox], Image.Image] = {}

    def paint(self, scene: Scene, caption: Caption | None = None) -> Image.Image:
        scale = self._size[0] / scene.crop[2]
        placed = [found for part in scene.parts if (found := self._placed(part, scene.crop, scale))]
        new = list({key: None for key, _, _ in placed if key not in self._counters})
        drawings = [_framed(svg, box, scale) for svg, box in new]
        if caption:
            strip = self._size[0] / WIDTH
            box = (0, 0, self._size[0], math.ceil(STRIP_HEIGHT * strip))
            drawings.append(_framed(caption.svg(), box, strip))
        with ThreadPoolExecutor(1) as pool:
            backdrop = pool.submit(self._backdrop, scene)
            images = rasters.svgs_to_images(drawings)
            picture = backdrop.result().crop((0, 0, *self._size))
        fresh = dict(zip(new, images, strict=False))
        for key, corner, is_counter in placed:
            image = fresh.get(key) or self._counters[key]
            picture.paste(image, corner, image)
            if is_counter:
                self._counters[key] = image
        if caption:
            picture.paste(images[-1], (0, picture.height - images[-1].height), images[-1])
        return picture

    def _backdrop(self, scene: Scene) -> Image.Image:
        if (laid := scene.board.maps.get(scene.map)) not in self._maps:
            width, crop = self._size[0], scene.crop
            size = width, max(math.ceil(width * crop[3] / crop[2]), 1)
            self._maps[laid] = scene.surface.backdrop(scene.map, scene.board, crop, size)
        return self._maps[laid]

    def _placed(
        self, part: Part, crop: Crop, scale: float
    ) -> tuple[tuple[Markup, _PixelBox], tuple[int, int], bool] | None:
        """The pixels of a part that are in sight, about its own origin, and where they go."""
        x, y = (
            round((at - side) * scale) for at, side in zip(part.at or (0, 0), crop[:2], strict=True)
        )
        left, top = (
            max(math.floor(part.box[0] * scale), -x),
            max(math.floor(part.box[1] * scale), -y),
        )
        right = min(math.ceil(part.box[2] * scale), self._size[0] - x)
        bottom = min(math.ceil(part.box[3] * scale), self._size[1] - y)
        if not part.svg or right <= left or bottom <= top:
            return None
        return (part.svg, (left, top, right, bottom)), (x + left, y + top), bool(part.at)


def _framed(svg: Markup, box: _PixelBox, scale: float) -> tuple[str, tuple[int, int]]:
    size = box[2] - box[0], box[3] - box[1]
    view = " ".join(f"{side / scale:.4f}" for side in (*box[:2], *size))
    return f'<svg viewBox="{view}" font-family="{FONT}">{svg}</svg>', size
