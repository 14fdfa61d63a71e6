"""Cardboard counters, and the markers that rules put among them: bridges, labels and aircraft."""

import math

from markupsafe import Markup

from hexreplay.render.svg import HALO, INK, outlined_text, placed, rect, stroke, tag
from hexreplay_engine.model.pieces import Piece

SIZE = 40
PLAIN = "#e7ddc4"
_CROSS = "M-10 -6.5L10 6.5M-10 6.5L10 -6.5"
_TRACKS = "M-3.5 -3.5h7a3.5 3.5 0 0 1 0 7h-7a3.5 3.5 0 0 1 0-7z"
_SLASH = "M-10 6.5L10 -6.5"
# Drawn inside a box of 20 by 13.
SYMBOLS = {
    "infantry": _CROSS,
    "militia": "M-5 4V-4L0 2L5 -4V4",
    "armor": _TRACKS,
    "mech": _CROSS + _TRACKS,
    "recon": _SLASH,
    "cavalry": _SLASH + _TRACKS,
    "engineer": "M-6 3V-2H6V3M0 -2V3",
    "artillery": "M-1.4 0a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0M-.5 0h1",
    "SAM": "M-10 6.5Q0 -3 10 6.5M0 1.5V-4.5M-2 -2.5L0 -4.5L2 -2.5",
    "paratroop": _CROSS + "M-4 6q2-3.5 4 0q2-3.5 4 0",
    "anti-tank": "M-10 6.5L0 -6.5L10 6.5",
    "gunboat": "M-7 1H7L4 4H-5ZM-2 1V-2H2V1M2 -1L6 -3",
    "guerrilla": "M4 -2.5A4 4 0 1 0 4 2V.5H.5",
    "headquarters": "M-10 -3H10",
    "camel": _SLASH + "M-7 -1q2-5 4 0",
    "supply": "M-10 3H10",
    "marine": _CROSS + "M-4 5q4 2.5 8 0M0 6V2",
    "airmobile": _CROSS + "M-4 -5L4 -2.5V-5L-4 -2.5Z",
    "airborne": _CROSS + "M-4 6q2-3.5 4 0q2-3.5 4 0M-4 -4.5H4",
    "mech paratroop": _CROSS + _TRACKS + "M-4 6.5q2-3 4 0q2-3 4 0",
    "commando": _CROSS + "M0 -6.5V6.5",
    "strongpoint": "M-7 4V-3H-4V0H-1.5V-3H1.5V0H4V-3H7V4Z",
    "leader": "M0 -4L1.2 -1H4L1.8 1L2.6 4L0 2.2L-2.6 4L-1.8 1L-4 -1H-1.2Z",
    "motorized": _CROSS + "M0 -6.5V6.5M-6 8.5h.1M6 8.5h.1",
    "half-mech": _CROSS + _TRACKS + "M-6 8.5h.1",
    "amphibious": _SLASH + "M-7 3q1.75-3 3.5 0t3.5 0t3.5 0t3.5 0",
    "bridging": "M-7 -4l2 2H5l2-2M-7 4l2-2H5l2 2",
    "carrier": "M-6 1H6V-3H-6ZM-3.5 3.5h.1M3.5 3.5h.1",
    "aircraft": "M0 -5V5M-7 2L0 -2L7 2M-3 5H3",
    "helicopter": "M-8 -4H6M-1 -4V-1M-5 1a3 2 0 1 0 6 0a3 2 0 1 0-6 0M1 1H8V-1",
}
_DRAWN_AS = {
    "armor": "tank",
    "anti-tank": "TOW",
    "headquarters": "HQ",
    "leader": "commander",
    "strongpoint": "garrison",
    "bridging": "PMP TPP LPP Uniflote Prefab Gilowa",
    "carrier": "APC halftrack truck bus",
    "aircraft": "Phantom Skyhawk Mirage Kfir Mystere MiG-21 MiG-17 Su-7 warplane transport",
}
_BY_TYPE = SYMBOLS | {
    kind: SYMBOLS[symbol] for symbol, kinds in _DRAWN_AS.items() for kind in kinds.split()
}
_ORBIT = 82
# Clockwise from the upper left, so that a pair of aircraft fly side by side.
_BEARINGS = (-110, -70, -150, -30, 110, 70)


def _symbol(kind: str) -> str:
    """Return a type's symbol. It may begin with its nation, or another word that narrows it."""
    return _BY_TYPE.get(kind) or _BY_TYPE.get(kind.partition(" ")[2], "")


def _shortened(name: str) -> str:
    """Shorten a name, keeping what follows a slash, which tells a unit from its fellows."""
    if len(name) <= 11:
        return name
    whole, slash, part = name.rpartition("/")
    return f"{whole[: 9 - len(part)]}./{part}" if slash and len(part) <= 6 else name[:10] + "…"


def text_colour_on(colour: str) -> str:
    """Return the dark or the light text colour, whichever shows on a background."""
    red, green, blue = bytes.fromhex(colour[1:7])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else HALO


def line_colour(colour: str, share: float = 0.68) -> str:
    """Return a counter's colour, darkened to a share if it is too pale to be a line on paper."""
    share = share if text_colour_on(colour) == INK else 1
    return "#" + bytes(round(each * share) for each in bytes.fromhex(colour[1:7])).hex()


def draw_blank(colour: str, size: float = SIZE, rounded: bool = False) -> Markup:
    half, corner = size / 2, size / (4 if rounded else 20)
    shadow = rect(1.2 - half, 1.8 - half, size, size, rx=corner, fill="#000", opacity="0.35")
    edge = {"stroke": "#000", "stroke_opacity": "0.55", "stroke_width": "0.8"}
    return shadow + rect(-half, -half, size, size, rx=corner, fill=colour, **edge)


def tab_width(text: str) -> float:
    return 4.3 * len(text) + 7


def draw_tab(text: str, colour: str = INK) -> Markup:
    """Draw a word across a counter's top edge, for a state that it is in."""
    width, ink = tab_width(text), "#fff" if colour == INK else text_colour_on(colour)
    word = tag("text", text, y=-19.2, font_size=8, font_weight=600, text_anchor="middle", fill=ink)
    return rect(-width / 2, -27, width, 10.5, rx=5, fill=colour) + word


def draw_counter(
    piece: Piece, colour: str, condition: str = "", rounded: bool = False, unique: bool = False
) -> Markup:
    """Draw a counter with its symbol, factors and markers.

    One side's corners are ``rounded``, so that sides differ by more than colour. A ``unique``
    counter is known by its designation, and needs no number.
    """
    # A marker that has a symbol of its own is the counter turned over.
    back = next((marker for marker in piece.markers if marker in SYMBOLS), "")
    ink, kind = text_colour_on(colour), piece.counter.type
    rows = [back] if back else piece.factors.split("/", 1)
    if kind in _BY_TYPE.keys() - SYMBOLS and not (rows[0] or kind in piece.counter.designation):
        rows = [kind]  # Its symbol alone does not tell it from others.
    if named := not back and len(rows) == 1 and piece.counter.designation:
        rows = [_shortened(named), *rows]
    two_rows = len(rows) > 1
    size, texts = 9 if back else 11 if two_rows else 12.5, []
    for row, y in zip(rows, (6, 16.5) if two_rows else (14,), strict=False):
        is_words = named or len(row) > 7 or row.isalpha()
        fitted = min(size, 72 / max(len(row), 1)) if is_words else size
        texts.append(tag("text", row, y=y, font_size=fitted, font_weight=700))
    if not unique:
        texts.append(tag("text", piece.counter.number, x=15, y=-12, font_size=7, opacity="0.85"))
    drawn = draw_blank("#fbf7ea" if back else colour, rounded=rounded)
    if back:
        drawn += rect(-17, -17, 34, 34, rx=7 if rounded else 1, fill=colour)
    symbol = rect(-10, -6.5, 20, 13) + tag("path", d=_symbol(back or kind))
    pen = {"fill": "none", "stroke": ink, "stroke_width": 1.4, "stroke_linejoin": "round"}
    raised = "translate(0 -10.5) scale(.82)" if two_rows else "translate(0 -7.5)"
    drawn += tag("g", symbol, **pen, transform=raised)
    drawn += tag("g", *texts, fill=ink, text_anchor="middle")
    notes = [condition, *(marker for marker in piece.markers if marker != back)]
    notes += [f"−{piece.face}"] if piece.face else []
    return drawn + draw_tab(words) if (words := " ".join(filter(None, notes))) else drawn


def draw_plain_counter(name: str) -> Markup:
    """Draw a counter with only a name, for a piece whose picture is not to be had."""
    rows = " ".join(name.split()).split(maxsplit=2)
    size = 16 if len(rows) == 1 and len(rows[0]) <= 5 else 9.5
    drawn = draw_blank(PLAIN, 48)
    for at, row in enumerate(rows):
        text = row if len(row) <= 10 else row[:9] + "…"
        drawn += outlined_text(text, size, "none", y=4 + 11 * (at - (len(rows) - 1) / 2))
    return drawn


def draw_bridge(text: str, colour: str, angle: float) -> Markup:
    """Draw a bridge with a short text, such as its toll. A longer text means that it is shut."""
    rails = stroke("M-14 -12l3 3h22l3-3M-14 12l3-3h22l3 3", INK, 2.2)
    bridge = placed(0, 0, rect(-11, -9, 22, 18, fill=colour), rails, angle=angle)
    if len(text) > 3:
        return bridge + stroke("M-6 -6L6 6M-6 6L6 -6", "#e0301e", 3.5)
    ink = text_colour_on(colour)
    return bridge + outlined_text(text, 11, "none", y=4, fill=ink, font_weight=700)


def draw_label(text: str, colour: str, earlier: int) -> Markup:
    """Draw a word under a hex, below the ``earlier`` ones that are there."""
    return placed(0, 46 + 11 * earlier, draw_tab(text, colour))


def draw_aircraft(look: Markup, earlier: int, role: str) -> Markup:
    """Draw an aircraft beside its target hex, with its role."""
    bearing = math.radians(_BEARINGS[earlier % len(_BEARINGS)])
    x, y = _ORBIT * math.cos(bearing), _ORBIT * math.sin(bearing)
    tether = stroke(f"M{x * 0.4:.1f} {y * 0.4:.1f}L{x:.1f} {y:.1f}", INK, 2, "3 3")
    halo = rect(-23, -23, 46, 46, rx=10, fill="#dff0f8", stroke="#5c93b0")
    return tether + placed(x, y, halo, look, placed(0, 48, draw_tab(role)))
