"""Reads the pieces that many orders share: units, places, rolls and the parts of an attack."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.lines import QUOTED, squashed, unquote
from hexreplay_engine.notation.tokens import Token, join_tokens, split_tokens, tokenize
from hexreplay_engine.problems import UnreadableError, closest, listed, quoted, unknown_word
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup

_SEMICOLONS = re.compile(rf"(?:{QUOTED}|[^;])+")
_DICE = re.compile(rf"(\d{{1,3}}(?:\s*\+\s*\d{{1,3}})*)\s*({QUOTED})?")
_ODDS = re.compile(r"[-+]?\d{1,3}(?:,\d{1,2})?|\d{1,3}(?:\.\d)?:\d{1,3}(?:\.\d)?")


def keyword_reader(words: Iterable[str]) -> Callable[[str], tuple[str, str]]:
    """A function that takes one of the words off the front of a text, if one is there."""
    by_squashed = {squashed(word): word for word in words}
    longest_first = sorted(by_squashed.values(), key=len, reverse=True)
    choices = "|".join(r"\s*".join(map(re.escape, word.split())) for word in longest_first)
    pattern = re.compile(rf"({choices})(?![^\W\d]|-\w)\s*", re.IGNORECASE | re.ASCII)

    def take(text: str) -> tuple[str, str]:
        match = pattern.match(text)
        return (by_squashed[squashed(match[1])], text[match.end() :]) if match else ("", text)

    return take


def one_of(text: str, kind: str, choices: Iterable[str]) -> str:
    """Return the choice that a text spells, or raise ``UnreadableError``."""
    options = list(choices)
    for choice in options:
        if squashed(choice) == squashed(text):
            return choice
    raise unknown_word(kind, text, options)


class ClauseParser:
    """The base of the parsers: reads units, places, rolls and the parts of an attack."""

    def __init__(self, setup: GameSetup, words: Vocabulary) -> None:
        self._title = setup.title
        self._map = setup.map
        self._words = words
        self._part_words = (
            "roll",
            "odds",
            *words.rolls,
            *words.unit_support,
            *words.point_support,
            *words.flags,
        )
        self._part = keyword_reader(self._part_words)
        self._bare_parts = {squashed(each): each for each in (*words.tables, *words.results)[::-1]}

    def _tokens(self, text: str) -> list[Token]:
        return tokenize(text, self._map.grid)

    def _clauses(self, text: str) -> list[str]:
        return [clause.strip() for clause in _SEMICOLONS.findall(text) if clause.strip()] or [""]

    def _like(self, example: str) -> str:
        """An example, with its hexes written as this map writes them."""
        dotted = self._map.grid.labels == "dotted"
        return re.sub(r"(?<!\d)(\d\d)(\d\d)(?!\d)", r"\1.\2", example) if dotted else example

    def _names(self, tokens: list[Token], example: str) -> tuple[o.UnitName, ...]:
        names, example = [], self._like(example)
        for group in split_tokens(tokens, "comma"):
            hexes = [token.text for token in group if token.kind == "hex"]
            words = [token for token in group if token.kind != "hex"]
            if not group:
                raise UnreadableError(f"A unit is missing here. Write it like “{example}”.")
            if len(hexes) > 1 or any(t.kind not in ("word", "factors", "quoted") for t in words):
                raise UnreadableError(
                    f"{quoted(join_tokens(group))} does not name a unit. Put commas between units, "
                    f"and semicolons between the parts of an order, as in “{example}”."
                )
            names.append(o.UnitName("".join(hexes), tuple(token.text for token in words)))
        return tuple(names)

    def _places(self, tokens: list[Token], hexsides: bool, example: str) -> list[Hex | Hexside]:
        """Hexes with commas between; or hexsides, as ``a/b`` or as a chain ``a-b-c``."""
        places = []
        for group in split_tokens(tokens, "comma"):
            labels = [token.text for token in group[::2] if token.kind == "hex"]
            joined = all(token.kind in ("slash", "dash") for token in group[1::2])
            if not joined or len(group) != 2 * len(labels) - 1 or hexsides != (len(labels) > 1):
                needed = "hexside" if hexsides else "hex"
                raise UnreadableError(f"This needs a {needed}, as in “{self._like(example)}”.")
            for one, other in pairwise(labels):
                if other not in self._map.grid.neighbours[one]:
                    around = listed(self._map.grid.neighbours[one])
                    raise UnreadableError(f"{one} does not touch {other}. It touches {around}.")
                places.append(hexside(one, other))
            places += [] if hexsides else labels
        return places

    def _bare_part(self, text: str) -> str:
        return self._bare_parts.get(squashed(text)) or self._words.result(text)

    def _parts(self, clauses: list[str]) -> o.AttackParts:
        words = self._words
        support, rolls, once = [], [], {}
        for clause in clauses:
            word, rest = self._part(clause)
            if word in words.unit_support:
                support.append(o.Support(word, self._names(self._tokens(rest), f"{word} 2907")))
            elif word in words.point_support:
                if not re.fullmatch(r"[0-9]{1,3}", rest):
                    raise UnreadableError(f"“{word}” takes a number of points, as in “{word} 3”.")
                support.append(o.Support(word, points=int(rest)))
            elif word in words.flags:
                if rest:
                    raise UnreadableError(f"Nothing follows “{word}”. Put a semicolon after it.")
                support.append(o.Support(word))
            elif word == "odds":
                if not _ODDS.fullmatch(rest := "".join(rest.split())):
                    raise UnreadableError("Give the odds like “odds +4” or “odds 3:1”.")
            elif word:
                rolls.append(self._roll(word, rest))
            elif word := self._bare_part(clause):
                rest = word
                word = "table" if word in words.tables else "result"
            else:
                choices = (*self._part_words, *words.tables, *words.results)
                first = clause.partition(" ")[0]
                raise unknown_word(
                    "a part of an attack", first if closest(first, choices) else clause, choices
                )
            if word not in words.unit_support:
                if word in once:
                    raise UnreadableError(f"The {word} is given twice. Keep the one that stands.")
                once[word] = rest
        table, result, odds = (once.get(part, "") for part in ("table", "result", "odds"))
        return o.AttackParts(tuple(support), tuple(rolls), table, result, odds)

    def _roll(self, word: str, text: str) -> o.RollOrder:
        if not (match := _DICE.fullmatch(text)):
            raise UnreadableError(f"“{word}” takes a number, as in “{word} 4” or “{word} 3+4”.")
        purpose = unquote(match[2] or "").strip() if word == "roll" else word
        return o.RollOrder(tuple(int(die) for die in match[1].split("+")), purpose)
