"""Which of a game's lines only its editors may know of."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from hexreplay.store.line_records import LineLabelled, StepCorrected
from hexreplay.store.records import LineOpened
from hexreplay_engine.model.game import LineId


def hidden_lines(history: Iterable[Any]) -> frozenset[LineId]:
    """Return the hidden variations, and every line that would give one away.

    Those are the lines that branch from it, and the copy that a correction left behind.
    """
    opened: list[LineId] = []
    labels: dict[LineId, bool] = {}
    revealing: defaultdict[LineId | None, list[LineId]] = defaultdict(list)
    for record in history:
        match record:
            case LineOpened():
                opened.append(record.line)
                revealing[record.parent].append(record.line)
            case LineLabelled():
                labels[record.line] = record.hidden
            case StepCorrected():
                # A correction opens one copy of each variation that it carries, in their order.
                for original, copy in zip(reversed(record.carried), reversed(opened), strict=False):
                    revealing[copy].append(original)
    found = {line for line, hidden in labels.items() if hidden}
    waiting = list(found)
    while waiting:
        new = set(revealing[waiting.pop()]) - found
        found |= new
        waiting += new
    return frozenset(found)


def line_of(step_id: str) -> str:
    """Return the id of the line that holds a step."""
    return step_id.rpartition("-")[0]
