"""Two games side by side."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec.structs import replace

from hexreplay.errors import RefusedError
from hexreplay.projections.analysis.turn_summary import TurnEnd
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.statistics import comparison
from hexreplay.projections.statistics.comparison import Comparison
from hexreplay.render.charts import plotly_figures
from hexreplay.render.charts.turn_plots import comparison_plot
from hexreplay.render.cropping import crop_to_armies
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.schemas.archive import ComparedGames
from hexreplay.schemas.tables import Table
from hexreplay.web.context import archive
from hexreplay.web.openapi import operation
from hexreplay.web.pages import surface_of
from hexreplay.web.responses import requested_csv

blueprint = Blueprint("compare", __name__)


def _comparison() -> Comparison:
    if not (a := request.args.get("a")) or not (b := request.args.get("b")):
        raise RefusedError("Name two games to compare, as a and b.")
    return Comparison(archive().view(a), archive().view(b))


def _table(games: Comparison) -> Table:
    rows = []
    for pair in games.pairs:
        for view, end in zip(games.views, (pair.a, pair.b), strict=True):
            if end:
                where = (pair.turn, view.game.id, view.summary.name, end.step)
                figures = (value for value, _ in games.cells(end))
                rows.append((*where, *figures, any(score.estimated for score in end.scores)))
    return ("turn", "game", "name", "step", *games.columns(), "estimated"), rows


def _positions(games: Comparison, ends: list[TurnEnd]) -> list[Markup]:
    """Draw the two positions, cropped alike, so that a hex is in the same place in each."""
    drawn = [(view, surface_of(view)) for view in games.views]
    figures = [
        crop_to_armies(view, surface, Figure(view.game.step_id(end.step), marks=False))
        for (view, surface), end in zip(drawn, ends, strict=True)
    ]
    one, other = figures
    if one.crop and other.crop and one.map == other.map:
        crops = (one.crop, other.crop)
        left, top = (min(crop[axis] for crop in crops) for axis in (0, 1))
        right, bottom = (max(crop[axis] + crop[axis + 2] for crop in crops) for axis in (0, 1))
        figures = [replace(each, crop=(left, top, right - left, bottom - top)) for each in figures]
    return [diagram_scene(*each, figure).svg() for each, figure in zip(drawn, figures, strict=True)]


def _choice_page(game: str) -> str:
    first = archive().view(game).summary if game else None
    among = comparison.same_scenario_filter(first) if first else GameFilter()
    choices = comparison.comparable_games(archive().catalogue, among)
    return render_template("archive/choose.html", first=first, choices=choices)


@blueprint.get("/compare")
def show() -> ResponseReturnValue:
    a, b = request.args.get("a", ""), request.args.get("b", "")
    if not a or not b:
        return _choice_page(a or b)
    games = _comparison()
    if table := requested_csv("comparison", {"turns": _table(games)}):
        return table
    turn = games.turn(request.args.get("turn", ""))
    return render_template(
        "archive/compare.html",
        both=games,
        turn=turn,
        ends=games.shown(turn),
        positions=_positions(games, games.shown(turn)),
        chart=plotly_figures.figure(comparison_plot(games, turn)),
    )


@blueprint.get("/api/v1/compare")
@operation({"a": str, "b": str})
def turns() -> ComparedGames:
    """Compare two games of one scenario, turn by turn."""
    games = _comparison()
    return ComparedGames(games.views[0].summary, games.views[1].summary, games.pairs)
