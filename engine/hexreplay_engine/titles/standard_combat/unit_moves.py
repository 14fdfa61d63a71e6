"""Follows a unit along a path: what it costs, and what stands in the way."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.mechanics.paths import NextSteps, reach
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ScsMoveProgress
from hexreplay_engine.titles.standard_combat.units import ScsUnitProfile

ZONE_COST = "To enter an enemy zone"


class ScsUnitMove(NamedTuple):
    """One unit's path in a move, with its progress before and after."""

    unit: Piece
    mover: ScsUnitProfile
    hexes: list[Hex]
    """From where it began. A leg that is given by its ends is filled in by the cheapest way."""
    before: ScsMoveProgress
    after: ScsMoveProgress
    no_way: list[tuple[Hex, Hex]]
    """Legs given by their ends, for which there is no way at all."""

    @property
    def legs(self) -> Iterator[tuple[Hex, Hex]]:
        return (leg for leg in pairwise(self.hexes) if leg not in self.no_way)


def allowance(state: StandardCombatState, unit: Piece, mover: ScsUnitProfile) -> float | None:
    """Return a unit's movement allowance now; None if it is not known."""
    return None if mover.allowance is None else mover.allowance * state.pace(unit)


def legal_steps(state: StandardCombatState, side: str, mech: bool | None, start: Hex) -> NextSteps:
    """Return a function for the legal steps from a hex and their costs, for a path search."""
    costs, enemy = state.costs, state.enemy(side)
    bit, toll = costs.sets.bit, state.figure(ZONE_COST)[0]
    held, zone, rigid = state.occupied(enemy), state.controlled(enemy), state.rigid(enemy)

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        gripped = bit[here] & rigid
        if here == start or not gripped:
            barred = held | zone if gripped else held
            for there, cost in costs.steps(here, mech, side).items():
                if not bit[there] & barred and there not in costs.closed:
                    yield there, cost + toll if bit[there] & zone else cost

    return steps


def move_of(state: StandardCombatState, event: ev.Moved, unit: Piece) -> ScsUnitMove:
    """Follow one unit along a move that is about to be made."""
    costs, mover = state.costs, state.mover(unit, event.how)
    hexes, no_way = [unit.hex] if unit.hex else [], []
    for at, place in enumerate(event.path):
        if not isinstance(place, str):
            break
        if hexes and at in event.by_ends:
            here = hexes[-1]
            found = reach({here: 0}, legal_steps(state, unit.side, mover.mech, here), goal=place)
            if place in found.costs:
                hexes += found.path(place)[1:]
                continue
            no_way.append((here, place))
        hexes.append(place)

    before = state.phase.progress.get(unit.id, ScsMoveProgress())
    entered = [there for _, there in pairwise(hexes)]
    ground = sum(
        costs.steps(here, mover.mech, unit.side).get(there, costs.road)
        for here, there in pairwise(hexes)
    )
    on_foot = sum(
        costs.steps(here, False, unit.side).get(there, costs.road)
        for here, there in pairwise(hexes)
    )
    if event.by_ends and entered:
        on_foot = state.ground.grid.distance(hexes[0], hexes[-1])
    tolls = state.figure(ZONE_COST)[0] * sum(state.in_enemy_zone(h, unit.side) for h in entered)
    after = before._replace(
        spent=before.spent + ground + tolls,
        tolls=before.tolls + tolls,
        hexes=before.hexes + len(entered),
        by_class=before.by_class or ground > on_foot,
        halted=before.halted or bool(costs.sets.of(entered) & state.rigid(state.enemy(unit.side))),
    )
    return ScsUnitMove(unit, mover, hexes, before, after, no_way)


def moves_of(state: StandardCombatState, event: ev.Moved) -> list[ScsUnitMove]:
    """Follow each unit of a move that is about to be made."""
    units = map(state.unit, event.pieces)
    return state.for_event(event, lambda: [move_of(state, event, unit) for unit in units])
