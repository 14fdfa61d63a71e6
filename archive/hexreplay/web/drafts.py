"""A draft's page: the source beside the map."""

from functools import partial

from flask import Blueprint, Response, current_app, render_template, request
from flask.typing import ResponseReturnValue

from hexreplay.ingest import drafts
from hexreplay.ingest.draft_preview import DraftPreview, Json, name_of
from hexreplay.jobs import tasks
from hexreplay.web import jobs
from hexreplay.web.context import archive, body, whole_number
from hexreplay.web.pages import surface_of
from hexreplay.web.responses import json_response, see_other
from hexreplay.web.uploads import editable_games, landing, title_choices

blueprint = Blueprint("drafts", __name__, url_prefix="/import/drafts/<draft>")
LONGEST_IN_THE_SITE = 150_000
"""In stored bytes. A longer draft is read in a job, which has a cap on its memory."""


@blueprint.before_request
def _require_the_draft() -> None:
    drafts.folder(archive()).size((request.view_args or {})["draft"])


def _is_long(draft: str) -> bool:
    return drafts.folder(archive()).size(draft) > LONGEST_IN_THE_SITE


def _preview(draft_id: str) -> DraftPreview:
    """Return a draft's preview. The last is kept, since the page asks for lines and then a map."""
    draft = drafts.folder(archive()).get(draft_id)
    key = (archive().account, draft.id, draft.revision, draft.changed, archive().log.end)
    kept, preview = current_app.extensions.get("draft_preview", (None, None))
    if not isinstance(preview, DraftPreview) or kept != key:
        preview = DraftPreview(archive(), draft)
        current_app.extensions["draft_preview"] = (key, preview)
    return preview


@blueprint.get("")
def show(draft: str) -> str:
    kept = drafts.folder(archive()).heading(draft)
    return render_template(
        "importing/draft.html",
        draft=kept,
        name=name_of(kept),
        stored=whole_number("stored"),
        titles=title_choices(),
        games=editable_games(kept.into),
    )


@blueprint.get("/lines.json")
def lines(draft: str) -> Json | Response:
    if _is_long(draft):
        return jobs.run_for_json(partial(tasks.write_draft_lines, draft, None), "A draft")
    return _preview(draft).report()


@blueprint.post("/lines.json")
def edit(draft: str) -> Json | Response:
    change = body(drafts.DraftEdit)
    if _is_long(draft):
        with drafts.lock(draft):
            return jobs.run_for_json(partial(tasks.write_draft_lines, draft, change), "A draft")
    drafts.edit(archive(), draft, change)
    return lines(draft)


@blueprint.get("/frames.json")
def frames(draft: str) -> Response:
    near = whole_number("near") or 0
    if _is_long(draft):
        return jobs.run_for_json(partial(tasks.write_draft_frames, draft, near), "A draft")
    return json_response(_preview(draft).frames(near, surface_of))


@blueprint.post("/import")
def finish(draft: str) -> ResponseReturnValue:
    revision, in_part = request.form.get("revision", type=int), "partial" in request.form
    if _is_long(draft):
        with drafts.lock(draft):
            result = jobs.run(partial(tasks.import_draft, draft, revision, in_part), "A draft")
        outcome = tasks.decode_outcome(result)
    else:
        outcome = drafts.finish(archive(), draft, revision, in_part)
    if outcome.problems:
        return see_other("drafts.show", draft=draft, stored=outcome.games[0].steps)
    outcome.notes.clear()  # The draft has shown them, so its reader can go straight to the replay.
    return landing(outcome)


@blueprint.post("/discard")
def discard(draft: str) -> Response:
    drafts.folder(archive()).remove(draft)
    return see_other("uploads.form")
