"""A game's annotations: their page, their history, and the replay's edits to them."""

from typing import Annotated, Any

import msgspec
from flask import Blueprint, Response, request, url_for
from msgspec import Meta, Struct
from msgspec.structs import replace

from hexreplay.auth import sharing
from hexreplay.editing import notes, stale_notes, variations
from hexreplay.editing.branching import BranchPoint
from hexreplay.errors import ConflictError
from hexreplay.projections import comment_markdown
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.line_names import note_subject, turn_and_phase_on
from hexreplay.projections.placed_notes import uncopied_notes
from hexreplay.projections.step_links import note_text_on, renumber_for_line, text_of_version
from hexreplay.projections.successors import is_variation, split_step_id, successors_of
from hexreplay.render.replay.annotations import annotations_json, line_json
from hexreplay.schemas.fields import fill
from hexreplay.schemas.games import Annotation
from hexreplay.schemas.tables import tabulate
from hexreplay.store.records import Acceptance, Note
from hexreplay.web.context import archive, body, game_view
from hexreplay.web.openapi import operation
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.responses import csv_download, json_response, see_other
from hexreplay_engine.model.game import LineId, StepId

blueprint = Blueprint("notes", __name__)
HISTORY_PAGE = 50


class _Edit(Struct, kw_only=True):
    """What the replay says of itself with every edit."""

    line: LineId | None = None
    """The line that the page shows, which a correction may have replaced since it was opened."""
    old_line: bool = False
    """The page knows that it has been replaced."""
    since: Annotated[int, Meta(ge=0)] | None = None
    """The version of the annotations that the page has."""


class _NoteEdit(_Edit):
    note: Note
    revision: int = 0


class _AcceptanceEdit(_Edit):
    rule: str
    at: StepId
    acceptance: Acceptance
    whole_game: bool = False
    author: str = ""


class _UnsavedNote(Struct):
    """A comment that the browser has kept, with the saved text that it began from."""

    note: Note
    base: str = ""
    line: LineId | None = None


def _known_version(game: str, sent: _Edit) -> int:
    return archive().notebook(game).head.version if sent.since is None else sent.since


def _annotations_response(
    game: str, sent: _Edit, at: StepId, since: int, status: int = 200, **more: object
) -> Response:
    """Send what has changed and, to a page that a correction has outdated, where to go."""
    view = archive().view(game, sent.line or request.args.get("branch"))
    successors, notebook = successors_of(view), archive().notebook(game)
    if status == 200 and not sent.old_line and view.game.lines[view.line].kind == "superseded":
        line, step = successors.current_line(view.line), successors.current(at).step
        line = line if successors.is_on(step, line) else successors.home(step)
        point = BranchPoint(line, split_step_id(step)[1])
        more["moved"] = variations.replay_target(view.game, point, [])
    now = annotations_json(view, surface_of(view), notebook, range(view.last + 1), since)
    return json_response({"annotations": now, **more}, status)


@blueprint.post("/games/<game>/notes")
def write(game: str) -> Response:
    sent = body(_NoteEdit)
    edit = (game, sent, sent.note.step, _known_version(game, sent))
    line = sent.line or request.args.get("branch")
    try:
        notes.write(archive(), game, sent.note, sent.revision, line, not sent.old_line)
    except ConflictError as error:
        return _annotations_response(*edit, 409, problems=[{"message": str(error)}])
    return _annotations_response(*edit)


@blueprint.post("/games/<game>/acceptances")
def accept(game: str) -> Response:
    """Mark a finding as agreed or as a house rule, or take that back."""
    sent = body(_AcceptanceEdit)
    since, finding = _known_version(game, sent), (sent.rule, sent.at, sent.acceptance, sent.author)
    notes.accept(archive(), game, *finding, sent.whole_game, not sent.old_line)
    return _annotations_response(game, sent, sent.at, since)


@blueprint.post("/games/<game>/notes/unsaved")
def follow_unsaved(game: str) -> dict[str, Any]:
    """Say where an unsaved comment belongs after any corrections. Nothing is stored."""
    sent = body(_UnsavedNote)
    successors = successors_of(notes.line_at_step(archive(), game, sent.note.step)[0])
    line = archive().view(game, sent.line or successors.home(sent.note.step)).line
    note, home = stale_notes.move_to_current_step(archive(), game, sent.note, line)
    read = game_view(game).line
    to = read if successors.is_on(note.step, read) else home
    note = replace(note, text=renumber_for_line(sent.note.text, line, to, successors))
    return {
        "note": msgspec.to_builtins(note),
        "base": renumber_for_line(sent.base, line, to, successors),
        "line": to,
        "step": split_step_id(note.step)[1],
        "struck_out": successors.current(sent.note.step).struck_out,
    }


@blueprint.post("/games/<game>/notes/history/<int:version>")
def restore(game: str, version: int) -> Response:
    game_view(game)
    notes.restore(archive(), game, version)
    return see_other(".index", game=game, restored=version)


@blueprint.post("/games/<game>/notes/lines/<line>")
def show_line(game: str, line: str) -> Response:
    """Stop hiding a variation."""
    variations.label_line(archive(), game, line, None, False)
    return see_other(".index", game=game)


def _is_visible(view: InterpretedLine, step: StepId) -> bool:
    if not view.game.locate(step):
        return False
    hidden = successors_of(view).is_hidden(split_step_id(step)[0])
    return not hidden or archive().may(sharing.game(view.game.id), "edit")


def _annotations(game: str) -> list[Annotation]:
    view, notebook, rows = game_view(game), archive().notebook(game), []
    successors = successors_of(view)
    for note in (each for each in notebook.notes.values() if _is_visible(view, each.step)):
        line, step = successors.home(note.step), split_step_id(note.step)[1]
        text = note_text_on(line, note, notebook, successors)
        where = {"at": note.step, "branch": line, "step": step}
        rows.append(fill(Annotation, note, text=text, drawings=note.shapes, **where))
    return sorted(rows, key=lambda row: (row.branch != view.game.main, row.branch, row.step))


@blueprint.get("/api/v1/games/<game>/notes")
@operation()
def listing(game: str) -> list[Annotation]:
    """List a game's annotations: the main line's first, and each line's in order."""
    return _annotations(game)


@blueprint.get("/games/<game>/notes.csv")
def table(game: str) -> Response:
    found = tabulate("branch step author unit hex glyph bookmark text", _annotations(game))
    return csv_download(f"{game_view(game).summary.name} notes", found)


def _line_label(view: InterpretedLine, step: StepId) -> str:
    """Say in a word where a step lies, if not on the main line."""
    successors = successors_of(view)
    if (home := successors.home(step)) == view.game.main:
        return ""
    if is_variation(view.game.lines[home]) or not successors.is_replaced(step):
        return "side line"
    return "struck out" if successors.current(step).struck_out else "before a correction"


@blueprint.get("/games/<game>/notes")
def index(game: str) -> str:
    """Show every line's notes. One view serves for all, since each would cost a whole game."""
    view, notebook = archive().view(game), archive().notebook(game)
    successors = successors_of(view)

    def shown(note: Note, version: int) -> dict[str, Any]:
        line, step = successors.home(note.step), split_step_id(note.step)[1]

        def href(to: comment_markdown.Reference) -> str:
            if to.kind in ("hex", "units"):
                return url_for("games.replay", game=game, at=note.step, find=to.targets[0])
            at = to.targets[0] if to.kind == "at" else view.game.step_id(int(to.targets[0]), line)
            return url_for("games.replay", game=game, at=at)

        turn, phase = turn_and_phase_on(view, line, step)
        text = text_of_version(line, version, notebook, successors)
        return {
            "note": note,
            "step": step,
            "place": _line_label(view, note.step),
            "when": " · ".join(filter(None, (f"Turn {turn}" if turn else "", phase))),
            "subject": note_subject(note, view),
            "html": comment_markdown.render_markdown(text, view, href, line),
        }

    every = [notebook.notes[row.id] for row in _annotations(game)]
    left = {note.id for note in uncopied_notes(every, notebook, successors)}
    current = [
        shown(note, notebook.revisions[note.id])
        for note in every
        if note.id in left or not successors.is_replaced(note.step)
    ]
    before = request.args.get("before", len(notebook.records) + 1, int)
    earlier = [
        edit
        for edit in notes.history(notebook)
        if edit.version < before and (not edit.note or _is_visible(view, edit.note.step))
    ]
    latest = earlier[: -HISTORY_PAGE - 1 : -1]
    edits = [(edit, edit.note and shown(edit.note, edit.written)) for edit in latest]
    older = earlier[-HISTORY_PAGE].version if len(earlier) > HISTORY_PAGE else None
    lines = [
        line_json(view, line)
        for line in view.game.lines.values()
        # A variation that a correction copied is listed once, as its copy.
        if line.id != view.game.main and not (is_variation(line) and line.kind == "superseded")
    ]
    context = {"notes": current, "history": edits, "older": older, "lines": lines}
    return game_page("notes", game_view(game), **context)
