"""What the pages that list games share: their arguments, paging, tables and cards."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, jsonify, request, url_for

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.catalogue.selection import (
    CatalogueEntry,
    GameFilter,
    kind_of,
    player_address,
)
from hexreplay.projections.summaries import GameSummary
from hexreplay.web.downloads import csv_download
from hexreplay.web.requests import archive
from hexreplay_engine.problems import quoted, unknown_word

blueprint = Blueprint("listing", __name__)
blueprint.add_app_template_filter(player_address)

YEAR = 365 * 24 * 60 * 60
API_PAGE, LARGEST_API_PAGE = 100, 1000

Table = tuple[Sequence[str], Iterable[Sequence[object]]]


def filters_asked() -> dict[str, Any]:
    """The fields of a selection, not yet checked."""
    texts = {name: request.args.get(name, "").strip() for name in GameFilter.__struct_fields__}
    return texts | {"withdrawn": texts["withdrawn"].lower() not in ("", "0", "false", "no")}


def selection_asked() -> GameFilter:
    return GameFilter(**filters_asked())


def number_asked(name: str, default: int = 1, most: int = 999_999) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch(r"[0-9]{1,6}", text) or not 1 <= int(text) <= most:
        raise RefusedError(
            f"{quoted(text)} will not do as {name}. Give a number from 1 to {most:,}."
        )
    return int(text)


def api_page_asked() -> tuple[int, int]:
    return number_asked("page"), number_asked("per_page", API_PAGE, LARGEST_API_PAGE)


@blueprint.app_template_global()
def this_page(**changes: object) -> str:
    """The address that was asked for, with other arguments. It starts again from page 1."""
    arguments = request.args.to_dict() | {"page": None} | changes
    path = url_for(request.endpoint or "", **(request.view_args or {}))
    query = urlencode({name: value for name, value in arguments.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def paged_json(items: object, number: int, has_next: bool) -> Response:
    response = jsonify(msgspec.to_builtins(items))
    pages = {"prev": number - 1, "next": has_next and number + 1}
    if links := [f'<{this_page(page=page)}>; rel="{rel}"' for rel, page in pages.items() if page]:
        response.headers["Link"] = ", ".join(links)
    return response


def table_asked(name: str, tables: Mapping[str, Table]) -> Response | None:
    """``?csv=TABLE`` turns a page into one of its tables."""
    if (asked := request.args.get("csv")) is None:
        return None
    if asked not in tables:
        raise NotFoundError(str(unknown_word("a table of this page", asked, tables)))
    return csv_download(f"{name} {asked}", *tables[asked])


def games_table(selection: GameFilter) -> Table:
    def rows() -> Iterable[Sequence[object]]:
        for game, *_ in archive().catalogue.entries(selection):
            players = "; ".join(f"{side}: {name}" for side, name in game.players.items())
            yield (
                *(game.id, game.name, game.played_with, players, game.date, ", ".join(game.tags)),
                *(game.result, game.outcome, game.winner, game.turn, game.steps, kind_of(game)),
            )

    columns = "id name played_with players date tags result outcome winner turn steps played_by"
    return columns.split(), rows()


@blueprint.app_template_global()
def side_chips(game: GameSummary) -> dict[str, tuple[int, str]]:
    """The place and the colour of each side that has one."""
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
    lasts = f"max-age={YEAR}, immutable" if request.args.get("v") == entry.stamp else "no-cache"
    response.headers["Cache-Control"] = f"private, {lasts}"
    response.set_etag(entry.stamp)
    response.make_conditional(request)
    return response
