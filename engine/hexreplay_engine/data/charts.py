"""Tables and terrain effects, each value with its provenance. A value left out is missing."""

from typing import NamedTuple

from msgspec import Struct

from hexreplay_engine.provenance import Provenance

NOT_GIVEN = "."


class Cell(NamedTuple):
    value: str
    provenance: Provenance


class Layer(Struct, frozen=True, forbid_unknown_fields=True):
    """Cells of one provenance: each row is its cells with spaces between, a dot for a gap."""

    provenance: Provenance
    rows: dict[str, str]
    source: str = ""


class Chart(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    rule: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    row_heading: str
    layers: tuple[Layer, ...]
    """The first layer to give a cell wins."""
    thresholds: tuple[int, ...] = ()
    """The least value that each column is for."""

    def column_for(self, value: int) -> int:
        """Values beyond either end of the chart use its end column."""
        return max(0, sum(value >= least for least in self.thresholds) - 1)

    def cell(self, row: int | str, column: int) -> Cell | None:
        for layer in self.layers:
            cells = layer.rows.get(str(row), "").split()
            if column < len(cells) and cells[column] != NOT_GIVEN:
                return Cell(cells[column], layer.provenance)
        return None

    @property
    def complete(self) -> bool:
        return all(self.cell(row, at) for row in self.rows for at in range(len(self.columns)))


class Figure(Struct, frozen=True, array_like=True):
    """Written ``[3, "printed"]``. A cost of ``inf`` is prohibited ground."""

    value: float
    provenance: Provenance


class Terrain(Struct, frozen=True, forbid_unknown_fields=True):
    cost: Figure | None = None
    shift: Figure | None = None
    hexside: bool = False
    route: bool = False
    """A road or trail: it runs across hexsides, and its cost replaces the terrain's."""
    maybe_prohibited: bool = False
    """While the cost is missing, it is not even known that a unit may enter."""
    source: str = ""
