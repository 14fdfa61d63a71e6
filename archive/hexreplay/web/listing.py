"""What the pages that list games share: their cards, thumbnails and CSV."""

from collections.abc import Iterator

from flask import Blueprint, Response, request, url_for
from msgspec.structs import asdict

from hexreplay.projections.catalogue import types
from hexreplay.projections.summaries import GameSummary
from hexreplay.schemas.tables import Table, tabulate
from hexreplay.web.context import archive
from hexreplay.web.responses import CACHE_FOREVER, this_page

blueprint = Blueprint("listing", __name__)
blueprint.add_app_template_filter(types.player_url_name)
blueprint.add_app_template_global(this_page)


def games_table(selection: types.GameFilter) -> Table:
    """Return the matching games as a table, which is read only if it is downloaded."""

    def records() -> Iterator[dict[str, object]]:
        for game, *_ in archive().catalogue.entries(selection):
            yield asdict(game) | {
                "played_with": game.played_with,
                "players": [f"{side}: {name}" for side, name in game.players.items()],
                "tags": ", ".join(game.tags),
                "played_by": types.played_by_kind(game),
            }

    columns = "id name played_with players date tags result outcome winner turn steps played_by"
    return tabulate(columns, records())


@blueprint.app_template_global()
def side_chips(game: GameSummary) -> dict[str, tuple[int, str]]:
    """Return the place in the title's order, and the colour, of each side that has one."""
    colours = archive().library.title(game.title).colours if game.title else {}
    return {side: (at, colours[side]) for at, side in enumerate(game.sides) if side in colours}


@blueprint.app_template_global()
def thumbnail_url(entry: types.CatalogueEntry, opening: int | None = None) -> str:
    return url_for("listing.thumbnail", game=entry.summary.id, opening=opening, v=entry.stamp)


@blueprint.get("/games/<game>/thumbnail.webp")
def thumbnail(game: str) -> Response:
    entry = archive().catalogue.entry(game)
    picture = archive().thumbnail(entry, "opening" in request.args)
    response = Response(picture, mimetype="image/webp")
    if request.args.get("v") == entry.stamp:
        response.headers.update(CACHE_FOREVER)
    response.set_etag(entry.stamp)
    response.make_conditional(request)
    return response
