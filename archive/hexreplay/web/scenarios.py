"""A scenario's page: how its games have gone."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from msgspec.structs import astuple

from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.statistics import scenarios
from hexreplay.render.charts import plotly_figures
from hexreplay.render.charts.turn_plots import average_score_plot
from hexreplay.render.heat_map import draw_heat
from hexreplay.schemas.tables import Table
from hexreplay.web.context import archive, game_filter, page_number
from hexreplay.web.home import games_table
from hexreplay.web.openapi import PLAYED_BY, operation
from hexreplay.web.responses import requested_csv

blueprint = Blueprint("scenarios", __name__)

CARDS = 12


def _tables(figures: scenarios.ScenarioStatistics) -> dict[str, Table]:
    scores = ((turn.turn, turn.games, *astuple(s)) for turn in figures.turns for s in turn.scores)
    return {
        "results": (("outcome", "winner", "games"), map(astuple, figures.results)),
        "lengths": (("turns", "games", "average_steps"), map(astuple, figures.lengths)),
        "scores": (("turn", "games", "side", "measure", "average", "estimated"), scores),
        "fighting": (("hex", "attacks", "losses"), map(astuple, figures.fighting)),
    }


@blueprint.get("/titles/<title>/<scenario>")
def show(title: str, scenario: str) -> ResponseReturnValue:
    catalogue = archive().catalogue
    data, played = scenarios.find_scenario(catalogue, archive().library, title, scenario)
    figures = scenarios.scenario_statistics(catalogue, data, played, game_filter().played_by)
    selection = GameFilter(scenario=f"{data.id}/{played.id}", played_by=figures.played_by)
    tables = _tables(figures) | {"games": games_table(selection)}
    if table := requested_csv(f"{data.name} {played.name}", tables):
        return table
    heat = {spot.hex: spot.attacks + spot.losses for spot in figures.fighting}
    return render_template(
        "archive/scenario.html",
        title=data,
        scenario=played,
        figures=figures,
        page=catalogue.page(selection, page_number(), CARDS),
        chart=plotly_figures.figure(average_score_plot(data, figures)),
        heat=heat and draw_heat(data, played, heat, "The map, shaded where the fighting has been"),
    )


@blueprint.get("/api/v1/titles/<title>/<scenario>")
@operation(PLAYED_BY)
def sums(title: str, scenario: str) -> scenarios.ScenarioStatistics:
    """Get how a scenario's games have gone."""
    data, played = scenarios.find_scenario(archive().catalogue, archive().library, title, scenario)
    return scenarios.scenario_statistics(archive().catalogue, data, played, game_filter().played_by)
