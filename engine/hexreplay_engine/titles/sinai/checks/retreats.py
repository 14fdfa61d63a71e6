"""Retreats, displacements and advances: 8.4 and section 9."""

from itertools import pairwise

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.mechanics.movement import jump
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.sinai import aftermath, borders, supply
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder
from hexreplay_engine.titles.sinai.stacking import STACK, stack_size
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, is_supply

rules = Rules()


def _each_step(state: SinaiState, unit: Piece, ways: RetreatFinder, path: list[Hex]) -> Reports:
    for here, there in pairwise(path):
        if there not in state.ground.grid.neighbours[here]:
            yield jump(unit, here, there, "9.1")
        elif (step := ways.step(here, there)).rule:
            yield borders.forbidden(state, unit, here, there, step)
        elif is_sam(unit) and there not in dict(ways.onward(here)):
            what = f"went from {here} to {there}, but a SAM makes for the nearest map edge."
            yield unit_fault(unit, what, state.by_the_map, "24.10.3.1")


def _priorities(
    state: SinaiState, unit: Piece, ways: RetreatFinder, trail: list[Hex], begun: int
) -> Reports:
    if (taken := ways.rated(tuple(trail)))[:3] == (False, False, len(trail) - 1):
        return  # No retreat could be better.
    best = ways.best(tuple(trail[:begun]), len(trail) - 1)
    if not best or best[:3] >= taken[:3] or is_sam(unit):
        return
    if best[:2] == taken[:2] and any(
        ways.step(*p).missing for w in (best, taken) for p in pairwise(w.path)
    ):
        return
    why = f"costs {best.cost} movement points and not {taken.cost}"
    if best[:2] < taken[:2]:
        why = "displaces nobody" if best.crowded < taken.crowded else "ends the full distance away"
    what = f"had a retreat that {why}: {'-'.join(best.path)}."
    yield unit_fault(unit, what, state.by_the_map, "9.4")


def _retreat(state: SinaiState, unit: Piece, combat: Combat, event: ev.Moved) -> Reports:
    length = combat.must_retreat.get(unit.id, 0)
    ways = RetreatFinder(state, unit, combat, ahead=event.pieces.index(unit.id))
    begun = len(combat.trail(unit.id))
    if aftermath.takes_refuge(state, unit, combat, event):
        return
    if not (trail := aftermath.trail_after(state, unit, combat, event)):
        far = state.ground.grid.distance(combat.start[unit.id], str(event.path[-1]))
        yield unit_fault(
            unit,
            f"has no legal retreat of {counted(length, 'hex')} that ends there.",
            (state.ground.basis, *combat.result_basis) if far <= length else combat.result_basis,
        )
        return
    leaves = event.how == "exit"
    followed = length or not event.by_ends
    faults = list(_each_step(state, unit, ways, trail[begun - 1 :] if followed else []))
    if leaves and not (state.special.free_exit and state.ground.grid.edges(trail[-1])):
        faults.append(unit_fault(unit, f"may not retreat off the map from {trail[-1]}."))
    if len(set(trail)) < len(trail):
        faults.append(unit_fault(unit, "entered one hex twice in its retreat.", rule="9.5"))
    faults += combat_checks.overlong_retreat(unit, combat, len(trail) - 1 + leaves)
    yield from faults
    if not (faults or leaves) and len(trail) - 1 == length:
        yield from _priorities(state, unit, ways, trail, begun)


def _falls_back(state: SinaiState, unit: Piece, event: ev.Moved) -> Reports:
    """The supply unit goes back the way that it came, to the first hex where it can work."""
    if (trail := state.supply_trail) is None:
        return
    goal, bit = event.path[-1], state.sets.bit
    if goal not in trail:
        what = "fell back to a hex that it had never passed through."
        yield unit_fault(unit, what, rule="10.1.5")
        return
    working = supply.depot_sites(state)
    for label in (each for each in reversed(trail) if each != unit.hex and bit[each] & working):
        if label == goal:
            return
        # The rule does not say whether a friend makes a hex in an enemy zone good enough.
        if not bit[label] & state.controlled(state.enemy(unit.side)):
            yield unit_fault(
                unit,
                f"fell back to {goal}, but {label} is the nearest hex on its way back "
                "where it can give supply.",
                state.by_the_map,
                "10.1.5",
            )
            return


@rules.check("9.1 6.4 9.4 22.4.2 24.4.2 24.5.2 24.7", on=ev.Moved, only=("retreat", "exit"))
def retreats_as_the_result_says(state: SinaiState, event: ev.Moved) -> Reports:
    driven_off = aftermath.driven_off_by(state, event)
    if event.how != "retreat" and not driven_off:
        return
    combat = driven_off or state.combat_of(event)
    for unit in map(state.unit, event.pieces):
        unknown = combat and combat.decided and not combat.result and unit.id in combat.defenders
        if is_supply(unit):
            yield from _falls_back(state, unit, event)
        elif combat and (unknown or unit.id in combat.must_retreat):
            yield from _retreat(state, unit, combat, event)
        else:
            yield combat_checks.untold_retreat(unit, combat)


@rules.each_unit("9.2", "displace")
def displaces_only_from_a_full_hex(state: SinaiState, unit: Piece, event: ev.Moved) -> Reports:
    combat = state.combat_of(event)
    path = [unit.hex, *map(str, event.path)]
    if is_supply(unit):
        yield from _falls_back(state, unit, event)
        return
    owed = combat and any(state.retreat_owed(combat, u) for u in combat.must_retreat)
    crowd = stack_size(state, unit.hex, unit.side) + bool(owed)
    leaving = combat and state.retreat_owed(combat, unit.id)
    if not combat or crowd <= STACK or leaving or len(path) > 2:
        what = "was displaced. One unit moves one hex, to let a retreat into a full hex."
        yield unit_fault(unit, what)
    else:
        yield from _each_step(state, unit, RetreatFinder(state, unit, combat), path)


@rules.check("8.4", on=ev.Moved, only="advance")
def advances_into_the_vacated_hex(state: SinaiState, event: ev.Moved) -> Reports:
    combat, phase, goal = state.combat_of(event), state.phase, str(event.path[-1])
    for at, unit in enumerate(map(state.unit, event.pieces)):
        if not combat or unit.id not in combat.attackers or unit.id in phase.advanced:
            yield unit_fault(unit, "advanced, but only an attacker may, and once.")
        elif len(event.path) > 1 or goal not in combat.targets:
            yield unit_fault(unit, "may advance only into a hex that it attacked.")
        elif not combat.decided or any(u.side != unit.side for u in state.board.at(goal)):
            yield unit_fault(unit, f"advanced into {goal}, which had not been vacated.")
        elif [*phase.advanced.values()].count(combat.number) + at >= STACK * len(combat.targets):
            yield unit_fault(unit, f"advanced, but only {STACK} units may.")
        elif (step := borders.step_for(state, unit, state.mover(unit), unit.hex, goal)).rule:
            yield borders.forbidden(state, unit, unit.hex, goal, step)
        elif (unit.hex, goal) in state.geography.canal_steps and (
            at or (combat.number, "advance", goal) in phase.over_the_canal
        ):
            what = "advanced over the Canal, but only one unit may for each hex."
            yield unit_fault(unit, what, state.by_the_map, "24.4.2")
