"""Who won, read from the words of a result. What cannot be told for sure is unclear."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from hexreplay.describing.words import words_of

Outcome: TypeAlias = Literal["won", "draw", "unfinished", "unclear"]
OUTCOME_NAMES = {"won": "Won", "draw": "Draw", "unfinished": "Unfinished", "unclear": "Unclear"}

_WINS = r"wins?|won|winner|victory|victorious|beats?|defeats"
_LOSES = r"conce[ds]\w+|resign\w*|surrender\w*|abandon\w*|forfeit\w*|los(?:es?|t|s)|defeat(?:ed)?"
_LEVELS = r"marginal|substant\w+|decisive|overwhelming|tactical|operational|strategic|major|minor"
_DRAWN = r"drawn?|tied?|stalemate"
_OPEN = r"unfinished|abandoned|adjourned|ongoing|in progress|not finished"
_HEDGED = r"no|not|nearly|almost|if|would|probabl[ey]|likely|denied|disputed"


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", text))


def _claims(clauses: list[str], named: list[str]) -> Iterator[tuple[str, bool]]:
    """Each side that is named, with whether the words beside it say that it won."""
    for side, before, after in zip(named, clauses, clauses[1:], strict=False):
        if _has(_WINS, after) and _has(_LOSES, re.sub(r"\b(?:by|on|after) .*", "", after)):
            yield from ((side, True), (side, False))
        elif verb := re.search(rf"\b(?:({_WINS})|{_LOSES})\b", after):
            # "A defeated B" and "A defeated" say opposite things of A.
            onto_another = after == " defeated " and side != named[-1]
            yield side, bool(verb[1]) or onto_another
        elif _has(_LEVELS, after) or clauses == ["", ""]:
            yield side, True
        elif len(named) > 1:
            continue
        elif _has(_LOSES, before):
            yield side, _has("to", before)
        elif _has(f"{_WINS}|{_LEVELS}", before):
            yield side, not _has("over|against", before)


def read_result(
    result: str, sides: Sequence[str], other_names: Sequence[tuple[str, str]] = ()
) -> tuple[Outcome, str | None]:
    """The outcome, and the side that won. A side's other names include its players'."""
    text = " ".join(words_of(result[:500]))
    meanings: dict[str, set[str]] = {}
    for side, name in (*((side, side) for side in sides), *other_names):
        if (spelling := " ".join(words_of(name))) and side in sides:
            meanings.setdefault(spelling, set()).add(side)
    known = {name: min(meant) for name, meant in meanings.items() if len(meant) == 1}
    # Only those that are there, or each game's players would need a pattern of their own.
    names = "|".join(sorted((name for name in known if name in text), key=len, reverse=True))
    parts = re.split(rf"\b({names})s?\b", text) if names else [text]
    clauses, named = parts[::2], [known[name] for name in parts[1::2]]
    rest = " ".join(clauses)
    if not result.strip() or (not named and _has(_OPEN, rest)):
        return "unfinished", None
    if "?" in result or _has(_HEDGED, rest):
        return "unclear", None
    if _has(_DRAWN, rest):
        return "unclear" if _has(f"{_WINS}|{_LOSES}", rest) else "draw", None
    winners = {
        each
        for side, won in _claims(clauses, named)
        for each in ([side] if won else set(sides) - {side})
    }
    return ("won", winners.pop()) if len(winners) == 1 else ("unclear", None)
