"""Charts as standalone SVG, for articles and exports: no browser, and no plotly."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import svg
from hexreplay.render.charts import series
from hexreplay.render.charts.series import Plot, Series
from hexreplay.render.svg import INK, PAPER, path_data, tag
from hexreplay_engine.model.hexes import XY

WIDE, NARROW = 760, 350
"""A chart's width on a page, and on a phone, where the wide one's words would be too small."""
LEFT, RIGHT_MARGIN, KEY_WIDTH = 44, 14, 340
PLOT_HEIGHT = 220
ROW = 20
RULING, MUTED = "#d9ceb1", "#625a49"
_MARKERS = {
    "square": "M-3.5 -3.5h7v7h-7z",
    "circle": "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
    "diamond": "M0 -5L5 0L0 5L-5 0z",
    "triangle-up": "M0 -5L5 4H-5z",
    "triangle-down": "M0 5L5 -4H-5z",
    "cross": "M-1.5 -5h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
}


def score_svg(view: InterpretedLine, width: int = WIDE) -> Markup:
    """Draw the points above the level of victory or, with no score, the losses and forces."""
    plots = (series.score_plot(view), series.levels_plot(view))
    if not view.review.standings:
        plots = (series.losses_plot(view), series.strength_plot(view))
    return _stacked([plot._replace(flags=()) for plot in plots if plot], width)


def luck_svg(view: InterpretedLine, width: int = WIDE) -> Markup:
    """Draw luck in combat, or the dice alone if no table is known. Empty if nothing was rolled."""
    plot = series.combat_luck_plot(view) or series.dice_plot(view)
    return _stacked([plot] if plot else [], width)


def _stacked(plots: Sequence[Plot], width: int) -> Markup:
    if not plots:
        return Markup()
    body, height = Markup(), 0
    for plot in plots:
        panel = _Panel(plot, width)
        body += svg.placed(0, height, *panel.parts())
        height += panel.bottom + 48
    description = f"A chart: {'; '.join(plot.title for plot in plots)}"
    style = {"font_family": "'Source Sans 3'", "font_size": 13, "fill": INK}
    body = svg.paper(width, height) + body
    return svg.document(body, (0, 0, width, height), description, **style)


def _tick_values(low: float, high: float) -> list[int]:
    """Return evenly spaced whole numbers that span ``low`` to ``high``."""
    least = max((high - low) / 6, 1)
    power = 10 ** math.floor(math.log10(least))
    stride = next(power * each for each in (1, 2, 5, 10) if power * each >= least)
    first, last = math.floor(low / stride), math.ceil(high / stride)
    return [stride * n for n in range(first, max(last, first + 1) + 1)]


def _stroke(line: Series, points: Sequence[XY]) -> Markup:
    dashes = "5 3" if line.estimated or line.dashed else None
    return svg.stroke(path_data([points]), line.colour, line.width, dashes)


def _marker(line: Series, point: XY, background: str = PAPER) -> Markup:
    if not line.shape:
        return Markup()
    fill, place = line.colour if line.weight == "heavy" else background, svg.translate(*point)
    return tag("path", d=_MARKERS[line.shape], fill=fill, stroke=line.colour, transform=place)


def swatch(line: Series, background: str = PAPER, **attributes: object) -> Markup:
    """Draw a short length of a line, for a key."""
    sample = _stroke(line, [(0, 6), (32, 6)]) + _marker(line, (16, 6), background)
    return tag("svg", sample, width=32, height=12, aria_hidden="true", **attributes)


class _Panel:
    def __init__(self, plot: Plot, width: int) -> None:
        self._plot, self._right, self._columns = plot, width - RIGHT_MARGIN, width // KEY_WIDTH
        self._indent = LEFT if self._columns > 1 else RIGHT_MARGIN
        self._keyed = [line for line in plot.series if line.weight != "guide"]
        self._top = 46 + ROW * math.ceil((len(self._keyed) + bool(plot.envelope)) / self._columns)
        self.bottom = self._top + PLOT_HEIGHT
        reach = plot.envelope.values[-1] if plot.envelope else 0
        values = [-reach, reach, *(value for line in plot.series for value in line.values)]
        figures = _tick_values(min(values), max(values))
        self._ticks = plot.ticks or [(each, str(each)) for each in figures]
        self._low: float = plot.stripes[0].low if plot.stripes else figures[0]
        self._high: float = plot.stripes[-1].high if plot.stripes else figures[-1]

    def _x(self, step: int) -> float:
        return LEFT + (self._right - LEFT) * step / self._plot.steps[-1]

    def _y(self, value: float) -> float:
        return self.bottom - PLOT_HEIGHT * (value - self._low) / (self._high - self._low)

    def _points(self, values: Sequence[float]) -> list[XY]:
        pairs = zip(self._plot.steps, values, strict=True)
        return [(self._x(step), self._y(value)) for step, value in pairs]

    def _stairs(self, values: Sequence[float]) -> list[XY]:
        points = self._points(values)
        corners = [points[0]]
        for (_, before), (x, y) in pairwise(points):
            corners += [(x, before), (x, y)] if y != before else []
        return [*corners, points[-1]]

    def parts(self) -> Iterator[Markup]:
        plot = self._plot
        yield tag("text", plot.title, x=self._indent, y=26, font_size=16, font_weight=700)
        yield from self._key()
        for stripe in plot.stripes:
            top, bottom = self._y(stripe.high), self._y(stripe.low)
            box = {"x": LEFT, "y": top, "width": self._right - LEFT, "height": bottom - top}
            yield tag("rect", **box, fill=stripe.colour, opacity=f"{stripe.opacity:.2f}")
        yield from self._axes()
        if plot.envelope:
            above = self._stairs(plot.envelope.values)
            below = self._stairs([-value for value in plot.envelope.values])
            yield tag("path", d=path_data([above + below[::-1]], closed=True), opacity="0.1")
        for line in plot.series:
            yield _stroke(line, self._stairs(line.values))
            points = self._points(line.values)[:: -math.ceil(len(plot.steps) / series.MARKERS)]
            yield from (_marker(line, point) for point in points)
        x, anchor = (self._right - 8, "end") if plot.names_on_the_right else (LEFT + 8, "start")
        for stripe in plot.stripes:
            middle = self._y((stripe.low + stripe.high) / 2) + 4
            yield svg.outlined_text(stripe.name, 12, x=x, y=middle, text_anchor=anchor)

    def _key(self) -> Iterator[Markup]:
        keyed, envelope = self._keyed, self._plot.envelope
        for index, line in enumerate([*keyed, envelope] if envelope else keyed):
            row, column = divmod(index, self._columns)
            x, y = self._indent + column * KEY_WIDTH, 44 + row * ROW
            shade = svg.rect(x, y - 6, 32, 12, opacity="0.14")
            yield shade if line is envelope else swatch(line, x=x, y=y - 6)
            yield tag("text", line.short_label, x=x + 40, y=y + 4)

    def _axes(self) -> Iterator[Markup]:
        plot = self._plot
        steps = (each for each in _tick_values(0, plot.steps[-1]) if each <= plot.steps[-1])
        marks = plot.turns or {step: step for step in steps}
        rules: list[list[XY]] = []
        free = 0.0
        for step, label in marks.items():
            x, half = self._x(step), 4 * len(str(label)) + 1
            rules.append([(x, self._top), (x, self.bottom)])
            if x - half >= free:
                free = x + half
                yield tag("text", label, x=x, y=self.bottom + 17, text_anchor="middle", fill=MUTED)
        for value, text in self._ticks:
            y = self._y(value)
            rules.append([(LEFT, y), (self._right, y)])
            yield tag("text", text, x=LEFT - 8, y=y + 4, text_anchor="end", fill=MUTED)
        yield tag("path", d=path_data(rules), stroke=RULING, fill="none")
        nought = [(LEFT, self._y(0)), (self._right, self._y(0))]
        yield tag("path", d=path_data([nought]), stroke=MUTED)
        name, middle = "Turn" if plot.turns else "Step", (LEFT + self._right) / 2
        yield tag("text", name, x=middle, y=self.bottom + 36, text_anchor="middle", fill=MUTED)
