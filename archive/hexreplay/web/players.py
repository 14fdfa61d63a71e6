"""The list of players, and each one's record."""

from collections.abc import Iterator

import msgspec
from flask import Blueprint, Response, jsonify, render_template
from flask.typing import ResponseReturnValue

from hexreplay.projections.catalogue.selection import GameFilter
from hexreplay.projections.statistics.players import COLUMNS, Named, player, players
from hexreplay.web import listing
from hexreplay.web.requests import archive

blueprint = Blueprint("players", __name__)

ROWS = 100
CARDS = 12


def _some(number: int, size: int) -> tuple[list[Named], bool]:
    """A page of players, and whether another follows."""
    found = players(archive().catalogue, size + 1, (number - 1) * size)
    return found[:size], len(found) > size


@blueprint.get("/players")
def index() -> ResponseReturnValue:
    def rows() -> Iterator[tuple[object, ...]]:
        yield from ((each.name, *each.record.values()) for each in players(archive().catalogue))

    if table := listing.table_asked("hexreplay", {"players": (("player", *COLUMNS), rows())}):
        return table
    found, has_next = _some(number := listing.number_asked("page"), ROWS)
    return render_template("archive/players.html", players=found, number=number, has_next=has_next)


@blueprint.get("/players/<name>")
def show(name: str) -> ResponseReturnValue:
    found = player(archive().catalogue, name, listing.selection_asked().played_by)
    selection = GameFilter(player=name, played_by=found.played_by)
    tables: dict[str, listing.Table] = {
        "sides": (
            ("played_with", "side", *COLUMNS),
            ((each.played_with, each.side, *each.record.values()) for each in found.sides),
        ),
        "opponents": (
            ("opponent", *COLUMNS),
            ((each.name, *each.record.values()) for each in found.opponents),
        ),
        "games": listing.games_table(selection),
    }
    if table := listing.table_asked(found.name, tables):
        return table
    page = archive().catalogue.page(selection, listing.number_asked("page"), CARDS)
    return render_template("archive/player.html", player=found, page=page)


@blueprint.get("/api/v1/players")
def everyone() -> Response:
    number, size = listing.api_page_asked()
    found, has_next = _some(number, size)
    return listing.paged_json(found, number, has_next)


@blueprint.get("/api/v1/players/<name>")
def record(name: str) -> Response:
    return jsonify(
        msgspec.to_builtins(player(archive().catalogue, name, listing.selection_asked().played_by))
    )
