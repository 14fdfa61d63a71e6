"""What is said and drawn in the course of an excerpt, for wherever its player cannot run."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hexreplay.projections.line_names import note_subject
from hexreplay.projections.placed_notes import ORIGINS, PlacedNote, place_notes
from hexreplay.projections.step_links import comment_text_on, rewrite_links
from hexreplay.publishing.articles.block_rendering import RenderedBlock
from hexreplay.publishing.articles.parser import parse_prose
from hexreplay.publishing.articles.parts import BREAK, Paragraph, Prose, Quotation, Span
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Shape


class AnnotatedStep(NamedTuple):
    step: int
    comments: list[Quotation]
    shapes: tuple[Shape, ...]


def _quotation(step: int, author: str, about: str, text: tuple[Prose, ...]) -> Quotation:
    name = (Span(author, bold=True), Span(" at step ")) if author else (Span("At step "),)
    return Quotation((Paragraph((*name, Span(f"{step}{about}{':' * bool(text)}"))), *text))


def _as_typed(text: str) -> Paragraph:
    lines = rewrite_links(text, _in_words).split("\n")
    return Paragraph(tuple(span for line in lines for span in (BREAK, Span(line)))[1:])


def _in_words(link: str) -> str:
    return link if link.isdecimal() else f"{link.rpartition('-')[2]} of another line"


def annotated_steps(rendered: RenderedBlock, notebook: Notebook | None) -> Iterator[AnnotatedStep]:
    """Yield the steps that have a comment or a drawing. ``notes: no`` leaves the log's out too."""
    if rendered.first is None or not notebook:
        return
    view = rendered.view.seen_by(rendered.block.figure.seen_by)
    notes: dict[int, list[PlacedNote]] = defaultdict(list)
    for placed in place_notes(view, notebook):
        notes[placed.step].append(placed)
    for step in range(rendered.first, rendered.step + 1):
        comments = [
            _quotation(step, each.author, "", (_as_typed(comment_text_on(view, each.text)),))
            for each in view.comments(step)
        ]
        for note, _, origin in (each for each in notes[step] if each.note.text or each.note.glyph):
            subject = note_subject(note, view)
            asides = (subject and f"on {subject}", ORIGINS.get(origin, "").lower())
            about = "".join(f", {each}" for each in asides if each)
            about += f" ({note.glyph})" * bool(note.glyph)
            text = parse_prose(rewrite_links(note.text, _in_words))
            comments.append(_quotation(step, note.author, about, text))
        shapes = tuple(shape for each in notes[step] for shape in each.note.shapes)
        if comments or shapes:
            yield AnnotatedStep(step, comments, shapes)
