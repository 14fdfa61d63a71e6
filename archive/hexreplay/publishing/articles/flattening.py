"""A document for formats that run no script: each block is pictures, tables and a caption."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.publishing import pictures
from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.documents import CaptionedBlock, Document
from hexreplay.publishing.articles.excerpts import annotated_steps
from hexreplay.publishing.articles.parts import BREAK, BlockFault, Paragraph, Prose, Span
from hexreplay.publishing.captions import join_with_dots
from hexreplay.render import rasters, worker_pool
from hexreplay.render.cropping import crop_to_action
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Crop, Figure
from hexreplay.render.scenes import Scene

SCREEN_SIDE = 1400
DOTS_A_CENTIMETRE = 300 / 2.54
FIGURE_ROOM, COMBAT_ROOM, CHART_ROOM = (16, 10), (12, 7), (15, 14)
"""The most width and height that a picture has in print, in centimetres. Two fit on a page."""
_Room = tuple[float, float] | None
"""None on a screen."""


@dataclass(frozen=True)
class FlatPicture:
    name: str
    data: bytes
    description: str
    pixels: int
    """Its width."""


@dataclass(frozen=True)
class Caption(Paragraph):
    before_table: bool = False


class FlatDocument(NamedTuple):
    title: str
    author: str
    changed: datetime
    byline: Paragraph
    parts: list[Prose | FlatPicture]


def _size(crop: Crop, room: _Room) -> tuple[int, int]:
    across, down = crop[2:]
    width = room and round(min(room[0], room[1] * across / down) * DOTS_A_CENTIMETRE)
    return rasters.pixel_size(across, down, width and max(width, rasters.NARROWEST), SCREEN_SIDE)


def _chart(name: str, drawing: Markup, words: str, room: _Room) -> FlatPicture:
    size = _size(rasters.view_box(drawing), room)
    return FlatPicture(f"{name}.png", rasters.svg_to_png(drawing, size, "#ffffff"), words, size[0])


def _diagram(name: str, scene: Scene, words: str, room: _Room) -> FlatPicture:
    """A module's map is a photograph or as busy as one, and as a PNG ten times the size."""
    size = _size(scene.crop, room)
    extension, form = ("png", "PNG") if scene.surface.is_vector else ("jpg", "JPEG")
    return FlatPicture(f"{name}.{extension}", scene.encode(size, form=form), words, size[0])


def _annotations(
    shown: CaptionedBlock, name: str, for_print: bool
) -> Iterator[Prose | FlatPicture]:
    """An excerpt's comments, and a picture of each step that is drawn on, framed to hold it all."""
    exhibit = shown.exhibit
    view, surface, seen_by = exhibit.view, exhibit.surface, exhibit.block.figure.seen_by
    for step, comments, shapes in annotated_steps(exhibit, shown.notebook):
        if shapes:
            figure = Figure(view.game.step_id(step, view.line), seen_by=seen_by, shapes=shapes)
            figure = crop_to_action(view.seen_by(seen_by), surface, figure, step, step)
            label = f"{shown.label}, step {step}"
            words = f"{label}: its drawings"
            scene = diagram_scene(view, surface, figure)
            yield _diagram(f"{name}-step-{step}", scene, words, COMBAT_ROOM if for_print else None)
            yield Caption((Span(f"{label}.", bold=True), Span(" With its drawings.")))
        yield from comments


def _flatten_block(shown: CaptionedBlock, for_print: bool) -> Iterator[Prose | FlatPicture]:
    exhibit, name = shown.exhibit, shown.label.lower().replace(" ", "-")
    words, table = f"{shown.label}: {parts.plain_text(shown.caption)}", exhibit.table
    room = (COMBAT_ROOM if exhibit.card else FIGURE_ROOM) if for_print else None
    if exhibit.first is not None and exhibit.figure and not for_print:
        moving = pictures.render_gif(exhibit.view, exhibit.figure, exhibit.first, shown.notebook)
        yield FlatPicture(f"{name}.gif", moving, words, pictures.GIF_SIDE)
        table = None
    elif exhibit.scene:
        yield _diagram(name, exhibit.scene, words, room)
    elif exhibit.chart:
        yield _chart(name, exhibit.chart, words, room and CHART_ROOM)
    source = (BREAK, Span(shown.source, italic=True)) if shown.source else ()
    lead = (Span(f"{shown.label}.", bold=True), Span(" "))
    yield Caption((*lead, *shown.caption, *source), bool(table))
    if table:
        yield table
    yield from _annotations(shown, name, for_print)


def flatten(document: Document, for_print: bool) -> FlatDocument:
    """Turn a document's blocks into pictures and tables.

    In print an excerpt is its last position and a list of its steps. On screen it is a GIF. Its
    comments and drawings follow, in either case.
    """
    run: list[Prose | FlatPicture] = []
    blocks = (part for _, _, part in document.sections if isinstance(part, CaptionedBlock))
    with ThreadPoolExecutor(worker_pool.MAX_WORKERS) as pool:
        drawn = pool.map(lambda block: list(_flatten_block(block, for_print)), blocks)
    for _, _, part in document.sections:
        if isinstance(part, CaptionedBlock):
            run += next(drawn)
        elif not isinstance(part, BlockFault):
            run.append(part)
    if document.credits:
        run.append(parts.Heading(3, (Span("Sources"),)))
    for each in document.credits:
        run.append(Paragraph((Span(each.name, bold=True), BREAK, Span(each.words))))
    author = document.author and f"By {document.author}"
    byline = Paragraph((Span(join_with_dots(author, document.date, document.caution)),))
    return FlatDocument(document.title, document.author, document.changed, byline, run)
