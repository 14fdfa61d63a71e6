"""What stands beside a line's steps in the viewer: its annotations, and the lines that leave it."""

from collections import defaultdict
from typing import Any

from hexreplay.drawing.sketches import draw_sketch, spots_of
from hexreplay.drawing.surfaces import Surface
from hexreplay.store.note_records import Shape
from hexreplay.store.notebooks import Notebook
from hexreplay.viewing import prose
from hexreplay.viewing.views import GameView
from hexreplay.viewing.wording import first_order, subject_of
from hexreplay_engine.model.game import Line


def annotations(
    view: GameView, surface: Surface, notebook: Notebook | None, steps: range
) -> dict[str, Any]:
    if not notebook:
        return {"notes": [], "accepted": []}

    def drawn(shape: Shape) -> tuple[str, str]:
        name = next((spot.map for spot in spots_of(shape, view, surface)), "")
        return name, draw_sketch(shape, view, surface, name)

    numbered = ((note, view.number(note.step)) for note in notebook.notes.values())
    return {
        "notes": [
            {
                "note": note,
                "revision": notebook.revisions[note.id],
                "step": step,
                "html": prose.render(note.text, view),
                "subject": subject_of(note, view),
                "drawn": [drawn(shape) for shape in note.shapes],
            }
            for note, step in numbered
            if step is not None and step in steps
        ],
        "accepted": list(notebook.accepted.values()),
    }


def described(view: GameView, line: Line) -> dict[str, Any]:
    game = view.game
    return {
        "id": line.id,
        "parent": line.parent
        if line.parent and game.lines[line.parent].kind == "variation"
        else None,
        "first": min(line.first_order, line.last_step),
        "kind": line.kind,
        "name": line.name,
        "author": line.author,
        "hidden": line.hidden,
        "opens": first_order(view, line) if line.parent else "",
    }


def forks(view: GameView) -> dict[int, list[dict[str, Any]]]:
    """The lines that go another way, by the step of this line that they leave after."""
    game, found = view.game, defaultdict(list)
    for line in game.lines.values():
        if line.id == view.line or line.hidden:
            continue
        step = game.last_shared(line.id, view.line)
        # A line that leaves further along another is listed there, and not here.
        own_way = line.first_step <= step + 1 <= line.last_step or line.id == game.main
        if line.kind == "variation" and line.first_step > step:
            if (answered := view.number(game.fork(line))) is not None:
                found[answered].append(described(view, line))
        elif own_way:
            found[step].append(described(view, line) | {"opens": ""})
    return found
