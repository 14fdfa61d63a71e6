"""Loads articles from their streams. One further stream lists them, so no game is read."""

from typing import NamedTuple

from hexreplay.errors import ConflictError
from hexreplay.store import streams
from hexreplay.store.encoding import StreamHead, decode
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import ArticleListed, ArticleRevised

INDEX = "articles"


def article_stream(slug: str) -> str:
    return f"a:{slug}"


class Article(NamedTuple):
    """One revision of an article."""

    slug: str
    revision: int
    content: ArticleRevised


def load_latest(log: EventLog, slug: str) -> Article | None:
    stored = log.last(article_stream(slug))
    return Article(slug, stored.originator_version, decode(stored)[1]) if stored else None


def is_slug(log: EventLog, name: str) -> bool:
    return load_latest(log, name) is not None


def load_revisions(log: EventLog, slug: str) -> list[Article]:
    _, records = streams.read(log, article_stream(slug))
    return [Article(slug, number, record) for number, record in enumerate(records, 1)]


def list_slugs(log: EventLog) -> list[str]:
    return [record.slug for record in streams.read(log, INDEX)[1]]


def create(log: EventLog, index: StreamHead, slug: str, content: ArticleRevised) -> Article:
    """Store a new article, unless another has been added since ``index`` was read."""
    first = streams.encode_records(StreamHead(article_stream(slug)), [content])
    log.append(first + streams.encode_records(index, [ArticleListed(slug)]))
    return Article(slug, 1, content)


def revise(log: EventLog, before: Article, *contents: ArticleRevised) -> Article:
    """Append revisions, unless ``before`` is no longer the latest."""
    end = streams.head_of(log, article_stream(before.slug))
    if end.version != before.revision:
        raise ConflictError("Someone else changed this article at the same moment. Try again.")
    log.append(streams.encode_records(end, contents))
    return Article(before.slug, before.revision + len(contents), contents[-1])
