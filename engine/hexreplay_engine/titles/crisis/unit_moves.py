"""Follows units along a path: what they may spend, what it costs, and how they cross the Canal."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec.structs import replace

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.movement import route
from hexreplay_engine.mechanics.paths import Leg, NextSteps
from hexreplay_engine.mechanics.zones import steps_past
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.titles.crisis import bridges, command, supply, terms
from hexreplay_engine.titles.crisis.costs import CrisisStepCost
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import CrisisMoveProgress
from hexreplay_engine.titles.crisis.units import missing_value

_SWIM_THE_CANAL = 3
_TOWING = {"Prefab": 2, "Uniflote": 4}


class Crossing(NamedTuple):
    """One unit's crossing of the Canal: where, by what means and at what cost."""

    here: Hex
    there: Hex
    means: Literal["bridge", "swimming", "alone", "ferry", "escorted", ""]
    """Empty if the unit has none."""
    price: CrisisStepCost = CrisisStepCost(0)
    ferry: PieceId = ""

    @property
    def where(self) -> Hexside:
        return hexside(self.here, self.there)


class CrisisUnitMove(NamedTuple):
    """One unit's path in a move, with its progress before and after."""

    unit: Piece
    hexes: list[Hex]
    """From where it began. A leg that is given by its ends is filled in by the cheapest way."""
    before: CrisisMoveProgress
    after: CrisisMoveProgress
    limit: int | None
    crossings: list[Crossing]
    no_way: list[Leg]
    """Legs given by their ends, for which there is no way at all."""
    entered: HexSet
    plain: bool
    """Each step is to a neighbour on the same bank, at a known cost."""


def vehicle(state: CrisisState, unit: Piece) -> Piece:
    """What a unit moves as: its transport, if it is aboard one."""
    return state.unit(state.war.riders.get(unit.id, unit.id))


def movement_class(state: CrisisState, unit: Piece, retreating: bool = False) -> str:
    """Return the class that a unit moves as, perhaps after “road” or “swimming”."""
    profile = state.profile(vehicle(state, unit))
    if profile.kind in (*terms.EQUIPMENT, "bus"):
        return f"road {profile.moves}"
    swims = profile.kind in terms.AMPHIBIOUS and not retreating
    return f"swimming {profile.moves}" if swims else profile.moves


def barrier(state: CrisisState, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
    """Return the fault of a step that the ground forbids, the Canal aside."""
    moves = movement_class(state, unit, retreating=how in ("retreat", "displace"))
    if state.costs.price(here, there, moves):
        return None
    kind = vehicle(state, unit).type if how in terms.MARCHES else ""
    rule = "6.3" if kind == "bus" else "15.1.2" if kind in terms.EQUIPMENT else ""
    why = "It keeps to the roads." if rule else "The ground is prohibited."
    return unit_fault(unit, f"cannot go from {here} to {there}. {why}", state.by_the_map, rule)


def _halved(points: int | None, times: int) -> int | None:
    return None if points is None else math.ceil(points / 2**times)


def is_rebuilt(unit: Piece) -> bool:
    """Whether a unit about to move is being rebuilt. A lost headquarters returns itself (4.1)."""
    return not unit.hex and unit.status == "eliminated" and unit.type not in terms.HQS


def progress_of(
    state: CrisisState, unit: Piece, company: Sequence[Piece] = ()
) -> CrisisMoveProgress:
    """Return a unit's move so far. Supply and command are judged at the instant that it begins."""
    if unit.id in state.phase.progress:
        return state.phase.progress[unit.id]
    company, points = company or [unit], state.profile(vehicle(state, unit)).allowance
    patron = leader = ""
    if len(company) > 1 or unit.type in _TOWING:
        towed = [_TOWING[u.type] for u in company if u.type in _TOWING]
        if towed and unit.type in (*terms.TANKS, *_TOWING):
            points = min(towed)
        if leaders := [u for u in company if u.type == "commander" and u.id != unit.id]:
            leader = max(leaders, key=lambda u: state.profile(u).leadership or 0).id
    fed, chain = supply.supplied(state, unit), command.command_status(state, company)
    halvings = (not fed.holds) + (unit.id in chain.out) + (state.board.phase == terms.INITIATIVE)
    if chain.favours:
        patron = next((hq for hq, stack in chain.favours.items() if unit.id in stack), "")
    gaps = (fed.gap, *chain.gaps, missing_value("factors") if points is None else None)
    return CrisisMoveProgress(
        allowance=_halved(points, halvings),
        unaided=_halved(points, halvings + bool(patron)),
        patron=patron,
        rests_on=fed.rests_on + chain.rests_on,
        gaps=tuple(filter(None, gaps)),
        leader=leader,
        spent=(points or 0) // 2 if is_rebuilt(unit) else 0,
    )


def spend(state: CrisisState, unit: Piece, points: float) -> None:
    """Charge a unit movement points."""
    before = progress_of(state, unit)
    state.phase.progress[unit.id] = replace(before, spent=before.spent + points)


def halt(state: CrisisState, unit: Piece, rule: str) -> None:
    """End a unit's move for this phase, under a rule."""
    state.phase.progress[unit.id] = replace(progress_of(state, unit), done=rule)


def ferries(state: CrisisState, unit: Piece, here: Hex, there: Hex) -> list[Piece]:
    """Return the ferries at hand that could carry a unit, busy or not (14.1, 14.1.1)."""
    profile = state.profile(unit)
    light = profile.moves == "Leg" or profile.kind in (*terms.ANTITANK, "brigade HQ")
    company = profile.kind in terms.TANKS and profile.size == "company"
    if unit.id in state.war.riders or profile.steps == 4:
        return []
    kinds = ("engineer", "Gilowa") if light else ("Gilowa",) if company else ()
    crossed = (
        u for u in state.friends_at(there, unit.side) if state.phase.starts.get(u.id) == here
    )
    return [u for u in (*state.friends_at(here, unit.side), *crossed) if u.type in kinds]


class CrossingPlanner:
    """Takes the units of one order over the Canal in turn, each finding what the last has left."""

    def __init__(self, state: CrisisState, event: ev.Moved) -> None:
        self._state, self._event = state, event
        self._turned: dict[Hexside, int] = defaultdict(int)
        self._busy = set(state.turn.ferries)

    def cross(self, unit: Piece, here: Hex, there: Hex) -> Crossing:
        state, how, where = self._state, self._event.how, hexside(here, there)
        kind, retreating = unit.type, how in ("retreat", "displace")
        toll = bridges.crossing_cost(state, where, unit, self._turned[where], own=retreating)
        swims = kind in terms.AMPHIBIOUS and not retreating
        if toll and how != terms.FERRY and not (swims and toll.points > _SWIM_THE_CANAL):
            self._turned[where] += bridges.weight(state, unit)
            return Crossing(here, there, "bridge", toll)
        if retreating:
            return Crossing(here, there, "")
        if swims:
            return Crossing(here, there, "swimming", CrisisStepCost(_SWIM_THE_CANAL))
        if kind in ("engineer", "commando"):
            return Crossing(here, there, "alone")
        if kind == "commander":
            company = map(state.unit, self._event.pieces)
            escorted = any(each.type != "commander" for each in company)
            return Crossing(here, there, "escorted" if escorted else "")
        for ferry in ferries(state, unit, here, there):
            if ferry.id not in self._busy:
                self._busy.add(ferry.id)
                return Crossing(here, there, "ferry", ferry=ferry.id)
        return Crossing(here, there, "")

    def crossings(self, unit: Piece, hexes: Sequence[Hex]) -> list[Crossing]:
        legs = (leg for leg in pairwise(hexes) if self._state.costs.over_canal(*leg))
        return [self.cross(unit, *leg) for leg in legs]


def legal_steps(state: CrisisState, unit: Piece, start: Hex, ahead: int = 0) -> NextSteps:
    """Return a function for the legal steps from a hex and their costs, for a path search."""
    costs, zone = state.costs, state.controlled(state.enemy(unit.side))
    moves, slips = movement_class(state, unit), state.profile(unit).slippery

    def ground(here: Hex) -> Iterator[tuple[Hex, float]]:
        for there, step in costs.steps(here, moves).items():
            yield there, step.points + (slips and not state.sets.of((here, there)) & ~zone)
        for there in costs.far_bank(here) if here in costs.banks else ():
            toll = bridges.crossing_cost(state, hexside(here, there), unit, ahead)
            toll = CrisisStepCost(_SWIM_THE_CANAL) if moves.startswith("swimming") else toll
            if toll and (price := costs.price(here, there, moves)):
                yield there, price.points + toll.points

    return steps_past(state, unit.side, start, ground, 0 if slips else zone)


def _trip(
    state: CrisisState, event: ev.Moved, unit: Piece, company: list[Piece], crosser: CrossingPlanner
) -> CrisisUnitMove:
    costs, moves, slips = state.costs, movement_class(state, unit), state.profile(unit).slippery

    def steps_from(start: Hex, goal: Hex) -> NextSteps:
        over = costs.over_canal(start, goal)
        return (lambda _here: [(goal, 0)]) if over else legal_steps(state, unit, start)

    hexes, no_way = route(unit, event, steps_from)
    before, entered = progress_of(state, unit, company), state.sets.of(hexes[bool(unit.hex) :])
    cost, zone = costs.legs(moves).total(hexes), state.controlled(state.enemy(unit.side))
    exact, whole, crossings = True, False, []
    if not (plain := cost < math.inf):
        crossings = crosser.crossings(unit, hexes)
        whole = any(each.means in ("alone", "ferry") for each in crossings)
        prices = [costs.price(*leg, moves) or CrisisStepCost(0, False) for leg in pairwise(hexes)]
        prices += [each.price for each in crossings]
        cost, exact = sum(price.points for price in prices), all(price.exact for price in prices)
    if slips:
        cost += sum(state.sets.of(leg) & ~zone == 0 for leg in pairwise(hexes))
    leader = before.leader if before.leader in event.pieces else ""
    after = replace(
        before,
        leader=leader,
        spent=before.spent + (0 if whole else cost),
        exact=before.exact and (whole or exact),
        hexes=before.hexes + len(hexes) - bool(unit.hex),
        walked=before.walked or unit.id not in state.war.riders,
        bridged=before.bridged or "bridge" in [each.means for each in crossings],
        halted=before.halted or (not slips and bool(entered & zone)),
        done="14.1" if whole else before.done,
    )
    bonus = state.profile(state.unit(leader)).leadership if leader else 0
    limit = None if before.allowance is None or bonus is None else before.allowance + bonus
    return CrisisUnitMove(unit, hexes, before, after, limit, crossings, no_way, entered, plain)


def moves_of(state: CrisisState, event: ev.Moved) -> list[tuple[ev.Moved, CrisisUnitMove]]:
    """Return each unit's part in a move that is about to be made, beside the move."""
    return state.facts(event, _follow_each)


def _follow_each(state: CrisisState, event: ev.Moved) -> list[tuple[ev.Moved, CrisisUnitMove]]:
    company, crosser = state.units(event.pieces), CrossingPlanner(state, event)
    return [(event, _trip(state, event, unit, company, crosser)) for unit in company]


def is_hasty(state: CrisisState, move: CrisisUnitMove) -> bool:
    """Whether a move makes a unit hasty (9.1.1), by the least that it can have spent."""
    after = move.after
    if move.limit is None or after.spent <= move.limit // 2:
        return False
    if after.hexes == 1 and not after.bridged:
        return False
    marching = move.unit.type in terms.INFANTRY and not state.night
    return marching or state.in_enemy_zone(move.hexes[-1], move.unit.side)
