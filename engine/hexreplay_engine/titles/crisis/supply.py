"""Lines of supply (7.0)."""

from functools import lru_cache
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, either
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model.hexes import Hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.crisis import command, terms
from hexreplay_engine.titles.crisis.costs import CrisisCosts
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Judgement
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN, ISRAELI

_ISRAELI_REACH = 7
_NO_ROADS = MissingData(
    "the roads that supply runs along", "State them, or mark units “out of supply”.", "7.1"
)


class SupplySource(NamedTuple):
    """What a unit traces its supply to."""

    kind: str
    stripe: str = ""
    """For a headquarters of an army, the stripe that ties the unit to it."""


_ON_A_ROAD, _BY_ROAD, _BY_DIVISION = map(SupplySource, ("its own road", "a road", "a division"))


class CrisisSupplyLines:
    """Where one side can trace, through some hexes and over some bridges."""

    def __init__(
        self, state: CrisisState, side: str, clear: HexSet, spans: frozenset[Hexside]
    ) -> None:
        self._state, self._side, self._clear = state, side, clear
        self._ways, roads, self._last_steps = _ways(state.costs, spans)
        self.roads = state.line((side, "roads"), state.costs.sources[side] & clear, clear, roads)

    def within(self, starts: HexSet, length: int | None, source: str = "") -> HexSet:
        """The hexes that a line of some length, or of any, passes through from a source."""
        if length is None:
            return self._state.line((self._side, source), starts, self._clear, self._ways)
        return self._state.sets.within(starts, length, self._clear, self._ways)

    def serves(self, starts: HexSet, length: int | None, source: str = "") -> HexSet:
        """The hexes that can trace a line, which need not be ones that it could pass through."""
        state, bit = self._state, self._state.sets.bit

        def trace() -> tuple[HexSet, HexSet]:
            near = self.within(starts, length and length - 1, source)
            return near, starts | state.sets.spread(near, self._last_steps)

        # A headquarters' radius is untouched by what happens beyond it.
        scope = state.sets.disc(state.unit(source).hex, length) if source else state.sets.every
        inputs = (starts, length, self._clear & scope, self._ways)
        near, served = state.reusing((self._side, source), inputs, trace)
        for label, (side, behind) in state.war.bridgeheads.items():
            if side == self._side and bit[behind] & near:
                served |= bit[label]
        return served


@lru_cache(maxsize=16)
def _ways(costs: CrisisCosts, spans: frozenset[Hexside]) -> list[StepMasks]:
    """The steps of any line, of a road, and into a line's last hex, with some bridges standing."""
    bridged = costs.sets.across(spans)
    return [either(ways, bridged) for ways in (costs.supply_ways, costs.road_ways, costs.dry_ways)]


def lines(state: CrisisState, side: str) -> CrisisSupplyLines:
    """Return where a side can trace supply, as the units and bridges stand."""

    def trace() -> CrisisSupplyLines:
        clear = state.sets.every ^ state.barred(side, state.occupied(side, ARMED), HOLDS_GROUND)
        spans = frozenset(state.spans(side))
        return state.reusing(
            side, (clear, spans, state.costs), lambda: CrisisSupplyLines(state, side, clear, spans)
        )

    return state.cached(BOTH, side, trace)


def source_of(state: CrisisState, unit: Piece) -> SupplySource | None:
    """Return what a unit traces to, with any stripe that it must have; None if it needs nothing."""
    profile = state.profile(unit)
    if profile.kind in ("commando", "garrison"):
        return None
    if unit.side == ISRAELI:
        return _BY_ROAD
    if profile.kind in terms.HQS:
        return _ON_A_ROAD
    return _BY_DIVISION if profile.division else SupplySource("an army", profile.hq)


def _served(state: CrisisState, side: str, source: SupplySource, wanted: HexSet) -> HexSet:
    """Return those of some hexes that can trace to a source."""
    traced, bit, found = lines(state, side), state.sets.bit, 0
    if source is _ON_A_ROAD:
        return wanted & traced.roads
    if source is _BY_ROAD:
        return wanted & traced.serves(traced.roads, _ISRAELI_REACH if side == ISRAELI else None)
    if source is _BY_DIVISION:
        for hq in command.headquarters(state, side, "division HQ"):
            radius = state.profile(hq).radius
            if (wanted ^ (wanted & found)) & state.sets.disc(hq.hex, 1 if radius == 0 else radius):
                found |= traced.serves(bit[hq.hex], radius, hq.id)
        return wanted & found
    for hq in command.headquarters_of(state, side, source.stripe):
        if bit[hq.hex] & traced.roads and (reach := wanted & command.reach(state, hq)):
            found |= reach & traced.serves(bit[hq.hex], None, hq.id)
    return found


def supplied(state: CrisisState, unit: Piece) -> Judgement:
    """Whether a unit is in supply, with what that rests on."""
    if not unit.hex or unit.id in state.turn.airlanded or not (source := source_of(state, unit)):
        return Judgement(True)
    if terms.UNSUPPLIED in unit.markers:
        return Judgement(False)
    if not state.costs.sources[unit.side]:
        return Judgement(True, gap=_NO_ROADS)
    if unit.side == EGYPTIAN and not state.has_headquarters(EGYPTIAN):
        return Judgement(True, gap=command.commanded(state, unit).gap)
    served = _served(state, unit.side, source, state.sets.bit[unit.hex])
    return Judgement(bool(served), state.by_the_map)


def with_lines(state: CrisisState, side: str, hexes: HexSet) -> HexSet:
    """Return those of some hexes that a side's roads reach, whoever is in them (19.1)."""
    return _served(state, side, _BY_ROAD, hexes) if hexes and state.costs.sources[side] else hexes


def cut_off(state: CrisisState, side: str) -> list[Piece]:
    """Return a side's units that are out of supply."""
    return state.cached(BOTH, (side, len(state.turn.airlanded)), lambda: _cut_off(state, side))


def _cut_off(state: CrisisState, side: str) -> list[Piece]:
    suspects = state.occupied(side, terms.UNSUPPLIED)
    for role, hexes in list(state.positions(side).hexes.items()):
        if hexes and type(role) is SupplySource:
            suspects |= hexes ^ _served(state, side, role, hexes)
    units = (u for u in state.on_map(side) if state.sets.bit[u.hex] & suspects) if suspects else ()
    return [unit for unit in units if not supplied(state, unit).holds]


def supply_status(state: CrisisState, side: str) -> SupplyStatus:
    """Return a side's supplied hexes and its units that are cut off, for the map."""
    traced = lines(state, side)
    hexes = traced.within(traced.roads, _ISRAELI_REACH if side == ISRAELI else None)
    return state.supply_shown("supply", hexes, cut_off(state, side))


def why_unable(
    state: CrisisState, unit: Piece, in_command: bool = True
) -> tuple[str, tuple[Basis, ...]]:
    """Return why a unit is not in supply, in command and clear of the enemy, as many acts need."""
    if unit.hex and state.in_enemy_zone(unit.hex, unit.side):
        return "in an enemy zone of control", state.by_the_map
    if not (fed := supplied(state, unit)).holds:
        return "out of supply", fed.rests_on
    if in_command and not (led := command.commanded(state, unit)).holds:
        return "out of command", led.rests_on
    return "", ()
