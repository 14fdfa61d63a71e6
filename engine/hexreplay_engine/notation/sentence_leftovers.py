"""Judges the phrases of a line that make no whole order: as talk, a loose roll, or a question."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from hexreplay_engine.notation import hedges
from hexreplay_engine.notation.sentence_grammar import is_terse, states_parts
from hexreplay_engine.notation.sentence_orders import TALK, UNCLEAR, Clause, Reading
from hexreplay_engine.notation.sentence_parser import Mention, Phrase, text_of, words_in
from hexreplay_engine.notation.sentence_position import Position
from hexreplay_engine.notation.sentence_tagger import Word, first_other, kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, HARMLESS, HEDGES, MOTIONS, UNREAL
from hexreplay_engine.referee.vocabulary import Vocabulary

_OF_TALK = HEDGES | {"be", "stay", "you", "opinion", "question"}
_PREFERS = ("think", "guess", "suppose", "want", "would rather")
_NEAR_A_RETREAT = 4
"""In hexes."""


def _names_unit(words: Sequence[Word]) -> bool:
    return any(word.is_a("name") and not word.is_a("side") for word in words)


class LeftoverReader:
    """Reads what is left of a line. ``ordered`` is always its last sentence that held an order."""

    def __init__(self, position: Position, words: Vocabulary) -> None:
        self._position, self._words = position, words

    def loose_parts(self, phrases: Sequence[Phrase], at: int, ordered: int) -> Reading | None:
        """Read a roll, a result or support that is away from its attack."""
        phrase, position = phrases[at], self._position
        kinds, unrolled = phrase.kinds, position.unrolled()
        before = kinds_in(takewhile(lambda word: not word.is_a("part"), phrase.words))
        if phrase.mentions:
            reported = kinds & {"roll", "result"} and not before & {*_OF_TALK, "hex"}
            return UNCLEAR if reported and ordered >= 0 else None
        if not phrase.parts:
            return self._bare_number(phrases[max(at - 2, 0) : at + 1]) if unrolled else None
        open_result = any(not combat.result for combat in position.state.phase_combats[-1:])
        if not ((open_result and "result" in kinds) or (unrolled and kinds & {"roll", "points"})):
            if (
                "points" in kinds
                and not hedges.is_remark(phrase)
                and (ordered >= 0 or phrases[at + 1 :])
            ):
                return UNCLEAR
            foreseen = any(word.text in ("will", "ill") for word in phrase.words)
            foreseen |= any("earlier" in each.kinds for each in phrases[max(at - 1, 0) : at])
            return (
                UNCLEAR if "roll" in kinds and not (hedges.is_remark(phrase) or foreseen) else None
            )
        if before & UNREAL or kinds & {"future", "earlier", "would"}:
            return TALK
        # Attacks are rolled in their order, unless the words may pick one of them.
        picks = len(unrolled) > 1 and (ordered >= 0 or kinds & {*ACTIONS, "filler"})
        return Reading(("; ".join(phrase.parts),), states_parts(phrase, not unrolled) and not picks)

    def _bare_number(self, phrases: Sequence[Phrase]) -> Reading | None:
        """Read a number in the last of some phrases as the roll that an attack is waiting for."""
        phrase = phrases[-1]
        numbers = [w.text for w in phrase.words if w.is_a("number") and not w.is_a("noun")]
        if not numbers or phrase.kinds & {*HEDGES, "contrast"} or "need" in phrase.text:
            return None
        alone = all(word.is_a("number", "be", "support", *HARMLESS) for word in phrase.words)
        alone |= (
            bool(re.search(r"(?i)\b(?:dic?e|rolled|threw)\b", phrase.text))
            and "you" not in phrase.kinds
        )
        alone &= not phrase.kinds & {"name", "noun", "direction"}
        thrown = re.search(rf"(?i)\b(?:dic?e|roll\w*)\b|\ban? {numbers[0]}\W*$", text_of(phrases))
        single = len(numbers) == len(self._position.unrolled()) == 1
        is_result = self._words.result(phrase.text.strip(" .!,"))  # “A 1”
        return Reading(
            (f"roll {numbers[-1]}",), bool(alone and thrown and single and not is_result)
        )

    def read(self, phrases: Sequence[Phrase], at: int, ordered: int) -> Reading | None:
        """Return whether a phrase is talk or must be asked about; None if it is nothing at all."""
        phrase, before = phrases[at], phrases[max(at - 3, 0) : at]
        ending = kinds_in(words_in(before)[-2:])
        if phrase.words[0].text == "where" and {"hex", "be"} <= ending:
            return UNCLEAR  # “2111 is where 2311 ends up.”
        if hedges.is_conditional(phrases, at, at + 1) or hedges.dismisses(phrase.words):
            return TALK
        if self._is_likely_order(phrase, before if ordered < 0 else ()):
            # A retreat must be made, so to want or prefer a hex may be to choose it.
            prefers = self._position.owing() and any(w.text in _PREFERS for w in phrase.words)
            return (
                TALK
                if hedges.is_hedged(phrase)
                and not (prefers and phrase.mentions and not phrase.kinds & {*UNREAL, "you"})
                else UNCLEAR
            )
        if ordered < phrase.sentence and self._continues_unit(phrase, before):
            return UNCLEAR
        if hedges.is_remark(phrase) or (phrase.words[0].is_a("your") and "be" in phrase.kinds):
            return TALK
        near = [p for p in phrases[max(at - 5, 0) : at + 6] if p.sentence == phrase.sentence]
        terse, beside_order = is_terse(phrase), ordered == phrase.sentence
        if terse and not beside_order:
            after_order = ordered >= 0 and bool(phrase.mentions)
            beside_order = after_order or any(self._is_likely_order(each, ()) for each in near)
        if phrase.aside or not self._may_be_order(phrase, beside_order):
            return None
        # In “2311 and 2309 are my best units”, one phrase has the verb for a whole list.
        listed = terse and not phrase.kinds & {*ACTIONS, "to"} and ordered < phrase.sentence
        theirs = near[0].words[0].is_a("your") and ordered < 0 and "be" in kinds_in(words_in(near))
        return TALK if theirs or (listed and any(map(hedges.is_remark, near))) else UNCLEAR

    def _continues_unit(self, phrase: Phrase, before: Sequence[Phrase]) -> bool:
        """Return whether a phrase gives a deed to the unit before it, as in “stays and dies”."""
        if phrase.mentions or not before or before[-1].sentence != phrase.sentence:
            return False
        verb = first_other(phrase.words, "and", "contrast", "self", "filler")
        acts = (verb.is_action or verb.is_a("support")) and "hex" in before[-1].kinds
        plain = is_terse(phrase) and not before[-1].kinds & HEDGES
        return acts and plain and any(self._position.at(m.hex) for m in before[-1].mentions)

    def _is_likely_order(self, phrase: Phrase, before: Sequence[Phrase]) -> bool:
        """Return whether a phrase names a unit and a deed, or a place that it could go to."""
        position, kinds = self._position, phrase.kinds
        verbs = kinds_in(word for word in phrase.words if word.is_action)
        places = [mention for mention in phrase.mentions if mention.link != "beside"]
        unit = "your" not in kinds and _names_unit(phrase.words)
        if not places:
            there = "there" in phrase.text and any(each.mentions for each in before)
            acts = "finite" in verbs or (verbs and "self" in kinds)
            return bool(acts and not phrase.aside and (unit or there))
        beaten = [each.hex for each in position.owing()] if "finite" in verbs else []
        unit |= any(position.holds(m.hex, own=True) or m.hex in beaten for m in places)
        empty = [mention for mention in places if not position.at(mention.hex)]
        # Where “is” or a verb of talk comes first, a deed needs a place to be an order.
        opening = list(takewhile(lambda word: not word.is_action, phrase.words))
        described = any(
            w.is_a("opinion") or (w.is_a("be") and w is not opening[-1]) for w in opening
        )
        acts = verbs and (empty or not described) and (not phrase.aside or "finite" in verbs)
        if unit and (
            acts
            or any(
                m.after[:1] and m.after[0].is_a("to") and m is not phrase.mentions[-1]
                for m in places
            )
        ):
            return True
        if phrase.mentions[1:] and any("be" in kinds_in(m.before[-1:]) for m in empty):
            return True  # “The new home of 2311 is 2111.”
        if unit and any(mention.link in ("to", "at", "via") for mention in empty):
            return "opinion" not in kinds
        done = "finite" in verbs or (verbs and "self" in kinds and phrase.aside)
        if done and any(mention.link == "to" for mention in places):
            return True
        if "attack" in verbs and not position.is_moving and kinds & {"from", "with"} and not empty:
            return True
        return any(self._may_follow_combat(phrase, mention) for mention in places)

    def _may_follow_combat(self, phrase: Phrase, mention: Mention) -> bool:
        """Return whether a hex may be named for a retreat, an advance or a loss."""
        position, after = self._position, kinds_in(mention.after)
        beaten = [unit.hex for unit in position.owing()]
        if mention.hex in beaten:
            # What a beaten unit “is” may be its end, in more words than can be listed.
            told = after & {*HEDGES, "opinion", "stay"} - {"doubt"}
            return bool(after & {"be", "eliminate"}) and not told and not mention.link
        if position.at(mention.hex):
            return False
        if any(position.distance(label, mention.hex) <= _NEAR_A_RETREAT for label in beaten):
            return True
        ours = any(re.match(r"(?:i|ill|im|we|mine|my)\b", word.text) for word in phrase.words)
        return ours and "stay" not in phrase.kinds and bool(position.victors(mention.hex))

    def _may_be_order(self, phrase: Phrase, beside_order: bool) -> bool:
        """Return whether a phrase with no sign of talk has something that an order would have."""
        position, kinds = self._position, phrase.kinds
        verbs = kinds_in(word for word in phrase.words if word.is_action)
        named = _names_unit(Clause([phrase]).subject())
        unit = named or bool(kinds & {"noun", "pronoun"})
        if "stray" in kinds and (beside_order or (verbs and "to" in kinds)):
            return True
        if not (hexes := [mention.hex for mention in phrase.mentions]):
            lost = verbs & {"eliminate", "reduce"} and unit
            follows = ("advance" in verbs or "follow" in phrase.text) and "unknown" not in kinds
            fought = (lost or follows) and position.state.decided_combats()
            return bool(
                (named and verbs) or fought or (beside_order and _adds_to_order(phrase, named))
            )
        if beside_order:
            return any(mention.link != "beside" for mention in phrase.mentions)
        if any(map(position.victors, hexes)) or any(u.hex in hexes for u in position.fighters()):
            return True
        if any(position.holds(label, own=True) for label in hexes):
            telling = kinds & {"direction", "measure", "stray", "support", "part", "to"}
            return bool(hexes[1:] or verbs or telling or is_terse(phrase))
        led = bool(hexes[1:]) and "to" in kinds
        if any(map(position.at, hexes)):
            return bool(verbs or led or "part" in kinds)
        aims = bool(verbs or "to" in kinds) and (
            is_terse(phrase) or (unit and "unknown" not in kinds)
        )
        return (named and "your" not in kinds) or aims or (led and "from" not in kinds)

    def hides_order(self, phrases: Sequence[Phrase], start: int, end: int, ordered: int) -> bool:
        """Return whether talk may have run on into an order, or out of one, with no mark."""
        position, words = self._position, words_in(phrases[start:end])
        hexes = [at for at, word in enumerate(words) if word.is_a("hex")]
        own = {at for at in hexes if position.holds(words[at].text, own=True)}
        talk = next((at for at, word in enumerate(words) if word.kinds & _OF_TALK), len(words))
        opening = kinds_in(words[:talk])
        if ordered == phrases[start].sentence and not phrases[start].aside:
            if hexes == [0] and words[1:] and words[1].text == "'s" and len(words) < 6:
                return True  # A last stop, named by a neighbour: “2311's left”.
            # It may begin with the end of the order before: a last hex, support or a roll.
            stop = (
                "hex" in opening
                and "beside" not in opening
                and not position.at(words[hexes[0]].text)
            )
            if stop or {"support", "hex"} <= opening or ("roll" in opening and position.unrolled()):
                return True
        if hexes[2:] and hexes[1] < talk < hexes[-1] and opening & {"to", *ACTIONS}:
            return hexes[0] in own  # A whole order, and then talk about some other hex.
        for last, at in pairwise(hexes[:-1]):
            verb = first_other(words[at + 1 : at + 4], "filler", "be")
            acts = verb.is_a("to") or (verb.is_action and verb.is_a("finite", "past", "gerund"))
            governed = kinds_in(words[last:at]) & {*UNREAL, "and", "with", "from", "question"}
            if at in own and acts and not governed:
                return True  # Talk about one hex, and then an order for another unit.
        # Its last hex may be the first of a list of units that act.
        return (
            bool(hexes[1:])
            and len(words) - 1 in own
            and any(
                each.words[0].is_a("and") and each.kinds & ACTIONS and not hedges.is_remark(each)
                for each in phrases[end : end + 1]
            )
        )


def _adds_to_order(phrase: Phrase, named: bool) -> bool:
    """Return whether a phrase with no hex may be more of an order, as “and the mech too” is."""
    verbs, terse = kinds_in(word for word in phrase.words if word.is_action), is_terse(phrase)
    if phrase.words[-1].text == ":":
        return False
    repeats = any(word.text in ("too", "same", "likewise", "ditto") for word in phrase.words)
    joins = (named and (terse or "support" in phrase.kinds)) or (
        verbs & MOTIONS and "noun" in phrase.kinds and not phrase.words[0].is_a("gerund")
    )
    farther = phrase.kinds & {"direction", "measure"} or (verbs & MOTIONS and "place" not in verbs)
    return bool(repeats or joins or (terse and phrase.words[0].text in ("and", "then") and farther))
