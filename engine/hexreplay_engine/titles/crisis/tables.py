"""Reads the charts, all of which a pack has to fill. A heading may be a span of values."""

from functools import lru_cache
from typing import NamedTuple, TypeVar

from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titledata.charts import Cell, Chart
from hexreplay_engine.titles.crisis import action_specs

_T = TypeVar("_T")


class TableResult(NamedTuple):
    """A value from a chart, with what it rests on and how it was found."""

    value: str
    rests_on: tuple[Basis, ...] = ()
    why: str = ""
    """How it was come by, in words that can go before “gives”."""


class MissingDataError(Exception):
    """A roll cannot be read, for want of some data."""

    def __init__(self, gap: MissingData) -> None:
        self.gap = gap


def required(value: _T | None, gap: MissingData) -> _T:
    """Return a value that a roll cannot be read without."""
    if value is None:
        raise MissingDataError(gap)
    return value


def supplied(chart: Chart) -> Chart:
    """Return a chart, if a pack has given it any rows."""
    return required(chart if chart.rows else None, missing(chart))


def missing(chart: Chart, advice: str = "State the result") -> MissingData:
    """Return the report that a chart is missing."""
    return MissingData(f"the {chart.name}", f"{advice}, or enter the table in a pack.")


def _covers(heading: str, value: int) -> bool:
    if heading.startswith(("<=", ">=")):
        return value <= int(heading[2:]) if heading[0] == "<" else value >= int(heading[2:])
    least, _, most = heading.partition("to")
    return int(least) <= value <= int(most or least)


@lru_cache(maxsize=4096)
def heading_for(headings: tuple[str, ...], value: int | str) -> str:
    """Return the heading that covers a value, or nothing."""
    if isinstance(value, str):
        return value if value in headings else ""
    return next((heading for heading in headings if _covers(heading, value)), "")


def look_up(chart: Chart, row: int | str, column: int | str) -> TableResult | None:
    """Return a cell by its row and column; None if it is missing."""
    across, down = heading_for(chart.rows, row), heading_for(chart.columns, column)
    cell = down and chart.cell(across, chart.columns.index(down))
    return _result(chart.name, across, down, cell) if cell else None


@lru_cache(maxsize=4096)
def _result(chart: str, row: str, column: str, cell: Cell) -> TableResult:
    why = f"In the {chart}, row {row} of column {column}"
    return TableResult(cell.value, (Basis(f"the {chart}", cell.provenance),), why)


def read(chart: Chart, row: int | str, column: int | str, *bases: Basis) -> TableResult:
    """Return a cell by its row and column, with whatever else it rests on."""
    if not (found := look_up(chart, row, column)):
        raise MissingDataError(missing(chart))
    return found._replace(rests_on=found.rests_on + bases) if bases else found


def read_hits(chart: Chart, row: int, column: int | str, *bases: Basis) -> TableResult:
    """Return a cell that is a number of hits, in words."""
    found = read(chart, row, column, *bases)
    return found._replace(value=action_specs.HITS[int(found.value)])


def number(chart: Chart, row: int | str, column: int | str) -> int | None:
    """Return a cell as a number; None if it is missing."""
    found = look_up(chart, row, column)
    return int(found.value) if found else None
