"""What the editor's pickers offer, and the block that a writer's choices make."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.projections.analysis import formations
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.block_rendering import combats_by_step, render_block
from hexreplay.publishing.articles.blocks import Block, write_block
from hexreplay.publishing.articles.editing import LONGEST_NAME, Article, ArticleDraft
from hexreplay.publishing.articles.parser import parse_article
from hexreplay.publishing.articles.parts import BlockFault
from hexreplay.publishing.captions import line_name, other_lines, step_captions, turn_and_phase
from hexreplay.publishing.pictures import drawings_at, locate_step
from hexreplay.render.cropping import crop_to_action, crop_to_armies
from hexreplay.render.overlays import NAMES, available_overlays
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.surfaces import Surface


class BlockChoices(Struct, frozen=True):
    """What a writer has chosen in the editor's picker."""

    block: Block
    framing: Literal["", "action", "armies"] = ""
    """Empty keeps the block's own crop."""
    drawings: bool = False
    """Whether to copy in the drawings of the notes at its step."""


def picker_options(view: InterpretedLine, surface: Surface) -> dict[str, Any]:
    """Return the lines, steps, units, overlays and maps that the picker offers for a game."""
    words, fought = dict(step_captions(view, 0, view.last)), combats_by_step(view.review)
    pieces, grouped = view.board().pieces.values(), formations.formations_of(view)
    return {
        "line": view.line,
        "lines": [(line, line_name(view.game, line)) for line in (view.line, *other_lines(view))],
        "steps": [
            {
                "id": view.step_id(step),
                "date": turn_and_phase(view, step),
                "words": words.get(step, "Taken back"),
                "combat": step in fought,
            }
            for step in range(view.last + 1)
        ],
        "units": [(piece.id, view.full_name(piece)) for piece in pieces],
        "formations": [(f.anchor, " › ".join((f.side, *f.lineage))) for f in grouped if f.lineage],
        "overlays": [(name, NAMES[name]) for name in available_overlays(view, surface)],
        "maps": surface.maps,
        "viewers": view.viewers,
    }


def build_block(archive: Archive, choices: BlockChoices) -> Block:
    """Return the block that a writer's choices make, cropped and with drawings if asked."""
    block, figure = choices.block, choices.block.figure
    view, step = locate_step(archive, block.game, figure.at)
    view, surface = view.seen_by(figure.seen_by), surface_for(view)
    if choices.drawings:
        figure = replace(figure, shapes=drawings_at(archive.notebook(block.game), figure.at))
    if choices.framing == "armies":
        figure = crop_to_armies(view, surface, figure)
    elif choices.framing == "action":
        first = view.number(block.first) if block.first else None
        figure = crop_to_action(view, surface, figure, step if first is None else first, step)
    return replace(block, figure=figure)


def add_block(archive: Archive, block: Block, slug: str) -> Article:
    """Add a block that can be drawn to the end of an article or, with no slug, to a new one."""
    view, step = locate_step(archive, block.game, block.figure.at)
    text = write_block(block)
    if isinstance(stored := parse_article(text)[0].part, BlockFault):
        raise RefusedError(stored.message)
    render_block(view, surface_for(view), block, step)
    if slug:
        return editing.append(archive, slug, text)
    return editing.create(archive, ArticleDraft(view.summary.name[:LONGEST_NAME], text + "\n"))
