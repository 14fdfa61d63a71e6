"""What a line of play, and the subject of a note, are called."""

from hexreplay.store.note_records import Note
from hexreplay.viewing.views import GameView
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Line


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


def subject_of(note: Note, view: GameView) -> str:
    piece = view.board().pieces.get(note.unit) if note.unit else None
    unit = f"{view.labels.side(piece)} {view.labels.name(piece)}".strip() if piece else note.unit
    return unit or (note.hex and f"Hex {note.hex}")
