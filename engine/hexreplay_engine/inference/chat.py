"""Reads what a typed line says of attacks, results, turns and phases."""

import re
from typing import NamedTuple

_ODDS = re.compile(
    r"(?<![\w/.:#+-])([0-9]{1,2}(?:\.[0-9])?) ?(?::|-|\bto\b) ?([0-9]{1,2}(?:\.5)?)"
    r"(?![0-9/%]|[.:][0-9]|-[0-9]+\b(?<!-[1-5])|[a-z]{2})|(?<![\w/.:])([0-9]{1,2})to(1)\b",
    re.IGNORECASE,
)
_RANGE_BEFORE = re.compile(r"\b(?:on|needs?|needing|rolls?|of|turns?|hits?)(?: an?)? *$", re.I)
_RANGE_AFTER = re.compile(
    r" *(?:=|(?:is|and|or) (?:an?|it)\b|to (?:hit|succeed)|hex|step|mp|turn|day|week|hour|min)",
    re.I,
)
_DIFFERENTIAL = re.compile(
    r"(?<![\w])([+-][0-9]{1,2}) ?(?:col|diff)|\bdiff\w*:? ([+-]?[0-9]{1,2})", re.I
)
_AGAINST = re.compile(
    r"\b(?:(?:vs|(?-i:v))\b\.?|versus|against|attack\w*|assault\w*|overrun\w*|bombard\w*|barrag\w*|"
    r"fir(?:es?|ing) (?:at|on|upon)|strikes?|gegen|contre|contra)\b|->|→",
    re.IGNORECASE,
)
_MODIFIER = re.compile(r"(?<![0-9+-] )(?<![+-])([+-] ?[0-9])(?![0-9/]|-[0-9]|:[0-9])")
_RESULT = re.compile(
    r"\b(?:[ADB][ERrLe1-4][0-9]?(?:r[0-9])?|(?:[A-Z]{1,3}[0-9]){2,}|[LR][0-9]|E[Xx]|NE|DG|Br|Eng)\b|"
    r"(?i:\b(?:no effect|effect|retreat|elim|disrupt|exchange|step|loss|loses?|miss|hits?\b|kill|"
    r"destroy|dead|dies|reduc|flip|engaged|contact|repuls|nothing|pinned|suppress|surrender))"
)
_LONGEST_RESULT = 80
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"\b(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"\b[0-3]?[0-9](?:st|nd|rd|th)?\b"
_DATE = re.compile(rf"{_MONTH} {_DAY}|{_DAY}(?: of)? {_MONTH}", re.IGNORECASE)
_TURN_WORD = r"(?:turn|gt|tour|runde|turno)"
_NUMBERED = re.compile(rf"\b{_TURN_WORD} ?#?([0-9]{{1,3}})\b", re.IGNORECASE)
_NOT_NOW = re.compile(
    r"\?|\b(?:next|last|previous|end\w*|until|till|since|by|in|from|after|before|during|for|"
    r"will|would|was|were|arriv\w*|due|if|done|over|finish\w*|complete\w*|forgot|skip\w*|no|not|"
    r"on(?! to))\b",
    re.IGNORECASE,
)
_OPENING = re.compile(r"^\W*(?:(?:ok(?:ay)?|so|now|on to|start\w*|begin\w*|of|the|my)\b\W*)*", re.I)
_PHASE = re.compile(r"\b(?:phase|segment|impulse)\b", re.IGNORECASE)
_MOST_WORDS = 7


class Declaration(NamedTuple):
    """A line that announces an attack."""

    odds: str
    modifier: str
    attacking: str
    """The words before “vs” or the like, and ``defending`` those after."""
    verb: str
    defending: str


def _odds_in(text: str, speaks_of_attack: bool) -> tuple[str, int]:
    """Return the odds and where they end. Strengths often come first, as in “39-6, 6-1”."""
    ratios, others = [], []
    for found in _ODDS.finditer(text):
        attack, defense = float(found[1] or found[3]), float(found[2] or found[4])
        is_range = _RANGE_AFTER.match(text, found.end()) or (
            not speaks_of_attack and _RANGE_BEFORE.search(text[: found.start()])
        )
        if attack and defense and not is_range:
            usual = min(attack, defense) == 1 or {attack, defense} == {2, 3}
            if usual and defense <= 6:
                ratios.append((found[0], found.end()))
            elif speaks_of_attack and attack > defense:
                others.append((found[0], found.end()))
    if best := ratios or others:
        return best[-1]
    differential = _DIFFERENTIAL.search(text)
    return (differential[1] or differential[2], differential.end()) if differential else ("", 0)


def read_declaration(text: str) -> Declaration | None:
    """Return the attack that a line announces, if it gives odds or sets units against others."""
    text = text[:1000]
    splits = list(_AGAINST.finditer(text))
    odds, end = _odds_in(text, bool(splits))
    if not odds and not splits:
        return None
    modifier = _MODIFIER.search(text[end:].partition("(")[0]) if odds else None
    split = next((each for each in splits if each[0][0] in "vV"), splits[0] if splits else None)
    before, verb, after = (
        (text[: split.start()], split[0], text[split.end() :]) if split else ("", "", text)
    )
    return Declaration(odds, modifier[1].replace(" ", "") if modifier else "", before, verb, after)


def normalized_odds(text: str) -> str:
    """Return odds in one spelling, so that “3-1” and “3 to 1” are both “3:1”."""
    return re.sub(r"(?<=[0-9])(?:[-:/]|to)", ":", "".join(text.split()).replace("−", "-"))


def read_result(text: str) -> str:
    """Return a line's first sentence that reads like the result of an attack."""
    sentences = re.split(r"(?<=[.!?;])\s+", text[:1000])
    told = (each for each in sentences if _RESULT.search(each) and len(each) <= _LONGEST_RESULT)
    return next(told, "").strip(" .;")


def _headings(text: str) -> list[str]:
    """Return the short sentences of a line that speak of the present."""
    sentences = re.split(r"(?<=[.!?;])\s+|\s+--\s+", text[:1000])
    return [s for s in sentences if len(s.split()) <= _MOST_WORDS and not _NOT_NOW.search(s)]


def read_turn(text: str) -> tuple[int, str] | None:
    """Return the turn that a line announces: its number, or 0, and its date, or nothing."""
    for heading in _headings(text):
        number, date = _NUMBERED.search(heading), _DATE.search(heading)
        if number or (date and re.search(rf"\b{_TURN_WORD}\b", heading, re.IGNORECASE)):
            name = " ".join(word.capitalize() for word in date[0].split()) if date else ""
            return int(number[1]) if number else 0, name
    return None


def day_before(name: str, later: str) -> str:
    """Return the name before two that are days running, such as June 6 for June 7 and June 8."""
    day = re.search(r"\b[0-9]{1,2}\b", name)
    if not day or int(day[0]) < 2 or later != name.replace(day[0], str(int(day[0]) + 1), 1):
        return ""
    return name.replace(day[0], str(int(day[0]) - 1), 1)


def read_phase(text: str) -> str:
    """Return the phase that a line announces, such as “Allied Movement”."""
    for heading in _headings(text):
        for part in re.split(r"[,:]", _NUMBERED.sub("", _DATE.sub("", heading))):
            if _PHASE.search(part):
                name = re.sub(r"(?i)\bphase\b", "", _OPENING.sub("", part)).strip(" .!-*=")
                return " ".join(word.capitalize() for word in name.split())
    return ""
