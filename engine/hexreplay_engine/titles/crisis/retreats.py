"""Where a unit may retreat, and what it costs (9.3.1)."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import weakest
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.crisis import bridges, unit_moves, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import ARMED

_MOST_ZONES = 3
"""No unit has the steps to pass through more."""


def trail_of(combat: Combat, unit: Piece) -> list[Hex]:
    """Return a unit's retreat so far, ending where it now stands."""
    return [*combat.trails.get(unit.id, [])[:-1], unit.hex]


def owed(state: CrisisState, combat: Combat, unit: Piece) -> int:
    """The hexes that a unit has yet to retreat."""
    if not unit.hex or unit.id not in combat.must_retreat:
        return 0
    trail = trail_of(combat, unit)
    left = combat.must_retreat[unit.id] - (len(trail) - 1)
    # It may not stop among enemy commandos.
    return max(left, len(trail) > 1 and _among_commandos(state, unit, trail[-1]))


def _among_commandos(state: CrisisState, unit: Piece, label: Hex) -> bool:
    return zones.holds(state, state.enemy(unit.side), ARMED, label)


def costs_a_step(state: CrisisState, unit: Piece, label: Hex) -> bool:
    """Whether retreating into a hex costs a step."""
    friends = (u for u in state.friends_at(label, unit.side) if u.type != "commander")
    return state.in_enemy_zone(label, unit.side) and not any(u.id != unit.id for u in friends)


def next_hexes(state: CrisisState, unit: Piece, here: Hex) -> list[Hex]:
    """Return the hexes that a retreat could step to."""
    costs, moves = state.costs, unit_moves.movement_class(state, unit, retreating=True)
    banks = (there for there in costs.far_bank(here) if costs.price(here, there, moves))
    bridged = (h for h in banks if bridges.crossing_cost(state, hexside(here, h), unit, own=True))
    solid, bit = state.occupied(state.enemy(unit.side), HOLDS_GROUND), state.sets.bit
    return [there for there in (*costs.steps(here, moves), *bridged) if not bit[there] & solid]


def distance_from_enemy(state: CrisisState, label: Hex, side: str) -> float:
    armed, radius = state.occupied(state.enemy(side), ARMED), 0
    while armed and not state.sets.disc(label, radius) & armed:
        radius += 1
    return radius if armed else math.inf


def retreat_paths(
    state: CrisisState,
    unit: Piece,
    trail: Sequence[Hex],
    hexes: int,
    zones_allowed: int = _MOST_ZONES,
) -> Iterator[list[Hex]]:
    """Every whole retreat that goes on from a trail, the furthest from the enemy first."""
    here = trail[-1]
    if hexes <= 0 and not _among_commandos(state, unit, here):
        yield list(trail)
        return
    choices = (there for there in next_hexes(state, unit, here) if there not in trail)
    for there in sorted(choices, key=lambda h: -distance_from_enemy(state, h, unit.side)):
        zone = state.in_enemy_zone(there, unit.side)
        if zone <= zones_allowed:
            yield from retreat_paths(
                state, unit, [*trail, there], hexes - 1 + zone, zones_allowed - zone
            )


def can_retreat(
    state: CrisisState, unit: Piece, trail: Sequence[Hex], hexes: int, clear: bool
) -> bool:
    """Whether a retreat can reach a hex with room; with ``clear``, outside all enemy zones."""
    ways = retreat_paths(state, unit, trail, hexes, 0 if clear else _MOST_ZONES)
    return any(not state.stack_fault((unit, *state.friends_at(way[-1], unit.side))) for way in ways)


def trapped(state: CrisisState, combat: Combat, unit: Piece) -> bool:
    """Whether it cannot retreat, unless friends choose to make room."""
    hexes = owed(state, combat, unit)
    return bool(hexes) and not can_retreat(state, unit, trail_of(combat, unit), hexes, clear=False)


def path_of(state: CrisisState, combat: Combat | None, event: ev.Moved, unit: Piece) -> list[Hex]:
    """Return a retreat's hexes, from the unit's own. One given by its ends takes the best way."""
    given = [unit.hex, *event.hexes]
    if not (event.by_ends and combat):
        return given
    hexes = owed(state, combat, unit)
    ways = chain(
        *(retreat_paths(state, unit, [unit.hex], hexes, most) for most in (0, _MOST_ZONES))
    )
    return next((way for way in ways if set(given) <= set(way) and way[-1] == given[-1]), given)


def remember(state: CrisisState, combat: Combat, event: ev.Moved) -> None:
    """Record a retreat, and the steps that it costs."""
    for unit in map(state.unit, event.pieces):
        path = path_of(state, combat, event, unit)[1:]
        if unit.id not in combat.must_retreat:
            continue
        combat.trails[unit.id] = [*trail_of(combat, unit), *path]
        combat.must_retreat[unit.id] += sum(state.in_enemy_zone(h, unit.side) for h in path)
        exempt = unit.type == "commander" or unit.id in state.war.riders.values()
        if not exempt and (steps := sum(costs_a_step(state, unit, label) for label in path)):
            loss = state.owe("9.3.1", "a retreat through an enemy zone", [unit.id], steps)
            loss.combat, loss.rests_on = combat.number, state.by_the_map


def forced(state: CrisisState, side: str | None) -> Iterator[ev.Event]:
    """Yield the elimination of each unit that cannot retreat."""
    for combat in state.phase_combats:
        for unit in map(state.unit, combat.must_retreat):
            hexes = owed(state, combat, unit) if side in (None, unit.side) else 0
            if hexes and not any(retreat_paths(state, unit, trail_of(combat, unit), hexes)):
                derived = weakest([state.ground.basis, *combat.result_basis])
                yield ev.Eliminated(unit.id, derived=derived, combat=combat.number)
