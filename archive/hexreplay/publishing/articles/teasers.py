"""An article in a few words and one picture, for lists and for previews of its link."""

from datetime import datetime
from functools import lru_cache
from textwrap import shorten
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.drawing import rasters
from hexreplay.drawing.diagram import draw_diagram
from hexreplay.drawing.figures import Figure
from hexreplay.drawing.framing import reshaped
from hexreplay.drawing.svg import PAPER
from hexreplay.errors import NotFoundError
from hexreplay.publishing import pictures
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.editing import Article
from hexreplay.publishing.articles.parts import Paragraph, plain
from hexreplay.publishing.articles.reading import read
from hexreplay.viewing.views import GameView

THUMBNAIL = (720, 360)


class Teaser(NamedTuple):
    slug: str
    revision: int
    title: str
    author: str
    date: str
    opening: str
    cover: Block | None
    """Its first diagram."""


def in_words(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


@lru_cache(maxsize=256)
def teaser(article: Article) -> Teaser:
    content = article.content
    found = [passage.part for passage in read(content.text)]
    opening = next((plain(part.text) for part in found if isinstance(part, Paragraph)), "")
    blocks = (part for part in found if isinstance(part, Block))
    return Teaser(
        article.slug,
        article.revision,
        content.title,
        content.author,
        in_words(datetime.fromisoformat(content.at)),
        shorten(opening, 190, placeholder="…"),
        next((block for block in blocks if block.kind in ("figure", "excerpt", "combat")), None),
    )


def cover(archive: Archive, article: Article) -> tuple[GameView, Figure]:
    if not (block := teaser(article).cover):
        raise NotFoundError("This article has no diagram.")
    return pictures.located(archive, block.game, block.figure.at)[0], block.figure


def illustrated(archive: Archive, article: Article) -> Teaser:
    """Its teaser, with no cover if that is of a game or a step that this archive lacks."""
    try:
        cover(archive, article)
    except NotFoundError:
        return teaser(article)._replace(cover=None)
    return teaser(article)


@lru_cache(maxsize=32)
def thumbnail(view: GameView, figure: Figure) -> bytes:
    surface = pictures.standalone(view)
    framed = reshaped(view, surface, figure, THUMBNAIL[0] / THUMBNAIL[1])
    return rasters.as_png(draw_diagram(view, surface, framed), THUMBNAIL, PAPER)
