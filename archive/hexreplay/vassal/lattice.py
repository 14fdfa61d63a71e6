"""Finds a hex grid from where pieces stand, for logs that come without their module.

Hex centres repeat every dx along one axis and every dy / 2 along the other. Each axis is searched
for such rhythms, and the pair that chance explains least well is the grid.
"""

import cmath
import math
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from operator import mul
from statistics import linear_regression, median_low
from typing import NamedTuple

Pixel = tuple[int, int]
Cell = tuple[int, int]

FEWEST_HEXES = 6
_SAMPLE_SIZE = 120
_LARGEST_MAP = 10_000
_SHORTEST_PERIOD, _LONGEST_PERIOD = 8, 320
_REGULAR = math.sqrt(3) / 2
_MOST_STRETCH = 1.2
_SNAP = 3.0
"""How many pixels a snapped piece may be from its centre, along either axis."""
_SNAPPED_SHARE = 0.6
_CONVINCING = math.log(100_000)
_CLEAR_LEAD = math.log(20)


@dataclass(frozen=True)
class Lattice:
    """A hex grid, as VASSAL's HexGrid has it: u is x and v is y, or the reverse if sideways."""

    dx: float
    dy: float
    u0: float
    v0: float
    sideways: bool

    def cell(self, x: float, y: float) -> Cell | None:
        """Return the raw column and row, if the pixel is within a third of a hex of a centre."""
        u, v = self._turned(x, y)
        column = math.floor((u - self.u0) / self.dx + 0.5)
        row = math.floor((v - self.v0) / self.dy - column % 2 / 2 + 0.5)
        near = math.dist((x, y), self.centre(column, row)) <= self.dy / 3
        return (column, row) if near else None

    def centre(self, column: int, row: int) -> tuple[float, float]:
        return self._turned(self.u0 + column * self.dx, self.v0 + (row + column % 2 / 2) * self.dy)

    def nearest_centre(self, x: float, y: float) -> tuple[float, float]:
        u, v = self._turned(x, y)
        column, row = round((u - self.u0) / self.dx), round((v - self.v0) / self.dy)
        around = (self.centre(column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return min(around, key=lambda centre: math.dist(centre, (x, y)))

    def offset(self, across: float, down: float) -> Cell:
        """Return so many pixels as whole hexes along two axes, at 60 degrees to each other."""
        u, v = self._turned(across, down)
        columns = round(u / self.dx)
        return columns, round(v / self.dy - columns / 2)

    def pixels(self, columns: float, rows: float) -> tuple[float, float]:
        """Return the pixels of an ``offset``."""
        return self._turned(columns * self.dx, (rows + columns / 2) * self.dy)

    def corners(self, column: int, row: int) -> list[tuple[float, float]]:
        u, v = self._turned(*self.centre(column, row))
        outline = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
        return [self._turned(u + du * self.dx / 3, v + dv * self.dy / 2) for du, dv in outline]

    def _turned(self, first: float, second: float) -> tuple[float, float]:
        return (second, first) if self.sideways else (first, second)


class _Spacing(NamedTuple):
    """Evenly spaced lines across one axis."""

    period: float
    start: float

    def line(self, value: int) -> int:
        return round((value - self.start) / self.period)

    def misses(self, values: Sequence[int]) -> list[float]:
        period, start = self
        return [abs(math.remainder(value - start, period)) for value in values]

    def through(self, values: Sequence[int]) -> "_Spacing":
        """Adjusted by least squares, each value keeping to its nearest line."""
        lines = [self.line(value) for value in values]
        return _Spacing(*linear_regression(lines, values)) if len(set(lines)) > 1 else self


class _Grid(NamedTuple):
    """A centre is where a column meets a half row and their numbers add up to the parity."""

    columns: _Spacing
    half_rows: _Spacing
    parity: int
    sideways: bool

    def snapped(self, points: Sequence[Pixel], reach: float = _SNAP) -> dict[Pixel, Cell]:
        """The column and half row of each (u, v) that is on a centre."""
        us, vs = [u for u, _ in points], [v for _, v in points]
        misses = map(max, self.columns.misses(us), self.half_rows.misses(vs))
        crossings = (
            ((u, v), (self.columns.line(u), self.half_rows.line(v)))
            for u, v, miss in zip(us, vs, misses, strict=True)
            if miss <= reach
        )
        return {point: cell for point, cell in crossings if sum(cell) % 2 == self.parity}

    def refitted(self, points: Sequence[Pixel]) -> "_Grid":
        snapped = self.snapped(points)
        return self._replace(
            columns=self.columns.through([u for u, _ in snapped]),
            half_rows=self.half_rows.through([v for _, v in snapped]),
        )

    def differs_from(self, other: "_Grid") -> bool:
        return self.sideways != other.sideways or not (
            math.isclose(self.columns.period, other.columns.period, rel_tol=0.03)
            and math.isclose(self.half_rows.period, other.half_rows.period, rel_tol=0.03)
        )

    def lattice(self) -> Lattice:
        """Raw hex (0, 0) is the first whose centre is on the map."""
        dx, dy = self.columns.period, 2 * self.half_rows.period
        skipped, u0 = divmod(self.columns.start, dx)
        v0 = (self.half_rows.start + (self.parity + skipped) * dy / 2) % dy
        return Lattice(dx, dy, u0, v0, self.sideways)


def fit_lattice(points: Collection[Pixel]) -> Lattice | None:
    """Fit a hex grid to points. None unless most are on one, and no chance or rival explains it."""
    upright = _within_one_map(sorted(set(points)))
    if len(upright) < FEWEST_HEXES:
        return None
    sample = random.Random(0).sample(upright, min(len(upright), _SAMPLE_SIZE))
    across, down = _spacings([x for x, _ in sample]), _spacings([y for _, y in sample])
    ranked = sorted(
        [*_grids(across, down, sample, False), *_grids(down, across, _swapped(sample), True)],
        reverse=True,
    )
    if not ranked:
        return None
    evidence, best = ranked[0]
    rival = next((score for score, grid in ranked if grid.differs_from(best)), 0)
    if evidence < max(_CONVINCING, rival + _CLEAR_LEAD):
        return None
    turned = _swapped(upright) if best.sideways else upright
    best = best.refitted(turned)
    snapped = best.snapped(turned)
    if len(snapped) < _SNAPPED_SHARE * len(turned):
        return None
    cells = sorted(set(snapped.values()))
    return None if _skips_lines(cells) or _in_one_line(cells) else best.lattice()


def _swapped(points: Sequence[Pixel]) -> list[Pixel]:
    return [(y, x) for x, y in points]


def _within_one_map(points: list[Pixel]) -> list[Pixel]:
    """Drop outlying points, since the search takes time in proportion to the spread."""
    if not points:
        return []
    mid_x, mid_y = median_low(x for x, _ in points), median_low(y for _, y in points)
    return [(x, y) for x, y in points if max(abs(x - mid_x), abs(y - mid_y)) <= _LARGEST_MAP]


def _surprise(hits: int, tries: int, chance: float) -> float:
    """Minus the log of a bound on getting so many hits by luck. Any two can be made to fit."""
    return -(hits - 2) * math.log(chance) - math.log(math.comb(tries, hits))


def _peaks(values: Sequence[int]) -> Iterator[_Spacing]:
    """The strongest few periods of each half octave, so that overtones crowd nothing out."""
    step = 1 / (5 * max(max(values) - min(values), _LONGEST_PERIOD))
    turns = [cmath.rect(1, math.tau * step * value) for value in values]
    waves, sums = [1 + 0j] * len(values), []
    for _ in range(int(1 / (_SHORTEST_PERIOD * step)) + 2):
        sums.append(sum(waves, 0j))
        waves = list(map(mul, waves, turns))
    heights = [abs(each) for each in sums]
    bands: dict[int, list[int]] = {}
    for n in range(int(1 / (_LONGEST_PERIOD * step)), len(sums) - 1):
        if heights[n - 1] < heights[n] >= heights[n + 1]:
            bands.setdefault(int(2 * math.log2(n)), []).append(n)
    for band in bands.values():
        for n in sorted(band, key=heights.__getitem__)[-5:]:
            period = 1 / (n * step)
            yield _Spacing(period, cmath.phase(sums[n]) / math.tau * period)


def _refit(rhythm: _Spacing, values: Sequence[int]) -> _Spacing:
    """Fit a spacing again to the values that suit it best, since strays pull a peak aside."""
    kept = math.ceil(_SNAPPED_SHARE * len(values))
    for _ in range(4):
        misses = rhythm.misses(values)
        reach = max(_SNAP, sorted(misses)[kept - 1])
        rhythm = rhythm.through(
            [v for v, miss in zip(values, misses, strict=True) if miss <= reach]
        )
    return rhythm


def _spacings(values: Sequence[int]) -> list[_Spacing]:
    """The likeliest spacings along one axis."""
    # Far strays blur the peaks of a small battle, so its middle is also searched alone.
    middle = median_low(values)
    core = sorted(values, key=lambda value: abs(value - middle))[: len(values) * 2 // 3]
    found: dict[tuple[int, ...], tuple[float, _Spacing]] = {}
    for part in (core, values):
        for peak in _peaks(part):
            rhythm = _refit(peak, values)
            misses = rhythm.misses(values)
            hits = [v for v, miss in zip(values, misses, strict=True) if miss <= _SNAP]
            if 2 * len(hits) > len(values) and rhythm.period > 2 * _SNAP:
                lines = (rhythm.line(value) - rhythm.line(hits[0]) for value in hits)
                score = _surprise(len(hits), len(values), 2 * _SNAP / rhythm.period)
                found[*hits, *lines] = score, rhythm
    return [rhythm for _, rhythm in sorted(found.values(), reverse=True)[:16]]


def _grids(
    columns: list[_Spacing], half_rows: list[_Spacing], points: Sequence[Pixel], sideways: bool
) -> Iterator[tuple[float, _Grid]]:
    """Each pair of rhythms that makes hexes, with the evidence for it."""
    for across, down, parity in product(columns, half_rows, (0, 1)):
        if 1 / _MOST_STRETCH <= across.period / (2 * down.period) / _REGULAR <= _MOST_STRETCH:
            grid = _Grid(across, down, parity, sideways)
            if 2 * len(grid.snapped(points)) >= len(points):
                grid = grid.refitted(points)
                yield max(_evidence(grid, points, reach) for reach in (1, 2, _SNAP)), grid


def _evidence(grid: _Grid, points: Sequence[Pixel], reach: float) -> float:
    snapped = grid.snapped(points, reach)
    # Points a pixel apart in one hex are one piece of evidence.
    cells = set(snapped.values())
    if len(cells) < FEWEST_HEXES:
        return 0
    chance = (2 * reach) ** 2 / (grid.columns.period * 2 * grid.half_rows.period)
    # The more lines that the points span, the more grids there were to choose from.
    choices = math.prod(max(lines) - min(lines) + 1 for lines in zip(*cells, strict=True))
    strays = len(points) - len(snapped)
    return _surprise(len(cells), len(cells) + strays, chance) - math.log(choices)


def _skips_lines(cells: Sequence[Cell]) -> bool:
    """Whether the cells use only every so many lines, as a square grid inside a hex grid does."""
    return any(
        max(Counter(line % every for line in lines).values()) > 0.9 * len(cells)
        for lines in zip(*cells, strict=True)
        for every in (2, 3, 5, 7)
    )


def _in_one_line(cells: Sequence[Cell]) -> bool:
    """Whether the cells lie along a line, as on a printed track, but for a stray or two."""
    few = random.Random(0).sample(cells, min(len(cells), 30))
    return any(
        sum((c2 - c1) * (r - r1) != (r2 - r1) * (c - c1) for c, r in few) < 3
        for (c1, r1), (c2, r2) in combinations(few, 2)
    )
