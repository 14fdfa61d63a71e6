"""Who won, read from the words of a result.

A wording counts only if every word of it fits one of the forms below and its clauses agree. Any
other word might reverse the meaning, so such a wording names no winner and does not end the game.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from hexreplay.projections.search_text import tokenize
from hexreplay.store.records import Outcome
from hexreplay_engine.model.result_text import says_unfinished

OUTCOME_NAMES = {"won": "Won", "draw": "Draw", "unfinished": "Unfinished", "unclear": "Unclear"}
LONGEST = 300


class GameResult(NamedTuple):
    outcome: Outcome
    winner: str | None = None
    """A side."""
    ended: bool = False
    """The game is certainly over."""


UNFINISHED, UNCLEAR = GameResult("unfinished"), GameResult("unclear")

# The forms match lower-case words that each end in a space. A comma stands for any punctuation,
# and @0 for any name of the first side.
_ANY = r"@\d+ "
_W, _L = r"(?:the )?@(?P<winner>\d+) ", r"(?:the )?@(?P<loser>\d+) "
_LEVEL = (
    r"(?:marginal|substantive|substantial|decisive|overwhelming|tactical|operational|strategic"
    r"|major|minor) "
)
_DEGREE = (
    rf"(?:{_LEVEL}|(?:narrow|close|clear|crushing|total|complete|automatic|outright|sudden death"
    r"|pyrrhic|convincing|comfortable|resounding|big) )"
)
_HOW = (
    r"(?:(?:narrowly|decisively|marginally|easily|soundly|convincingly|comfortably|finally"
    r"|heavily|barely|outright) )?"
)
_IS = rf"(?:(?:is|are|was|were|has|have|has been|have been) )?{_HOW}"
_VICTORY = rf"(?:an? )?(?:{_DEGREE})*(?:victory|win) "
_GIVING_UP = r"(?:resignation|concession|surrender|forfeit) "
_GAVE_UP = (
    r"(?:concede[sd]?(?: defeat)?|resign(?:s|ed)?|surrender(?:s|ed)?|forfeit(?:s|ed)?"
    r"|capitulate[sd]?|(?:gives?|gave) up) "
)
_GAME = r"(?:the game )?"
_MEANS = rf"(?:by|on|after|through) (?:{_GIVING_UP}|points |vps? |time |default |sudden death )"
_POINTS = r"(?:(?:victory )?points? |vps? )"
_SCORE = (
    rf"(?:(?:by |with )?\d+ {_POINTS}?(?:to |vs |, )?\d+ {_POINTS}?|(?:by|with) \d+ {_POINTS}"
    rf"|\d+ all )"
)
_WHEN = r"(?:(?:on|in|at|after) )(?:(?:game )?turn \d+ |the (?:last|final) turn |\d+ turns )"
_TAIL = rf"(?:{_MEANS}|{_SCORE}|{_WHEN}){{0,3}}"
_OVER = rf"(?:(?:over|against) {_L})?"

_WINS = (
    rf"{_W}{_IS}(?:wins?|won|victorious|(?:the )?winners?) {_GAME}{_HOW}(?:{_VICTORY})?{_OVER}",
    rf"(?:an? )?(?:{_DEGREE})*{_W}{_VICTORY}{_OVER}",
    rf"(?:{_VICTORY}(?:for |to |by |, )|winners? (?:is |, )?|won by ){_W}{_OVER}",
    rf"{_W}(?:has |have )?{_HOW}(?:beats?|defeat(?:s|ed)?) {_L}{_HOW}",
    rf"{_L}{_IS}(?:defeated|beaten) {_HOW}(?:by {_W})?",
    rf"{_L}(?:has |have )?{_HOW}(?:loses?|lost|{_GAVE_UP.strip()}) {_GAME}{_HOW}(?:to {_W})?",
    rf"(?:an? )?(?:{_DEGREE})*{_L}(?:{_DEGREE})*(?:defeat |loss |{_GIVING_UP})",
    rf"(?:{_GAVE_UP}|{_GIVING_UP})(?:by {_L}|to {_W})",
    rf"{_W}(?:{_LEVEL})?(?:by|on|after) {_GIVING_UP}",
)
# A bare level is also how players tell the state of a game in play, so it takes no turn.
_LEVELS = (rf"{_W}(?:, )?{_LEVEL}{_OVER}", rf"{_LEVEL}{_W}")
_DRAWS = (
    rf"(?:(?:the )?game )?(?:ended in |agreed )?(?:an? )?(?:agreed )?(?:drawn?|tie|stalemate) "
    rf"(?:game |agreed |by agreement )?{_TAIL}",
    rf"{_ANY}and {_ANY}(?:draw|drew) {_TAIL}",
    r"tied ",
)
_OVER_AND_DONE = rf"(?:(?:the )?game (?:is )?(?:over|finished|ended)|finished|ended) (?:{_WHEN})?"
_REMARK = rf"{_MEANS}|{_SCORE}|{_ANY}\d+ {_POINTS}?|{_LEVEL}|{_GIVING_UP}|{_WHEN}"

# Compiled when they are first needed, since that takes longer than most commands do.
_FORMS = [
    (kind, rf"(?:{form})(?:, |$|(?:by|after|when) (?=(?:the )?@))")
    for kind, forms in (
        ("won", (*(form + _TAIL for form in _WINS), *(f"{form}{_SCORE}?" for form in _LEVELS))),
        ("draw", _DRAWS),
        ("over", (_OVER_AND_DONE,)),
        ("remark", (_REMARK,)),
    )
    for form in forms
]
_compiled = cache(re.compile)
_PUNCTUATION = re.compile(r"[,;:.!()\[\]–—]|\s-+|-+\s")
# Such as ?, ~ or >: a sign that the forms do not know is a word that they do not know.
_SIGN = re.compile(r"[^\w\s,;:.!()\[\]–—'’\"“”\u0300-\u036f\u0591-\u05bd-]")


def _normalize(text: str) -> str:
    clauses = (tokenize(each) for each in _PUNCTUATION.split(_SIGN.sub(" sign ", text)))
    return ", ".join("".join(f"{word} " for word in words) for words in clauses if words)


def _with_sides(text: str, sides: Sequence[str], other_names: Sequence[tuple[str, str]]) -> str:
    """Replace each side's names in a text by its number. One that two share is left."""
    meanings: dict[str, set[int]] = {}
    for side, name in (*((side, side) for side in sides), *other_names):
        if side in sides and (spelling := _normalize(name).strip()) and spelling in text:
            meanings.setdefault(spelling, set()).add(sides.index(side))
    known = {name: min(meant) for name, meant in meanings.items() if len(meant) == 1}
    if known:
        names = "|".join(sorted(known, key=len, reverse=True))
        named = rf"(?<!\S)({names})(?: ?s)? (?:(?:side|player|forces) (?!\w ))?"
        text = re.sub(named, lambda found: f"@{known[found[1]]} ", text)
    # "Israeli (Player A) wins" names one side twice.
    return re.sub(r"(@\d+ )(?:, \1, |\1)(?!\d)", r"\1", text)


def _clauses(text: str) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Yield each clause's kind and the sides that it names, until one fits no form."""
    at = 0
    while at < len(text):
        fits = [(kind, fit) for kind, form in _FORMS if (fit := _compiled(form).match(text, at))]
        if not fits:
            yield "unknown", {}
            return
        kind, found = max(fits, key=lambda fit: fit[1].end())
        yield kind, found.groupdict()
        at = found.end()


def _parse_result(text: str, sides: Sequence[str]) -> GameResult | None:
    if alone := re.fullmatch(_W, text):
        return GameResult("won", sides[int(alone["winner"])], ended=True)
    clauses = list(_clauses(text))
    kinds = {kind for kind, _ in clauses} - {"remark"}
    if kinds == {"over"}:
        return GameResult("unclear", ended=True)
    if kinds - {"over"} == {"draw"}:
        return GameResult("draw", ended=True)
    winners, losers = (
        {sides[int(number)] for _, named in clauses if (number := named.get(role))}
        for role in ("winner", "loser")
    )
    winners = winners or set(sides) - losers
    if kinds - {"over"} == {"won"} and len(winners) == 1 and not winners & losers:
        return GameResult("won", winners.pop(), ended=True)
    return None


def read_result(
    result: str, sides: Sequence[str], other_names: Sequence[tuple[str, str]] = ()
) -> GameResult:
    """Return what a result's wording says for certain. ``other_names`` include players'."""
    if len(result) > LONGEST:
        return UNCLEAR
    # Before names are looked for, since a player who is not yet known may be listed as "TBD".
    if says_unfinished(result.lower().replace("abandoned", "unfinished")):
        return UNFINISHED
    text = _normalize(result)
    read = _parse_result(text, ()) or _parse_result(_with_sides(text, sides, other_names), sides)
    return read or UNCLEAR


def plain_wording(result: GameResult) -> str:
    """Return words for a result that was chosen from the lists. An unfinished game has none."""
    if result.winner:
        return f"{result.winner} victory"
    return "Draw" if result.outcome == "draw" else "Ended with no winner" * result.ended
