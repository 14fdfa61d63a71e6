"""Knows a file that this archive gave back to VASSAL, when it is imported again.

Joining cannot: such a file lacks the undone steps, and may have comments added and pieces hidden.
VASSAL does not copy the mark into the files that it writes, so those are joined as usual.
"""

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.vassal.positions import digest
from hexreplay_engine.model import events as ev


def export_mark(view: InterpretedLine, last: int) -> str:
    """Return the game and last step of an export.

    Another archive's copy of the game may have gone on differently under the same ids, so a hash of
    the rolls is added. One of the position could tell of hidden pieces.
    """
    steps = view.interpreter.logged[: last + 1]
    rolls = [event.total for step in steps for event in step if isinstance(event, ev.Rolled)]
    return f"{view.game.id} {view.game.step_id(last, view.line)} {digest(repr(rolls)):x}"


def exported_game(archive: Archive, mark: str) -> InterpretedLine | None:
    """Return the main line of the stored game that holds all of a marked file, if it is ours."""
    game, step, *_ = *mark.split(" "), ""
    try:
        main = archive.view(game) if step and archive.first_editable([game]) else None
        found = main and main.game.locate(step)
        same = found and export_mark(archive.view(game, found[0]), found[1]) == mark
    except NotFoundError:
        return None
    return main if same else None
