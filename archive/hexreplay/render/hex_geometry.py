"""Turns hexes and hexsides into flowing outlines, so that a map looks drawn and not tiled."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from hexreplay_engine.model.hexes import XY, Grid, Hex, Hexside

SIDE = 30
"""The length of a hexside, in the drawing's units."""
MARGIN = 16

Segment = tuple[XY, XY]


def _scaled(point: XY) -> XY:
    return round(point[0] * SIDE + MARGIN, 1), round(point[1] * SIDE + MARGIN, 1)


@lru_cache(maxsize=16_384)
def centre(grid: Grid, label: Hex) -> XY:
    return _scaled(grid.centre(label))


def sheet_size(grid: Grid) -> XY:
    return round(grid.size[0] * SIDE + 2 * MARGIN), round(grid.size[1] * SIDE + 2 * MARGIN)


def corners(grid: Grid, label: Hex) -> list[XY]:
    return [_corner(round(x * 1e6), round(y * 1e6)) for x, y in grid.corners(label)]


@lru_cache(maxsize=32_768)
def _corner(x: int, y: int) -> XY:
    """Scale a corner given in millionths, so that neighbours agree exactly on those they share."""
    return _scaled((x / 1e6, y / 1e6))


@lru_cache(maxsize=16_384)
def sides(grid: Grid, label: Hex) -> tuple[Segment, ...]:
    ring = corners(grid, label)
    return tuple([(a, b) if a < b else (b, a) for a, b in pairwise([*ring, ring[0]])])


def crossing_segment(grid: Grid, side: Hexside) -> Segment:
    """Return the centres of the hexes on either side of a hexside."""
    one, other = side.split("/")
    return centre(grid, one), centre(grid, other)


def join_segments(segments: Iterable[Segment]) -> list[list[XY]]:
    """Join segments end to end, breaking at junctions. A loop ends where it began."""
    links: dict[XY, list[XY]] = defaultdict(list)
    for one, other in sorted(segments):
        links[one].append(other)
        links[other].append(one)
    ends = {point for point, others in links.items() if len(others) != 2}
    found = []
    for start in sorted(links, key=lambda point: point not in ends):
        while links[start]:
            chain = [start]
            while len(chain) == 1 or (chain[-1] not in ends and links[chain[-1]]):
                onward = links[chain[-1]].pop()
                links[onward].remove(chain[-1])
                chain.append(onward)
            found.append(chain)
    return found


def hexside_lines(grid: Grid, hexsides: Iterable[Hexside]) -> list[list[XY]]:
    """Return the lines that run along some hexsides."""
    pairs = (side.split("/") for side in hexsides)
    return join_segments(min({*sides(grid, one)} & {*sides(grid, other)}) for one, other in pairs)


def outlines(grid: Grid, hexes: Iterable[Hex]) -> list[list[XY]]:
    """Return the closed lines that bound a set of hexes."""
    counts = Counter(side for label in hexes for side in sides(grid, label))
    return join_segments(side for side, count in counts.items() if count == 1)


@lru_cache(maxsize=16)
def edge_corners(grid: Grid) -> frozenset[XY]:
    """Return the corners on the edge of the map."""
    return frozenset(corner for outline in outlines(grid, grid.hexes) for corner in outline)


def smooth(line: list[XY]) -> list[XY]:
    """Smooth a line by two rounds of Chaikin's corner cutting. An open line keeps its ends."""
    for _ in range(2):
        cut = [
            (x1 + (x2 - x1) * share, y1 + (y2 - y1) * share)
            for (x1, y1), (x2, y2) in pairwise(line)
            for share in (0.25, 0.75)
        ]
        line = [*cut, cut[0]] if line[0] == line[-1] else [line[0], *cut, line[-1]]
    return line


def smooth_midpoints(line: list[XY]) -> list[XY]:
    """Smooth a line through the middles of its segments, which takes out a hex grid's zigzag."""
    middles = [((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in pairwise(line)]
    return smooth([*middles, middles[0]] if line[0] == line[-1] else [line[0], *middles, line[-1]])
