"""Part of a map with what stands and is drawn on it, and a caption: as SVG, pixels or a GIF."""

import hashlib
import io
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from markupsafe import Markup
from PIL import Image

from hexreplay.progress import Progress
from hexreplay.render import rasters
from hexreplay.render.figures import Crop
from hexreplay.render.surfaces import Surface
from hexreplay.render.svg import FONT, PAPER, concat, document, placed, tag, translate
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import XY

_ANYWHERE = (-1e9, -1e9, 1e9, 1e9)
_PixelBox = tuple[int, int, int, int]
SAMPLES = 8
WIDTH = 1000
"""A scene with a caption is drawn this wide."""
STRIP_HEIGHT = 62
BACKGROUND, CREAM, FADED, GOLD = "#1d3c34", "#f7f3e8", "#c3d3c9", "#e9b949"


def _line(text: str, size: float, y: float, colour: str, weight: int) -> Markup:
    most = int(2.1 * (WIDTH - 32) / size)  # The face averages under half an em to the letter.
    text = "".join(each if each.isprintable() else " " for each in text)
    text = text if len(text) <= most else text[: most - 1].rstrip() + "…"
    return tag("text", text, x=16, y=y, font_size=size, fill=colour, font_weight=weight)


def caption_height(crop: Crop) -> int:
    """Return the height of a diagram with its strip, at the strip's width."""
    return round(WIDTH * crop[3] / crop[2]) + STRIP_HEIGHT


class Caption(NamedTuple):
    """The words beneath a diagram, so that it says what it is wherever it is pasted."""

    headline: str
    source: str
    progress: float = 0
    """How far an animation has got, from 0 to 1."""

    def svg(self) -> Markup:
        strip = tag("rect", width=WIDTH, height=STRIP_HEIGHT + 1, fill=BACKGROUND)
        strip += tag("rect", width=WIDTH * self.progress, height=3, fill=GOLD)
        strip += _line(self.headline, 20, 28, CREAM, 600)
        return strip + _line(self.source, 15, 50, FADED, 400)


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
        body = tag("defs", *(tag("g", svg, id=name) for svg, name in looks.items()))
        body += self.surface.sheet(self.map, self.board, self.crop).svg
        body += concat(
            tag("use", href=f"#{looks[svg]}", transform=translate(*at)) if at else svg
            for svg, _, at in self.parts
        )
        left, top, width, _ = box = self.crop
        if caption:
            # A nested <svg> would be clipped, which doubles the time that resvg takes.
            body = tag("g", body, transform=f"scale({WIDTH / width:.5f}) {translate(-left, -top)}")
            box = (0, 0, WIDTH, caption_height(self.crop))
            body += placed(0, box[3] - STRIP_HEIGHT, caption.svg())
        return document(body, box, self.description, font_family=FONT, style=f"background:{PAPER}")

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
        self._maps: dict[object, Future[Image.Image]] = {}
        self._counters: dict[tuple[Markup, _PixelBox], Image.Image] = {}

    def paint(self, scene: Scene, caption: Caption | None = None) -> Image.Image:
        scale = self._size[0] / scene.crop[2]
        shown = [found for part in scene.parts if (found := self._placed(part, scene.crop, scale))]
        unseen = dict.fromkeys(key for key, _, _ in shown if key not in self._counters)
        ready = {key: image for key in unseen if (image := _as_it_is(scene.surface, *key, scale))}
        new = [key for key in unseen if key not in ready]
        drawings = [_framed(svg, box, scale) for svg, box in new]
        if caption:
            strip = self._size[0] / WIDTH
            box = (0, 0, self._size[0], math.ceil(STRIP_HEIGHT * strip))
            drawings.append(_framed(caption.svg(), box, strip))
        backdrop = self.begin_map(scene)
        images = rasters.svgs_to_images(drawings)
        picture = backdrop.result().crop((0, 0, *self._size))
        fresh = ready | dict(zip(new, images, strict=False))
        for key, corner, is_counter in shown:
            image = fresh.get(key) or self._counters[key]
            picture.paste(image, corner, image)
            if is_counter:
                self._counters[key] = image
        if caption:
            picture.paste(images[-1], (0, picture.height - images[-1].height), images[-1])
        return picture

    def begin_map(self, scene: Scene) -> Future[Image.Image]:
        """Have a scene's map drawn in the background, unless that has been begun already."""
        if (laid := scene.board.maps.get(scene.map)) not in self._maps:
            width, crop, pool = self._size[0], scene.crop, ThreadPoolExecutor(1)
            size = width, max(math.ceil(width * crop[3] / crop[2]), 1)
            self._maps[laid] = pool.submit(
                scene.surface.backdrop, scene.map, scene.board, crop, size
            )
            pool.shutdown(wait=False)
        return self._maps[laid]

    def _placed(
        self, part: Part, crop: Crop, scale: float
    ) -> tuple[tuple[Markup, _PixelBox], tuple[int, int], bool] | None:
        """Return the pixels of a part that are in sight, about its origin, and where they go."""
        across, down = part.at or (0, 0)
        x, y = round((across - crop[0]) * scale), round((down - crop[1]) * scale)
        left = max(math.floor(part.box[0] * scale), -x)
        top = max(math.floor(part.box[1] * scale), -y)
        right = min(math.ceil(part.box[2] * scale), self._size[0] - x)
        bottom = min(math.ceil(part.box[3] * scale), self._size[1] - y)
        if not part.svg or right <= left or bottom <= top:
            return None
        return (part.svg, (left, top, right, bottom)), (x + left, y + top), bool(part.at)


def _as_it_is(surface: Surface, svg: Markup, box: _PixelBox, scale: float) -> Image.Image | None:
    """Return a box of a part that is one picture of the right size, and so needs no rendering."""
    if not (found := surface.ready_pixels(svg)):
        return None
    image, (left, top, right, bottom) = found
    if image.size != rasters.scaled_size(right - left, bottom - top, scale):
        return None
    x, y = round(left * scale), round(top * scale)
    return image.convert("RGBA").crop((box[0] - x, box[1] - y, box[2] - x, box[3] - y))


def _framed(svg: Markup, box: _PixelBox, scale: float) -> tuple[str, tuple[int, int]]:
    size = box[2] - box[0], box[3] - box[1]
    view = " ".join(f"{side / scale:.4f}" for side in (*box[:2], *size))
    return f'<svg viewBox="{view}" font-family="{FONT}">{svg}</svg>', size


class GifFrame(NamedTuple):
    scene: Scene
    caption: Caption | None
    milliseconds: int


def encode_gif(frames: Sequence[GifFrame], size: tuple[int, int], progress: Progress) -> bytes:
    painter = ScenePainter(size)
    sampled = {n * (len(frames) - 1) // (SAMPLES - 1) for n in range(SAMPLES)}
    samples = {number: painter.paint(*frames[number][:2]) for number in sorted(sampled)}
    strip = Image.new("RGB", (size[0], size[1] * len(samples)))
    for row, sample in enumerate(samples.values()):
        strip.paste(sample, (0, row * size[1]))
    # An octree keeps a rare colour, such as that of one arrow, which a median cut would lose.
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)

    def images() -> Iterator[Image.Image]:
        for number, (scene, caption, _) in enumerate(frames):
            progress(number, len(frames), f"Drawing frame {number + 1}")
            image = samples.pop(number, None) or painter.paint(scene, caption)
            yield image.quantize(palette=palette, dither=Image.Dither.NONE)

    file, made, times = io.BytesIO(), images(), [frame.milliseconds for frame in frames]
    next(made).save(file, "GIF", save_all=True, append_images=made, duration=times, loop=0)
    return file.getvalue()
