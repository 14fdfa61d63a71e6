"""A scenario's page: how its games have gone."""

import msgspec
from flask import Blueprint, Response, jsonify, render_template
from flask.typing import ResponseReturnValue

from hexreplay.projections.catalogue.selection import GameFilter
from hexreplay.projections.statistics.scenarios import (
    ScenarioFigures,
    scenario_figures,
    scenario_of,
)
from hexreplay.render.charts import plotly_figures
from hexreplay.render.charts.turn_plots import average_score_plot
from hexreplay.render.heat_map import draw_heat
from hexreplay.web import listing
from hexreplay.web.requests import archive

blueprint = Blueprint("scenarios", __name__)

CARDS = 12


def _tables(figures: ScenarioFigures) -> dict[str, listing.Table]:
    scores = (
        (turn.turn, turn.games, *msgspec.structs.astuple(score))
        for turn in figures.turns
        for score in turn.scores
    )
    as_row = msgspec.structs.astuple
    return {
        "results": (("outcome", "winner", "games"), map(as_row, figures.results)),
        "lengths": (("turns", "games", "average_steps"), map(as_row, figures.lengths)),
        "scores": (("turn", "games", "side", "measure", "average", "estimated"), scores),
        "fighting": (("hex", "attacks", "losses"), map(as_row, figures.fighting)),
    }


@blueprint.get("/titles/<title>/<scenario>")
def show(title: str, scenario: str) -> ResponseReturnValue:
    data, played = scenario_of(archive().catalogue, archive().library, title, scenario)
    figures = scenario_figures(
        archive().catalogue, data, played, listing.selection_asked().played_by
    )
    selection = GameFilter(scenario=f"{data.id}/{played.id}", played_by=figures.played_by)
    tables = _tables(figures) | {"games": listing.games_table(selection)}
    if table := listing.table_asked(f"{data.name} {played.name}", tables):
        return table
    heat = {spot.hex: spot.attacks + spot.losses for spot in figures.fighting}
    return render_template(
        "archive/scenario.html",
        title=data,
        scenario=played,
        figures=figures,
        page=archive().catalogue.page(selection, listing.number_asked("page"), CARDS),
        chart=plotly_figures.figure(average_score_plot(data, figures)),
        heat=heat and draw_heat(data, played, heat, "The map, shaded where the fighting has been"),
    )


@blueprint.get("/api/v1/titles/<title>/<scenario>")
def sums(title: str, scenario: str) -> Response:
    data, played = scenario_of(archive().catalogue, archive().library, title, scenario)
    figures = scenario_figures(
        archive().catalogue, data, played, listing.selection_asked().played_by
    )
    return jsonify(msgspec.to_builtins(figures))
