"""A game as a typed log that can be imported again."""

from hexreplay.editing.appendix.writer import write_appendix
from hexreplay.errors import ArchiveError
from hexreplay.projections.line import InterpretedLine
from hexreplay.store.notebooks import Notebook
from hexreplay_engine.notation.writer import write_log


def as_log(view: InterpretedLine, step: int | None = None, notebook: Notebook | None = None) -> str:
    """Write the game in the typed notation, up to a step, with its variations and notes."""
    if not view.setup or not view.grid:
        raise ArchiveError("A VASSAL game has no typed log: its moves are pixels, not orders.")
    view.board(step)  # Refuses a step that the game does not have.
    steps = view.steps if step is None else view.steps[: step + 1]
    appendix = write_appendix(view.game, view.line, len(steps) - 1, view.setup, notebook)
    return write_log(view.header, steps, view.setup.title) + appendix
