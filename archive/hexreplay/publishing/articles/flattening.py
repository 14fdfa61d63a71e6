"""A document for formats that run no script: each block is pictures, tables and a caption."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from hexreplay.publishing import pictures
from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.documents import CaptionedBlock, Document
from hexreplay.publishing.articles.excerpts import annotated_steps
from hexreplay.publishing.articles.parts import BREAK, BlockFault, Paragraph, Prose, Span
from hexreplay.publishing.captions import join_with_dots
from hexreplay.publishing.pictures import PictureMaker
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


class FlatPicture(Struct, frozen=True):
    name: str
    data: bytes
    description: str
    pixels: int
    """Its width."""


class CaptionParagraph(Paragraph, frozen=True):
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
    """Draw a scene. A module's map is a JPEG, since as a PNG it would be ten times the size."""
    size = _size(scene.crop, room)
    extension, form = ("png", "PNG") if scene.surface.is_vector else ("jpg", "JPEG")
    return FlatPicture(f"{name}.{extension}", scene.encode(size, form=form), words, size[0])


def _annotations(
    shown: CaptionedBlock, name: str, for_print: bool
) -> Iterator[Prose | FlatPicture]:
    """Yield an excerpt's comments, and a picture of each step that is drawn on."""
    rendered = shown.rendered
    view, surface, seen_by = rendered.view, rendered.surface, rendered.block.figure.seen_by
    for step, comments, shapes in annotated_steps(rendered, shown.notebook):
        if shapes:
            figure = Figure(view.step_id(step), seen_by=seen_by, shapes=shapes)
            figure = crop_to_action(view.seen_by(seen_by), surface, figure, step, step)
            label = f"{shown.label}, step {step}"
            words = f"{label}: its drawings"
            scene = diagram_scene(view, surface, figure)
            yield _diagram(f"{name}-step-{step}", scene, words, COMBAT_ROOM if for_print else None)
            yield CaptionParagraph((Span(f"{label}.", bold=True), Span(" With its drawings.")))
        yield from comments


def _flatten_block(shown: CaptionedBlock, for_print: bool) -> Iterator[Prose | FlatPicture]:
    rendered, name = shown.rendered, shown.label.lower().replace(" ", "-")
    words, table = f"{shown.label}: {parts.plain_text(shown.caption)}", rendered.table
    room = (COMBAT_ROOM if rendered.card else FIGURE_ROOM) if for_print else None
    if rendered.first is not None and rendered.figure and not for_print:
        maker, notes = PictureMaker(rendered.view), rendered.block.notes
        moving = maker.gif(rendered.figure, rendered.first, shown.notebook, notes)
        yield FlatPicture(f"{name}.gif", moving, words, pictures.GIF_SIDE)
        table = None
    elif rendered.scene:
        yield _diagram(name, rendered.scene, words, room)
    elif rendered.chart:
        yield _chart(name, rendered.chart, words, room and CHART_ROOM)
    source = (BREAK, Span(shown.source, italic=True)) if shown.source else ()
    lead = (Span(f"{shown.label}.", bold=True), Span(" "))
    yield CaptionParagraph((*lead, *shown.caption, *source), bool(table))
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
