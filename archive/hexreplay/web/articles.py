"""Articles: their list, their pages, their history and their exports."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from flask import Blueprint, Response, render_template, request, stream_template, url_for
from flask.typing import ResponseReturnValue

from hexreplay.errors import RefusedError
from hexreplay.jobs import tasks
from hexreplay.publishing import pictures
from hexreplay.publishing.articles import editing, summaries
from hexreplay.publishing.articles.diffs import diff_revisions
from hexreplay.publishing.articles.documents import compose_article
from hexreplay.publishing.articles.editing import Article, ArticleDraft
from hexreplay.publishing.articles.html import HtmlWriter
from hexreplay.publishing.articles.parts import GameLink
from hexreplay.schemas.archive import ArticleText, ListedArticle, article_text, listed_article
from hexreplay.web import jobs
from hexreplay.web.context import archive, body, whole_number
from hexreplay.web.openapi import operation
from hexreplay.web.pages import surface_of
from hexreplay.web.responses import see_other

blueprint = Blueprint("articles", __name__)


def link_url(link: GameLink | str) -> str:
    """Return the address on this site of an article's link, or of its mention of a game."""
    if isinstance(link, str):
        within = link.startswith("/") and not link.startswith(("//", f"{request.script_root}/"))
        return request.script_root + link if within else link
    if link.unit:
        view, _ = pictures.locate_step(archive(), link.game, link.at)
        branch = None if view.line == view.game.main else view.line
        return url_for("units.show", game=link.game, unit=link.unit, branch=branch)
    return url_for("games.replay", game=link.game, at=link.at, find=link.hex or None)


def _requested_article(slug: str) -> Article:
    return editing.find(archive(), slug, whole_number("revision"))


@blueprint.app_template_global()
def recent_articles(most: int | None = None) -> list[summaries.ArticleSummary]:
    latest = editing.list_articles(archive())[:most]
    return [summaries.summary_with_cover(archive(), each) for each in latest]


@blueprint.get("/articles")
def index() -> str:
    withdrawn = map(summaries.summarise_article, editing.list_articles(archive(), withdrawn=True))
    return render_template("articles/index.html", withdrawn=list(withdrawn))


@blueprint.get("/articles/<slug>")
def show(slug: str) -> Iterator[str]:
    """Stream an article, since its many maps come to more than should be held at once."""
    article = _requested_article(slug)
    return stream_template(
        "articles/show.html",
        article=article,
        latest=editing.find(archive(), slug),
        teaser=summaries.summary_with_cover(archive(), article),
        document=compose_article(archive(), article, surface_of),
        writer=HtmlWriter(link_url),
    )


@blueprint.get("/articles/<slug>/cover.png")
def cover(slug: str) -> Response:
    picture = summaries.thumbnail(*summaries.find_cover(archive(), _requested_article(slug)))
    return Response(picture, mimetype="image/png")


@blueprint.get("/articles/<slug>/export/<any(html, markdown, forum, docx):form>")
def export(slug: str, form: str) -> ResponseReturnValue:
    article = _requested_article(slug)
    task = partial(tasks.write_article, slug, article.revision, form)
    return jobs.export(task, article.content.title)


@blueprint.get("/articles/<slug>/history")
def history(slug: str) -> str:
    versions = editing.history(archive(), slug)
    contents = [None, *(each.content for each in versions)]
    entries = [
        (each, datetime.fromisoformat(each.content.at), list(diff_revisions(before, each.content)))
        for each, before in zip(versions, contents, strict=False)
    ]
    return render_template("articles/history.html", latest=versions[-1], entries=entries[::-1])


@blueprint.post("/articles/<slug>/history")
def restore(slug: str) -> Response:
    if (revision := whole_number("revision")) is None:
        raise RefusedError("Say which revision to restore.")
    editing.restore(archive(), slug, revision)
    return see_other(".show", slug=slug)


@blueprint.post("/articles/<slug>/withdrawal")
def withdraw(slug: str) -> Response:
    editing.set_withdrawn(archive(), slug, request.form.get("withdrawn") == "yes")
    return see_other(".show", slug=slug)


@blueprint.get("/api/v1/articles")
@operation()
def listing() -> list[ListedArticle]:
    """List the articles."""
    return list(map(listed_article, editing.list_articles(archive())))


@blueprint.post("/api/v1/articles")
@operation(takes=ArticleDraft, status=201)
def create() -> ArticleText:
    """Begin an article."""
    return article_text(editing.create(archive(), body(ArticleDraft)))


@blueprint.get("/api/v1/articles/<slug>")
@operation({"revision": int})
def read(slug: str) -> ArticleText:
    """Get an article, by default its latest revision."""
    return article_text(_requested_article(slug))


@blueprint.put("/api/v1/articles/<slug>")
@operation(takes=ArticleDraft)
def save(slug: str) -> ArticleText:
    """Save an article, merged with what others have saved since its revision."""
    return article_text(editing.save(archive(), slug, body(ArticleDraft)))
