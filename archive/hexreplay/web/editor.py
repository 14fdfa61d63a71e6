"""The editor of articles, and what its script asks for. Those answers are not part of the API."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any, Literal

from flask import Blueprint, Response, render_template, request

from hexreplay.publishing.articles import block_picker, editing, step_links
from hexreplay.publishing.articles.blocks import write_block
from hexreplay.publishing.articles.documents import CaptionedBlock, Document, compose
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.publishing.articles.html import HtmlWriter
from hexreplay.publishing.articles.parts import BlockFault
from hexreplay.schemas.archive import article_text
from hexreplay.web.articles import link_url
from hexreplay.web.context import archive, body, game_and_step
from hexreplay.web.pages import surface_of
from hexreplay.web.responses import json_response

blueprint = Blueprint("editor", __name__)
GAMES_OFFERED = 100
PREVIEW_PART = 4_000_000
"""The characters of HTML after which an answer stops. The editor then asks for the rest."""


class PreviewRequest(ArticleDraft, frozen=True):
    have: tuple[str, ...] = ()
    """The keys of the sections that the preview already shows."""
    slug: str = ""


class MergeRequest(ArticleDraft, frozen=True):
    prefer: Literal["mine", "theirs"] | None = None
    """Whose wording stands where edits clash. With it, the draft is saved."""


def _document(draft: ArticleDraft, slug: str = "") -> Document:
    saved = [editing.find(archive(), slug, draft.revision)] if slug else []
    earlier = (step_links.article_links(archive(), each) for each in saved)
    return compose(archive(), editing.validate_draft(draft), datetime.now(UTC), surface_of, earlier)


@blueprint.get("/articles/new")
def new() -> str:
    return render_template("articles/edit.html", article=None)


@blueprint.get("/articles/<slug>/edit")
def edit(slug: str) -> str:
    return render_template("articles/edit.html", article=editing.find(archive(), slug))


@blueprint.post("/editor/preview")
def preview() -> Response:
    """Render the sections of a draft that the editor does not have yet."""
    draft, writer, sections = body(PreviewRequest), HtmlWriter(link_url), []
    document, have = _document(draft, draft.slug), set(draft.have)
    seen: Counter[int] = Counter()
    room = PREVIEW_PART
    for line, end, part in document.sections:
        mark = hash(part.looks if isinstance(part, CaptionedBlock) else part)
        seen[mark] += 1
        key = f"{mark}.{seen[mark]}"
        if key not in have and room < 0:
            continue
        html = None if key in have else writer.part(part)
        room -= len(html or "")
        block = part.rendered.block if isinstance(part, CaptionedBlock) else None
        sections.append({"key": key, "line": line, "end": end, "html": html, "block": block})
    whole = len(sections) == len(document.sections)
    head = render_template("articles/head.html", document=document)
    foot = render_template("articles/foot.html", document=document, writer=writer)
    return json_response({"sections": sections, "whole": whole, "head": head, "foot": foot})


@blueprint.post("/editor/block")
def block() -> Response:
    """Turn the choices in the editor's dialog into a block, with its text and its preview."""
    made = block_picker.build_block(archive(), body(block_picker.BlockChoices))
    text = write_block(made)
    part = _document(ArticleDraft(text=text)).sections[0].part
    html = HtmlWriter(playable=False).part(part) if isinstance(part, CaptionedBlock) else None
    fault = part.message if isinstance(part, BlockFault) else None
    return json_response({"block": made, "text": text, "html": html, "fault": fault})


@blueprint.get("/editor/games")
def games() -> list[tuple[str, str]]:
    found = archive().catalogue.search(request.args.get("q", ""))
    return [(game.id, game.name) for game in found[:GAMES_OFFERED]]


@blueprint.get("/editor/games/<game>")
def choices(game: str) -> dict[str, Any]:
    """List what a block can show of a game."""
    view, _ = game_and_step(game)
    return block_picker.picker_options(view, surface_of(view)) | {"name": view.summary.name}


@blueprint.post("/editor/changes/<slug>")
def changes(slug: str) -> Response:
    """Merge the writer's text with what has been saved since, and list the passages that clash."""
    draft = body(MergeRequest)
    if draft.prefer:
        saved = editing.save(archive(), slug, draft, draft.prefer)
        return json_response({"article": article_text(saved)})
    merge = editing.merge(archive(), slug, draft)
    current = article_text(merge.current)
    return json_response({"article": current, "merged": merge.mine, "clashes": merge.clashes})
