"""The API's routes that read one line of a game. The others lie beside their pages."""

from flask import Blueprint, request

from hexreplay.schemas import analysis, games
from hexreplay.web.context import archive, game_and_step, game_view
from hexreplay.web.openapi import BRANCH, STEP, operation

blueprint = Blueprint("api", __name__, url_prefix="/api/v1/games/<game>")


@blueprint.get("")
@operation(STEP)
def position(game: str) -> games.StoredPosition:
    """Get the board at a step, by default the last."""
    return games.stored_position(*game_and_step(game))


@blueprint.get("/units")
@operation(BRANCH)
def units(game: str) -> list[analysis.UnitReport]:
    """List every unit, with what it did."""
    return analysis.units(game_view(game))


@blueprint.get("/units/<path:unit>")
@operation(BRANCH)
def unit_history(game: str, unit: str) -> list[games.UnitEvent]:
    """List what happened to a unit."""
    return games.unit_history(game_view(game), unit)


@blueprint.get("/hexes/<path:hex>")
@operation(BRANCH | {"map": str})
def hex_history(game: str, hex: str) -> analysis.HexReport:
    """Get who stood in a hex, and what happened there."""
    return analysis.hex_history(game_view(game), hex, request.args.get("map", ""))


@blueprint.get("/score")
@operation(BRANCH)
def score(game: str) -> games.ScoreTimeline:
    """Get the score through the game, and its ledger."""
    return games.timeline(game_view(game))


@blueprint.get("/course")
@operation(BRANCH)
def course(game: str) -> analysis.Course:
    """Get the turning points, strengths and losses."""
    return analysis.course(game_view(game))


@blueprint.get("/luck")
@operation(BRANCH)
def luck(game: str) -> analysis.LuckReport:
    """Get the dice and the luck."""
    return analysis.stats(game_view(game))


@blueprint.get("/findings")
@operation(BRANCH)
def findings(game: str) -> games.RefereeReport:
    """Get the referee's report."""
    return games.verdicts(game_view(game), archive().notebook(game))


@blueprint.get("/settings")
@operation(BRANCH)
def settings(game: str) -> games.VassalSettings:
    """Get a VASSAL game's dead piles, hex numbers and title."""
    return games.settings(game_view(game))
