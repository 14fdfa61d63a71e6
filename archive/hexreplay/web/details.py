"""The page on which a game's details are edited, and the game withdrawn or restored."""

from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.annotating.descriptions import FIELDS, Description, in_words
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.web import listing
from hexreplay.web.pages import game_page
from hexreplay.web.requests import archive

blueprint = Blueprint("details", __name__)


def _page(game: str, typed: dict[str, Any], error: str = "", revision: str = "") -> str:
    description = Description(archive(), game)
    values = description.current | typed
    seated = {side for side, _ in values["players"]}
    seats = [*values["players"], *((side, "") for side in description.sides if side not in seated)]
    return game_page(
        "details",
        archive().view(game),
        description=description,
        shelf=archive().library,
        values=values,
        seats=seats,
        revision=revision or description.revision,
        history=description.history(),
        in_words=in_words,
        error=error,
    )


def _typed() -> dict[str, Any]:
    form = request.form
    typed: dict[str, Any] = {
        name: form[name] for name in ("name", "date", "result") if name in form
    }
    if "tags" in form:
        typed["tags"] = [form["tags"]]
    if "player" in form:
        seats = zip(form.getlist("side"), form.getlist("player"), strict=False)
        typed["players"] = [(side, name) for side, name in seats if name.strip()]
    return typed


@blueprint.get("/games/<game>/details")
def show(game: str) -> ResponseReturnValue:
    edits = Description(archive(), game).history() if "csv" in request.args else []
    rows = ((edit.at, edit.field, in_words(edit.before), in_words(edit.after)) for edit in edits)
    tables = {"history": (("at", "field", "before", "after"), rows)}
    return listing.table_asked(game, tables) or _page(game, {})


@blueprint.post("/games/<game>/details")
def save(game: str) -> ResponseReturnValue:
    description, action = Description(archive(), game), request.form.get("action", "save")
    typed, revision = _typed(), request.form.get("revision", "")
    try:
        if action in ("withdraw", "restore"):
            description.set_withdrawn(action == "withdraw")
        else:
            description.edit(dict.fromkeys(FIELDS) if action == "reset" else typed, revision)
    except ConflictError as error:
        return _page(game, typed, str(error)), 409
    except RefusedError as error:
        # The old revision stays, so that mending a slip cannot hide a conflict.
        return _page(game, typed, str(error), revision), 422
    return redirect(url_for(".show", game=game, done=action), 303)


@blueprint.get("/api/v1/games/<game>/details")
def details(game: str) -> dict[str, Any]:
    return Description(archive(), game).as_json()
