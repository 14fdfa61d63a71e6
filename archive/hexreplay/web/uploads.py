"""Imports: the page, and the same for scripts."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Any, BinaryIO, cast

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from hexreplay.auth import sharing
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.ingest import drafts
from hexreplay.ingest.draft_preview import name_of
from hexreplay.ingest.options import NEW_GAME, ImportOptions
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.unpacking import Upload, is_hidden
from hexreplay.jobs import tasks
from hexreplay.jobs.queue import Job
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.summaries import GameSummary
from hexreplay.schemas.results import ImportResult
from hexreplay.text import without_addresses
from hexreplay.web import jobs
from hexreplay.web.context import archive
from hexreplay.web.openapi import ImportForm, operation
from hexreplay.web.responses import json_response, see_other
from hexreplay_engine.problems import Problem, counted
from hexreplay_engine.titledata.scenarios import CUSTOM

blueprint = Blueprint("uploads", __name__)
GAMES_OFFERED = 300
PASTED = "pasted text"
NOTHING_SENT = "Choose a file, or paste a log."


def _files(field: str) -> list[Upload]:
    uploads = []
    for file in request.files.getlist(field):
        if file.filename and not is_hidden(file.filename.rpartition("/")[2]):
            # The request would close it, and its job may last longer.
            content, file.stream = cast(BinaryIO, file.stream), BytesIO()
            uploads.append(Upload(file.filename, content, "folder" if field == "folder" else ""))
    return uploads


def title_choices() -> list[dict[str, Any]]:
    """Return each title with its scenarios, for a menu."""
    choices = []
    for title in archive().library.listed_titles():
        printed = ((each.id, each.name) for each in title.scenarios.values())
        scenarios = [*printed, (CUSTOM, "A position of our own")]
        choices.append({"id": title.id, "name": title.name, "scenarios": scenarios})
    return choices


def editable_games(wanted: str) -> list[GameSummary]:
    """Return the latest games that fit the request's ``find``, and the one that is wanted."""
    catalogue, sought = archive().catalogue, GameFilter(q=request.args.get("find", ""))
    found = {each.summary.id: each.summary for each in catalogue.entries(sought, GAMES_OFFERED)}
    with suppress(NotFoundError):
        found.setdefault(wanted, catalogue.entry(wanted).summary)
    return [game for game in found.values() if archive().may(sharing.game(game.id), "edit")]


def _page(outcome: ImportOutcome) -> str:
    return render_template(
        "importing/form.html",
        outcome=outcome,
        names={game.id: archive().catalogue.entry(game.id).summary.name for game in outcome.games},
        games=editable_games(request.values.get("into", "")),
        drafts={draft.id: (name_of(draft), draft) for draft in drafts.folder(archive()).all()},
        titles=title_choices(),
    )


def landing(outcome: ImportOutcome) -> ResponseReturnValue:
    """Answer an import with its one game or draft, unless there is something to be told first."""
    if outcome.problems:
        return _page(outcome), 422
    if len(outcome.games) + len(outcome.drafts) != 1 or outcome.skipped:
        return _page(outcome)
    if outcome.drafts and not outcome.notes:
        return see_other("drafts.show", draft=outcome.drafts[0])
    for game in (each for each in outcome.games if each.added):
        files = tuple(join.file for join in outcome.logs.get(game.id, ()))
        # The Logs page tells of its logs itself.
        if len(files) > 1 and all(note.startswith(files) for note in outcome.notes):
            return see_other("logs.show", game=game.id, new=game.steps - game.added)
        if not outcome.notes:
            return see_other("games.replay", game=game.id, step=game.steps - game.added)
    return _page(outcome)


def _begun(keep_drafts: bool) -> Job | None:
    logs = _files("logs") + _files("folder")
    if (text := request.form.get("text", "")).strip():
        logs.append(Upload(PASTED, BytesIO(text.encode())))
    if not logs:
        return None
    if (into := request.form.get("into") or None) and into != NEW_GAME:
        archive().require(sharing.game(into), "edit")
    title, _, scenario = without_addresses(request.form.get("scenario", "")).partition("/")
    options = ImportOptions(title, scenario)
    task = partial(tasks.import_uploads, len(logs), into, options, keep_drafts, request.script_root)
    label = without_addresses(logs[0].name) if len(logs) == 1 else counted(len(logs), "file")
    return jobs.begin(task, label, logs + _files("module"))


def _landed(job: Job) -> ResponseReturnValue:
    return landing(tasks.decode_outcome(jobs.result_of(job)))


@blueprint.get("/import")
def form() -> str:
    return _page(ImportOutcome())


@blueprint.post("/import")
def receive() -> ResponseReturnValue:
    if not (job := _begun(keep_drafts=True)):
        return _page(ImportOutcome(problems=[Problem("", None, NOTHING_SENT)])), 400
    return jobs.respond(job, _landed)


@blueprint.get("/import/jobs/<job>")
def follow(job: str) -> ResponseReturnValue:
    found = jobs.find(job, "import")
    return _landed(found) if found.over else jobs.progress_page(found)


@blueprint.post("/api/v1/games")
@operation(takes=ImportForm, gives=ImportResult)
def store() -> ResponseReturnValue:
    """Import logs."""

    def told(job: Job) -> ResponseReturnValue:
        result = tasks.decode_outcome(jobs.result_of(job)).as_json()
        return json_response(result, 422 if result.problems else 200)

    if not (job := _begun(keep_drafts=False)):
        raise RefusedError(f"{NOTHING_SENT} Send a form with “logs” or “text”.")
    return jobs.respond(job, told)
