"""Scenes as an animated GIF, whose frames share a palette."""

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PIL import Image

from hexreplay.progress import Progress
from hexreplay.render.caption_strip import Caption
from hexreplay.render.scenes import Scene, ScenePainter

SAMPLES = 8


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
