"""A table that an owner fills in. Charts, counters and set-ups are all edited as one of these."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct

from hexreplay.errors import RefusedError
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import UnreadableError, listed, quoted, unknown_word
from hexreplay_engine.titledata.packs import Pack

MOST_ROWS = 5000
MOST_COLUMNS = 120
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_T = TypeVar("_T")
_Rows = list[tuple[int, list[str]]]
"""The rows of a CSV file, each with its line."""


class Cell(Struct, frozen=True, omit_defaults=True):
    value: str = ""
    """What the owner has supplied."""
    known: str = ""
    """What stands if they supply nothing."""
    provenance: str = ""
    """Of what is known; ``missing`` where a value is wanted, and empty where none need be."""
    locked: bool = False

    @property
    def text(self) -> str:
        return self.known if self.locked else self.value

    @classmethod
    def heading(cls, text: str) -> Self:
        """Return a locked cell that names a row or a column."""
        return cls(known=text, locked=True)

    @classmethod
    def of_value(cls, supplied: str, known: str, provenance: Provenance | None) -> Self:
        """Return a cell for a value, which is locked if the rulebook prints it."""
        if provenance is Provenance.PRINTED:
            return cls(known=known, provenance=provenance, locked=True)
        return cls(supplied, known, provenance or "missing")


class CellError(Struct, frozen=True, order=True):
    row: int
    column: int
    message: str


class SheetInput:
    """What was typed into a sheet. Reading a cell that makes no sense notes a refusal there."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        if len(rows) > MOST_ROWS or any(len(row) > MOST_COLUMNS for row in rows):
            raise RefusedError(f"A table can have {MOST_ROWS:,} rows and {MOST_COLUMNS} columns.")
        self.rows = [[" ".join(cell.translate(_DASHES).split()) for cell in row] for row in rows]
        self.refusals: list[CellError] = []

    def text(self, row: int, column: int) -> str:
        cells = self.rows[row] if row < len(self.rows) else []
        return cells[column] if column < len(cells) else ""

    def filled(self, first: int) -> list[int]:
        """Return the numbers of the rows, from ``first`` on, that are not blank."""
        return [at for at in range(first, len(self.rows)) if any(self.rows[at])]

    def refuse(self, row: int, column: int, message: str) -> None:
        self.refusals.append(CellError(row, column, message))

    def read(self, row: int, column: int, parser: Callable[..., _T], *args: object) -> _T | None:
        """Return ``parser(text, *args)`` for a cell. None if it is empty, or is refused."""
        return self.require(row, column, parser, *args) if self.text(row, column) else None

    def require(self, row: int, column: int, parser: Callable[..., _T], *args: object) -> _T | None:
        """Read a cell even if it is empty, so that the parser can say what belongs there."""
        try:
            return parser(self.text(row, column), *args)
        except UnreadableError as error:
            self.refuse(row, column, str(error))
            return None


@dataclass(frozen=True)
class EditorSheet:
    """A table in an editor, with the function that turns its cells into a pack's files."""

    part: str
    name: str
    rows: list[list[Cell]]
    """The first holds the headings."""
    changes: Callable[[SheetInput, Pack], Mapping[str, str]]
    """The pack's files as they would be with what was typed."""
    keys: int = 1
    """How many of the first columns say which row is which."""
    more_rows: bool = False
    more_columns: bool = False
    choices: dict[int, list[str]] = field(default_factory=dict)
    """Suggestions for the cells of some columns."""
    advice: str = ""

    @property
    def json(self) -> dict[str, Any]:
        shown = ("part", "name", "rows", "keys", "more_rows", "more_columns", "choices")
        return {name: msgspec.to_builtins(getattr(self, name), str_keys=True) for name in shown}

    @property
    def csv_rows(self) -> list[list[str]]:
        """Return the cells for a CSV file, less unsure ones: reading it back confirms a cell."""
        return [[_kept_as_text(each.text) for each in row] for row in self.rows]


def _kept_as_text(text: str) -> str:
    """Quote what a spreadsheet would change: 4-3-12 to a date, 3:1 to a time, 0902 to 902."""
    plain = text.isdecimal() and text == str(int(text))
    return f"'{text}" if text[:1].isdecimal() and not plain else text


def _key(text: str) -> str:
    """Normalise a heading. Spreadsheets drop the sign of +1, and may give 1 as 1.0."""
    return "".join(text.casefold().translate(_DASHES).split()).removeprefix("+").removesuffix(".0")


def _readings(text: str) -> Iterator[_Rows]:
    """Yield a CSV file's rows that are not blank, as each likely separator would split them."""
    for separator in ",;\t|":
        file = io.StringIO(text, newline=None)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
        except csv.Error as error:
            raise UnreadableError(f"Line {reader.line_num} cannot be read: {error}.") from error
        yield [(line, [cell.strip().removeprefix("'") for cell in row]) for line, row in rows]


def _from_known_headings(text: str, keys: set[str]) -> _Rows:
    """Return a file's rows from the one that has the most of a sheet's headings."""

    def fit(rows: _Rows) -> int:
        return sum(_key(name) in keys for name in set(rows[0][1]) - {""}) * (len(rows[0][1]) > 1)

    starts = (rows[at:] for rows in _readings(text) for at in range(min(len(rows), 20)))
    return max(filter(fit, starts), key=fit, default=[])


def _from_any_headings(text: str) -> _Rows:
    """Return a file's rows from the first that has several cells, split to give the most."""
    starts = []
    for rows in _readings(text):
        wide = (n for n, (_, row) in enumerate(rows[:20]) if len({*row} - {""}) > 1 or not row[0])
        starts += [rows[at:] for at in islice(wide, 1)]
    return max(starts, key=lambda rows: (len(rows[0][1]), rows), default=[])


def merge_csv(sheet: EditorSheet, text: str) -> list[list[str]]:
    """Return a sheet's cells with a CSV file's laid over them. Rows and columns go by name."""
    cells = [[each.text for each in row] for row in sheet.rows]
    keys = set(map(_key, cells[0]))
    rows = _from_known_headings(text, keys)
    # Where all the headings are the owner's to give, they are the first row of several cells.
    if sheet.more_columns and not (rows and len(keys) > 1):
        rows = _from_any_headings(text)
    if not rows:
        names = listed(filter(None, cells[0]))
        raise UnreadableError(f"The file needs a row of headings{names and ': '}{names}.")
    (first, headings), *body = rows
    places = [_column(sheet, cells, first, at, name) for at, name in enumerate(headings)]
    if twice := [at for at in places if at is not None and places.count(at) > 1]:
        raise UnreadableError(f"Line {first}: the column {cells[0][twice[0]]} comes twice.")
    if not sheet.keys:
        del cells[1:]
    by_key = {tuple(map(_key, row[: sheet.keys])): row for row in cells[1:] if sheet.keys}
    seen: dict[tuple[str, ...], int] = {}
    for line, given in body:
        if given == headings:
            continue
        if any(cell for at, cell in enumerate(given) if at >= len(places) or places[at] is None):
            raise UnreadableError(f"Line {line} has a cell under no heading. Check its separators.")
        row = [""] * len(cells[0])
        for place, cell in zip(places, given, strict=False):
            if place is not None:
                row[place] = cell
        key = tuple(map(_key, row[: sheet.keys]))
        if sheet.keys and seen.setdefault(key, line) != line:
            raise UnreadableError(f"Line {line} repeats the row of line {seen[key]}. Keep one.")
        if known := by_key.get(key):
            known[sheet.keys :] = [n or o for n, o in zip(row, known, strict=True)][sheet.keys :]
        elif sheet.more_rows:
            cells.append(row)
        else:
            error = unknown_word("a row of this table", row[0], (each[0] for each in cells[1:]))
            raise UnreadableError(f"Line {line}: {error}")
        if len(cells) > MOST_ROWS:
            raise UnreadableError(f"This is past the limit of {MOST_ROWS:,} rows in a table.")
    return cells


def _column(
    sheet: EditorSheet, cells: list[list[str]], line: int, at: int, name: str
) -> int | None:
    """Return the sheet's column for a file's heading, adding one if the sheet allows it."""
    keys = list(map(_key, cells[0]))
    if name and _key(name) in keys:
        return keys.index(_key(name))
    if at == 0 and sheet.keys == 1:
        return 0  # The corner of a chart may say anything.
    if not name:
        return None
    if not sheet.more_columns or len(keys) >= MOST_COLUMNS:
        raise UnreadableError(
            f"Line {line}: {quoted(name)} is not a column here. Use {listed(cells[0], 'or', 30)}."
        )
    for row in cells:
        row.append(name if row is cells[0] else "")
    return len(keys)
