"""Retreat and displacement: 7.7 and 7.8."""

from collections.abc import Iterator
from itertools import pairwise

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault, with_side
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles import aftermath
from hexreplay_engine.titles.modern_battles.movement import unknown_terrain_costs
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


def _sure_ways(
    state: ModernBattlesState, combat: Combat, unit: PieceId, avoid: frozenset[Hex] | None = None
) -> Iterator[list[Hex]]:
    """The whole retreats that are open beyond question."""
    for way in aftermath.retreat_paths(state, combat, unit, avoid):
        open_ground = not any(map(state.ground.maybe_prohibited, way))
        if open_ground and aftermath.is_full_retreat(state, combat, unit, way):
            yield way


def _retreating(state: ModernBattlesState, event: ev.Moved) -> list[tuple[Combat, PieceId]]:
    combat = state.combat_of(event)
    return [(combat, unit) for unit in event.pieces if combat and unit in combat.must_retreat]


retreats_only_when_told = rules.check("7.7", on=ev.Moved, only="retreat")(
    combat_checks.retreats_only_when_told
)


@rules.check("7.71 7.72", on=ev.Moved, only=("retreat", "displace"))
def falls_back_through_open_hexes(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        path = [unit.hex, *aftermath.route(state, event, unit.id)]
        yield from unknown_terrain_costs(state, path[1:])
        faults = (aftermath.obstacle(state, unit, here, there) for here, there in pairwise(path))
        if fault := next(filter(None, faults), None):
            yield fault
        elif event.by_ends and any(
            state.ground.grid.distance(*step) > 1 for step in pairwise(path)
        ):
            combat = state.combat_of(event)
            if combat and state.ground.grid.distance(unit.hex, path[-1]) <= combat.must_retreat.get(
                unit.id, 0
            ):
                what = f"has no open line of retreat to {path[-1]}."
                yield unit_fault(unit, what, state.by_the_map)


@rules.check("7.65", on=ev.Moved, only="retreat")
def defender_retreats_first(state: ModernBattlesState, event: ev.Moved) -> Reports:
    """A log may list the two retreats in either order, so long as the defender gains nothing."""
    for combat, unit in _retreating(state, event):
        if unit not in combat.defenders:
            continue
        for attacker in (each for each in combat.engaged if each in combat.trails):
            left = combat.start[attacker]
            zone = state.ground.open_from(left) if state.exerts_zone(state.unit(attacker)) else ()
            if closed := [label for label in event.hexes if label in (left, *zone)]:
                yield Fault(
                    f"{state.name(unit)} retreated to {closed[0]}, which was open only because "
                    f"{with_side(state.unit(attacker))} had left {left}. "
                    "The defender retreats first.",
                    unit,
                    (*combat.result_basis, state.ground.basis),
                )
                break


@rules.check("7.74", on=ev.Moved, only="retreat")
def retreats_straight_back(state: ModernBattlesState, event: ev.Moved) -> Reports:
    grid = state.ground.grid
    for combat, unit in _retreating(state, event):
        trail = combat.trail(unit) + aftermath.route(state, event, unit)
        # A unit that a comrade pushed aside first may have had to go the long way round.
        pushed = sum(each == unit for each, _, _ in combat.displaced)
        length = max(grid.distance(trail[0], trail[-1]), len(trail) - 1 - pushed)
        yield from combat_checks.overlong_retreat(state.unit(unit), combat, length)


@rules.check("7.74", on=PhaseEnded)
def retreats_far_enough(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    for combat in state.phase_combats:
        for unit, trail in combat.trails.items():
            needed = combat.must_retreat.get(unit, 0)
            if (short := state.retreat_owed(combat, unit)) and len(trail) - 1 <= needed:
                yield Fault(
                    f"{state.name(unit)} ended its retreat {counted(needed - short, 'hex')} from "
                    f"{trail[0]}. {combat.result} sends it {needed} away.",
                    unit,
                    combat.result_basis,
                    at=state.arrived[unit],
                )


@rules.check("7.7", on=(ev.Eliminated, ev.Marked))
def is_lost_only_if_trapped(state: ModernBattlesState, event: ev.Eliminated | ev.Marked) -> Reports:
    combat, unit = state.combat_of(event), event.piece
    if not combat or event.derived or unit not in combat.must_retreat:
        return
    if way := "-".join(next(_sure_ways(state, combat, unit), ())):
        yield Fault(
            f"{state.name(unit)} was lost, but {combat.result} only sends it back, and it could "
            f"retreat by {way}.",
            unit,
            (*combat.result_basis, state.ground.basis),
        )
    else:
        for open_way in aftermath.retreat_paths(state, combat, unit):
            if aftermath.is_full_retreat(state, combat, unit, open_way):
                yield from unknown_terrain_costs(state, open_way)


@rules.check("7.73 7.82", on=ev.Moved, only="retreat")
def prefers_vacant_hexes(state: ModernBattlesState, event: ev.Moved) -> Reports:
    for combat, unit in _retreating(state, event):
        piece = state.unit(unit)
        path = aftermath.route(state, event, unit)
        made_way = combat.made_way.values()
        crowded = [h for h in path if h in made_way or aftermath.friends_at(state, piece, h)]
        if not crowded:
            continue
        cleared = frozenset(label for _, label, _ in combat.displaced)
        if way := "-".join(next(_sure_ways(state, combat, unit, cleared), ())):
            yield Fault(
                f"{piece.name} retreated through a friendly unit at {crowded[0]}, though "
                f"{way} was vacant. A retreat displaces a unit only when it has no other way.",
                unit,
                state.by_the_map,
            )
        else:
            yield from _displaces_too_many(state, combat, piece, path)


def _displaces_too_many(
    state: ModernBattlesState, combat: Combat, unit: Piece, path: list[Hex]
) -> Reports:
    met, gone = aftermath.fewest_in_the_way(state, combat, unit, path), len(combat.trail(unit.id))
    for way in _sure_ways(state, combat, unit.id) if met > 1 else ():
        chains = (
            aftermath.displacements(state, friend, here) or ()
            for here, there in pairwise(way[gone - 1 :])
            for friend in aftermath.friends_at(state, unit, there)
        )
        # A friend on the other way may have had to push others aside in its turn.
        pushed = sum(len(chain[1:]) for chain in chains)
        if (fewer := aftermath.friends_in_the_way(state, combat, unit, way[gone:]) + pushed) < met:
            yield unit_fault(
                unit,
                f"retreated through {counted(met, 'friendly unit')}, though "
                f"{'-'.join(way)} displaces only {fewer}. A retreat displaces as few as it can.",
                state.by_the_map,
            )
            return


@rules.check("7.81", on=ev.Moved, only="displace")
def is_displaced_one_hex(state: ModernBattlesState, event: ev.Moved) -> Reports:
    combat = state.combat_of(event)
    for unit in map(state.unit, event.pieces):
        name, path = unit.name, event.hexes
        if not combat or (combat.result and not combat.must_retreat):
            yield unit_fault(unit, "was displaced, but no unit is retreating.")
        elif len(path) > 1 or state.ground.grid.distance(unit.hex, path[0]) > 1:
            yield unit_fault(unit, f"was displaced to {path[-1]}. A unit is displaced one hex.")
        elif aftermath.friends_at(state, unit, path[0]) and (
            vacant := [
                label
                for label in state.ground.grid.neighbours[unit.hex]
                if not state.board.at(label)
                and not any(label in combat.trail(each) for each in combat.must_retreat)
                and not state.ground.maybe_prohibited(label)
                and not aftermath.obstacle(state, unit, unit.hex, label)
            ]
        ):
            message = f"{name} was displaced onto a friendly unit, though {vacant[0]} was vacant."
            advice = "One displacement causes another only when there is no other way."
            yield Fault(f"{message} {advice}", unit.id, state.by_the_map, "7.82")


@rules.check("7.81", on=PhaseEnded)
def displaces_those_in_its_way(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    for combat in state.phase_combats:
        for unit, label, mark in combat.displaced:
            if label not in combat.fallen_back_to and combat.must_retreat:
                message = (
                    f"{state.name(unit)} was displaced from {label}, but no retreat went there."
                )
                yield Fault(message, unit, at=mark)
        for friend, label, mark in combat.in_the_way:
            if state.unit(friend).hex == label:
                yield Fault(
                    f"A unit fell back into {label}, and {state.name(friend)} stayed there. "
                    "A unit in the way of a retreat is displaced one hex.",
                    friend,
                    state.by_the_map if label in combat.guessed else (),
                    at=mark,
                )
