"""What the rules put on the map besides counters: bridges, small labels, aircraft overhead."""

import math

from markupsafe import Markup

from hexreplay.render.counters import draw_tab, text_colour_on
from hexreplay.render.svg import INK, concat, outlined_text, tag, translate

_ORBIT = 82
# Clockwise from the upper left, so that a pair of aircraft fly side by side.
_BEARINGS = (-110, -70, -150, -30, 110, 70)


def draw_bridge(text: str, colour: str, angle: float) -> Markup:
    """Draw a bridge with a short text, such as its toll. A longer text means that it is shut."""
    deck = tag("rect", x=-11, y=-9, width=22, height=18, fill=colour)
    rails = tag(
        "path", d="M-14 -12l3 3h22l3-3M-14 12l3-3h22l3 3", fill="none", stroke=INK, stroke_width=2.2
    )
    if len(text) > 3:
        face = tag("path", d="M-6 -6L6 6M-6 6L6 -6", stroke="#e0301e", stroke_width=3.5)
    else:
        face = outlined_text(text, 11, "none", y=4, fill=text_colour_on(colour), font_weight=700)
    return concat([tag("g", deck, rails, transform=translate(0, 0, angle)), face])


def draw_label(text: str, colour: str, earlier: int) -> Markup:
    """Draw a word under a hex, below the ``earlier`` ones that are there."""
    return tag("g", draw_tab(text, colour), transform=translate(0, 46 + 11 * earlier))


def draw_aircraft(look: Markup, earlier: int, role: str) -> Markup:
    """Draw an aircraft beside its target hex, with its role."""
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
    word = tag("g", draw_tab(role), transform=translate(0, 48))
    return concat([tether, tag("g", halo, look, word, transform=translate(x, y))])
