"""A game in forms that leave the archive."""

from hexreplay.errors import ArchiveError
from hexreplay.views import GameView
from hexreplay_engine.notation.writer import write_log


def as_log(view: GameView, step: int | None = None) -> str:
    """The game in the typed notation, up to a step."""
    if not view.setting or not view.typed:
        raise ArchiveError("A VASSAL game has no typed log: its moves are pixels, not orders.")
    view.board(step)  # Refuses a step that the game does not have.
    steps = view.steps if step is None else view.steps[: step + 1]
    return write_log(view.header, steps, view.setting.title)
