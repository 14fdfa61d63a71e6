"""Compares two versions of an article, and merges two edits of one: by line, then by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from hexreplay.store.records import ArticleRevised

MOST_WORDS = 5000
"""A longer passage that both have changed is a clash as a whole."""


class MergeConflict(NamedTuple):
    """A passage that both have changed."""

    mine: str
    theirs: str


class _Edit(NamedTuple):
    start: int
    end: int
    side: int
    pieces: Sequence[str]


def _edits(base: Sequence[str], changed: Sequence[str], side: int) -> Iterator[_Edit]:
    for kind, start, end, to, until in SequenceMatcher(None, base, changed).get_opcodes():
        if kind != "equal":
            yield _Edit(start, end, side, changed[to:until])


def _applied(base: Sequence[str], start: int, end: int, edits: Sequence[_Edit]) -> str:
    pieces: list[str] = []
    for edit in edits:
        pieces += [*base[start : edit.start], *edit.pieces]
        start = edit.end
    return "".join((*pieces, *base[start:end]))


def _regions(
    base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]
) -> Iterator[tuple[str, str, str]]:
    """Cut the three texts so that edits which overlap, or insert at one place, are together."""
    edits = sorted((*_edits(base, mine, 0), *_edits(base, theirs, 1)))
    done = at = 0
    while at < len(edits):
        group, (start, end) = [edits[at]], edits[at][:2]
        while (at := at + 1) < len(edits) and (edits[at].start < end or edits[at].end == end):
            group.append(edits[at])
            end = max(end, edits[at].end)
        same = "".join(base[done:start])
        yield same, same, same
        ours, others = ([each for each in group if each.side == side] for side in (0, 1))
        was = "".join(base[start:end])
        yield was, _applied(base, start, end, ours), _applied(base, start, end, others)
        done = end
    rest = "".join(base[done:])
    yield rest, rest, rest


def merge_value(base: str, mine: str, theirs: str) -> str | MergeConflict:
    """Return whichever side has changed, or a clash if both have."""
    if mine in (base, theirs):
        return theirs
    return mine if theirs == base else MergeConflict(mine, theirs)


def _by_words(*texts: str) -> str | MergeConflict:
    words = [re.findall(r"\s+|\S+", text) for text in texts]
    if max(map(len, words)) <= 2 * MOST_WORDS:
        pieces = [merge_value(*region) for region in _regions(*words)]
        if all(isinstance(each, str) for each in pieces):
            return "".join(map(str, pieces))
    return MergeConflict(*texts[1:])


def merge_text(base: str, mine: str, theirs: str) -> list[str | MergeConflict]:
    """Return the merged text in pieces. A clash has both wordings of its whole lines."""
    if isinstance(whole := merge_value(base, mine, theirs), str):
        return [whole]
    lines = (re.findall(r".*\n", text.rstrip() + "\n") for text in (base, mine, theirs))
    pieces = [
        piece if isinstance(piece := merge_value(*region), str) else _by_words(*region)
        for region in _regions(*lines)
        if any(region)
    ]
    if not mine.endswith("\n"):  # That last line's end was put there only to compare it.
        last = pieces.pop()
        pieces.append(
            last.rstrip() if isinstance(last, str) else MergeConflict(*map(str.rstrip, last))
        )
    return pieces


class DiffLine(NamedTuple):
    kind: Literal["removed", "added"]
    text: str


def _lines(version: ArticleRevised | None) -> list[str]:
    if not version:
        return []
    head = (f"Title: {version.title}", version.author and f"By {version.author}")
    return [line for line in (*head, *version.text.split("\n")) if line.strip()]


def diff_revisions(before: ArticleRevised | None, after: ArticleRevised) -> Iterator[DiffLine]:
    old, new = _lines(before), _lines(after)
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            yield from (DiffLine("removed", line) for line in old[start:end])
            yield from (DiffLine("added", line) for line in new[new_start:new_end])
