"""A pack as a whole: its progress, its games, its history and its file."""

import io
from typing import Any

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.packs import progress
from hexreplay.packs.transfer import export_file
from hexreplay.web.downloads import download
from hexreplay.web.pack_pages import form_number, pack_page, pack_route, pack_url
from hexreplay.web.requests import archive

blueprint = Blueprint("packs", __name__)
GAMES_SHOWN = 12


@blueprint.get("/api/v1/packs")
def listing() -> list[dict[str, Any]]:
    return progress.listing(archive().library)


@blueprint.get("/pictures/<file>")
def picture(file: str) -> Response:
    data, media_type = archive().library.picture(file)
    forever = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(data, mimetype=media_type, headers=forever)


@blueprint.post("/titles/<title>/packs")
def begin(title: str) -> ResponseReturnValue:
    pack = archive().library.begin(title, request.form.get("name", ""), {}, "Began the pack")
    return redirect(pack_url("packs.show", pack), 303)


@pack_route(blueprint, "")
def show(title: str, pack: str) -> str:
    titles = archive().library
    stored = titles.stored(title, pack)
    games = [game for game in archive().catalogue.search(title) if game.title == title]
    return pack_page(
        "overview",
        stored,
        wants=progress.missing_data(titles.title(title, stored.name)),
        games=[(game, archive().view(game.id).header.pack) for game in games[:GAMES_SHOWN]],
        more_games=len(games) > GAMES_SHOWN,
    )


@pack_route(blueprint, "/export")
def export(title: str, pack: str) -> Response:
    data = io.BytesIO()
    export_file(archive().library, title, pack, data)
    return download(data.getvalue(), f"{title} {pack}", "zip", "application/zip")


@pack_route(blueprint, "/restore", "POST")
def restore(title: str, pack: str) -> ResponseReturnValue:
    titles = archive().library
    stored = titles.restore(titles.stored(title, pack), form_number("version"), form_number("to"))
    return redirect(pack_url("packs.show", stored, news="restored"), 303)


@pack_route(blueprint, "/remove", "POST")
def remove(title: str, pack: str) -> ResponseReturnValue:
    archive().library.remove(archive().library.stored(title, pack))
    return redirect(url_for("titles.show", title=title) if pack else url_for("titles.index"), 303)
