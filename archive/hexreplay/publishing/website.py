"""The whole archive as plain files that any web host can serve."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from hexreplay.archive import Archive
from hexreplay.auth.authorization import as_published
from hexreplay.errors import ArchiveError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import offline, pictures
from hexreplay.publishing.articles import editing, summaries
from hexreplay.publishing.articles.documents import compose_article
from hexreplay.publishing.articles.html import HtmlWriter
from hexreplay.publishing.articles.parts import GameLink, web_url
from hexreplay.publishing.captions import line_name, other_lines
from hexreplay.render.rasters import font_file
from hexreplay.store import atomic
from hexreplay_engine.problems import Problem

MANIFEST = ".hexreplay-site"
"""Lists the files that were written, so that the next run can take down what is withdrawn."""
STYLE_SHEET = "static/css/site.css"


class PublishResult(NamedTuple):
    """How many games and articles were written, and the faults in the articles."""

    games: int
    articles: int
    problems: list[Problem]


def _page_of(view: InterpretedLine) -> str:
    side = "" if view.line == view.game.main else f"-{view.line}"
    return f"games/{view.game.id}{side}"


class _Builder:
    def __init__(self, archive: Archive, url: str, progress: Callable[[str], None]) -> None:
        self._archive, self._url, self._progress = archive, url.rstrip("/"), progress
        self.games = archive.catalogue.search("")
        self.articles = editing.list_articles(archive)
        self.problems: list[Problem] = []
        self._ids = {game.id for game in self.games}

    def _shared(self, picture: str) -> dict[str, str]:
        preview = self._url and picture and f"{self._url}/{picture}"
        return {"shared_styles": f"../{STYLE_SHEET}", "home": "../index.html", "preview": preview}

    def _address(self, link: GameLink | str) -> str:
        if isinstance(link, str):
            slug = link.removeprefix("/articles/")
            known = any(slug == each.slug for each in self.articles)
            return f"{slug}.html" if known else web_url(link)
        if link.game not in self._ids:
            return ""
        view, step = pictures.locate_step(self._archive, link.game, link.at)
        return f"../{_page_of(view)}.html?step={step}"

    def _game(self, game: str) -> Iterator[tuple[str, str | bytes]]:
        main, notebook = self._archive.view(game), self._archive.notebook(game)
        picture = f"{_page_of(main)}.png" if self._url else ""
        if picture:
            figure = pictures.annotated_figure(main, None, notebook)
            yield picture, pictures.render_preview(main, figure)
        views = [main, *(self._archive.view(game, n) for n in other_lines(main))]
        lines = [(f"../{_page_of(v)}.html", line_name(main.game, v.line), v) for v in views]
        for view in views:
            others = [(href, name) for href, name, other in lines if other is not view]
            page = offline.replay_page(view, notebook, None, lines=others, **self._shared(picture))
            yield f"{_page_of(view)}.html", page

    def _article(self, article: editing.Article) -> Iterator[tuple[str, str | bytes]]:
        document, name = compose_article(self._archive, article), f"articles/{article.slug}"
        self.problems += [Problem(article.slug, f.line, f.message) for f in document.faults]
        summary = summaries.summary_with_cover(self._archive, article)
        if summary.cover:
            yield f"{name}.png", summaries.thumbnail(*summaries.find_cover(self._archive, article))
        context = self._shared(f"{name}.png" if summary.cover else "")
        yield f"{name}.html", HtmlWriter(self._address).page(document, **context)

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        yield STYLE_SHEET, offline.style_sheet()
        for style in ("normal", "italic"):
            yield f"assets/source-sans-{style}.ttf", Path(font_file(style)).read_bytes()
        for game in self.games:
            self._progress(game.name)
            yield from self._game(game.id)
        for article in self.articles:
            self._progress(article.content.title)
            yield from self._article(article)
        listed = [summaries.summary_with_cover(self._archive, each) for each in self.articles]
        contents = {"games": self.games, "articles": listed}
        yield "index.html", offline.render_page("standalone/index.html", STYLE_SHEET, **contents)


def publish(
    archive: Archive, folder: Path, url: str = "", progress: Callable[[str], None] = lambda _: None
) -> PublishResult:
    """Write the static site to a folder. ``url`` is where it will be served, for previews."""
    builder, manifest = _Builder(as_published(archive), url, progress), folder / MANIFEST
    try:
        if not manifest.exists() and folder.exists() and any(folder.iterdir()):
            raise RefusedError(f"{folder} holds other files. Choose an empty or a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        manifest.touch()
        earlier, written = set(manifest.read_text(encoding="utf-8").split()), []
        for name, content in builder.files():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with manifest.open("a", encoding="utf-8") as listing:
                listing.write(f"{name}\n")  # At once, in case this run is cut short.
            data = content.encode() if isinstance(content, str) else content
            atomic.write_bytes(folder / name, data)
            written.append(name)
        for path in (*folder.glob("games/*"), *folder.glob("articles/*")):
            if path.relative_to(folder).as_posix() in earlier.difference(written):
                path.unlink()
        atomic.write_bytes(manifest, "".join(f"{name}\n" for name in written).encode())
    except OSError as error:
        raise ArchiveError(f"{folder} cannot be written: {error.strerror}.") from error
    return PublishResult(len(builder.games), len(builder.articles), builder.problems)
