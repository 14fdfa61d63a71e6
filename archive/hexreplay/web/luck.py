"""The page of a game's luck."""

from flask import Blueprint

from hexreplay.projections.analysis import luck
from hexreplay.render.charts import series
from hexreplay.schemas import games
from hexreplay.web.pages import game_page
from hexreplay.web.requests import game_view

blueprint = Blueprint("luck", __name__)


@blueprint.get("/games/<game>/luck")
def show(game: str) -> str:
    from hexreplay.render.charts.plotly_figures import figure  # plotly is slow to import.

    view = game_view(game)
    return game_page(
        "luck",
        view,
        luck=luck.luck_of(view),
        words=luck,
        undone=games.rolls(view)["undone"],
        combat_chart=figure(series.combat_luck_plot(view)),
        dice_chart=figure(series.dice_plot(view)),
    )
