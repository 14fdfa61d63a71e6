"""How each kind of terrain is painted, on the map and in its legend."""

import zlib
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.drawing.svg import INK, PAPER, at, joined, tag
from hexreplay_engine.data.charts import Terrain

WATER = "#a9cfe0"
SHORE = "#5c93b0"


class Fill(NamedTuple):
    colour: str
    texture: str = ""
    """Path data for a tile of 20 by 20."""
    ink: str = ""
    solid: bool = False


_TREES = "M2 5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M12 15a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_HOUSES = "M2 2h6v4h-6zM11 2h5v7h-5zM2 9h5v8h-5zM10 12h8v5h-8z"
FILLS = {
    "sand": Fill("#efd9a2", "M3 4h.1M13 7h.1M7 13h.1M17 17h.1M2 18h.1M10 1h.1", "#b8964a"),
    "mixed": Fill("#e0e2b6", "M3 8l1-3M6 8v-3M13 18l1-3M16 18v-3", "#96a366"),
    "grove": Fill(
        "#cfdfab",
        "M3.5 5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0M13.5 15a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0",
        "#86a85f",
        True,
    ),
    "woods": Fill("#b0cc94", _TREES, "#86ac6b", True),
    "swamp": Fill("#c5dbc4", "M2 7h7M4 7l-1-3M6 7v-4M11 17h7M13 17l-1-3M15 17v-4", "#6f9c8a"),
    "broken": Fill("#e4d0a8", "M2 7q3-4 6 0M12 17q3-4 6 0", "#b3935c"),
    "rough": Fill("#d2b588", "M1 8l4-5l4 5M11 18l4-5l4 5", "#94713f"),
    "mountain": Fill("#b99a74", "M0 9l5-8l5 8M10 19l5-8l5 8", "#6e5230"),
    "fortification": Fill("#d5cfc2", "M0 12h5v-5h5v5h5v-5h5", "#7b7364"),
    "lake": Fill(WATER),
    "sea": Fill(WATER),
    "town": Fill("#e2d3bb", _HOUSES, "#b9a283", True),
    "city": Fill("#d9d0c3", _HOUSES, "#b5a999", True),
}
# Strokes from the bottom up: colour, width, dashes.
LINES: dict[str, tuple[tuple[str, float, str | None], ...]] = {
    "river": ((SHORE, 5.5, None), (WATER, 3, None)),
    "major river": ((SHORE, 10, None), (WATER, 7, None)),
    "canal": (("#3f7a9c", 9, None), (WATER, 5.5, None)),
    "water": ((SHORE, 7, None), (WATER, 4.5, None)),
    "prohibited": ((INK, 5, None),),
    "ridge": (("#94713f", 5, None),),
    "border": (("#8a3b6b", 3.5, "9 7"),),
    "railway": ((INK, 3.5, None), (PAPER, 1.8, "7 9")),
    "bridge": ((INK, 2, None),),
    "trail": (("#9a7443", 2, "5 5"),),
    "track": (("#7a5a30", 2, "5 5"),),
    "road": (("#a0683a", 5, None), ("#f6dfb4", 2.4, None)),
}
_BATTLEMENTS = "M-6 4.5V-4H-2.5V-.5H2.5V-4H6V4.5Z"
# What is drawn across a hexside.
SPANS = {
    "bridge": "M-12 -8l3 3h18l3-3M-12 8l3-3h18l3 3",
    "crossing": "M-13 0H13M-8 -5l-5 5l5 5M8 -5l5 5l-5 5",
}
LANDMARKS = {
    "airfields": ("Airfield", "M-7 -4L7 4M-7 4L7 -4"),
    "guerrilla headquarters": ("Guerrilla headquarters", "M-3 6V-6L6 -3L-3 0"),
    "Soviet supply": ("Soviet supply source", "M-5 -4H5L0 5Z"),
    "south exits": ("Exit road", "M0 -6V5M-4 1L0 5L4 1"),
    "settlement": ("Fortified settlement", "M-4.5 5V-1L0 -5.5L4.5 -1V5Z"),
    "city": ("City", "M-6 5V-1H-2V-6H2.5V-2.5H6V5ZM-2 -1V5M2.5 -2.5V5"),
    "Syrian fort": ("Syrian fort", _BATTLEMENTS),
    "Bar Lev hex": ("Bar Lev Line", _BATTLEMENTS),
}
_STAR = "M0 -6L1.6 -1.9L6 -1.9L2.5 1L3.7 5.3L0 2.8L-3.7 5.3L-2.5 1L-6 -1.9L-1.6 -1.9Z"
_SPARE_FILLS = ("#d8c3d6", "#c3cfdd", "#e6bfae", "#c9d6a0", "#d9c98f", "#b9cdbf")
_SPARE_LINES = ("#8a3b2b", "#5b4a8f", "#3f6f4f", "#6b6257")


def _spare(kind: str, colours: tuple[str, ...]) -> str:
    """A kind of terrain that has no style of its own gets the same colour everywhere."""
    return colours[zlib.crc32(kind.encode()) % len(colours)]


def fill_of(kind: str) -> Fill:
    return FILLS.get(kind) or Fill(_spare(kind, _SPARE_FILLS))


def strokes_of(kind: str) -> tuple[tuple[str, float, str | None], ...]:
    return LINES.get(kind) or ((_spare(kind, _SPARE_LINES), 4, None),)


def patterns() -> Markup:
    return joined(
        tag(
            "pattern",
            tag("rect", width=20, height=20, fill=fill.colour),
            tag(
                "path",
                d=fill.texture,
                fill=fill.ink if fill.solid else "none",
                stroke=None if fill.solid else fill.ink,
                stroke_width=1.3,
                stroke_linecap="round",
            ),
            id=f"terrain-{kind}",
            width=20,
            height=20,
            patternUnits="userSpaceOnUse",
        )
        for kind, fill in FILLS.items()
        if fill.texture
    )


def area(kind: str, data: str) -> Markup:
    fill = fill_of(kind)
    paint = f"url(#terrain-{kind})" if fill.texture else fill.colour
    shore = SHORE if fill.colour == WATER else None
    return tag("path", d=data, fill=paint, fill_rule="evenodd", stroke=shore, stroke_width=1.5)


def line(kind: str, data: str) -> Markup:
    strokes = (
        tag("path", d=data, stroke=colour, stroke_width=width, stroke_dasharray=dashes)
        for colour, width, dashes in strokes_of(kind)
    )
    return tag("g", *strokes, fill="none", stroke_linecap="round", stroke_linejoin="round")


def span(kind: str, x: float, y: float, angle: float) -> Markup:
    return tag(
        "path", d=SPANS[kind], fill="none", stroke=INK, stroke_width=1.8, transform=at(x, y, angle)
    )


def landmark(kind: str, x: float, y: float) -> Markup:
    return tag(
        "g",
        tag("circle", r=11, fill=PAPER, stroke_width=1.2),
        tag("path", d=LANDMARKS[kind][1], fill="none", stroke_width=2, stroke_linejoin="round")
        if kind in LANDMARKS
        else tag("path", d=_STAR, fill="#7d3a2a", stroke_linejoin="round"),
        stroke="#7d3a2a",
        transform=at(x, y),
    )


def swatch(kind: str, effect: Terrain | None = None) -> Markup:
    """With no ``effect``, the kind is a landmark's name."""
    if effect is None:
        sample = landmark(kind, 20, 13)
    elif kind in SPANS:
        sample = span(kind, 20, 13, 0)
    else:
        sample = line(kind, "M0 13H40") if effect.hexside else area(kind, "M0 0h40v26h-40z")
    paper = tag("rect", width=40, height=26, fill=PAPER)
    return tag("svg", paper, sample, viewBox="0 0 40 26", aria_hidden="true")
