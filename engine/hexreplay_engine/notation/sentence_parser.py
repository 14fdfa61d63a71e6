"""Cuts a line into phrases of tagged words, each with its hexes. It never asks the board."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.lexicon import (
    HEX,
    NUMBERS,
    ROLL,
    TURN,
    UNIT_ID,
    Lexicon,
    words_pattern,
)
from hexreplay_engine.notation.order_detection import NOT_HEXES
from hexreplay_engine.notation.sentence_words import (
    ACTIONS,
    IDIOM_STARTS,
    KINDS,
    LINKS,
    LONGEST_IDIOM,
)
from hexreplay_engine.referee.vocabulary import Vocabulary

FACTORS = r"\d\d?(?:[-/]\d\d?){1,4}"
_NUMBER = rf"(?:\d\d?|{'|'.join(NUMBERS[:12])})"
_SHARED_VERBS = ("enter", "exit", "eliminate", "reduce", "send", "place", "terrain", "track")
_OF_A_NAME = frozenset(
    {"article", "name", "noun", "ground", "direction", "count", "single", "unknown", "filler"}
)
_ALSO_OTHER = ("ground", "direction", "noun", "stay", "at")
_CONTRACTED = ("he", "that", "there", "here", "what", "let")
_MARKS = dict.fromkeys(".!?;", "stop") | dict.fromkeys(",:()[]=/", "comma")


class Word(NamedTuple):
    """A word, an idiom, a number or a mark, with the parts that it can play."""

    text: str
    """In lower case. For a hex or a part of an attack, as the notation writes it."""
    kinds: frozenset[str]
    start: int

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def is_action(self) -> bool:
        """Whether it is the verb of an order, and is not likely to be anything else."""
        return bool(self.kinds & ACTIONS) and self.kinds.isdisjoint(_ALSO_OTHER)

    @property
    def is_plural(self) -> bool:
        return "plural" in self.kinds or self.text.endswith("s")


class Mention(NamedTuple):
    """A hex in a phrase, with how it is led up to."""

    hex: Hex
    link: str
    """One of ``LINKS``, or nothing."""
    before: tuple[Word, ...]
    """The phrase's words since its last hex."""
    name: tuple[Word, ...]
    """Those of them that describe it, as “the tank” does in “with the tank at 2311”."""
    after: tuple[Word, ...]
    """The phrase's words up to its next hex."""

    @property
    def lead(self) -> str:
        """The word straight before it."""
        return self.before[-1].text if self.before else ""

    @property
    def is_subject(self) -> bool:
        """Whether a verb of its own follows it."""
        following = next((word for word in self.after if word.kinds != {"filler"}), None)
        return bool(following and following.is_a("finite", "past", "be", "stay", "against"))


def kinds_in(words: Iterable[Word]) -> frozenset[str]:
    """Return all the parts that some words can play."""
    return frozenset().union(*(word.kinds for word in words))


def first_other(words: Iterable[Word], *kinds: str) -> Word:
    """Return the first word that is of none of some kinds; or else an empty one."""
    return next((word for word in words if not word.is_a(*kinds)), Word("", frozenset(), 0))


def _link(before: Sequence[Word]) -> tuple[str, int]:
    """Return how some words lead up to a hex, and where its description begins."""

    def name_from(end: int) -> int:
        while end and before[end - 1].kinds & _OF_A_NAME and not before[end - 1].is_a(*LINKS):
            # Of the words that may also be verbs, only those after an article or a name are not.
            if before[end - 1].kinds & ACTIONS and not (
                end > 1 and before[end - 2].is_a("article", "name")
            ):
                break
            end -= 1
        return end

    def link_at(end: int) -> str:
        return next((link for link in LINKS if end and link in before[end - 1].kinds), "")

    inner = name_from(len(before))
    link = link_at(inner)
    if link in ("at", "from"):
        outer = name_from(inner - 1)
        described = kinds_in(before[outer : inner - 1]) & {"name", "noun", "ground", "unknown"}
        leads = link_at(outer) if described and link == "at" else ""
        return (link if leads in ("", "for") else leads), outer
    return link, inner


@dataclass
class Phrase:
    """A stretch of a line between two marks of punctuation or conjunctions."""

    text: str
    words: list[Word]
    sentence: int
    """Which of the line's sentences it is in."""
    aside: bool = False
    """It gives a reason or a purpose, and so adds nothing to an order that is whole."""

    @cached_property
    def kinds(self) -> frozenset[str]:
        return kinds_in(self.words)

    @cached_property
    def mentions(self) -> list[Mention]:
        words, found = self.words, []
        places = [-1, *(at for at, word in enumerate(words) if "hex" in word.kinds), len(words)]
        for last, at, following in zip(places, places[1:], places[2:], strict=False):
            before, after = tuple(words[last + 1 : at]), tuple(words[at + 1 : following])
            link, named = _link(before)
            if (
                after[1:]
                and after[0].text == "'s"
                and (after[1].is_a("direction") or not after[1].is_a("eliminate", "past", "gerund"))
            ):
                link = "beside"
            found.append(Mention(words[at].text, link, before, before[named:], after))
        return found

    @property
    def parts(self) -> list[str]:
        """Its rolls, result and the like, in the notation."""
        return [word.text for word in self.words if "part" in word.kinds]


def words_in(phrases: Iterable[Phrase]) -> list[Word]:
    return [word for phrase in phrases for word in phrase.words]


def text_of(phrases: Iterable[Phrase]) -> str:
    return "".join(phrase.text for phrase in phrases)


def _number(word: str) -> str:
    return word if word.isdecimal() else str(NUMBERS.index(word.lower()) + 1)


class SentenceParser:
    """Cuts lines into phrases, by a title's words."""

    def __init__(self, lexicon: Lexicon, words: Vocabulary) -> None:
        self._lexicon, self._vocabulary = lexicon, words
        self._support = {kind.lower() for kind in words.unit_support}
        points, die = words_pattern(words.point_support), rf"{_NUMBER}\b(?![-/.:]\d| hex)"
        self._token = re.compile(
            rf"""(?P<other>(?-x:{NOT_HEXES.pattern}))
            | (?P<hex>{HEX})
            | (?P<exact>{UNIT_ID}|(?<![\w/]){FACTORS}(?![\d/]|/?[a-rt-z]))(?P<plural>'?s\b)?
            | (?P<roll>\b(?: (?P<purpose>{words_pattern(words.rolls)})\W*(?:(?:is|of|an?)\s)*
                | (?:(?-x:{ROLL})|(?:have\s)?thrown\s|it\sc[ao]mes?\sup\s|r(?=\d))(?:[-,.]+\s)?
                  (?:(?:came|comes|up|gives|gave|shows|showed|says|said|reads|lands|landed|on|me
                    |an?|another|and|got|gets?|it's|totals?|of|is)[\s.:]+)*
                  (?:(?:(?<=\ba\s)|(?<=\ban\s))[a-z]+\s)?
                | (?:got|gets?|throws?|scores?|scored|obtains?|obtained)\san?\s(?:[a-z]+\s)?
                | with\sa\s(?=\d(?:[.!,]\B|$)) )
                (?P<die>{die})(?:\s*(?:\+|and(?:\sa)?)\s*(?P<second>[1-6])\b(?![-/.]\d|\s{points}))?
                | (?:\ban?\s)?\b(?P<shown>{die})\s
                  (?:on\sthe\sdic?e|(?:is\s|was\s)?rolled(?!\s\w))\b )
            | (?P<points>\b(?P<kind>{points})(?:\ssupport)?[:\s]\s?(?P<many>{die})
                | (?<![\w./-])(?P<spent>{_NUMBER})\s(?:(?:points?|pts?|factors?)\s(?:of\s)?)?
                  (?P<of>{points})\b(?:\s(?:support|points?|pts?|factors?|strikes?)\b)* )
            | (?P<odds>(?<![\w+-])(?:[-+]\d\d?|\d\d?:\d|\d\sto\s1|plus\s\d)(?![\w/-]|\.\d))
            | (?P<named>\b{words_pattern((*words.tables, *words.flags))}\b)
            | (?P<measure>\b(?:[\d.½]+|{_NUMBER}|a\scouple\sof|a\sfew)\s?(?:more\s)?
                (?:hex(?:es)?|mps?|movement\spoints?)\b)
            | (?P<turn>(?![a-z]+\s\d\d\.?\d)(?-x:{TURN}))
            | (?P<defensive>\b(?:defensive|final\sprotective)\sfire\b)
            | (?P<dash>(?<=\s)-+(?=\s)(?!\s*{HEX})|--+(?!>))
            | (?P<arrow>[-=]*>+|-)
            | (?P<word>vs?\.|i\.e\.|e\.g\.|w/|'s\b|\w+(?:(?:/|(?<=[a-z])[-'](?=[a-z]))\w+)*\*?)
            | (?P<sign>[.!?]+|[;,:()\[\]=/&+@"])""",
            re.I | re.X,
        )

    def may_hold_order(self, text: str) -> bool:
        """Return whether a line has a number, a unit, or a verb that needs neither."""
        if re.search(r"(?i)\d|roll|advanc|follow|pursu|elim|destroy|dead|die|kill|remov", text):
            return True
        return any(map(self._is_name, re.findall(r"[a-z]{3,}", text.lower())))

    def phrases(self, line: str) -> list[Phrase]:
        """Return a line's phrases, whose texts together are the line."""
        words = _corrected(self.words(line))
        found: list[Phrase] = []
        begin = sentence = 0
        aside = False
        for end, next_aside in (*_cuts(words), (len(words), False)):
            if end > begin:
                stop = words[end].start if end < len(words) else len(line)
                text = line[words[begin].start if found else 0 : stop]
                found.append(Phrase(text, words[begin:end], sentence, aside))
                sentence += "stop" in words[end - 1].kinds
                begin, aside = end, False
            aside |= next_aside
        return found

    def words(self, line: str) -> list[Word]:
        """Return a line's words, with each idiom as one."""
        # Brackets round a hex or factors only set a name off.
        line = re.sub(r"\(([\d./-]{3,})\)", r" \1 ", line.replace("’", "'"))
        line = re.sub(r"(?i)(?<=\d{4})x(?=\d{4})", "+", line)
        single: list[Word] = []
        for token in self._token.finditer(line):
            text, kinds = self._tagged(token, single)
            single.append(Word(text, frozenset(kinds), token.start()))
        return list(_with_idioms(single))

    def _tagged(self, token: re.Match[str], before: list[Word]) -> tuple[str, Set[str]]:
        text = token[0].lower()
        match token.lastgroup:
            case "hex":
                is_name = len(text) < 4 and text in self._lexicon.names
                if is_name and not (before and before[-1].is_a("to")):
                    return text, {"name"}
                label = self._lexicon.hex(text)
                year = re.fullmatch(r"(?:19|20)[4-9]\d", text)
                return (label, {"hex"}) if label else (text, {"unknown" if year else "stray"})
            case "exact" | "plural":
                return token["exact"].lower(), {"name", "exact", token.lastgroup}
            case "roll":
                dice = filter(None, (token["die"], token["second"], token["shown"]))
                return f"{token['purpose'] or 'roll'} {'+'.join(map(_number, dice))}", {
                    "part",
                    "roll",
                }
            case "points":
                number = _number(token["many"] or token["spent"])
                return f"{token['kind'] or token['of']} {number}", {"part", "points"}
            case "odds":
                return f"odds {text.replace(' to ', ':').replace('plus ', '+')}", {"part"}
            case "named":
                return token[0], {"part", "table"}
            case "measure":
                return text, {"filler", "measure"}
            case "turn":
                return text, {"turn"}
            case "defensive":
                return self._plain_word("fpf")
            case "dash":
                return "--", {"comma"}
            case "arrow":
                return ("-" if text == "-" else "->"), {"to"}
            case "sign" if text[0] in _MARKS:
                return text, {_MARKS[text[0]]}
            case "other":
                return text, {"unknown"}
        rolled = any("roll" in word.kinds for word in before[-6:])
        if self._vocabulary.result(text) and (
            rolled or not (token[0].islower() and text.isalpha())
        ):
            return self._vocabulary.result(token[0]), {"part", "result"}
        return self._plain_word(text.rstrip(".*").removesuffix("/"))

    def _is_name(self, text: str) -> bool:
        names = self._lexicon.names
        return text in names or text.removesuffix("s") in names or text in self._lexicon.sides

    def _plain_word(self, text: str) -> tuple[str, Set[str]]:
        text = text if text in KINDS or text.endswith("'s") else text.replace("'", "")
        text = text.replace("'", "") if text not in KINDS and text[:-2] in _CONTRACTED else text
        kinds, lexicon = set(KINDS.get(text, ())), self._lexicon
        if text in self._vocabulary.point_support:
            return text, {"stray"}  # With no number of points.
        if {text, text[:-1], text.removesuffix("ing") + "e"} & self._support:
            kinds |= {"support", "fire"}
        elif text in lexicon.verbs and lexicon.verbs[text] not in _SHARED_VERBS:
            kinds |= set() if kinds & ACTIONS else {"special"}
        # A designation may be spelt like a common word, which it is then taken for.
        if self._is_name(text) and not kinds - {"noun", "single", "support", "fire", "special"}:
            kinds |= {"name", "side"} if text in lexicon.sides else {"name"}
        if text.isdecimal() or text in NUMBERS[:12]:
            kinds |= {"number"}
        elif not kinds and text.endswith("'s"):
            kinds = {"doubt" if text[:-2] in ("turn", "yesterday", "tomorrow") else "article"}
            kinds |= {"side"} if text[:-2] in lexicon.sides else set()
        elif not kinds and re.search(r"\d", text):
            kinds = {"filler" if re.fullmatch(r"\d(?:st|nd|rd|th)", text) else "stray"}
        return text, kinds or {"filler" if text.endswith("ly") else "unknown"}


def _with_idioms(words: list[Word]) -> Iterator[Word]:
    at = 0
    while at < len(words):
        word, length = words[at], 1
        for size in range(LONGEST_IDIOM, 1, -1) if word.text in IDIOM_STARTS else ():
            run = words[at : at + size]
            if (idiom := " ".join(each.text for each in run)) in KINDS:
                # In “going to 2109”, the last word leads to the hex.
                leads = idiom.endswith(" to") and "filler" in KINDS[idiom]
                following = words[at + size : at + size + 1]
                if not (leads and not kinds_in(following) & {"base", "unknown"}):
                    word, length = Word(idiom, KINDS[idiom], word.start), len(run)
                    break
        previous, following = words[max(at - 1, 0)], words[at + length : at + length + 1]
        if word.text == "2" and "name" not in kinds_in(following):  # As typed on a telephone.
            leads = kinds_in(following) == {"hex"} and previous.is_a("hex", "move")
            word = word._replace(kinds=frozenset({"to"}) if leads else word.kinds - {"to"})
        elif word.text == "-" and not (previous.is_a("hex") and _goes_on(words[at + 1 : at + 3])):
            word = Word("--", frozenset({"comma"}), word.start)
        elif word.is_a("not") and _excludes(words[at + length : at + length + 3]):
            word = word._replace(kinds=frozenset({"beside"}))
            length += following[0].text == "to"
        elif (sense := _sense(word, previous, kinds_in(following))) is not None:
            word = word._replace(kinds=frozenset(sense.split()))
        elif word.is_a("future", "earlier") and previous.text in ("for", "like", "as", "from"):
            word = word._replace(kinds=frozenset({"filler"}))
        yield word
        at += length


def _goes_on(rest: Sequence[Word]) -> bool:
    """Return whether a dash leads to a path's next hex, rather than to the subject of a verb."""
    return kinds_in(rest[:1]) == {"hex"} and not kinds_in(rest[1:]) & {"finite", "be", "past"}


def _excludes(rest: Sequence[Word]) -> bool:
    """Return whether a denial is only of the next hex, as in “to 2111 rather than 2110”."""
    if len(rest) == 3 and rest[0].text == "to" and rest[2].text == "but":
        return rest[1].is_a("hex")
    return bool(rest) and rest[0].is_a("hex") and kinds_in(rest[1:2]) <= {"stop", "comma", "aside"}


def _sense(word: Word, previous: Word, following: Set[str]) -> str | None:
    """Return the part that a word plays, where only its neighbours can tell."""
    match word.text:
        case "until" if following == {"hex"}:
            return "to"
        case "of" if previous.is_a("name", "noun") or previous.text in ("whole", "all"):
            return "at"
        case "of" if previous.is_a("support"):
            return "with"
        case "by" if previous.text.startswith("pass"):
            return "via"
        case "without" if not following & {"hex", "gerund", "name", "article"}:
            return "for"
        case "after" | "before" if "article" in following:
            return "beside"
        case "too" if previous.is_a("be"):
            return "not"
        case "is" if previous.text == "it" and following <= {"stop"}:
            return "filler"
        case "think" | "guess" | "suppose" if previous.text == "i" and following <= {"stop"}:
            return "filler"
        case "do" if previous.is_a("self") and following & ACTIONS:
            return "filler"
        case "suppose" if previous.is_a("self"):
            return "doubt"
        case "would" if not previous.is_a("self"):
            return "would"
        case "w" | "n" | "s" | "e" if "to" in following:
            return "direction"
        case "2x":
            return "count"
    if (
        word.kinds <= {"number", "to"}
        and word.text.isdecimal()
        and "name" in following | previous.kinds
    ):
        return "name"  # “18 Div”
    noun = previous.text in ("the", "a", "an", "my", "his", "your", "its") and "move" in word.kinds
    return (
        " ".join(word.kinds - {"move", "place", "finite", "base"} or {"filler"}) if noun else None
    )


def _corrected(words: list[Word]) -> list[Word]:
    """Carry out each correction of a last hex, as in “2311 to 2111, no wait, 2110”."""
    kept: list[Word] = []
    for at, word in enumerate(words):
        if "hex" in word.kinds and kinds_in(words[at + 1 : at + 3]) <= {"stop", "doubt"}:
            back = len(kept)
            while back and kept[back - 1].is_a("correction", "comma", "stop", "to"):
                back -= 1
            led = back > 1 and kept[back - 1].is_a("hex") and kept[back - 2].is_a("to")
            if led and "correction" in kinds_in(kept[back:]):
                del kept[back - 1 :]
                word = word._replace(kinds=word.kinds | {"corrected"})
        if not (word.text == "instead" and kept and kept[-1].is_a("corrected")):
            kept.append(word)
    return kept


def _cuts(words: list[Word]) -> Iterator[tuple[int, bool]]:
    """Yield where each phrase begins, and whether it is an aside."""
    hexes, last_hex, arrived = 0, 0, False
    for at, word in enumerate(words):
        following = words[at + 1 : at + 2]
        # After a destination, “to cover the road” and “covering the road” give only a purpose.
        purpose = not words[at - 1].is_a("be", "filler") or word.text == "to"
        purpose &= bool(
            (word.text == "to" and kinds_in(following) & {"base", "unknown", "be"})
            or (
                word.text.endswith("ing")
                and word.is_a("gerund", "unknown")
                and "move" not in word.kinds
            )
        )
        if word.is_a("stop", "comma"):
            yield at + 1, False
        elif word.is_a("aside") or (arrived and purpose):
            yield at, True
        elif word.text == "but" and kinds_in(following) & {"to", "beside"}:
            continue
        elif (
            word.is_a("and", "contrast")
            or word.is_a("if")
            or (arrived and (word.is_a("self", "you") or word.text in ("thats", "mine")))
        ):
            yield at, False
        elif "hex" not in word.kinds:
            continue
        else:
            between = words[last_hex + 1 : at] if hexes else words[max(at - 3, 0) : at]
            link, _ = _link(between)
            # With no mark between two orders, a hex that leads on is the second one's subject.
            leads_on = any(w.is_a("finite", "to", "against") and w.text != "-" for w in following)
            attacks = hexes > 1 and "attack" in kinds_in(following)
            subject = not kinds_in(between) & {*ACTIONS, "with", "be"} and link in ("", "at")
            if leads_on and subject and (arrived or attacks):
                yield last_hex + 1, False
                hexes, arrived = 0, False
            hexes, last_hex, arrived = hexes + 1, at, arrived or link == "to"
            continue
        hexes, arrived = 0, False
