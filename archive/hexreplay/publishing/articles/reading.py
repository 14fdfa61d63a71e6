"""Reads an article's Markdown into parts. Markup in it is only ever text."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from hexreplay.drawing.rasters import as_xml
from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.blocks import WORDS, Block, BlockError, read_block
from hexreplay.publishing.articles.parts import BREAK, Fault, Passage, Prose, Span, Text
from hexreplay_engine.problems import unknown_word

_MARKDOWN = MarkdownIt("js-default", {"typographer": True, "maxNesting": 24}).disable(
    "replacements"
)
_PLAIN = Span("")


def _safe(address: object) -> str:
    """A page of the web or of this site. Anything else is no link."""
    if re.match(r"/(?![/\\])|#", text := str(address)):
        return text
    try:
        return text if urlsplit(text).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def _spans(node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
    for child in node.children:
        inner = style
        match child.type:
            case "softbreak" | "hardbreak":
                yield BREAK
            case "text" | "code_inline" if child.content:
                yield style._replace(text=as_xml(child.content), code=child.type != "text")
            case "strong":
                inner = style._replace(bold=True)
            case "em":
                inner = style._replace(italic=True)
            case "s":
                inner = style._replace(struck=True)
            case "link":
                inner = style._replace(link=_safe(child.attrs["href"]))
            case "image":  # Nothing is fetched from another host, so a picture is a link to it.
                yield style._replace(
                    text=child.content or "picture", link=_safe(child.attrs["src"])
                )
                continue
        yield from _spans(child, inner)


def _text(node: SyntaxTreeNode) -> Text:
    return tuple(_spans(node, _PLAIN))


def read_caption(text: str) -> Text:
    return _text(SyntaxTreeNode(_MARKDOWN.parseInline(text)))


def _is_block(node: SyntaxTreeNode) -> bool:
    if node.type != "fence":
        return False
    return node.info.strip().lower() in WORDS or bool(re.match(r"\s*game\s*:", node.content, re.I))


def _table(node: SyntaxTreeNode) -> parts.Table:
    head, *rows = (row.children for section in node.children for row in section.children)
    right = (n for n, cell in enumerate(head) if "right" in str(cell.attrs.get("style")))
    cells = tuple(tuple(map(_text, row)) for row in rows)
    return parts.Table(tuple(map(_text, head)), cells, tuple(right))


def _prose(node: SyntaxTreeNode) -> Prose:
    match node.type:
        case "heading":
            return parts.Heading(min(max(int(node.tag[1]), 2), 4), _text(node))
        case "blockquote":
            return parts.Quotation(tuple(map(_prose, node.children)))
        case "bullet_list" | "ordered_list":
            items = tuple(tuple(map(_prose, item.children)) for item in node.children)
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            return parts.Listing(items, start)
        case "fence" | "code_block":
            return parts.Verbatim(node.content.rstrip("\n"))
        case "hr":
            return parts.Rule()
        case "table":
            return _table(node)
    return parts.Paragraph(_text(node))


def _block(node: SyntaxTreeNode, line: int, end: int) -> Block | Fault:
    if (kind := node.info.strip().lower()) not in WORDS:
        return Fault(line, str(unknown_word("a kind of block", kind, WORDS)) if kind else _UNNAMED)
    # An open block swallows what follows it, up to the end of the next block or of the text.
    if end - line == node.content.count("\n") or re.search(r"^\s*```", node.content, re.M):
        return Fault(line, "This block never ends. Put ``` on a line after it.")
    try:
        return read_block(kind, node.content)
    except BlockError as error:
        return Fault(line + error.line, str(error))


_UNNAMED = "Say what kind of block this is after the ```, as in ```figure."


def _passages(node: SyntaxTreeNode) -> Iterator[Passage]:
    first, end = node.map or (0, 0)
    if _is_block(node):
        yield Passage(first + 1, end, _block(node, first + 1, end))
        return
    yield Passage(first + 1, end, _prose(node))
    for inner in filter(_is_block, node.walk()):
        line = (inner.map or (first, end))[0] + 1
        advice = "A block cannot be inside a list or a quotation. Put it at the margin."
        yield Passage(line, end, Fault(line, advice))


def read(text: str) -> list[Passage]:
    try:
        tree = SyntaxTreeNode(_MARKDOWN.parse(text.rstrip() + "\n"))
        return [passage for node in tree.children for passage in _passages(node)]
    except RecursionError:
        return [Passage(1, 1, Fault(1, "Some text here is in hundreds of * or _. Remove them."))]
