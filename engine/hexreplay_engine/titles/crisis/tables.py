"""Reads the charts, all of which a pack has to fill. A heading may be a span of values."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.referee.rule import Needs
from hexreplay_engine.titledata.charts import Chart
from hexreplay_engine.titledata.titles import Title


class TableResult(NamedTuple):
    """A value from a chart, with what it rests on and how it was found."""

    value: str
    rests_on: tuple[Basis, ...] = ()
    why: str = ""
    """How it was come by, in words that can go before “gives”."""


def missing(chart: Chart, advice: str = "State the result") -> MissingData:
    """Return the report that a chart is missing."""
    return MissingData(f"the {chart.name}", f"{advice}, or enter the table in a pack.")


def needs(**charts: str) -> Needs:
    """Return, by rule number, a test of whether a title has the chart that the rule reads."""

    def has(chart: str) -> Callable[[Title], bool]:
        return lambda title: title.charts[chart.replace("_", " ")].complete

    return {rule: has(chart) for chart, rules in charts.items() for rule in rules.split()}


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
    if not (down and (cell := chart.cell(across, chart.columns.index(down)))):
        return None
    why = f"In the {chart.name}, row {across} of column {down}"
    return TableResult(cell.value, (Basis(f"the {chart.name}", cell.provenance),), why)


def read(chart: Chart, row: int | str, column: int | str) -> TableResult | MissingData:
    """Return a cell by its row and column, or the report that it is missing."""
    return look_up(chart, row, column) or missing(chart)


def number(chart: Chart, row: int | str, column: int | str) -> int | None:
    """Return a cell as a number; None if it is missing."""
    found = look_up(chart, row, column)
    return int(found.value) if found else None


def with_bases(
    found: TableResult | MissingData, bases: Iterable[Basis]
) -> TableResult | MissingData:
    """Add to what a result rests on."""
    return (
        found
        if isinstance(found, MissingData)
        else found._replace(rests_on=(*found.rests_on, *bases))
    )
