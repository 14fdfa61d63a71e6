"""Retreat and displacement: 7.7 and 7.8."""

from collections.abc import Iterator
from itertools import chain, pairwise

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault, with_side
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles import aftermath
from hexreplay_engine.titles.modern_battles.movement import unknown_terrain_costs
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


def _sure_ways(
    state: ModernBattlesState, combat: Combat, unit: PieceId, avoid: frozenset[Hex] | None = None
) -> Iterator[list[Hex]]:
    """The whole retreats that are open beyond question."""
    ways = aftermath.full_retreats(state, combat, unit, avoid)
    return (way for way in ways if not any(map(state.ground.maybe_prohibited, way)))


def _retreating(
    state: ModernBattlesState, event: ev.Moved
) -> list[tuple[Combat, Piece, list[Hex]]]:
    """Each unit of a retreat that a result calls for, with the hexes that it enters."""
    if not (combat := state.combat_of(event)):
        return []
    told = (unit for unit in event.pieces if unit in combat.must_retreat)
    return [(combat, state.unit(unit), aftermath.route(state, event, unit)) for unit in told]


rules.check("7.7", on=ev.Moved, only="retreat")(combat_checks.retreats_only_when_told)


@rules.each_unit("7.71 7.72", ("retreat", "displace"))
def falls_back_through_open_hexes(
    state: ModernBattlesState, unit: Piece, event: ev.Moved
) -> Reports:
    path, distance = [unit.hex, *aftermath.route(state, event, unit.id)], state.ground.grid.distance
    yield from unknown_terrain_costs(state, path[1:])
    faults = (aftermath.obstacle(state, unit, here, there) for here, there in pairwise(path))
    if fault := next(filter(None, faults), None):
        yield fault
    elif event.by_ends and any(distance(*step) > 1 for step in pairwise(path)):
        combat = state.combat_of(event)
        if combat and distance(unit.hex, path[-1]) <= combat.must_retreat.get(unit.id, 0):
            yield unit_fault(unit, f"has no open line of retreat to {path[-1]}.", state.by_the_map)


@rules.check("7.65", on=ev.Moved, only="retreat")
def defender_retreats_first(state: ModernBattlesState, event: ev.Moved) -> Reports:
    """A log may list the two retreats in either order, so long as the defender gains nothing."""
    combat = state.combat_of(event)
    if not combat or (unit := event.pieces[0]) not in combat.must_retreat.keys() & combat.defenders:
        return
    for attacker in state.units(each for each in combat.engaged if each in combat.trails):
        left = combat.start[attacker.id]
        zone = state.ground.open_from(left) if state.exerts_zone(attacker) else ()
        if closed := [label for label in event.hexes if label in (left, *zone)]:
            what = (
                f"retreated to {closed[0]}, which was open only because {with_side(attacker)} had "
                f"left {left}. The defender retreats first."
            )
            yield unit_fault(state.unit(unit), what, combat.result_basis + state.by_the_map)
            return


@rules.over(_retreating, "7.74", ev.Moved, "retreat")
def retreats_straight_back(
    state: ModernBattlesState, combat: Combat, unit: Piece, path: list[Hex]
) -> Reports:
    trail = combat.trail(unit.id) + path
    # A unit that a comrade pushed aside first may have had to go the long way round.
    pushed = sum(each == unit.id for each, _, _ in combat.displaced)
    length = max(state.ground.grid.distance(trail[0], trail[-1]), len(trail) - 1 - pushed)
    return combat_checks.overlong_retreat(unit, combat, length)


@rules.check("7.7", on=(ev.Eliminated, ev.Marked))
def is_lost_only_if_trapped(state: ModernBattlesState, event: ev.Eliminated | ev.Marked) -> Reports:
    combat, unit = state.combat_of(event), event.piece
    if not combat or event.derived or unit not in combat.must_retreat:
        return
    if way := "-".join(next(_sure_ways(state, combat, unit), ())):
        what = f"was lost, but {combat.result} only sends it back, and it could retreat by {way}."
        yield unit_fault(state.unit(unit), what, combat.result_basis + state.by_the_map)
    else:
        yield from unknown_terrain_costs(
            state, chain(*aftermath.full_retreats(state, combat, unit))
        )


@rules.over(_retreating, "7.73 7.82", ev.Moved, "retreat")
def prefers_vacant_hexes(
    state: ModernBattlesState, combat: Combat, unit: Piece, path: list[Hex]
) -> Reports:
    made_way = combat.made_way.values()
    if not (crowded := [h for h in path if h in made_way or aftermath.friends_at(state, unit, h)]):
        return
    cleared = frozenset(label for _, label, _ in combat.displaced)
    if vacant := "-".join(next(_sure_ways(state, combat, unit.id, cleared), ())):
        what = (
            f"retreated through a friendly unit at {crowded[0]}, though {vacant} was vacant. "
            "A retreat displaces a unit only when it has no other way."
        )
        yield unit_fault(unit, what, state.by_the_map)
        return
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
            what = (
                f"retreated through {counted(met, 'friendly unit')}, though {'-'.join(way)} "
                f"displaces only {fewer}. A retreat displaces as few as it can."
            )
            yield unit_fault(unit, what, state.by_the_map)
            return


@rules.each_unit("7.81", "displace")
def is_displaced_one_hex(state: ModernBattlesState, unit: Piece, event: ev.Moved) -> Reports:
    combat, path = state.combat_of(event), event.hexes
    around = state.ground.grid.neighbours[unit.hex]
    if not combat or (combat.result and not combat.must_retreat):
        yield unit_fault(unit, "was displaced, but no unit is retreating.")
    elif len(path) > 1 or path[0] not in (unit.hex, *around):
        yield unit_fault(unit, f"was displaced to {path[-1]}. A unit is displaced one hex.")
    elif aftermath.friends_at(state, unit, path[0]):
        taken = {*state.board.stacks, *chain(*map(combat.trail, combat.must_retreat))}
        free = (h for h in around if h not in taken and not state.ground.maybe_prohibited(h))
        if vacant := [h for h in free if not aftermath.obstacle(state, unit, unit.hex, h)]:
            what = f"was displaced onto a friendly unit, though {vacant[0]} was vacant."
            advice = "One displacement causes another only when there is no other way."
            yield unit_fault(unit, f"{what} {advice}", state.by_the_map, "7.82")


@rules.each_combat("7.81")
def displaces_those_in_its_way(state: ModernBattlesState, combat: Combat) -> Reports:
    for unit, label, mark in combat.displaced:
        if label not in combat.fallen_back_to and combat.must_retreat:
            what = f"was displaced from {label}, but no retreat went there."
            yield unit_fault(state.unit(unit), what, at=mark)
    for friend, label, mark in combat.in_the_way:
        if state.unit(friend).hex == label:
            message = (
                f"A unit fell back into {label}, and {state.name(friend)} stayed there. "
                "A unit in the way of a retreat is displaced one hex."
            )
            yield Fault(message, friend, state.by_the_map * (label in combat.guessed), at=mark)
