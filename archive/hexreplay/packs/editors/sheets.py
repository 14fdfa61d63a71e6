"""A table that an owner fills in. Charts, counters and set-ups are all edited as one of these."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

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


class SheetCell(Struct, frozen=True, omit_defaults=True):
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


def heading_cell(text: str) -> SheetCell:
    """Return a locked cell that names a row or a column."""
    return SheetCell(known=text, locked=True)


def value_cell(supplied: str, known: str, provenance: Provenance | None) -> SheetCell:
    """Return a cell for a value, which is locked if the rulebook prints it."""
    if provenance is Provenance.PRINTED:
        return SheetCell(known=known, provenance=provenance, locked=True)
    return SheetCell(supplied, known, provenance or "missing")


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

    def read(
        self, row: int, column: int, reader: Callable[[str], _T], needed: bool = False
    ) -> _T | None:
        """Parse a cell. None if it is empty, or is refused."""
        text = self.text(row, column)
        try:
            return reader(text) if text or needed else None
        except UnreadableError as error:
            self.refuse(row, column, str(error))
            return None


@dataclass(frozen=True)
class EditorSheet:
    """A table in an editor, with the function that turns its cells into a pack's files."""

    part: str
    name: str
    rows: list[list[SheetCell]]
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
        """The cells for a CSV file, less unsure ones: reading it back would confirm them."""
        return [[_kept_as_text(each.text) for each in row] for row in self.rows]


def _kept_as_text(text: str) -> str:
    """Quote what a spreadsheet would change: 4-3-12 to a date, 3:1 to a time, 0902 to 902."""
    plain = text.isdecimal() and text == str(int(text))
    return f"'{text}" if text[:1].isdecimal() and not plain else text


def _key(text: str) -> str:
    """Normalise a heading. Spreadsheets drop the sign of +1, and may give 1 as 1.0."""
    return "".join(text.casefold().translate(_DASHES).split()).removeprefix("+").removesuffix(".0")


def _parse_csv(text: str, is_heading: Callable[[str], bool] | None) -> list[tuple[int, list[str]]]:
    """From the row of headings on, each row with its line, by whichever separator fits best."""
    best: tuple[int, list[tuple[int, list[str]]]] = (0, [])
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = [
                (reader.line_num, [cell.strip().removeprefix("'") for cell in row])
                for row in reader
                if any(map(str.strip, row))
            ]
        except csv.Error as error:
            raise UnreadableError(f"Line {reader.line_num} cannot be read: {error}.") from error
        for at, (_, row) in enumerate(rows[:20]):
            names = set(row) - {""}
            fit = (
                sum(map(is_heading, names)) * (len(row) > 1)
                if is_heading
                else len(row) * (len(names) > 1 or not row[0])
            )
            if fit and not is_heading:
                best = max(best, (fit, rows[at:]))
                break
            best = (fit, rows[at:]) if fit > best[0] else best
    return best[1]


def merge_csv(sheet: EditorSheet, text: str) -> list[list[str]]:
    """Return a sheet's cells with a CSV file's laid over them. Rows and columns go by name."""
    cells = [[each.text for each in row] for row in sheet.rows]
    keys = set(map(_key, cells[0]))
    rows = _parse_csv(text, lambda name: _key(name) in keys)
    # Where all the headings are the owner's to give, they are the first row of several cells.
    if sheet.more_columns and not (rows and len(keys) > 1):
        rows = _parse_csv(text, None)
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
