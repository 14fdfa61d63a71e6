"""The manual: the Markdown pages of docs/, with their pictures and the files that they offer."""

import posixpath
import re
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, Response, abort, render_template, request, send_file, url_for
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from PIL import Image

from hexreplay.resources import data_folder

blueprint = Blueprint("manual", __name__, url_prefix="/manual")

FIRST_PAGE = "index"
HELP = {
    "account": "hosting#accounts",
    "analysis.show_luck": "analysis#luck",
    "analysis.show_score": "analysis#score",
    "articles": "publishing",
    "details": "archive#editing-and-withdrawing",
    "drafts": "importing#drafts",
    "editor": "publishing#writing",
    "games.findings": "referee",
    "games.replay": "reviewing",
    "inference": "vassal#sides-turns-attacks-and-points",
    "login": "hosting#accounts",
    "logs": "vassal#joining",
    "logs.source": "importing#drafts",
    "notes": "annotating",
    "pack_editors": "packs#charts-counters-and-set-ups",
    "pack_editors.map_page": "packs#the-map",
    "pack_games": "packs",
    "packs": "packs",
    "publishing": "publishing#exports",
    "settings": "vassal#settings",
    "sharing": "hosting#who-sees-what",
    "statistics": "archive#players-scenarios-and-comparisons",
    "titles": "packs",
    "titles.create": "packs#a-title-of-your-own",
    "titles.new": "packs#a-title-of-your-own",
    "units": "analysis#units",
    "uploads": "importing",
}
"""Where Help leads from an endpoint, or else from its blueprint."""
_MARKDOWN = MarkdownIt("js-default")


class Link(NamedTuple):
    words: str
    url: str


class Page(NamedTuple):
    """A page of the manual, as HTML."""

    title: str
    html: Markup
    sections: list[Link]
    links: dict[str, list[Link]]
    """The links in the tables under each heading. The first page's are the manual's contents."""


@cache
def page_files() -> dict[str, Path]:
    """Return each page's file, by the name in its address."""
    docs = data_folder("docs")
    pages = {each.relative_to(docs).with_suffix("").as_posix(): each for each in docs.rglob("*.md")}
    return pages | {"changelog": docs.parent / "CHANGELOG.md"}


@cache
def _other_files() -> dict[str, Path]:
    folders = (data_folder("docs") / "images", data_folder("seeds") / "downloads")
    return {each.name: each for folder in folders for each in folder.iterdir()}


@blueprint.app_template_global()
def manual_url(target: str = "") -> str:
    """Return the address of ``page#section``, by default the one that explains the present page."""
    target = target or HELP.get(request.endpoint or "") or HELP.get(request.blueprint or "", "")
    name, _, section = target.partition("#")
    return url_for("manual.show", page=name or FIRST_PAGE, _anchor=section or None)


def _site_url(link: str, source: Path) -> str:
    """Return the site's address for a link between the files of a checkout."""
    path, mark, section = link.partition("#")
    if not path or ":" in path:
        return link
    target = (source.parent / path).resolve()
    name = next((name for name, file in page_files().items() if file.resolve() == target), None)
    if name:
        return manual_url(name + mark + section)
    return url_for("manual.file", download=posixpath.basename(path))


def _figure(image: Token) -> str:
    # With its size given, a link to a section still lands there once the pictures have loaded.
    name = posixpath.basename(str(image.attrs["src"]))
    with Image.open(_other_files()[name]) as picture:
        width, height = picture.size
    return render_template(
        "manual/figure.html", name=name, caption=image.content, width=width, height=height
    )


@lru_cache(maxsize=128)
def _page(name: str, _script_root: str) -> Page:
    source = page_files()[name]
    tokens = _MARKDOWN.parse(source.read_text(encoding="utf-8"))
    title, sections, links = "", list[Link](), dict[str, list[Link]]()
    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        children = inline.children or []
        if opening.type == "heading_open":
            # As GitHub names its anchors, so that one link serves in both places.
            anchor = re.sub(r"[^\w -]", "", inline.content).lower().replace(" ", "-")
            opening.attrs["id"], title = anchor, title or inline.content
            sections += [Link(inline.content, f"#{anchor}")] * (opening.tag == "h2")
        elif [each.type for each in children] == ["image"]:
            opening.hidden = closing.hidden = True
            inline.children = [Token("html_inline", "", 0, content=_figure(children[0]))]
        for link, words in (pair for pair in pairwise(children) if pair[0].type == "link_open"):
            link.attrs["href"] = url = _site_url(str(link.attrs["href"]), source)
            if opening.type == "td_open" and sections:
                links.setdefault(sections[-1].words, []).append(Link(words.content, url))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # What scrolls sideways on a phone must be in reach of the keyboard too.
    html = html.replace("<pre>", '<pre tabindex="0">').replace("</table>", "</table></div>")
    html = html.replace("<table>", '<div class="scroller" tabindex="0"><table>')
    # A browser would break a line between an option's two hyphens.
    html = re.sub(r"(?<=[ >])\[?--[a-z][a-z-]*", r"<span>\g<0></span>", html)
    return Page(title, Markup(html), sections, links)


@blueprint.get("/", defaults={"page": FIRST_PAGE})
@blueprint.get("/<path:page>")
def show(page: str) -> str:
    if page not in page_files():
        abort(404)
    return render_template(
        "manual/page.html",
        page=_page(page, request.script_root),
        here=manual_url(page),
        contents=_page(FIRST_PAGE, request.script_root).links,
    )


@blueprint.get("/files/<download>")
def file(download: str) -> Response:
    path = _other_files().get(download) or abort(404)
    return send_file(path, as_attachment=path.parent.name != "images")
