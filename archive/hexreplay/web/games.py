"""A game's pages: the replay, its units, its score and the referee's report."""

from collections import Counter
from typing import Any

import msgspec
from flask import Blueprint, Response, render_template, url_for

from hexreplay import reports
from hexreplay.drawing.film import film
from hexreplay.drawing.surfaces import Surface, TitleSurface
from hexreplay.drawing.tracks import draw_track
from hexreplay.drawing.vassal_surface import ModuleSurface
from hexreplay.errors import NotFoundError
from hexreplay.publishing import exports
from hexreplay.views import GameView
from hexreplay.web.requests import game_and_step, game_view
from hexreplay_engine.analysis.history import with_drags_joined

blueprint = Blueprint("games", __name__, url_prefix="/games/<game>")


def _surface(view: GameView) -> Surface:
    if view.typed and view.setting:
        return TitleSurface(view, view.setting)
    return ModuleSurface(
        view, lambda name: url_for("assets.picture", module=view.module_id, name=name)
    )


def game_page(template: str, view: GameView, **context: Any) -> str:
    branch = None if view.line == view.game.main else view.line

    def link(page: str, **values: Any) -> str:
        return url_for(f"games.{page}", game=view.game.id, branch=branch, **values)

    levels = Counter(finding.level for finding in view.review.findings)
    return render_template(
        f"game/{template}.html",
        view=view,
        link=link,
        levels=levels,
        surface=_surface(view),
        **context,
    )


@blueprint.get("")
def replay(game: str) -> str:
    view, step = game_and_step(game)
    return game_page("replay", view, step=step or 0)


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
        sides.setdefault(view.labels.side(piece), []).append(piece)
    return game_page("units", view, board=board, sides=sides)


@blueprint.get("/units/<path:unit>")
def unit(game: str, unit: str) -> str:
    view = game_view(game)
    piece, surface = view.unit(unit), _surface(view)
    moments = with_drags_joined(view.history(piece.id), view.flow.dragged_on)
    track = draw_track(view, surface, piece.id, moments)
    return game_page("unit", view, piece=piece, board=view.board(), moments=moments, track=track)


@blueprint.get("/score")
def score(game: str) -> str:
    view = game_view(game)
    if not view.setting:
        return game_page("score", view)
    from hexreplay.drawing.charts import score_figure  # plotly is slow to import.

    figure = score_figure(view, view.setting.title)
    return game_page("score", view, figure=figure, standing=view.review.standings[-1])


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
