"""The page of a game's score."""

from flask import Blueprint

from hexreplay.projections.analysis import measures, turning_points
from hexreplay.render.charts import series
from hexreplay.web.pages import game_page
from hexreplay.web.requests import game_view
from hexreplay_engine.analysis.score_changes import held_point_changes

blueprint = Blueprint("score", __name__)


@blueprint.get("/games/<game>/score")
def show(game: str) -> str:
    from hexreplay.render.charts.plotly_figures import figure  # plotly is slow to import.

    view = game_view(game)
    return game_page(
        "score",
        view,
        standing=view.review.standings[-1] if view.setup else None,
        held=held_point_changes(view.review.standings),
        victory=measures.levels(view),
        turning_points=turning_points.turning_points(view),
        turns=measures.chronicle(view).turns,
        score_chart=figure(series.score_plot(view)),
        levels_chart=figure(series.levels_plot(view)),
        strength_chart=figure(series.strength_plot(view)),
    )
