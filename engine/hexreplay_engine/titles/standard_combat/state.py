"""A game of the series in progress. A title subclasses it to add what its own rules decide."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import ClassVar

from msgspec.structs import replace

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.positions import EXERTS_ZONE
from hexreplay_engine.mechanics.state import GROUND, MechanicsState
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Area, Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.standard_combat.costs import Multiplier, ScsCosts
from hexreplay_engine.titles.standard_combat.state_data import (
    ColumnShift,
    ScsCombatState,
    ScsMoveProgress,
    ScsPhaseState,
)
from hexreplay_engine.titles.standard_combat.terms import EXPLOITATION, MOVEMENT, UNSUPPLIED
from hexreplay_engine.titles.standard_combat.units import ScsUnitProfile, profile_of


class StandardCombatState(MechanicsState):
    """A Standard Combat Series game in progress. A title overrides what its rules change."""

    marches: ClassVar[tuple[str, ...]] = ("move", "enter")
    """The kinds of move that go hex by hex and cost movement points."""
    closed_regions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.phase = ScsPhaseState()
        self.fights: dict[int, ScsCombatState] = {}
        self.out_of_supply: set[PieceId] = set()
        """As the last Supply Phases found."""
        self.figure = cache(self._figure)

    # Following the game

    def defended_whole(self, combat: Combat) -> Sequence[Hex]:
        return combat.targets[:1]

    def progress(self, unit: PieceId) -> ScsMoveProgress:
        """How far a unit has got with this phase's move."""
        return self.phase.progress.get(unit) or ScsMoveProgress()

    def with_overrun(self, unit: PieceId) -> ScsMoveProgress:
        """How far a unit would have got if it overran now."""
        before, cost = self.progress(unit), self.figure("To overrun")[0]
        return replace(before, spent=before.spent + cost, tolls=before.tolls + cost, overran=True)

    # The ground

    @cached_property
    def costs(self) -> ScsCosts:
        def build(ground: MapState) -> ScsCosts:
            closed = frozenset(h for name in self.closed_regions for h in ground.regions[name])
            return self.read_ground(ground, closed)

        return self.ground.compiled("costs", build)

    def _figure(self, row: str) -> tuple[int, Basis]:
        """One of the series' costs."""
        cell = self.charts["Series"].cell(row, 0)
        assert cell, row
        return int(cell.value), Basis("the series' movement costs", cell.provenance)

    # Units

    def profile(self, unit: Piece) -> ScsUnitProfile:
        known: ScsUnitProfile | None = self.profiles.get((unit.id, unit.face))
        if known is None:
            alike = (unit.face, unit.type, unit.factors, unit.counter.reduced, unit.counter.values)
            known = self.cached(GROUND, alike, lambda: profile_of(unit, self.charts["Units"]))
            self.profiles[unit.id, unit.face] = known
        return known

    def lineage(self, unit: Piece) -> tuple[str, ...]:
        return self.cached(GROUND, ("lineage", unit.id), lambda: self.setup.lineage(unit.counter))

    def exerts_zone(self, unit: Piece) -> bool:
        return self.profile(unit).zone

    def trace_zone(self, side: str) -> HexSet:
        return self.sets.spread(self.occupied(side, EXERTS_ZONE), self.costs.on_foot)

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        costs, mover = self.costs, self.mover(unit, how)
        if there in costs.steps(here, mover.mech, unit.side):
            return None
        on_foot = there in costs.steps(here, False, unit.side)
        what = (
            f"went from {here} to {there}, but the "
            f"{costs.obstacle(here, there, mover.mech, unit.side)} is closed to "
            f"{'mech' if on_foot else 'all'} units except along a road."
        )
        return unit_fault(
            unit, what, self.by_the_map + mover.moves_basis * on_foot, "chart.terrain"
        )

    def is_unsupplied(self, unit: Piece) -> bool:
        return unit.id in self.out_of_supply or UNSUPPLIED in unit.markers

    def supply_basis(self, unit: Piece) -> tuple[Basis, ...]:
        """What it rests on that a unit is out of supply, or is not."""
        return () if UNSUPPLIED in unit.markers else (self.ground.basis,)

    # The sequence of play

    @property
    def movement_phases(self) -> tuple[str, ...]:
        return (MOVEMENT, EXPLOITATION)

    def moving(self, side: str) -> bool:
        return self.board.side == side and self.board.phase.endswith((MOVEMENT, EXPLOITATION))

    @property
    def exploiting(self) -> bool:
        return self.board.phase.endswith(EXPLOITATION)

    # Reinforcements

    def terms(self, unit: Piece) -> Force | None:
        """Its force: for a unit that the log adds, the formation that the rulebook leaves open."""
        if listed := self.setup.roster.get(unit.id):
            return listed.force
        forces = {f.name: f for f in self.scenario.forces if f.open and f.side == unit.side}
        return next(filter(None, map(forces.get, reversed(self.lineage(unit)))), None)

    def due(self, unit: Piece) -> int:
        """The turn on which it arrives; 0 for one that is set up, or has no terms."""
        force = self.terms(unit)
        return force.turn if force else 0

    def areas(self, force: Force) -> tuple[Area, ...]:
        return force.areas

    def is_drawn(self, force: Force) -> bool:
        """Whether the map gives all of a force's regions. One that it does not is no limit."""
        return all(self.region(area.region) for area in self.areas(force) if area.region)

    def in_areas(self, label: Hex, force: Force) -> bool:
        areas = self.areas(force)
        return not areas or self.within(label, areas, regions=self.is_drawn(force))

    def is_due(self, unit: Piece) -> bool:
        return self.due(unit) <= self.board.turn

    # What a title decides

    def read_ground(self, ground: MapState, closed: frozenset[Hex]) -> ScsCosts:
        return ScsCosts(ground, self.charts, closed)

    def mover(self, unit: Piece, how: str = "") -> ScsUnitProfile:
        """What it moves as in this phase."""
        return self.profile(unit)

    def scales(self, unit: Piece) -> list[Multiplier]:
        """What multiplies its combat strength, besides the terrain chart."""
        return []

    def pace(self, unit: Piece) -> float:
        """The share of its movement allowance that it has."""
        return 1

    def rigid(self, side: str) -> HexSet:
        """The part of a side's zone that ends an enemy's move."""
        return 0

    def joins(self, combat: Combat, fight: ScsCombatState) -> None:
        """Adds to a combat what the title's rules bring to it unasked."""

    def support(self, combat: Combat) -> list[ColumnShift]:
        return []

    def holds_fast(self, unit: Piece) -> bool:
        """Whether it lets its hex ignore a retreat, and is lost if the others go."""
        return False

    def escapes(self, unit: Piece) -> bool:
        """Whether it takes its loss last, and by moving away."""
        return False
