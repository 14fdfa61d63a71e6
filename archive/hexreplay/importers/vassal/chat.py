"""Lines of VASSAL's chat window: what players typed, dice, and the module's own reports."""

import html
import re

from hexreplay_engine.model import events as ev

_TYPED = re.compile(r"<([^<>]{1,100})> - (.*)", re.DOTALL)
_DICE = re.compile(
    r"\*\*\* (?:\((?P<vasl>[^()]{1,100})\)|(?P<name>.{1,100}?) =) "
    r"(?P<dice>\d{1,6}(?:, ?\d{1,6}){0,99}) \*\*\*\s*(?:<(?P<by>[^<>]{1,100})>)?"
)
_TAG = re.compile(r"</?([a-z][a-z0-9]{0,9})(?:\s[^<>]*)?/?>", re.IGNORECASE)


def _without_markup(line: str) -> str:
    """Old logs put names in angle brackets too, so a tag counts only if the line closes it."""
    tags = {"br", "img", *re.findall(r"</([a-z][a-z0-9]*)>", line.lower())}
    return html.unescape(_TAG.sub(lambda tag: "" if tag[1].lower() in tags else tag[0], line))


def read_chat(line: str) -> ev.Event | None:
    if typed := _TYPED.match(line):
        return ev.Said(typed[2].strip(), typed[1])
    text = _without_markup(line)
    if typed := _TYPED.match(text):
        return ev.Said(typed[2].strip(), typed[1])
    if rolled := _DICE.match(text):
        dice = tuple(int(die) for die in rolled["dice"].split(","))
        purpose, by = rolled["vasl"] or rolled["name"], rolled["by"] or ""
        return ev.Rolled(sum(dice), "vassal", dice if len(dice) > 1 else (), purpose, by)
    # A report is wrapped in stars, and may begin with a colour code.
    report = re.sub(r"^\*+ ?[|!?~`](?=\S)", "", text).strip("* \t\n")
    return ev.Said(report, report=True) if report else None
