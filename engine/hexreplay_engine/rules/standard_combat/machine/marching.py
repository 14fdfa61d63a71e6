"""The machine's moves: each stack goes as near to a goal as it can, and overruns what it can."""

import math
from collections.abc import Hashable, Iterator, Sequence

from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.paths import Reach, reach
from hexreplay_engine.rules.standard_combat import trips
from hexreplay_engine.rules.standard_combat.checks.movement import overstacked
from hexreplay_engine.rules.standard_combat.machine.fighting import overrun
from hexreplay_engine.rules.standard_combat.machine.staff import Staff
from hexreplay_engine.rules.standard_combat.memory import Progress

_FAR = 99
_PLACES_TO_TRY = 12


def _distances(staff: Staff, side: str, mech: bool) -> dict[Hex, int]:
    going = staff.play.going
    sets, ways = going.sets, going.from_a_source if mech else going.on_foot
    ring, found, far = sets.of(staff.goals(side)), dict[Hex, int](), 0
    left = sets.every & ~going.shut
    while ring:
        found |= dict.fromkeys(sets.labels(ring), far)
        left &= ~ring
        ring, far = sets.spread(ring, ways) & left, far + 1
    return found


def _within_reach(staff: Staff, units: Sequence[Piece], how: str) -> Reach:
    play, first = staff.play, units[0]
    mover, may_enter = play.mover(first, how), staff.may_enter(first)
    legal = trips.legal_steps(play, first.side, mover.mech, first.hex)
    left = min(
        (trips.allowance(play, unit, play.mover(unit, how)) or 0)
        - play.phase.progress.get(unit.id, Progress()).spent
        for unit in units
    )

    def permitted(here: Hex) -> Iterator[tuple[Hex, float]]:
        return (step for step in legal(here) if may_enter and may_enter(step[0]))

    return reach({first.hex: 0}, permitted if may_enter else legal, left)


def _march(staff: Staff, units: Sequence[Piece], distances: dict[Hex, int], must: bool) -> bool:
    """With ``must``, any other hex is better than this one."""
    how, start = staff.transport(units), units[0].hex
    found, drawback = _within_reach(staff, units, how), staff.drawback(units[0])
    ranked = sorted(
        (drawback(label, distances.get(label, _FAR)), cost, label)
        for label, cost in found.costs.items()
    )
    here = math.inf if must else drawback(start, distances.get(start, _FAR))
    better = (h for rank, _, h in ranked if rank < here and h != start and staff.has_room(units, h))
    tries = zip(range(_PLACES_TO_TRY), better, strict=False)
    return any(staff.go(units, found.path(label)[1:], how) for _, label in tries)


def _can_move(staff: Staff, unit: Piece) -> bool:
    play = staff.play
    capable = play.mover(unit).exploits and not play.is_unsupplied(unit)
    free = unit.id not in play.phase.engaged and (capable or not play.exploiting)
    return free and bool(play.mover(unit).allowance) and not staff.holds(unit)


def move_all(staff: Staff, side: str) -> None:
    play = staff.play
    distances = {mech: _distances(staff, side, mech) for mech in (False, True)}

    def way_for(unit: Piece) -> dict[Hex, int]:
        return distances[bool(play.mover(unit).mech)]

    def alike(unit: Piece) -> Hashable:
        own_way = staff.follows(unit) or staff.may_enter(unit)
        return unit.hex, play.mover(unit).mech, play.pace(unit), bool(own_way) and unit.id

    parties = staff.parties((unit for unit in play.on_map(side) if _can_move(staff, unit)), alike)
    for party in sorted(
        parties, key=lambda p: (staff.follows(p[0]), way_for(p[0]).get(p[0].hex, _FAR))
    ):
        if [play.unit(unit.id) for unit in party] != party:
            continue  # It was drawn into another stack's overrun.
        crowded = bool(play.stack_fault(play.friends_at(party[0].hex, side)))
        if _march(staff, party, way_for(party[0]), crowded) and not staff.follows(party[0]):
            overrun(staff, [play.unit(unit.id) for unit in party])

    while faults := list(overstacked(play, side, play.phase.first_step * play.exploiting)):
        units = play.friends_at(faults[0].subject, side)
        movers = (unit for unit in reversed(units) if not play.exploiting)
        if not any(_march(staff, [unit], way_for(unit), True) for unit in movers):
            weakest = max(units, key=lambda unit: (not play.escapes(unit), unit.face))
            staff.pen.write(f"eliminate {staff.names([weakest])}")
