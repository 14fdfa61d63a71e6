"""Weighs the words in and round an order: whether they dismiss it, or leave a doubt.

Taking an order for talk needs evidence, as playing it does. With neither, the user is asked.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from hexreplay_engine.notation.sentence_grammar import is_auxiliary, main_verb
from hexreplay_engine.notation.sentence_parser import Phrase, words_in
from hexreplay_engine.notation.sentence_tagger import Word, first_other, kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, HARMLESS, HEDGES, LINKS, UNREAL

_NOW = frozenset({"now", "this turn", "this time"})
_NOBODY = ("no", "none", "nobody", "no one", "no way", "nothing", "neither")
_REPEATS = ("other", "another", "same", "likewise", "ditto", "instead", "or", "rather")
"""Words that cast doubt on an order only because they may hide a second one."""
_PLAIN_HEDGES = HEDGES - {"doubt", "request", "retraction"}
_NEAR = 6
"""How many phrases on either side can bear on an order."""


def _states(words: Sequence[Word]) -> bool:
    """Return whether some words have an order's verb as a statement has it: “goes”."""
    return any(word.is_a("finite") and word.kinds & ACTIONS for word in words)


def _has_hedge(words: Sequence[Word]) -> bool:
    doubted = any(word.is_a("doubt") and word.text not in _REPEATS for word in words)
    return doubted or bool(kinds_in(words) & _PLAIN_HEDGES)


# An order's own words


def dismisses(words: Sequence[Word]) -> bool:
    """Return whether an order's own words show that it is not carried out now."""
    kinds, texts = kinds_in(words), {word.text for word in words}
    if kinds & {"request", "roll"} and not kinds & {"if", "earlier", "would"}:
        return False
    another_time = "future" in kinds or ("earlier" in kinds and not _states(words))
    put_off = texts & {"later", "soon", "eventually"} and texts & {"will", "ill", "may", "might"}
    left_open = "or" in texts and texts & {"can", "may"}
    if (another_time and not texts & _NOW) or put_off or left_open:
        return True
    return _is_question(words) or _is_governed(words) or _is_judged(words) or _describes(words)


def _is_question(words: Sequence[Word]) -> bool:
    first = first_other(words, "filler", "and", "contrast")
    asks = first.is_a("question", "be", "do") or first.text in ("can", "would", "should", "could")
    return asks and words[-1].text.endswith("?") and "request" not in kinds_in(words)


def _is_governed(words: Sequence[Word]) -> bool:
    """Return whether a condition, a denial or a musing leads straight into an order."""
    last_hex = max((at for at, word in enumerate(words) if word.is_a("hex")), default=len(words))
    markers = [at for at, word in enumerate(words[:last_hex]) if word.kinds & UNREAL]
    if not markers:
        return False
    marker, before, rest = words[markers[-1]], words[: markers[-1]], words[markers[-1] + 1 :]
    following = rest[0].text if rest else ""
    # Two denials make an order: “nothing stops 2311”, “it would be rude not to”.
    twice = sum(words[at].is_a("not") for at in markers) > 1 or following.startswith("stop")
    done = "hex" in kinds_in(before) and any(
        w.is_action and w.is_a("finite", "past") for w in before
    )
    if twice or done or (following == "to" and markers[1:]):
        return False
    between = list(takewhile(lambda word: not word.is_a("hex", *ACTIONS), rest))
    if not all(
        w.is_a(*HARMLESS, "bridge", "you", "be", "do", "question", "doubt") for w in between
    ):
        return False
    if marker.text in ("not", "no", "nothing", "without") and "self" in kinds_in(between):
        return False
    if kinds_in(takewhile(lambda word: not word.is_a("to", *ACTIONS), rest)) & {"comma", "stop"}:
        return False
    if marker.is_a("if"):
        return True
    # With no mark between them, a second sentence may follow the one that is governed.
    for at, (one, other) in enumerate(pairwise(rest)):
        subject = one.text in ("i", "we") or (one.is_a("hex") and other.is_a("finite", "past"))
        if subject and other.is_action and "hex" in kinds_in(rest[:at]):
            return False
    return not _states(rest) or marker.text in _NOBODY


def _is_judged(words: Sequence[Word]) -> bool:
    """Return whether an order is only spoken of, as in “2311 to 2111 would be silly”."""
    last_hex = max((at for at, word in enumerate(words) if word.is_a("hex")), default=0)
    if _states(words) or "self" in kinds_in(words[:last_hex]):
        return False
    rest = words[last_hex + 1 :]
    verb = first_other(rest, "filler", "at", "part")
    if verb.is_a("would") or verb.text in ("would", "costs", "wont", "isnt"):
        return True
    too = any(word.text == "too" for word in rest)
    adverse = too or bool(kinds_in(rest) & {"adverse", "not", "measure", "question"})
    return verb.is_a("be", "opinion") and adverse


def _describes(words: Sequence[Word]) -> bool:
    """Return whether some words are about the ground, or say what hexes are like."""
    kinds = kinds_in(words)
    subject = first_other(words, "article", "filler", "unknown", "and", "contrast")
    of_ground = subject.is_a("ground") and not subject.kinds & ACTIONS
    if (
        of_ground
        and kinds & {"from", "be", "via"}
        and not kinds & {"self", "name", "noun", "comma"}
    ):
        return True  # “The road runs from 2311 to 2111.”
    hexes = [at for at, word in enumerate(words) if word.is_a("hex")]
    acts = any(word.is_action or word.text in _NOW for word in words)
    if acts or len(hexes) < 2 or not kinds & {"be", "opinion"}:
        return False
    span = any(one.is_a("be") and other.text == "from" for one, other in pairwise(words))
    linked = kinds_in(words[hexes[0] : hexes[-1]]) & {*LINKS, "be", "stay", "unknown"}
    measured = "ground" in kinds_in(words[: hexes[0]]) or kinds & {"measure", "adverse"}
    return bool(span or measured or not linked)


# A phrase that makes no whole order


def is_hedged(phrase: Phrase) -> bool:
    """Return whether a phrase that is much like an order plainly gives none."""
    opening = list(takewhile(lambda word: not (word.is_action or word.text == "to"), phrase.words))
    if not phrase.words[len(opening) - 1].is_a("hex"):
        opening = list(takewhile(lambda word: not word.is_action, phrase.words))
    verb, kinds = phrase.words[len(opening) :][:1], kinds_in(opening)
    # In “the retreat from 1711 looks bad”, it is no verb.
    judged = "article" in kinds_in(opening[-1:]) and "opinion" in phrase.kinds
    if judged or _is_question(phrase.words):
        return True
    if _states(verb):
        return bool(kinds & {"if", "question"}) or any(word.text in _NOBODY for word in opening)
    # It is the other player who is said to act, or the verb only depends on another.
    return _has_hedge(opening) or bool(verb and kinds & {"you", "question", "opinion", "inert"})


def is_remark(phrase: Phrase) -> bool:
    """Return whether a phrase has any word that talk has and an order does not."""
    words = phrase.words
    return (
        bool(phrase.kinds & {"stay", "you", "opinion", "question"})
        or _has_hedge(words)
        or words[-1].text.endswith("?")
        or any(w.is_a("be") and not is_auxiliary(w, words[at + 1 :]) for at, w in enumerate(words))
        or any(one.is_a("inert") and other.text == "to" for one, other in pairwise(words))
    )


# The phrases round an order


def is_conditional(phrases: Sequence[Phrase], start: int, end: int) -> bool:
    """Return whether the phrase next to an order puts it in another time, or in a case to come."""
    words = words_in(phrases[start:end])
    texts, kinds = {word.text for word in words}, kinds_in(words)
    if texts & _NOW or words[0].is_a("contrast"):
        return False
    beside = [phrases[start - 1]] if start and phrases[start - 1].words[-1].text == "," else []
    if beside and not beside[0].kinds & {*ACTIONS, "hex", "habit"}:
        # “Next turn,” or “Last time we played,”
        opening = first_other(beside[0].words, "filler", "at", "article")
        if opening.is_a("future", "earlier"):
            return "past" in kinds if opening.is_a("earlier") else len(beside[0].words) < 4
    if texts & {"will", "ill", "would", "id", "shall", "can"}:
        whole = words[-1].is_a("stop") or words[-1].text == "--"
        beside += [] if whole else phrases[end : end + 1]
    elif "hex" in kinds and any(w.is_action and w.is_a("finite", "past", "gerund") for w in words):
        return False
    return any(
        each.words[0].is_a("if")
        and each.kinds & {*ACTIONS, "part", "stay"}
        and "not" not in each.kinds
        for each in beside
    )


def is_in_doubt(phrases: Sequence[Phrase], start: int, end: int) -> bool:
    """Return whether the phrases round an order keep it from being played unasked."""
    words, last = words_in(phrases[start:end]), phrases[end - 1]
    after = phrases[end : end + _NEAR]
    rest = [phrase for phrase in after if phrase.sentence == last.sentence]
    if any(phrase.words[-1].text.endswith("?") for phrase in (last, *rest)):
        return True
    if rest and not any(word.is_action for word in words):
        # With no verb, it may be what is spoken of next: “the line, 1801 to 1807, holds”.
        verb = rest[0].words[0]
        if verb.is_a("finite", "be") and not (verb.is_a("self", "pronoun") or verb.text == "thats"):
            return True
        if rest[0].kinds & {"would", "adverse", "doubt"} and not (
            rest[0].mentions or rest[0].aside
        ):
            return True
    withdrawn = any(takes_back(phrase, phrase.sentence == last.sentence) for phrase in after)
    return withdrawn or _follows_hedge(phrases[max(start - _NEAR, 0) : start + 1], words)


def _follows_hedge(phrases: Sequence[Phrase], order: Sequence[Word]) -> bool:
    """Return whether a hedge earlier in its sentence may reach an order, in the last phrase."""
    verb = main_verb(order)
    stated = verb < len(order) and (order[verb].is_a("finite") or order[verb - 1].text == "i")
    for following, phrase in pairwise(reversed(phrases)):
        turns = following.words[0].text in ("but", "so") and phrase.words[-1].is_a("comma")
        if turns or phrase.sentence != following.sentence:
            break
        if (
            phrase.words[0].is_a("at", "while", "noun", "article")
            and "unknown" in phrase.kinds
            and order[0].text == "ill"
        ):
            return True  # “In the summer, I'll…”
        if phrase.words[0].is_a("base") and [word.text for word in order[:2]] == ["and", "ill"]:
            return True  # “Keep that up and I'll…”
        ends_in_list = [word.is_a("hex", "comma") for word in (*phrase.words[-2:], *order[:2])]
        if following is phrases[-1] and all(ends_in_list) and is_remark(phrase):
            return True  # The order's first hex may be the last of that list.
        # A denial reaches only along a list, or past a colon.
        listed = phrase.words[-1].text == ":" or (phrase.mentions and order[0].is_a("and"))
        hedges = (
            HEDGES if listed and "finite" not in kinds_in(order) else HEDGES - {"not", "adverse"}
        )
        # A whole statement stands, unless the doubt is all that comes before it, or leads into it.
        frames = (
            len(phrase.words) < 4
            or phrase.words[-1].text == ":"
            or phrase.words[0].is_a("doubt", "at")
        )
        hedges -= {"doubt"} if stated and not (frames or phrase.mentions) else set()
        hedged = any(w.kinds & hedges and w.text not in ("other", "another") for w in phrase.words)
        if hedged and (not phrase.aside or "if" in phrase.kinds):
            return True
    return False


def takes_back(phrase: Phrase, same_sentence: bool = False) -> bool:
    """Return whether a phrase may withdraw the order before it, or make it conditional."""
    kinds, first = phrase.kinds, phrase.words[0]
    if "retraction" in kinds or (same_sentence and (first.is_a("if") or first.text == "or")):
        return True
    if first.text in ("actually", "wait") and kinds & {"not", "stay", "comma", "hex"}:
        return True
    if first.text == "decided against" or any(word.text == "instead" for word in phrase.words):
        return not phrase.mentions or "stay" not in kinds
    if phrase.mentions:
        return False
    refers = re.fullmatch(r"but|however|(?:al)?though|that|thats|which|this|it|it's", first.text)
    taunts = "you" in kinds and first.text != "but" and "if" not in kinds
    if refers and kinds & {*UNREAL, "adverse", "earlier"} and not taunts:
        return True
    # With nothing else to be about, as in “Maybe not”, a hedge is about the order.
    empty = (*HEDGES, "filler", "self", "pronoun", "do", "be", "contrast", "and", "comma", "stop")
    bare = all(word.is_a(*empty) and not word.kinds & ACTIONS for word in phrase.words)
    return bare and bool(kinds & {"not", "doubt", "future", "would", "earlier"})


def affirms(order: Sequence[Word], after: Sequence[Phrase]) -> bool:
    """Return whether the phrases after a dismissed order may carry it out after all."""
    for phrase in after[:_NEAR]:
        acts = "pronoun" in phrase.kinds and _states(phrase.words) and not phrase.mentions
        hedged = phrase.kinds & {*UNREAL, "you", "future"} or "?" in phrase.text
        if (acts or phrase.kinds & {"affirm", "do"}) and not hedged:
            return True
    turns = bool(after) and after[0].words[0].text == "but"
    denied = kinds_in(order) & {"not", "adverse"}
    return bool(turns and denied and not after[0].kinds & {"hex", "future", "you"})
