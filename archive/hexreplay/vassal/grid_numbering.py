"""Works out how a whole hex grid is labelled from the labels of a few of its hexes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from hexreplay_engine.problems import UnreadableError, quoted

Known = tuple[tuple[int, int], str]

_LONGEST_LABEL = 20
_PART = re.compile(r"-?(?:[0-9]+|([A-Z])\1*)")
_SEPARATED = re.compile(r"(-?[0-9A-Z]+)([^0-9A-Z]{1,3}?)(-?[0-9A-Z]+)")
# Odd amounts, so that the advice holds whichever number turns out to be the column.
_ADVICE = "two hexes that differ in both numbers by different odd amounts, such as 0101 and 0407"


class Axis(NamedTuple):
    """How a grid's columns, or its rows, are counted and written."""

    direction: int
    offset: int
    letters: bool

    def text(self, index: int, digits: int) -> str:
        value = self.direction * index + self.offset
        repeats, letter = divmod(abs(value), 26)
        if self.letters:
            text = chr(ord("A") + letter) * min(repeats + 1, _LONGEST_LABEL)
        else:
            text = str(abs(value)).zfill(digits)
        return f"-{text}" if value < 0 else text


@dataclass(frozen=True)
class DeducedNumbering:
    """A rule that labels every hex of a grid."""

    columns: Axis
    rows: Axis
    staggered: bool
    """Whether a hex in an odd raw column shares its row with the neighbours below it."""
    column_first: bool
    separator: str
    digits: tuple[int, int] = (1, 1)
    """What the column and the row are padded to."""

    def label(self, column: int, row: int) -> str:
        across = self.columns.text(column, self.digits[0])
        down = self.rows.text(row + self.staggered * (column % 2), self.digits[1])
        return self.separator.join((across, down) if self.column_first else (down, across))


def deduce_numbering(known: Sequence[Known], strict: bool) -> DeducedNumbering:
    """Return the one numbering that fits all of the known hexes if strict, or else most."""
    hexes = list(dict.fromkeys((cell, label.strip().upper()) for cell, label in known))
    support: defaultdict[DeducedNumbering, list[Known]] = defaultdict(list)
    zones = set()
    witnesses = 0
    for cell, label in hexes:
        if numberings := list(_numberings(cell, label)):
            witnesses += 1
        elif strict:
            raise UnreadableError(
                f"{quoted(label)} is not a hex label like 1811, 25.15 or G7, so name {_ADVICE}."
            )
        else:
            zones.add(label)  # A zone counts once, however many hexes it covers.
        for numbering in numberings:
            support[numbering].append((cell, label))
    needed = witnesses if strict else (witnesses + len(zones)) // 2 + 1
    padded = [_padded(each, fitting) for each, fitting in support.items() if len(fitting) >= needed]
    most = max((count for count, _ in padded), default=0)
    if hexes and most < needed:
        hint = "those hexes, so check them or" if strict else "most of the log's move reports, so"
        raise UnreadableError(f"No way of numbering the map fits {hint} name {_ADVICE}.")
    best = [numbering for count, numbering in padded if count == most]
    if len(best) != 1:
        source = "Those hexes" if strict else "The log's move reports"
        raise UnreadableError(f"{source} do not settle how the map is numbered, so name {_ADVICE}.")
    return best[0]


def parse_move_report(report: str) -> tuple[str, str] | None:
    """Return where a move report says that its pieces came from and went to."""
    before, _, end = report.replace(" → ", " -> ").rpartition(" -> ")
    _, moves, start = before.rpartition(" moves ")
    return (start.strip(), end.strip()) if moves and start.strip() and end.strip() else None


def _readings(label: str) -> list[tuple[str, str, str]]:
    """Each way to cut a label into a part, a separator and a part."""
    if len(label) > _LONGEST_LABEL:
        return []
    if separated := _SEPARATED.fullmatch(label):
        cuts = [(separated[1], separated[2], separated[3])]
    else:
        cuts = [(label[:at], "", label[at:]) for at in range(1, len(label))]
    return [cut for cut in cuts if _PART.fullmatch(cut[0]) and _PART.fullmatch(cut[2])]


def _axes(index: int, part: str) -> list[Axis]:
    """Counting forwards and counting backwards, so that the index is written as the part."""
    text = part.removeprefix("-")
    letters = text.isalpha()
    size = 26 * (len(text) - 1) + ord(text[0]) - ord("A") if letters else int(text)
    value = size if text == part else -size
    return [Axis(direction, value - direction * index, letters) for direction in (1, -1)]


def _numberings(cell: tuple[int, int], label: str) -> Iterator[DeducedNumbering]:
    """Every numbering that gives the hex this label, padding aside."""
    column, row = cell
    for first, separator, second in _readings(label):
        for column_first, staggered in product((True, False), repeat=2):
            across, down = (first, second) if column_first else (second, first)
            axes = product(_axes(column, across), _axes(row + staggered * (column % 2), down))
            for columns, rows in axes:
                yield DeducedNumbering(columns, rows, staggered, column_first, separator)


def _padded(numbering: DeducedNumbering, hexes: list[Known]) -> tuple[int, DeducedNumbering]:
    """With the padding that spells most labels exactly, and how many that is."""
    # Labels such as 25.15 do not show their padding. Then both parts are taken to be alike, and
    # to be padded only if they would otherwise run together.
    lettered = numbering.columns.letters or numbering.rows.letters
    usual = (1, 2, 3, 4) if numbering.separator or lettered else (2, 1, 3, 4)
    paddings = sorted(product(usual, usual), key=lambda digits: digits[0] != digits[1])
    options = (replace(numbering, digits=digits) for digits in paddings)
    counts = ((sum(each.label(*cell) == label for cell, label in hexes), each) for each in options)
    return max(counts, key=lambda counted: counted[0])
