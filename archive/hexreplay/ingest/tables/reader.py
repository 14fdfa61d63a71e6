"""Finds a table's headings, and turns its rows into a log."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.ingest import table_headings
from hexreplay.ingest.tables import cells
from hexreplay.ingest.tables.combat_moves import labels_in
from hexreplay.ingest.tables.rows import RowTranslator
from hexreplay.ingest.tables.sheets import Worksheet
from hexreplay_engine.model.hexes import LABEL
from hexreplay_engine.notation.log_text import LogLine, LogSection, LogText
from hexreplay_engine.notation.order_detection import looks_like_order
from hexreplay_engine.problems import UnreadableError, listed, quoted, unknown_word
from hexreplay_engine.titledata.library import Library

PREVIEW_ROWS = 8
_HEADER_KEYS = ("title", "scenario", "name", "date", "tags", "options", "map", "pack", "machine")
_JOINED_BY = {"unit": " ", "comment": "\n", "support": "; "}
"""The fields that several columns may share."""
_HEXES = re.compile(rf"{LABEL}(?:\W+{LABEL})*")
_TOTAL = re.compile(r"(?i)(grand\s+|sub)?totals?:?")
_OF_ATTACKS = {"roll": r"[1-9]|1[0-2]", "result": r"[A-Z][A-Za-z\d](?:\w*\d)?"}
_RENAME = "Rename the columns, or say what each holds on the Import page."


class Columns(NamedTuple):
    """A table's headings and first rows, for the user to say what each column holds."""

    headings: tuple[str, ...]
    mapping: tuple[str, ...]
    """For each column a key of ``FIELDS``, or nothing if it is not read."""
    rows: list[tuple[str, ...]]
    """The first few, each as wide as the headings."""


class Row(NamedTuple):
    """A row's cells, with its number."""

    number: int
    cells: tuple[str, ...]


class _Table(NamedTuple):
    name: str
    above: list[Row]
    headings: tuple[str, ...]
    body: list[Row]
    """From the row of headings on."""
    known: bool


def _laid_out(sheet: Worksheet) -> _Table:
    """With no headings that we know, the first row that is nearly full is taken for them."""
    name, rows = sheet[0], [Row(*row) for row in sheet[1]]
    top = [row.cells for row in rows[: table_headings.FURTHEST_DOWN]]
    found = next((at for at, row in enumerate(top) if table_headings.are_headings(row)), None)
    filled = [sum(map(bool, row)) for row in top]
    at = next(at for at, count in enumerate(filled) if count >= 0.7 * max(filled))
    at = at if found is None else found
    width = max(len(row.cells) for row in rows[at:])
    names = () if found is None and labels_in(" ".join(top[at])) else top[at]
    return _Table(name, rows[:at], _padded(names, width), rows[at:], found is not None)


def _padded(row: tuple[str, ...], width: int) -> tuple[str, ...]:
    return row + ("",) * (width - len(row))


def _main(tables: Sequence[_Table]) -> _Table:
    """Return the sheet that stands for the file."""
    return max(tables, key=lambda table: inf if table.known else len(table.body))


def columns_of(sheets: Sequence[Worksheet], mapping: tuple[str, ...] | None = None) -> Columns:
    """Return a table's columns, with what each is read as: by the mapping, or by its heading."""
    table = _main([*map(_laid_out, sheets)])
    body = table.body[any(table.headings) :][:PREVIEW_ROWS]
    rows = [_padded(row.cells, len(table.headings)) for row in body]
    return Columns(table.headings, mapping or table_headings.guess(table.headings), rows)


def read_table(
    file: str,
    sheets: Sequence[Worksheet],
    library: Library,
    notes: list[str],
    mapping: Sequence[str] | None = None,
) -> LogText:
    """Return a table's sheets as a log. A mapping holds for each with the headings of the first.

    What the user should know of how it was read joins ``notes``.
    """
    main = _main(tables := [*map(_laid_out, sheets)])
    if any(table_headings.READING_ONLY in row.cells for row in main.body[:2]):
        raise UnreadableError(table_headings.READING_ONLY)
    if main.known and not any(table.body[1:] for table in tables):
        raise UnreadableError("The table has headings, and no rows under them.")
    record, sections = RowTranslator(library), []
    keys, titles = (*_HEADER_KEYS, *record.sides), []
    for table in tables:
        mapped = mapping is not None and table.headings == main.headings
        is_log = table is main and len(table.headings) == 1
        is_record = not is_log and (table is main or table.known or mapped)
        above = table.above if is_record else table.above + table.body
        titles += [" ".join(filter(None, row.cells)) for row in above[:3]]
        lines = [("", line) for row in above for line in _title_row(row, keys, is_log)]
        if is_record:
            fields = _checked(mapping, table) if mapping and mapped else _guessed(table)
            lines += _body(table, fields, record)
            if unread := _unread(table, fields):
                names = listed(_column(table, at) for at in unread)
                notes.append(f"Not read, for want of a known heading: column {names}. {_RENAME}")
        sheet = table.name if len(tables) > 1 else ""
        for author, own in groupby(lines, key=lambda pair: pair[0]):
            written = tuple(line for _, line in own)
            sections.append(LogSection(file, written, author=author, sheet=sheet))
    subject = " ".join(titles)[:200] or re.sub(r"\.\w+$", "", file)
    return (replace(sections[0], subject=subject), *sections[1:])


def _column(table: _Table, at: int) -> str:
    return quoted(table.headings[at]) if table.headings[at] else f"number {at + 1}"


def _unread(table: _Table, fields: Sequence[str]) -> dict[int, dict[int, str]]:
    """Return the cells of each column that is not read, unless it is known to be only for show."""
    rows = [row for row in table.body[1:] if len(row.cells) > 1]
    columns = {
        at: {
            number: row[at]
            for number, row in rows
            if at < len(row) and row[at] not in ("", heading)
        }
        for at, heading in enumerate(table.headings)
        if not fields[at] and not table_headings.is_for_reading(heading)
    }
    return {at: filled for at, filled in columns.items() if filled}


def _guessed(table: _Table) -> Sequence[str]:
    """Return each column's field. Hexes, rolls and results are never passed over unasked."""
    fields = table_headings.guess(table.headings)
    if not table_headings.holds_orders(fields):
        raise UnreadableError(
            "No row has the headings of a turn record, such as From and To, Path, "
            f"or Attackers and Defenders. {_RENAME}"
        )
    wanted = [field for field in _OF_ATTACKS if field not in fields and "defenders" in fields]
    for at, filled in _unread(table, fields).items():
        doubts = [
            f"seems to hold hexes ({quoted(cell)} in row {number})"
            for number, cell in filled.items()
            if _HEXES.fullmatch(cell) or looks_like_order(cell)
        ] + [
            f"may hold each attack's {field}"
            for field in wanted
            if all(re.fullmatch(_OF_ATTACKS[field], cell) for cell in filled.values())
        ]
        if doubts:
            unknown = "and its heading is not one that hexreplay knows"
            raise UnreadableError(f"Column {_column(table, at)} {doubts[0]}, {unknown}. {_RENAME}")
    return _checked(fields, table)


def _checked(mapping: Sequence[str], table: _Table) -> Sequence[str]:
    fields = _padded(tuple(mapping), len(table.headings))[: len(table.headings)]
    for field in filter(None, dict.fromkeys(fields)):
        if field not in table_headings.FIELDS:
            raise unknown_word("something that a column can hold", field, table_headings.FIELDS)
        if fields.count(field) > 1 and field not in _JOINED_BY:
            twins = listed(_column(table, at) for at, each in enumerate(fields) if each == field)
            name = table_headings.FIELDS[field]
            raise UnreadableError(f"Columns {twins} cannot both be read as {name}. {_RENAME}")
    if not table_headings.holds_orders(fields):
        raise UnreadableError("Say which columns hold the moves: From and To, Path, or Order.")
    return fields


def _shown(row: Row) -> str:
    return " | ".join(" ".join(cell.split()) for cell in row.cells)


def _title_row(row: Row, keys: Sequence[str], is_log: bool) -> Iterator[LogLine]:
    """``Title: Mukden`` may be one cell or two, and several such may share a row."""
    filled = [" ".join(cell.split()) for cell in row.cells if cell]
    if is_log:
        yield LogLine(row.number, filled[0])
        return
    fields = []
    for cell, following in zip(filled, [*filled[1:], ""], strict=True):
        key, _, value = (part.strip() for part in cell.partition(":"))
        key = "Title" if key.lower() == "game" else key
        if key.lower() in keys and (value or following):
            fields.append(f"{key}: {value or following}")
    for at, text in enumerate(fields):
        yield LogLine(row.number, text, shown="" if at else _shown(row))
    if not fields:
        yield LogLine(row.number, _shown(row), "aside")


def _body(
    table: _Table, fields: Sequence[str], record: RowTranslator
) -> Iterator[tuple[str, LogLine]]:
    """Each line, with its author."""
    names = [cell.casefold() for cell in table.headings if cell]
    for row in table.body:
        given: dict[str, str] = {}
        filled = [cell for cell in row.cells if cell]
        if not (is_heading := [cell.casefold() for cell in filled] == names):
            for field, cell in zip(fields, row.cells, strict=False):
                if field and cell:
                    before = given[field] + _JOINED_BY[field] if field in given else ""
                    given[field] = before + cell
        author, comment = given.pop("author", ""), given.pop("comment", "")
        unsaid = filled == [comment] or (not given and len(row.cells) > 1)
        lines = [] if unsaid or is_heading else list(_orders(row, given, record))
        lines += [LogLine(row.number, comment, "comment")] if cells.plain(comment) else []
        lines = lines or [LogLine(row.number, _shown(row), "aside")]
        lines[0] = replace(lines[0], shown=_shown(row))
        yield from ((author, line) for line in lines)


def _orders(row: Row, given: dict[str, str], record: RowTranslator) -> Iterator[LogLine]:
    first = " ".join(row.cells[0].split())
    only_a_rule = not any(map(str.isalnum, "".join(row.cells)))
    labels = (next(filter(None, row.cells)), given.get("turn", ""))
    if only_a_rule or any(map(_TOTAL.fullmatch, labels)):
        return
    # A line across the table is a heading, or else is left to the reader of text.
    if len(row.cells) == 1 and (section := record.section(first)):
        given = section
    elif len(row.cells) == 1 and not first.isdecimal() and (" " in first or not given):
        yield LogLine(row.number, first)
        return
    try:
        yield from (LogLine(row.number, text) for text in record.orders(given))
    except UnreadableError as error:
        yield LogLine(row.number, _shown(row), problem=str(error))
