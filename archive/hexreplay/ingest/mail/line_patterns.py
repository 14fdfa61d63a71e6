"""What a line of mail shows before any title is known: whether it is an order, and which."""

import re
from functools import cache, lru_cache

from hexreplay import resources
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.hexes import LABEL
from hexreplay_engine.notation.lexicon import Lexicon
from hexreplay_engine.notation.lines import plain_punctuation
from hexreplay_engine.notation.order_detection import OrderDetector, looks_like_order
from hexreplay_engine.titledata.scenarios import CUSTOM
from hexreplay_engine.titles.registry import rulebook_of

_HEX = rf"(?<![\d:+(]){LABEL}(?![\d:])"
_LINK = r"\s*(?:[-–—]*>|[-–—→]|to)\s*"
_BULLET = r"(?:[-*•]\s*|\d\d?[.)]\s+)?"
_UNIT = r"(?:(?:\d\d?(?:[-/]\d\d?){2,4}|[a-z]+(?:-[a-z]+)+-\d+)\s+)?"
_PATH = rf"{_UNIT}{_HEX}(?:{_LINK}{_HEX})+"
_VERSUS = r"\b(?:vs?\b\.?|against|attacks?)"
_ATTACK = re.compile(rf"(?i)\d.{{0,80}}{_VERSUS}\s*.{{0,40}}?\d{{3,4}}|^\W*(?:suppress|blast) \d")
_ROLL = re.compile(r"(?i)(?<!sam )\b(?:roll(?:ed|s)?(?: a)?|dr|die)\W{0,3}(\d\d?(?:\+\d\d?)*)\b")
_TURN = re.compile(r"(?i)\W*(?:game[- ]?turn|turn|gt)\s*(\d{1,3}|one\b)(.{0,60})$")
_PHASE = re.compile(r"(?i)\b(?:movement|combat|special weapons)\b")
_SURE = re.compile(
    rf"(?i){_BULLET}(?:(?:retreat|advance|displace|enter|exit)\s+{_PATH}|eliminate\s+{_HEX}$"
    rf"|place\s+\w+\s+\d\d?-\d.*{_HEX}$|\d\d?(?:[-/]\d\d?){{2,4}}\s+{_PATH})"
)
_LIKELY = re.compile(rf"(?i){_BULLET}(?:{_PATH}|{_HEX}(?:,\s*{_HEX})*\s*{_VERSUS}\s*{_HEX})\.?$")
_POINTS = re.compile(r"(?i)vp \w+ [-+]?\d")
_FIELD = re.compile(r"(?i)\W*(title|scenario|map|pack|machine|options|result)\s*:\s*(\S.{0,80})")
_CONTACT = re.compile(
    r"(?i)^\W*(?:tel|(?:tele)?phone|fax|mob(?:ile)?|cell|office|home|[tmfp])\b"
    r"\W*[+(]?\d[\d ().-]{6}"
    r"|\+\d\d?[ (-]+\d|\(\d{3,5}\)|\b\d{3}[-. ]\d{3}[-. ]\d{4}\b|\d{5}|https?:|www\."
)
_TELEPHONE = re.compile(
    r"(?i)(?:[☎📞📱✆]\W*|(?:tel|(?:tele)?phone|fax|mob(?:ile)?|cell)\b\W*|\+(?=\d{1,3}[ (-])"
    r"|\(\d{3,5}\) ?)\d[\d ().-]{6,20}|\d{3}[-. ]\d{3}[-. ]\d{4}"
)
LONGEST = 400
"""No more of a line is looked at, which keeps every search here quick."""


@cache
def _detectors() -> list[OrderDetector]:
    """One for each title that hexreplay comes with, and one for what all titles share."""
    library = resources.shipped_library()
    settings = (library.setup(Header(title, CUSTOM)) for title in library.title_ids())
    lexicons = (Lexicon(each, rulebook_of(each.title).vocabulary) for each in settings)
    return [OrderDetector(Lexicon()), *map(OrderDetector, lexicons)]


@lru_cache(maxsize=16384)
def is_order(line: str) -> bool:
    """Return whether a line in a game's mail may be meant as an order, readable or not."""
    line = line[:LONGEST]
    if not re.search(r"\d", line) and line.count(" ") > 6:
        return bool(field(line)[0])
    if field(line)[0] or weight(line) or _POINTS.match(line) or looks_like_order(line):
        return True
    words = plain_punctuation(line).partition("{")[0].strip()
    # A title's own words can make an order only of a line that is terse.
    detectors = _detectors() if line.count(" ") < 9 else _detectors()[:1]
    return any(detector.likeness(words) for detector in detectors)


def is_plain_order(line: str) -> bool:
    """Return whether a line is an order even in mail that may be about anything."""
    return looks_like_order(line[:LONGEST]) and not is_contact(line)


def is_contact(line: str) -> bool:
    """Return whether a line has a telephone number or a postal code, which are like moves."""
    return bool(_CONTACT.search(line[:LONGEST])) and not weight(line)


def is_telephone(line: str) -> bool:
    """Return whether a line is only a telephone number, which is marked as one."""
    return bool(_TELEPHONE.fullmatch(line[:LONGEST]))


def weight(line: str) -> int:
    """Return how surely only a game would have this line: 0, 1 (perhaps years or hours) or 3."""
    line = line.strip()[:LONGEST]
    if not re.search(r"\d", line):
        return 0
    turn = _TURN.match(line)
    if _SURE.match(line) or (turn and _PHASE.search(turn[2])) or (is_attack(line) and rolls(line)):
        return 3
    return 1 if _LIKELY.match(line) else 0


def is_attack(line: str) -> bool:
    return bool(_ATTACK.search(line[:LONGEST]))


def rolls(line: str) -> list[str]:
    """Return the line's rolls for the result of an attack."""
    return _ROLL.findall(line[:LONGEST])


def turn_of(line: str) -> int:
    """Return the turn that a heading names, or 0."""
    turn = _TURN.match(line[:LONGEST])
    if not turn or not (_PHASE.search(turn[2]) or len(turn[2].split()) < 2):
        return 0
    return int(turn[1]) if turn[1].isdecimal() else 1


def is_heading(line: str) -> bool:
    return bool(turn_of(line) or (len(line) < 40 and _PHASE.search(line) and is_order(line)))


def field(line: str) -> tuple[str, str]:
    """Return the name and value of a Result line, or of a header line that play depends on."""
    found = _FIELD.match(line[:LONGEST])
    return (found[1].lower(), found[2].strip()) if found else ("", "")
