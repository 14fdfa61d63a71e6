"""Writes SVG elements. Text and attribute values are always escaped."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from markupsafe import Markup, escape

from hexreplay_engine.model.hexes import XY

INK = "#26221b"
PAPER = "#f3ead2"
HALO = "#fffdf6"
ROUND = {"stroke_linejoin": "round", "stroke_linecap": "round"}
FONT = "'Source Sans 3', sans-serif"


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}".removesuffix(".0")
    return str(value) if type(value) is int else _text(value)


def _text(value: object) -> str:
    if type(value) is Markup:
        return value
    return html.escape(value) if type(value) is str else escape(value)


@cache
def _attribute(key: str) -> str:
    return key.rstrip("_").replace("_", "-")


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """Write an element. ``stroke_width`` is ``stroke-width``, ``class_`` ``class``; None is left
    out."""
    written = "".join(
        [f' {_attribute(k)}="{_value(v)}"' for k, v in attributes.items() if v is not None]
    )
    inside = "".join(map(_text, children))
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


def concat(parts: Iterable[Markup]) -> Markup:
    return Markup("".join(map(_text, parts)))


def path_data(lines: Iterable[Iterable[XY]], closed: bool = False) -> str:
    drawn = ("M" + "L".join([f"{x:.1f} {y:.1f}" for x, y in line]) + "Z" * closed for line in lines)
    return "".join(drawn).replace(".0", "")


def translate(x: float, y: float, angle: float = 0) -> str:
    """Return a transform that moves to a point, and turns by an angle in degrees."""
    turn = f" rotate({_value(float(angle))})" if angle else ""
    return f"translate({_value(float(x))} {_value(float(y))}){turn}"


def outlined_text(text: str, size: float, halo: str = PAPER, **attributes: object) -> Markup:
    """Draw centred text with an outline, so that it can be read over anything."""
    style = {"fill": INK, "stroke": halo, "stroke_width": size / 4, "paint_order": "stroke"}
    centred = {"font_size": size, "text_anchor": "middle", "stroke_linejoin": "round"}
    return tag("text", text, **(style | centred | attributes))


def placed(x: float, y: float, *children: Markup, angle: float = 0) -> Markup:
    """Group drawings that are about the origin, and move them to a point."""
    return tag("g", *children, transform=translate(x, y, angle))


def stroke(data: str, colour: str, width: float, dashes: str | None = None, **more: Any) -> Markup:
    """Draw a path as a line, with no fill."""
    pen = {"stroke": colour, "stroke_width": width, "stroke_dasharray": dashes}
    return tag("path", d=data, fill="none", **pen, **more)


def rect(x: float, y: float, width: float, height: float, **style: object) -> Markup:
    return tag("rect", x=x, y=y, width=width, height=height, **style)


def paper(width: float, height: float) -> Markup:
    return tag("rect", width=width, height=height, rx=6, fill=PAPER)


def document(body: Markup, box: Sequence[float], description: str, **style: object) -> Markup:
    """Write an SVG that can stand alone. ``box`` is its left, top, width and height."""
    size = {"viewBox": format_view_box(box), "width": round(box[2]), "height": round(box[3])}
    role = {"role": "img", "aria_label": description}
    return tag("svg", body, xmlns="http://www.w3.org/2000/svg", **size, **role, **style)


def format_view_box(crop: Iterable[float]) -> str:
    return " ".join(f"{side:.0f}" for side in crop)
