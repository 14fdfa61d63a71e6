"""A document as HTML, for the site, the editor's preview and files that stand alone."""

import re
from collections.abc import Callable, Iterable

from markupsafe import Markup, escape

from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import offline
from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.block_rendering import RenderedBlock
from hexreplay.publishing.articles.documents import MOST_BLOCKS, CaptionedBlock, Document
from hexreplay.publishing.articles.excerpts import annotated_steps
from hexreplay.publishing.articles.parts import BREAK, BlockFault, GameLink, Prose, Span, Text
from hexreplay.publishing.caching import cached_by_line
from hexreplay.render.rasters import view_box
from hexreplay.render.svg import concat
from hexreplay.render.templates import render

Address = Callable[[GameLink | str], str]
"""Where a link leads from the page that is being made. Empty if it can lead nowhere."""
_frames = cached_by_line(32)(offline.frames_json)
_FACTORS = re.compile(r"(\(\d[\d/-]{2,14}\))")


def _element(name: str, inside: object, **attributes: object) -> Markup:
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{escape(inside)}</{name}>")


def _with_factors_whole(text: str) -> Markup:
    """Wrap each counter's factors in a span, so that no line breaks inside them."""
    return Markup().join(
        _element("span", piece, class_="factors") if n % 2 else piece
        for n, piece in enumerate(_FACTORS.split(text))
    )


@cached_by_line(MOST_BLOCKS)
def _picture(view: InterpretedLine, block: RenderedBlock, prefix: str) -> Markup:
    """Its ids get a prefix. Maps share their patterns' ids, and a hidden map blanks the rest."""
    return Markup(
        re.sub(r'( id="| href="#|="url\(#)', rf"\g<1>{prefix}-", str(block.picture or ""))
    )


class HtmlWriter:
    """Writes a document's parts as HTML. Unless ``playable``, excerpts have no player."""

    def __init__(self, address: Address = parts.web_url, playable: bool = True) -> None:
        self.address = address
        self._playable = playable

    def _span(self, span: Span) -> Markup:
        html = Markup("<br>") if span == BREAK else _with_factors_whole(span.text)
        styles = {"code": span.code, "strong": span.bold, "em": span.italic, "s": span.struck}
        for name in filter(styles.get, styles):
            html = _element(name, html)
        link, href = span.link, span.link and self.address(span.link)
        if isinstance(link, GameLink) and link.spot:
            spot = {"data_game": link.game, "data_spot": "{1:.0f} {2:.0f} {0}".format(*link.spot)}
            return _element("a" if href else "span", html, href=href or None, class_="ref", **spot)
        if href:
            return _element("a", html, href=href, class_=None if isinstance(link, str) else "ref")
        return html

    def text(self, text: Text) -> Markup:
        return concat(map(self._span, text))

    def _joined(self, run: Iterable[Prose]) -> Markup:
        return concat(map(self.part, run))

    def page(self, document: Document, **context: str) -> str:
        """Return a whole article as a page that needs no server."""
        template = "standalone/article.html"
        return offline.render_page(template, document=document, writer=self, **context)

    def _row(self, name: str, cells: Iterable[Text], right: tuple[int, ...]) -> Markup:
        written = (
            _element(name, self.text(cell), class_="figure" if n in right else None)
            for n, cell in enumerate(cells)
        )
        return _element("tr", concat(written))

    def _table(self, table: parts.Table) -> Markup:
        head = _element("thead", self._row("th", table.head, table.right))
        body = _element("tbody", concat(self._row("td", r, table.right) for r in table.rows))
        return _element("div", _element("table", head + body), class_="tabular", tabindex=0)

    def part(self, part: Prose | CaptionedBlock | BlockFault) -> Markup:
        match part:
            case parts.Paragraph():
                return _element("p", self.text(part.text))
            case parts.Heading():
                return _element(f"h{part.level}", self.text(part.text))
            case parts.Quotation():
                return _element("blockquote", self._joined(part.parts))
            case parts.ItemList():
                items = concat(_element("li", self._joined(item)) for item in part.items)
                return _element("ul" if part.start is None else "ol", items, start=part.start)
            case parts.CodeBlock():
                return _element("pre", part.text, tabindex=0)
            case parts.Table():
                return self._table(part)
            case parts.HorizontalRule():
                return Markup("<hr>")
            case BlockFault():
                return _element("p", str(part), class_="notice bad fault", data_line=part.line)
            case CaptionedBlock():
                return self._shown(part)

    def _shown(self, shown: CaptionedBlock) -> Markup:
        made, notebook = shown.rendered, shown.notebook
        view, first = made.view, made.first
        place = GameLink(view.game.id, view.step_id(made.step if first is None else first))
        prefix = shown.label.replace(" ", "-") if self._playable else "picked"
        picture, frames = _picture(view, made, prefix), None
        if self._playable and first is not None:
            seen = view.seen_by(made.block.figure.seen_by)
            frames = _frames(seen, made.surface, notebook, first, made.step, made.block.notes)
        return render(
            "articles/block.html",
            shown=shown,
            writer=self,
            href=self.address(place),
            picture=picture,
            size=picture and view_box(picture)[2:],
            frames=frames,
            comments=[each for step in annotated_steps(made, notebook) for each in step.comments],
        )
