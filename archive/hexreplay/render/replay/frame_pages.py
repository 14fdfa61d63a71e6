"""A long line's film, sent a reel at a time, with an outline of the whole for the timeline."""

from collections import defaultdict
from typing import Any

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.render.replay import step_text
from hexreplay.render.replay.annotations import annotations
from hexreplay.render.replay.frames import build_frames
from hexreplay.render.surfaces import Surface
from hexreplay.store.notebooks import Notebook
from hexreplay_engine.model import events as ev

SENT_WHOLE = 1500
REEL = 500
OPENING = 100
"""How many steps to either side are sent while a long game is still being read."""


def frame_page_at(
    view: InterpretedLine, surface: Surface, notebook: Notebook | None, step: int
) -> dict[str, Any]:
    """The reel that holds a step. Each begins with the last step of the one before.

    With a notebook it has all that is the same for every reel: the notes, and the outline.
    """
    step = min(step, view.last)
    notes = {"annotations": annotations(view, surface, notebook, range(view.last + 1))}
    if view.last <= SENT_WHOLE:
        return _filmed(view, surface, 0, view.last) | notes
    first = max(step - 1, 0) // REEL * REEL
    reel = _filmed(view, surface, first, min(first + REEL, view.last)) | notes | {"span": REEL}
    return reel | {"outline": _outline(view)} if notebook else reel


@projection
def _latest(_view: InterpretedLine) -> dict[object, dict[str, Any]]:
    return {}


def _filmed(view: InterpretedLine, surface: Surface, first: int, last: int) -> dict[str, Any]:
    """A view keeps the last reel that was made of it, for whoever opens the same link."""
    kept, key = _latest(view), (surface.label, first, last)
    if not (reel := kept.get(key)):
        reel = build_frames(view, surface, None, first, last)
        kept.clear()
        kept[key] = reel
    return reel


@projection
def _outline(view: InterpretedLine) -> dict[str, list[Any]]:
    """The steps that can be jumped to, each with what the timeline shows of it."""
    marks: dict[str, list[Any]] = defaultdict(list)
    for number, step in enumerate(view.steps):
        kind, aside = step_text.kind_of(step), step_text.aside(view.flow, number, step)
        if kind == "combat" or (kind == "roll" and not view.typed and not aside):
            marks["combats"].append(number)
        if aside == "undone roll":
            marks["undone"].append(number)
        talk = {event.author for event in step if isinstance(event, ev.Said) and not event.report}
        marks["comments"] += [(number, author) for author in sorted(talk)]
    marks["phases"] = sorted({*view.phase_starts, *view.flow.chapters})
    marks["turns"] = [(number, view.calendar[number][0]) for number in view.turn_starts]
    marks["losses"] = [(loss.step, loss.side) for loss in measures.chronicle(view).losses]
    marks["findings"] = [
        (each.step, view.game.step_id(each.step, view.line), each.rule)
        for each in view.review.findings
    ]
    return marks
