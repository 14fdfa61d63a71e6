"""An article in a few words and one picture, for lists and for previews of its link."""

from datetime import datetime
from functools import lru_cache
from textwrap import shorten
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import pictures
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.editing import Article
from hexreplay.publishing.articles.parser import parse_article
from hexreplay.publishing.articles.parts import Paragraph, plain_text
from hexreplay.publishing.caching import cached_by_line
from hexreplay.render.cropping import crop_to_aspect
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.render.surface_factory import surface_for

THUMBNAIL = (720, 360)


class ArticleSummary(NamedTuple):
    slug: str
    revision: int
    title: str
    author: str
    date: str
    opening: str
    cover: Block | None
    """Its first diagram."""


def format_date(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


@lru_cache(maxsize=256)
def summarise_article(article: Article) -> ArticleSummary:
    content = article.content
    found = [passage.part for passage in parse_article(content.text)]
    opening = next((plain_text(part.text) for part in found if isinstance(part, Paragraph)), "")
    blocks = (part for part in found if isinstance(part, Block))
    return ArticleSummary(
        article.slug,
        article.revision,
        content.title,
        content.author,
        format_date(datetime.fromisoformat(content.at)),
        shorten(opening, 190, placeholder="…"),
        next((block for block in blocks if block.kind in ("figure", "excerpt", "combat")), None),
    )


def find_cover(archive: Archive, article: Article) -> tuple[InterpretedLine, Figure]:
    """Return an article's first diagram, with the line that it is drawn from."""
    if not (block := summarise_article(article).cover):
        raise NotFoundError("This article has no diagram.")
    return pictures.locate_step(archive, block.game, block.figure.at)[0], block.figure


def summary_with_cover(archive: Archive, article: Article) -> ArticleSummary:
    """Return an article's summary, with no cover if this archive lacks its game or step."""
    try:
        find_cover(archive, article)
    except NotFoundError:
        return summarise_article(article)._replace(cover=None)
    return summarise_article(article)


@cached_by_line(32)
def thumbnail(view: InterpretedLine, figure: Figure) -> bytes:
    surface = surface_for(view)
    framed = crop_to_aspect(view, surface, figure, THUMBNAIL[0] / THUMBNAIL[1])
    return diagram_scene(view, surface, framed, THUMBNAIL[0]).encode(THUMBNAIL)
