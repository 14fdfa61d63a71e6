"""Writes a line's annotations and variations as an appendix."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from hexreplay.projections.placed_notes import relocate_notes
from hexreplay.projections.step_links import note_text_on, renumber_for_line
from hexreplay.projections.successors import Successors
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import FindingAccepted, Note, Shape
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Line, LineId, StepId
from hexreplay_engine.model.pieces import PieceId, Point
from hexreplay_engine.notation.lines import brace, quote
from hexreplay_engine.notation.revision import orders_by_step
from hexreplay_engine.titledata.titles import GameSetup

HEADING = "== Annotations =="
DEEPEST_INDENT = 10


def write_appendix(
    game: Game, line: LineId, last: int, setup: GameSetup, notebook: Notebook | None
) -> str:
    """Return the appendix for a line's steps up to ``last``. Empty if they have no annotations."""
    writer = _Writer(game, line, last, setup, notebook)
    rows: list[str] = []
    # Variations nest to any depth, so they are walked without recursion.
    stack = [writer.trunk()]
    while stack:
        item = next(stack[-1], None)
        if item is None:
            stack.pop()
        elif isinstance(item, Line):
            stack.append(writer.variation(item))
        else:
            depth = len(stack) - 1 - item.startswith(("Variation", "End"))
            rows.append(item and "  " * min(depth, DEEPEST_INDENT) + item)
    return "\n".join(["", HEADING, *rows, ""]) if rows else ""


def exported_notes(notebook: Notebook, successors: Successors) -> Iterator[Note]:
    """Yield the notes as a log has them. A log has no replaced line, so none is left on one."""
    for note in (each for each in notebook.notes.values() if successors.game.locate(each.step)):
        text = note_text_on(successors.home(note.step), note, notebook, successors)
        yield replace(note, text=text)
    yield from relocate_notes(notebook, successors)


class _Writer:
    def __init__(
        self, game: Game, line: LineId, last: int, setup: GameSetup, notebook: Notebook | None
    ) -> None:
        self._game = game
        self._line = line
        self._steps = game.steps(line)[: last + 1]
        self._setup = setup
        self._successors = successors = Successors(game)
        self._notes: dict[StepId, list[Note]] = defaultdict(list)
        self._accepted: dict[StepId | None, list[FindingAccepted]] = defaultdict(list)
        self._variations: dict[StepId, list[Line]] = defaultdict(list)
        for note in exported_notes(notebook, successors) if notebook else ():
            self._notes[note.step].append(note)
        for accepted in notebook.accepted.values() if notebook else ():
            self._accepted[accepted.step].append(accepted)
        on_the_line = {game.owner(number, line) for number in range(game.lines[line].last_step + 1)}
        for each in game.lines.values():
            if each.kind == "variation" and each.id not in on_the_line:
                self._variations[game.fork(each)].append(each)

    def trunk(self) -> Iterator[str | Line]:
        if whole_game := self._accepted[None]:
            yield from ("", *map(_acceptance, whole_game))
        orders = orders_by_step(self._game.header, self._steps, self._setup)
        units = _units(self._steps)
        for number, order in enumerate(orders):
            if about := list(self._about(number, self._line, units)):
                yield from ("", f"Step {number}   # {order if number else 'the set-up'}", *about)

    def variation(self, line: Line) -> Iterator[str | Line]:
        steps = self._game.steps(line.id)
        orders, units = orders_by_step(self._game.header, steps, self._setup), _units(steps)
        name = line.name and quote(line.name)
        yield _joined("Variation", name, _by(line.author), "hidden" if line.hidden else "")
        for number in range(line.first_step, len(steps)):
            about = list(self._about(number, line.id, units))
            if number >= line.first_order:
                yield orders[number]
                yield from (brace(e.text) for e in steps[number] if isinstance(e, ev.Said))
            elif about:
                yield f"Step {number}"
            yield from about
        yield "End"

    def _about(self, number: int, line: LineId, units: set[PieceId]) -> Iterator[str | Line]:
        step = self._game.step_id(number, line)
        for note in self._notes[step]:
            text = renumber_for_line(note.text, self._successors.home(step), line, self._successors)
            subjects = (note.unit if note.unit in units else "", note.hex)
            on = (f"on {_word(subject)}" for subject in subjects if subject)
            yield _joined("note", note.glyph, "bookmark" * note.bookmark, *on, _by(note.author))
            yield from [f"  {brace(text)}"] if text else []
            yield from (f"  {_drawing(shape)}" for shape in note.shapes)
        yield from map(_acceptance, self._accepted[step])
        yield from self._variations[step]


def _units(steps: list[ev.Step]) -> set[PieceId]:
    return {event.counter.id for step in steps for event in step if isinstance(event, ev.Placed)}


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))


def _word(text: str) -> str:
    return text if re.fullmatch(r"[\w.-]+", text) else quote(text)


def _by(author: str) -> str:
    return author and f"by {quote(author)}"


def _acceptance(accepted: FindingAccepted) -> str:
    scope = "" if accepted.step else "throughout"
    rule = _word(accepted.rule)
    return _joined("accept", rule, "as", accepted.acceptance, scope, _by(accepted.author))


def _drawing(shape: Shape) -> str:
    places = (
        f"({place.x} {place.y} {quote(place.map)})" if isinstance(place, Point) else place
        for place in shape.places
    )
    label = shape.text and quote(shape.text)
    return _joined("draw", shape.kind, shape.colour, ", ".join(places), label)
