"""Searches what was said in one game: its logs' comments, and its notes."""

from typing import NamedTuple

from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.projections.placed_notes import place_notes
from hexreplay.projections.search_text import tokenize
from hexreplay.store.notebooks import Notebook


class Remark(NamedTuple):
    step: int
    author: str
    text: str
    is_note: bool = False


@projection
def _said(view: InterpretedLine) -> list[Remark]:
    return [
        Remark(number, event.author, event.text)
        for number in filter(view.undo_history.stands, range(view.last + 1))
        for event in view.comments(number)
    ]


def search_talk(view: InterpretedLine, notebook: Notebook, query: str = "") -> list[Remark]:
    """Return, in order, the remarks that have a word beginning with each word of a query."""
    remarks, placed = list(_said(view)), place_notes(view, notebook)
    remarks += (Remark(step, note.author, note.text, True) for note, step, _ in placed if note.text)
    wanted = [f" {word}" for word in tokenize(query)]

    def matches(remark: Remark) -> bool:
        words = " ".join(["", *tokenize(f"{remark.author} {remark.text}")])
        return all(each in words for each in wanted)

    return sorted(filter(matches, remarks) if wanted else remarks, key=lambda each: each.step)
