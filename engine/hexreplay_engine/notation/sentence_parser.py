"""Cuts a line into phrases of tagged words, each with its hexes. It never asks the board."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.notation.sentence_tagger import Word, WordTagger, kinds_in
from hexreplay_engine.notation.sentence_words import (
    ACTIONS,
    LINKS,
)

_OF_A_NAME = frozenset(
    {"article", "name", "noun", "ground", "direction", "count", "single", "unknown", "filler"}
)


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
    final: bool = False
    """It ends its sentence."""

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
                and (
                    after[1].is_a("direction")
                    or not after[1].is_a("eliminate", "past", "gerund", "fire")
                )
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


def phrases_of(line: str, tagger: WordTagger) -> list[Phrase]:
    """Return a line's phrases, whose texts together are the line."""
    words = _corrected(tagger.words(line))
    found: list[Phrase] = []
    begin = sentence = 0
    aside = False
    for end, next_aside in (*_cuts(words), (len(words), False)):
        if end > begin:
            stop = words[end].start if end < len(words) else len(line)
            text = line[words[begin].start if found else 0 : stop]
            final = end == len(words) or words[end - 1].is_a("stop")
            found.append(Phrase(text, words[begin:end], sentence, aside, final))
            sentence += final
            begin, aside = end, False
        aside |= next_aside
    return found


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
