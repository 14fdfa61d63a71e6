"""What stands beside a line's steps in the viewer: its annotations, and the lines that leave it."""

from collections import defaultdict
from typing import Any

from hexreplay.drawing.sketches import draw_sketch, spots_of
from hexreplay.drawing.surfaces import Surface
from hexreplay.publishing import prose
from hexreplay.publishing.notes import subject_of
from hexreplay.store.note_records import Shape
from hexreplay.store.notebooks import Notebook
from hexreplay.views import GameView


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


def forks(view: GameView) -> dict[int, list[dict[str, Any]]]:
    """By the last step that each shares with this line."""
    found = defaultdict(list)
    for line in view.game.lines.values():
        if line.id != view.line:
            found[view.game.last_shared(line.id, view.line)].append({"id": line.id})
    return found
