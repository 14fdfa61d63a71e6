"""Each page's data, as the command line prints it with ``--json``."""

from flask import Blueprint

from hexreplay.schemas import games
from hexreplay.web.requests import archive, game_and_step, game_view

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.get("/games/<game>")
def position(game: str) -> games.Json:
    return games.stored_position(*game_and_step(game))


@blueprint.get("/games/<game>/units/<path:unit>")
def unit(game: str, unit: str) -> list[games.Json]:
    return games.unit_history(game_view(game), unit)


@blueprint.get("/games/<game>/score")
def score(game: str) -> games.Json:
    return games.timeline(game_view(game))


@blueprint.get("/games/<game>/findings")
def findings(game: str) -> games.Json:
    return games.verdicts(game_view(game), archive().notebook(game))


@blueprint.get("/games/<game>/settings")
def settings(game: str) -> games.Json:
    return games.settings(game_view(game))


@blueprint.get("/titles")
def titles() -> list[games.Json]:
    return games.titles(archive().library)
