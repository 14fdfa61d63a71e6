"""A clean log, rewritten in the ways that people type."""

import re
import textwrap
from itertools import count, cycle

HEX = r"\b\d{4}\b"
LINK = r"(?<=\d{4})-(?=\d{4})"
NUMBERS = """
    Zero One Two Three Four Five Six Seven Eight Nine Ten
    Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty
""".split()  # noqa: SIM905
CHATTER = (
    "Sorry for the delay, it has been a busy week.",
    "I think 1811 is going to be a problem for you.",
    "Note: the kids have the dining table on Sunday (again).",
    "Your artillery at 1406 worries me. Nice attack on 1912, by the way!",
    "Turn 3 was a disaster, and the retreat from 1711 looks worse.",
    "Result of all this is anybody's guess.",
)


def each_order(change):
    def style(log):
        header, _, body = log.partition("\n\n")
        lines = (
            change(line) if line and line[0] not in "#{" else line for line in body.split("\n")
        )
        return header + "\n\n" + "\n".join(lines)

    return style


def swap(pattern, replacement):
    return each_order(lambda line: re.sub(pattern, replacement, line))


def numbered(form):
    numbers = count()
    return each_order(lambda line: f"{form.format(next(numbers) % 40 + 1)} {line}")


def wrapped(width):
    def wrap(line):
        spaced = re.sub(LINK, " - ", line)
        return textwrap.fill(spaced, width, break_on_hyphens=False, break_long_words=False)

    return each_order(wrap)


def chatty(log):
    remarks = cycle(CHATTER)
    return swap(r"^Turn .*", lambda match: f"{next(remarks)}\n{match[0]}\n{next(remarks)}")(log)


def other_side_names(log):
    return swap(r"\bSoviet\b", "Russian")(swap(r"\bEgyptian\b", "Arab")(log))


def all_of(*styles):
    def style(log):
        for each in styles:
            log = each(log)
        return log

    return style


SAME_STEPS = {
    "greater-than": swap(LINK, ">"),
    "arrows": swap(LINK, " → "),
    "en dashes": swap(LINK, " – "),
    "to": swap(LINK, " to "),
    "commas": swap(LINK, ", "),
    "spaces": swap(LINK, " "),
    "v.": all_of(swap(" vs ", " v. "), swap(r"; roll (\d)", r"; DR \1")),
    "against": all_of(swap(" vs ", " against "), swap(r"; roll (\d)", r", die: \1")),
    "attacks": all_of(swap(" vs ", " attacks "), swap(r"; roll (\d)", r" - rolled a \1")),
    "no semicolons": swap(";", ""),
    "commas for semicolons": swap(";", ","),
    "and": swap(r"(?<=\d), (?=\d)", " and "),
    "GT3": all_of(swap(r"^Turn (\d+)", r"GT\1"), other_side_names),
    "Game-Turn Three": swap(
        r"^Turn (\d+) (.*)", lambda m: f"=== Game-Turn {NUMBERS[int(m[1])]}: {m[2]} ==="
    ),
    "bullets": numbered("-"),
    "stars": numbered("•"),
    "numbers": numbered("{}."),
    "brackets": numbered("{})"),
    "no zeros": swap(r"\b0(\d{3})\b", r"\1"),
    "verbs after": swap(r"^(retreat|advance) (\d{4})-", r"\2 \1s to "),
    "wrapped at 72": wrapped(72),
    "wrapped at 30": wrapped(30),
    "wrapped after a dash": each_order(lambda line: re.sub(r"((?:\d{4}-){5})", "\\1\n", line)),
    "chatty": chatty,
    "titled": lambda log: "Our third game, at last\n=======================\n\n" + log,
    "everything": all_of(
        swap(LINK, " > "),
        swap(" vs ", " Against "),
        swap(r"; roll (\d)", r", I rolled a \1"),
        swap(r"\b0(\d{3})\b", r"\1"),
        other_side_names,
        chatty,
        swap(r"^Turn (\d+) (?!was)", r"GT \1, "),
        numbered("*"),
        str.lower,
    ),
}
"""Styles that keep one order to a step."""

MORE_STEPS = {
    "roll and result below": all_of(
        swap(r"( vs .*); roll (\d); (\w\w)$", r"\1\nDie roll: \2\nResult: \3"),
    ),
    "roll with result below": swap(r"( vs .*); roll (\d); (\w\w)$", r"\1\n  rolled a \2 = \3"),
}
