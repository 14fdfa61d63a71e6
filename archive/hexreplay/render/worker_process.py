"""The process that turns drawings and large pictures into pixels, one request after another.

It is a process of its own because resvg holds Python's lock while it works, and because a picture
from a stranger may take any amount of time or memory. It imports nothing of hexreplay.
"""

import io
import math
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL import Image

_MOST_KEPT = 40_000_000
"""The pixels of the largest picture that stays decoded between requests."""
_STRIP = 1024
"""The rows that are converted at a time, so that no second copy of a vast picture is made."""


def svgs_to_png(drawings: list[tuple[str, dict[str, Any]]]) -> list[bytes | str]:
    """Render each SVG with its resvg options. Text in place of a PNG says why there is none."""
    import resvg_py

    made: list[bytes | str] = []
    for svg, options in drawings:
        try:
            made.append(bytes(resvg_py.svg_to_bytes(svg, **options)))
        except ValueError as error:
            made.append(str(error))
    return made


@lru_cache(maxsize=1)  # An article's figures are all cut from one board.
def _decoded(data: bytes, least: tuple[int, int]) -> "Image.Image | None":
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # It was checked when the picture was stored.
    try:
        image = Image.open(io.BytesIO(data), formats=("PNG", "GIF", "JPEG", "WEBP"))
        image.draft(None, least)
        image.load()
    except (OSError, SyntaxError, ValueError):
        return None
    return image


def region(
    data: bytes,
    whole: tuple[int, int],
    box: tuple[float, float, float, float],
    size: tuple[int, int],
) -> tuple[str, bytes] | None:
    """Return the mode and pixels of part of a picture, resized. None if the picture is damaged.

    The box is measured as if the picture had the size ``whole``.
    """
    from PIL import Image

    shrink = size[0] / (box[2] - box[0])
    # A JPEG can be decoded at a half, a quarter or an eighth of its size.
    part = 2 ** min(max(math.floor(-math.log2(shrink)), 0), 3) if data[:2] == b"\xff\xd8" else 1
    image = _decoded(data, (math.ceil(whole[0] / part), math.ceil(whole[1] / part)))
    if not image or image.width * image.height > _MOST_KEPT:
        _decoded.cache_clear()
    if not image:
        return None
    left, right = (min(x * image.width / whole[0], image.width) for x in box[::2])
    top, bottom = (min(y * image.height / whole[1], image.height) for y in box[1::2])
    result = Image.new("RGBA" if image.has_transparency_data else "RGB", size)
    step = (bottom - top) / size[1]
    rows, margin = max(int(_STRIP / step), 1), math.ceil(2 * step) + 2
    method = Image.Resampling.HAMMING if step > 1 else Image.Resampling.BICUBIC
    for first in range(0, size[1], rows):
        last = min(first + rows, size[1])
        upper, lower = top + first * step, min(top + last * step, bottom)
        x, y = int(left), max(int(upper) - margin, 0)
        strip = image.crop((x, y, math.ceil(right), min(int(lower) + margin, image.height)))
        within = (left - x, upper - y, right - x, lower - y)
        result.paste(
            strip.convert(result.mode).resize((size[0], last - first), method, within), (0, first)
        )
    return result.mode, result.tobytes()


WORK: dict[str, Callable[..., Any]] = {each.__name__: each for each in (svgs_to_png, region)}


def main() -> None:
    while True:
        try:
            name, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(WORK[name](*arguments), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
