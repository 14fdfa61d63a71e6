"""A game's pages: the replay and the referee's report."""

import msgspec
from flask import Blueprint, Response

from hexreplay import reports
from hexreplay.drawing.film import film
from hexreplay.errors import NotFoundError
from hexreplay.publishing import exports
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.requests import game_and_step, game_view

blueprint = Blueprint("games", __name__, url_prefix="/games/<game>")


@blueprint.get("")
def replay(game: str) -> str:
    view, step = game_and_step(game)
    return game_page("replay", view, step=step or 0)


@blueprint.get("/film.json")
def frames(game: str) -> Response:
    view = game_view(game)
    return Response(
        msgspec.json.encode(film(view, surface_of(view)), enc_hook=str.__str__),
        mimetype="application/json",
    )


@blueprint.get("/findings")
def findings(game: str) -> str:
    view = game_view(game)
    return game_page("findings", view, findings=reports.findings(view), rolls=reports.rolls(view))


@blueprint.get("/log.txt")
def log(game: str) -> Response:
    view = game_view(game)
    if not view.typed:
        raise NotFoundError("A VASSAL game has no typed log.")
    headers = {"Content-Disposition": f"attachment; filename={view.game.id}.txt"}
    return Response(exports.as_log(view), mimetype="text/plain", headers=headers)
