"""A picture of the printed map, and how it lies against the grid."""

import math
from typing import NamedTuple

from msgspec import Struct

from hexreplay_engine.model.hexes import XY, Grid, Hex
from hexreplay_engine.problems import UnreadableError, listed

MOST_DISTORTION = 0.25
"""A photograph taken a little askew stays well within this. A mistyped hex number does not."""


class Pin(Struct, frozen=True, forbid_unknown_fields=True):
    """The middle of a hex, in pixels from the picture's top left corner."""

    hex: Hex
    x: float
    y: float


class Affine(NamedTuple):
    """An affine transform, in the order of SVG's ``matrix()``."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    def of(self, point: XY) -> XY:
        x, y = point
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    @property
    def distortion(self) -> float:
        """0 if it only shifts, turns and scales; above 1 if it mirrors."""
        true = math.hypot(self.a + self.d, self.b - self.c)
        return math.hypot(self.a - self.d, self.b + self.c) / true if true else math.inf


def affine_from_points(sources: list[XY], targets: list[XY]) -> Affine | None:
    """The transform that takes three points to three others; None if they lie in a line."""
    (x0, y0), (x1, y1), (x2, y2) = sources
    x1, y1, x2, y2 = x1 - x0, y1 - y0, x2 - x0, y2 - y0
    area = x1 * y2 - x2 * y1
    if not abs(area) > 0.02 * max(x1 * x1 + y1 * y1, x2 * x2 + y2 * y2):
        return None
    (a, c, e), (b, d, f) = (
        (across, down, t0 - across * x0 - down * y0)
        for t0, t1, t2 in zip(*targets, strict=True)
        for across in [((t1 - t0) * y2 - (t2 - t0) * y1) / area]
        for down in [((t2 - t0) * x1 - (t1 - t0) * x2) / area]
    )
    return Affine(a, b, c, d, e, f)


class Scan(Struct, frozen=True, forbid_unknown_fields=True):
    """A picture of the map, with the pins that tie it to the grid."""

    file: str
    width: int
    height: int
    pins: tuple[Pin, ...]

    def onto(self, grid: Grid) -> Affine:
        """Return the transform from the picture's pixels to the grid's own units."""
        labels = [pin.hex for pin in self.pins]
        if len(labels) != 3 or len(set(labels)) != 3:
            raise UnreadableError("A picture is calibrated by three different hexes. Mark three.")
        matrix = affine_from_points(
            [(pin.x, pin.y) for pin in self.pins], list(map(grid.centre, labels))
        )
        if not matrix:
            raise UnreadableError(
                f"{listed(labels)} lie nearly in a line. Mark hexes near three corners of the map."
            )
        if not matrix.distortion <= MOST_DISTORTION:
            fate = "mirror" if matrix.distortion > 1 else "squash"
            raise UnreadableError(
                f"Putting {listed(labels)} where they are marked would {fate} the picture. "
                "Check their numbers."
            )
        return matrix
