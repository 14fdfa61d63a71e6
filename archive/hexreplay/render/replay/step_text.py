"""The words of a frame: what kind of step it is, what happened, and where that is written."""

from typing import Any

from hexreplay.projections.comment_markdown import render_plain
from hexreplay.projections.line import InterpretedLine
from hexreplay.vassal.game_log import is_adjustment
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.problems import counted

MOST_LINES = 12
_KINDS: tuple[tuple[type[ev.Event], str], ...] = (
    (ev.CombatDeclared, "combat"),
    (ev.Eliminated, "loss"),
    (ev.Moved, "move"),
    (ev.PhaseBegan, "phase"),
    (ev.GameEnded, "phase"),
    (ev.Rolled, "roll"),
)


def kind_of(step: ev.Step) -> str:
    if is_adjustment(step):
        return "gap"
    return next((kind for shape, kind in _KINDS for e in step if isinstance(e, shape)), "other")


def skip_reason(undo_history: UndoHistory, number: int, step: ev.Step) -> str:
    """Return why a step is not part of the main reading, if it is not."""
    if number in undo_history.undone:
        return "undone roll" if any(isinstance(e, ev.Rolled) for e in step) else "undone"
    if number in undo_history.undos:
        return "undo"
    return "part of a move" if number in undo_history.dragged_on else ""


def frame_text(
    view: InterpretedLine, number: int, lines: list[tuple[str, str | None]], board: Board
) -> dict[str, Any]:
    """Return a frame's title, further lines, comments and notices."""
    comments = [
        {"author": each.author, "text": each.text, "html": render_plain(each.text, view)}
        for each in view.comments(number)
    ]
    is_described = bool(lines or comments or view.viewer) or not number
    notices = view.labels.notices(view.steps[number], is_described)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [(f"and {counted(len(lines) - MOST_LINES, 'more change')}", None)]
    if not number:
        title = f"Before play: {counted(len(board.on_map()), 'piece')} on the map"
    elif lines:
        # A phase that the log left out is derived, and is not what the step is about.
        title = lines.pop(next((at for at, line in enumerate(lines) if not line[1]), 0))[0]
    else:
        title = notices.pop(0) if notices else "" if comments else "No visible change"
    named = [{"text": text} | ({"derived": by} if by else {}) for text, by in lines]
    return {"title": title, "lines": named, "comments": comments, "notices": notices}


def is_on_combat_card(event: ev.Event, step: ev.Step) -> bool:
    """Whether an attack's card shows an event, which then needs no line. A derived one does."""
    plain = event.combat and isinstance(event, ev.CombatResolved | ev.Rolled)
    return bool(plain) and not event.derived and any(isinstance(e, ev.CombatDeclared) for e in step)


def source_of_step(source: ev.Source) -> str:
    if source.line:
        return f"{source.file}, line {source.line}"
    return f"{source.file}, step {source.log_step}" if source.log_step else source.file
