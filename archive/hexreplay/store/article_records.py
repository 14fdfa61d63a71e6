"""What an article's stream holds, and the stream that lists the articles."""

from typing import Literal

from hexreplay.store.records import Record


class ArticleRevised(Record, frozen=True):
    """The whole of an article as it then stood, so that its last record alone describes it."""

    title: str
    text: str
    """Markdown, with its blocks."""
    at: str
    author: str = ""
    withdrawn: bool = False
    change: Literal["edited", "appended", "restored", "withdrawn", "reinstated"] = "edited"


class ArticleListed(Record, frozen=True):
    slug: str


TOPICS: dict[str, type[Record]] = {
    "article.article-revised.1": ArticleRevised,
    "article.article-listed.1": ArticleListed,
}
