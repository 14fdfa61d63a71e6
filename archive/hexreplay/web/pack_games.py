"""Chooses a game's pack, and keeps one of its positions as a scenario."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.auth import sharing
from hexreplay.editing import packs
from hexreplay.errors import RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.web.context import archive, form_number, game_and_step, game_view
from hexreplay.web.pack_editors import scenarios
from hexreplay.web.pack_pages import pack_route, pack_url, refused_on
from hexreplay.web.pages import game_page

blueprint = Blueprint("pack_games", __name__)


@blueprint.post("/games/<game>/pack")
def choose(game: str) -> ResponseReturnValue:
    packs.choose_pack(archive(), game, request.form.get("pack", ""))
    return redirect(url_for("games.findings", game=game), 303)


def _typed(view: InterpretedLine) -> InterpretedLine:
    if not (view.grid and view.header.title):
        raise RefusedError("Only a position of a typed log can be kept as a scenario.")
    return view


@blueprint.get("/games/<game>/scenario")
def position(game: str) -> str:
    """Show the form that keeps a game's position as a scenario."""
    view, step = game_and_step(game)
    known = archive().library.stored_packs(_typed(view).header.title)
    packs = [each for each in known if archive().may(sharing.pack(each.title, each.name), "edit")]
    return game_page("position", view, step=view.last if step is None else step, packs=packs)


def _save_as_scenario(view: InterpretedLine, pack: str) -> ResponseReturnValue:
    stored = archive().library.stored(_typed(view).header.title, pack)
    step = form_number("step", 0, view.last) if request.form.get("step") else view.last
    scenario = packs.save_position(archive(), view, step, stored, request.form.get("name", ""))
    return redirect(pack_url("pack_editors.scenario", stored, scenario=scenario.id), 303)


@blueprint.post("/games/<game>/scenario")
@refused_on(position)
def save_position(game: str) -> ResponseReturnValue:
    return _save_as_scenario(game_view(game), request.form.get("pack", ""))


@pack_route(blueprint, "/positions", "POST")
@refused_on(scenarios)
def take_position(title: str, pack: str) -> ResponseReturnValue:
    """Keep a game's position as a scenario, from the pack's own page."""
    view = archive().view(request.form.get("game", ""))
    if view.header.title != title:
        raise RefusedError("That game is of another title. Choose one of this title's.")
    return _save_as_scenario(view, pack)
