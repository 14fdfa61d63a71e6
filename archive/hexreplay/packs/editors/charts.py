"""A title's charts and its terrain effects, as sheets built from what the title declares."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from hexreplay.packs.editors.sheets import Cell, EditorSheet, SheetInput
from hexreplay.packs.parsers import format_number, parse_cell, parse_cost, parse_shift
from hexreplay.packs.toml_files import to_toml
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import NOT_GIVEN, Chart, ChartLayer, SourcedNumber, Terrain
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.packs import CHARTS_FILE, ChartPart, Pack
from hexreplay_engine.titledata.titles import Title

_Places = list[tuple[int, int]]


def chart_sheets(title: Title) -> list[EditorSheet]:
    """Return a sheet for each chart of a title, which has the pack laid over it."""
    sheets = [_chart_sheet(title, name) for name in title.charts]
    return sheets if title.terrain_chart or title.own else [*sheets, _terrain_sheet(title)]


def _chart_sheet(title: Title, name: str) -> EditorSheet:
    chart, bare = title.charts[name], (title.shipped or title).charts[name]

    def head(text: str, printed: tuple[str, ...]) -> Cell:
        return Cell.heading(text) if text in printed else Cell(text)

    def cell(row: str, column: int) -> Cell:
        now, was = chart.cell(row, column), bare.cell(row, column)
        supplied = now.value if now and now.provenance is Provenance.SUPPLIED else ""
        return Cell.of_value(supplied, *(was or ("", None)))

    columns = (head(each, bare.columns) for each in chart.columns)
    rows = [[Cell.heading(chart.row_heading), *columns]]
    for row in chart.rows:
        rows.append([head(row, bare.rows), *(cell(row, at) for at in range(len(chart.columns)))])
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
    typed: SheetInput, printed: Sequence[str], valid: EntryFormat | None, places: _Places
) -> dict[int, str]:
    """Return each heading by its place along its edge: the printed ones, then those added."""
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
            cell = None if printed else typed.read(down, across, parse_cell, bare, row, column)
            cells.append(cell)
        if any(cells):
            given[row] = " ".join(cell or NOT_GIVEN for cell in cells)
    part = ChartPart(
        tuple(rows.values())[len(bare.rows) :],
        tuple(columns.values())[len(bare.columns) :],
        (ChartLayer(Provenance.SUPPLIED, given),) if given else (),
    )
    charts = pack.charts.charts | {name: part}
    charts = {name: each for name, each in charts.items() if each != ChartPart()}
    return {CHARTS_FILE: to_toml(replace(pack.charts, charts=charts))}


def _figure_cell(now: SourcedNumber | None, was: SourcedNumber | None) -> Cell:
    supplied = format_number(now.value) if now and now.provenance is Provenance.SUPPLIED else ""
    known, provenance = (format_number(was.value), was.provenance) if was else ("", None)
    return Cell.of_value(supplied, known, provenance)


def _terrain_sheet(title: Title) -> EditorSheet:
    bare = (title.shipped or title).terrain
    rows = [list(map(Cell.heading, ("Terrain", "Movement points", "Column shifts")))]
    for kind, now in title.terrain.items():
        figures = _figure_cell(now.cost, bare[kind].cost), _figure_cell(now.shift, bare[kind].shift)
        rows.append([Cell.heading(kind.capitalize()), *figures])

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        def figure(row: int, column: int, parser: Callable[[str], float]) -> SourcedNumber | None:
            value = None if rows[row][column].locked else typed.read(row, column, parser)
            return None if value is None else SourcedNumber(value, Provenance.SUPPLIED)

        terrain = {}
        for row, kind in enumerate(bare, 1):
            cost, shift = figure(row, 1, parse_cost), figure(row, 2, parse_shift)
            if cost or shift:
                terrain[kind] = Terrain(cost, shift)
        return {CHARTS_FILE: to_toml(replace(pack.charts, terrain=terrain))}

    advice = (
        "A hexside's points are added to the hex's. Type “prohibited” where no unit may go. "
        "Shifts are columns in the defender's favour: 0 for none."
    )
    return EditorSheet("terrain", "Terrain Effects Chart", rows, changes, advice=advice)
