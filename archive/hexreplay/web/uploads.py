"""The import page."""

from io import BytesIO
from typing import BinaryIO, cast

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.importers.gathering import Upload
from hexreplay.importing import import_logs
from hexreplay.importing.outcome import Outcome
from hexreplay.web.requests import archive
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


def _page(outcome: Outcome) -> str:
    games = {game.id: game for game in archive().catalogue.search()}
    return render_template("import.html", outcome=outcome, games=games)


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
        outcome = import_logs(archive(), logs, _files("module"), into, report)
    finally:
        imports.pop(token, None)
    if outcome.problems:
        return _page(outcome), 422
    game = outcome.games[0]
    if len(outcome.games) > 1 or not game.added or outcome.skipped or outcome.notes:
        return _page(outcome)
    return redirect(url_for("games.replay", game=game.id, step=game.steps - game.added), 303)
