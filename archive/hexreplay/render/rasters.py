"""Turns a drawing into pixels, with the site's own font and no browser."""

import base64
import io
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import fontpkg
from PIL import Image

from hexreplay.errors import RefusedError
from hexreplay.render import worker_pool, worker_process
from hexreplay.render.figures import Crop

FONT_FAMILY = "Source Sans 3"
MODULE_FONT_FAMILY = "Arimo"
"""It has the widths of Arial, which VASSAL uses on Windows and most modules are made for."""
MOST_PIXELS = 40_000_000
NARROWEST = 100
_BATCH = 25
Drawing = tuple[str, tuple[int, int]]
"""An SVG, and the size in pixels to render it at."""


@cache
def font_file(style: str = "normal", face: str = FONT_FAMILY) -> str:
    return str(fontpkg.path(face, style=style))


def font_options(svg: str, face: str) -> dict[str, Any]:
    """Return resvg's options for a drawing's text. A font that it lacks is given ``face``."""
    faces = {face, MODULE_FONT_FAMILY} if MODULE_FONT_FAMILY in svg else {face}
    faces = faces if re.search("[<:]text", svg) else set()
    styles = ("normal", "italic") if "italic" in svg or "oblique" in svg else ("normal",)
    kinds = ("font", "serif", "sans_serif", "monospace", "cursive", "fantasy")
    return {f"{kind}_family": face for kind in kinds} | {
        "font_files": [font_file(style, each) for each in sorted(faces) for style in styles],
        # The computer's own fonts are slow to list, and needed only for other scripts.
        "skip_system_fonts": svg.isascii()
        or not re.search("[\u0530-\u1cff\u2300-\U0010ffff]", svg),
    }


def view_box(svg: str) -> Crop:
    found = re.search(r'viewBox="([^"]*)"', svg)
    assert found, "Every drawing has a view box."
    left, top, width, height = map(float, found[1].split())
    return left, top, width, height


def pixel_size(across: float, down: float, width: int | None, longest: int) -> tuple[int, int]:
    """Return the size that was asked for or, with no width, the size whose longer side is
    ``longest``."""
    if width is None:
        width = max(round(longest * across / max(across, down)), 1)
    elif width < NARROWEST:
        raise RefusedError(f"A picture must be at least {NARROWEST} pixels wide.")
    if width > MOST_PIXELS or width * width * down / across > MOST_PIXELS:
        raise RefusedError(
            f"This is past the limit of {MOST_PIXELS // 10**6} megapixels for a picture. "
            "Ask for a smaller width."
        )
    return width, max(round(width * down / across), 1)


def scaled_size(width: float, height: float, scale: float) -> tuple[int, int]:
    """Return a size in whole pixels, of which there is at least one each way."""
    return max(round(width * scale), 1), max(round(height * scale), 1)


def strip_invalid_xml(text: str) -> str:
    """Remove the characters that no XML may hold, which a user's name or label might."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def font_data_url(style: str = "normal") -> str:
    return data_url(Path(font_file(style)).read_bytes(), "font/ttf")


def embed_font(svg: str) -> str:
    """Embed the font in an SVG, so that it is lettered the same on a computer that lacks it."""
    face = f'font-family:"{FONT_FAMILY}";font-weight:200 900;src:url({font_data_url()})'
    return f"{str(svg).removesuffix('</svg>')}<style>@font-face{{{face}}}</style></svg>"


def _render(drawings: Sequence[Drawing], background: str | None) -> list[bytes]:
    requests = []
    for svg, (width, height) in drawings:
        opening, _, rest = str(svg).partition(">")
        opening = re.sub(r' (width|height|xmlns|style)="[^"]*"', "", opening).removeprefix("<svg")
        sized = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        text = strip_invalid_xml(f"{sized}{opening}>{rest}")
        requests.append((text, font_options(text, FONT_FAMILY) | {"background": background}))
    made = worker_pool.run(worker_process.svgs_to_png, requests)
    for fault in (each for each in made if isinstance(each, str)):
        raise RefusedError(f"This picture cannot be drawn: {fault}.")
    return [each for each in made if isinstance(each, bytes)]


def svg_to_png(svg: str, size: tuple[int, int], background: str | None = None) -> bytes:
    return _render([(svg, size)], background)[0]


def svgs_to_images(drawings: Sequence[Drawing], background: str | None = None) -> list[Image.Image]:
    batches = [drawings[at : at + _BATCH] for at in range(0, len(drawings), _BATCH)]
    with ThreadPoolExecutor(worker_pool.MAX_WORKERS) as pool:
        made = pool.map(partial(_render, background=background), batches)
        return [Image.open(io.BytesIO(each)) for batch in made for each in batch]


def encode_image(image: Image.Image, form: str = "PNG") -> bytes:
    """Encode a picture quickly: packing a map harder takes twice the time and saves little."""
    file = io.BytesIO()
    image.save(file, form, compress_level=1, quality=78 if form == "WEBP" else 90, method=2)
    return file.getvalue()


def data_url(data: bytes, media_type: str = "image/png") -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
