"""A whole game as an animation, with a frame for each turn or phase, and the front line."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import pictures
from hexreplay.publishing.captions import StepCaption, turn_and_phase
from hexreplay.render.cropping import crop_to_overview
from hexreplay.render.figures import Figure
from hexreplay.render.overlays import available_overlays
from hexreplay.render.surface_factory import surface_for

Interval: TypeAlias = Literal["turn", "phase"]


def _moments(view: InterpretedLine, interval: Interval, last: int) -> list[StepCaption]:
    """Return the set-up, and the last step of each turn or phase. Too many are thinned out."""
    starts = view.turn_starts if interval == "turn" else view.phase_starts
    ends = sorted({start - 1 for start in starts if 1 < start <= last} | {last} - {0})
    ends = ends[:: -(len(ends) // pictures.MOST_FRAMES + 1)][::-1]

    def words(step: int) -> str:
        whole_turn = interval == "turn" and step != last
        return (
            f"End of {view.turn_title(view.calendar[step][0])}"
            if whole_turn
            else turn_and_phase(view, step)
        )

    return [StepCaption(0, "Before play"), *(StepCaption(step, words(step)) for step in ends)]


def time_lapse(
    view: InterpretedLine,
    figure: Figure,
    interval: Interval,
    width: int | None = None,
    progress: Progress = no_progress,
    plain: bool = False,
) -> bytes:
    """Return a GIF of a game up to a figure's step, framed on its fighting unless it is cropped."""
    last, surface = view.checked_number(figure.at), surface_for(view)
    if "front" in available_overlays(view, surface) and "front" not in figure.overlays:
        figure = replace(figure, overlays=(*figure.overlays, "front"))
    if not figure.crop and not figure.map:
        figure = crop_to_overview(view, surface, figure, range(last + 1))
    shown = replace(figure, marks=False, shapes=())
    return pictures.animate(
        view, shown, _moments(view, interval, last), None, width, progress, plain
    )
