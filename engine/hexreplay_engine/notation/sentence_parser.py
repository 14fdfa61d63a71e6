"""Cuts a sentence into phrases, and lists what each names. It never asks the board."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.lexicon import HEX, NUMBERS, ROLL, UNIT_ID, Lexicon, words_pattern
from hexreplay_engine.notation.order_detection import NOT_HEXES
from hexreplay_engine.referee.vocabulary import Vocabulary

Link: TypeAlias = Literal["to", "via", "from", "at", "dash", "list", "beside", "word"]

_BREAK = re.compile(
    r"((?<!\bvs)(?<!\bv)[.!?]+(?:\s+|$)|[;:,]\s+|[;,](?=\D)|\s-+\s(?!\s*\d{3})|[()]"
    r"|\s(?=(?:and|then|while|whilst|but|so|which|where|because|since|before|after)\b))",
    re.I,
)
_TOKEN = re.compile(
    rf"(?P<hex>{HEX})|(?P<unit>{UNIT_ID}|(?<![\w/])\d\d?(?:[-/]\d\d?){{1,4}}(?![\d/]))"
    r"|(?P<arrow>[-=]*>)|(?P<dash>-)|(?P<word>\w+(?:[/'’]\w+)*)"
)
_CUES = {
    "attack": r"vs?|versus|against|attack\w*|assault\w*|hits?|strikes?|storms?|engages?|charges?"
    r"|takes? on|go(?:es)? (?:after|for)|gangs? up|piles? (?:into|on)|ha(?:ve|s) a go",
    "retreat": r"retreat\w*|withdr[ae]w\w*|retires?|flees?|back",
    "advance": r"advanc\w+|follows? up|pursu\w+",
    "displace": r"displac\w+",
    "enter": r"enter\w*|arriv\w+|reinforcements?|(?:comes?|coming|came|brings?) (?:on|in)"
    r"|appears?|(?:show|turn)s? up",
    "exit": r"exit\w*|(?:off|leaves?) the (?:map|board)",
    "eliminate": r"elim\w*|destroyed|killed|dies|dead|wiped out|removed?"
    r"|los[et]s?(?! (?:a|one|1) step)",
    "reduce": r"reduced?|flip(?:s|ped)?|los[et]s? (?:a|one|1) step",
    "move": r"mov\w+|go(?:es|ing)?|went|send\w*|sent|bring\w*|tak(?:es?|ing)"
    r"|follows?|cross\w*|occup\w+"
    r"|head(?:s|ing)|push\w*|pull\w*|shift\w*|march\w*|driv\w+|runs?|puts?",
    "stay": r"stay\w*|remain\w*|holds?|holding|sits?|stands?|waits?|digs? in",
    "state": r"(?:is|are|am|i'm|was|were|be|been|isn't|aren't"
    r"|\w+(?<!let)'s(?= an? | the )|looks?|seems?"
    r"|feels?|ha(?:s|ve)(?! to\b| a go))"
    r"(?! (?:\w+ly |now |then |also |been )?(?:\w+(?:ing|ed)|sent)\b)",
}
"""The words that hint at a kind of order. The position decides where there is none."""
_CUE = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _CUES.items()), re.I)
_LINK_WORDS: dict[Link, str] = {
    "beside": r"(?:next|adjacent|close|closer|near|due|thanks|compared|threat|support) to"
    r"|beside|behind|near|facing|opposite|towards?|(?<!out )(?<!way )of",
    "to": r"to|into|onto|>|as far as|reach\w*|(?:heads?|heading|makes?) for"
    r"|(?:in|on)?to the(?: (?!from)\w+){1,3}"
    r"|(?:end|stop|halt|finish)\w*(?: up| its move)? (?:at|in|on)",
    "via": r"via|through|thru|by way of|along|over|across",
    "from": r"from|out of|leaves?|leaving",
    "at": r"at|in|on",
    "dash": "-",
    "list": r"|and|then",
}
_LINKS = {link: re.compile(rf"(?:^| )(?:{words})$") for link, words in _LINK_WORDS.items()}
_ASIDE = re.compile(r"\W*(?:which|where|because|since)\b", re.I)
_PURPOSE = re.compile(r"\b(?:to|so as to|in order to|as) (?!hex\b|the\b)[a-z]+\b", re.I)
_DIE = rf"(\d\d?|{'|'.join(NUMBERS[:12])})\b(?![-/.:]\d)(?:\s*\+\s*(\d)\b)?"
_ODDS = re.compile(r"(?<![\w+-])(?:[-+]\d\d?|\d\d?:\d)(?![\w/-]|\.\d)")


class Mention(NamedTuple):
    """A hex in a phrase, with how it is led up to."""

    hex: Hex
    link: Link
    words: tuple[str, ...]
    """Those between it and the hex before."""


@dataclass
class Phrase:
    """A stretch of a line between two marks of punctuation or conjunctions."""

    text: str
    opens: bool
    """It begins a sentence."""
    aside: bool = False
    """It begins with a word such as “which”, and so adds nothing to an order that is whole."""
    mentions: list[Mention] = field(default_factory=list)
    tail: tuple[str, ...] = ()
    """The words after its last hex."""
    cues: set[str] = field(default_factory=set)
    parts: list[str] = field(default_factory=list)
    """Its rolls, result and the like, in the notation."""
    core: str = ""
    """Its text, less those parts and any purpose that follows the last place."""

    @property
    def words(self) -> list[str]:
        return [*(word for mention in self.mentions for word in mention.words), *self.tail]


def link_of(words: Sequence[str]) -> Link:
    """Return how some words lead up to the hex that follows them."""
    before = " ".join(word for word in words[-6:] if word not in ("hex", "hexes"))
    return next((link for link, pattern in _LINKS.items() if pattern.search(before)), "word")


def _number(word: str) -> str:
    return word if word.isdecimal() else str(NUMBERS.index(word.lower()) + 1)


class SentenceParser:
    """Cuts lines into phrases, by a title's words."""

    def __init__(self, lexicon: Lexicon, words: Vocabulary) -> None:
        self._lexicon, self._words = lexicon, words
        self._roll = re.compile(
            rf"\b(?:({words_pattern(words.rolls)})\W*(?:(?:is|of|an?) )*"
            rf"|{ROLL}(?:(?:came|comes|up|gives|shows|says|reads|me|an?|another|\w+y) )*"
            rf"|(?:got|gets?|throws?) an? ){_DIE}",
            re.I | re.A,
        )
        points = words_pattern(words.point_support)
        self._points = re.compile(
            rf"\b({points}) (\d\d?)\b(?![-/.]\d)|(?<![\w./-])(\d\d?) (?:points? of )?({points})\b",
            re.I | re.A,
        )
        self._named = re.compile(
            rf"\b{words_pattern((*words.tables, *words.flags))}\b", re.I | re.A
        )

    def phrases(self, line: str) -> Iterator[Phrase]:
        """Yield a line's phrases, whose texts together are the line."""
        # Brackets round a hex or factors only set a name off.
        line = re.sub(r"\(([\d./-]+)\)", r"\1", line)
        line = re.sub(r"(?i)\b(roll|die|dice|dr|result|odds): ", r"\1 ", line)
        line = re.sub(r"(?i)\b(roll\w* (?:an? )?\d) and (?:an? )?(\d)\b(?!\.\d)", r"\1+\2", line)
        pieces, opens = [*_BREAK.split(line), ""], True
        for text, mark in zip(pieces[::2], pieces[1::2], strict=True):
            yield self._phrase(text + mark, opens)
            opens = mark[:1] in (".", "!", "?", ";")

    def _phrase(self, text: str, opens: bool) -> Phrase:
        phrase = Phrase(text, opens)
        core = self._without_parts(NOT_HEXES.sub(" ", text.replace("’", "'")), phrase.parts)
        phrase.aside = bool(_ASIDE.match(core))
        place = re.search(rf"(?:to|>|-)\s*(?:hex )?{HEX}", core)
        if place and (purpose := _PURPOSE.search(core, place.end())):
            core = core[: purpose.start()]
        phrase.core, phrase.cues = core, {str(cue.lastgroup) for cue in _CUE.finditer(core)}
        words: list[str] = []
        for token in _TOKEN.finditer(core):
            if token["hex"] and (label := self._hex(token[0], words)):
                phrase.mentions.append(Mention(label, link_of(words), tuple(words)))
                words = []
            else:
                words.append(">" if token["arrow"] else token[0].lower())
        phrase.tail = tuple(words)
        return phrase

    def _hex(self, text: str, before: list[str]) -> Hex | None:
        """Return the hex that a number means, unless it is a unit's designation."""
        is_name = text in self._lexicon.names and before[-1:] not in (["to"], ["-"], [">"])
        return None if is_name and len(text) < 4 else self._lexicon.hex(text)

    def _without_parts(self, text: str, parts: list[str]) -> str:
        """Move the parts of an attack out of a text, and into a list."""

        def take(part: str) -> str:
            parts.append(part)
            return " "

        def roll(found: re.Match[str]) -> str:
            dice = "+".join(map(_number, filter(None, (found[2], found[3]))))
            return take(f"{found[1] or 'roll'} {dice}")

        def result(found: re.Match[str]) -> str:
            spelt = not found[0].islower() or not found[0].isalpha()
            return take(found[0]) if spelt and self._words.result(found[0]) else found[0]

        text = re.sub(r"(?i)\b(\d\d?) on the di(?:c?e)\b", r"roll \1", text)
        text = self._roll.sub(roll, text)
        text = self._points.sub(lambda m: take(f"{m[1] or m[4]} {m[2] or m[3]}"), text)
        text = self._named.sub(lambda found: take(found[0]), text)
        text = _ODDS.sub(lambda found: take(f"odds {found[0]}"), text)
        return re.sub(r"(?<![\w/'])[A-Za-z]\w{1,7}\b(?!['/-])\*?", result, text)
