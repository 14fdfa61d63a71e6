"""The logs that a game was read from: how a VASSAL game's are joined, and each step's source."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from hexreplay.errors import ConflictError, NotFoundError
from hexreplay.ingest.source_lines import SourceLines
from hexreplay.ingest.vassal import main_line
from hexreplay.schemas import games
from hexreplay.vassal.joins import Rolls
from hexreplay.web.context import archive, body, game_and_step
from hexreplay.web.errors import refused_on
from hexreplay.web.openapi import operation
from hexreplay.web.pages import game_page
from hexreplay.web.responses import see_other

blueprint = Blueprint("logs", __name__)
CONTEXT_LINES = 2_500
"""How many lines of a source are shown to either side of the one that is asked for."""


@blueprint.get("/games/<game>/logs")
def show(game: str, notes: list[str] | None = None) -> str:
    view = archive().view(game)
    joins, chosen = main_line.joins_of(archive(), game)
    by_hand = bool(chosen.order)
    return game_page("logs", view, joins=joins, by_hand=by_hand, notes=notes)


@blueprint.post("/games/<game>/logs")
@refused_on(show)
def save(game: str) -> ResponseReturnValue:
    form, (joins, _) = request.form, main_line.joins_of(archive(), game)
    order = form.getlist("order")
    if sorted(order) != sorted(each.file for each in joins):
        raise ConflictError("A log has been added since this page was opened. Look again.")
    rolls: dict[str, Rolls] = {
        each.file: "new" if taken == "new" else "repeated"
        for each in joins
        if (taken := form.get(f"rolls {each.file}", each.rolls)) != each.rolls
    }
    moved = order != [each.file for each in joins]
    chosen = [] if "auto" in form else order if moved else None
    done = main_line.rejoin_logs(archive(), game, chosen, form.getlist("left_out"), rolls)
    if done.notes:
        return show(game, done.notes)
    return see_other(".show", game=game, saved=1)


@blueprint.get("/api/v1/games/<game>/logs")
@operation()
def read(game: str) -> games.JoinedLogs:
    """Get how a VASSAL game's logs are joined."""
    return games.JoinedLogs(games.logs(main_line.joins_of(archive(), game)[0]), [])


@blueprint.put("/api/v1/games/<game>/logs")
@operation(takes=games.LogArrangement)
def rearrange(game: str) -> games.JoinedLogs:
    """Join a VASSAL game's logs anew."""
    sent = body(games.LogArrangement)
    done = main_line.rejoin_logs(archive(), game, sent.order, sent.left_out, sent.rolls)
    return games.JoinedLogs(games.logs(done.joins), done.notes)


@blueprint.get("/games/<game>/source")
def source(game: str) -> str:
    """Show the line that ``?at=`` or ``?step=`` was read from, or the ``?part=N``th file."""
    view, step = game_and_step(game)
    origins = SourceLines(archive(), view)
    part: int | None = request.args.get("part", 1, int) - 1
    if step is not None:
        part = origins.part_of(step)
    elif part not in range(len(origins.kept)):
        if "part" in request.args:
            raise NotFoundError("This game has no such file or message.")
        part = None
    origin = origins.source_of(step or 0)
    lines = [] if part is None else list(origins.lines(part))
    lit = origin.line if step is not None else None
    middle = next((at for at, each in enumerate(lines) if each.written.line == lit), 0)
    shown = lines[max(middle - CONTEXT_LINES, 0) : middle + CONTEXT_LINES]
    return game_page(
        "source",
        view,
        origins=origins,
        part=part,
        step=step,
        source=origin,
        lit=lit,
        lines=shown,
        left_out=len(lines) - len(shown),
    )
