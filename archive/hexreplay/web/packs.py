"""What a pack's pages share, and the pack as a whole: its progress, games, history and file."""

import io
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar

from flask import Blueprint, Response, render_template, url_for

from hexreplay.packs import missing_data
from hexreplay.packs.transfer import export_pack
from hexreplay.schemas.archive import ListedPack, listed_pack
from hexreplay.store.packs import StoredPack
from hexreplay.web.context import archive, form_number
from hexreplay.web.openapi import operation
from hexreplay.web.responses import CACHE_FOREVER, download, see_other

blueprint = Blueprint("packs", __name__)
GAMES_SHOWN = 12
_View = TypeVar("_View", bound=Callable[..., Any])


def pack_route(blueprint: Blueprint, path: str, method: str = "GET") -> Callable[[_View], _View]:
    """Route a view both under a pack, and under a custom title, whose pack has no name.

    The view is given the stored pack.
    """

    def register(view: _View) -> _View:
        @wraps(view)
        def found(title: str, pack: str, **others: str) -> Any:
            return view(pack=archive().library.stored(title, pack), **others)

        own = f"/titles/<title>/edit{path}"
        blueprint.add_url_rule(own, None, found, methods=[method], defaults={"pack": ""})
        blueprint.add_url_rule(f"/titles/<title>/packs/<pack>{path}", None, found, methods=[method])
        return view

    return register


def see_pack(page: str, pack: StoredPack, **more: Any) -> Response:
    return see_other(page, title=pack.title, pack=pack.name, **more)


def pack_page(template: str, pack: StoredPack, **context: Any) -> str:
    """Render one of a pack's pages. Its ``here(endpoint)`` links to another of them."""
    return render_template(
        f"packs/{template}.html",
        pack=pack,
        title=archive().library.title_with(pack),
        here=partial(url_for, title=pack.title, pack=pack.name),
        **context,
    )


@blueprint.get("/api/v1/packs")
@operation()
def listing() -> list[ListedPack]:
    """List the packs."""
    return list(map(listed_pack, archive().library.listed_packs()))


@blueprint.get("/pictures/<file>")
def picture(file: str) -> Response:
    data, media_type = archive().library.picture(file)
    return Response(data, mimetype=media_type, headers=CACHE_FOREVER)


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
