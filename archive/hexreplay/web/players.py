"""The list of players, and each one's record."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.statistics import players
from hexreplay.projections.statistics.players import COLUMNS, ListedPlayer, PlayerRecord
from hexreplay.schemas.tables import Table
from hexreplay.web.context import archive, game_filter, page_and_size, page_number
from hexreplay.web.home import games_table
from hexreplay.web.openapi import PAGING, PLAYED_BY, operation
from hexreplay.web.responses import add_page_links, requested_csv

blueprint = Blueprint("players", __name__)

ROWS = 100
CARDS = 12


def _page_of_players(number: int, size: int) -> tuple[list[ListedPlayer], bool]:
    """Return a page of players, and whether another follows."""
    found = players.list_players(archive().catalogue, size + 1, (number - 1) * size)
    return found[:size], len(found) > size


@blueprint.get("/players")
def index() -> ResponseReturnValue:
    everyone = players.list_players(archive().catalogue) if "csv" in request.args else []
    rows = ((each.name, *each.record.values()) for each in everyone)
    if table := requested_csv("hexreplay", {"players": (("player", *COLUMNS), rows)}):
        return table
    found, has_next = _page_of_players(number := page_number(), ROWS)
    return render_template("archive/players.html", players=found, number=number, has_next=has_next)


@blueprint.get("/players/<name>")
def show(name: str) -> ResponseReturnValue:
    found = players.player_statistics(archive().catalogue, name, game_filter().played_by)
    selection = GameFilter(player=name, played_by=found.played_by)
    sides = ((each.played_with, each.side, *each.record.values()) for each in found.sides)
    opponents = ((each.name, *each.record.values()) for each in found.opponents)
    tables: dict[str, Table] = {
        "sides": (("played_with", "side", *COLUMNS), sides),
        "opponents": (("opponent", *COLUMNS), opponents),
        "games": games_table(selection),
    }
    if table := requested_csv(found.name, tables):
        return table
    page = archive().catalogue.page(selection, page_number(), CARDS)
    return render_template("archive/player.html", player=found, page=page)


@blueprint.get("/api/v1/players")
@operation(PAGING)
def list_players() -> list[ListedPlayer]:
    """List the players."""
    number, size = page_and_size()
    found, has_next = _page_of_players(number, size)
    add_page_links(number, has_next)
    return found


@blueprint.get("/api/v1/players/<name>")
@operation(PLAYED_BY)
def record(name: str) -> PlayerRecord:
    """Get a player's record."""
    return players.player_statistics(archive().catalogue, name, game_filter().played_by)
