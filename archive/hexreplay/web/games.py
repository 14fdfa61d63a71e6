"""A game's pages: the replay, its units, its score and the referee's report."""

from collections import Counter
from typing import Any

import msgspec
from flask import Blueprint, Response, render_template, url_for

from hexreplay import reports
from hexreplay.drawing.film import film
from hexreplay.drawing.surfaces import Surface, surface_of
from hexreplay.drawing.tracks import draw_track
from hexreplay.errors import NotFoundError
from hexreplay.publishing import exports
from hexreplay.views import GameView
from hexreplay.web.requests import game_and_step, game_view
from hexreplay_engine.analysis.history import history

blueprint = Blueprint("games", __name__, url_prefix="/games/<game>")


def _surface(view: GameView) -> Surface:
    return surface_of(
        view, lambda name: url_for("assets.picture", module=view.module_id, name=name)
    )


def _page(template: str, view: GameView, **context: Any) -> str:
    branch = None if view.line == view.game.main else view.line

    def link(page: str, **values: Any) -> str:
        return url_for(f"games.{page}", game=view.game.id, branch=branch, **values)

    levels = Counter(finding.level for finding in view.review.findings)
    return render_template(f"game/{template}.html", view=view, link=link, levels=levels, **context)


@blueprint.get("")
def replay(game: str) -> str:
    view, step = game_and_step(game)
    return _page("replay", view, step=step or 0, surface=_surface(view))


@blueprint.get("/film.json")
def frames(game: str) -> Response:
    view = game_view(game)
    return Response(
        msgspec.json.encode(film(view, _surface(view)), enc_hook=str.__str__),
        mimetype="application/json",
    )


@blueprint.get("/units")
def units(game: str) -> str:
    view = game_view(game)
    board = view.board()
    sides: dict[str, list[Any]] = {
        side: [] for side in (view.setting.title.sides if view.setting else ())
    }
    for piece in board.pieces.values():
        sides.setdefault(piece.side, []).append(piece)
    return _page("units", view, board=board, sides=sides, surface=_surface(view))


@blueprint.get("/units/<path:unit>")
def unit(game: str, unit: str) -> str:
    view = game_view(game)
    piece, surface = view.unit(unit), _surface(view)
    moments = list(history(view.steps, piece.id, view.labels))
    track = draw_track(view, surface, piece.id, moments)
    return _page(
        "unit", view, piece=piece, board=view.board(), moments=moments, track=track, surface=surface
    )


@blueprint.get("/score")
def score(game: str) -> str:
    view = game_view(game)
    if not view.setting:
        return _page("score", view)
    from hexreplay.drawing.charts import score_figure  # plotly is slow to import.

    figure = score_figure(view, view.setting.title)
    return _page("score", view, figure=figure, standing=view.review.standings[-1])


@blueprint.get("/findings")
def findings(game: str) -> str:
    view = game_view(game)
    return _page("findings", view, findings=reports.findings(view))


@blueprint.get("/log.txt")
def log(game: str) -> Response:
    view = game_view(game)
    if not view.setting:
        raise NotFoundError("A VASSAL game has no typed log.")
    headers = {"Content-Disposition": f"attachment; filename={view.game.id}.txt"}
    return Response(exports.as_log(view), mimetype="text/plain", headers=headers)
