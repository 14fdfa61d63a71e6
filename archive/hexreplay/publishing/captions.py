"""The words that go with a picture: when it is, what happens, and what it rests on."""

from typing import NamedTuple

from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.successors import is_variation, successors_of
from hexreplay.render.surfaces import Surface
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, LineId


class StepCaption(NamedTuple):
    step: int
    words: str


def join_with_dots(*phrases: str) -> str:
    return " · ".join(filter(None, phrases))


def turn_and_phase(view: InterpretedLine, step: int) -> str:
    """Return the turn and phase at a step, in words."""
    turn, phase = view.calendar[step]
    words = ", ".join(filter(None, (f"Turn {turn}" if turn else "", phase)))
    return words if step else "Before play"


def other_lines(view: InterpretedLine) -> list[LineId]:
    """Return the game's other lines, but for hidden ones."""
    is_hidden = successors_of(view).is_hidden
    return [each for each in view.game.lines if each != view.line and not is_hidden(each)]


def line_name(game: Game, line_id: LineId) -> str:
    line = game.lines[line_id]
    if line.id == game.main:
        return "The main line"
    if is_variation(line):
        earlier = ", from before a correction" * (line.kind == "superseded")
        return f"After step {line.first_order - 1}: {line.name or 'a variation'}{earlier}"
    what = "the record before a correction" if line.kind == "superseded" else "an abandoned ending"
    return f"After step {game.last_shared(line_id, game.main)}: {what}"


def _line_caveat(view: InterpretedLine) -> str:
    if (line := view.game.lines[view.line]).id == view.game.main:
        return ""
    if is_variation(line):
        named = line.name and not successors_of(view).is_hidden(line.id)
        name = f": “{line.name}”" if named else ""
        earlier = ", from before a correction" * (line.kind == "superseded")
        return f"A variation, not what was played{name}{earlier}"
    if line.kind == "superseded":
        return "Not the main line: the game as recorded before a correction"
    return "An abandoned ending, not what was played"


def caveats(view: InterpretedLine, surface: Surface | None = None) -> list[str]:
    """Return what a reader must know before taking a picture for the record of a real game."""
    found = (
        _line_caveat(view),
        f"As seen by {view.viewer}" if view.viewer else "",
        "Machine-played" if view.header.machine else "",
        "Stand-in values" if view.header.pack == "stand-in" else "",
        surface.label if surface else "",
    )
    return list(filter(None, found))


def step_captions(
    view: InterpretedLine, first: int, last: int, comments: bool = True
) -> list[StepCaption]:
    """Describe each step that was not undone, in a line. An attack's ends with its result.

    A step that changes nothing is described by its comment, unless ``comments`` are left out.
    """
    board, found = view.board(max(first - 1, 0)), []
    for number in range(first, last + 1):
        step = view.steps[number] if number else ()
        stated, derived, results = list[str](), list[str](), []
        for event in step:
            if isinstance(event, ev.CombatResolved):
                results.append(f"Result: {event.result}")
            elif words := describe(event, board, view.labels):
                (derived if event.derived else stated).append(words)
            board.apply(event)
        said = [e.text for e in step if isinstance(e, ev.Said) and (comments or e.report)]
        attack = next((event for event in step if isinstance(event, ev.CombatDeclared)), None)
        if attack and attack.derived and view.interpreter.inference:
            stated = derived[:1]
        lead = (stated or derived or said or ["No visible change"])[0] if number else "Before play"
        if view.undo_history.stands(number) or number == last:
            found.append(StepCaption(number, ". ".join((lead, *results[:1]))))
    return found
