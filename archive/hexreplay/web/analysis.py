"""The pages of a game's score and luck, and its analysis as CSV."""

from collections.abc import Callable

from flask import Blueprint, Response, request

from hexreplay.projections.analysis import luck, measures, turning_points
from hexreplay.projections.analysis.turn_summary import turn_ends
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.charts import series
from hexreplay.schemas import games, tables
from hexreplay.web.context import game_view
from hexreplay.web.pages import game_page
from hexreplay.web.responses import csv_download
from hexreplay_engine.analysis.score_changes import held_point_changes

blueprint = Blueprint("analysis", __name__)


def _chart(view: InterpretedLine, plot: Callable[[InterpretedLine], series.Plot | None]) -> object:
    from hexreplay.render.charts.plotly_figures import figure  # plotly is slow to import.

    return view.remembered(plot, lambda: figure(plot(view)))


@blueprint.get("/games/<game>/score")
def show_score(game: str) -> str:
    view = game_view(game)
    return game_page(
        "score",
        view,
        standing=view.review.standings[-1] if view.review.standings else None,
        held=held_point_changes(view.review.standings),
        victory=measures.levels(view),
        turning_points=turning_points.turning_points(view),
        turns=measures.game_stats(view).turns,
        score_chart=_chart(view, series.score_plot),
        levels_chart=_chart(view, series.levels_plot),
        losses_chart=None if view.review.standings else _chart(view, series.losses_plot),
        ends=turn_ends(view),
        reductions=measures.game_stats(view).reductions,
        strength_chart=_chart(view, series.strength_plot),
    )


@blueprint.get("/games/<game>/luck")
def show_luck(game: str) -> str:
    view = game_view(game)
    return game_page(
        "luck",
        view,
        luck=luck.luck_of(view),
        words=luck,
        undone=games.rolls(view).undone,
        combat_chart=_chart(view, series.combat_luck_plot),
        dice_chart=_chart(view, series.dice_plot),
    )


@blueprint.get("/games/<game>/tables/<table>.csv")
def table(game: str, table: str) -> Response:
    view = game_view(game)
    subject = tables.Subject(*(request.args.get(name, "") for name in tables.Subject._fields))
    name = f"{view.summary.name[:40]} {table} {subject.unit or subject.hex}"
    return csv_download(name, tables.table(view, table, subject))
