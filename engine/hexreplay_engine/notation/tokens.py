"""The small pieces of a line: hexes, factors, links and words."""

import re
from typing import NamedTuple

from hexreplay_engine.model.hexes import LABEL, Grid
from hexreplay_engine.notation.lines import QUOTED, unquote
from hexreplay_engine.problems import UnreadableError

_TOKEN = re.compile(
    rf"""
      (?P<quoted> {QUOTED} )
    | (?P<hex> {LABEL} (?![\d]) )
    | (?P<factors> \d\d? (?: \s*[-/]\s* \d\d?(?!\d|\.\d) ){{2,4}} )
    | (?P<arrow> -+\s*> | to(?![^\W\d]) )
    | (?P<dash> - ) | (?P<comma> , ) | (?P<semicolon> ; ) | (?P<slash> / ) | (?P<plus> \+ )
    | (?P<versus> vs\.?(?![^\W\d]) )
    | (?P<word> \(\d\d?\)-\d\d?(?!\d) | \w+ (?: [-/.'](?!{LABEL})\w+ )* | \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Token(NamedTuple):
    """A hex, factors, link or word of a line."""

    kind: str
    text: str


def tokenize(text: str, grid: Grid) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if kind == "hex":
            if not (label := grid.find(word)):
                raise UnreadableError(
                    f"Hex {word} is not on the map, which runs from {grid.hexes[0]} to "
                    f"{grid.hexes[-1]}. Check the number."
                )
            word = label
        elif kind == "factors":
            word = "".join(word.split())
        elif kind == "quoted":
            word = unquote(word).strip()
        tokens.append(Token(kind, word))
    return tokens


def is_one_word(text: str) -> bool:
    """Whether a text is a single word or set of factors."""
    match = _TOKEN.match(text)
    return bool(match and match[0] == text and match.lastgroup in ("word", "factors"))


def split_tokens(tokens: list[Token], kind: str) -> list[list[Token]]:
    """Split tokens into groups, at each token of one kind."""
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == kind:
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def join_tokens(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens)
