"""Splits a long line's frames into pages, with an outline of the whole for the timeline."""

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
PAGE_STEPS = 500
OPENING = 100
"""How many steps to either side are sent while a long game is still being read."""


def frame_page_at(
    view: InterpretedLine, surface: Surface, notebook: Notebook | None, step: int
) -> dict[str, Any]:
    """Return the page of frames that holds a step.

    Each page begins with the last step of the one before. With a notebook it also has what is
    the same for every page: the notes, and the outline.
    """
    step = min(step, view.last)
    notes = {"annotations": annotations(view, surface, notebook, range(view.last + 1))}
    if view.last <= SENT_WHOLE:
        return _page(view, surface, 0, view.last) | notes
    first = max(step - 1, 0) // PAGE_STEPS * PAGE_STEPS
    page = (
        _page(view, surface, first, min(first + PAGE_STEPS, view.last))
        | notes
        | {"span": PAGE_STEPS}
    )
    return page | {"outline": _outline(view)} if notebook else page


@projection
def _latest(_view: InterpretedLine) -> dict[object, dict[str, Any]]:
    return {}


def _page(view: InterpretedLine, surface: Surface, first: int, last: int) -> dict[str, Any]:
    """Return a page of frames. A view keeps its latest, for whoever opens the same link."""
    kept, key = _latest(view), (surface.label, first, last)
    if not (page := kept.get(key)):
        page = build_frames(view, surface, None, first, last)
        kept.clear()
        kept[key] = page
    return page


@projection
def _outline(view: InterpretedLine) -> dict[str, list[Any]]:
    """Return the steps that can be jumped to, each with what the timeline shows of it."""
    marks: dict[str, list[Any]] = defaultdict(list)
    for number, step in enumerate(view.steps):
        kind, aside = step_text.kind_of(step), step_text.aside(view.flow, number, step)
        if kind == "combat" or (kind == "roll" and not view.typed and not aside):
            marks["combats"].append(number)
        if aside == "undone roll":
            marks["undone"].append(number)
        talk = {event.author for event in step if isinstance(event, ev.Said) and not event.report}
        marks["comments"] += [{"step": number, "author": author} for author in sorted(talk)]
    marks["phases"] = sorted({*view.phase_starts, *view.flow.chapters})
    marks["turns"] = [
        {"step": number, "turn": view.calendar[number][0]} for number in view.turn_starts
    ]
    marks["losses"] = [
        {"step": loss.step, "side": loss.side} for loss in measures.chronicle(view).losses
    ]
    marks["findings"] = [
        {"step": each.step, "id": view.game.step_id(each.step, view.line), "rule": each.rule}
        for each in view.review.findings
    ]
    return marks
