"""Cardboard counters: side colour, unit symbol and factors."""

from markupsafe import Markup

from hexreplay.render.svg import INK, concat, outlined_text, tag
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
    red, green, blue = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#fffdf6"


def draw_blank(colour: str, size: float = SIZE, rounded: bool = False) -> Markup:
    half = size / 2
    square = {"width": size, "height": size, "rx": size / (4 if rounded else 20)}
    return concat(
        [
            tag("rect", x=1.2 - half, y=1.8 - half, fill="#000", opacity="0.35", **square),
            tag(
                "rect",
                x=-half,
                y=-half,
                fill=colour,
                stroke="#000",
                stroke_opacity="0.55",
                stroke_width="0.8",
                **square,
            ),
        ]
    )


def tab_width(text: str) -> float:
    return 4.3 * len(text) + 7


def draw_tab(text: str, colour: str = INK) -> Markup:
    """Draw a word across a counter's top edge, for a state that it is in."""
    width = tab_width(text)
    return concat(
        [
            tag("rect", x=-width / 2, y=-27, width=width, height=10.5, rx=5, fill=colour),
            tag(
                "text",
                text,
                y=-19.2,
                font_size=8,
                font_weight=600,
                text_anchor="middle",
                fill="#fff" if colour == INK else text_colour_on(colour),
            ),
        ]
    )


def draw_counter(
    piece: Piece, colour: str, condition: str = "", rounded: bool = False, unique: bool = False
) -> Markup:
    """Draw a counter with its symbol, factors and markers.

    One side's corners are ``rounded``, so that sides differ by more than colour. A ``unique``
    counter is known by its designation, and needs no number.
    """
    # A marker that has a symbol of its own is the counter turned over.
    back = next((marker for marker in piece.markers if marker in SYMBOLS), "")
    ink = text_colour_on(colour)
    rows = [back] if back else piece.factors.split("/", 1)
    kind = piece.counter.type
    if kind in _BY_TYPE.keys() - SYMBOLS and not (rows[0] or kind in piece.counter.designation):
        rows = [kind]  # Its symbol alone does not tell it from others.
    named = not back and len(rows) == 1 and piece.counter.designation
    if named:
        rows = [_shortened(named), *rows]
    two_rows = len(rows) > 1
    symbol = tag(
        "g",
        tag("rect", x=-10, y=-6.5, width=20, height=13),
        tag("path", d=_symbol(back or piece.counter.type)),
        fill="none",
        stroke=ink,
        stroke_width=1.4,
        stroke_linejoin="round",
        transform="translate(0 -10.5) scale(.82)" if two_rows else "translate(0 -7.5)",
    )
    size = 9 if back else 11 if two_rows else 12.5
    factors = (
        tag(
            "text",
            row,
            y=y,
            font_size=min(size, 72 / max(len(row), 1))
            if named or len(row) > 7 or row.isalpha()
            else size,
            font_weight=700,
        )
        for row, y in zip(rows, (6, 16.5) if two_rows else (14,), strict=False)
    )
    number = tag("text", piece.counter.number, x=15, y=-12, font_size=7, opacity="0.85")
    notes = [condition, *(marker for marker in piece.markers if marker != back)]
    notes += [f"−{piece.face}"] if piece.face else []
    words = " ".join(filter(None, notes))
    return concat(
        [
            draw_blank("#fbf7ea" if back else colour, rounded=rounded),
            tag("rect", x=-17, y=-17, width=34, height=34, rx=7 if rounded else 1, fill=colour)
            if back
            else Markup(),
            symbol,
            tag("g", *factors, Markup() if unique else number, fill=ink, text_anchor="middle"),
            draw_tab(words) if words else Markup(),
        ]
    )


def draw_plain_counter(name: str) -> Markup:
    """Draw a counter with only a name, for a piece whose picture is not to be had."""
    words = name.split()
    rows = [" ".join(words[:1]), " ".join(words[1:2]), " ".join(words[2:])][: len(words)]
    size = 16 if max(map(len, rows), default=0) <= 5 and len(rows) == 1 else 9.5
    lines = (
        outlined_text(
            row if len(row) <= 10 else row[:9] + "…",
            size,
            "none",
            y=4 + 11 * (at - (len(rows) - 1) / 2),
        )
        for at, row in enumerate(rows)
    )
    return concat([draw_blank(PLAIN, 48), *lines])
