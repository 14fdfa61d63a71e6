"""The file or message that a step was read from."""

from flask import Blueprint, request

from hexreplay.errors import NotFoundError
from hexreplay.ingest.source_lines import SourceLines
from hexreplay.web.context import archive, game_and_step
from hexreplay.web.pages import game_page

blueprint = Blueprint("sources", __name__)
CONTEXT_LINES = 2_500
"""How many lines are shown to either side of the one that is asked for."""


@blueprint.get("/games/<game>/source")
def show(game: str) -> str:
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
    source = origins.source_of(step or 0)
    lines = [] if part is None else list(origins.lines(part))
    lit = source.line if step is not None else None
    middle = next((at for at, each in enumerate(lines) if each.written.line == lit), 0)
    shown = lines[max(middle - CONTEXT_LINES, 0) : middle + CONTEXT_LINES]
    return game_page(
        "source",
        view,
        origins=origins,
        part=part,
        step=step,
        source=source,
        lit=lit,
        lines=shown,
        left_out=len(lines) - len(shown),
    )
