"""Follows a unit along a path: what it costs, and what stands in the way."""

import math
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.movement import route
from hexreplay_engine.mechanics.paths import Leg, NextSteps
from hexreplay_engine.mechanics.zones import steps_past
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
    entered: HexSet
    before: ScsMoveProgress
    after: ScsMoveProgress
    no_way: list[Leg]
    """Legs given by their ends, for which there is no way at all."""
    barred: bool
    """Some step is one that the terrain does not allow, or is no step."""


def allowance(state: StandardCombatState, unit: Piece, mover: ScsUnitProfile) -> float | None:
    """Return a unit's movement allowance now; None if it is not known."""
    return None if mover.allowance is None else mover.allowance * state.pace(unit)


def legal_steps(state: StandardCombatState, side: str, mech: bool | None, start: Hex) -> NextSteps:
    """Return a function for the legal steps from a hex and their costs, for a path search."""
    costs, rigid = state.costs, state.rigid(state.enemy(side))

    def ground(here: Hex) -> list[tuple[Hex, float]]:
        return [
            step for step in costs.steps(here, mech, side).items() if step[0] not in costs.closed
        ]

    return steps_past(state, side, start, ground, rigid, state.figure(ZONE_COST)[0])


def _move_of(
    state: StandardCombatState,
    event: ev.Moved,
    unit: Piece,
    mover: ScsUnitProfile,
    before: ScsMoveProgress,
) -> ScsUnitMove:
    """Follow one unit along a move that is about to be made."""
    costs, side = state.costs, unit.side
    hexes, no_way = route(unit, event, lambda here, _: legal_steps(state, side, mover.mech, here))
    ground = costs.legs(bool(mover.mech), side).total(hexes)
    on_foot = costs.legs(False, side).total(hexes) if mover.mech else ground
    if barred := math.inf in (ground, on_foot):
        # A step that cannot be taken is another rule's finding, and costs the least that any does.
        ground, on_foot = (
            sum(costs.steps(a, mech, side).get(b, costs.road) for a, b in pairwise(hexes))
            for mech in (mover.mech, False)
        )
    if event.by_ends and len(hexes) > 1:
        on_foot = state.ground.grid.distance(hexes[0], hexes[-1])
    enemy, entered = state.enemy(side), state.sets.of(hexes[1:])
    zone = entered & state.controlled(enemy)
    tolls = zone and sum(
        [state.figure(ZONE_COST)[0] for h in hexes[1:] if state.sets.bit[h] & zone]
    )
    after = ScsMoveProgress(
        spent=before.spent + ground + tolls,
        tolls=before.tolls + tolls,
        hexes=before.hexes + max(len(hexes) - 1, 0),
        halted=before.halted or bool(entered & state.rigid(enemy)),
        overran=before.overran,
        by_class=before.by_class or ground > on_foot,
    )
    return ScsUnitMove(unit, mover, hexes, entered, before, after, no_way, barred)


def moves_of(state: StandardCombatState, event: ev.Moved) -> list[ScsUnitMove]:
    """Follow each unit of a move that is about to be made, if it costs movement points."""
    return state.facts(event, _follow_each)


def _follow_each(state: StandardCombatState, event: ev.Moved) -> list[ScsUnitMove]:
    moves: list[ScsUnitMove] = []
    for unit in map(state.unit, event.pieces if event.how in state.marches else ()):
        mover, before = state.mover(unit, event.how), state.progress(unit.id)
        # The units of a stack mostly go alike.
        last = moves[-1] if moves else None
        if last and (last.mover.mech, last.before, last.unit.hex) == (mover.mech, before, unit.hex):
            moves.append(ScsUnitMove(unit, mover, *last[2:]))
        else:
            moves.append(_move_of(state, event, unit, mover, before))
    return moves
