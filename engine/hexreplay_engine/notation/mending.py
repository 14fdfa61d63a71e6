"""The one-click cures for a line with a problem."""

import re
from contextlib import suppress

from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.names import SeveralUnitsError, candidates
from hexreplay_engine.notation.sheet import Choice
from hexreplay_engine.notation.sorting import Sorter
from hexreplay_engine.problems import UnreadableError, closest

_SUGGESTION = re.compile(r"(?:“([^”]+)” is not .*)?Did you mean “([^”]+)”\?")
_MOST_CHOICES = 24


def choices_for(text: str, error: UnreadableError, sorter: Sorter | None) -> tuple[Choice, ...]:
    if isinstance(error, SeveralUnitsError) and sorter:
        return _units(text, error, sorter)
    if not (match := _SUGGESTION.search(str(error))):
        return ()
    wrong, right = match[1] or "", match[2]
    if len(wrong.split()) > len(right.split()) + 1 or re.search(r"\d\d", wrong):
        wrong = closest(right, re.findall(r"[^\W\d]+", text)) or ""
    found = re.search(re.escape(wrong), text, re.I) if wrong else None
    return (Choice(right, text[: found.start()] + right + text[found.end() :]),) if found else ()


def _units(text: str, error: SeveralUnitsError, sorter: Sorter) -> tuple[Choice, ...]:
    """Finds the place in the line where an id would join the name that is in doubt."""
    probe = error.units[0].id
    wanted = o.Name(error.name.hex, (probe, *error.name.words))
    for word in list(re.finditer(r"(?<![\w./-])[\w\"]", text))[:60]:
        before, after = text[: word.start()], text[word.start() :]
        with suppress(UnreadableError):
            read = sorter.read(re.split(r"[{#]", f"{before}{probe} {after}")[0].strip())
            if any(wanted in o.names_in(order) for _, order in read.orders):
                return tuple(
                    Choice(candidates([unit]), f"{before}{unit.id} {after}")
                    for unit in error.units[:_MOST_CHOICES]
                )
    return ()
