"""How two versions of an article differ, line by line, for its history."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from hexreplay.store.article_records import ArticleRevised


class Difference(NamedTuple):
    kind: Literal["removed", "added"]
    text: str


def _lines(version: ArticleRevised | None) -> list[str]:
    if not version:
        return []
    head = (f"Title: {version.title}", version.author and f"By {version.author}")
    return [line for line in (*head, *version.text.split("\n")) if line.strip()]


def differences(before: ArticleRevised | None, after: ArticleRevised) -> Iterator[Difference]:
    old, new = _lines(before), _lines(after)
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            yield from (Difference("removed", line) for line in old[start:end])
            yield from (Difference("added", line) for line in new[new_start:new_end])
