"""Follows a unit along a path: what it costs, and what stands in the way."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.paths import Steps, reach
from hexreplay_engine.rules.standard_combat.memory import Progress
from hexreplay_engine.rules.standard_combat.units import Profile

if TYPE_CHECKING:
    from hexreplay_engine.rules.standard_combat.play import StandardCombat

ZONE_COST = "To enter an enemy zone"


class Trip(NamedTuple):
    unit: Piece
    mover: Profile
    hexes: list[Hex]
    """From where it began. A leg that is given by its ends is filled in by the cheapest way."""
    before: Progress
    after: Progress
    no_way: list[tuple[Hex, Hex]]
    """Legs given by their ends, for which there is no way at all."""

    @property
    def legs(self) -> Iterator[tuple[Hex, Hex]]:
        return (leg for leg in pairwise(self.hexes) if leg not in self.no_way)


def allowance(play: StandardCombat, unit: Piece, mover: Profile) -> float | None:
    return None if mover.allowance is None else mover.allowance * play.pace(unit)


def legal_steps(play: StandardCombat, side: str, mech: bool | None, start: Hex) -> Steps:
    going, enemy = play.going, play.enemy(side)
    bit, toll = going.sets.bit, play.figure(ZONE_COST)[0]
    held, zone, rigid = play.occupied(enemy), play.controlled(enemy), play.rigid(enemy)

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        gripped = bit[here] & rigid
        if here == start or not gripped:
            barred = held | zone if gripped else held
            for there, cost in going.steps(here, mech, side).items():
                if not bit[there] & barred and there not in going.closed:
                    yield there, cost + toll if bit[there] & zone else cost

    return steps


def trip_of(play: StandardCombat, event: ev.Moved, unit: Piece) -> Trip:
    going, mover = play.going, play.mover(unit, event.how)
    hexes, no_way = [unit.hex] if unit.hex else [], []
    for at, place in enumerate(event.path):
        if not isinstance(place, str):
            break
        if hexes and at in event.by_ends:
            here = hexes[-1]
            found = reach({here: 0}, legal_steps(play, unit.side, mover.mech, here), goal=place)
            if place in found.costs:
                hexes += found.path(place)[1:]
                continue
            no_way.append((here, place))
        hexes.append(place)

    before = play.phase.progress.get(unit.id, Progress())
    entered = [there for _, there in pairwise(hexes)]
    ground = sum(
        going.steps(here, mover.mech, unit.side).get(there, going.road)
        for here, there in pairwise(hexes)
    )
    on_foot = sum(
        going.steps(here, False, unit.side).get(there, going.road)
        for here, there in pairwise(hexes)
    )
    if event.by_ends and entered:
        on_foot = play.ground.grid.distance(hexes[0], hexes[-1])
    tolls = play.figure(ZONE_COST)[0] * sum(play.in_enemy_zone(h, unit.side) for h in entered)
    after = before._replace(
        spent=before.spent + ground + tolls,
        tolls=before.tolls + tolls,
        hexes=before.hexes + len(entered),
        by_class=before.by_class or ground > on_foot,
        halted=before.halted or bool(going.sets.of(entered) & play.rigid(play.enemy(unit.side))),
    )
    return Trip(unit, mover, hexes, before, after, no_way)
