"""What the pages that list games share: their cards, thumbnails and CSV."""

from collections.abc import Iterable, Sequence

from flask import Blueprint, Response, request, url_for

from hexreplay.projections.catalogue.types import (
    CatalogueEntry,
    GameFilter,
    played_by_kind,
    player_url_name,
)
from hexreplay.projections.summaries import GameSummary
from hexreplay.schemas.tables import Table
from hexreplay.web.context import archive
from hexreplay.web.responses import CACHE_FOREVER, this_page

blueprint = Blueprint("listing", __name__)
blueprint.add_app_template_filter(player_url_name)
blueprint.add_app_template_global(this_page)


def games_table(selection: GameFilter) -> Table:
    """Return the matching games as a table, which is read only if it is downloaded."""

    def rows() -> Iterable[Sequence[object]]:
        for game, *_ in archive().catalogue.entries(selection):
            players = "; ".join(f"{side}: {name}" for side, name in game.players.items())
            yield (
                *(game.id, game.name, game.played_with, players, game.date, ", ".join(game.tags)),
                *(
                    game.result,
                    game.outcome,
                    game.winner,
                    game.turn,
                    game.steps,
                    played_by_kind(game),
                ),
            )

    columns = "id name played_with players date tags result outcome winner turn steps played_by"
    return columns.split(), rows()


@blueprint.app_template_global()
def side_chips(game: GameSummary) -> dict[str, tuple[int, str]]:
    """Return the place in the title's order, and the colour, of each side that has one."""
    colours = archive().library.title(game.title).colours if game.title else {}
    return {side: (at, colours[side]) for at, side in enumerate(game.sides) if side in colours}


@blueprint.app_template_global()
def thumbnail_url(entry: CatalogueEntry, opening: int | None = None) -> str:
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
