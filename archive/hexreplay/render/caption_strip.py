"""A diagram with a strip beneath it, so that it says what it is wherever it is pasted."""

import base64
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.render.figures import Crop
from hexreplay.render.rasters import FONT_FAMILY, font_file
from hexreplay.render.svg import concat, tag

WIDTH = 1000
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
    """The words beneath a diagram."""

    headline: str
    source: str
    progress: float = 0
    """How far an animation has got, from 0 to 1."""

    def svg(self) -> Markup:
        return concat(
            [
                tag("rect", width=WIDTH, height=STRIP_HEIGHT + 1, fill=BACKGROUND),
                tag("rect", width=WIDTH * self.progress, height=3, fill=GOLD),
                _line(self.headline, 20, 28, CREAM, 600),
                _line(self.source, 15, 50, FADED, 400),
            ]
        )


def font_data_url(style: str = "normal") -> str:
    return "data:font/ttf;base64," + base64.b64encode(Path(font_file(style)).read_bytes()).decode()


def embed_font(svg: Markup) -> str:
    """Embed the font in an SVG, so that it is lettered the same on a computer that lacks it."""
    face = (
        f'@font-face{{font-family:"{FONT_FAMILY}";font-weight:200 900;src:url({font_data_url()})}}'
    )
    return f"{str(svg).removesuffix('</svg>')}<style>{face}</style></svg>"
