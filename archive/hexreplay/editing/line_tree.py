"""Finds the line that a short link names."""

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.store import games, grants
from hexreplay_engine.model.game import GameId, Line, LineId
from hexreplay_engine.problems import quoted


def find(archive: Archive, line_id: str) -> tuple[GameId, Line]:
    """Return the variation or correction that a short link names."""
    game = games.game_of_line(archive.log, line_id)
    lines = archive.view(game).game.lines if game and archive.may(grants.game(game), "read") else {}
    if not game or line_id not in lines:
        raise NotFoundError(f"There is no variation {quoted(line_id)} in this archive.")
    return game, lines[LineId(line_id)]
