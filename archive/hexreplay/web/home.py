"""The list of games: the home page, and the cards, thumbnails and CSV that other lists share."""

from collections.abc import Iterator

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import asdict, replace

from hexreplay.errors import RefusedError
from hexreplay.projections.catalogue import types
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.results import OUTCOME_NAMES
from hexreplay.projections.summaries import GameSummary
from hexreplay.schemas.archive import ListedGame, listed_game
from hexreplay.schemas.tables import Table, tabulate
from hexreplay.web.context import archive, filter_arguments, game_filter, page_and_size, page_number
from hexreplay.web.openapi import GAME_FILTERS, PAGING, operation
from hexreplay.web.responses import CACHE_FOREVER, add_page_links, requested_csv, this_page

blueprint = Blueprint("home", __name__)
blueprint.add_app_template_filter(types.player_url_name)
blueprint.add_app_template_global(this_page)

CARDS = 24
MACHINE_CARDS = 6
MOST_CHOICES = 200
_FILTERS = ("title", "scenario", "player", "result", "tag")


def _choices(selection: GameFilter) -> dict[str, dict[str, str]]:
    """List each filter's values. One more than the most tells that there are too many."""
    among = GameFilter(withdrawn=selection.withdrawn)
    sums = archive().catalogue.sums(_FILTERS, among=among, limit=MOST_CHOICES + 1)
    choices = {name: {each.key: each.label for each in sums[name]} for name in _FILTERS}
    results = choices["result"]
    choices["result"] = {key: f"{side} won" for key, side in results.items() if side}
    choices["result"] |= {k: v for k, v in OUTCOME_NAMES.items() if k in results and k != "won"}
    if selection.title:
        within = f"{types.label_key(selection.title)}/"
        choices["scenario"] = {k: v for k, v in choices["scenario"].items() if k.startswith(within)}
    return choices


def _page(selection: GameFilter, number: int, error: str = "", **refused: str) -> str:
    catalogue, kind = archive().catalogue, selection.played_by
    page = catalogue.page(replace(selection, played_by=kind or "people"), number, CARDS)
    beneath = not kind and number == 1
    machine = replace(selection, played_by="machine")
    chosen = {name: types.label_key(getattr(selection, name)) for name in _FILTERS}
    return render_template(
        "home.html",
        selection=selection,
        narrowed=replace(selection, sort="") != GameFilter(),
        page=page,
        machine=catalogue.page(machine, 1, MACHINE_CARDS) if beneath else None,
        choices=_choices(selection),
        chosen=chosen | {"player": types.player_key(selection.player)},
        most_choices=MOST_CHOICES,
        withdrawn=catalogue.sums(["played_by"], among=GameFilter(withdrawn=True))["played_by"],
        error=error,
        refused=refused,
    )


def _usable_filters() -> tuple[GameFilter, dict[str, str]]:
    """Return the filters that can be applied, and the text of those that cannot."""
    filters, refused = filter_arguments(), {}
    for name in list(filters):
        try:
            GameFilter(**{name: filters[name]})
        except RefusedError:
            refused[name] = filters.pop(name)
    return GameFilter(**filters), refused


@blueprint.get("/")
def index() -> ResponseReturnValue:
    try:
        selection, number = game_filter(), page_number()
    except RefusedError as error:
        selection, refused = _usable_filters()
        return _page(selection, 1, str(error), **refused), 422
    tables = {"games": games_table(selection)}
    return requested_csv("hexreplay", tables) or _page(selection, number)


@blueprint.get("/api/v1/games")
@operation(GAME_FILTERS | PAGING)
def games() -> list[ListedGame]:
    """Find games."""
    page = archive().catalogue.page(game_filter(), *page_and_size())
    add_page_links(page.number, page.number < page.last)
    return list(map(listed_game, page.entries))


def games_table(selection: GameFilter) -> Table:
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
    return url_for("home.thumbnail", game=entry.summary.id, opening=opening, v=entry.stamp)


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
