"""Draws a VASSAL piece from its face: pictures, labels and flags, each where VASSAL puts it."""

import math
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.render import counters
from hexreplay.render.rasters import MODULE_FONT_FAMILY
from hexreplay.render.svg import INK, concat, tag
from hexreplay.render.vassal.art import Art
from hexreplay.render.vassal.boards import font
from hexreplay.vassal.faces import Face, FaceImage, FaceText, Rotation
from hexreplay.vassal.traits import Border, Box, Colour, MovedFlag, Outline

_PLAIN: Box = (-24, -24, 24, 24)
_FONTS = f"Arial, {MODULE_FONT_FAMILY}, 'Liberation Sans', sans-serif"
_LINE, _ASCENT = 1.17, 0.92
"""Of a label's line, in ems."""
_MOST_LINES, _LONGEST_LINE = 40, 200


class PieceDrawing(NamedTuple):
    svg: Markup
    box: Box
    """Its outline before any turning, by which it is stacked."""
    reach: Box
    """All that it covers, with the labels and flags that lie outside its outline."""

    @property
    def size(self) -> float:
        return max(min(self.box[2] - self.box[0], self.box[3] - self.box[1]), 8)


def css_colour(colour: Colour) -> str:
    red, green, blue, opacity = colour
    return f"#{red:02x}{green:02x}{blue:02x}" + (f"{opacity:02x}" if opacity < 255 else "")


def _union(one: Box | None, other: Box) -> Box:
    left, top, right, bottom = zip(one or other, other, strict=True)
    return min(left), min(top), max(right), max(bottom)


def _widened(box: Box, rim: float) -> Box:
    return box[0] - rim, box[1] - rim, box[2] + rim, box[3] + rim


def _turned(box: Box, angle: float) -> Box:
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(x * cosine - y * sine, x * sine + y * cosine) for x in box[::2] for y in box[1::2]]
    xs, ys = zip(*corners, strict=True)
    return round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))


def _rect(box: Box, **style: object) -> Markup:
    return tag("rect", x=box[0], y=box[1], width=box[2] - box[0], height=box[3] - box[1], **style)


def centred_box(size: tuple[int, int], x: int = 0, y: int = 0, scale: float = 1) -> Box:
    """Return the box of a picture that is centred on a point, rounded as VASSAL rounds it."""
    left, top = (int(scale * -(side // 2)) for side in size)
    return x + left, y + top, x + left + int(scale * size[0]), y + top + int(scale * size[1])


def draw_piece(face: Face, art: Art | None) -> PieceDrawing:
    parts: list[Markup] = []
    box: Box | None = None
    upright: Box | None = None
    pictured, missing, reach = False, False, _PLAIN
    for part in face.parts:
        place = reach
        match part:
            case FaceImage() if art and (size := art.size(part.name)):
                place = centred_box(size, part.x, part.y, part.scale)
                parts.append(art.image(part.name, place))
                box, pictured = _union(box, place), True
            case FaceImage():
                missing = True
            case FaceText():
                svg, place = _label(part, box or (_PLAIN if missing and not art else (0, 0, 0, 0)))
                parts.append(svg)
                box = _union(box, place) if part.style.adds_to_outline else box
            case Rotation():
                parts = [tag("g", *parts, transform=f"rotate({part.angle:g})")]
                upright, box = upright or box, box and _turned(box, part.angle)
                place = _turned(reach, part.angle)
            case MovedFlag():
                own = art and not part.image.startswith("/") and art.size(part.image)
                place = (part.x, part.y, part.x + (own or (9, 46))[0], part.y + (own or (9, 46))[1])
                parts.append(art.image(part.image, place) if art and own else _moved(*place[:2]))
            case Outline():
                box = part.box
            case Border() if box:
                ink = css_colour(part.colour)
                parts.append(_rect(box, fill="none", stroke=ink, stroke_width=part.thickness))
                place = _widened(box, part.thickness)
        reach = _union(reach, place)
    if missing and not pictured:
        lettered = any(isinstance(part, FaceText) for part in face.parts)
        box = upright = _union(box, _PLAIN) if lettered else _PLAIN
        # Its labels may be of any colour, and were made for a picture that is not known.
        faint = _rect(
            box, rx=3, fill="#808080", fill_opacity="0.2", stroke=INK, stroke_dasharray="3 3"
        )
        parts.insert(0, faint if lettered else counters.draw_plain_counter(face.name))
    return PieceDrawing(concat(parts), upright or box or _PLAIN, _widened(_union(box, reach), 2))


@lru_cache(maxsize=64)
def _moved(x: float, y: float) -> Markup:
    style = {"font_size": 8, "font_weight": 700, "text_anchor": "middle", "fill": "#fff"}
    word = tag("text", "MOVED", transform=f"translate({x + 1.6:g} {y + 24}) rotate(90)", **style)
    return _rect((x, y + 2, x + 9, y + 46), rx=3) + word


@lru_cache(maxsize=4096)
def _label(text: FaceText, inner: Box) -> tuple[Markup, Box]:
    """Draw a label, placed against the outline of what lies beneath it."""
    style, lines = text.style, [line[:_LONGEST_LINE] for line in text.lines[:_MOST_LINES]]
    weight = 700 if style.bold else 400
    widths = [font(100, weight).getlength(line) * style.size / 100 for line in lines]
    width, height = math.ceil(max(widths)), math.ceil(len(lines) * style.size * _LINE)
    x = style.x + {"l": inner[0], "r": inner[2]}.get(style.anchor[1], 0)
    y = style.y + {"t": inner[1], "b": inner[3]}.get(style.anchor[0], 0)
    x -= {"c": width // 2, "r": width}.get(style.justified[1], 0)
    y -= {"c": height // 2, "b": height}.get(style.justified[0], 0)
    box = (x, y, x + width, y + height)
    rows = (
        # Stretched to its box, so that it fits whichever font the reader has.
        tag(
            "text",
            line,
            x=x,
            y=y + (row * _LINE + _ASCENT) * style.size,
            textLength=float(length),
            lengthAdjust="spacingAndGlyphs",
        )
        for row, (line, length) in enumerate(zip(lines, widths, strict=True))
    )
    svg = tag(
        "g",
        _rect(box, fill=css_colour(style.background)) if style.background else "",
        *rows,
        fill=css_colour(style.colour),
        font_family=_FONTS,
        font_size=style.size,
        font_weight=weight,
        font_style="italic" if style.italic else None,
        style="white-space:pre",
        transform=f"rotate({style.angle})" if style.angle else None,
    )
    return svg, _turned(box, style.angle)
