"""What the rules put on the map besides counters: bridges, small labels, aircraft overhead."""

import math

from markupsafe import Markup

from hexreplay.drawing.counters import tab
from hexreplay.drawing.svg import INK, at, joined, tag

_ORBIT = 64
# Clockwise from the upper left, so that a pair of aircraft fly side by side.
_BEARINGS = (-112, -68, -156, -24, 112, 68)


def bridge(text: str, colour: str, angle: float) -> Markup:
    """Its label lies along the hexside, clear of the counters at its ends."""
    deck = tag("rect", x=-15, y=-9, width=30, height=18, fill=colour, stroke=INK)
    planks = tag("path", d="M-17 -9H17M-17 9H17M-5 -9V9M5 -9V9", stroke=INK, stroke_width=2)
    x, y = 25 * math.sin(math.radians(angle)), -25 * math.cos(math.radians(angle))
    word = tag("g", tab(text), transform=at(x, y + 22)) if text else Markup()
    return joined([tag("g", deck, planks, transform=at(0, 0, angle)), word])


def label(text: str, colour: str, earlier: int) -> Markup:
    return tag("g", tab(text, colour), transform=at(0, 46 + 11 * earlier))


def overhead(look: Markup, earlier: int, role: str) -> Markup:
    bearing = math.radians(_BEARINGS[earlier % len(_BEARINGS)])
    x, y = _ORBIT * math.cos(bearing), _ORBIT * math.sin(bearing)
    tether = tag(
        "path",
        d=f"M{x * 0.4:.1f} {y * 0.4:.1f}L{x:.1f} {y:.1f}",
        stroke=INK,
        stroke_width=2,
        stroke_dasharray="3 3",
    )
    halo = tag("rect", x=-23, y=-23, width=46, height=46, rx=10, fill="#dff0f8", stroke="#5c93b0")
    word = tag("g", tab(role), transform=at(0, 44))
    return joined([tether, tag("g", halo, look, word, transform=at(x, y))])
