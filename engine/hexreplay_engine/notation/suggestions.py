"""Suggests rewritings of a line with a problem, for the user to take with one click."""

import re
from contextlib import suppress

from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.numbered_log import QuestionError, Suggestion
from hexreplay_engine.notation.unit_lookup import SeveralUnitsError, describe_units
from hexreplay_engine.problems import UnreadableError, closest

_SUGGESTION = re.compile(r"(?:“([^”]+)” is not .*)?Did you mean “([^”]+)”\?")
_MOST_CHOICES = 24


def suggestions_for(
    text: str, error: UnreadableError, classifier: LineClassifier | None
) -> tuple[Suggestion, ...]:
    """Return the ways to rewrite a line that would cure its error."""
    if isinstance(error, QuestionError):
        return error.choices
    if isinstance(error, SeveralUnitsError) and classifier:
        return _units(text, error, classifier)
    if not (match := _SUGGESTION.search(str(error))):
        return ()
    wrong, right = match[1] or "", match[2]
    if len(wrong.split()) > len(right.split()) + 1 or re.search(r"\d\d", wrong):
        wrong = closest(right, re.findall(r"[^\W\d]+", text)) or ""
    found = re.search(re.escape(wrong), text, re.I) if wrong else None
    return (
        (Suggestion(right, text[: found.start()] + right + text[found.end() :]),) if found else ()
    )


def _units(
    text: str, error: SeveralUnitsError, classifier: LineClassifier
) -> tuple[Suggestion, ...]:
    """Finds the place in the line where an id would join the name that is in doubt."""
    probe = error.units[0].id
    wanted = o.UnitName(error.name.hex, (probe, *error.name.words))
    for word in list(re.finditer(r"(?<![\w./-])[\w\"]", text))[:60]:
        before, after = text[: word.start()], text[word.start() :]
        with suppress(UnreadableError):
            read = classifier.read(re.split(r"[{#]", f"{before}{probe} {after}")[0].strip())
            if any(wanted in o.names_in(order) for _, order in read.orders):
                return tuple(
                    Suggestion(describe_units([unit]), f"{before}{unit.id} {after}")
                    for unit in error.units[:_MOST_CHOICES]
                )
    return ()
