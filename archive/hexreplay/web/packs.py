"""A pack as a whole: its progress, its games, its history and its file."""

import io

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from hexreplay.packs import missing_data
from hexreplay.packs.transfer import export_pack
from hexreplay.schemas.archive import ListedPack, listed_pack
from hexreplay.store.packs import StoredPack
from hexreplay.web.context import archive, form_number
from hexreplay.web.errors import refused_on
from hexreplay.web.openapi import operation
from hexreplay.web.pack_pages import pack_page, pack_route, see_pack
from hexreplay.web.responses import CACHE_FOREVER, download, see_other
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
    return see_pack("packs.show", pack)


@pack_route(blueprint, "")
def show(pack: StoredPack) -> str:
    games = [game for game in archive().catalogue.search(pack.title) if game.title == pack.title]
    return pack_page(
        "overview",
        pack,
        gaps=missing_data.find_gaps(archive().library.title_with(pack)),
        games=[(game, archive().view(game.id).header.pack) for game in games[:GAMES_SHOWN]],
        more_games=len(games) > GAMES_SHOWN,
    )


@pack_route(blueprint, "/export")
def export(pack: StoredPack) -> Response:
    export_pack(archive().library, pack.title, pack.name, data := io.BytesIO())
    return download(data.getvalue(), f"{pack.title} {pack.name}", "zip", "application/zip")


@pack_route(blueprint, "/restore", "POST")
def restore(pack: StoredPack) -> Response:
    archive().library.restore(pack, form_number("version"), form_number("to"))
    return see_pack(".show", pack, news="restored")


@pack_route(blueprint, "/remove", "POST")
def remove(pack: StoredPack) -> Response:
    archive().library.remove(pack)
    return see_other("titles.show", title=pack.title) if pack.name else see_other("titles.index")
