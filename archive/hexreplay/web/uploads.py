"""The import page."""

from io import BytesIO
from typing import BinaryIO, cast

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.importers import Upload
from hexreplay.importing import Outcome, import_logs
from hexreplay.web.requests import archive
from hexreplay_engine.problems import Problem

blueprint = Blueprint("uploads", __name__)
PASTED = "pasted text"


def _files(field: str) -> list[Upload]:
    chosen = request.files.getlist(field)
    return [Upload(file.filename, cast(BinaryIO, file.stream)) for file in chosen if file.filename]


def _page(outcome: Outcome) -> str:
    games = {game.id: game for game in archive().catalogue.search()}
    return render_template("import.html", outcome=outcome, games=games)


@blueprint.get("/import")
def form() -> str:
    return _page(Outcome())


@blueprint.post("/import")
def receive() -> ResponseReturnValue:
    logs = _files("logs")
    if (text := request.form.get("text", "")).strip():
        logs.append(Upload(PASTED, BytesIO(text.encode())))
    if not logs:
        return _page(Outcome(problems=[Problem("", None, "Choose a file, or paste a log.")])), 400
    module = next(iter(_files("module")), None)
    outcome = import_logs(archive(), logs, module, request.form.get("into") or None)
    if outcome.problems:
        return _page(outcome), 422
    game = outcome.games[0]
    if len(outcome.games) > 1 or not game.added:
        return _page(outcome)
    return redirect(url_for("games.replay", game=game.id, step=game.steps - game.added), 303)
