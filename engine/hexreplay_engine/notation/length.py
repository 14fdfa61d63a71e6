"""Counts a log's steps by the look of its lines. Reading them is exact, but takes minutes."""

import re
from collections.abc import Iterator
from itertools import islice

from hexreplay_engine import limits
from hexreplay_engine.notation.log_text import LogLine, LogSection, LogText
from hexreplay_engine.problems import Problem

_QUOTED_OR_REMARK = re.compile(r'\\.|"[^"]*"|^#.*|\s#\s.*')
_STEP = re.compile(
    r"""(?!
        (?:place|terrain)\b | \w+:  # The set-up and the header.
        | (?:fpf|sam|air|barrage|roll|[a-z]\d)\b(?!.*(?:\bvs\b|""))  # More of an attack.
        | (?:\S+\s+){4}.*[.!?]$ | .*[-,;]$  # A sentence, or a line that runs on.
    )
    (?:.*\d | \w+(?:\ \w+)?\ (?:movement|combat)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def too_many_steps(log_text: LogText) -> Problem | None:
    """Return a problem at the first step past the limit, if there is one."""
    if sum(len(section.lines) for section in log_text) <= limits.STEPS.most:
        return None
    steps = ((section, line) for section in log_text for line in _steps(section))
    for section, line in islice(steps, limits.STEPS.most, None):
        return Problem(section.file, line.line, f"This is past the limit of {limits.STEPS.name}.")
    return None


def _steps(section: LogSection) -> Iterator[LogLine]:
    in_comment = False
    for line in section.lines:
        if line.role != "own":
            continue
        if in_comment:
            in_comment = line.text.rfind("{") >= line.text.replace("\\}", "  ").rfind("}")
            continue
        text = _QUOTED_OR_REMARK.sub(_blanked, line.text.strip())
        in_comment = text.rfind("{") > text.rfind("}")
        if _STEP.match(text.partition("{")[0].rstrip()):
            yield line


def _blanked(found: re.Match[str]) -> str:
    return '""' if found[0].startswith('"') else ""
