"""Each page's data, as the command line prints it with ``--json``."""

from flask import Blueprint

from hexreplay import reports
from hexreplay.web.requests import archive, game_and_step, game_view

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.get("/games/<game>")
def position(game: str) -> reports.Json:
    return reports.stored_position(*game_and_step(game))


@blueprint.get("/games/<game>/units/<path:unit>")
def unit(game: str, unit: str) -> list[reports.Json]:
    return reports.unit_history(game_view(game), unit)


@blueprint.get("/games/<game>/score")
def score(game: str) -> reports.Json:
    return reports.timeline(game_view(game))


@blueprint.get("/games/<game>/findings")
def findings(game: str) -> reports.Json:
    return reports.verdicts(game_view(game), archive().notebook(game))


@blueprint.get("/games/<game>/settings")
def settings(game: str) -> reports.Json:
    return reports.settings(game_view(game))


@blueprint.get("/titles")
def titles() -> list[reports.Json]:
    return reports.titles(archive().library)
