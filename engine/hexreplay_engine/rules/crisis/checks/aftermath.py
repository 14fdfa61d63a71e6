"""Losses, retreats and advances (9.3, 14.2)."""

from collections.abc import Sequence
from itertools import pairwise

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.crisis import (
    ambushes,
    chronicle,
    debts,
    fights,
    retreats,
    tables,
    terms,
    trips,
    zones,
)
from hexreplay_engine.rules.crisis.checks.canal import no_way_over
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()


def _excused(play: Crisis, unit: Piece) -> bool:
    """Whether a unit may be eliminated with no step owing."""
    scattered = play.mission and unit.id in play.mission.cargo
    unfinished = unit.counter.type == "Prefab" and unit.id in play.war.idle_until
    retreating = (combat for combat in play.phase_combats if unit.id in combat.must_retreat)
    return bool(scattered) or unfinished or any(retreats.trapped(play, c, unit) for c in retreating)


@rules.check("9.3 2.2.5 6.3.2 10.2.3 18.4.4 18.7.2", on=(ev.Flipped, ev.Eliminated))
def losses_are_called_for(play: Crisis, event: ev.Flipped | ev.Eliminated) -> Reports:
    unit, steps = play.unit(event.piece), debts.steps_in(play, event)
    if steps == 0 or event.derived:
        return
    name, owing, flipped = (
        unit.counter.name,
        debts.owed_by(play, unit),
        isinstance(event, ev.Flipped),
    )
    if flipped and play.profile(unit).steps == 1:
        yield Fault(f"{name} has one step, so a loss eliminates it.", unit.id, rule="2.2.5")
    if not play.board.turn or (not flipped and _excused(play, unit)):
        return
    if unstated(play):
        yield Gap(
            "the results of some combats and rolls",
            "State each, so that its losses can be checked.",
        )
    elif (steps or 1) > (owed := sum(debt.owed for debt in owing)):
        combat = play.combat_of(event)
        stuck = bool(combat and unit.id in combat.must_retreat)
        bases = (*(combat.result_basis if combat else ()), *[play.ground.basis] * stuck)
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
        allowed, why = debts.takers(play, owing[0])
        if unit not in allowed:
            yield Fault(
                f"{name} may not take this loss. {why}",
                unit.id,
                (play.ground.basis,) * owing[0].infantry_first,
                owing[0].rule,
            )


def unstated(play: Crisis) -> bool:
    """Whether losses may be owed for something whose result is not known."""
    deadly = (
        e for e in play.phase.deeds if e.verb in ("antitank", "bombard", "bomb", "fire", "SAM")
    )
    rolled = (combat for combat in play.phase_combats if combat.decided)
    return any(not errand.outcome for errand in deadly) or any(
        not combat.result for combat in rolled
    )


@rules.check(
    "9.3 9.3.1 9.5 16.2 15.1.1 6.3.2 10.2.3 18.4.4 18.7.2",
    on=PhaseEnded,
    needs=tables.needs(Antitank="9.5"),
)
def results_are_carried_out(play: Crisis, _moment: object) -> Reports:
    for debt, message in debts.overdue(play):
        yield Fault(message, debt.units[0], debt.rests_on, debt.rule, debt.mark)
    for combat, message in retreats.outstanding(play):
        yield Fault(message, message, combat.result_basis, "9.3.1", combat.mark)


def _path_faults(play: Crisis, event: ev.Moved, unit: Piece, path: Sequence[Hex]) -> Reports:
    name, ground = unit.counter.name, (play.ground.basis,)
    solid = zones.presence(play, play.enemy(unit.side)).solid
    moves = trips.gait(play, unit, retreating=event.how != "advance")
    for here, there in pairwise(path):
        if there not in play.ground.grid.neighbours[here] or there in solid:
            yield Fault(
                f"{name} cannot go from {here} to {there}, which is not an open hex beside it.",
                unit.id,
            )
        elif not play.going.price(here, there, moves):
            yield Fault(
                f"The ground from {here} to {there} is prohibited to {name}.", unit.id, ground
            )


def _crossing_faults(play: Crisis, event: ev.Moved) -> Reports:
    crosser = trips.Crosser(play, event)
    for unit in map(play.unit, event.pieces):
        for crossing in crosser.crossings(unit, chronicle.path_of(play, event, unit)):
            tank_ferry = crossing.ferry and unit.counter.type in terms.TANKS
            if not crossing.means or tank_ferry:
                yield no_way_over(play, unit, crossing, "14.2")


@rules.check("9.3.1 14.2", on=ev.Moved)
def retreats_by_the_priorities(play: Crisis, event: ev.Moved) -> Reports:
    if event.how != "retreat":
        return
    combat, movers = play.combat_of(event), list(map(play.unit, event.pieces))
    yield from _crossing_faults(play, event)
    for unit in movers:
        path, name = chronicle.path_of(play, event, unit), unit.counter.name
        yield from _path_faults(play, event, unit, path)
        hexes = retreats.owed(play, combat, unit) if combat else 0
        hexes = 1 if ambushes.may_slip_away(play, unit) else hexes
        bystander = combat and not play.profile(unit).attacks and unit.id not in combat.must_retreat
        if unstated(play) or (not hexes and bystander and combat and combat.must_retreat):
            continue
        bases = combat.result_basis if combat else ()
        if not hexes:
            yield Fault(f"No result makes {name} retreat.", unit.id, bases)
        else:
            yield from _priority_faults(
                play,
                unit,
                path,
                hexes,
                retreats.trail_of(combat, unit) if combat else path[:1],
            )


def _priority_faults(
    play: Crisis, unit: Piece, path: Sequence[Hex], hexes: int, trail: Sequence[Hex]
) -> Reports:
    name, side, ground = unit.counter.name, unit.side, (play.ground.basis,)
    risky = [label for label in path[1:] if zones.threatened(play, label, side)]
    passing = bool(play.friends_at(path[-2], play.enemy(side))) if len(path) > 1 else False
    if len(path) - 1 > hexes + len(risky) + passing:
        yield Fault(
            f"{name} retreats further than the {counted(hexes, 'hex')} that it owes.",
            unit.id,
            ground,
        )
    if risky and retreats.can_go_on(play, unit, trail, hexes, clear=True):
        if any(retreats.costly(play, unit, label) for label in risky):
            yield Fault(
                f"{name} enters the enemy zone at {risky[0]}, though it has a clear way.",
                unit.id,
                ground,
            )
        return
    for done, (here, there) in enumerate(pairwise(path), 1):
        now = retreats.distance_from_enemy(play, here, side)
        if retreats.distance_from_enemy(play, there, side) > now or done > hexes:
            continue
        for other in retreats.onward(play, unit, here):
            way = [*trail[:-1], *path[:done], other]
            further = retreats.distance_from_enemy(play, other, side) > now
            safe = not zones.threatened(play, other, side) and other not in way[:-1]
            if further and safe and retreats.can_go_on(play, unit, way, hexes - done, clear=True):
                yield Fault(
                    f"{there} is no further from the enemy than {here}, and {other} is.",
                    unit.id,
                    ground,
                )
                return


@rules.check("6.1 9.3.1", on=ev.Moved)
def makes_room_by_one_hex(play: Crisis, event: ev.Moved) -> Reports:
    for unit in map(play.unit, event.pieces if event.how == "displace" else ()):
        path = chronicle.path_of(play, event, unit)
        yield from _path_faults(play, event, unit, path)
        crowded = zones.excess(play, play.friends_at(unit.hex, unit.side))
        if len(path) != 2 or not (crowded or any(retreats.outstanding(play))):
            yield Fault(
                f"{unit.counter.name} may step one hex aside only from a hex that is too full.",
                unit.id,
            )


@rules.check("9.3.2 14.2 15.5", on=ev.Moved)
def advances_into_the_hex_that_was_won(play: Crisis, event: ev.Moved) -> Reports:
    if event.how != "advance" or unstated(play):
        return
    combat = play.combat_of(event)
    yield from _crossing_faults(play, event)
    for unit in map(play.unit, event.pieces):
        name, path = unit.counter.name, chronicle.path_of(play, event, unit)
        if (
            not combat
            or unit.id not in (*combat.attackers, *combat.defenders)
            or play.fights[combat.number].ambush
        ):
            yield Fault(f"{name} took no part in a combat that it can advance after.", unit.id)
            continue
        fight, attacking = play.fights[combat.number], unit.side == combat.side
        won = fight.result.defender_retreat if attacking else combat.result.upper() == "ROUT"
        vacated = {combat.start[foe] for foe in fight.party(play.enemy(unit.side)).units}
        if not won:
            yield Fault(
                f"The result {combat.result or 'so far'} does not let {name} advance.",
                unit.id,
                combat.result_basis,
            )
        elif len(path) != 2 or path[1] not in vacated or unit.id in fight.advanced:
            yield Fault(f"{name} may advance one hex, into one that the enemy has left.", unit.id)
        elif unit.counter.type in (*terms.EQUIPMENT, "garrison"):
            yield Fault(f"{name} never advances.", unit.id, rule="15.1.1")
        else:
            yield from _path_faults(play, event, unit, path)


@rules.check("9.3.3", on=ev.Acted)
@about("breakthru")
def one_stack_breaks_through(play: Crisis, errand: Errand) -> Reports:
    if not fights.breakthru_for(play, errand.units) or len({unit.hex for unit in errand.units}) > 1:
        yield Fault("The marker goes to one stack of the units that have won a breakthrough.")
