"""Reads an article's Markdown into parts. Markup in it is only ever text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.blocks import KEYWORDS, Block, BlockError, read_block
from hexreplay.publishing.articles.parts import BREAK, BlockFault, Passage, Prose, Span, Text
from hexreplay.render.rasters import strip_invalid_xml
from hexreplay_engine.problems import unknown_word

_MARKDOWN = MarkdownIt("js-default", {"typographer": True, "maxNesting": 24})
_MARKDOWN.disable("replacements")
_BLOCKS = MarkdownIt("js-default", {"maxNesting": 24}).disable("inline")
_STYLES: dict[str, Any] = {"strong": {"bold": True}, "em": {"italic": True}, "s": {"struck": True}}
LONGEST_ADDRESS = 2000
_MARK = re.compile(r"[\n*_`~\[|>#]|[-+] |\b\d")
_TABLE_RULE = re.compile(r"^[ \t>|:-]+$", re.M)


def _safe(address: object) -> str:
    """Return the address of a page of the web or of this site. Anything else is no link."""
    if len(text := str(address)) > LONGEST_ADDRESS:
        return ""
    if re.match(r"/(?![/\\])|#", text):
        return text
    try:
        return text if urlsplit(text).scheme in ("http", "https") else ""
    except ValueError:
        return ""


def _spans(node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
    for child in node.children:
        match child.type:
            case "softbreak" | "hardbreak":
                yield BREAK
            case "text" | "code_inline" if child.content:
                text = strip_invalid_xml(child.content)
                yield style._replace(text=text, code=child.type != "text")
            case "image":  # Nothing is fetched from another host, so a picture is a link to it.
                link = _safe(child.attrs["src"])
                yield style._replace(text=child.content or "picture", link=link)
            case "link":
                yield from _spans(child, style._replace(link=_safe(child.attrs["href"])))
            case kind:
                yield from _spans(child, style._replace(**_STYLES.get(kind, {})))


def _text(node: SyntaxTreeNode) -> Text:
    return tuple(_spans(node, Span("")))


def parse_caption(text: str) -> Text:
    return _text(SyntaxTreeNode(_MARKDOWN.parseInline(text)))


def _is_block(node: SyntaxTreeNode) -> bool:
    if node.type != "fence":
        return False
    names_a_game = re.match(r"\s*game\s*:", node.content, re.I)
    return node.info.strip().lower() in KEYWORDS or bool(names_a_game)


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
            return parts.ItemList(items, start)
        case "fence" | "code_block":
            return parts.CodeBlock(node.content.rstrip("\n"))
        case "hr":
            return parts.HorizontalRule()
        case "table":
            return _table(node)
    return parts.Paragraph(_text(node))


def _block(node: SyntaxTreeNode, line: int, end: int) -> Block | BlockFault:
    if not (kind := node.info.strip().lower()):
        return BlockFault(line, "Say what kind of block this is after the ```, as in ```figure.")
    if kind not in KEYWORDS:
        return BlockFault(line, str(unknown_word("a kind of block", kind, KEYWORDS)))
    # An open block swallows what follows it, up to the end of the next block or of the text.
    if end - line == node.content.count("\n") or re.search(r"^\s*```", node.content, re.M):
        return BlockFault(line, "This block never ends. Put ``` on a line after it.")
    try:
        return read_block(kind, node.content)
    except BlockError as error:
        return BlockFault(line + error.line, str(error))


def _passages(node: SyntaxTreeNode) -> Iterator[Passage]:
    first, end = node.map or (0, 0)
    if _is_block(node):
        yield Passage(first + 1, end, _block(node, first + 1, end))
        return
    yield Passage(first + 1, end, _prose(node))
    for inner in filter(_is_block, node.walk()):
        line = (inner.map or (first, end))[0] + 1
        advice = "A block cannot be inside a list or a quotation. Put it at the margin."
        yield Passage(line, end, BlockFault(line, advice))


def count_marks(text: str) -> int:
    """Count the lines, numbers, marks of Markdown and table cells that make a text costly."""
    # A table's short rows are filled out with cells that nobody typed.
    cells = sum(
        max((rule.count("|") for rule in _TABLE_RULE.findall(run)), default=0) * run.count("\n")
        for run in text.split("\n\n")
        if "|" in run
    )
    return _MARK.subn("", text)[1] + max(cells - text.count("|"), 0)


def parse_prose(text: str) -> tuple[Prose, ...]:
    """Parse markdown that has no blocks, such as a comment's."""
    try:
        return tuple(map(_prose, SyntaxTreeNode(_MARKDOWN.parse(text)).children))
    except RecursionError:
        return (parts.Paragraph((Span(strip_invalid_xml(text)),)),)


def _nodes(text: str) -> Iterator[SyntaxTreeNode]:
    """Yield the outermost blocks, each parsed in full only when asked for, to spare memory."""
    env: dict[str, object] = {}
    run: list[Token] = []
    depth = 0
    waiting = _BLOCKS.parse(text, env)[::-1]
    while waiting:
        run.append(token := waiting.pop())
        if token.type == "inline":
            token.children = _MARKDOWN.parseInline(token.content, env)[0].children
        if not (depth := depth + token.nesting):
            yield SyntaxTreeNode(run).children[0]
            run = []


@lru_cache(maxsize=4)
def parse_article(text: str) -> Sequence[Passage]:
    """Parse an article. The last few are cached, since one save needs it several times."""
    try:
        return tuple(each for node in _nodes(text.rstrip() + "\n") for each in _passages(node))
    except RecursionError:
        fault = BlockFault(1, "Some text here is in hundreds of * or _. Remove them.")
        return [Passage(1, 1, fault)]
