"""Every form in which a game can leave the archive, for the site and for ``export`` alike."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay import bundles
from hexreplay.archive import Archive
from hexreplay.drawing.diagram import step_of
from hexreplay.drawing.figures import Figure
from hexreplay.drawing.framing import on_the_action
from hexreplay.errors import RefusedError
from hexreplay.progress import Progress, silent
from hexreplay.publishing import exports, offline, pictures, turn_record
from hexreplay.store.notebooks import Notebook
from hexreplay.viewing.views import GameView
from hexreplay_engine import limits


class File(NamedTuple):
    data: bytes
    extension: str
    media_type: str


class Wanted(NamedTuple):
    step: int | None = None
    figure: Figure | None = None
    """For a picture, in place of the whole map at the step."""
    first: int | None = None
    width: int | None = None
    corners: Sequence[str] = ()
    overlays: Sequence[str] = ()
    map: str = ""
    """These three apply where there is no figure."""
    plain: bool = False
    """No caption, arrows or highlights."""
    reveal: bool = False
    """Show the hidden pieces of a game in play."""
    drawings: bool = True
    """Whether an animation has the notes' drawings, besides its figure's own."""
    without: Sequence[str] = ()
    """The authors whose drawings it leaves out."""


def _first_of_the_phase(view: GameView, last: int) -> int:
    """So that an animation that is asked for with no first step is never past the limit."""
    start = max((each for each in view.phase_starts if each < last), default=0)
    return max(start, last - pictures.MOST_FRAMES + 1)


def _picture(
    view: GameView, notebook: Notebook, form: str, wanted: Wanted, progress: Progress
) -> File:
    figure = wanted.figure or pictures.adjusted(
        view,
        pictures.annotated(view, wanted.step, notebook),
        wanted.corners,
        wanted.overlays,
        wanted.map,
    )
    if form == "svg":
        return File(pictures.svg(view, figure, wanted.plain), "svg", "image/svg+xml")
    if form == "png":
        return File(pictures.png(view, figure, wanted.width, wanted.plain), "png", "image/png")
    last = step_of(view, figure.at)
    first = _first_of_the_phase(view, last) if wanted.first is None else wanted.first
    # At a GIF's size, a whole map cannot be read.
    if not (wanted.figure or wanted.corners or wanted.map):
        pictures.check_range(first, last)
        figure = on_the_action(view, pictures.standalone(view), figure, first, last)
    drawn = notebook.without(wanted.without) if wanted.drawings else None
    return File(
        pictures.gif(view, figure, first, drawn, wanted.width, progress, wanted.plain),
        "gif",
        "image/gif",
    )


def within(limit: limits.Limit, amount: int) -> None:
    if amount > limit.most:
        raise RefusedError(f"This is past the limit of {limit.name}.")


def refuse_early(view: GameView, form: str, wanted: Wanted) -> None:
    """What can be known to be too much before any of it is made."""
    whole = form == "bundle" or (form == "log" and view.typed)
    if whole and view.hides and not wanted.reveal:
        raise RefusedError(
            f"This game has hidden pieces and is not over, and a {form} holds all of them. Reveal "
            "them on its Details tab, or for this file alone on its Publish tab or with --reveal."
        )
    if form == "html":
        within(limits.EXPORTED_STEPS, view.last)
    elif form == "gif" and wanted.first is not None:
        pictures.check_range(wanted.first, view.last if wanted.step is None else wanted.step)


def export_game(
    archive: Archive, view: GameView, form: str, wanted: Wanted, progress: Progress = silent
) -> File:
    refuse_early(view, form, wanted)
    file = _exported(archive, view, form, wanted, progress)
    if form != "bundle":  # It has the limit of the module in it.
        within(limits.EXPORT, len(file.data))
    return file


def _exported(
    archive: Archive, view: GameView, form: str, wanted: Wanted, progress: Progress
) -> File:
    notebook, step = archive.notebook(view.game.id), wanted.step
    if not (wanted.reveal or (wanted.figure and wanted.figure.seen_by)):
        view = view.for_export()
    match form:
        case "log":
            return File(exports.as_log(view, step, notebook).encode(), "txt", "text/plain")
        case "csv":
            return File(turn_record.as_csv(view, step), "csv", "text/csv")
        case "bundle":
            file = io.BytesIO()
            bundles.write(archive, view.game.id, file)
            return File(file.getvalue(), "zip", "application/zip")
        case "html":
            return File(offline.replay(view, notebook, step).encode(), "html", "text/html")
    return _picture(view, notebook, form, wanted, progress)
