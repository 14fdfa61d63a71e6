"""The page of a game's score."""

from flask import Blueprint

from hexreplay.web.pages import game_page
from hexreplay.web.requests import game_view

blueprint = Blueprint("score", __name__)


@blueprint.get("/games/<game>/score")
def show(game: str) -> str:
    view = game_view(game)
    if not view.setting:
        return game_page("score", view)
    from hexreplay.drawing.charts import score_figure  # plotly is slow to import.

    figure = score_figure(view, view.setting.title)
    return game_page("score", view, figure=figure, standing=view.review.standings[-1])
