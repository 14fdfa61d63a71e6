"""A game's tree of lines, as a reader is told of it."""

from typing import Any

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.store import games
from hexreplay.views import GameView
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.board import Board
from hexreplay_engine.game import GameId, Line, LineId
from hexreplay_engine.problems import quoted


def listed(view: GameView) -> list[dict[str, Any]]:
    """In the order of opening, so each line comes after its parent."""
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


def first_order(view: GameView, line: Line) -> str:
    """In words. A heading stands only if nothing follows it."""
    game, number = view.game, max(line.first_order, 1)
    steps = game.steps(line.id)
    on_view = number <= view.last + 1 and (
        game.owner(number - 1, line.id) == game.owner(number - 1, view.line)
    )
    board = (
        view.board(number - 1) if on_view else Board().after(e for s in steps[:number] for e in s)
    )
    heading = ""
    for event in (event for step in steps[number : number + 2] for event in step):
        words = "" if event.derived else describe(event, board, view.labels)
        phase = (board.turn, board.side, board.phase)
        board.apply(event)
        if words and phase == (board.turn, board.side, board.phase):
            return words
        heading = heading or words
    return heading


def find(archive: Archive, line_id: str) -> tuple[GameId, Line]:
    """The variation or correction that a short link names."""
    if not (game := games.game_of(archive.log, line_id)):
        raise NotFoundError(f"There is no variation {quoted(line_id)} in this archive.")
    return game, archive.view(game).game.lines[LineId(line_id)]
