"""Tables and terrain effects, each value with its provenance. A value left out is missing."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.entry_format import EntryFormat

NOT_GIVEN = "."


class Cell(NamedTuple):
    """A value from a chart, with its provenance."""

    value: str
    provenance: Provenance


class ChartLayer(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Cells of one provenance: each row is its cells with spaces between, a dot for a gap."""

    provenance: Provenance
    rows: dict[str, str]
    source: str = ""


class Chart(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A printed table, whose cells come in layers of different provenance."""

    name: str
    rule: str
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    row_heading: str = ""
    layers: tuple[ChartLayer, ...] = ()
    """The first layer to give a cell wins."""
    thresholds: tuple[int, ...] = ()
    """The least value that each column is for."""
    column_heading: str = ""
    cells: EntryFormat = EntryFormat()
    cells_in: dict[str, EntryFormat] = {}
    """For a row or a column whose cells are of another kind than the rest."""
    more_rows: EntryFormat | None = None
    more_columns: EntryFormat | None = None
    """Set when not all the headings are known: what a heading that an owner adds must be like."""
    needed_by: str = ""
    """The numbers of the rules that read the chart."""
    needed_for: str = ""
    """What goes unchecked where a cell is missing, in words."""

    def valid(self, row: str, column: str) -> EntryFormat:
        return self.cells_in.get(column) or self.cells_in.get(row) or self.cells

    def column_for(self, value: float) -> int:
        """Return a value's column. Values beyond either end of the chart use its end column."""
        return max(0, sum([value >= least for least in self.thresholds]) - 1)

    def shifted(self, column: int, by: int) -> int:
        """Return a column after a shift, stopping at the table's ends."""
        return min(max(column + by, 0), len(self.columns) - 1)

    @cached_property
    def _by_place(self) -> dict[tuple[str, int], Cell]:
        """Every cell that is given, from the first layer that gives it."""
        return {
            (row, column): Cell(text, layer.provenance)
            for layer in reversed(self.layers)
            for row, cells in layer.rows.items()
            for column, text in enumerate(cells.split())
            if text != NOT_GIVEN
        }

    def cell(self, row: int | str, column: int) -> Cell | None:
        return self._by_place.get((str(row), column))

    @property
    def provenances(self) -> list[Provenance | None]:
        """The provenance of each cell; None for a missing one."""
        cells = (self.cell(row, at) for row in self.rows for at in range(len(self.columns)))
        return [cell.provenance if cell else None for cell in cells]

    @cached_property
    def complete(self) -> bool:
        return bool(self.rows and self.columns) and all(self.provenances)


class SourcedNumber(Struct, frozen=True, array_like=True):
    """A number with its provenance, written ``[3, "printed"]``. A cost of ``inf`` is prohibited."""

    value: float
    provenance: Provenance


class Terrain(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One row of a terrain effects chart."""

    cost: SourcedNumber | None = None
    shift: SourcedNumber | None = None
    hexside: bool = False
    route: bool = False
    """A road or trail: it runs across hexsides, and its cost replaces the terrain's."""
    mixes: bool = False
    """It can share a hex with other terrain."""
    maybe_prohibited: bool = False
    """While the cost is missing, it is not even known that a unit may enter."""
    source: str = ""
