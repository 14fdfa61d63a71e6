"""Accounts for the words of an order, so that none that matters is passed over."""

from collections.abc import Sequence, Set

from hexreplay_engine.notation.sentence_parser import Phrase
from hexreplay_engine.notation.sentence_tagger import Word, first_other, kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, HARMLESS, HEDGES, LINKS

_LONGEST_PREFACE = 8


def is_terse(phrase: Phrase) -> bool:
    """Return whether a phrase has only words that an order may have."""
    return all(w.is_a(*HARMLESS, *ACTIONS) and not w.kinds & HEDGES for w in phrase.words)


def is_all_read(words: Sequence[Word], allowed: Set[str]) -> bool:
    """Return whether each word of an order is harmless, or of an allowed kind.

    Any other word passes only where its neighbours show it to be a description, or the verb
    between a unit and its destination.
    """
    guesses = 0
    for at, word in enumerate(words):
        before, after = words[:at], words[at + 1 :]
        if word.kinds & HEDGES or (word.is_a("be") and not is_auxiliary(word, after)):
            return False
        relative = word.is_a("aside") and (not before or "finite" in kinds_in(after[:1]))
        if word.is_a("be", *HARMLESS, *allowed) or relative:
            continue
        # What comes before “I'll” may set another time, in more ways than can be listed.
        put_off = any(each.text in ("ill", "shall") for each in after)
        if put_off or word.is_a("number", "stray", "part", "turn", "fire", "special"):
            return False
        if not (_is_incidental(words, at) or _describes(before, after)):
            guesses += 1
            if guesses > 1 or not _is_verb(word, before, after):
                return False
    return True


def main_verb(words: Sequence[Word]) -> int:
    """Return where the verb of a plain statement of an order is; if there is none, the end."""
    done = any(word.is_action and word.is_a("finite", "past", "gerund") for word in words)
    subject = None
    for at, word in enumerate(words):
        if subject and subject.is_a("hex", "self", "name", "noun", "pronoun", "be"):
            # In “2311 covers the flank by moving to 2111”, the order's own verb comes later.
            other = (
                word.is_a("unknown", "inert", "bridge")
                and word.text.endswith("s")
                and subject.is_a("hex")
            )
            if word.is_action or (done and other):
                return at
        subject = subject if word.is_a("filler") else word
    return len(words)


def is_auxiliary(word: Word, after: Sequence[Word]) -> bool:
    """Return whether “is” or “has” only helps a verb, as in “is sent” or “is off to”."""
    following = next((each for each in after if each.kinds != {"filler"}), word)
    if word.text in ("was", "were") and following.is_a("gerund"):
        return False  # “I was moving” tells of what was broken off.
    if after and (
        after[0].text == "off" or (after[0].text == "to" and "hex" in kinds_in(after[1:2]))
    ):
        return True
    if word.text in ("it's", "thats", "have", "having", "got") and following.is_a("hex"):
        return True
    if following.text in ("been", "being", "having") and following is not word:
        return True  # That is judged in its turn.
    guessed = following.is_a("unknown") and following.text.endswith(("ing", "ed"))
    acts = following.is_action and not following.is_a("against")
    return guessed or acts or following.is_a("past", "gerund", "roll", "result")


def _is_incidental(words: Sequence[Word], at: int) -> bool:
    """Return whether a word that is no hedge stands where it cannot unsay an order."""
    word, verb = words[at], main_verb(words)
    hexes = [place for place, each in enumerate(words) if each.is_a("hex")] or [len(words)]
    if at > hexes[-1]:  # “to 2111 for a look”
        led = kinds_in(words[hexes[-1] : at]) & {*LINKS}
        return not word.kinds & ACTIONS and bool(
            led or (verb < at and not word.is_a("stay", "you", "question", "do", "bridge"))
        )
    if at >= verb:  # “2311 swings wide to 2111”, but not “fails to” or “moves to threaten”
        aims = words[at - 1].text == "to" or (
            word.is_a("inert", "bridge") and "to" in kinds_in(words[at + 1 : at + 2])
        )
        return word.is_a("unknown", "opinion", "inert", "attack", "bridge") and not aims
    if verb == len(words) or not (word.is_a("unknown") and at < min(verb - 1, hexes[0])):
        return False
    # “Hullo 2311 goes”, but not “I dreamt that 2311 goes”
    reports = words[at + 1].text == "that" or (at and words[at - 1].is_a("self", "you", "pronoun"))
    reports = reports or words[0].is_a("at")  # “In the rematch I'll…”
    stated = words[verb].is_a("finite") or "self" in kinds_in(words[max(verb - 2, 0) : verb])
    return stated and verb <= _LONGEST_PREFACE and not reports


def _describes(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Return whether a word is in a name that an article begins, as in “through the wadi”."""
    article = first_other(before[:-4:-1], "unknown", "filler", "opinion")
    if not article.is_a("article"):
        return False
    led = kinds_in(before[: before.index(article)][-1:]) & {*LINKS} - {"at", "from"}
    return bool(led) or first_other(after[:3], "unknown", "filler").is_a(
        "name", "noun", "ground", "at"
    )


def _is_verb(word: Word, before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Return whether a word stands as “trundles” does in “2311 trundles over to 2111”."""
    subject = first_other(before[::-1], "filler", "be", "comma")
    inflected = word.text.endswith(("s", "ed", "ing")) or "name" in kinds_in(before)
    if not (word.is_a("unknown") and inflected and subject.is_a("hex", "name", "noun", "pronoun")):
        return False
    link = first_other(after, "filler", "direction")
    if kinds_in(before) & ACTIONS or not link.is_a("to", "via", "from"):
        return False
    return not kinds_in(after[after.index(link) + 1 :][:1]) & {"base", "unknown"}


def states_parts(phrase: Phrase, rolled: bool) -> bool:
    """Return whether a phrase reports a roll, a result or support, rather than wishing for it."""
    if phrase.kinds & {*HEDGES, "you", "number", "stray"} or "need" in phrase.text.lower():
        return False
    others = [word for word in phrase.words if not word.is_a("part")]
    if "roll" in phrase.kinds:
        if any(word.text in ("will", "ill", "shall", "going to", "gonna") for word in others):
            return False
        return not any(w.is_a("finite") and w.is_a("eliminate", "opinion") for w in others)
    return rolled or all(word.is_a(*HARMLESS, "be", "support") for word in others)
