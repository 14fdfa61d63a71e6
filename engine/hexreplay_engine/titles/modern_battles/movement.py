"""Movement and zones of control: sections 5 and 6."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise, starmap

from hexreplay_engine.mechanics.movement import intrusion, jump, out_of_phase, route
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault, with_side
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles.costs import (
    MARCHES,
    Cost,
    Hindrance,
    ModernBattlesCosts,
    terrain_costs,
)
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


def legs(unit: Piece, event: ev.Moved) -> list[tuple[Hex, Hex, bool]]:
    """Each step from hex to hex, and whether the log gives only its ends."""
    places = pairwise((unit.place, *event.path))
    return [
        (here, there, at in event.by_ends)
        for at, (here, there) in enumerate(places)
        if isinstance(here, str) and isinstance(there, str)
    ]


def unknown_cost(state: ModernBattlesState, kind: str) -> MissingData:
    """Return the report that a kind of terrain's cost is missing."""
    risk = "a move that is too long may pass unnoticed"
    if state.ground.chart[kind].maybe_prohibited:
        risk = "a unit is let into it, though the chart may forbid that"
    return MissingData(
        f"the movement cost of {kind} terrain",
        "It is on the game's Terrain Effects Chart. Until it is supplied, such a hex is "
        f"counted as one point, so {risk}.",
        "5.21",
    )


def unknown_terrain_costs(state: ModernBattlesState, path: Iterable[Hex]) -> Iterator[MissingData]:
    """Report terrain that may be prohibited to movement after combat, which pays no costs."""
    for label in filter(state.ground.maybe_prohibited, path):
        yield from (unknown_cost(state, kind) for kind in sorted(state.ground.terrain(label)))


@rules.check("5.11", on=ev.Moved, only=MARCHES)
def moves_in_its_own_phase(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        if state.board.side != unit.side or state.board.phase != "Movement":
            why = f"It may do so only in the {unit.side} Movement Phase."
            yield out_of_phase(state, unit, event, why, "exit.13" if event.how == "exit" else "")


@rules.check("5.15", on=ev.Moved, only=MARCHES)
def moves_once(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in event.pieces:
        if unit in state.phase.moved:
            why = "A unit moves once, unless the opponent agrees to a change."
            yield unit_fault(state.unit(unit), f"had already moved in this phase. {why}")


@rules.check("5.0", on=ev.Moved)
def path_is_unbroken(state: ModernBattlesState, event: ev.Moved) -> Reports:
    unit, steps = state.unit(event.pieces[0]), state.ground.grid.steps
    if not steps.issuperset(pairwise((unit.hex, *event.path) if unit.hex else event.path)):
        for here, there, by_ends in legs(unit, event):
            if not by_ends and (here, there) not in steps:
                yield jump(unit, here, there)
                return


@rules.check("5.12 entry.21", on=ev.Moved, only=(*MARCHES, "advance"))
def keeps_out_of_enemy_hexes(state: ModernBattlesState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    if state.entered(event) & state.occupied(state.enemy(unit.side), HOLDS_GROUND):
        for at, label in enumerate(event.hexes):
            rule = "entry.21" if event.how == "enter" and not at else ""
            if fault := intrusion(state, unit, label, rule):
                yield fault._replace(subject=label)


def _in_the_zone(state: ModernBattlesState, label: Hex, side: str) -> str:
    enemies = (f"{with_side(enemy)} at {enemy.hex}" for enemy in state.controllers(label, side))
    return f"{label}, in the zone of control of {listed(enemies)}"


@rules.check("5.14 6.11 6.13 6.14", on=ev.Moved, only=MARCHES)
def stays_in_an_enemy_zone(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        if state.in_enemy_zone(unit.hex, unit.side):
            what = (
                f"left {_in_the_zone(state, unit.hex, unit.side)}. "
                "Only combat can take a unit out of an enemy zone."
            )
            yield unit_fault(unit, what, state.by_the_map)


@rules.check("6.0", on=ev.Moved, only=MARCHES)
def stops_in_an_enemy_zone(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        zone = state.controlled(state.enemy(unit.side))
        if state.entered(event) & zone and state.sets.of(event.path[:-1]) & zone:
            label = next(each for each in event.hexes if state.sets.bit[each] & zone)
            what = (
                f"went on past {_in_the_zone(state, label, unit.side)}. "
                "A unit must stop on entering an enemy zone."
            )
            yield unit_fault(unit, what, state.by_the_map)


@rules.check("5.4", on=ev.Moved, only=(*MARCHES, "advance"))
def crosses_no_barrier(state: ModernBattlesState, event: ev.Moved) -> Reports:
    barriers = state.barriers()
    for unit in map(state.unit, event.pieces):
        if unit.hex not in barriers and barriers.isdisjoint(event.path):
            continue
        for here, there, by_ends in legs(unit, event) if state.moves_overland(unit) else ():
            near = not by_ends and (here in barriers or there in barriers)
            if near and (fault := state.barrier(unit, here, there, event.how)):
                yield fault
                break


def _trace(
    state: ModernBattlesState, unit: Piece, event: ev.Moved, *disregard: Hindrance
) -> tuple[Cost, list[Hex]] | None:
    """The cost and hexes of a move, each gap in its path filled as cheaply as may be."""
    costs = ModernBattlesCosts(state, unit)
    path, no_way = route(unit, event, partial(costs.steps, disregard=disregard))
    cost = Cost() if unit.hex else costs.entry(path[0])
    for step in starmap(costs.step, pairwise(path)):
        # Prohibited ground is another rule's finding.
        cost = cost.plus(step if step.points < math.inf else Cost(1, 1))
    if event.how == "exit":
        cost = cost.plus(costs.terrain.off_the_edge(path[-1]))
    return None if no_way else (cost, path)


def _hindered(state: ModernBattlesState, unit: Piece, event: ev.Moved, points: int) -> Fault | None:
    """For a move given by its ends: what stands in the way of a path that it could afford."""
    goal = event.hexes[-1]
    lifted: tuple[Hindrance, ...] = ("unknown",)
    for hindrance in ("zones", "barriers", "enemies"):
        lifted = (*lifted, hindrance)
        traced = _trace(state, unit, event, *lifted)
        if not traced or traced[0].points > points:
            continue
        barriers = (state.barrier(unit, *step, "move") for step in pairwise(traced[1]))
        if hindrance == "barriers" and (fault := next(filter(None, barriers), None)):
            why = (
                f"The log gives only the ends of the move, and no legal way to {goal} is in reach."
            )
            return fault._replace(message=f"{fault.message} {why}")
        what = "an enemy zone of control" if hindrance == "zones" else "an enemy's hex"
        return unit_fault(
            unit,
            f"has no way to {goal} within its {counted(points, 'movement point')} "
            f"that does not pass through {what}.",
            state.by_the_map,
            "6.0" if hindrance == "zones" else "5.12",
        )
    return None


def _overspent(
    state: ModernBattlesState, unit: Piece, event: ev.Moved
) -> Iterator[Fault | MissingData]:
    points, reduced_by = state.allowance(unit)
    printed = state.factors(unit).movement
    all_legs = legs(unit, event)
    distance = sum(state.ground.grid.distance(here, there) for here, there, _ in all_legs)
    if event.how == "enter" and state.ground.grid.edges(first := event.hexes[0]):
        distance += 1 + state.phase.entered[first]
    distance += event.how == "exit"
    if distance and not printed:
        yield unit_fault(unit, "moved, but has no movement points.")
        return
    if distance * terrain_costs(state, unit).least > printed:
        yield unit_fault(
            unit,
            f"went {counted(distance, 'hex')}, which is too far for its "
            f"{counted(printed, 'movement point')} even by road.",
        )
        return

    traced = _trace(state, unit, event)
    if not traced or traced[0].points > points:
        traced = _trace(state, unit, event, "unknown")
    if traced and traced[0].points <= points:
        yield from (unknown_cost(state, kind) for kind in traced[0].missing)
    elif event.by_ends and (fault := _hindered(state, unit, event, points)):
        yield fault
    elif traced := traced or _trace(state, unit, event, "unknown", "zones", "barriers", "enemies"):
        cost = traced[0]
        surely = _trace(state, unit, event, "unknown", "unsure")
        unsure = cost.rests_on if surely and surely[0].sure <= points else ()
        if reduced_by and cost.points <= printed:
            unsure += state.allowance_basis(unit)
        least = "at least " if event.by_ends or cost.missing else ""
        limit = f"{points} while out of supply" if reduced_by else f"{points}"
        yield unit_fault(
            unit,
            f"spent {least}{counted(cost.points, 'movement point')} on this move, "
            f"but has only {limit}.",
            (state.ground.basis, *unsure),
            reduced_by if cost.points <= printed else "",
        )


@rules.check("5.13 5.21 5.22 5.23 5.24 entry.11 entry.12 entry.13", on=ev.Moved, only=MARCHES)
def keeps_within_its_allowance(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        cost = ModernBattlesCosts(state, unit).sure_cost(event)
        if cost > state.allowance(unit)[0] and state.moves_overland(unit):
            yield from _overspent(state, unit, event)


@rules.check("5.31", on=PhaseEnded)
def ends_unstacked(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    """A retreat into a friend's hex is another rule's finding."""
    for fault in overstacked(state, state.phase_began):
        stack, before = state.board.stacks[fault.subject], state.phase.opening.stacks
        retreated = any(stack[-1] in combat.trails for combat in state.phase_combats)
        if not (retreated or set(stack) <= set(before.get(fault.subject, ()))):
            yield fault


@rules.each_unit("exit.0 exit.11 exit.13", ("enter", "exit"))
def leaves_by_an_edge_for_good(state: ModernBattlesState, unit: Piece, event: ev.Moved) -> Reports:
    if event.how == "exit" and not state.ground.grid.edges(last := [unit.hex, *event.hexes][-1]):
        why = "A unit may leave only from a hex on the edge."
        yield unit_fault(unit, f"left the map from {last}. {why}")
    if unit.status == "exited":
        what = "came back after leaving the map, which no unit may do."
        yield unit_fault(unit, what, rule="exit.11")
    if unit.status == "eliminated":
        what = "came back after being eliminated, which is final."
        yield unit_fault(unit, what, rule="entry.0")
