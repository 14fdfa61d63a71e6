"""Draws the map and the counters."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from random import Random

from PIL import Image

from hexreplay.render.rasters import svg_to_png
from scripts.heron_river import components as game
from scripts.heron_river.components import DX, DY, HEIGHT, PANEL, WIDTH, Box, Hex, Unit, centre

Point = tuple[float, float]

COUNTER = 62
INK, PAPER, FELT, GOLD = "#33302a", "#efe6c8", "#24423a", "#e9b949"
COLOURS = {"Blue": ("#3d6a9e", "#c5d6ea"), "Red": ("#b0452f", "#efcdbd")}
"""Each side's counters, at full strength and reduced."""
_BADGES = ("#f4e9c4", "#f0c24b", "#a9d3a0")
_FILTERS = """<filter id="patch" x="-20%" y="-20%" width="140%" height="140%">
  <feGaussianBlur stdDeviation="11"/>
  <feColorMatrix values="1 0 0 0 0  0 1 0 0 0  0 0 1 0 0  0 0 0 22 -10"/>
</filter>
<filter id="wash"><feTurbulence baseFrequency="0.004" numOctaves="3" seed="9" type="fractalNoise"/>
  <feColorMatrix values="0 0 0 0 0.62  0 0 0 0 0.68  0 0 0 0 0.36  0 0 0 1.3 -0.48"/></filter>"""


def _text(x: float, y: float, words: object, size: float, fill: str = INK, more: str = "") -> str:
    anchor = "" if "text-anchor" in more else 'text-anchor="middle"'
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{fill}" {anchor} {more}>{words}</text>'


def _rect(box: Box, style: str) -> str:
    return '<rect x="{}" y="{}" width="{}" height="{}" {}/>'.format(*box, style)


def _circles(hexes: Iterable[Hex], radius: int, fill: str) -> str:
    """Draw one patch of ground over some hexes, with a natural edge."""
    dice = Random(0)  # The same each time, so that a hill's contours lie one inside another.
    discs = "".join(
        f'<circle cx="{x + dice.randint(-19, 19)}" cy="{y + dice.randint(-19, 19)}" r="{radius}"/>'
        for (x, y), _ in product(map(centre, hexes), range(4))
    )
    return f'<g fill="{fill}" filter="url(#patch)">{discs}</g>'


def _corners(at: Hex) -> list[Point]:
    (x, y), third = centre(at), DX / 3
    offsets = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
    return [(round(x + across * third, 1), y + down * DY / 2) for across, down in offsets]


def _line(points: Sequence[Point], *strokes: tuple[str, float], rounding: int = 3) -> str:
    """Draw a smooth line once for each colour and width, the widest first."""
    for _ in range(rounding):
        cut = (
            (a * x + (1 - a) * u, a * y + (1 - a) * v)
            for (x, y), (u, v) in pairwise(points)
            for a in (0.75, 0.25)
        )
        points = [points[0], *cut, points[-1]]
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return "".join(
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
        'stroke-linejoin="round"/>'
        for colour, width in strokes
    )


def _river() -> list[Point]:
    """Return the corners of the hexsides between the two banks, from north to south."""
    banks: dict[bool, set[Point]] = {True: set(), False: set()}
    for at in product(range(1, game.COLUMNS), range(-1, game.ROWS + 3)):
        banks[game.is_west(at)].update(_corners(at))
    left = banks[True] & banks[False]
    course = [min(left, key=lambda point: point[1])]
    while left := left - {course[-1]}:
        course.append(min(sorted(left), key=lambda point: math.dist(point, course[-1])))
    return course


def _scattered(hexes: Iterable[Hex], count: int, apart: int, dice: Random) -> list[Point]:
    """Return points within some hexes that keep off roads, river and each other, north first."""
    roads = [
        (x + (u - x) * n / 8, y + (v - y) * n / 8)
        for line in (_river(), *(map(centre, road) for road in game.ROADS))
        for (x, y), (u, v) in pairwise(line)
        for n in range(8)
    ]
    found: list[Point] = []
    for (x, y), _ in product(map(centre, hexes), range(count)):
        angle, far = dice.uniform(0, math.tau), 40 * math.sqrt(dice.random())
        point = round(x + far * math.cos(angle)), round(y + far * math.sin(angle))
        if all(math.dist(point, each) >= apart for each in (*found, *roads)):
            found.append(point)
    return sorted(found, key=lambda point: point[1])


def _fields(dice: Random) -> Iterator[str]:
    taken = {*game.WOODS, *game.HILLS, *game.MARSH, *game.TOWNS.values()}
    near = {each for town in game.TOWNS.values() for each in game.NEIGHBOURS[town]}
    for x, y in map(centre, sorted({*near, *dice.sample(game.HEXES, 26)} - taken)):
        yield f'<g transform="translate({x} {y}) rotate({dice.randint(-35, 35)})" opacity="0.5">'
        for left, top in dice.sample(list(product((-31, 1), (-24, 1))), 3):
            colour = dice.choice(("#dccb86", "#c5cc8e", "#d9bd8a"))
            yield _rect((left, top, 30, 23), f'fill="{colour}" rx="2"')
            yield from (
                f'<path d="M{left + 2} {top + n}h26" stroke="#8d8149" stroke-opacity="0.4"/>'
                for n in range(4, 22, 5)
            )
        yield "</g>"


def _terrain(dice: Random) -> Iterator[str]:
    yield _rect((0, 0, PANEL, HEIGHT), f'fill="{PAPER}"')
    yield _rect((0, 0, PANEL, HEIGHT), 'filter="url(#wash)"')
    yield from _fields(dice)
    for radius, colour in ((44, "#e0cf9f"), (31, "#d3ba86"), (18, "#c2a46e")):
        yield _circles(game.HILLS, radius, colour)
    yield _circles(game.MARSH, 36, "#c3d6bd")
    for x, y in _scattered(game.MARSH, 40, 19, dice):
        reeds = "h14m-7 0v-7m-3 7l-2-5m8 5l2-5"
        yield f'<path d="M{x - 7} {y}{reeds}" stroke="#5d8a80" stroke-width="1.2" fill="none"/>'
    yield _circles(game.WOODS, 40, "#a9bd85")
    for x, y in _scattered(game.WOODS, 60, 13, dice):
        size, green = dice.randint(7, 10), dice.choice(("#6f9558", "#7da161", "#628a52"))
        yield f'<circle cx="{x + 2}" cy="{y + 3}" r="{size}" fill="#3d5a35" opacity="0.45"/>'
        yield f'<circle cx="{x}" cy="{y}" r="{size}" fill="{green}"/>'
        yield f'<circle cx="{x - 2}" cy="{y - 2}" r="{size / 2}" fill="#fff" opacity="0.13"/>'
    yield _circles(game.TOWNS.values(), 30, "#ded0b4")
    yield _line(_river(), ("#cfdcb9", 30), ("#4f86a3", 17), ("#8fbfd4", 13), ("#a9d1e0", 5))


def _roads_and_towns(dice: Random) -> Iterator[str]:
    courses = []
    for road in game.ROADS:
        points: list[Point] = list(map(centre, road))
        for end in (0, -1):
            if road[end][0] in (1, game.COLUMNS):
                edge = (0 if road[end][0] == 1 else PANEL, points[end][1])
                points.insert(len(points) if end else 0, edge)
        courses.append(points)
        for here, there in pairwise(road):
            if game.is_west(here) != game.is_west(there):
                (x, y), (u, v) = centre(here), centre(there)
                turn = math.degrees(math.atan2(v - y, u - x))
                yield f'<g transform="translate({(x + u) / 2} {(y + v) / 2}) rotate({turn:.0f})">'
                yield _rect((-17, -8, 34, 16), 'fill="#d8cfbb"')
                rails = "M-22-13l5 5h34l5-5M-22 13l5-5h34l5 5"
                yield f'<path d="{rails}" fill="none" stroke="{INK}" stroke-width="2.6"/></g>'
    for stroke in (("#8a6a45", 7.5), ("#f6e3b0", 4.5)):
        yield from (_line(points, stroke) for points in courses)
    for x, y in _scattered(game.TOWNS.values(), 200, 12, dice):
        roof = dice.choice(("#a65a43", "#8e4c3c", "#6d6660"))
        yield f'<g transform="translate({x} {y}) rotate({dice.choice((-20, 25, 70))})">'
        yield _rect((-6, -4, dice.randint(10, 14), 8), f'fill="{roof}" stroke="#3b2c25"')
        yield "</g>"


def _grid_and_names() -> Iterator[str]:
    outlines = "".join(
        "M" + "L".join(f"{x} {y}" for x, y in _corners(at)) + "z" for at in game.HEXES
    )
    yield f'<path d="{outlines}" fill="none" stroke="#5b5340" stroke-opacity="0.36"/>'
    for at in game.HEXES:
        yield _text(centre(at)[0], centre(at)[1] - 32, game.label(at), 11, "#6b624c")
    halo = f'stroke="{PAPER}" stroke-width="4" stroke-linejoin="round" paint-order="stroke"'
    for name, at in game.TOWNS.items():
        x, y = centre(at)
        yield _text(x, y + 50, name, 20, INK, f'font-weight="700" {halo}')
    slanted = 'font-style="italic" letter-spacing="3"'
    yield _text(630, 735, "Heron", 20, "#35688a", f'{slanted} transform="rotate(-90 630 735)"')
    yield _text(*centre((12, 7)), "Beacon Hill", 16, "#6b5227", slanted)


def _panel() -> Iterator[str]:
    middle, left = PANEL + 184, PANEL + 24
    bold, heading = 'font-weight="700"', 'font-weight="600" letter-spacing="3"'
    yield _rect((PANEL, 0, WIDTH - PANEL, HEIGHT), f'fill="{FELT}"')
    yield _rect((7, 7, PANEL - 7, HEIGHT - 14), f'fill="none" stroke="{FELT}" stroke-width="14"')
    yield _text(middle, 74, game.NAME.upper(), 43, GOLD, 'font-weight="800" letter-spacing="2"')
    yield _text(middle, 104, "A sample game for hexreplay", 18, PAPER, 'font-style="italic"')
    yield _text(middle, 154, "TURN", 15, GOLD, heading)
    for number, box in enumerate(game.TURN_BOXES, 1):
        yield _rect(box, f'fill="{PAPER}" rx="5"')
        yield _text(box[0] + 52, box[1] + 52, number, 42, "#a89c78", bold)
    yield _text(middle, 358, "COMBAT RESULTS", 15, GOLD, heading)
    yield _rect((left, 370, 320, 204), f'fill="{PAPER}" rx="5"')
    rows = [("Die", *game.COLUMN_NAMES), *((n, *r) for n, r in enumerate(game.COMBAT_TABLE, 1))]
    for down, row in enumerate(rows):
        yield _rect((left, 372 + 29 * down, 320, 28), f'fill="#dfd3ac" opacity="{down % 2}"')
        for across, cell in enumerate(row):
            weight = "" if across and down else bold
            yield _text(left + 28 + 53 * across, 392 + 29 * down, cell, 17, INK, weight)
    notes = (
        "A attacker · D defender · R retreats",
        "L loses a step · E eliminated · NE no effect",
        "Woods, hill, town or river: defender +2",
        f"1 point a turn for each town, {game.POINTS_FOR_A_UNIT} for a unit",
    )
    yield from (_text(middle, 600 + 22 * n, note, 16, PAPER) for n, note in enumerate(notes))
    for side, box in game.DEAD_PILES.items():
        yield _rect(box, f'fill="{PAPER}" rx="5"')
        yield _text(middle, box[1] + 23, f"{side.upper()} DEAD PILE", 15, COLOURS[side][0], heading)


def _drawn(parts: Iterable[str], width: int, height: int) -> Image.Image:
    svg = f'<svg viewBox="0 0 {width} {height}">{"".join(parts)}</svg>'
    return Image.open(io.BytesIO(svg_to_png(svg, (width, height))))


def _saved(image: Image.Image, form: str, **options: int) -> bytes:
    image.save(file := io.BytesIO(), form, optimize=True, **options)
    return file.getvalue()


def map_picture() -> bytes:
    """Return the board, as a JPEG."""
    dice = Random(3)
    parts = (_FILTERS, *_terrain(dice), *_roads_and_towns(dice), *_grid_and_names(), *_panel())
    return _saved(_drawn(parts, WIDTH, HEIGHT).convert("RGB"), "JPEG", quality=80)


def _counter(colour: str, *face: str) -> bytes:
    blank = (
        _rect((2, 2, COUNTER - 2, COUNTER - 2), 'rx="6" fill="#000" opacity="0.45"'),
        _rect((0, 0, COUNTER - 2, COUNTER - 2), f'rx="6" fill="{colour}"'),
        _rect((1, 1, COUNTER - 4, COUNTER - 4), 'rx="5" fill="none" stroke="#fff5"'),
    )
    return _saved(_drawn((*blank, *face), COUNTER, COUNTER).quantize(64), "PNG")


def unit_picture(unit: Unit, reduced: bool) -> bytes:
    """Return one face of a unit, as a PNG. The colour of its symbol shows its formation."""
    ink = COLOURS[unit.side][0] if reduced else "#fff"
    formations = list(dict.fromkeys(each.formation for each in game.UNITS))
    badge = _BADGES[formations.index(unit.formation) % len(_BADGES)]
    symbol = {
        "Infantry": '<path d="M15 17l30 19m0-19l-30 19"/>',
        "Cavalry": '<path d="M45 17l-30 19"/>',
        "Armor": _rect((20, 22, 20, 9), 'rx="4.5"'),
    }[unit.kind]
    frame = _rect((15, 17, 30, 19), f'fill="{badge}"')
    return _counter(
        COLOURS[unit.side][reduced],
        _text(30, 13, unit.number, 12, ink, 'font-weight="600"'),
        f'<g fill="none" stroke="#1e1c18" stroke-width="1.5">{frame}{symbol}</g>',
        _text(30, 55, f"{unit.strength(reduced)}-{unit.allowance}", 20, ink, 'font-weight="700"'),
    )


def turn_marker_picture() -> bytes:
    bold = 'font-weight="700"'
    return _counter(
        GOLD, _text(30, 27, "GAME", 16, INK, bold), _text(30, 45, "TURN", 16, INK, bold)
    )
