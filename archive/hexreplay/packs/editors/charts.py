"""A title's charts and its terrain effects, as sheets built from what the title declares."""

from functools import partial

from msgspec.structs import replace

from hexreplay.packs import value_parsers
from hexreplay.packs.editors.sheets import (
    EditorSheet,
    SheetCell,
    SheetInput,
    heading_cell,
    value_cell,
)
from hexreplay.packs.toml_files import to_toml
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import NOT_GIVEN, Chart, ChartLayer, SourcedNumber, Terrain
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.packs import CHARTS_FILE, ChartPart, Pack
from hexreplay_engine.titledata.titles import Title


def chart_sheets(title: Title) -> list[EditorSheet]:
    """Return a sheet for each chart of a title, which has the pack laid over it."""
    sheets = [_chart_sheet(title, name) for name in title.charts]
    return sheets if title.terrain_chart or title.own else [*sheets, _terrain_sheet(title)]


def _chart_sheet(title: Title, name: str) -> EditorSheet:
    chart, bare = title.charts[name], (title.shipped or title).charts[name]

    def head(text: str, printed: tuple[str, ...]) -> SheetCell:
        return heading_cell(text) if text in printed else SheetCell(text)

    def cell(row: str, column: int) -> SheetCell:
        now, was = chart.cell(row, column), bare.cell(row, column)
        supplied = now.value if now and now.provenance is Provenance.SUPPLIED else ""
        return value_cell(supplied, *(was or ("", None)))

    rows = [
        [heading_cell(chart.row_heading), *(head(each, bare.columns) for each in chart.columns)]
    ]
    rows += [
        [head(row, bare.rows), *(cell(row, at) for at in range(len(chart.columns)))]
        for row in chart.rows
    ]
    across = f"Across: {chart.column_heading.lower()}. " if chart.column_heading else ""
    return EditorSheet(
        f"chart-{name}",
        chart.name,
        rows,
        partial(_chart_changes, name, bare),
        more_rows=chart.more_rows is not None,
        more_columns=chart.more_columns is not None,
        advice=f"{across}In each cell, give {chart.cells.advice}.",
    )


def _headings(
    typed: SheetInput,
    printed: tuple[str, ...],
    valid: EntryFormat | None,
    places: list[tuple[int, int]],
) -> dict[int, str]:
    """Each heading by its place along its own edge: the printed ones, then those added."""
    found = dict(enumerate(printed, 1))
    for row, column in places if valid else ():
        if not typed.text(row, column):
            typed.refuse(row, column, f"Give this {'row' if row else 'column'} its heading.")
        elif valid and (text := typed.read(row, column, valid.read)):
            if text in found.values():
                typed.refuse(row, column, f"The table already has {text}.")
            found[row or column] = text
    return found


def _chart_changes(name: str, bare: Chart, typed: SheetInput, pack: Pack) -> dict[str, str]:
    used = {at for row in typed.rows for at, text in enumerate(row) if text}
    added = [(0, at) for at in sorted(used) if at > len(bare.columns)]
    columns = _headings(typed, bare.columns, bare.more_columns, added)
    below = [(at, 0) for at in typed.filled(len(bare.rows) + 1)]
    rows = _headings(typed, bare.rows, bare.more_rows, below)
    given = {}
    for down, row in rows.items():
        cells = []
        for across, column in columns.items():
            was = bare.cell(row, across - 1)
            printed = was and was.provenance is Provenance.PRINTED
            reader = partial(value_parsers.parse_cell, bare, row, column)
            cells.append(None if printed else typed.read(down, across, reader))
        if any(cells):
            given[row] = " ".join(cell or NOT_GIVEN for cell in cells)
    part = ChartPart(
        tuple(rows.values())[len(bare.rows) :],
        tuple(columns.values())[len(bare.columns) :],
        (ChartLayer(Provenance.SUPPLIED, given),) if given else (),
    )
    charts = {
        n: each for n, each in (pack.charts.charts | {name: part}).items() if each != ChartPart()
    }
    return {CHARTS_FILE: to_toml(replace(pack.charts, charts=charts))}


def _figure_entry(now: SourcedNumber | None, was: SourcedNumber | None) -> SheetCell:
    supplied = (
        value_parsers.format_number(now.value)
        if now and now.provenance is Provenance.SUPPLIED
        else ""
    )
    return value_cell(
        supplied,
        value_parsers.format_number(was.value) if was else "",
        was.provenance if was else None,
    )


def _terrain_sheet(title: Title) -> EditorSheet:
    bare = (title.shipped or title).terrain
    rows = [list(map(heading_cell, ("Terrain", "Movement points", "Column shifts")))] + [
        [
            heading_cell(kind.capitalize()),
            _figure_entry(now.cost, bare[kind].cost),
            _figure_entry(now.shift, bare[kind].shift),
        ]
        for kind, now in title.terrain.items()
    ]

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        terrain = {}
        for row, kind in enumerate(bare, 1):
            figures = (
                None if rows[row][column].locked else typed.read(row, column, reader)
                for column, reader in (
                    (1, value_parsers.parse_cost),
                    (2, lambda text: value_parsers.parse_integer(text, 0, 20)),
                )
            )
            cost, shift = (
                None if n is None else SourcedNumber(n, Provenance.SUPPLIED) for n in figures
            )
            if cost or shift:
                terrain[kind] = Terrain(cost, shift)
        return {CHARTS_FILE: to_toml(replace(pack.charts, terrain=terrain))}

    advice = (
        "A hexside's points are added to the hex's. Type “prohibited” where no unit may go. "
        "Shifts are columns in the defender's favour: 0 for none."
    )
    return EditorSheet("terrain", "Terrain Effects Chart", rows, changes, advice=advice)
