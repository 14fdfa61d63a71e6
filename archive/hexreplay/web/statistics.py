"""What several games come to: players' records, how a scenario has gone, and two games compared."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec.structs import astuple, replace

from hexreplay.errors import RefusedError
from hexreplay.projections.analysis.turn_summary import TurnEnd
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.statistics import comparison, players, scenarios
from hexreplay.projections.statistics.comparison import Comparison
from hexreplay.projections.statistics.players import COLUMNS, ListedPlayer, PlayerRecord
from hexreplay.render.charts import plotly_figures
from hexreplay.render.charts.turn_plots import average_score_plot, comparison_plot
from hexreplay.render.cropping import crop_to_armies
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.render.heat_map import draw_heat
from hexreplay.schemas.archive import ComparedGames
from hexreplay.schemas.tables import Table
from hexreplay.web.context import archive, game_filter, page_and_size, page_number
from hexreplay.web.home import games_table
from hexreplay.web.openapi import PAGING, PLAYED_BY, operation
from hexreplay.web.pages import surface_of
from hexreplay.web.responses import add_page_links, requested_csv

blueprint = Blueprint("statistics", __name__)
PLAYER_ROWS, CARDS = 100, 12


def _page_of_players(number: int, size: int) -> tuple[list[ListedPlayer], bool]:
    """Return a page of players, and whether another follows."""
    found = players.list_players(archive().catalogue, size + 1, (number - 1) * size)
    return found[:size], len(found) > size


@blueprint.get("/players")
def player_list() -> ResponseReturnValue:
    everyone = players.list_players(archive().catalogue) if "csv" in request.args else []
    rows = ((each.name, *each.record.values()) for each in everyone)
    if table := requested_csv("hexreplay", {"players": (("player", *COLUMNS), rows)}):
        return table
    found, has_next = _page_of_players(number := page_number(), PLAYER_ROWS)
    return render_template("archive/players.html", players=found, number=number, has_next=has_next)


@blueprint.get("/players/<name>")
def player(name: str) -> ResponseReturnValue:
    found = players.player_statistics(archive().catalogue, name, game_filter().played_by)
    selection = GameFilter(player=name, played_by=found.played_by)
    sides = ((each.played_with, each.side, *each.record.values()) for each in found.sides)
    opponents = ((each.name, *each.record.values()) for each in found.opponents)
    tables: dict[str, Table] = {
        "sides": (("played_with", "side", *COLUMNS), sides),
        "opponents": (("opponent", *COLUMNS), opponents),
        "games": games_table(selection),
    }
    if table := requested_csv(found.name, tables):
        return table
    page = archive().catalogue.page(selection, page_number(), CARDS)
    return render_template("archive/player.html", player=found, page=page)


@blueprint.get("/api/v1/players")
@operation(PAGING)
def list_players() -> list[ListedPlayer]:
    """List the players."""
    number, size = page_and_size()
    found, has_next = _page_of_players(number, size)
    add_page_links(number, has_next)
    return found


@blueprint.get("/api/v1/players/<name>")
@operation(PLAYED_BY)
def player_record(name: str) -> PlayerRecord:
    """Get a player's record."""
    return players.player_statistics(archive().catalogue, name, game_filter().played_by)


def _scenario_tables(figures: scenarios.ScenarioStatistics) -> dict[str, Table]:
    scores = ((turn.turn, turn.games, *astuple(s)) for turn in figures.turns for s in turn.scores)
    return {
        "results": (("outcome", "winner", "games"), map(astuple, figures.results)),
        "lengths": (("turns", "games", "average_steps"), map(astuple, figures.lengths)),
        "scores": (("turn", "games", "side", "measure", "average", "estimated"), scores),
        "fighting": (("hex", "attacks", "losses"), map(astuple, figures.fighting)),
    }


@blueprint.get("/titles/<title>/<scenario>")
def scenario(title: str, scenario: str) -> ResponseReturnValue:
    catalogue = archive().catalogue
    data, played = scenarios.find_scenario(catalogue, archive().library, title, scenario)
    figures = scenarios.scenario_statistics(catalogue, data, played, game_filter().played_by)
    selection = GameFilter(scenario=f"{data.id}/{played.id}", played_by=figures.played_by)
    tables = _scenario_tables(figures) | {"games": games_table(selection)}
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
def scenario_sums(title: str, scenario: str) -> scenarios.ScenarioStatistics:
    """Get how a scenario's games have gone."""
    data, played = scenarios.find_scenario(archive().catalogue, archive().library, title, scenario)
    return scenarios.scenario_statistics(archive().catalogue, data, played, game_filter().played_by)


def _comparison() -> Comparison:
    if not (a := request.args.get("a")) or not (b := request.args.get("b")):
        raise RefusedError("Name two games to compare, as a and b.")
    return Comparison(archive().view(a), archive().view(b))


def _comparison_table(games: Comparison) -> Table:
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
def compare() -> ResponseReturnValue:
    a, b = request.args.get("a", ""), request.args.get("b", "")
    if not a or not b:
        return _choice_page(a or b)
    games = _comparison()
    if table := requested_csv("comparison", {"turns": _comparison_table(games)}):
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
def compared_turns() -> ComparedGames:
    """Compare two games of one scenario, turn by turn."""
    games = _comparison()
    return ComparedGames(games.views[0].summary, games.views[1].summary, games.pairs)
