"""What the rules remember of nuclear weapons: the plots, the blasts and the units driven back."""

from dataclasses import dataclass, field

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.titledata.charts import Chart

INNER, OUTER = "+12", "-2"


def radius(chart: Chart, size: str, column: str) -> int:
    """How far from its impact a weapon attacks on the ``+12`` or the ``-2`` column."""
    cell = chart.cell(column, chart.columns.index(size))
    return int(cell.value) if cell else 0


@dataclass
class NuclearPlot:
    """A weapon that has been plotted on a hex."""

    size: str
    target: Hex
    turn: int
    used: bool = False


@dataclass
class Detonation:
    """A weapon that has gone off, and where the units stood."""

    size: str
    target: Hex
    turn: int
    phase: int
    mark: StepSource
    stood: dict[PieceId, Hex]
    """Where every unit was as it went off."""
    attacked: set[PieceId] = field(default_factory=set)

    def column(self, unit: PieceId, chart: Chart, grid: Grid) -> str:
        """The column on which it attacks a unit; empty if the unit is out of range."""
        if unit not in self.stood:
            return ""
        distance = grid.distance(self.stood[unit], self.target)
        return next((c for c in (INNER, OUTER) if distance <= radius(chart, self.size, c)), "")

    def reached(self, state: MechanicsState) -> list[PieceId]:
        chart = state.charts["Nuclear"]
        return [unit for unit in self.stood if self.column(unit, chart, state.ground.grid)]


class NuclearState:
    """Tracks plots, detonations and the units that they have stunned."""

    def __init__(self) -> None:
        self.plots: list[NuclearPlot] = []
        self.detonations: list[Detonation] = []
        self.stunned_on: dict[PieceId, int] = {}

    def plot_for(self, event: ev.Acted, turn: int) -> NuclearPlot | None:
        wanted = NuclearPlot(event.detail, event.where[0], turn - 1)
        return next((plot for plot in self.plots if plot == wanted), None)

    def current(self, state: MechanicsState) -> Detonation | None:
        """The weapon that a blast belongs to: the last to go off in this phase."""
        return next((each for each in self.detonations[-1:] if each.phase == state.now), None)

    def note(self, state: MechanicsState, event: ev.Event) -> None:
        turn, combat = state.board.turn, state.combat_of(event)
        match event:
            case ev.Acted(action="plot"):
                self.plots.append(NuclearPlot(event.detail, event.where[0], turn))
            case ev.Acted(action="detonate"):
                if plot := self.plot_for(event, turn):
                    plot.used = True
                stood = {unit.id: unit.hex for unit in state.board.on_map()}
                mark = StepSource(state.step, event.source)
                fired = Detonation(event.detail, event.where[0], turn, state.now, mark, stood)
                self.detonations.append(fired)
            case ev.CombatDeclared(kind="blast") if weapon := self.current(state):
                weapon.attacked.update(event.defenders)
            case ev.Moved(how="retreat") if combat and combat.kind == "blast":
                self.stunned_on |= dict.fromkeys(event.pieces, turn)
                state.reset_roles(state.unit(event.pieces[0]).side)

    def compute_odds(self, state: MechanicsState, combat: Combat) -> CombatOdds:
        weapon, unit = self.current(state), combat.defenders[0]
        chart, grid = state.charts["Nuclear"], state.ground.grid
        if not weapon or not (column := weapon.column(unit, chart, grid)):
            return CombatOdds(tables=("Active",))
        sure = column == weapon.column(unit, chart, grid.restaggered())
        distance = grid.distance(weapon.stood[unit], weapon.target)
        return CombatOdds(
            tables=("Active",),
            column=state.charts["Active"].columns.index(column),
            notes=(f"{weapon.size} at {weapon.target}, distance {distance}",),
            rests_on=() if sure else (state.ground.stagger,),
        )
