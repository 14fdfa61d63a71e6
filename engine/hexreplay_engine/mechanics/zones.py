"""How zones of control hinder a move: the search for a way past them, and the check of one."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.paths import NextSteps
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, unit_fault


def steps_past(
    state: MechanicsState,
    side: str,
    start: Hex,
    ground: NextSteps,
    stopping: HexSet,
    toll: float = 0,
) -> NextSteps:
    """Return the steps of ``ground`` that the enemy leaves open, for a path search.

    A unit halts in a ``stopping`` hex, and does not go from one straight into an enemy zone. Each
    hex of an enemy zone costs ``toll`` more.
    """
    bit, enemy = state.sets.bit, state.enemy(side)
    held, zone = state.occupied(enemy, HOLDS_GROUND), state.controlled(enemy)

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        gripped = bit[here] & stopping
        barred = held | zone if gripped else held
        for there, cost in ground(here) if here == start or not gripped else ():
            if not bit[there] & barred:
                yield there, cost + toll if bit[there] & zone else cost

    return steps


def zone_faults(
    state: MechanicsState, unit: Piece, hexes: Sequence[Hex], stopping: HexSet, halted: bool
) -> Iterator[Fault]:
    """Report a path that ``steps_past`` forbids. With ``halted``, its first hex ended a move."""
    bit = state.sets.bit
    if stops := [label for label in hexes[not halted : -1] if bit[label] & stopping]:
        what = f"went on from {stops[0]}, where an enemy zone of control stops it."
        yield unit_fault(unit, what, state.by_the_map)
    elif hexes[1:] and bit[hexes[0]] & stopping and state.in_enemy_zone(hexes[1], unit.side):
        what = f"went straight from one enemy zone into another, at {hexes[1]}."
        yield unit_fault(unit, what, state.by_the_map)
