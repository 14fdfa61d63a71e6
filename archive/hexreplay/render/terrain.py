"""How each kind of terrain is painted, on the map and in its legend."""

import zlib
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.render.svg import INK, PAPER, ROUND, stroke, tag, translate
from hexreplay_engine.titledata.charts import Terrain

WATER = "#a9cfe0"
SHORE = "#5c93b0"


class Fill(NamedTuple):
    """The colour and texture of a kind of terrain."""

    colour: str
    texture: str = ""
    """Path data for a tile of 20 by 20."""
    ink: str = ""
    solid: bool = False


class Landmark(NamedTuple):
    """The symbol for a kind of place, such as an airfield."""

    name: str
    path: str
    colour: str = "#7d3a2a"
    solid: bool = False


_TREES = "M2 5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M12 15a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_BUSHES = "M3.5 5a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0M13.5 15a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0"
_HOUSES = "M2 2h6v4h-6zM11 2h5v7h-5zM2 9h5v8h-5zM10 12h8v5h-8z"
FILLS = {
    "sand": Fill("#efd9a2", "M3 4h.1M13 7h.1M7 13h.1M17 17h.1M2 18h.1M10 1h.1", "#b8964a"),
    "mixed": Fill("#e0e2b6", "M3 8l1-3M6 8v-3M13 18l1-3M16 18v-3", "#96a366"),
    "grove": Fill("#cfdfab", _BUSHES, "#86a85f", True),
    "woods": Fill("#b0cc94", _TREES, "#86ac6b", True),
    "swamp": Fill("#c5dbc4", "M2 7h7M4 7l-1-3M6 7v-4M11 17h7M13 17l-1-3M15 17v-4", "#6f9c8a"),
    "broken": Fill("#e4d0a8", "M2 7q3-4 6 0M12 17q3-4 6 0", "#b3935c"),
    "rough": Fill("#d2b588", "M1 8l4-5l4 5M11 18l4-5l4 5", "#94713f"),
    "cultivated": Fill("#d3e0ae", "M0 5H20M0 15H20", "#a9c07f"),
    "hill": Fill("#e0c99c", "M2 9q4-7 8 0M12 19q4-7 8 0", "#a98450"),
    "tel": Fill("#dcc293", "M2 9q4-9 8 0M12 19q4-9 8 0", "#94713f"),
    "leja": Fill("#bdb4aa", "M2 3l3 3l3-2M12 6l3-3l3 3M4 15l3-3l3 3M13 14l3 3l3-2", "#6f665e"),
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
    "irrigation canal": (("#4f9a94", 3.5, None), (WATER, 1.2, None)),
    "stream": ((SHORE, 2.4, None),),
    "cliff": (("#5d4426", 5, None), ("#b99a74", 1.6, "2 6")),
    "SAM belt": (("#b3261e", 3, "2 8"),),
    "radar boundary": (("#2f7a3d", 2.5, "14 9"),),
    "prohibited": ((INK, 5, None),),
    "ridge": (("#94713f", 5, None),),
    "escarpment": (("#5d4426", 6, None), ("#b99a74", 2, "2 6")),
    "ravine": (("#5d4426", 7, None), ("#d2b588", 3, None)),
    "wadi": (("#c9b27c", 6, None), (SHORE, 1.8, "6 6")),
    "ditch": (("#7b3f98", 7, None), (PAPER, 2.4, "1 7")),
    "fortification": (("#4a4a44", 6, None), ("#d5cfc2", 2, "4 5")),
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
    # The hachures run downhill.
    "uphill south-east": "M0 -14V14M0 -9h-6M0 0h-6M0 9h-6",
    "uphill north-west": "M0 -14V14M0 -9h6M0 0h6M0 9h6",
}
_SPAN_INKS = dict.fromkeys(("uphill south-east", "uphill north-west"), "#a98450")
_STAR = "M0 -6L1.6 -1.9L6 -1.9L2.5 1L3.7 5.3L0 2.8L-3.7 5.3L-2.5 1L-6 -1.9L-1.6 -1.9Z"
_FLAG = "M-3.5 6.5V-6L6 -2.5L-3.5 1"
_GREEN, _BLUE = "#2f7a3d", "#2b5d9b"
LANDMARKS = {
    "airfields": Landmark("Airfield", "M-7 -4L7 4M-7 4L7 -4"),
    "guerrilla headquarters": Landmark("Guerrilla headquarters", "M-3 6V-6L6 -3L-3 0"),
    "Soviet supply": Landmark("Soviet supply source", "M-5 -4H5L0 5Z"),
    "south exits": Landmark("Exit road", "M0 -6V5M-4 1L0 5L4 1"),
    "settlement": Landmark("Fortified settlement", "M-4.5 5V-1L0 -5.5L4.5 -1V5Z"),
    "city": Landmark("City", "M-6 5V-1H-2V-6H2.5V-2.5H6V5ZM-2 -1V5M2.5 -2.5V5"),
    "Syrian fort": Landmark("Syrian fort", _BATTLEMENTS),
    "Bar Lev hex": Landmark("Bar Lev Line", _BATTLEMENTS),
    "SAM site": Landmark(
        "SAM site", "M-6 5.5Q0 -1 6 5.5M0 2V-6M-2.5 -3.5L0 -6L2.5 -3.5", "#b3261e"
    ),
    "pass": Landmark("Mountain pass", "M-6 -5q4 5 0 10M6 -5q-4 5 0 10"),
    "Israeli entry": Landmark("Israeli entry hex", "M6 0H-5M-1 -4L-5 0L-1 4", _BLUE),
    "Egyptian entry": Landmark("Egyptian entry hex", "M-6 0H5M1 -4L5 0L1 4", _GREEN),
    "Syrian star": Landmark("Syrian victory hex", _STAR, _GREEN, solid=True),
    "Israeli star": Landmark("Israeli victory hex", _STAR, _BLUE, solid=True),
    "Syrian flag": Landmark("Syrian fortification", _FLAG, _GREEN, solid=True),
    "Israeli flag": Landmark("Israeli fortification", _FLAG, _BLUE, solid=True),
    "Entry Area A": Landmark("Entry Area A", "M-4 5L0 -5L4 5M-2.5 2H2.5", _BLUE),
    "Entry Area B": Landmark(
        "Entry Area B", "M-3 0h3a2.5 2.5 0 0 0 0-5h-3v10h4a2.5 2.5 0 0 0 0-5z", _BLUE
    ),
    "Entry Area C": Landmark("Entry Area C", "M3.5 -3.5A4.5 5 0 1 0 3.5 3.5", _BLUE),
    "Entry Area D": Landmark("Entry Area D", "M-3 -5h2a5 5 0 0 1 0 10h-2z", _GREEN),
    "Entry Area E": Landmark("Entry Area E", "M3.5 -5H-3V5H3.5M-3 0H2.5", _GREEN),
}
_SPARE_FILLS = ("#d8c3d6", "#c3cfdd", "#e6bfae", "#c9d6a0", "#d9c98f", "#b9cdbf")
_SPARE_LINES = ("#8a3b2b", "#5b4a8f", "#3f6f4f", "#6b6257")


def _spare(kind: str, colours: tuple[str, ...]) -> str:
    """Choose a colour for a kind of terrain that has no style, the same one everywhere."""
    return colours[zlib.crc32(kind.encode()) % len(colours)]


def fill_of(kind: str) -> Fill:
    return FILLS.get(kind) or Fill(_spare(kind, _SPARE_FILLS))


def strokes_of(kind: str) -> tuple[tuple[str, float, str | None], ...]:
    return LINES.get(kind) or ((_spare(kind, _SPARE_LINES), 4, None),)


def patterns() -> Markup:
    """Return the definitions of the terrain's textures."""
    tile, drawn = {"width": 20, "height": 20}, Markup()
    for kind, fill in FILLS.items():
        if fill.texture:
            ink = {"fill": fill.ink} if fill.solid else {"fill": "none", "stroke": fill.ink}
            name, art = f"terrain-{kind}", tag("rect", **tile, fill=fill.colour)
            art += tag("path", d=fill.texture, **ink, stroke_width=1.3, stroke_linecap="round")
            drawn += tag("pattern", art, id=name, **tile, patternUnits="userSpaceOnUse")
    return drawn


def draw_area(kind: str, data: str) -> Markup:
    fill = fill_of(kind)
    paint = f"url(#terrain-{kind})" if fill.texture else fill.colour
    shore = SHORE if fill.colour == WATER else None
    return tag("path", d=data, fill=paint, fill_rule="evenodd", stroke=shore, stroke_width=1.5)


def draw_line(kind: str, data: str) -> Markup:
    return tag("g", *(stroke(data, *pen) for pen in strokes_of(kind)), **ROUND)


def draw_span(kind: str, x: float, y: float, angle: float) -> Markup:
    """Draw what lies across a hexside, such as a bridge."""
    return stroke(SPANS[kind], _SPAN_INKS.get(kind, INK), 1.8, transform=translate(x, y, angle))


def landmark_of(kind: str) -> Landmark:
    return LANDMARKS.get(kind) or Landmark(kind, _STAR, solid=True)


def draw_landmark(kind: str, x: float, y: float) -> Markup:
    mark = landmark_of(kind)
    paint = {"fill": mark.colour} if mark.solid else {"fill": "none", "stroke_width": "2"}
    disc = tag("circle", r=11, fill=PAPER, stroke_width=1.2)
    symbol = tag("path", d=mark.path, **paint, stroke_linejoin="round")
    return tag("g", disc, symbol, stroke=mark.colour, transform=translate(x, y))


def draw_swatch(kind: str, effect: Terrain | None = None) -> Markup:
    """Draw a sample for the legend. With no ``effect``, the kind is a landmark's name."""
    if effect is None:
        sample = draw_landmark(kind, 20, 13)
    elif kind in SPANS:
        sample = draw_span(kind, 20, 13, 0)
    elif effect.hexside:
        sample = draw_line(kind, "M0 13H40")
    else:
        sample = draw_area(kind, "M0 0h40v26h-40z")
    ground = tag("rect", width=40, height=26, fill=PAPER)
    return tag("svg", ground, sample, viewBox="0 0 40 26", aria_hidden="true")
