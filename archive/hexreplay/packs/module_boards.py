"""Takes a map's picture, and where its hexes lie, from a VASSAL module."""

import io
import math
import re
from collections import defaultdict
from dataclasses import replace
from itertools import product
from statistics import fmean, median
from typing import NamedTuple

from PIL import Image

from hexreplay.packs import pictures
from hexreplay.vassal.grids import descendants
from hexreplay.vassal.maps import LaidBoard, Panels
from hexreplay.vassal.module import Module
from hexreplay_engine import limits
from hexreplay_engine.model.events import Panel
from hexreplay_engine.model.hexes import LABEL, XY, Grid, Hex, coordinates
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.titledata.scans import MOST_DISTORTION, Affine, Pin, affine_from_points

SAMPLES = 40_000
MOST_STRAY = 0.3
"""How far from its place on the grid a hex may lie on average, in hexsides."""


class ModuleBoard(NamedTuple):
    """A map's picture, with its grid and the pins that align the two, if those are known."""

    picture: pictures.MapPicture
    grid: Grid | None = None
    """None if the module does not number its hexes with two pairs of digits."""
    pins: tuple[Pin, ...] = ()


def extract_board(module: Module, like: Grid, any_way: bool = False) -> ModuleBoard:
    """Extract a module's largest map. Its numbers must run as in ``like``, unless ``any_way``."""
    layouts = {
        (name, panels): [b for b in module.layout(name, panels) if _drawn(b)]
        for name in module.map_names
        for panels in _board_choices(module, name)
    }
    areas = {key: sum(b.width * b.height for b in boards) for key, boards in layouts.items()}
    name, panels = max(areas, key=areas.__getitem__, default=("", None))
    if not (boards := layouts.get((name, panels))):
        raise UnreadableError(
            "This module has no map that is a PNG, JPEG or GIF picture. Upload a scan instead."
        )
    left, top = min(b.x for b in boards), min(b.y for b in boards)
    width = max(b.x + b.width for b in boards) - left
    height = max(b.y + b.height for b in boards) - top
    limits.IMAGE.check(width * height)
    sheet = Image.new("RGB", pictures.fitted_size((width, height)), "white")

    def on_sheet(x: int, y: int) -> tuple[int, int]:
        return round((x - left) * sheet.width / width), round((y - top) * sheet.height / height)

    for board in boards:
        assert board.picture
        corner = on_sheet(board.x, board.y)
        far = on_sheet(board.x + board.width, board.y + board.height)
        size = (max(far[0] - corner[0], 1), max(far[1] - corner[1], 1))
        with pictures.open_picture(io.BytesIO(module.picture_data(board.picture))) as image:
            small = pictures.resize_picture(image, size)
        sheet.paste(small.rotate(180) if board.reversed else small, corner)
    picture = pictures.encode_jpeg(sheet)
    pace = max(1, round(math.sqrt(width * height / SAMPLES)))
    seen: dict[Hex, list[XY]] = defaultdict(list)
    scale = picture.width / width
    for x, y in product(range(0, width, pace), range(0, height, pace)):
        label = module.locate(name, panels, left + x, top + y).hex or ""
        if re.fullmatch(LABEL, label, re.ASCII) and all(coordinates(label)):
            seen[label].append((x * scale, y * scale))
    return ModuleBoard(picture, *_calibrate(seen, picture, like, any_way))


def _board_choices(module: Module, name: str) -> list[Panels]:
    """Return the module's own choice of boards; or, where it lets players choose, each board."""
    if module.layout(name, None):
        return [None]
    boards = descendants(module.maps[name].element, "Board")
    return [(Panel(board.get("name", "")),) for board in boards]


def _drawn(board: LaidBoard) -> bool:
    return board.picture is not None and board.picture.media_type != "image/svg+xml"


def _calibrate(
    seen: dict[Hex, list[XY]], picture: pictures.MapPicture, like: Grid, any_way: bool
) -> tuple[Grid | None, tuple[Pin, ...]]:
    if len(seen) < 9:
        return None, ()
    usual = median(map(len, seen.values()))
    # The middle of a hex that the edge of the board cuts cannot be told.
    middles = {
        label: (fmean(x for x, _ in points), fmean(y for _, y in points))
        for label, points in seen.items()
        if len(points) >= 0.8 * usual
    }
    shown = [coordinates(label) for label, points in seen.items() if len(points) > 0.6 * usual]
    columns, rows = map(max, zip(*shown, strict=True))
    base = replace(like, columns=columns, rows=rows)
    ways = ("west-east", "north-south") if any_way else (like.first_number,)
    for stagger, way in product(("even", "odd"), ways):
        grid = replace(base, stagger=stagger, first_number=way)  # type: ignore[arg-type]
        if not (matrix := _fit_transform(grid, middles)):
            continue
        inside = [
            Pin(label, round(x, 1), round(y, 1))
            for label in (grid.label(*coordinates(each)) for each in middles)
            for x, y in [matrix.of(grid.centre(label))]
            if 0 <= x <= picture.width and 0 <= y <= picture.height
        ]
        corners = ((0, 0), (picture.width, 0), (0, picture.height))
        return grid, tuple(min(inside, key=lambda p: math.dist((p.x, p.y), at)) for at in corners)
    return None, ()


def _fit_transform(grid: Grid, middles: dict[Hex, XY]) -> Affine | None:
    """Return the transform from the grid to pixels, if this grid is the module's.

    An affine transform keeps averages, so three large groups of hexes give three very exact pins.
    """
    pairs = sorted((grid.centre(label), middle) for label, middle in middles.items())
    third = len(pairs) // 3
    rest = sorted(pairs[third:], key=lambda pair: pair[0][1])
    groups = (pairs[:third], rest[:third], rest[third:])
    if not third:
        return None
    sources, targets = (
        [(fmean(p[end][0] for p in group), fmean(p[end][1] for p in group)) for group in groups]
        for end in (0, 1)
    )
    matrix = affine_from_points(sources, targets)
    if not matrix or matrix.distortion > MOST_DISTORTION:
        return None
    stray = fmean(math.dist(matrix.of(centre), middle) for centre, middle in pairs)
    return matrix if stray < MOST_STRAY * math.hypot(matrix.a, matrix.b) else None
