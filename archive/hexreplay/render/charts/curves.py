"""Figures by turn as a small line chart, and the hexes most fought over on a title's map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.projections.analysis.turn_summary import EARNED, IF_ENDED
from hexreplay.render import hexmap, shapes
from hexreplay.render.svg import INK, path_data, tag
from hexreplay_engine.model.hexes import XY, Grid, Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import GameSetup, Title
from hexreplay_engine.titles.registry import rulebook_of

WIDTH, HEIGHT = 500, 270
LEFT, TOP, RIGHT, BOTTOM = 42, 12, 12, 44
LEAST_VIEW = (1400, 800)
HEAT = "#c8321e"
GOAL_COLOURS = ("#c2473c", "#3d79c2", "#2f8f6f")


class Curve(NamedTuple):
    name: str
    colour: str
    round: bool
    """The second side's points are round, as its counters are."""
    hollow: bool
    values: dict[int, float]
    """By turn."""
    dashed: bool = False

    @property
    def stroke(self) -> str:
        """Drawn toward the page's ink, so that a pale or a dark side shows in either theme."""
        return f"color-mix(in srgb, {self.colour} 75%, var(--ink))"

    @property
    def swatch(self) -> Markup:
        line = _line(self, [(2, 7), (32, 7)])
        return tag("svg", line, _point(self, (17, 7)), width=34, height=14, aria_hidden="true")


def curve_of(
    title: Title, side: str, measure: str, order: int, name: str, values: dict[int, float]
) -> Curve:
    """A side's points in its own colour, or the goal that comes at some place in their order."""
    if measure in (IF_ENDED, EARNED):
        second = title.sides.index(side) == 1
        return Curve(name, title.colours[side], second, measure == EARNED, values)
    return Curve(name, GOAL_COLOURS[order % len(GOAL_COLOURS)], order == 1, order > 1, values)


def _line(curve: Curve, points: list[XY]) -> Markup:
    return tag(
        "path",
        d=path_data([points]),
        fill="none",
        style=f"stroke: {curve.stroke}",
        stroke_width=1.6 if curve.hollow else 2.6,
        stroke_dasharray="5 4" if curve.dashed else None,
        stroke_linejoin="round",
    )


def _point(curve: Curve, point: XY, *children: Markup) -> Markup:
    paint = f"stroke: {curve.stroke}; fill: {'var(--card)' if curve.hollow else curve.stroke}"
    corner = {"x": point[0] - 3.0, "y": point[1] - 3.0, "rx": 3 if curve.round else 0}
    return tag("rect", *children, width=6, height=6, stroke_width=1.5, style=paint, **corner)


def _ticks(low: float, high: float, most: int) -> range:
    span = max(high - low, 1)
    steps = (base * 10**power for power in range(20) for base in (1, 2, 5))
    step = next(each for each in steps if each * most >= span)
    return range(math.floor(low / step) * step, math.ceil((low + span) / step) * step + 1, step)


def draw_curves(curves: Sequence[Curve], label: str, marked: int | None = None) -> Markup:
    """``marked`` is a turn to pick out."""
    values = [0, *(value for curve in curves for value in curve.values.values())]
    last = max([1, *(turn for curve in curves for turn in curve.values)])
    levels = _ticks(min(values), max(values), 6)

    def x(turn: int) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * turn / last

    def y(value: float) -> float:
        return TOP + (HEIGHT - TOP - BOTTOM) * (levels[-1] - value) / (levels[-1] - levels[0])

    def axes() -> Iterator[Markup]:
        if marked is not None:
            tall = HEIGHT - TOP - BOTTOM
            yield tag("rect", x=x(marked) - 9, y=TOP, width=18, height=tall, class_="marked")
        for level in levels:
            yield tag("path", d=path_data([[(LEFT, y(level)), (WIDTH - RIGHT, y(level))]]))
            yield tag("text", level, x=LEFT - 9, y=y(level) + 5, text_anchor="end")
        for turn in (each for each in _ticks(0, last, 15) if each <= last):
            yield tag("text", turn or "Start", x=x(turn), y=HEIGHT - BOTTOM + 20)
        yield tag("text", "End of turn", x=x(last) / 2 + LEFT / 2, y=HEIGHT - 4)

    def lines() -> Iterator[Markup]:
        for curve in curves:
            points = sorted(curve.values.items())
            yield _line(curve, [(x(turn), y(value)) for turn, value in points])
            for turn, value in points:
                hint = tag("title", f"{curve.name}, turn {turn}: {value:g}")
                yield _point(curve, (x(turn), y(value)), hint)

    frame = tag("g", *axes(), class_="axes", text_anchor="middle")
    box = f"0 0 {WIDTH} {HEIGHT}"
    return tag("svg", frame, *lines(), viewBox=box, class_="curves", role="img", aria_label=label)


def _round(points: list[XY], grid: Grid) -> str:
    """A view box that holds the points, with enough of the map to tell where they are."""
    box = []
    for axis, limit in enumerate(shapes.sheet_size(grid)):
        values = [point[axis] for point in points] or [0, limit]
        span = min(max(max(values) - min(values) + 4 * shapes.SIDE, LEAST_VIEW[axis]), limit)
        box.append((min(max((min(values) + max(values) - span) / 2, 0), limit - span), span))
    (left, width), (top, height) = box
    return f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}"


def draw_heat(title: Title, scenario: Scenario, heat: Mapping[Hex, int], label: str) -> Markup:
    ground = MapState(title.map, title.terrain)
    outline = rulebook_of(title).outline(GameSetup(title, scenario, title.map), ground)
    grid, most, known = ground.grid, max(heat.values(), default=1), set(ground.grid.hexes)
    hexes = (
        tag(
            "path",
            tag("title", f"{where}: {count}"),
            d=path_data([shapes.corners(grid, where)], closed=True),
            fill_opacity=f"{0.12 + 0.76 * count / most:.2f}",
        )
        for where, count in heat.items()
        if where in known
    )
    return tag(
        "svg",
        hexmap.draw_map(title.map, ground, outline),
        tag("g", *hexes, fill=HEAT, stroke=INK, stroke_opacity="0.3", class_="heat"),
        viewBox=_round([shapes.centre(grid, where) for where in heat if where in known], grid),
        role="img",
        aria_label=label,
    )
