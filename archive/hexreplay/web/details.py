"""The page on which a game's details are edited, and the game withdrawn or restored."""

from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from hexreplay.editing.detail_fields import FIELDS, OUTCOME_CHOICES, format_field
from hexreplay.editing.details import DetailsEditor
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.schemas.archive import GameDetails
from hexreplay.web.context import archive
from hexreplay.web.openapi import operation
from hexreplay.web.pages import game_page
from hexreplay.web.responses import requested_csv, see_other

blueprint = Blueprint("details", __name__)


def _page(game: str, submitted: dict[str, Any], error: str = "", revision: str = "") -> str:
    editor = DetailsEditor(archive(), game)
    values = editor.current | submitted
    seated = {side for side, _ in values["players"]}
    seats = [*values["players"], *((side, "") for side in editor.sides if side not in seated)]
    return game_page(
        "details",
        archive().view(game),
        description=editor,
        library=archive().library,
        values=values,
        seats=seats,
        revision=revision or editor.revision,
        history=editor.history(),
        in_words=format_field,
        outcomes=OUTCOME_CHOICES,
        error=error,
    )


def _submitted() -> dict[str, Any]:
    form = request.form
    texts = ("name", "date", "result", "outcome", "winner")
    submitted: dict[str, Any] = {name: form[name] for name in texts if name in form}
    if "revealed" in form:  # A hidden field comes before the box, which is sent only if ticked.
        submitted["revealed"] = form.getlist("revealed")[-1] == "yes"
    if "tags" in form:
        submitted["tags"] = [form["tags"]]
    if "player" in form:
        seats = zip(form.getlist("side"), form.getlist("player"), strict=False)
        submitted["players"] = [(side, name) for side, name in seats if name.strip()]
    return submitted


@blueprint.get("/games/<game>/details")
def show(game: str) -> ResponseReturnValue:
    edits = DetailsEditor(archive(), game).history() if "csv" in request.args else []
    rows = (
        (e.at, e.field, format_field(e.field, e.before), format_field(e.field, e.after))
        for e in edits
    )
    tables = {"history": (("at", "field", "before", "after"), rows)}
    return requested_csv(game, tables) or _page(game, {})


@blueprint.post("/games/<game>/details")
def save(game: str) -> ResponseReturnValue:
    editor, action = DetailsEditor(archive(), game), request.form.get("action", "save")
    submitted, revision = _submitted(), request.form.get("revision", "")
    changes = dict.fromkeys(FIELDS) if action == "reset" else submitted
    try:
        editor.edit(changes, revision, {"withdraw": True, "restore": False}.get(action))
    except ConflictError as error:
        # The form comes back with the other editor's changes in it, so saving again keeps them.
        merged, _ = DetailsEditor(archive(), game).merged(submitted, revision)
        return _page(game, merged, str(error)), 409
    except RefusedError as error:
        # The old revision stays, so that mending a slip cannot hide a conflict.
        return _page(game, submitted, str(error), revision), 422
    return see_other(".show", game=game, done=action)


@blueprint.get("/api/v1/games/<game>/details")
@operation()
def read(game: str) -> GameDetails:
    """Get a game's details, and their edits."""
    return DetailsEditor(archive(), game).as_json()
