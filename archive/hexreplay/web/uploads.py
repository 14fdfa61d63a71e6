"""The import page."""

from io import BytesIO
from typing import Any, BinaryIO, cast

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.importers.gathering import Upload
from hexreplay.importers.privacy import without_addresses
from hexreplay.importing import drafts, import_logs
from hexreplay.importing.outcome import Outcome
from hexreplay.importing.papers import Wishes
from hexreplay.importing.proofs import name_of
from hexreplay.web.requests import archive
from hexreplay_engine.data.scenarios import CUSTOM
from hexreplay_engine.problems import Problem

blueprint = Blueprint("uploads", __name__)
PASTED = "pasted text"


def _under_way() -> dict[str, dict[str, object]]:
    """Each running import's progress, under a token that its page made up."""
    imports: dict[str, dict[str, object]] = current_app.extensions.setdefault("imports", {})
    return imports


def _files(field: str) -> list[Upload]:
    chosen = request.files.getlist(field)
    return [
        Upload(
            file.filename, cast(BinaryIO, file.stream), within="folder" if field == "folder" else ""
        )
        for file in chosen
        if file.filename and not file.filename.rpartition("/")[2].startswith(".")
    ]


def title_choices() -> list[dict[str, Any]]:
    library = archive().library
    return [
        {
            "id": title.id,
            "name": title.name,
            "scenarios": [(each.id, each.name) for each in title.scenarios.values()]
            + [(CUSTOM, "A position of our own")],
        }
        for title in map(library.title, library.title_ids())
    ]


def _page(outcome: Outcome) -> str:
    return render_template(
        "import.html",
        outcome=outcome,
        names={game.id: archive().view(game.id).summary.name for game in outcome.games},
        games=archive().catalogue.search(),
        drafts={draft.id: (name_of(draft), draft) for draft in drafts.folder(archive()).all()},
        titles=title_choices(),
    )


def landing(outcome: Outcome) -> ResponseReturnValue:
    """Straight to the one game or draft, unless there is something to be told first."""
    if outcome.problems:
        return _page(outcome), 422
    if len(outcome.games) + len(outcome.drafts) != 1 or outcome.skipped or outcome.notes:
        return _page(outcome)
    if outcome.drafts:
        return redirect(url_for("drafts.show", draft=outcome.drafts[0]), 303)
    if not (game := outcome.games[0]).added:
        return _page(outcome)
    return redirect(url_for("games.replay", game=game.id, step=game.steps - game.added), 303)


@blueprint.get("/import")
def form() -> str:
    return _page(Outcome())


@blueprint.get("/import/progress/<token>")
def progress(token: str) -> dict[str, object]:
    return _under_way().get(token, {})


@blueprint.post("/import")
def receive() -> ResponseReturnValue:
    logs = _files("logs") + _files("folder")
    if (text := request.form.get("text", "")).strip():
        logs.append(Upload(PASTED, BytesIO(text.encode())))
    if not logs:
        return _page(Outcome(problems=[Problem("", None, "Choose a file, or paste a log.")])), 400
    token, imports = request.form.get("token", ""), _under_way()

    def report(done: int, total: int, doing: str) -> None:
        imports[token] = {"done": done, "total": total, "doing": doing}

    try:
        into = request.form.get("into") or None
        title, _, scenario = without_addresses(request.form.get("scenario", "")).partition("/")
        wishes = Wishes(title, scenario)
        outcome = import_logs(
            archive(), logs, _files("module"), into, report, wishes, keep_drafts=True
        )
    finally:
        imports.pop(token, None)
    return landing(outcome)
