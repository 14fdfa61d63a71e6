"""Drawings as an animated GIF. Each backdrop is rendered once, and all share a palette."""

import io
from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image

from hexreplay.render.rasters import composite, svg_to_png

SAMPLES = 8


class GifFrame(NamedTuple):
    """One frame: the map as pixels, the SVG that is laid over it, and how long it is shown."""

    backdrop: Image.Image
    front: str
    milliseconds: int


def encode_gif(gif_frames: Iterable[GifFrame], size: tuple[int, int]) -> bytes:
    # Fronts are kept packed: as pixels, those of a long animation would fill the memory.
    fronts: list[tuple[Image.Image, bytes]] = []
    durations = []
    for gif_frame in gif_frames:
        fronts.append((gif_frame.backdrop, svg_to_png(gif_frame.front, size)))
        durations.append(gif_frame.milliseconds)

    def frame(number: int) -> Image.Image:
        return composite(*fronts[number])

    sampled = sorted({n * (len(fronts) - 1) // (SAMPLES - 1) for n in range(SAMPLES)})
    strip = Image.new("RGB", (size[0], size[1] * len(sampled)))
    for row, number in enumerate(sampled):
        strip.paste(frame(number), (0, row * size[1]))
    # An octree keeps a rare colour, such as that of one arrow, which a median cut would lose.
    palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
    frames = (
        frame(number).quantize(palette=palette, dither=Image.Dither.NONE)
        for number in range(len(fronts))
    )
    file = io.BytesIO()
    next(frames).save(file, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    return file.getvalue()
