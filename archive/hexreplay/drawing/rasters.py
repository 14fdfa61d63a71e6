"""Turns a drawing into pixels, with the site's own font and no browser."""

import re

import fontpkg
import resvg_py

from hexreplay.drawing.figures import Crop
from hexreplay.errors import RefusedError

FACE = "Source Sans 3"
MOST_PIXELS = 40_000_000
NARROWEST = 100


def font_file(style: str = "normal") -> str:
    return str(fontpkg.path(FACE, style=style))


def view_box(svg: str) -> Crop:
    found = re.search(r'viewBox="([^"]*)"', svg)
    assert found, "Every drawing has a view box."
    left, top, width, height = map(float, found[1].split())
    return left, top, width, height


def pixels(svg: str, width: int | None, longest: int) -> tuple[int, int]:
    """The size that was asked for or, with no width, the size whose longer side is ``longest``."""
    _, _, across, down = view_box(svg)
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


def as_xml(text: str) -> str:
    """Without the characters that no XML may hold, which a user's name or label might."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def as_png(svg: str, size: tuple[int, int], background: str | None = None) -> bytes:
    opening, _, rest = str(svg).partition(">")
    opening = re.sub(r' (width|height|xmlns)="[^"]*"', "", opening).removeprefix("<svg")
    sized = f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}"'
    text = as_xml(f"{sized}{opening}>{rest}")
    try:
        return resvg_py.svg_to_bytes(
            text,
            background=background,
            font_files=[font_file(), font_file("italic")],
            font_family=FACE,
            sans_serif_family=FACE,
            # The computer's own fonts are slow to list, and needed only for other scripts.
            skip_system_fonts=not re.search("[\u0530-\u1cff\u2300-\U0010ffff]", text),
        )
    except ValueError as error:
        raise RefusedError(f"This picture cannot be drawn: {error}.") from error
