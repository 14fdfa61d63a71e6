"""A game and its notes as a reader has them: without the hidden variations."""

from collections.abc import Set
from copy import copy
from dataclasses import replace

from hexreplay.projections.line import InterpretedLine
from hexreplay.store.games import StoredGame, line_of_step
from hexreplay.store.notebooks import Notebook
from hexreplay_engine.model.game import Game, LineId


def _game_without(game: Game, hidden: Set[LineId]) -> Game:
    return replace(game, lines={k: line for k, line in game.lines.items() if k not in hidden})


def stored_without(stored: StoredGame, hidden: Set[LineId]) -> StoredGame:
    history = (each for each in stored.history if getattr(each, "line", None) not in hidden)
    return replace(stored, game=_game_without(stored.game, hidden), history=tuple(history))


def view_without(whole: InterpretedLine, hidden: frozenset[LineId]) -> InterpretedLine:
    """Return the line without the hidden ones, which are then not found, as if they never were."""
    return whole.remembered(hidden, lambda: replace(whole, game=_game_without(whole.game, hidden)))


def notebook_without(whole: Notebook, hidden: Set[LineId]) -> Notebook:
    """Return the notes without those on hidden lines, or the history of what was removed."""
    shown = copy(whole)
    shown.records = []
    notes, accepted = whole.notes.items(), whole.accepted.items()
    shown.notes = {k: note for k, note in notes if line_of_step(note.step) not in hidden}
    shown.accepted = {k: a for k, a in accepted if line_of_step(a.step or "") not in hidden}
    return shown
