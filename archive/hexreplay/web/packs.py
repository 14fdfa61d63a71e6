"""A pack as a whole: its progress, its games, its history and its file."""

import io

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.packs import missing_data
from hexreplay.packs.transfer import export_pack
from hexreplay.schemas.archive import ListedPack, listed_pack
from hexreplay.web.context import archive, form_number
from hexreplay.web.openapi import operation
from hexreplay.web.pack_pages import pack_page, pack_route, pack_url, refused_on
from hexreplay.web.responses import CACHE_FOREVER, download
from hexreplay.web.titles import show as title_page

blueprint = Blueprint("packs", __name__)
GAMES_SHOWN = 12


@blueprint.get("/api/v1/packs")
@operation()
def listing() -> list[ListedPack]:
    """List the packs."""
    return list(map(listed_pack, archive().library.listed_packs()))


@blueprint.get("/pictures/<file>")
def picture(file: str) -> Response:
    data, media_type = archive().library.picture(file)
    return Response(data, mimetype=media_type, headers=CACHE_FOREVER)


@blueprint.post("/titles/<title>/packs")
@refused_on(title_page)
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
        wants=missing_data.find_gaps(titles.title(title, stored.name)),
        games=[(game, archive().view(game.id).header.pack) for game in games[:GAMES_SHOWN]],
        more_games=len(games) > GAMES_SHOWN,
    )


@pack_route(blueprint, "/export")
def export(title: str, pack: str) -> Response:
    data = io.BytesIO()
    export_pack(archive().library, title, pack, data)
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
