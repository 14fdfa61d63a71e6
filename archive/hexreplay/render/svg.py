"""Writes SVG elements. Text and attribute values are always escaped."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from hexreplay_engine.model.hexes import XY

INK = "#26221b"
PAPER = "#f3ead2"
FONT = "'Source Sans 3', sans-serif"


def _value(value: object) -> str:
    return f"{value:.1f}".removesuffix(".0") if isinstance(value, float) else str(escape(value))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """Write an element. ``stroke_width`` is ``stroke-width``, ``class_`` ``class``; None is left
    out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(str(escape(child)) for child in children)
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


def concat(parts: Iterable[Markup]) -> Markup:
    return Markup("").join(parts)


def path_data(lines: Iterable[Iterable[XY]], closed: bool = False) -> str:
    return "".join(
        "M" + "L".join(f"{_value(float(x))} {_value(float(y))}" for x, y in line) + "Z" * closed
        for line in lines
    )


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
