"""The hexes of a move, and the checks of it that titles share."""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from hexreplay_engine.mechanics.paths import Leg, NextSteps, reach
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, unit_fault, with_side
from hexreplay_engine.referee.rule import Reports


def route(
    unit: Piece, event: ev.Moved, steps_from: Callable[[Hex, Hex], NextSteps]
) -> tuple[list[Hex], list[Leg]]:
    """Return a move's hexes from where it began, and the legs for which there is no way at all.

    A leg that is given by its ends takes the cheapest way, by the steps that ``steps_from`` gives
    for its start and its goal.
    """
    hexes, no_way = [unit.hex] if unit.hex else [], list[Leg]()
    if not event.by_ends:
        return hexes + event.hexes, no_way
    for at, goal in enumerate(event.hexes):
        if hexes and at in event.by_ends:
            found = reach({hexes[-1]: 0}, steps_from(hexes[-1], goal), goal=goal)
            if goal in found.costs:
                hexes += found.path(goal)[1:]
                continue
            no_way.append((hexes[-1], goal))
        hexes.append(goal)
    return hexes, no_way


def jump(unit: Piece, here: Hex, there: Hex, rule: str = "") -> Fault:
    """Return the fault of a step between hexes that do not touch."""
    what = (
        f"went from {here} straight to {there}, which does not touch it. A path goes from hex to "
        "neighbouring hex; write -> to give only its ends."
    )
    return unit_fault(unit, what, rule=rule)


def intrusion(state: MechanicsState, unit: Piece, label: Hex, rule: str = "") -> Fault | None:
    """Return the fault of entering a hex, if the enemy holds it."""
    if not (enemies := state.blockers(label, unit.side)):
        return None
    what = (
        f"entered {label}, which {with_side(enemies[0])} holds. No unit may enter an enemy's hex."
    )
    return unit_fault(unit, what, rule=rule)


def path_faults(
    state: MechanicsState,
    unit: Piece,
    how: str,
    hexes: Sequence[Hex],
    no_way: Collection[Leg] = (),
    rule: str = "",
) -> Reports:
    """Report the legs that have no way, and a path's first step that is broken or barred."""
    for here, there in no_way:
        yield unit_fault(unit, f"has no open way from {here} to {there}.", state.by_the_map)
    for here, there in (leg for leg in pairwise(hexes) if leg not in no_way):
        if there not in state.ground.grid.neighbours[here]:
            fault: Fault | None = jump(unit, here, there, rule)
        else:
            fault = intrusion(state, unit, there, rule) or state.barrier(unit, here, there, how)
        if fault:
            yield fault
            return


def out_of_phase(
    state: MechanicsState, unit: Piece, event: ev.Moved, why: str = "", rule: str = ""
) -> Fault:
    """Return the fault of a unit that moves when it may not."""
    moved = "left the map" if event.how == "exit" else "moved"
    return unit_fault(unit, f"{moved} during {state.phase_name}. {why}".strip(), rule=rule)
