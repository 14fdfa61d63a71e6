"""What an article's stream holds, and the stream that lists the articles."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hexreplay.store.records import Record
from hexreplay_engine.model.game import StepId

ArticleChange: TypeAlias = Literal[
    "edited", "appended", "restored", "withdrawn", "reinstated", "set aside"
]


class StepLink(Struct, frozen=True):
    """The step that a ``#127`` means, in the passage that begins on a line of the text."""

    line: int
    number: int
    game: str
    at: StepId


class ArticleRevised(Record, frozen=True):
    """The whole of an article as it then stood, so that its last record alone describes it."""

    title: str
    text: str
    """Markdown, with its blocks."""
    at: str
    author: str = ""
    withdrawn: bool = False
    change: ArticleChange = "edited"
    links: tuple[StepLink, ...] | None = None
    """None if they were not recorded, and have to be worked out."""


class ArticleListed(Record, frozen=True):
    """Adds an article to the stream that lists them all."""

    slug: str
