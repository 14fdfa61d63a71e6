"""A game's pages: the replay, the referee's report, and the search of its chat and notes."""

from typing import Any

from flask import Blueprint, Response, request

from hexreplay.errors import NotFoundError
from hexreplay.projections.talk import search_talk
from hexreplay.publishing.formats import ExportOptions, export_game
from hexreplay.render.overlays import NAMES, draw_overlay
from hexreplay.render.replay import frame_pages
from hexreplay.render.user_drawings import COLOURS
from hexreplay.schemas import games
from hexreplay.schemas.tables import tabulate
from hexreplay.web.context import (
    archive,
    game_and_step,
    game_view,
    page_of,
    switched_on,
    whole_number,
)
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.responses import csv_download, json_response
from hexreplay_engine.model.pieces import Point

blueprint = Blueprint("games", __name__, url_prefix="/games/<game>")
REMARKS_SHOWN = 200


@blueprint.get("")
def replay(game: str) -> str:
    view, step = game_and_step(game)
    return game_page("replay", view, step=step or 0, overlays=NAMES, colours=COLOURS)


@blueprint.get("/frames.json")
def frames(game: str) -> Response:
    """Return every frame or, with ``near``, the page that holds that step."""
    near = whole_number("near")
    view = game_view(game).seen_by(request.args.get("seen_by", ""))
    about = (view, surface_of(view), None if "bare" in request.args else archive().notebook(game))
    return json_response(frame_pages.frame_page_at(*about, near, request.script_root))


@blueprint.get("/overlays.json")
def overlays(game: str) -> dict[str, Any]:
    view, step = game_and_step(game)
    view = view.seen_by(request.args.get("seen_by", ""))
    surface = surface_of(view)
    since = request.args.get("since", type=int)
    where = (step or 0, request.args.get("map", surface.maps[0]), since)
    wanted = (name for name in NAMES if name in request.args.getlist("show"))
    return {name: draw_overlay(name, view, surface, *where)._asdict() for name in wanted}


@blueprint.get("/hex.json")
def hex_at(game: str) -> dict[str, str | None]:
    """Name the hex at a pixel, since a module's grid is not sent to the browser."""
    view, step = game_and_step(game)
    x, y = (max(-(2**31), min(request.args.get(axis, 0, int), 2**31)) for axis in "xy")
    return {"hex": view.labels.hex(Point(request.args.get("map", ""), x, y), view.board(step))}


@blueprint.get("/findings")
def findings(game: str) -> str:
    view = game_view(game)
    return game_page("findings", view, rolls=games.rolls(view))


@blueprint.get("/findings.csv")
def findings_table(game: str) -> Response:
    view = game_view(game)
    found = games.findings(view, archive().notebook(game))
    table = tabulate("step level rule message accepted file line", found)
    return csv_download(f"{view.summary.name} findings", table)


@blueprint.get("/log.txt")
def log(game: str) -> Response:
    view = game_view(game)
    if not view.grid:
        raise NotFoundError("A VASSAL game has no typed log.")
    file = export_game(archive(), view, "log", ExportOptions(reveal=switched_on("reveal")))
    headers = {"Content-Disposition": f"attachment; filename={view.game.id}.txt"}
    return Response(file.data, mimetype=file.media_type, headers=headers)


@blueprint.get("/talk")
def talk(game: str) -> str:
    view = game_view(game)
    found = search_talk(view, archive().notebook(game), request.args.get("q", "")[:200])
    return game_page("talk", view, page=page_of(found, REMARKS_SHOWN))
