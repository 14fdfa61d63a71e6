"""The words of the HTML that VASSAL allows in labels and in chat."""

import re
from html.parser import HTMLParser

_BREAKS = frozenset(("br", "p", "div", "tr", "li", "h1", "h2", "h3", "h4", "center", "table"))
_UNSEEN = frozenset(("style", "script", "title"))


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen = tag in _UNSEEN
        self.parts.append("\n" if tag in _BREAKS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self.parts.append("\n" if tag in _BREAKS else "")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self._unseen else data.replace("\n", " "))


def is_html(text: str) -> bool:
    return text[:6].lower() == "<html>"


def label_lines(label: str) -> tuple[str, ...]:
    """Return a label's lines as they are seen. Only one that begins with ``<html>`` is HTML."""
    if not is_html(label):
        return (label,) if label.strip() else ()
    words = _Words()
    # The parser gives up on a marked section that it does not know.
    words.feed(re.sub(r"<!\[", "", label))
    words.close()
    lines = (" ".join(line.split()) for line in "".join(words.parts).split("\n"))
    return tuple(filter(None, lines))
