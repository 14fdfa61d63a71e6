"""Every form in which a game can leave the archive, for the site and for the command line."""

import io
from collections.abc import Sequence
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import bundles, pictures, vassal_files
from hexreplay.publishing.pictures import Interval, PictureMaker
from hexreplay.render.cropping import crop_to_action
from hexreplay.render.figures import Figure
from hexreplay.store.notebooks import Notebook
from hexreplay_engine import limits

PICTURES = ("svg", "png", "gif")
_MEDIA_TYPES = {
    "txt": "text/plain",
    "csv": "text/csv",
    "html": "text/html",
    "zip": "application/zip",
    "svg": "image/svg+xml",
    "png": "image/png",
    "gif": "image/gif",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


class ExportedFile(NamedTuple):
    data: bytes
    extension: str

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES.get(self.extension, "application/octet-stream")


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


def _picture(maker: PictureMaker, notebook: Notebook, form: str, wanted: ExportOptions) -> bytes:
    view, figure = maker.view, wanted.figure
    if not figure:
        figure = pictures.annotated_figure(view, wanted.step, notebook)
        figure = pictures.adjust_figure(view, figure, wanted.corners, wanted.overlays, wanted.map)
    if form != "gif":
        return maker.svg(figure) if form == "svg" else maker.png(figure)
    if wanted.time_lapse:
        return maker.time_lapse(figure, wanted.time_lapse)
    first, last = wanted.first, view.checked_number(figure.at)
    if first is None:  # The start of the phase, if that is within the limit.
        start = max((each for each in view.phase_starts if each < last), default=0)
        first = max(start, last - pictures.MOST_FRAMES + 1)
    # At a GIF's size, a whole map cannot be read.
    if not (wanted.figure or wanted.corners or wanted.map):
        pictures.check_range(first, last)
        figure = crop_to_action(view, maker.surface, figure, first, last)
    return maker.gif(figure, first, notebook.without(wanted.without) if wanted.drawings else None)


def export_game(
    archive: Archive,
    view: InterpretedLine,
    form: str,
    wanted: ExportOptions,
    progress: Progress = no_progress,
) -> ExportedFile:
    check_export(view, form, wanted)
    notebook, step = archive.notebook(view.game.id), wanted.step
    # Only a picture is drawn as its figure's viewer saw it.
    seen_by = form in PICTURES and wanted.figure and wanted.figure.seen_by
    if not (wanted.reveal or seen_by):
        view = view.for_export()
    match form:
        case "bundle":  # It has the limit of the module in it.
            bundles.write(archive, view.game.id, file := io.BytesIO())
            return ExportedFile(file.getvalue(), "zip")
        case "log":
            from hexreplay.publishing.text_formats import export_log  # Slow to import.

            data = export_log(view, step, notebook).encode()
        case "csv":
            from hexreplay.publishing.text_formats import export_csv

            data = export_csv(view, step)
        case "vsav" | "vlog":
            last = view.last if step is None else step
            first = last if form == "vsav" else wanted.first or 0
            data = vassal_files.export_log(view, first, last, notebook if wanted.comments else None)
        case "html":
            from hexreplay.publishing.offline import replay_page  # Slow to import.

            data = replay_page(view, notebook, step).encode()
        case _:
            maker = PictureMaker(view, wanted.width, wanted.plain, progress)
            data = _picture(maker, notebook, form, wanted)
    check_limit(limits.EXPORT, len(data))
    return ExportedFile(data, "txt" if form == "log" else form)
