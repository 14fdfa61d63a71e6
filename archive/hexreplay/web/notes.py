"""A game's annotations: their page, their history, and the replay's edits to them."""

from typing import Any

import msgspec
from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from hexreplay.annotating import notes, variations
from hexreplay.drawing.film import encoded
from hexreplay.drawing.marginalia import annotations, described
from hexreplay.errors import ConflictError
from hexreplay.viewing import prose
from hexreplay.viewing.wording import subject_of
from hexreplay.web.downloads import csv_download
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.requests import archive, body, game_view
from hexreplay_engine.model.game import StepId

blueprint = Blueprint("notes", __name__)
HISTORY_PAGE = 50


class _Writing(Struct):
    note: notes.Note
    revision: int = 0


class _Accepting(Struct):
    rule: str
    at: StepId
    acceptance: notes.Acceptance
    whole_game: bool = False
    author: str = ""


def _for_the_replay(game: str, status: int = 200, **more: object) -> Response:
    view = game_view(game)
    now = annotations(view, surface_of(view), archive().notebook(game), range(view.last + 1))
    return Response(encoded({"annotations": now, **more}), status, mimetype="application/json")


@blueprint.post("/games/<game>/notes")
def write(game: str) -> Response:
    sent = body(_Writing)
    try:
        notes.write(archive(), game, sent.note, sent.revision)
    except ConflictError as error:
        return _for_the_replay(game, 409, problems=[{"message": str(error)}])
    return _for_the_replay(game)


@blueprint.post("/games/<game>/acceptances")
def accept(game: str) -> Response:
    sent = body(_Accepting)
    notes.accept(archive(), game, sent.rule, sent.at, sent.acceptance, sent.author, sent.whole_game)
    return _for_the_replay(game)


@blueprint.post("/games/<game>/notes/history/<int:version>")
def restore(game: str, version: int) -> ResponseReturnValue:
    game_view(game)
    notes.restore(archive(), game, version)
    return redirect(url_for(".index", game=game, restored=version), 303)


@blueprint.post("/games/<game>/notes/lines/<line>")
def show_line(game: str, line: str) -> ResponseReturnValue:
    variations.label(archive(), game, line, None, False)
    return redirect(url_for(".index", game=game), 303)


def _listed(game: str) -> list[dict[str, Any]]:
    """Every note of the game: the main line's first, and each line's in order."""
    whole, rows = game_view(game).game, []
    for note in archive().notebook(game).notes.values():
        view, step = notes.view_at(archive(), game, note.step)
        fields = {"id": note.id, "at": note.step, "branch": view.line, "step": step}
        told = {
            name: getattr(note, name) or None for name in ("author", "text", "unit", "hex", "glyph")
        }
        rows.append(
            fields
            | told
            | {"bookmark": note.bookmark, "drawings": msgspec.to_builtins(note.shapes)}
        )
    return sorted(rows, key=lambda row: (row["branch"] != whole.main, row["branch"], row["step"]))


@blueprint.get("/api/v1/games/<game>/notes")
def data(game: str) -> list[dict[str, Any]]:
    return _listed(game)


@blueprint.get("/games/<game>/notes.csv")
def table(game: str) -> Response:
    columns = ("branch", "step", "author", "unit", "hex", "glyph", "bookmark", "text")
    rows = ([row[name] for name in columns] for row in _listed(game))
    return csv_download(f"{game_view(game).summary.name} notes", columns, rows)


@blueprint.get("/games/<game>/notes")
def index(game: str) -> str:
    view, notebook = game_view(game), archive().notebook(game)

    def shown(note: notes.Note) -> dict[str, Any]:
        seen, step = notes.view_at(archive(), game, note.step)
        branch = None if seen.line == view.game.main else seen.line

        def href(to: prose.Reference) -> str:
            if to.kind == "step":
                return url_for("games.replay", game=game, branch=branch, step=to.targets[0])
            return url_for("games.replay", game=game, at=note.step, find=to.targets[0])

        turn, phase = seen.calendar[step]
        return {
            "note": note,
            "step": step,
            "aside": bool(branch),
            "when": " · ".join(filter(None, (f"Turn {turn}" if turn else "", phase))),
            "subject": subject_of(note, seen),
            "html": prose.render(note.text, seen, href),
        }

    current = [
        shown(notebook.notes[row["id"]])
        for row in _listed(game)
        if view.game.lines[row["branch"]].kind != "superseded"
    ]  # Those were copied.
    before = request.args.get("before", len(notebook.records) + 1, int)
    earlier = [edit for edit in notes.history(notebook) if edit.version < before]
    edits = [(edit, edit.note and shown(edit.note)) for edit in earlier[: -HISTORY_PAGE - 1 : -1]]
    older = earlier[-HISTORY_PAGE].version if len(earlier) > HISTORY_PAGE else None
    lines = [
        described(view, line) for line in view.game.lines.values() if line.id != view.game.main
    ]
    return game_page("notes", view, notes=current, history=edits, older=older, lines=lines)
