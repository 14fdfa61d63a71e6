"""How a VASSAL game reads, as against how it was logged: undos, drags and chapters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from hexreplay.importers.vassal.chat import read_chat
from hexreplay.importers.vassal.parts import is_adjustment
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Point

_ECHO = "UNDO: "
FURTHEST_BACK = 200


@dataclass
class Flow:
    undone: set[int] = field(default_factory=set)
    undos: set[int] = field(default_factory=set)
    dragged_on: set[int] = field(default_factory=set)
    """Moves that the next step carries further: the two read as one."""
    chapters: dict[int, str] = field(default_factory=dict)
    """The first step of each log, with its file's name. Empty for a game of one log."""

    def stands(self, step: int) -> bool:
        return step not in self.undone and step not in self.undos


def read_flow(steps: Sequence[ev.Step]) -> Flow:
    flow = Flow()
    standing: list[int] = []
    for number, step in enumerate(steps):
        echoes = [
            read_chat(event.text.removeprefix(_ECHO))
            for event in step
            if isinstance(event, ev.Said) and event.report and event.text.startswith(_ECHO)
        ]
        marked = any(isinstance(event, ev.Acted) and event.action == "undo" for event in step)
        if not number or not (marked or echoes):
            standing += [number] if number else []
            continue
        target = _echoed(steps, standing, echoes) if echoes else None
        if target is None and marked and standing and not is_adjustment(steps[standing[-1]]):
            target = standing[-1]
        # An undo of something that no log shows is a step like any other.
        if target is not None:
            standing.remove(target)
            flow.undone.add(target)
            flow.undos.add(number)

    moves = [
        (number, _drag(steps[number])) for number in range(1, len(steps)) if flow.stands(number)
    ]
    for (number, move), (_, onward) in pairwise(moves):
        if move and move == onward:
            flow.dragged_on.add(number)
    files = {number: step[0].source.file for number, step in enumerate(steps) if number}
    chapters = {number: file for number, file in files.items() if file != files.get(number - 1)}
    flow.chapters = chapters if len(chapters) > 1 else {}
    return flow


def _echoed(
    steps: Sequence[ev.Step], standing: list[int], echoes: list[ev.Event | None]
) -> int | None:
    """Old versions mark an undo only by repeating the chat, and some undos leave no mark at all."""
    for number in reversed(standing[-FURTHEST_BACK:]):
        said = [ev.unsourced(event) for event in steps[number]]
        if all(echo in said for echo in echoes if echo) and any(echoes):
            return number
    return None


def _drag(step: ev.Step) -> tuple[frozenset[str], str, str] | None:
    """For a step that only moves pieces on a map: which, on what map, and in which log."""
    moves = [event for event in step if isinstance(event, ev.Moved)]
    quiet = all(
        isinstance(event, ev.Moved | ev.Stacked | ev.TraitsChanged)
        or (isinstance(event, ev.Said) and event.report)
        for event in step
    )
    if not quiet or len(moves) != 1 or not isinstance(end := moves[0].path[-1], Point):
        return None
    return frozenset(moves[0].pieces), end.map, moves[0].source.file
