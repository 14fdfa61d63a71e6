"""Begins, changes and finds articles. Every change is a new revision, and none is ever lost."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import EditConflictError, NotFoundError, RefusedError
from hexreplay.publishing.articles import diffs, parser, step_links
from hexreplay.publishing.articles.diffs import MergeConflict
from hexreplay.render.rasters import strip_invalid_xml
from hexreplay.store import articles, grants, streams
from hexreplay.store.access import Right
from hexreplay.store.articles import Article as Article
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import DEVICE_NAMES
from hexreplay.store.games import game_stream, random_id
from hexreplay.store.records import ArticleRevised
from hexreplay.text import without_addresses
from hexreplay_engine.problems import quoted

LONGEST_TEXT = 500_000
MOST_MARKS = 60_000
LONGEST_NAME = 200
LONGEST_SLUG = 60
ATTEMPTS = 10
RESERVED = ("new",)
DOUBLE_CLICK = timedelta(seconds=10)
"""The same request within this time is taken for one that was sent twice."""


class ArticleDraft(Struct, frozen=True):
    """What a writer has typed."""

    title: str = ""
    text: str = ""
    author: str = ""
    revision: int = 0
    """The revision that it was typed over."""


def validate_draft(draft: ArticleDraft) -> ArticleDraft:
    """Check a draft against the limits, and return it without addresses or control characters."""
    if len(draft.text) > LONGEST_TEXT:
        raise RefusedError(
            f"This is past the limit of {LONGEST_TEXT:,} characters for an article. "
            "Split it into parts."
        )
    if max(len(draft.title), len(draft.author)) > LONGEST_NAME:
        raise RefusedError(f"Keep the title and the author to {LONGEST_NAME} characters each.")
    title, author, text = (
        without_addresses(strip_invalid_xml(each))
        for each in (draft.title, draft.author, draft.text)
    )
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if parser.count_marks(text) > MOST_MARKS:
        raise RefusedError(
            f"This is past the limit of {MOST_MARKS:,} lines, numbers, table cells and marks such "
            "as * or [ for an article. Split it into parts."
        )
    return ArticleDraft(" ".join(title.split()), text, " ".join(author.split()), draft.revision)


def _now() -> str:
    # Finer than a second, because it orders the list of articles.
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _content(draft: ArticleDraft) -> ArticleRevised:
    draft = validate_draft(draft)
    if not draft.title:
        raise RefusedError("Give the article a title first.")
    return ArticleRevised(draft.title, draft.text, _now(), draft.author)


def find(archive: Archive, slug: str, revision: int | None = None) -> Article:
    """Return a revision of an article, by default the latest. Only its editors may see others."""
    if not (article := articles.load_latest(archive.log, slug)):
        raise NotFoundError(f"There is no article {quoted(slug)} in this archive.")
    if revision is None or revision == article.revision:
        return article
    archive.require(grants.article(slug), "edit")  # What has been cut is no longer published.
    if not 1 <= revision <= article.revision:
        raise NotFoundError(
            f"There is no revision {revision}: this article's run from 1 to {article.revision}."
        )
    return articles.load_revisions(archive.log, slug)[revision - 1]


def history(archive: Archive, slug: str) -> list[Article]:
    return articles.load_revisions(archive.log, find(archive, slug).slug)


def list_articles(archive: Archive, withdrawn: bool = False) -> list[Article]:
    """Return the published articles, or the withdrawn ones, the latest to change first."""
    right: Right = "edit" if withdrawn else "list"
    slugs = articles.list_slugs(archive.log)
    found = (find(archive, slug) for slug in slugs if archive.may(grants.article(slug), right))
    chosen = [each for each in found if each.content.withdrawn == withdrawn]
    return sorted(chosen, key=lambda each: each.content.at, reverse=True)


def _free_slug(log: EventLog, account: str, title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", "")))[:LONGEST_SLUG].strip("-")
    stem = stem or "article"
    if account:
        # An unlisted article must not be found by its title, nor a private one betrayed by a "-2".
        return f"{stem}-{random_id()}"
    taken = {*articles.list_slugs(log), *RESERVED, *DEVICE_NAMES}
    if log.last(game_stream(stem)):  # ``export`` takes either, and must tell them apart.
        taken.add(stem)
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


def _is_recent(content: ArticleRevised) -> bool:
    return datetime.now(UTC) - datetime.fromisoformat(content.at) < DOUBLE_CLICK


def _just_created(log: EventLog, account: str, content: ArticleRevised) -> Article | None:
    """Return the same article, if the same person has begun it a moment ago."""
    for slug in articles.list_slugs(log)[-ATTEMPTS:]:
        found = articles.load_latest(log, slug)
        if found and found.revision == 1 and _is_recent(found.content):
            owner = grants.load(log, grants.article(slug))[1].owner
            if owner == account and _words(found.content) == _words(content):
                return found
    return None


def _words(version: ArticleDraft | ArticleRevised) -> tuple[str, str, str]:
    return version.title, version.text, version.author


def create(archive: Archive, draft: ArticleDraft) -> Article:
    """Store a new article. Its slug comes from its first title, and never changes."""
    content = _content(draft)
    content = replace(content, links=step_links.resolve_links(archive, content.text))

    def write() -> Article:
        log, account = archive.log, archive.account
        index = streams.head_of(log, articles.INDEX)
        return _just_created(log, account, content) or articles.create(
            log, index, _free_slug(log, account, content.title), replace(content, at=_now())
        )

    return streams.retry_on_conflict(write, ATTEMPTS)


class MergeResult(NamedTuple):
    """A draft together with all that has been saved since its revision."""

    base: Article
    current: Article
    mine: ArticleDraft
    theirs: ArticleDraft
    """These two differ only where the edits clash."""
    clashes: list[MergeConflict]


def _followed_by(text: str, addition: str) -> str:
    return f"{text.rstrip()}\n\n{addition.strip()}\n".lstrip("\n") if addition else text


def merge(archive: Archive, slug: str, draft: ArticleDraft) -> MergeResult:
    """Merge a draft with what has been saved since it was begun, and store nothing."""
    base, current = find(archive, slug, draft.revision), find(archive, slug)
    was, now, draft = base.content, current.content, validate_draft(draft)
    text = diffs.merge_text(was.text, draft.text, now.text)
    # Figures from the replay go to the end, after whatever has been typed there.
    if any(isinstance(piece, MergeConflict) for piece in text) and all(
        each.content.change not in ("edited", "restored")
        for each in history(archive, slug)[draft.revision : current.revision]
    ):
        text = [_followed_by(draft.text, now.text.removeprefix(was.text.rstrip()).strip())]
    title = diffs.merge_value(was.title, draft.title, now.title)
    author = diffs.merge_value(was.author, draft.author, now.author)

    def version(side: int) -> ArticleDraft:
        fields = ([title], text, [author])
        words = ("".join(e if isinstance(e, str) else e[side] for e in each) for each in fields)
        return ArticleDraft(next(words), next(words), next(words), current.revision)

    clashes = [each for each in (title, author, *text) if isinstance(each, MergeConflict)]
    return MergeResult(base, current, version(0), version(1), clashes)


def _linked(archive: Archive, content: ArticleRevised, *earlier: Article) -> ArticleRevised:
    known = (step_links.article_links(archive, each) for each in dict.fromkeys(earlier))
    return replace(content, links=step_links.resolve_links(archive, content.text, known))


def save(
    archive: Archive,
    slug: str,
    draft: ArticleDraft,
    prefer: Literal["mine", "theirs"] | None = None,
) -> Article:
    """Store a draft, merged with what others have saved. Edits that clash are a conflict, unless
    one side is preferred. A draft that gives way is kept in the history."""
    typed = _content(draft)

    def write() -> Article:
        base, current, mine, theirs, clashes = merge(archive, slug, draft)
        if clashes and not prefer:
            raise EditConflictError(
                "Someone else has changed the same passage since you opened this article, so "
                "yours was not saved. Compare the two, and choose."
            )
        gives_way, withdrawn = clashes and prefer == "theirs", current.content.withdrawn
        content = replace(_content(theirs if gives_way else mine), withdrawn=withdrawn)
        if _words(content) == _words(current.content) and not gives_way:
            return current
        aside = replace(typed, withdrawn=withdrawn, change="set aside")
        kept = [_linked(archive, aside, base)] if gives_way else []
        kept.append(_linked(archive, content, current, base))
        return articles.revise(archive.log, current, *kept)

    return streams.retry_on_conflict(write, ATTEMPTS)


def append(archive: Archive, slug: str, addition: str) -> Article:
    """Add text to the end of an article, once even if the request is sent twice."""

    def write() -> Article:
        current = find(archive, slug)
        now, added = current.content, validate_draft(ArticleDraft(text=addition)).text.strip()
        if now.change == "appended" and _is_recent(now) and now.text.endswith(f"\n{added}\n"):
            return current
        text = validate_draft(ArticleDraft(text=_followed_by(now.text, addition))).text
        content = replace(now, text=text, at=_now(), change="appended")
        return articles.revise(archive.log, current, _linked(archive, content, current))

    return streams.retry_on_conflict(write, ATTEMPTS)


def restore(archive: Archive, slug: str, revision: int) -> Article:
    """Make an old revision the newest. Those between stay in the history."""
    current, old = find(archive, slug), find(archive, slug, revision)
    withdrawn, links = current.content.withdrawn, step_links.article_links(archive, old).links
    restored = replace(old.content, at=_now(), change="restored", links=tuple(links))
    content = replace(restored, withdrawn=withdrawn)
    return articles.revise(archive.log, current, content)


def set_withdrawn(archive: Archive, slug: str, withdrawn: bool) -> Article:
    current = find(archive, slug)
    if current.content.withdrawn == withdrawn:
        return current
    change = "withdrawn" if withdrawn else "reinstated"
    content = replace(current.content, at=_now(), withdrawn=withdrawn, change=change)
    return articles.revise(archive.log, current, content)
