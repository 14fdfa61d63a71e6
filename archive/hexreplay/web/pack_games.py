"""Chooses a game's pack, and keeps one of its positions as a scenario."""

from flask import Blueprint, Response, request

from hexreplay.editing import packs
from hexreplay.errors import RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.store.packs import StoredPack
from hexreplay.web.auth.access import may
from hexreplay.web.context import archive, form_number, game_and_step, game_view
from hexreplay.web.errors import refused_on
from hexreplay.web.pack_editors import scenarios
from hexreplay.web.packs import pack_route, see_pack
from hexreplay.web.pages import game_page
from hexreplay.web.responses import see_other

blueprint = Blueprint("pack_games", __name__)


@blueprint.post("/games/<game>/pack")
def choose(game: str) -> Response:
    packs.choose_pack(archive(), game, request.form.get("pack", ""))
    return see_other("games.findings", game=game)


@blueprint.get("/games/<game>/scenario")
def position(game: str) -> str:
    """Show the form that keeps a game's position as a scenario."""
    view, step = game_and_step(game)
    known = archive().library.stored_packs(packs.position_setup(view).title.id)
    editable = [pack for pack in known if may("edit", title=pack.title, pack=pack.name)]
    return game_page("position", view, step=view.checked_step(step), packs=editable)


def _save_as_scenario(view: InterpretedLine, pack: str) -> Response:
    stored = archive().library.stored(packs.position_setup(view).title.id, pack)
    step = form_number("step", 0, view.last) if request.form.get("step") else view.last
    scenario = packs.save_position(archive(), view, step, stored, request.form.get("name", ""))
    return see_pack("pack_editors.scenario", stored, scenario=scenario.id)


@blueprint.post("/games/<game>/scenario")
@refused_on(position)
def save_position(game: str) -> Response:
    return _save_as_scenario(game_view(game), request.form.get("pack", ""))


@pack_route(blueprint, "/positions", "POST")
@refused_on(scenarios)
def take_position(pack: StoredPack) -> Response:
    """Keep a game's position as a scenario, from the pack's own page."""
    view = archive().view(request.form.get("game", ""))
    if view.header.title != pack.title:
        raise RefusedError("That game is of another title. Choose one of this title's.")
    return _save_as_scenario(view, pack.name)
