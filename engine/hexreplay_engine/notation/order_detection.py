"""Tells a line that was meant as an order from prose, when the parser can read neither.

A doubtful line counts as an order: a needless problem costs a click, and a lost move the game.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from hexreplay_engine.notation.lexicon import (
    HEX,
    ROLL,
    TURN,
    UNIT_ID,
    VERSUS,
    Lexicon,
    words_pattern,
)
from hexreplay_engine.notation.lines import plain_punctuation, strip_decoration
from hexreplay_engine.problems import closest as _closest

NOT_HEXES = re.compile(
    r"https?://\S+|(?<![\d-])(?:19|20)\d\d-\d\d-\d\d(?![\d-])"
    r"|(?<![\d/.-])\d\d?(?P<mark>[/.])\d\d?(?P=mark)\d{4}\b|\b\d\d?:\d\d\b"
    r"|(?i:\b(?:tel|phone|fax|cell)\W{1,3}\d[\d ().-]{6,20})|\+\d{1,3} \d{3}[- ]\d{4}\b"
    r"|(?:\(\d{3}\) ?|\b\d{3}[-. ])\d{3}[-. ]\d{4}(?![\d-])"
)
_FACTORS = r"(?<![\w.-])\d\d?(?:[-/]\d\d?){1,4}(?!\w)"
_LINK = rf"\s*(?:-+\s*>?|=?>+|{VERSUS})\s*"
_PAIR = re.compile(rf"(?=({HEX}){_LINK}({HEX}))", re.I)
_FROM_TO = re.compile(rf"({HEX})\s*(?:to|into)\s*({HEX})", re.I)
_LEADS_ON = re.compile(rf"(?:-\S|-$|\s*(?:-+\s*>|=?>|to\b|{VERSUS}))", re.I)
_UNIT = re.compile(rf"{HEX}|{_FACTORS}|{UNIT_ID}")
_DESIGNATIONS = re.compile(r"(?:\s+\w+(?:/\w+)+,?)+")
_NUMBERED = re.compile(r"\s[A-Z]\w+ \d\d?[A-Z]?$")
_WORD = re.compile(r"[^\W\d]+(?:['’][^\W\d]+)?\d?")
_SUBJECT = re.compile(
    r"(?:(?:i|we|i['’]ll|will|then|now|and|so|ok|next|finally|also)\b[ ,]*)*", re.I
)
_ROLLED = re.compile(rf"(?:^|;\s*|\b(?:i|we) ){ROLL}(?:\d|(?:one|two|three|four|five|six)\b)", re.I)
_MUSING = re.compile(
    r"\?|\b(?:is|was|were|would|could|should|might|may|if|had|looks?|seems?|next turn|soon)\b", re.I
)
_GLUE = {"a", "and", "at", "in", "my", "of", "on", "the", "your", "for", "about"}
_MOST_READ = 4000


_cached_closest = lru_cache(maxsize=16384)(_closest)


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Return the choice that a word may be a misspelling of. Prose asks of few words, often."""
    return _cached_closest(word.lower(), frozenset(choices))


class OrderLikelihood(IntEnum):
    """How much a line looks like an order."""

    PROSE = 0
    SOME = 1
    """An order, unless it only carries on a sentence from the line above."""
    PLAIN = 2


class OrderDetector:
    """Rates how much lines look like orders, by a lexicon's words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._part = re.compile(rf"{words_pattern(lexicon.parts)}[\s:=]*\d", re.I)
        self._heading_words = [
            word for each in (*lexicon.sides, *lexicon.phases) for word in _WORD.findall(each)
        ]

    def strangers(self, text: str) -> list[str]:
        """The words that no order would hold."""
        words = _WORD.findall(re.sub(UNIT_ID, " ", text) if "-" in text else text)
        knows = self.lexicon.knows
        return [word for word in words if not (knows(word) or knows(word.rstrip("0123456789")))]

    def likeness(self, line: str) -> OrderLikelihood:
        text = NOT_HEXES.sub(" ", strip_decoration(line[:_MOST_READ])).strip()
        text = text[_SUBJECT.match(text).end() :]  # type: ignore[union-attr]
        strangers = len(self.strangers(text))
        if strangers > 3 and not re.search(r"\d|roll|threw|turn", text, re.I):
            return OrderLikelihood.PROSE
        if self._has_path(text, strangers) or self._is_heading(text):
            return OrderLikelihood.PLAIN
        if self._is_part(text) or self._acts(text, strangers):
            return OrderLikelihood.SOME
        return OrderLikelihood.PROSE

    def _units(self, text: str) -> list[re.Match[str]]:
        return [
            match
            for match in _UNIT.finditer(text)
            if not re.fullmatch(HEX, match[0]) or self.lexicon.hex(match[0])
        ]

    def _has_path(self, text: str, strangers: int) -> bool:
        on_map = self.lexicon.hex
        for pair in _PAIR.findall(text):
            found = [label for label in pair if on_map(label)]
            if len(found) == 2 or not strangers or any(len(label) > 3 for label in found):
                return True
        units = self._units(text)
        if any(_LEADS_ON.match(text, unit.end()) for unit in units if not unit.start()):
            return True
        if any(on_map(one) and on_map(other) for one, other in _FROM_TO.findall(text)):
            acts = not self.lexicon.actions.isdisjoint(_WORD.findall(text.lower()))
            return acts or (strangers < 3 and not _MUSING.search(text))
        return False

    def _is_heading(self, text: str) -> bool:
        rest, turns = re.subn(TURN, " ", text, count=1, flags=re.I)
        words = [word for word in _WORD.findall(rest) if word.lower() not in ("phase", "player")]
        if turns and re.match(TURN, text, re.I):
            near = [bool(closest(word, self._heading_words)) for word in words[:3]]
            # Whatever stands between a turn and a phase may have been meant for a side.
            return (
                all(near[:2]) or (len(words) == 2 and near[1]) or text.endswith(self.lexicon.phases)
            )
        sides, phases = self.lexicon.sides, self.lexicon.phases
        begins = len(words) > 1 and closest(words[0], sides) and closest(words[1], phases)
        return bool(begins) and len(self.strangers(" ".join(words[2:]))) < 2

    def _is_part(self, text: str) -> bool:
        if re.fullmatch(r"(?:die|dice|roll|die roll|dr)\s*[:=].{0,9}", text, re.I):
            return True
        if _ROLLED.search(text) or self._part.match(text):
            return True
        results = self.lexicon.results
        if code := re.fullmatch(r"(result\W*)?([a-z])\d[.!]*", text, re.I):
            return bool(code[1]) or any(each[0].lower() == code[2].lower() for each in results)
        word, _, rest = text.partition(" ")
        if word.rstrip(",.:;!") in results and (rest or word[-1] != ","):
            return word[:2].isupper() or word[1:2].isdigit() or not self.strangers(rest)
        return rest[:1].isdigit() and bool(closest(word, ("roll", *self.lexicon.parts)))

    def _is_action(self, word: str, loosely: bool) -> bool:
        actions = self.lexicon.actions
        return word in actions or (loosely and len(word) > 5 and bool(closest(word, actions)))

    def _acts(self, text: str, strangers: int) -> bool:
        lexicon, units = self.lexicon, self._units(text)
        words = _WORD.findall(text.lower())
        first = words[0] if words and text[0].isalpha() else ""
        rolled = re.search(rf"(?<![^\W\d]){ROLL}\d", text, re.I)
        # Units may have names that only their own game knows.
        numbered = strangers < 4 and text.startswith(first) and _NUMBERED.search(text)
        if first in lexicon.verbs and (
            rolled or numbered or _DESIGNATIONS.fullmatch(text, len(first))
        ):
            return True
        if not units:
            bare = first in lexicon.verbs.values() and strangers < 2 and not _MUSING.search(text)
            stray = not strangers and re.search(r"\d{4}|\d{3}\s*[-,>]", text)
            return bool(stray) or (bare and not {"the", "a", "my"} & {*words})
        if not strangers:
            return bool(re.search(rf"{HEX}|{UNIT_ID}", text) or lexicon.actions & {*words})
        if _MUSING.search(text):
            return False
        if first in lexicon.actions or (strangers < 3 and closest(first, lexicon.verbs.values())):
            return True
        after = (_WORD.match(text[unit.end() :].lstrip().lower()) for unit in units)
        if any(word and self._is_action(word[0], loosely=strangers < 2) for word in after):
            return True
        if strangers < 3 and re.search(rf"(?:>|\bvs\b\.?)\s*{HEX}", text, re.I):
            return True
        # A verb that this title lacks: too terse, and too bare, for a sentence.
        if strangers < 3 and units[-1].end() == len(text) and _GLUE.isdisjoint(words):
            return bool(re.search(HEX, text))
        return len(units) > 1 and strangers < 2 and not units[0].start()


_ANY_TITLE = OrderDetector(Lexicon())


def looks_like_order(text: str) -> bool:
    """Whether a line is plainly an order of some title. It tells a game's mail from other mail."""
    line = strip_decoration(plain_punctuation(text[:_MOST_READ]).partition("{")[0])
    if re.fullmatch(r"\w+ (movement|combat)( phase)?( \(\w+\))?:?", line, re.I):
        return True
    if re.match(TURN, line, re.I):
        return _ANY_TITLE.likeness(line.partition("(")[0]) is OrderLikelihood.PLAIN
    head = re.split(r";|(?<=\d{4})(?: \(| - |[,.] | with )(?=[^\W\d])", line)[0]
    likeness, strangers = _ANY_TITLE.likeness(head), _ANY_TITLE.strangers(head)
    if likeness is OrderLikelihood.PLAIN:
        return len(strangers) < 3 and not _is_span(head, strangers)
    acts = not _ANY_TITLE.lexicon.actions.isdisjoint(_WORD.findall(head.lower()))
    return bool(likeness and (_ROLLED.match(line) or (acts and re.search(HEX, head))))


def may_be_order(text: str) -> bool:
    """Whether a line has anything of an order about it, in some title."""
    return bool(_ANY_TITLE.likeness(text))


def _is_span(line: str, strangers: list[str]) -> bool:
    """Years, hours and telephone numbers come as one pair, and mostly far apart."""
    pairs, lexicon = _PAIR.findall(line), _ANY_TITLE.lexicon
    if not pairs or re.search(rf">|{VERSUS}", line, re.I):
        return False
    one, other = (lexicon.hex(label) for label in pairs[0])
    touching = one and other and lexicon.grid.distance(one, other) < 3
    return not touching or (len(pairs) == 1 and bool(strangers) and not re.search(_FACTORS, line))
