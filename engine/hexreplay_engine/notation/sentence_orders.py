"""A run of phrases that may be one order, and what it is read as.

A run is an order only if each of its hexes has a part in it. The order is sure only if each of
its other words is accounted for as well.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine.notation.sentence_grammar import main_verb
from hexreplay_engine.notation.sentence_parser import Mention, Phrase, words_in
from hexreplay_engine.notation.sentence_tagger import Word, kinds_in
from hexreplay_engine.notation.sentence_words import LINKS


class Reading(NamedTuple):
    """The orders that some words may state, in the notation. With none and sure, it is talk."""

    orders: tuple[str, ...] = ()
    sure: bool = True
    possible: bool = True
    """The position allows them."""


TALK, UNCLEAR = Reading(), Reading(sure=False)


class Clause:
    """A run of phrases that may make one order."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self.ends_sentence = phrases[-1].final
        self.words = words_in(phrases)
        self.texts = [word.text for word in self.words]
        self.kinds = kinds_in(self.words)
        self.parts = [part for phrase in phrases for part in phrase.parts]
        self.mentions = [m for phrase in phrases for m in phrase.mentions if m.link != "beside"]
        """Less the hexes that only say where something is."""

    def before(self, mention: Mention) -> list[Word]:
        """Return all the words before a hex."""
        return self.words[: self.texts.index(mention.hex)]

    def subject(self) -> list[Word]:
        """Return the words that may describe who acts: all but those that describe a place."""
        found: list[Word] = []
        elsewhere, verb = False, main_verb(self.words)
        stated = "hex" in kinds_in(self.words[:verb])
        for at, word in enumerate(self.words):
            if stated and at >= verb:
                # Once a hex has a verb, other units are only what it passes, unless they go too.
                passes = word.text.startswith(("follow", "pass", "join", "chas"))
                elsewhere |= passes or word.is_a("your", "hex", "count", *LINKS)
                elsewhere &= not word.is_a("with", "and")
            elif word.is_a(*LINKS):
                elsewhere = word.is_a("to", "via", "beside", "against") and not word.is_a("with")
            elif word.is_a("hex", "comma", "and", "finite", "base"):
                elsewhere &= word.is_a("ground", "noun")
            found += [] if elsewhere else [word]
        return found
