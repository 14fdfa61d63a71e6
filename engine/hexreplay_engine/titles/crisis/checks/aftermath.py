"""Losses, retreats and advances (9.3, 14.2)."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from hexreplay_engine.mechanics.combat_checks import short_retreats, untold_retreat
from hexreplay_engine.mechanics.movement import path_faults
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, needs
from hexreplay_engine.titles.crisis import ambushes, ground_combat, losses, retreats, terms, updates
from hexreplay_engine.titles.crisis.checks.canal import crossing_fault
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action

rules = CrisisRules()


def _excused(state: CrisisState, unit: Piece) -> bool:
    """Whether a unit may be eliminated with no step owing."""
    scattered = state.mission and unit.id in state.mission.cargo
    unfinished = unit.type == "Prefab" and unit.id in state.war.idle_until
    retreating = (combat for combat in state.phase_combats if unit.id in combat.must_retreat)
    return (
        bool(scattered) or unfinished or any(retreats.trapped(state, c, unit) for c in retreating)
    )


@rules.check("9.3 2.2.5 6.3.2 10.2.3 18.4.4 18.7.2", on=(ev.Flipped, ev.Eliminated))
def losses_are_called_for(state: CrisisState, event: ev.Flipped | ev.Eliminated) -> Reports:
    unit, steps = state.unit(event.piece), losses.steps_in(state, event)
    if steps == 0 or event.derived:
        return
    name, owing, flipped = (unit.name, losses.owed_by(state, unit), isinstance(event, ev.Flipped))
    if flipped and state.profile(unit).steps == 1:
        yield unit_fault(unit, "has one step, so a loss eliminates it.", rule="2.2.5")
    if not state.board.turn or (not flipped and _excused(state, unit)):
        return
    if unstated(state):
        yield MissingData(
            "the results of some combats and rolls",
            "State each, so that its losses can be checked.",
        )
    elif (steps or 1) > (owed := sum(loss.owed for loss in owing)):
        combat = state.combat_of(event)
        stuck = bool(combat and unit.id in combat.must_retreat)
        bases = (*(combat.result_basis if combat else ()), *[state.ground.basis] * stuck)
        message = (
            f"{name} loses {counted(steps or 1, 'step')}, where {owed or 'none'} is called for."
        )
        yield Fault(
            message + " It has a way to retreat." * stuck,
            unit.id,
            bases,
            owing[0].rule if owing else "",
        )
    else:
        allowed, why = losses.eligible_units(state, owing[0])
        if unit not in allowed:
            yield unit_fault(
                unit,
                f"may not take this loss. {why}",
                state.by_the_map * owing[0].infantry_first,
                owing[0].rule,
            )


def unstated(state: CrisisState) -> bool:
    """Whether losses may be owed for something whose result is not known."""
    deadly = ("antitank", "bombard", "bomb", "fire", "SAM")
    undecided = [each.verb for each in state.phase.title_actions if not each.outcome]
    return any(map(deadly.__contains__, undecided)) or any(
        not combat.result and combat.decided for combat in state.phase_combats
    )


@rules.check(
    "9.3 9.3.1 9.5 16.2 15.1.1 6.3.2 10.2.3 18.4.4 18.7.2",
    on=PhaseEnded,
    needs=needs(Antitank="9.5"),
)
def results_are_carried_out(state: CrisisState, _moment: object) -> Reports:
    for loss, message in losses.overdue(state):
        yield Fault(message, loss.units[0], loss.rests_on, loss.rule, loss.mark)
    for combat in state.phase_combats:
        for fault in short_retreats(state, combat):
            yield fault._replace(rule="9.3.1", at=combat.mark)


@rules.check("14.2", on=ev.Moved, only=("retreat", "advance"))
def crosses_after_combat_by_some_means(state: CrisisState, event: ev.Moved) -> Reports:
    for unit, _, crossings in updates.free_moves(state, event):
        for crossing in crossings:
            if not crossing.means or (crossing.ferry and unit.type in terms.TANKS):
                yield crossing_fault(state, unit, crossing, "14.2")


@rules.each_unit("9.3.1", "retreat")
def retreats_by_the_priorities(state: CrisisState, unit: Piece, event: ev.Moved) -> Reports:
    combat = state.combat_of(event)
    path = retreats.path_of(state, combat, event, unit)
    yield from path_faults(state, unit, event.how, path)
    hexes = retreats.owed(state, combat, unit) if combat else 0
    hexes = 1 if ambushes.may_withdraw(state, unit) else hexes
    bystander = combat and combat.must_retreat and unit.id not in combat.must_retreat
    if unstated(state) or (not hexes and bystander and not state.profile(unit).attacks):
        return
    if hexes:
        trail = retreats.trail_of(combat, unit) if combat else path[:1]
        yield from _priority_faults(state, unit, path, hexes, trail)
    else:
        yield untold_retreat(unit, combat)


def _priority_faults(
    state: CrisisState, unit: Piece, path: Sequence[Hex], hexes: int, trail: Sequence[Hex]
) -> Reports:
    side, ground = unit.side, state.by_the_map
    gap = partial(retreats.distance_from_enemy, state, side=side)
    risky = [label for label in path[1:] if state.in_enemy_zone(label, side)]
    passing = bool(state.friends_at(path[-2], state.enemy(side))) if len(path) > 1 else False
    if len(path) - 1 > hexes + len(risky) + passing:
        yield unit_fault(
            unit, f"retreats further than the {counted(hexes, 'hex')} that it owes.", ground
        )
    if risky and retreats.can_retreat(state, unit, trail, hexes, clear=True):
        if any(retreats.costs_a_step(state, unit, label) for label in risky):
            what = f"enters the enemy zone at {risky[0]}, though it has a clear way."
            yield unit_fault(unit, what, ground)
        return
    for done, (here, there) in enumerate(pairwise(path[: hexes + 1]), 1):
        gone = [*trail[:-1], *path[:done]]
        for other in retreats.next_hexes(state, unit, here) if gap(there) <= gap(here) else ():
            better = gap(other) > gap(here) and not (
                state.in_enemy_zone(other, side) or other in gone
            )
            if better and retreats.can_retreat(
                state, unit, [*gone, other], hexes - done, clear=True
            ):
                message = f"{there} is no further from the enemy than {here}, and {other} is."
                yield Fault(message, unit.id, ground)
                return


@rules.each_unit("6.1 9.3.1", "displace")
def makes_room_by_one_hex(state: CrisisState, unit: Piece, event: ev.Moved) -> Reports:
    path = [unit.hex, *event.hexes]
    yield from path_faults(state, unit, event.how, path)
    crowded = state.stack_fault(state.friends_at(unit.hex, unit.side))
    if len(path) != 2 or not (
        crowded or any(any(short_retreats(state, each)) for each in state.phase_combats)
    ):
        yield unit_fault(unit, "may step one hex aside only from a hex that is too full.")


@rules.each_unit("9.3.2 15.5", "advance")
def advances_into_the_hex_that_was_won(state: CrisisState, unit: Piece, event: ev.Moved) -> Reports:
    if unstated(state):
        return
    combat, path = state.combat_of(event), [unit.hex, *event.hexes]
    fought = combat and unit.id in combat.attackers + combat.defenders
    if not (combat and fought) or (fight := state.fights[combat.number]).ambush:
        yield unit_fault(unit, "took no part in a combat that it can advance after.")
        return
    vacated = {combat.start[foe] for foe in fight.party(state.enemy(unit.side)).units}
    routed = combat.result.upper() == "ROUT"
    if not (fight.result.defender_retreat if unit.side == combat.side else routed):
        message = f"The result {combat.result or 'so far'} does not let {unit.name} advance."
        yield Fault(message, unit.id, combat.result_basis)
    elif len(path) != 2 or path[1] not in vacated or unit.id in fight.advanced:
        yield unit_fault(unit, "may advance one hex, into one that the enemy has left.")
    elif unit.type in (*terms.EQUIPMENT, "garrison"):
        yield unit_fault(unit, "never advances.", rule="15.1.1")
    else:
        yield from path_faults(state, unit, event.how, path)


@rules.action("9.3.3", "breakthru")
def one_stack_breaks_through(state: CrisisState, action: Action) -> Reports:
    hexes = {unit.hex for unit in action.units}
    if len(hexes) > 1 or not ground_combat.breakthru_for(state, action.units):
        yield Fault("The marker goes to one stack of the units that have won a breakthrough.")
