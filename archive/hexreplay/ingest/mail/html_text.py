"""The text of an HTML message, with its quotations marked as in plain mail."""

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "li", "tr", "ul", "ol", "table", "pre", "blockquote", "hr"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_UNSEEN = {"style", "script", "title", "xml", "s", "strike", "del"}
_COLOURABLE = {"span", "font", "b", "i", "strong", "em", "p", "div"}
DEEPEST = 200


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.coloured: list[str] = []
        """The lines that have text in a colour of its own."""
        self._inline: list[bool] = []
        """For each open tag of ``_COLOURABLE``, whether it sets a colour."""
        self._has_colour = False
        self._words: list[str] = []
        self._open = dict.fromkeys((*_UNSEEN, "blockquote", "pre"), 0)

    def end_line(self, even_if_empty: bool = False) -> None:
        line, self._words = " ".join("".join(self._words).split()), []
        if line or even_if_empty:
            depth = min(self._open["blockquote"], DEEPEST)
            self.lines.append(f"{'>' * depth} {line}".strip())
            self.coloured += [line] * self._has_colour
        self._has_colour = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br" or tag in _BLOCKS:
            self.end_line(even_if_empty=tag == "br")
        if tag in ("td", "th"):
            self._words.append(" ")
        if tag in self._open:
            self._open[tag] += 1
        if tag in _COLOURABLE:
            sets = any(name == "color" or "color:" in (value or "") for name, value in attrs)
            self._inline.append(sets or self._inline[-1:] == [True])

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            # Outlook writes an empty line as a paragraph that holds one unbreakable space.
            self.end_line(even_if_empty="\xa0" in "".join(self._words))
        if tag in _COLOURABLE and self._inline:
            self._inline.pop()
        if self._open.get(tag):
            self._open[tag] -= 1

    def handle_data(self, data: str) -> None:
        if any(self._open[tag] for tag in _UNSEEN):
            return
        first, *rest = data.split("\n") if self._open["pre"] else [data]
        self._words.append(first)
        self._has_colour |= self._inline[-1:] == [True] and bool(data.strip())
        for line in rest:
            self.end_line(even_if_empty=True)
            self._words.append(line)


def text_of(markup: str) -> tuple[str, list[str]]:
    """Return a message's text, and those of its lines that are in colour."""
    parser = _Text()
    # The parser stops at Word's conditions, and is slow over brackets that are never closed.
    markup = re.sub(r"(?s)<!--.*?(?:-->|\Z)|<!\[[^<>]{0,200}>", "", markup)
    parser.feed(re.sub(r"<(?![^<>]*>)|<(?=!\[|!--)", "&lt;", markup))
    parser.close()
    parser.end_line()
    return "\n".join(parser.lines), parser.coloured
