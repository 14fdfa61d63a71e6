"""Every form in which a game can leave the archive, for the site and for the command line."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import bundles, offline, pictures, text_formats, vassal_files
from hexreplay.publishing.text_formats import export_log
from hexreplay.publishing.time_lapse import Interval, time_lapse
from hexreplay.render.cropping import crop_to_action
from hexreplay.render.figures import Figure
from hexreplay.render.surface_factory import surface_for
from hexreplay.store.notebooks import Notebook
from hexreplay_engine import limits

PICTURES = ("svg", "png", "gif")


class ExportedFile(NamedTuple):
    data: bytes
    extension: str
    media_type: str


class ExportOptions(NamedTuple):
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
    time_lapse: Interval | None = None
    """For an animation of the whole game, what each frame ends."""
    comments: bool = False
    """Whether a VASSAL log has the notes' comments, as lines of chat."""


def _first_of_the_phase(phase_starts: Sequence[int], last: int) -> int:
    """Return an animation's default first step: the start of the phase, if within the limit."""
    start = max((each for each in phase_starts if each < last), default=0)
    return max(start, last - pictures.MOST_FRAMES + 1)


def _picture(
    view: InterpretedLine, notebook: Notebook, form: str, wanted: ExportOptions, progress: Progress
) -> ExportedFile:
    figure = wanted.figure or pictures.adjust_figure(
        view,
        pictures.annotated_figure(view, wanted.step, notebook),
        wanted.corners,
        wanted.overlays,
        wanted.map,
    )
    if form == "svg":
        return ExportedFile(pictures.render_svg(view, figure, wanted.plain), "svg", "image/svg+xml")
    if form == "png":
        return ExportedFile(
            pictures.render_png(view, figure, wanted.width, wanted.plain), "png", "image/png"
        )
    if wanted.time_lapse:
        made = time_lapse(view, figure, wanted.time_lapse, wanted.width, progress, wanted.plain)
        return ExportedFile(made, "gif", "image/gif")
    last = view.checked_number(figure.at)
    first = _first_of_the_phase(view.phase_starts, last) if wanted.first is None else wanted.first
    # At a GIF's size, a whole map cannot be read.
    if not (wanted.figure or wanted.corners or wanted.map):
        pictures.check_range(first, last)
        figure = crop_to_action(view, surface_for(view), figure, first, last)
    drawn = notebook.without(wanted.without) if wanted.drawings else None
    return ExportedFile(
        pictures.render_gif(view, figure, first, drawn, wanted.width, progress, wanted.plain),
        "gif",
        "image/gif",
    )


def check_limit(limit: limits.Limit, amount: int) -> None:
    if amount > limit.most:
        raise RefusedError(f"This is past the limit of {limit.name}.")


def check_export(view: InterpretedLine, form: str, wanted: ExportOptions) -> None:
    """Refuse an export that can be known to be forbidden or too large before any of it is made."""
    whole = form == "bundle" or (form == "log" and view.grid)
    if whole and view.hides and not wanted.reveal:
        raise RefusedError(
            f"This game has hidden pieces and is not over, and a {form} holds all of them. Reveal "
            "them on its Details tab, or for this file alone on its Publish tab or with --reveal."
        )
    if form == "html":
        check_limit(limits.EXPORTED_STEPS, view.last)
    elif form in vassal_files.FORMATS:
        vassal_files.check_steps(view, wanted.first if form == "vlog" else None, wanted.step)
    elif form == "gif" and wanted.first is not None:
        pictures.check_range(wanted.first, view.last if wanted.step is None else wanted.step)


def export_game(
    archive: Archive,
    view: InterpretedLine,
    form: str,
    wanted: ExportOptions,
    progress: Progress = no_progress,
) -> ExportedFile:
    check_export(view, form, wanted)
    file = _exported(archive, view, form, wanted, progress)
    if form != "bundle":  # It has the limit of the module in it.
        check_limit(limits.EXPORT, len(file.data))
    return file


def _exported(
    archive: Archive, view: InterpretedLine, form: str, wanted: ExportOptions, progress: Progress
) -> ExportedFile:
    notebook, step = archive.notebook(view.game.id), wanted.step
    # Only a picture is drawn as its figure's viewer saw it.
    seen_by = form in PICTURES and wanted.figure and wanted.figure.seen_by
    if not (wanted.reveal or seen_by):
        view = view.for_export()
    match form:
        case "log":
            return ExportedFile(export_log(view, step, notebook).encode(), "txt", "text/plain")
        case "csv":
            return ExportedFile(text_formats.export_csv(view, step), "csv", "text/csv")
        case "vsav" | "vlog":
            last = view.last if step is None else step
            first = last if form == "vsav" else wanted.first or 0
            data = vassal_files.export_log(view, first, last, notebook if wanted.comments else None)
            return ExportedFile(data, form, "application/octet-stream")
        case "bundle":
            file = io.BytesIO()
            bundles.write(archive, view.game.id, file)
            return ExportedFile(file.getvalue(), "zip", "application/zip")
        case "html":
            return ExportedFile(
                offline.replay_page(view, notebook, step).encode(), "html", "text/html"
            )
    return _picture(view, notebook, form, wanted, progress)
