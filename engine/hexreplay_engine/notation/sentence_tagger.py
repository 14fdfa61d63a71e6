"""Tags each word of a line with the parts that it can play in an order."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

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
    LONGEST_IDIOM,
)
from hexreplay_engine.referee.vocabulary import Vocabulary

_FACTORS = r"\d\d?(?:[-/]\d\d?){1,4}"
_NUMBER = rf"(?a:\d\d?|{'|'.join(NUMBERS[:12])})"
_SHARED_VERBS = ("enter", "exit", "eliminate", "reduce", "send", "place", "terrain", "track")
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


def kinds_in(words: Iterable[Word]) -> frozenset[str]:
    """Return all the parts that some words can play."""
    return frozenset().union(*(word.kinds for word in words))


def first_other(words: Iterable[Word], *kinds: str) -> Word:
    """Return the first word that is of none of some kinds; or else an empty one."""
    return next((word for word in words if not word.is_a(*kinds)), Word("", frozenset(), 0))


def _number(word: str) -> str:
    return word if word.isdecimal() else str(NUMBERS.index(word.lower()) + 1)


class WordTagger:
    """Finds the part that each word of a line can play, in a title's game."""

    def __init__(self, lexicon: Lexicon, words: Vocabulary) -> None:
        self._lexicon, self._vocabulary = lexicon, words
        self._known: dict[tuple[str, int], tuple[bool, tuple[str, Set[str]]]] = {}
        """For each word met, whether it spells a result, and what it is otherwise."""
        self._support = {kind.lower() for kind in words.unit_support}
        points, die = words_pattern(words.point_support), rf"{_NUMBER}\b(?![-/.:]\d| hex)"
        self._token = re.compile(
            rf"""(?=\S)(?: (?P<other>(?-x:{NOT_HEXES.pattern}))
            | (?P<hex>{HEX})
            | (?P<exact>{UNIT_ID}|(?<![\w/]){_FACTORS}(?![\d/]|/?[a-rt-z]))(?P<plural>'?s\b)?
            | (?P<roll>\b(?: (?P<purpose>{words_pattern(words.rolls)})\W*(?:(?:is|of|an?)\s)*
                | (?:(?-x:{ROLL})|(?:have\s)?thrown\s|it\sc[ao]mes?\sup\s|r(?=\d))(?:[-,.]+\s)?
                  (?:(?:came|comes|up|gives|gave|shows|showed|says|said|reads|lands|landed|on|me
                    |an?|another|and|got|gets?|it's|totals?|of|is)[\s.:]+)*
                  (?:(?:(?<=\ba\s)|(?<=\ban\s))[a-z]+\s)?
                | (?:got|gets?|getting|throwing|throws?|scores?|scored|obtains?
                  |obtained)\san?\s(?:[a-z]+\s)?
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
            | (?P<sign>[.!?]+|[;,:()\[\]=/&+@"]) )""",
            re.I | re.X,
        )

    def may_hold_order(self, text: str) -> bool:
        """Return whether a line has a number, a unit, or a verb that needs neither."""
        if re.search(
            r"(?i)\d|\bvs\b|roll|advanc|follow|pursu|elim|destroy|dead|dic?e|kill|remov", text
        ):
            return True
        return any(map(self._is_name, re.findall(r"[a-z]{3,}", text.lower())))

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
                return token["exact"].lower(), {"name", token.lastgroup}
            case "roll":
                dice = filter(None, (token["die"], token["second"], token["shown"]))
                thrown = "+".join(map(_number, dice))
                return f"{token['purpose'] or 'roll'} {thrown}", {"part", "roll"}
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
        key = text, len(self._lexicon.names)  # The lexicon learns the names of placed units.
        if key not in self._known:
            word = self._plain_word(text.rstrip(".*").removesuffix("/"))
            self._known[key] = bool(self._vocabulary.result(text)), word
        is_result, word = self._known[key]
        # In small letters, such as “de”, a result is known only by the roll before it.
        spelt = not (token[0].islower() and text.isalpha())
        if is_result and (spelt or "roll" in kinds_in(before[-6:])):
            return self._vocabulary.result(token[0]), {"part", "result"}
        return word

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
            leads = kinds_in(following) == {"hex"} and previous.is_a(
                "hex", "move", "retreat", "advance"
            )
            word = word._replace(kinds=frozenset({"to"}) if leads else word.kinds - {"to"})
        elif word.text == "-" and not (previous.is_a("hex") and _goes_on(words[at + 1 : at + 3])):
            word = Word("--", frozenset({"comma"}), word.start)
        elif word.is_a("not") and _excludes(words[at + length : at + length + 3]):
            word = word._replace(kinds=frozenset({"beside"}))
            length += following[0].text == "to"
        elif (sense := _sense(word, previous, kinds_in(following))) is not None:
            word = word._replace(kinds=frozenset(sense.split()))
        elif word.is_a("future", "earlier") and previous.text in (
            "for",
            "like",
            "as",
            "from",
            "before",
        ):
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
        case "have" if previous.text == "ill" and following & {"article", "hex"}:
            return "filler"
        case "die" | "dies" if previous.is_a("article"):
            return "filler"
        case "'s" if "fire" in following:
            return "filler"
        case "2x":
            return "count"
    if (
        word.kinds <= {"number", "to"}
        and word.text.isdecimal()
        and "name" in following | previous.kinds
    ):
        return "name"  # “18 Div”
    noun = previous.text in ("the", "a", "an", "my", "his", "your", "its")
    noun |= (
        previous.is_a("beside", "at", "from", "via")
        and word.is_a("base")
        and not previous.is_a("move")
    )
    noun &= "move" in word.kinds
    return (
        " ".join(word.kinds - {"move", "place", "finite", "base"} or {"filler"}) if noun else None
    )
