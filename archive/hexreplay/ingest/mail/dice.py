"""Reads the rolls in a dice server's message."""

import re
from collections.abc import Iterator, Sequence

from hexreplay.ingest.mail import line_patterns
from hexreplay.ingest.mail.layout import MailLine
from hexreplay_engine.notation.log_text import LogLine

_SERVER = re.compile(
    r"\b(?:dice\w*|\w*dieroll\w*|die roll\w*|roller|rolls?|acts|warhorsesim|triplea\w*|irony"
    r"|pbegames|hamete|securedice|random org)\b"
)
_ROBOT = re.compile(r"\b(?:no ?reply|server|robot|daemon)\b")
_ABOUT_DICE = re.compile(r"(?i)\b(?:dice|die|rolls?)\b")
_NUMBERS = r"[\[(]?(?P<dice>\d\d?(?:(?:\s*[,+]\s*|\s+)\d\d?)*)[\])]?"
_TOTAL = r"(?:[\s,]*(?:=|\(?(?:total|sum)\W{0,3})\s*\(?\d{1,3}\)?)?\.?$"
_SIZE = r"\d{0,2}d\d{1,3}"
_NUMBERED = re.compile(
    rf"(?i)(?:roll|die|dice|throw|result)\s*#?\d\d?(?:\s*\(?{_SIZE}\)?)?\s*[:=]\s*"
    rf"(?:{_SIZE}\s*[:=]\s*)?{_NUMBERS}{_TOTAL}"
)
_LISTED = re.compile(
    rf"(?i)(?:\b{_SIZE}\)?(?:\+0)?\s*(?:[:=→]|-?>)|\b(?:results?|rolls?|dice|die|numbers)"
    rf"(?: are| is| were| was)?\s*[:=]|\b(?:rolled|and got)(?: an?)?:?)\s*{_NUMBERS}{_TOTAL}"
)
_BARE = re.compile(rf"(?i){_NUMBERS}{_TOTAL}")
_ANNOUNCES = re.compile(rf"(?i)\d-sided di|\b{_SIZE}\b|\b(?:results?|rolls?|dice)\b.{{0,30}}:$")
_NOT_ROLLS = re.compile(
    r"(?i)\b(?:number of|no\. of|sides|how many|total|sum|modifier)\b[^=:]*[:=]"
)
_DESCRIPTION = re.compile(
    r"(?i)(?:description|comments?|message(?: from [^:]{1,80})?|notes?|reason|purpose)\s*:\s*"
)


_BRACKETED = re.compile(r"\s*\[\s*(\d\d?(?:\s*[,+]\s*\d\d?)*)\s*\]\s*$")
_MECHANICAL = re.compile(
    r"(?i)\b(?:dice (?:server|roller)|die roller|automatically|do not reply|rolls? (?:was|were) "
    r"requested|requested by)\b"
)


def sounds_like_server(lines: Sequence[str], to_both: bool) -> bool:
    """Return whether a message, whoever sent it, words its rolls as only a dice server does."""
    if to_both and any(map(_bracketed, lines)):
        return True
    own = [line for line in lines if not line.startswith(">")]
    says = any(map(_MECHANICAL.search, own)) or (to_both and any(map(_ANNOUNCES.search, lines)))
    return says and bool(rolls_in(lines)) and not any(map(line_patterns.weight, own))


def _bracketed(line: str) -> re.Match[str] | None:
    """Return the roll that a server has written after an attack."""
    return _BRACKETED.search(line) if "]" in line and line_patterns.is_attack(line) else None


def may_be_server(sender: str, subject: str = "") -> bool:
    """Return whether a sender's name or address is like a dice server's."""
    robot = _ROBOT.search(sender.lower()) and _ABOUT_DICE.search(subject)
    return bool(_SERVER.search(sender.lower()) or robot)


def has_other_dice(text: str) -> bool:
    """Return whether the dice are not six-sided, as those of some other game."""
    sizes = re.findall(r"(?i)\b\d{0,2}d(\d{1,3}) ?[:=→]|\b\d\d?d(\d{1,3})\b|\b(\d+)-sided", text)
    return bool(sizes) and "6" not in map("".join, sizes)


def rolls_in(lines: Sequence[str]) -> dict[int, list[str]]:
    """Return the rolls on each line that has any, in the notation, by the line's index."""
    found, announced = {}, False
    for at, line in enumerate(text.strip()[: line_patterns.LONGEST] for text in lines):
        if not line:
            continue
        if line.startswith(">"):  # What a reply quotes may announce its rolls, but holds none.
            announced |= bool(_ANNOUNCES.search(line))
            continue
        if after_attack := _bracketed(line):
            found[at] = ["roll " + "+".join(re.findall(r"\d+", after_attack[1]))]
            continue
        numbered = _NUMBERED.match(line)
        match = numbered or _LISTED.search(line) or (_BARE.match(line) if announced else None)
        if match and not (
            _NOT_ROLLS.search(line[: match.start("dice")]) or _DESCRIPTION.match(line)
        ):
            dice = [die for die in re.findall(r"\d+", match["dice"]) if int(die)]
            together = numbered or "+" in match["dice"]
            word = "SAM roll" if re.search(r"\bSAM\b", line) else "roll"
            found[at] = [
                f"{word} {roll}" for roll in (["+".join(dice)] if together else dice) if roll
            ]
        elif not _BARE.match(line):
            announced = bool(_ANNOUNCES.search(line)) or (announced and not re.search(r"\w", line))
    if not found and len(lines) < 10:  # A server may send nothing but the numbers.
        bare = {at: _BARE.fullmatch(line.strip()) for at, line in enumerate(lines)}
        dice_of = {at: re.findall(r"\d+", each["dice"]) for at, each in bare.items() if each}
        found = {at: [f"roll {die}" for die in dice] for at, dice in dice_of.items()}
    return found


def description(line: str) -> str:
    """Return what the player told the server, without the server's label for it."""
    label = _DESCRIPTION.match(line)
    return line[label.end() :] if label else line


def marked(lines: Sequence[MailLine]) -> list[str]:
    """Return some lines' texts, with ``>`` before whatever they quote, however it was quoted."""
    least = min((line.level for line in lines), default=0)
    return [f"> {line.text}" if line.level > least else line.text for line in lines]


def written(lines: Sequence[MailLine]) -> Iterator[LogLine]:
    """Yield a server's message as lines of a log: its rolls, and the rest set aside."""
    rolls = rolls_in(marked(lines))
    for at, line in enumerate(lines):
        if rolls.get(at) and _bracketed(line.text):
            yield LogLine(line.number, _BRACKETED.sub("", line.text), "aside")
        for count, roll in enumerate(rolls.get(at, ())):
            yield LogLine(line.number, roll, "dice", "" if count else line.shown)
        if not rolls.get(at):
            yield LogLine(line.number, line.shown, "aside")
