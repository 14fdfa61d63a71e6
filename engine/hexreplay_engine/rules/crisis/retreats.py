"""Where a unit may retreat, and what it costs (9.3.1)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.provenance import weakest
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.crisis import bridges, debts, trips, zones
from hexreplay_engine.rules.crisis.memory import Debt

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_MOST_ZONES = 3
"""No unit has the steps to pass through more."""


def trail_of(combat: Combat, unit: Piece) -> list[Hex]:
    """Its retreat so far, ending where it now stands."""
    return [*combat.trails.get(unit.id, [])[:-1], unit.hex]


def owed(play: Crisis, combat: Combat, unit: Piece) -> int:
    """The hexes that a unit has yet to retreat."""
    if not unit.hex or unit.id not in combat.must_retreat:
        return 0
    trail = trail_of(combat, unit)
    left = combat.must_retreat[unit.id] - (len(trail) - 1)
    # It may not stop among enemy commandos.
    return max(left, len(trail) > 1 and _among_commandos(play, unit, trail[-1]))


def _among_commandos(play: Crisis, unit: Piece, label: Hex) -> bool:
    return any(play.profile(u).armed for u in play.friends_at(label, play.enemy(unit.side)))


def costly(play: Crisis, unit: Piece, label: Hex) -> bool:
    """Whether retreating into a hex costs a step."""
    friends = (u for u in play.friends_at(label, unit.side) if u.counter.type != "commander")
    return zones.threatened(play, label, unit.side) and not any(u.id != unit.id for u in friends)


def onward(play: Crisis, unit: Piece, here: Hex) -> list[Hex]:
    going, moves = play.going, trips.gait(play, unit, retreating=True)
    bridged = (
        there
        for there in going.far_bank(here)
        if (bridge := play.war.bridges.get(hexside(here, there))) and bridge.side == unit.side
        if bridges.toll(play, hexside(here, there), unit) and going.price(here, there, moves)
    )
    solid = zones.presence(play, play.enemy(unit.side)).solid
    return [there for there in (*going.steps(here, moves), *bridged) if there not in solid]


def distance_from_enemy(play: Crisis, label: Hex, side: str) -> float:
    return play.ground.grid.nearest(label, zones.presence(play, play.enemy(side)).armed)


def ways_back(
    play: Crisis, unit: Piece, trail: Sequence[Hex], hexes: int, zones_allowed: int = _MOST_ZONES
) -> Iterator[list[Hex]]:
    """Every whole retreat that goes on from a trail, the furthest from the enemy first."""
    here = trail[-1]
    if hexes <= 0 and not _among_commandos(play, unit, here):
        yield list(trail)
        return
    choices = (there for there in onward(play, unit, here) if there not in trail)
    for there in sorted(choices, key=lambda h: -distance_from_enemy(play, h, unit.side)):
        zone = zones.threatened(play, there, unit.side)
        if zone <= zones_allowed:
            yield from ways_back(
                play, unit, [*trail, there], hexes - 1 + zone, zones_allowed - zone
            )


def can_go_on(play: Crisis, unit: Piece, trail: Sequence[Hex], hexes: int, clear: bool) -> bool:
    """To a hex that has room; and with ``clear``, without entering an enemy zone."""
    ways = ways_back(play, unit, trail, hexes, 0 if clear else _MOST_ZONES)
    return any(not zones.excess(play, (unit, *play.friends_at(way[-1], unit.side))) for way in ways)


def trapped(play: Crisis, combat: Combat, unit: Piece) -> bool:
    """Whether it cannot retreat, unless friends choose to make room."""
    hexes = owed(play, combat, unit)
    return bool(hexes) and not can_go_on(play, unit, trail_of(combat, unit), hexes, clear=False)


def path_of(play: Crisis, combat: Combat | None, event: ev.Moved, unit: Piece) -> list[Hex]:
    """From the unit's hex. One that is given by its ends takes the best way that ends there."""
    given = [unit.hex, *(place for place in event.path if isinstance(place, str))]
    if not (event.by_ends and combat):
        return given
    hexes = owed(play, combat, unit)
    ways = (
        way for most in (0, _MOST_ZONES) for way in ways_back(play, unit, [unit.hex], hexes, most)
    )
    return next((way for way in ways if set(given) <= set(way) and way[-1] == given[-1]), given)


def remember(play: Crisis, combat: Combat, event: ev.Moved) -> None:
    for unit in map(play.unit, event.pieces):
        path = path_of(play, combat, event, unit)[1:]
        if unit.id not in combat.must_retreat:
            continue
        combat.trails[unit.id] = [*trail_of(combat, unit), *path]
        combat.must_retreat[unit.id] += sum(zones.threatened(play, h, unit.side) for h in path)
        exempt = unit.counter.type == "commander" or unit.id in play.war.riders.values()
        if not exempt and (steps := sum(costly(play, unit, label) for label in path)):
            debt = Debt("9.3.1", "a retreat through an enemy zone", play.mark, [unit.id], steps)
            debt.combat, debt.rests_on = combat.number, (play.ground.basis,)
            debts.owe(play, debt)


def forced(play: Crisis, side: str | None) -> Iterator[ev.Event]:
    for combat in play.phase_combats:
        for unit in map(play.unit, combat.must_retreat):
            hexes = owed(play, combat, unit) if side in (None, unit.side) else 0
            if hexes and not any(ways_back(play, unit, trail_of(combat, unit), hexes)):
                derived = weakest([play.ground.basis, *combat.result_basis])
                yield ev.Eliminated(unit.id, derived=derived, combat=combat.number)


def outstanding(play: Crisis) -> Iterator[tuple[Combat, str]]:
    for combat in play.phase_combats:
        for unit in map(play.unit, combat.must_retreat):
            if hexes := owed(play, combat, unit):
                yield combat, f"{unit.counter.name} must retreat {counted(hexes, 'more hex')}."
