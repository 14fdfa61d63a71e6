"""The machine's moves: each stack goes as near to a goal as it can, and overruns what it can."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import islice

from hexreplay_engine.bots.player import ids, names
from hexreplay_engine.mechanics.paths import Reach, reach
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.standard_combat import unit_moves
from hexreplay_engine.titles.standard_combat.machine.attacks import overrun
from hexreplay_engine.titles.standard_combat.machine.player import StandardCombatPlayer

_FAR = 99
_PLACES_TO_TRY = 12


def _distances(player: StandardCombatPlayer, side: str, mech: bool) -> dict[Hex, int]:
    costs, sets = player.state.costs, player.state.sets
    ways = sets.reversed(costs.from_a_source if mech else costs.on_foot)
    return sets.distances(sets.of(player.goals(side)), sets.every ^ costs.shut, {1: ways})


def _within_reach(player: StandardCombatPlayer, units: Sequence[Piece], how: str) -> Reach:
    state, first = player.state, units[0]
    mover, may_enter = state.mover(first, how), player.may_enter(first)
    legal = unit_moves.legal_steps(state, first.side, mover.mech, first.hex)
    left = min(
        (unit_moves.allowance(state, unit, state.mover(unit, how)) or 0)
        - state.progress(unit.id).spent
        for unit in units
    )

    def permitted(here: Hex) -> Iterator[tuple[Hex, float]]:
        return (step for step in legal(here) if may_enter and may_enter(step[0]))

    return reach({first.hex: 0}, permitted if may_enter else legal, left)


def _march(
    player: StandardCombatPlayer, units: Sequence[Piece], distances: dict[Hex, int], must: bool
) -> bool:
    """With ``must``, any other hex is better than this one."""
    how, start = player.transport(units), units[0].hex
    found, drawback = _within_reach(player, units, how), player.drawback(units[0])
    ranked = sorted(
        (drawback(label, distances.get(label, _FAR)), cost, label)
        for label, cost in found.costs.items()
    )
    here = math.inf if must else drawback(start, distances.get(start, _FAR))
    better = (h for rank, _, h in ranked if rank < here and h != start)
    tries = islice((label for label in better if player.has_room(units, label)), _PLACES_TO_TRY)
    return any(player.go(units, found.path(label)[1:], how) for label in tries)


def _can_move(player: StandardCombatPlayer, unit: Piece) -> bool:
    state = player.state
    capable = state.mover(unit).exploits and not state.is_unsupplied(unit)
    free = unit.id not in state.phase.engaged and (capable or not state.exploiting)
    return free and bool(state.mover(unit).allowance) and not player.holds(unit)


def move_all(player: StandardCombatPlayer, side: str) -> None:
    state = player.state
    distances = {mech: _distances(player, side, mech) for mech in (False, True)}

    def way_for(unit: Piece) -> dict[Hex, int]:
        return distances[bool(state.mover(unit).mech)]

    def alike(unit: Piece) -> Hashable:
        own_way = player.follows(unit) or player.may_enter(unit)
        return unit.hex, state.mover(unit).mech, state.pace(unit), bool(own_way) and unit.id

    parties = player.parties(filter(partial(_can_move, player), state.on_map(side)), alike)
    for party in sorted(
        parties, key=lambda p: (player.follows(p[0]), way_for(p[0]).get(p[0].hex, _FAR))
    ):
        if state.units(ids(party)) != party:
            continue  # It was drawn into another stack's overrun.
        crowded = bool(state.stack_fault(state.friends_at(party[0].hex, side)))
        if _march(player, party, way_for(party[0]), crowded) and not player.follows(party[0]):
            overrun(player, state.units(ids(party)))

    while faults := list(overstacked(state, state.phase_began * state.exploiting, side)):
        units = state.friends_at(faults[0].subject, side)
        movers = (unit for unit in reversed(units) if not state.exploiting)
        if not any(_march(player, [unit], way_for(unit), True) for unit in movers):
            weakest = max(units, key=lambda unit: (not state.escapes(unit), unit.face))
            player.write(f"eliminate {names([weakest])}")
