"""A game's tree of lines, as a reader is told of it."""

from typing import Any

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.line_names import first_order
from hexreplay.store import games, grants
from hexreplay_engine.model.game import GameId, Line, LineId
from hexreplay_engine.problems import quoted


def listed(view: InterpretedLine) -> list[dict[str, Any]]:
    """Return a game's lines as JSON, in the order of opening, so each comes after its parent."""
    return [
        {
            "id": line.id,
            "parent": line.parent,
            "first_step": line.first_order,
            "last_step": line.last_step,
            "kind": line.kind,
            "name": line.name,
            "author": line.author,
            "hidden": line.hidden,
            "first_order": first_order(view, line),
        }
        for line in view.game.lines.values()
    ]


def find(archive: Archive, line_id: str) -> tuple[GameId, Line]:
    """Return the variation or correction that a short link names."""
    game = games.game_of_line(archive.log, line_id)
    lines = archive.view(game).game.lines if game and archive.may(grants.game(game), "read") else {}
    if not game or line_id not in lines:
        raise NotFoundError(f"There is no variation {quoted(line_id)} in this archive.")
    return game, lines[LineId(line_id)]
