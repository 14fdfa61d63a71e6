"""Text as search sees it: words without their case or accents."""

import re
import unicodedata
from collections.abc import Sequence

SNIPPET_LENGTH = 150
LEAD_IN = 45

# Chinese and Japanese are written without spaces, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0591-\u05bd])+")
# Unicode does not take these apart into a letter and an accent.
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def tokenize(text: str) -> list[str]:
    if not text.isascii():
        apart = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
        text = "".join(each for each in apart if unicodedata.category(each) != "Mn")
    return _WORD.findall(text.lower())


def has_prefix(words: Sequence[str], prefixes: Sequence[str]) -> bool:
    return any(word.startswith(tuple(prefixes)) for word in words)


def snippet(text: str, prefixes: Sequence[str]) -> list[str]:
    """Return the passage round the first match, in parts: every second one is a match."""
    text = " ".join(text.split())
    found = [m.span() for m in _WORD.finditer(text) if has_prefix(tokenize(m[0]), prefixes)]
    first = found[0][0] if found else 0
    start = text.find(" ", first - LEAD_IN, first) + 1 or first if first > LEAD_IN else 0
    end = start + SNIPPET_LENGTH
    if end < len(text) and (space := text.rfind(" ", first, end)) > 0:
        end = space
    cuts = [start, *(min(cut, end) for span in found if span[0] < end for cut in span)]
    parts = [text[left:right] for left, right in zip(cuts, [*cuts[1:], end], strict=True)]
    parts[0] = "…" * (start > 0) + parts[0]
    parts[-1] += "…" * (end < len(text))
    return parts
