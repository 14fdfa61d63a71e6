"""Finds the heading of a turn or a phase among talk."""

import re
from collections.abc import Sequence

from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.hedges import is_remark
from hexreplay_engine.notation.lexicon import TURN
from hexreplay_engine.notation.sentence_orders import Reading
from hexreplay_engine.notation.sentence_parser import Phrase, text_of, words_in
from hexreplay_engine.notation.sentence_tagger import kinds_in
from hexreplay_engine.notation.sentence_words import HEDGES
from hexreplay_engine.referee.state import GameState

_LONGEST = 4
"""In phrases."""
_ANNOUNCING = re.compile(
    r"""\b(?: ok(?:ay)? | (?:al)?right | so | well | anyway | and | then | now | next | with
      | we\ go | here(?:['’]?s|\ is|\ are|\ comes?|\ goes)? | it['’]?s | (?:it|this)\ is
      | (?:moving\ )?on\ ?to | over\ to | time | for | my | our | some | to | begin(?:s|ning)?
      | start(?:s|ing)? | follows? | orders | let['’]?s\ (?:do|have|get) | is | are
      | as | below | coming | up )\b""",
    re.I | re.X,
)
_FIGHTING = re.compile(r"(?i)\b(?:fighting|battles|shooting|attack(?:ing)?)\b")


def heading_at(
    phrases: Sequence[Phrase], start: int, classifier: LineClassifier, state: GameState
) -> tuple[Reading, int] | None:
    """Return the heading that begins at a phrase, if one does, and where it ends."""
    for end in range(min(start + _LONGEST, len(phrases)), start, -1):
        run = phrases[start:end]
        text = _FIGHTING.sub("combat", text_of(run))
        if any(p.mentions for p in run) or run[-1].sentence != run[0].sentence or "?" in text:
            continue
        if not classifier.may_hold_heading(text):
            return None
        bare, led = _ANNOUNCING.subn(" ", text)
        if heading := classifier.normalizer.heading(bare):
            whose = any(side in heading for side in state.setup.title.sides)
            announced = led and (
                end == len(phrases) or re.search(r"(?i)\b(?:now|on ?to|time)\b", text)
            )
            if whose or announced or text.rstrip().endswith(":"):
                now = heading in (state.board.phase, f"Turn {state.board.turn}")
                return Reading(() if now else (heading,), sure=True), end
    return None


def near_heading(
    phrases: Sequence[Phrase], at: int, classifier: LineClassifier, state: GameState
) -> Reading | None:
    """Return a doubt about a sentence that names a later turn and its side, among other words."""
    phrase = phrases[at]
    sentence = [
        each for each in phrases[max(at - 3, 0) : at + 4] if each.sentence == phrase.sentence
    ]
    words = words_in(sentence)
    if "turn" not in phrase.kinds or kinds_in(words) & {"hex", "your"} or phrase.kinds & HEDGES:
        return None
    sides = {classifier.lexicon.sides[w.text.removesuffix("'s")] for w in words if w.is_a("side")}
    announces = phrase.text.rstrip().endswith(":") or re.search(
        r"(?i)\b(?:here|my|now)\b", phrase.text
    )
    turn = re.search(TURN, phrase.text, re.I)
    if not turn or len(sides) > 1 or not (announces or (sides and not is_remark(phrase))):
        return None
    heading, board = classifier.normalizer.heading(f"{turn[0]} {''.join(sides)}"), state.board
    is_new = not f"Turn {board.turn} {board.side}".startswith(" ".join(heading.split()[:3]))
    return Reading((heading,), sure=False) if is_new else None
