"""How a VASSAL game reads, as against how it was logged: undos, drags and chapters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hexreplay.vassal.chat import undone_chat
from hexreplay.vassal.game_log import ADJUST, is_adjustment
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Point

FURTHEST_BACK = 200


@dataclass
class UndoHistory:
    """Which steps were undone, which drags make one move, and where each log begins."""

    undone: set[int] = field(default_factory=set)
    undos: set[int] = field(default_factory=set)
    dragged_on: set[int] = field(default_factory=set)
    """Moves that the next step carries further: the two read as one."""
    chapters: dict[int, str] = field(default_factory=dict)
    """The first step of each log, with its file's name. Empty for a game of one log."""

    def stands(self, step: int) -> bool:
        """Whether a step counts: it is no undo, and was not undone."""
        return step not in self.undone and step not in self.undos


def read_undo_history(steps: Sequence[ev.Step]) -> UndoHistory:
    undo_history = UndoHistory()
    targets = _undo_targets(steps)
    undo_history.undos = set(targets)
    # The last word counts: an undo that was itself undone gives its step back.
    cancelled: set[int] = set()
    for undo in sorted(targets, reverse=True):
        cancelled |= set() if undo in cancelled else {targets[undo]}
    undo_history.undone = cancelled - undo_history.undos

    moves = [
        (number, _drag(steps[number]))
        for number in range(1, len(steps))
        if undo_history.stands(number)
    ]
    for (number, move), (_, onward) in pairwise(moves):
        if move and move == onward:
            undo_history.dragged_on.add(number)
    files = {number: step[0].source.file for number, step in enumerate(steps) if number}
    chapters = {number: file for number, file in files.items() if file != files.get(number - 1)}
    undo_history.chapters = chapters if len(chapters) > 1 else {}
    return undo_history


def _undo_targets(steps: Sequence[ev.Step]) -> dict[int, int]:
    """Each undo with the step that it reverses.

    VASSAL points at the last step that was played. Each undo moves that pointer back by one,
    through earlier undos too, and over what cannot be undone, such as a flare.
    """
    targets, pointer = {}, 0
    for number, step in enumerate(steps):
        echoes = list(filter(None, map(undone_chat, step)))
        marked = any(isinstance(event, ev.Acted) and event.action == "undo" for event in step)
        if not number or not (marked or echoes):
            pointer = number
            continue
        earlier = range(pointer, max(pointer - FURTHEST_BACK, 0), -1)
        target = next((at for at in earlier if _reverses(step, echoes, steps[at])), None)
        if target is None and marked:
            target = next((at for at in earlier if _done(steps[at])), None)
        # An undo of something that no log shows is a step like any other.
        if target is None or is_adjustment(steps[target]):
            pointer = number
        else:
            targets[number], pointer = target, target - 1
    return targets


def _done(step: ev.Step) -> bool:
    return not all(isinstance(event, ev.Acted) and event.action != ADJUST for event in step)


def _changed(step: ev.Step) -> set[str]:
    changes = (event for event in step if not isinstance(event, ev.Stacked | ev.Restated))
    return {piece for event in changes for piece in ev.pieces_in(event)}


def _reverses(undo: ev.Step, echoes: list[ev.Event], step: ev.Step) -> bool:
    """Old versions mark an undo only by repeating the chat, and some undos leave no mark at all."""
    if echoes:
        said = [ev.unsourced(event) for event in step]
        return all(echo in said for echo in echoes)
    pieces = _changed(undo)
    return bool(pieces & _changed(step)) if pieces else _done(undo) == _done(step)


def _drag(step: ev.Step) -> tuple[frozenset[str], str, str] | None:
    """For a step that only moves pieces on a map: which, on what map, and in which log."""
    moves = [event for event in step if isinstance(event, ev.Moved)]
    quiet = all(
        isinstance(event, ev.Moved | ev.Stacked | ev.TraitsChanged | ev.Restated)
        or (isinstance(event, ev.Said) and event.report)
        for event in step
    )
    if not quiet or len(moves) != 1 or not isinstance(end := moves[0].path[-1], Point):
        return None
    return frozenset(moves[0].pieces), end.map, moves[0].source.file
