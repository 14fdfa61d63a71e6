"""What Mukden's rules remember of paratroop drops and nuclear weapons."""

from dataclasses import dataclass, field

from hexreplay_engine.data.charts import Chart
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.rules.findings import Mark


@dataclass
class Landing:
    unit: PieceId
    target: Hex
    mark: Mark
    turn: int
    on_clear: bool
    roll: int | None = None
    direction: int | None = None
    fought: bool = False

    @property
    def scatters(self) -> bool:
        return self.roll is not None and self.roll <= (2 if self.on_clear else 5)


@dataclass
class Weapon:
    size: str
    target: Hex
    turn: int
    mark: Mark
    used: bool = False
    """For a plot: it has been detonated."""
    in_range: dict[PieceId, int] = field(default_factory=dict)
    """For a detonation: each unit that it reached, with its distance."""
    attacked: set[PieceId] = field(default_factory=set)


def radius(chart: Chart, size: str, column: str) -> int:
    """How far from its impact a weapon attacks on the ``+12`` or the ``-2`` column."""
    cell = chart.cell(column, chart.columns.index(size))
    return int(cell.value) if cell else 0
