"""The words that go with a picture: when it is, what happens, and what it rests on."""

from typing import NamedTuple

from hexreplay.drawing.surfaces import Surface
from hexreplay.viewing.views import GameView
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import LineId


class Happening(NamedTuple):
    step: int
    words: str


def dotted(*phrases: str) -> str:
    return " · ".join(filter(None, phrases))


def date(view: GameView, step: int) -> str:
    turn, phase = view.calendar[step]
    words = ", ".join(filter(None, (f"Turn {turn}" if turn else "", phase)))
    return words if step else "Before play"


def other_lines(view: GameView) -> list[LineId]:
    """Those that no one has hidden."""
    return [
        each.id for each in view.game.lines.values() if each.id != view.line and not each.hidden
    ]


def line_name(view: GameView, line_id: LineId) -> str:
    if (line := view.game.lines[line_id]).id == view.game.main:
        return "The main line"
    what = line.name or ("a variation" if line.kind == "variation" else "a line that was set aside")
    return f"After step {view.game.last_shared(line_id, view.game.main)}: {what}"


def _whose(view: GameView) -> str:
    if view.line == view.game.main:
        return ""
    variation = view.game.lines[view.line].kind == "variation"
    return "A variation, not what was played" if variation else "Not the main line"


def cautions(view: GameView, surface: Surface | None = None) -> list[str]:
    """What a reader must know before taking a picture for the record of a real game."""
    found = (
        _whose(view),
        f"As seen by {view.viewer}" if view.viewer else "",
        "Machine-played" if view.header.machine else "",
        "Stand-in values" if view.header.pack == "stand-in" else "",
        surface.label if surface else "",
    )
    return list(filter(None, found))


def happenings(view: GameView, first: int, last: int) -> list[Happening]:
    """Each step that stands, in a line. An attack's line ends with its result."""
    board, found = view.board(max(first - 1, 0)), []
    for number in range(first, last + 1):
        stated: list[str] = []
        derived: list[str] = []
        results = []
        for event in view.steps[number] if number else ():
            if isinstance(event, ev.CombatResolved):
                results.append(f"Result: {event.result}")
            elif words := describe(event, board, view.labels):
                (derived if event.derived else stated).append(words)
            board.apply(event)
        said = [event.text for event in view.steps[number] if isinstance(event, ev.Said)]
        lead = (stated or derived or said or ["No visible change"])[0] if number else "Before play"
        if view.flow.stands(number) or number == last:
            found.append(Happening(number, ". ".join((lead, *results[:1]))))
    return found
