"""Opens a CSV, TSV or xlsx file as rows of text."""

import csv
import io
import os
import shutil
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import BinaryIO, NamedTuple

from hexreplay.ingest import table_headings
from hexreplay.spreadsheets import FORMULA_STARTS
from hexreplay.text import read_text, without_addresses
from hexreplay.vassal import container
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError


class Row(NamedTuple):
    number: int
    cells: tuple[str, ...]


class Worksheet(NamedTuple):
    name: str
    rows: list[Row]
    """Those that hold anything."""


def sheets_of(content: BinaryIO) -> list[Worksheet]:
    limits.TABLE.check(content.seek(0, os.SEEK_END))
    content.seek(0)
    zipped = content.read(4).startswith(container.ZIP_MARKS)
    content.seek(0)
    sheets = _workbook(content) if zipped else [_delimited(read_text(content))]
    if not (filled := [sheet for sheet in sheets if sheet.rows]):
        raise UnreadableError("The table is empty.")
    return filled


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, date):
        return value.isoformat()[:10]
    text = "" if value is None else str(value)
    # Our own export puts an apostrophe before whatever a spreadsheet would take for a formula.
    if text.startswith("'") and text.lstrip(" '").startswith(FORMULA_STARTS):
        text = text[1:]
    elif text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return without_addresses(unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip())


class _Budget:
    """One allowance of rows and cells for all of a file's sheets."""

    def __init__(self) -> None:
        self._rows = self._cells = 0

    def rows(self, values: Iterable[Sequence[object]]) -> Iterator[Row]:
        for number, row in enumerate(values, 1):
            self._rows += 1
            self._cells += len(row)
            limits.ROWS.check(self._rows)
            limits.CELLS.check(self._cells)
            cells = ["" if value is None else _text(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(number, tuple(cells))


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # A quotation mark that is never closed would swallow this last row too.
    rows, number = table_headings.records(f"{text}\n.", separator), 0
    last: list[str] = []
    try:
        for number, row in enumerate(rows):
            yield from [last] if number else []
            last = row
    except csv.Error as error:
        raise UnreadableError(
            f"Row {number + 2} has a cell that is far too long: look for a stray quotation mark."
        ) from error
    if last != ["."]:
        raise UnreadableError(f"Row {number + 1} opens a quotation mark and never closes it.")


def _delimited(text: str) -> Worksheet:
    separator = table_headings.separator_of(text, named_as_table=True) or "\t"
    rows = list(_Budget().rows(_records(text, separator)))
    # Excel's own hint, on the first line, of what separates the cells.
    return Worksheet(
        "", [row for row in rows if not (row.number == 1 and row.cells[0][:4] == "sep=")]
    )


def _unpacked(content: BinaryIO) -> BinaryIO:
    """A copy with true sizes and no pictures, since openpyxl trusts what a zip declares."""
    copy = io.BytesIO()
    with container.open_zip(content) as archive, zipfile.ZipFile(copy, "w") as plain:
        parts = {i.filename: i for i in archive.infolist() if i.filename.endswith(("xml", "rels"))}
        limits.WORKBOOK_UNPACKED.check(sum(info.file_size for info in parts.values()))
        for name, info in parts.items():
            with container.undamaged(), archive.open(info) as old, plain.open(name, "w") as new:
                shutil.copyfileobj(old, new)
    return copy


def _workbook(content: BinaryIO) -> list[Worksheet]:
    import openpyxl  # Slow to load, and seldom needed.

    unpacked, budget, sheets = _unpacked(content), _Budget(), []
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(unpacked, read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    rows = list(budget.rows(sheet.iter_rows(values_only=True)))
                    sheets.append(Worksheet(without_addresses(sheet.title), rows))
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl lets every kind of error through from a damaged file.
        raise UnreadableError("The workbook is damaged: save it again, or as CSV.") from error
    return sheets
