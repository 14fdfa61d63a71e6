"""What stands beside a line's steps in the viewer: its annotations, and the lines that leave it."""

from collections import defaultdict
from typing import Any

from markupsafe import Markup

from hexreplay.projections import comment_markdown
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.line_names import describe_first_order, note_subject
from hexreplay.projections.placed_notes import ORIGINS, PlacedNote, place_notes
from hexreplay.projections.successors import is_variation, successors_of
from hexreplay.render.surfaces import Surface
from hexreplay.render.user_drawings import draw_shape, spots_of
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Shape
from hexreplay_engine.model.game import Line


def annotations_json(
    view: InterpretedLine,
    surface: Surface,
    notebook: Notebook | None,
    steps: range,
    since: int | None = None,
) -> dict[str, Any]:
    """Return the notes on some steps, as JSON. With ``since``, only those changed after that
    version."""
    if not notebook:
        return {"notes": [], "accepted": [], "version": 0}

    def drawn(shape: Shape) -> dict[str, str]:
        name = next((spot.map for spot in spots_of(shape, view, surface)), "")
        return {"map": name, "svg": draw_shape(shape, view, surface, name)}

    def html(placed: PlacedNote) -> Markup:
        origin = ORIGINS.get(placed.origin)
        lead = Markup('<p class="muted">{}</p>').format(origin) if origin else Markup()
        return lead + comment_markdown.render_markdown(placed.note.text, view)

    changed = None if since is None else notebook.changed_since(since)
    wanted = None if changed is None else filter(None, map(notebook.notes.get, changed))
    return {
        "notes": [
            {
                "note": each.note,
                "revision": notebook.revisions[each.note.id],
                "step": each.step,
                "origin": each.origin,
                "html": html(each),
                "subject": note_subject(each.note, view),
                "drawn": [drawn(shape) for shape in each.note.shapes],
            }
            for each in place_notes(view, notebook, wanted)
            if each.step in steps
        ],
        "accepted": list(notebook.accepted.values()),
        "version": notebook.head.version,
        "changed": changed,
    }


def line_json(view: InterpretedLine, line: Line) -> dict[str, Any]:
    """Return a line's name, kind and first order, as the replay's JSON."""
    game, copied = view.game, is_variation(line) and line.kind == "superseded"
    return {
        "id": line.id,
        "parent": line.parent if line.parent and is_variation(game.lines[line.parent]) else None,
        "first": min(line.first_order, line.last_step),
        "kind": "variation" if copied else line.kind,
        "copy": successors_of(view).current_line(line.id) if copied else None,
        "name": line.name,
        "author": line.author,
        "hidden": line.hidden,
        "opens": describe_first_order(view, line) if line.parent else "",
    }


def forks(view: InterpretedLine) -> dict[int, list[dict[str, Any]]]:
    """Return the lines that go another way, by the step of this line that they leave after."""
    game, found = view.game, defaultdict(list)
    for line in game.lines.values():
        if line.id == view.line or successors_of(view).is_hidden(line.id):
            continue
        step = game.last_shared(line.id, view.line)
        # A line that leaves further along another is listed there, and not here.
        own_way = line.first_step <= step + 1 <= line.last_step or line.id == game.main
        if is_variation(line) and line.first_step > step:
            if (answered := view.number(game.fork(line))) is not None:
                found[answered].append(line_json(view, line))
        elif own_way:
            found[step].append(line_json(view, line) | {"opens": ""})
    return found
