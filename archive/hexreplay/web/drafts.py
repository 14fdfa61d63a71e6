"""A draft's page: the source beside the map."""

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.drawing.film import encoded, film
from hexreplay.errors import NotFoundError
from hexreplay.importing import drafts
from hexreplay.importing.proofs import Json, Proof, name_of
from hexreplay.web.pages import surface_of
from hexreplay.web.requests import archive, body
from hexreplay.web.uploads import editable_games, landing, title_choices

blueprint = Blueprint("drafts", __name__, url_prefix="/import/drafts/<draft>")


@blueprint.before_request
def _require_the_draft() -> None:
    drafts.folder(archive()).get((request.view_args or {})["draft"])


def _proof(draft_id: str) -> Proof:
    """The page asks for the lines and then for the map, so the last reading is kept for both."""
    draft = drafts.folder(archive()).get(draft_id)
    key = (archive().account, draft.id, draft.revision, draft.changed, archive().log.end)
    kept, proof = current_app.extensions.get("proof", (None, None))
    if not isinstance(proof, Proof) or kept != key:
        proof = Proof(archive(), draft)
        current_app.extensions["proof"] = (key, proof)
    return proof


@blueprint.get("")
def show(draft: str) -> str:
    kept = drafts.folder(archive()).get(draft)
    return render_template(
        "importing/draft.html",
        draft=kept,
        name=name_of(kept),
        titles=title_choices(),
        games=editable_games(kept.into),
    )


@blueprint.get("/lines.json")
def lines(draft: str) -> Json:
    return _proof(draft).report()


@blueprint.post("/lines.json")
def edit(draft: str) -> Json:
    drafts.edit(archive(), draft, body(drafts.Edit))
    return _proof(draft).report()


@blueprint.get("/film.json")
def frames(draft: str) -> Response:
    if not (view := _proof(draft).view):
        raise NotFoundError("There is no map to show until the title and scenario are known.")
    return Response(encoded(film(view, surface_of(view))), mimetype="application/json")


@blueprint.post("/import")
def finish(draft: str) -> ResponseReturnValue:
    revision, partial = request.form.get("revision", type=int), "partial" in request.form
    outcome = drafts.finish(archive(), draft, revision, partial)
    if outcome.problems:
        return redirect(url_for("drafts.show", draft=draft), 303)
    return landing(outcome)


@blueprint.post("/discard")
def discard(draft: str) -> ResponseReturnValue:
    drafts.folder(archive()).remove(draft)
    return redirect(url_for("uploads.form"), 303)
