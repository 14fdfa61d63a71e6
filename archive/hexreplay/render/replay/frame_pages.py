"""Splits a long line's frames into pages, with an outline of the whole for the timeline."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from msgspec import Raw

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine, stored_projection
from hexreplay.render.replay import step_text
from hexreplay.render.replay.annotations import annotations_json
from hexreplay.render.replay.frames import build_frames, encode_json, rolls_are_combats
from hexreplay.render.surfaces import Surface
from hexreplay.store.notebooks import Notebook

SENT_WHOLE = 1500
PAGE_STEPS = 500


def frame_page_at(
    view: InterpretedLine,
    surface: Surface,
    notebook: Notebook | None,
    step: int | None,
    root: str = "",
) -> dict[str, Any]:
    """Return the page of frames that holds a step or, with no step, every frame.

    Each page begins with the last step of the one before. With a notebook it also has what is
    the same for every page: the notes, and the outline. ``root`` is where the site's pictures are.
    """
    step, whole = min(step or 0, view.last), step is None or view.last <= SENT_WHOLE
    first = 0 if whole else max(step - 1, 0) // PAGE_STEPS * PAGE_STEPS
    last = view.last if whole else min(first + PAGE_STEPS, view.last)

    def encode() -> dict[str, bytes]:
        built = build_frames(view, surface, None, first, last)
        return {name: encode_json(value) for name, value in built.items()}

    # Frames also name the lines that fork from theirs.
    tree = [(replace(each, steps=()), each.last_step) for each in view.game.lines.values()]
    inputs = (last, root, surface.label, surface.shows_scan, view.game.main, tree)
    stored = view.stored(f"frames {'all' if whole else first}", encode, inputs)
    page: dict[str, Any] = {name: Raw(value) for name, value in stored.items()}
    page["annotations"] = annotations_json(view, surface, notebook, range(view.last + 1))
    if not whole:
        page |= {"span": PAGE_STEPS} | ({"outline": outline(view)} if notebook else {})
    return page


@stored_projection
def outline(view: InterpretedLine) -> dict[str, list[Any]]:
    """Return the steps that can be jumped to, each with what the timeline shows of it."""
    marks: dict[str, list[Any]] = defaultdict(list)
    for number, step in enumerate(view.steps):
        kind = step_text.kind_of(step)
        aside = step_text.skip_reason(view.undo_history, number, step)
        if kind == "combat" or (kind == "roll" and rolls_are_combats(view) and not aside):
            marks["combats"].append(number)
        if aside == "undone roll":
            marks["undone"].append(number)
        talk = {comment.author for comment in view.comments(number)}
        marks["comments"] += [{"step": number, "author": author} for author in sorted(talk)]
    marks["phases"] = sorted({*view.phase_starts, *view.undo_history.chapters})
    marks["turns"] = [{"step": n, "turn": view.calendar[n][0]} for n in view.turn_starts]
    losses = measures.game_stats(view).losses
    marks["losses"] = [{"step": loss.step, "side": loss.side} for loss in losses]
    marks["findings"] = [
        {"step": each.step, "id": view.step_id(each.step), "rule": each.rule}
        for each in view.review.findings
    ]
    return marks


def fill_projections(view: InterpretedLine) -> None:
    """Compute and store what every reader of a line will need, so that the first need not wait."""
    outline(view)
