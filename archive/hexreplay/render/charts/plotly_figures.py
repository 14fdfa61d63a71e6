"""Plots as plotly figures. Their colours are CSS variables, which the page resolves by theme."""

import math
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup
from plotly import graph_objects as go

from hexreplay.render.charts.series import MARKERS, Plot, Series
from hexreplay.render.charts.svg_charts import swatch
from hexreplay.render.svg import INK

CLEAR = "rgba(0,0,0,0)"
FLAG_WIDTH = 0.07
"""The width of a numbered flag, as a share of a phone's chart."""
FLAG_HEIGHT = 22


class PlotlyFigure(NamedTuple):
    """What a page needs to show a plot."""

    plot: Plot
    json: str
    """The figure for plotly.js, safe inside a script element."""
    variables: str
    """Defines the colours that the figure names, as a style attribute."""
    key: list[tuple[Markup, str]]
    """A sample of each line with its name. Plotly's own legend does not wrap on a phone."""


def _variable(colour: str) -> str:
    return "var(--ink)" if colour == INK else f"var(--line-{colour[1:]})"


def _definition(colour: str) -> str:
    """Return the CSS that defines a colour's variable, paler on a dark page."""
    pale = bytes(min(255, round(each * 1.1 + 60)) for each in bytes.fromhex(colour[1:7])).hex()
    return f"--line-{colour[1:]}: light-dark({colour}, #{pale})"


def _line(plot: Plot, line: Series) -> Any:
    colour, stride = _variable(line.colour), math.ceil(len(plot.steps) / MARKERS)
    return go.Scatter(
        x=plot.steps,
        y=line.values,
        # Plotly reads names as a kind of HTML, and a player's name must stay text.
        name=escape(line.short_label, quote=False),
        mode="lines+markers" if line.shape else "lines",
        line={
            "color": colour,
            "dash": "5px,3px" if line.estimated or line.dashed else "solid",
            "width": line.width,
            "shape": "linear" if plot.by_turn else "hv",
        },
        marker={
            "symbol": line.shape or None,
            "size": [8 * (not back % stride) for back in reversed(range(len(plot.steps)))],
            "color": colour if line.weight == "heavy" else "var(--card)",
            "opacity": 1,
            "line": {"color": colour, "width": 1.2},
        },
        cliponaxis=False,
        connectgaps=True,
        text=[escape(note, quote=False) for note in line.notes] or None,
        hovertemplate="%{text}<extra></extra>" if line.notes else "%{y}",
    )


def _traces(plot: Plot) -> Iterator[Any]:
    if plot.envelope:
        for sign in (1, -1):
            yield go.Scatter(
                x=plot.steps,
                y=[sign * value for value in plot.envelope.values],
                mode="lines",
                line={"width": 0, "shape": "hv"},
                fill="tozeroy",
                fillcolor="rgba(140,135,115,0.2)",
                hoverinfo="skip",
            )
    yield from (_line(plot, line) for line in plot.series)


def _shapes(plot: Plot) -> Iterator[dict[str, Any]]:
    for stripe in plot.stripes:
        span = {"xref": "paper", "x0": 0, "x1": 1, "y0": stripe.low, "y1": stripe.high}
        paint = {"fillcolor": _variable(stripe.colour), "opacity": stripe.opacity}
        yield {"type": "rect", "layer": "below", "line": {"width": 0}, **span, **paint}
    if plot.marked is not None:
        span = {"yref": "paper", "x0": plot.marked - 0.25, "x1": plot.marked + 0.25}
        paint = {"fillcolor": "var(--gold)", "opacity": 0.25, "y0": 0, "y1": 1}
        yield {"type": "rect", "layer": "below", "line": {"width": 0}, **span, **paint}
    for step in plot.flags:
        pen = {"color": "var(--muted)", "width": 1, "dash": "2px,3px"}
        span = {"yref": "paper", "x0": step, "x1": step, "y0": 0, "y1": 1}
        yield {"type": "line", "layer": "below", "line": pen, **span}


def _flag_rows(plot: Plot) -> list[int]:
    """Return each flag's row. One that would cover another on a phone goes a row higher."""
    rows: list[int] = []
    for step in plot.flags:
        near = zip(plot.flags, rows, strict=False)
        taken = {row for other, row in near if step - other < plot.steps[-1] * FLAG_WIDTH}
        rows.append(min(set(range(len(rows) + 1)) - taken))
    return rows


def _annotations(plot: Plot) -> Iterator[dict[str, Any]]:
    x, anchor, shift = (1, "right", -6) if plot.names_on_the_right else (0, "left", 6)
    for stripe in plot.stripes:
        middle = (stripe.low + stripe.high) / 2
        place = {"xref": "paper", "x": x, "xanchor": anchor, "xshift": shift, "y": middle}
        label = {"font": {"size": 12}, "bgcolor": "var(--card)", "opacity": 0.85}
        yield {"text": escape(stripe.name), **label, **place}
    for number, (step, row) in enumerate(zip(plot.flags, _flag_rows(plot), strict=True), 1):
        place = {"x": step, "yref": "paper", "y": 1, "yanchor": "bottom", "width": 14}
        font = {"size": 13, "color": "var(--on-gold)", "weight": 700}
        flag = {"text": str(number), "bgcolor": "var(--gold)", "font": font, "captureevents": True}
        yield flag | place | {"yshift": row * FLAG_HEIGHT}


def figure(plot: Plot | None) -> PlotlyFigure | None:
    """Return a plot as a plotly figure with its key, or None if there is no plot."""
    if not plot:
        return None
    axis = {"gridcolor": "var(--rule)", "fixedrange": True, "ticklabelstandoff": 6}
    across: dict[str, object] = {
        "title": {"text": "Turn" if plot.turns else "Step", "standoff": 8},
        "range": [0, plot.steps[-1]],
        "tickvals": list(plot.turns) or None,
        "ticktext": [str(turn) for turn in plot.turns.values()] or None,
        "tickangle": 0,
        "unifiedhovertitle": {"text": "Step %{x:d}"},
        "spikecolor": "var(--muted)",
        "spikethickness": 1,
        "zeroline": False,
    }
    if plot.by_turn:
        across |= {
            "title": {"text": "End of turn", "standoff": 8},
            "range": [-0.3, plot.steps[-1] + 0.3],
            "ticktext": [str(turn or "Start") for turn in plot.turns],
            "unifiedhovertitle": {"text": "Turn %{x:d}"},
        }
    up = {
        "rangemode": "tozero",
        "range": [plot.stripes[0].low, plot.stripes[-1].high] if plot.stripes else None,
        "tickvals": [value for value, _ in plot.ticks] or None,
        "ticktext": [text for _, text in plot.ticks] or None,
        "zerolinecolor": "var(--muted)",
    }
    top = 26 + FLAG_HEIGHT * max(_flag_rows(plot)) if plot.flags else 10
    layout = {
        "template": "none",
        "font": {"family": "'Source Sans 3', sans-serif", "size": 14, "color": "var(--ink)"},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 44, "r": 14, "t": top, "b": 48},
        "hovermode": "x unified",
        "hoverdistance": -1,
        "hoverlabel": {"bgcolor": "var(--card)", "bordercolor": "var(--rule)", "namelength": -1},
        "showlegend": False,
        "xaxis": axis | across,
        "yaxis": axis | up,
        "shapes": list(_shapes(plot)),
        "annotations": [each | {"showarrow": False} for each in _annotations(plot)],
    }
    colours = {each.colour for each in plot.series} | {each.colour for each in plot.stripes}
    variables = "; ".join(map(_definition, sorted(colours - {INK})))
    key = [
        (swatch(line._replace(colour=_variable(line.colour)), "var(--card)"), line.label)
        for line in plot.series
        if line.weight != "guide"
    ]
    return PlotlyFigure(plot, str(go.Figure(list(_traces(plot)), layout).to_json()), variables, key)
