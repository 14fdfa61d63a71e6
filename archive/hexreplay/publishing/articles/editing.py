"""Begins, changes and finds articles. Every change is a new revision, and none is ever lost."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.archive import Archive, Right
from hexreplay.drawing.rasters import as_xml
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.importers.privacy import without_addresses
from hexreplay.store import articles, grants
from hexreplay.store.article_records import ArticleRevised
from hexreplay.store.articles import Article as Article
from hexreplay.store.games import game_stream, random_id
from hexreplay_engine.problems import quoted

LONGEST_TEXT = 500_000
LONGEST_NAME = 200
LONGEST_SLUG = 60
ATTEMPTS = 10
RESERVED = ("new",)


class Draft(Struct, frozen=True):
    """What a writer has typed."""

    title: str = ""
    text: str = ""
    author: str = ""
    revision: int = 0
    """The revision that it was typed over."""


def cleaned(draft: Draft) -> Draft:
    if len(draft.text) > LONGEST_TEXT:
        raise RefusedError(
            f"This is past the limit of {LONGEST_TEXT:,} characters for an article. "
            "Split it into parts."
        )
    if max(len(draft.title), len(draft.author)) > LONGEST_NAME:
        raise RefusedError(f"Keep the title and the author to {LONGEST_NAME} characters each.")
    title, author, text = (
        without_addresses(as_xml(each)) for each in (draft.title, draft.author, draft.text)
    )
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return Draft(" ".join(title.split()), text, " ".join(author.split()), draft.revision)


def _now() -> str:
    # Finer than a second, because it orders the list of articles.
    return datetime.now(UTC).isoformat(timespec="microseconds")


def _content(draft: Draft) -> ArticleRevised:
    draft = cleaned(draft)
    if not draft.title:
        raise RefusedError("Give the article a title first.")
    return ArticleRevised(draft.title, draft.text, _now(), draft.author)


def _retried(write: Callable[[], Article]) -> Article:
    """For a change that reads what it builds on, and so can simply be made again."""
    for _ in range(ATTEMPTS - 1):
        try:
            return write()
        except ConflictError:
            continue
    return write()


def find(archive: Archive, slug: str, revision: int | None = None) -> Article:
    if not (article := articles.latest(archive.log, slug)):
        raise NotFoundError(f"There is no article {quoted(slug)} in this archive.")
    if revision is None or revision == article.revision:
        return article
    archive.require(grants.article(slug), "edit")  # What has been cut is no longer published.
    if not 1 <= revision <= article.revision:
        raise NotFoundError(
            f"There is no revision {revision}: this article's run from 1 to {article.revision}."
        )
    return articles.revisions(archive.log, slug)[revision - 1]


def is_slug(archive: Archive, name: str) -> bool:
    return articles.latest(archive.log, name) is not None


def history(archive: Archive, slug: str) -> list[Article]:
    return articles.revisions(archive.log, find(archive, slug).slug)


def listing(archive: Archive, withdrawn: bool = False) -> list[Article]:
    """The latest to change first."""
    right: Right = "edit" if withdrawn else "list"
    slugs = (
        each for each in articles.slugs(archive.log) if archive.may(grants.article(each), right)
    )
    found = (find(archive, slug) for slug in slugs)
    chosen = [each for each in found if each.content.withdrawn == withdrawn]
    return sorted(chosen, key=lambda each: each.content.at, reverse=True)


def _free_slug(archive: Archive, title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", "")))[:LONGEST_SLUG].strip("-")
    stem = stem or "article"
    if archive.account:
        # An unlisted article must not be found by its title, nor a private one betrayed by a "-2".
        return f"{stem}-{random_id()}"
    taken = {*articles.slugs(archive.log), *RESERVED}
    if archive.log.last(game_stream(stem)):  # ``export`` takes either, and must tell them apart.
        taken.add(stem)
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in candidates if slug not in taken)


def create(archive: Archive, draft: Draft) -> Article:
    """Its slug comes from its first title, and never changes."""
    content = _content(draft)
    return _retried(
        lambda: articles.begin(archive.log, _free_slug(archive, content.title), content)
    )


def appended_since(archive: Archive, slug: str, revision: int) -> tuple[Article, str | None]:
    """The article, and what has been added to its end. None if it has changed in any other way."""
    find(archive, slug, revision)
    base, *later = history(archive, slug)[revision - 1 :]
    current = later[-1] if later else base
    if any(each.content.change in ("edited", "restored") for each in later):
        return current, None
    return current, current.content.text.removeprefix(base.content.text.rstrip()).strip()


def _followed_by(text: str, addition: str) -> str:
    return f"{text.rstrip()}\n\n{addition.strip()}\n".lstrip("\n") if addition else text


def save(archive: Archive, slug: str, draft: Draft) -> Article:
    """A figure that was added from the replay meanwhile is kept. Any other change is a conflict."""
    typed = _content(draft)

    def write() -> Article:
        current, added = appended_since(archive, slug, draft.revision)
        now = current.content
        text = _followed_by(typed.text, added or "")
        if (typed.title, typed.author, text) == (now.title, now.author, now.text):
            return current
        if added is None:
            raise ConflictError(
                "Someone else has saved this article since you opened it, so yours was not saved. "
                "Compare the two, and choose."
            )
        content = replace(typed, text=text, withdrawn=now.withdrawn)
        return articles.revise(archive.log, current, content)

    return _retried(write)


def append(archive: Archive, slug: str, addition: str) -> Article:
    def write() -> Article:
        current = find(archive, slug)
        text = cleaned(Draft(text=_followed_by(current.content.text, addition))).text
        content = replace(current.content, text=text, at=_now(), change="appended")
        return articles.revise(archive.log, current, content)

    return _retried(write)


def restore(archive: Archive, slug: str, revision: int) -> Article:
    """An old revision becomes the newest. Those between stay in the history."""
    current, old = find(archive, slug), find(archive, slug, revision).content
    content = replace(old, at=_now(), withdrawn=current.content.withdrawn, change="restored")
    return articles.revise(archive.log, current, content)


def set_withdrawn(archive: Archive, slug: str, withdrawn: bool) -> Article:
    current = find(archive, slug)
    if current.content.withdrawn == withdrawn:
        return current
    change = "withdrawn" if withdrawn else "reinstated"
    content = replace(current.content, at=_now(), withdrawn=withdrawn, change=change)
    return articles.revise(archive.log, current, content)


def as_json(article: Article) -> dict[str, object]:
    content = article.content
    return {
        "slug": article.slug,
        "title": content.title,
        "author": content.author or None,
        "revision": article.revision,
        "changed": content.at,
        "withdrawn": content.withdrawn,
    }
