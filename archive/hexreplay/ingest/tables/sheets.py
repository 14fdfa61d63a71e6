"""Opens a CSV, TSV or xlsx file as rows of text."""

import csv
import io
import os
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

from hexreplay.ingest import table_headings
from hexreplay.spreadsheets import FORMULA_STARTS
from hexreplay.store.drafts import SheetRows
from hexreplay.text import cleaned, read_text, without_addresses
from hexreplay.vassal import container
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

if TYPE_CHECKING:
    from openpyxl.worksheet._read_only import ReadOnlyWorksheet


Worksheet: TypeAlias = tuple[str, SheetRows]
"""One sheet of a workbook, or a whole CSV file: its name, and the rows that hold anything."""


def sheets_of(content: BinaryIO, notes: list[str] | None = None) -> tuple[Worksheet, ...]:
    """Return the sheets of a CSV, TSV or xlsx file that hold anything."""
    limits.TABLE.check(content.seek(0, os.SEEK_END))
    content.seek(0)
    zipped = content.read(4).startswith(container.ZIP_MARKS)
    content.seek(0)
    sheets = _workbook(content) if zipped else _delimited(read_text(content, notes))
    if not sheets:
        raise UnreadableError("The table is empty.")
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, date):
        return value.isoformat()[:10]
    text = str(value)
    # Our own export puts an apostrophe before whatever a spreadsheet would take for a formula.
    if text.startswith("'") and text.lstrip(" '").startswith(FORMULA_STARTS):
        text = text[1:]
    elif text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return cleaned(text.replace("\r\n", "\n")).strip()


def _sheets(tables: Iterable[tuple[str, Iterable[Sequence[object]]]]) -> Iterator[Worksheet]:
    """Yield the named tables that hold any text. All share one allowance of rows and cells."""
    rows = size = 0
    for name, values in tables:
        filled = []
        for number, row in enumerate(values, 1):
            limits.ROWS.check(rows := rows + 1)
            limits.CELLS.check(size := size + len(row))
            cells = ["" if value is None else _text(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            # Excel's own hint, on the first line, of what separates the cells.
            if cells and not (number == 1 and cells[0].startswith("sep=")):
                filled.append((number, tuple(cells)))
        if filled:
            yield without_addresses(name), tuple(filled)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # A quotation mark that is never closed would swallow this last row too.
    rows, number = table_headings.records(f"{text}\n.", separator), 0
    last: list[str] = []
    try:
        for number, row in enumerate(rows):
            yield from [last] if number else []
            last = row
            if _swallows_rows(row, separator):
                raise UnreadableError(
                    f"Row {number + 1} opens a quotation mark that is not closed until a later "
                    "row. Close it, or remove it."
                )
    except csv.Error as error:
        raise UnreadableError(
            f"Row {number + 2} has a cell that is far too long: look for a stray quotation mark."
        ) from error
    if last != ["."]:
        raise UnreadableError(f"Row {number + 1} opens a quotation mark and never closes it.")


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Return whether a cell has a further line that is itself a row of the table, with a hex."""
    lines = (line for cell in row if "\n" in cell for line in cell.split("\n")[1:])
    cell = re.compile(rf"(?:^|[{separator}])\d\d\.?\d\d?(?:[{separator}-]|$)")
    return any(
        line.count(separator) >= max(len(row) - 2, 1) and cell.search(line) for line in lines
    )


def _delimited(text: str) -> tuple[Worksheet, ...]:
    separator = table_headings.separator_of(text, named_as_table=True) or "\t"
    return tuple(_sheets([("", _records(text, separator))]))


def _unpacked(content: BinaryIO) -> BinaryIO:
    """A copy with true sizes and no pictures, since openpyxl trusts what a zip declares."""
    copy = io.BytesIO()
    with container.open_zip(content) as archive, zipfile.ZipFile(copy, "w") as plain:
        parts = {i.filename: i for i in archive.infolist() if i.filename.endswith(("xml", "rels"))}
        limits.WORKBOOK_UNPACKED.check(sum(info.file_size for info in parts.values()))
        for name in parts:
            data = container.read_entry(archive, name, limits.WORKBOOK_UNPACKED)
            plain.writestr(name, data)
            if name == "xl/workbook.xml" and b"purl.oclc.org/ooxml" in data[:4096]:
                raise UnreadableError(
                    "This workbook is saved as Strict Open XML, which hexreplay cannot read: "
                    "save it as an ordinary Excel workbook, or as CSV."
                )
    return copy


def _values(saved: "ReadOnlyWorksheet", written: "ReadOnlyWorksheet") -> Iterator[list[object]]:
    """Yield each row's values, given the sheet as it was last worked out and as it was written."""
    from openpyxl.utils import get_column_letter
    from openpyxl.utils.escape import unescape

    saved.reset_dimensions()
    written.reset_dimensions()
    rows = zip(saved.iter_rows(), written.iter_rows(), strict=True)
    for number, (row, formulas) in enumerate(rows, 1):
        for column, (cell, formula) in enumerate(zip(row, formulas, strict=True), 1):
            # A formula that came to empty text has the type of text.
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise UnreadableError(
                    f"Cell {get_column_letter(column)}{number} of "
                    f"“{without_addresses(saved.title)}” holds a "
                    "formula with no saved value. Open the file in a spreadsheet, and save it."
                )
        yield [unescape(c.value) if isinstance(c.value, str) else c.value for c in row]


def _workbook(content: BinaryIO) -> tuple[Worksheet, ...]:
    import openpyxl  # Slow to load, and seldom needed.

    unpacked = _unpacked(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(unpacked, read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(unpacked, read_only=True)
            pairs = zip(book.worksheets, formulas.worksheets, strict=True)
            shown = (
                (s.title, _values(s, written)) for s, written in pairs if s.sheet_state == "visible"
            )
            return tuple(_sheets(shown))
    except UnreadableError:
        raise
    except Exception as error:  # openpyxl lets every kind of error through from a damaged file.
        raise UnreadableError("The workbook is damaged: save it again, or as CSV.") from error
