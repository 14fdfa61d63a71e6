"""Movement and zones of control: sections 5 and 6."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, MissingData, with_side
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles.costs import (
    MARCHES,
    Cost,
    Hindrance,
    ModernBattlesCosts,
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


def hexes(event: ev.Moved) -> list[Hex]:
    """Return the hexes of a move's path, without any place off the map."""
    return [place for place in event.path if isinstance(place, str)]


def moving_units(state: ModernBattlesState, event: ev.Moved) -> list[Piece]:
    """Return the units of a move that costs movement points."""
    return [state.unit(unit) for unit in event.pieces] if event.how in MARCHES else []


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


@rules.check("5.11", on=ev.Moved)
def moves_in_its_own_phase(state: ModernBattlesState, event: ev.Moved) -> Reports:
    board = state.board
    for unit in moving_units(state, event):
        if (board.side, board.phase) != (unit.side, "Movement"):
            moved = "left the map" if event.how == "exit" else "moved"
            yield Fault(
                f"{unit.counter.name} {moved} during {state.phase_name}. "
                f"It may do so only in the {unit.side} Movement Phase.",
                unit.id,
                rule="exit.13" if event.how == "exit" else "",
            )


@rules.check("5.15", on=ev.Moved)
def moves_once(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in moving_units(state, event):
        if unit.id in state.phase.moved:
            yield Fault(
                f"{unit.counter.name} had already moved in this phase. A unit moves once, "
                "unless the opponent agrees to a change.",
                unit.id,
            )


@rules.check("5.0", on=ev.Moved)
def path_is_unbroken(state: ModernBattlesState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    for here, there, by_ends in legs(unit, event):
        if not by_ends and there not in state.ground.grid.neighbours[here]:
            yield Fault(
                f"{unit.counter.name} went from {here} straight to {there}, which does not touch "
                "it. A path goes from hex to neighbouring hex; write -> to give only its ends.",
                unit.id,
            )
            return


@rules.check("5.12 entry.21", on=ev.Moved)
def keeps_out_of_enemy_hexes(state: ModernBattlesState, event: ev.Moved) -> Reports:
    if event.how not in (*MARCHES, "advance"):
        return
    unit = state.unit(event.pieces[0])
    for at, label in enumerate(hexes(event)):
        if enemies := state.blockers(label, unit.side):
            yield Fault(
                f"{unit.counter.name} entered {label}, which {with_side(enemies[0])} holds. "
                "No unit may enter an enemy's hex.",
                label,
                rule="entry.21" if event.how == "enter" and not at else "",
            )


def _controlled_by(state: ModernBattlesState, label: Hex, side: str) -> str:
    enemies = state.controllers(label, side)
    return listed(f"{with_side(enemy)} at {enemy.hex}" for enemy in enemies)


@rules.check("5.14 6.11 6.13 6.14", on=ev.Moved)
def stays_in_an_enemy_zone(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in moving_units(state, event):
        if unit.hex in state.zone(state.enemy(unit.side)):
            yield Fault(
                f"{unit.counter.name} left {unit.hex}, in the zone of control of "
                f"{_controlled_by(state, unit.hex, unit.side)}. Only combat can take a unit out "
                "of an enemy zone.",
                unit.id,
                (state.ground.basis,),
            )


@rules.check("6.0", on=ev.Moved)
def stops_in_an_enemy_zone(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in moving_units(state, event):
        zone = state.zone(state.enemy(unit.side))
        if passed := [
            place for place in event.path[:-1] if isinstance(place, str) and place in zone
        ]:
            yield Fault(
                f"{unit.counter.name} went on past {passed[0]}, in the zone of control of "
                f"{_controlled_by(state, passed[0], unit.side)}. A unit must stop on entering "
                "an enemy zone.",
                unit.id,
                (state.ground.basis,),
            )


@rules.check("5.4", on=ev.Moved)
def crosses_no_barrier(state: ModernBattlesState, event: ev.Moved) -> Reports:
    if event.how not in (*MARCHES, "advance"):
        return
    for unit in map(state.unit, event.pieces):
        for here, there, by_ends in legs(unit, event) if state.moves_overland(unit) else ():
            if not by_ends and (fault := state.barrier(unit, here, there, event.how)):
                yield fault
                break


def _trace(
    state: ModernBattlesState, unit: Piece, event: ev.Moved, limit: float, *disregard: Hindrance
) -> tuple[Cost, list[Hex]] | None:
    """The cost and hexes of a move, each gap in its path filled as cheaply as may be."""
    costs = ModernBattlesCosts(state, unit)
    path = [unit.hex or hexes(event)[0]]
    cost = Cost() if unit.hex else costs.entry(path[0])
    for here, there, by_ends in legs(unit, event):
        if by_ends:
            found = costs.reach(here, limit, there, disregard)
            if there not in found.costs:
                return None
            path += found.path(there)[1:]
        else:
            path.append(there)
    for here, there in pairwise(path):
        step = costs.step(here, there)
        # Prohibited ground is another rule's finding.
        cost = cost.plus(step if step.points < math.inf else Cost(1, 1))
    return (cost.plus(costs.off_the_edge(path[-1])) if event.how == "exit" else cost), path


def _hindered(state: ModernBattlesState, unit: Piece, event: ev.Moved, points: int) -> Fault | None:
    """For a move given by its ends: what stands in the way of a path that it could afford."""
    name, goal = unit.counter.name, hexes(event)[-1]
    lifted: tuple[Hindrance, ...] = ("unknown",)
    for hindrance in ("zones", "barriers", "enemies"):
        lifted = (*lifted, hindrance)
        traced = _trace(state, unit, event, points, *lifted)
        if not traced or traced[0].points > points:
            continue
        barriers = (state.barrier(unit, *step, "move") for step in pairwise(traced[1]))
        if hindrance == "barriers" and (fault := next(filter(None, barriers), None)):
            why = (
                f"The log gives only the ends of the move, and no legal way to {goal} is in reach."
            )
            return fault._replace(message=f"{fault.message} {why}")
        what = "an enemy zone of control" if hindrance == "zones" else "an enemy's hex"
        return Fault(
            f"{name} has no way to {goal} within its {counted(points, 'movement point')} "
            f"that does not pass through {what}.",
            unit.id,
            (state.ground.basis,),
            "6.0" if hindrance == "zones" else "5.12",
        )
    return None


def _overspent(
    state: ModernBattlesState, unit: Piece, event: ev.Moved
) -> Iterator[Fault | MissingData]:
    points, reduced_by = state.allowance(unit)
    printed = state.factors(unit).movement
    plain = event.how == "move" and unit.hex and not event.by_ends
    if plain and ModernBattlesCosts(state, unit).affords(
        [unit.hex, *hexes(event)], min(points, printed)
    ):
        return
    name = unit.counter.name
    all_legs = legs(unit, event)
    distance = sum(state.ground.grid.distance(here, there) for here, there, _ in all_legs)
    if event.how == "enter" and state.ground.grid.edges(first := hexes(event)[0]):
        distance += 1 + state.phase.entered[first]
    distance += event.how == "exit"
    if distance and not printed:
        yield Fault(f"{name} moved, but has no movement points.", unit.id)
        return
    if distance * ModernBattlesCosts(state, unit).least > printed:
        yield Fault(
            f"{name} went {counted(distance, 'hex')}, which is too far for its "
            f"{counted(printed, 'movement point')} even by road.",
            unit.id,
        )
        return

    traced = _trace(state, unit, event, points)
    if not traced or traced[0].points > points:
        traced = _trace(state, unit, event, math.inf, "unknown")
    if traced and traced[0].points <= points:
        yield from (unknown_cost(state, kind) for kind in traced[0].missing)
    elif event.by_ends and (fault := _hindered(state, unit, event, points)):
        yield fault
    elif traced := traced or _trace(
        state, unit, event, math.inf, "unknown", "zones", "barriers", "enemies"
    ):
        cost = traced[0]
        surely = _trace(state, unit, event, points, "unknown", "unsure")
        unsure = cost.rests_on if surely and surely[0].sure <= points else ()
        if reduced_by and cost.points <= printed:
            unsure += state.allowance_basis(unit)
        least = "at least " if event.by_ends or cost.missing else ""
        limit = f"{points} while out of supply" if reduced_by else f"{points}"
        yield Fault(
            f"{name} spent {least}{counted(cost.points, 'movement point')} on this move, "
            f"but has only {limit}.",
            unit.id,
            (state.ground.basis, *unsure),
            reduced_by if cost.points <= printed else "",
        )


@rules.check("5.13 5.21 5.22 5.23 5.24 entry.11 entry.12 entry.13", on=ev.Moved)
def keeps_within_its_allowance(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in filter(state.moves_overland, moving_units(state, event)):
        yield from _overspent(state, unit, event)


@rules.check("5.31", on=PhaseEnded)
def ends_unstacked(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    for label, stack in state.board.stacks.items():
        before = state.phase.opening.stacks.get(label, ())
        if len(stack) < 2 or set(stack) <= set(before):
            continue
        top = state.unit(stack[-1])
        friends = [state.name(unit) for unit in stack if state.unit(unit).side == top.side]
        retreated = any(top.id in combat.trails for combat in state.phase_combats)
        if len(friends) > 1 and not retreated:
            yield Fault(
                f"{listed(friends)} ended the phase together in {label}. A hex holds one unit.",
                top.id,
                at=state.arrived[top.id],
            )


@rules.check("exit.0 exit.11 exit.13", on=ev.Moved)
def leaves_by_an_edge_for_good(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in moving_units(state, event):
        if event.how == "exit" and not state.ground.grid.edges(
            last := [unit.hex, *hexes(event)][-1]
        ):
            message = f"{unit.counter.name} left the map from {last}."
            yield Fault(f"{message} A unit may leave only from a hex on the edge.", unit.id)
        if unit.status == "exited":
            message = f"{unit.counter.name} came back after leaving the map, which no unit may do."
            yield Fault(message, unit.id, rule="exit.11")
        if unit.status == "eliminated":
            message = f"{unit.counter.name} came back after being eliminated, which is final."
            yield Fault(message, unit.id, rule="entry.0")
