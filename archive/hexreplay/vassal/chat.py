"""Lines of VASSAL's chat window: what players typed, dice, and the module's own reports."""

import html
import re

from hexreplay_engine.model import events as ev

_TYPED = re.compile(r"<([^<>]{1,100})> - (.*)", re.DOTALL)
_DICE = re.compile(
    r"\*\*\* (?:\((?P<vasl>[^()]{1,100})\)|(?P<name>.{1,100}?) =) "
    r"(?P<dice>-?[0-9]{1,6}(?:, ?-?[0-9]{1,6}){0,99}) \*\*\*\s*(?:<(?P<by>[^<>]{1,100})>)?"
)
_TAG = re.compile(r"</?([a-z][a-z0-9]{0,9})(?:\s[^<>]*)?/?>", re.IGNORECASE)


# VASSAL's word for an undo, in each language that it has been translated into.
_UNDONE = re.compile(
    r"(?:UNDO|Annulation|DESHACER|ANNULLA|ONGEDAAN MAKEN|FORTRYD|WSTECZ|巻き戻し|撤销)"
    r" ?[:：] ?(.*)",
    re.DOTALL | re.IGNORECASE,
)
_MOST_BLANKS = 5


def _without_markup(line: str) -> str:
    """Strip HTML. Old logs put names in angle brackets, so a tag counts only if it is closed."""
    tags = {"br", "img", *re.findall(r"</([a-z][a-z0-9]*)>", line.lower())}
    return html.unescape(_TAG.sub(lambda tag: "" if tag[1].lower() in tags else tag[0], line))


def read_chat(line: str) -> ev.Event | None:
    """Parse a line of chat as a remark, a roll or a report. None if it is blank."""
    if typed := _TYPED.match(line):
        return ev.Said(typed[2].strip(), typed[1])
    text = _without_markup(line)
    if typed := _TYPED.match(text):
        return ev.Said(typed[2].strip(), typed[1])
    if rolled := _DICE.match(text):
        dice = tuple(int(die) for die in rolled["dice"].split(","))
        purpose, by = rolled["vasl"] or rolled["name"], rolled["by"] or ""
        return ev.Rolled(sum(dice), "vassal", dice if len(dice) > 1 else (), purpose, by)
    return ev.Said(report, report=True) if (report := _unwrapped(text)) else None


def _unwrapped(report: str) -> str:
    """Strip the stars that wrap a report, and any colour code."""
    return re.sub(r"^\*+ ?[|!?~`](?=\S)", "", report).strip("* \t\n")


def undone_chat(event: ev.Event) -> ev.Event | None:
    """Return the line of chat that a report repeats, if it is the report of an undo."""
    found = isinstance(event, ev.Said) and event.report and _UNDONE.match(event.text)
    return read_chat(found[1]) if found else None


def report_pattern(template: str, **patterns: str) -> re.Pattern[str] | None:
    """Compile a module's report format to a pattern. The player's name is the group ``player``."""
    parts = _unwrapped(_without_markup(f"*{template}")).split("$")
    if template.startswith("{") or not "".join(parts) or len(parts) % 2 == 0:
        return None
    named, blanks = set(), 0
    for at, part in enumerate(parts):
        group = "player" if part.lower() in ("playername", "playerid") else part
        if at % 2 == 0:
            parts[at] = re.escape(part)
        elif group in named or not (group == "player" or group in patterns):
            parts[at], blanks = ".*?", blanks + 1
        else:
            parts[at] = f"(?P<{group}>{patterns.get(group, '.*?')})"
            named.add(group)
    # Each blank multiplies the work of a match that fails, so long reports are not tried.
    fits = blanks <= _MOST_BLANKS
    return re.compile(rf"(?=.{{0,{600 // (blanks + 1)}}}$){''.join(parts)}") if fits else None
