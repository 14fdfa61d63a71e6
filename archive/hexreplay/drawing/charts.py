"""The victory point timeline, as a plotly figure."""

from collections.abc import Iterator
from typing import Any

from plotly import graph_objects as go

from hexreplay.drawing.counters import ink_on
from hexreplay.drawing.svg import INK
from hexreplay.views import GameView
from hexreplay_engine.data.titles import Title

GOAL_COLOURS = ("#a52a22", "#2b5d9b", "#1d6b52")
RULING = "#e6dfcc"


def line_colour(colour: str) -> str:
    """A counter's colour, darkened if it is too pale to be a line on paper."""
    share = 0.68 if ink_on(colour) == INK else 1
    return "#" + "".join(f"{round(int(colour[at : at + 2], 16) * share):02x}" for at in (1, 3, 5))


def _series(name: str, values: list[int], colour: str, dash: str, width: float) -> Any:
    return go.Scatter(
        x=list(range(len(values))),
        y=values,
        name=name,
        mode="lines",
        line={"color": colour, "dash": dash, "width": width, "shape": "hv"},
        hovertemplate="%{y}",
    )


def _points(view: GameView, title: Title) -> Iterator[Any]:
    standings = view.review.standings
    for side in title.sides:
        colour = line_colour(title.colours[side])
        earned = [each.earned(side) for each in standings]
        total = [each.if_ended(side) for each in standings]
        unsure = any(
            p.estimated for p in standings[-1].points if p.side == side and p.step is not None
        )
        name = f"{side} earned" + " (estimate)" * unsure
        yield _series(name, earned, colour, "longdash" if unsure else "solid", 3)
        if total != earned:
            estimated = any(each.estimated(side) for each in standings)
            name = f"{side} if it ended here" + " (estimate)" * estimated
            yield _series(name, total, colour, "dot" if estimated else "solid", 1.8)


def _goals(view: GameView) -> Iterator[Any]:
    histories = zip(*(each.goals for each in view.review.standings), strict=True)
    for goals, colour in zip(histories, GOAL_COLOURS, strict=False):
        goal = goals[-1]
        name = goal.name + " (estimate)" * goal.estimated
        yield _series(
            name, [each.value for each in goals], colour, "dot" if goal.estimated else "solid", 3
        )
        target = _series(
            f"Target: {goal.name}", [each.target for each in goals], colour, "solid", 1
        )
        yield target.update(showlegend=False, opacity=0.6)


def score_figure(view: GameView, title: Title) -> str:
    """As JSON that is safe inside a script element."""
    turns: dict[int, int] = {}
    for number, turn in enumerate(view.review.turns):
        turns.setdefault(turn, number)
    turns.pop(0, None)
    by_goals = bool(view.review.standings[-1].goals)
    figure = go.Figure(list(_goals(view) if by_goals else _points(view, title)))
    figure.update_layout(
        template="none",
        font={"family": "'Source Sans 3', sans-serif", "size": 14, "color": INK},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        margin={"l": 48, "r": 12, "t": 8, "b": 44},
        hovermode="x unified",
        hoverlabel={"bgcolor": "#fffdf6", "namelength": -1},
        legend={"orientation": "h", "x": 0, "y": 1.03, "yanchor": "bottom"},
        xaxis={
            "title": {"text": "Turn"},
            "tickvals": list(turns.values()),
            "ticktext": [str(turn) for turn in turns],
            "unifiedhovertitle": {"text": "Step %{x:d}"},
            "gridcolor": RULING,
            "zeroline": False,
            "ticklabelstandoff": 6,
            "fixedrange": True,
        },
        yaxis={
            "title": {"text": "Units" if by_goals else "Victory points"},
            "rangemode": "tozero",
            "ticklabelstandoff": 6,
            "gridcolor": RULING,
            "zerolinecolor": RULING,
            "fixedrange": True,
        },
    )
    return str(figure.to_json())
