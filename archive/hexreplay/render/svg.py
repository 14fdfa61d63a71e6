"""Writes SVG elements. Text and attribute values are always escaped."""

import html
from collections.abc import Iterable
from functools import cache

from markupsafe import Markup, escape

from hexreplay_engine.model.hexes import XY

INK = "#26221b"
PAPER = "#f3ead2"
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


def format_view_box(crop: Iterable[float]) -> str:
    return " ".join(f"{side:.0f}" for side in crop)
