"""Lines of supply (7.0)."""

from functools import lru_cache

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, either
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titles.crisis import command, terms, zones
from hexreplay_engine.titles.crisis.costs import CrisisCosts
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Judgement
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

_ISRAELI_REACH = 7
_NO_ROADS = MissingData(
    "the roads that supply runs along", "State them, or mark units “out of supply”.", "7.1"
)


class CrisisSupplyLines:
    """Where one side can trace, as the units and bridges stand."""

    def __init__(
        self, costs: CrisisCosts, side: str, clear: HexSet, spans: frozenset[Hexside]
    ) -> None:
        self._sets, self._clear = costs.sets, clear
        self._ways, roads = _ways(costs, spans)
        self.roads = costs.sets.flood(costs.sources[side] & clear, clear, roads)

    def within(self, starts: HexSet, length: int | None) -> HexSet:
        """The hexes that a line of some length, or of any, reaches."""
        return self._sets.within(starts, length, self._clear, self._ways)


@lru_cache(maxsize=16)
def _ways(costs: CrisisCosts, spans: frozenset[Hexside]) -> tuple[StepMasks, StepMasks]:
    """The steps of any line, and those of a road, with some bridges over the Canal."""
    bridged = costs.sets.across(spans)
    return either(costs.supply_ways, bridged), either(costs.road_ways, bridged)


def lines(state: CrisisState, side: str) -> CrisisSupplyLines:
    """Return where a side can trace supply, as the units and bridges stand."""

    def trace() -> CrisisSupplyLines:
        own, enemy = zones.presence(state, side), zones.presence(state, state.enemy(side))
        barred = enemy.solid | (enemy.zone - own.armed)
        spans = frozenset(where for where, each in state.war.bridges.items() if each.side == side)
        # Most moves change no line, so the last answer is kept with the ground.
        last = state.ground.cache.get(("lines", side))
        if not last or last[0] != (barred, spans):
            clear = state.costs.sets.every & ~state.costs.sets.of(barred)
            last = ((barred, spans), CrisisSupplyLines(state.costs, side, clear, spans))
            state.ground.cache["lines", side] = last
        found: CrisisSupplyLines = last[1]
        return found

    return state.cached("both", ("lines", side), trace)


def _traces(state: CrisisState, side: str, label: Hex, starts: HexSet, length: int | None) -> bool:
    """The hex that a line is traced from need not be one that it could pass through."""
    costs, bit = state.costs, state.costs.sets.bit
    if bit[label] & starts:
        return True
    near = lines(state, side).within(starts, None if length is None else max(length - 1, 0))
    for other in costs.grid.neighbours[label]:
        if bit[other] & near:
            bridge = state.war.bridges.get(hexside(label, other))
            parted = state.ground.between(label, other) & {"canal", "water"}
            held = state.war.bridgeheads.get(label) == (side, other)
            if not parted or held or (bridge and bridge.side == side):
                return True
    return False


def _on_the_roads(state: CrisisState, hq: Piece) -> bool:
    return bool(state.costs.sets.bit[hq.hex] & lines(state, hq.side).roads)


def _egyptian(state: CrisisState, unit: Piece) -> bool:
    profile, bit = state.profile(unit), state.costs.sets.bit
    if profile.kind in terms.HQS:
        return _on_the_roads(state, unit)
    if profile.dedicated:
        return any(
            _traces(state, EGYPTIAN, unit.hex, bit[hq.hex], state.profile(hq).fixed("radius"))
            for hq in command.headquarters(state, EGYPTIAN, "division HQ")
        )
    return any(
        command.reaches(state, hq, unit.hex)
        and _on_the_roads(state, hq)
        and _traces(state, EGYPTIAN, unit.hex, bit[hq.hex], None)
        for hq in command.own_headquarters(state, unit)
    )


def supplied(state: CrisisState, unit: Piece) -> Judgement:
    """Whether a unit is in supply, with what that rests on."""
    kind = unit.counter.type
    if kind in ("commando", "garrison") or not unit.hex or unit.id in state.turn.airlanded:
        return Judgement(True)
    if terms.UNSUPPLIED in unit.markers:
        return Judgement(False)
    if not state.costs.sources[unit.side]:
        return Judgement(True, gap=_NO_ROADS)
    if unit.side == ISRAELI:
        return Judgement(has_line(state, ISRAELI, unit.hex), (state.ground.basis,))
    if not state.has_headquarters(EGYPTIAN):
        return Judgement(True, gap=command.commanded(state, unit).gap)
    return Judgement(_egyptian(state, unit), (state.ground.basis,))


def has_line(state: CrisisState, side: str, label: Hex) -> bool:
    """Whether a hex, whoever is in it, can be reached from a side's roads (19.1)."""
    if not state.costs.sources[side]:
        return True
    length = _ISRAELI_REACH if side == ISRAELI else None
    return _traces(state, side, label, lines(state, side).roads, length)


def cut_off(state: CrisisState, side: str) -> list[Piece]:
    """Return a side's units that are out of supply."""
    return [unit for unit in state.on_map(side) if not supplied(state, unit).holds]


def supply_status(state: CrisisState, side: str) -> SupplyStatus:
    """Return a side's supplied hexes and its units that are cut off, for the map."""
    traced = lines(state, side)
    hexes = traced.within(traced.roads, _ISRAELI_REACH if side == ISRAELI else None)
    cut = tuple(unit.id for unit in cut_off(state, side))
    return SupplyStatus("supply", frozenset(state.costs.sets.labels(hexes)), cut)


def why_unable(
    state: CrisisState, unit: Piece, in_command: bool = True
) -> tuple[str, tuple[Basis, ...]]:
    """Return why a unit is not in supply, in command and clear of the enemy, as many acts need."""
    if unit.hex and zones.in_enemy_zone(state, unit.hex, unit.side):
        return "in an enemy zone of control", (state.ground.basis,)
    if not (fed := supplied(state, unit)).holds:
        return "out of supply", fed.rests_on
    if in_command and not (led := command.commanded(state, unit)).holds:
        return "out of command", led.rests_on
    return "", ()
