"""What a line of play, a moment in it, and the subject of a note are called."""

from hexreplay.projections.line import InterpretedLine
from hexreplay.store.records import Note
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Line, LineId


def _last_in_common(view: InterpretedLine, line: LineId, step: int) -> int:
    """Return the last step, up to a given one, that a line shares with the view's; -1 if none."""
    game, step = view.game, min(step, view.last)
    while step >= 0:
        owners = {game.owner(step, line), game.owner(step, view.line)}
        if len(owners) == 1:
            break
        step = max(game.lines[each].first_step for each in owners) - 1
    return step


def turn_and_phase_on(view: InterpretedLine, line: LineId, step: int) -> tuple[int, str]:
    """Return the turn and phase at a step of any line, without the cost of that line's own view."""
    shared = _last_in_common(view, line, step)
    own = (event for each in view.game.steps(line)[shared + 1 : step + 1] for event in each)
    if not (dates := [event for event in own if isinstance(event, ev.PhaseBegan)]):
        return view.calendar[max(shared, 0)]
    return dates[-1].turn, " ".join(filter(None, (dates[-1].side, dates[-1].phase)))


def describe_first_order(view: InterpretedLine, line: Line) -> str:
    """Describe a line's first order. A phase's heading serves only if nothing follows it."""
    number, steps = max(line.first_order, 1), view.game.steps(line.id)
    shared = _last_in_common(view, line.id, number - 1)
    board = view.board(shared) if shared >= 0 else Board()
    board = board.after(event for step in steps[shared + 1 : number] for event in step)
    heading = ""
    for event in (event for step in steps[number : number + 2] for event in step):
        words = "" if event.derived else describe(event, board, view.labels)
        phase = (board.turn, board.side, board.phase)
        board.apply(event)
        if words and phase == (board.turn, board.side, board.phase):
            return words
        heading = heading or words
    return heading


def note_subject(note: Note, view: InterpretedLine) -> str:
    """Return the name of the unit or hex that a note is about, if any."""
    piece = view.board().pieces.get(note.unit) if note.unit else None
    unit = view.full_name(piece) if piece else note.unit
    return unit or (note.hex and f"Hex {note.hex}")
