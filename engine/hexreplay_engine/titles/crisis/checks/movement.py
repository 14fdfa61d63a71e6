"""Who may move when, how far, and through what (3.3, 6.0, 8.0)."""

from hexreplay_engine.mechanics.movement import intrusion, out_of_phase, path_faults
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.mechanics.zones import zone_faults
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, SetUpEnded, needs
from hexreplay_engine.titles.crisis import (
    arrivals,
    calendar,
    command,
    ground_combat,
    supply,
    terms,
    unit_moves,
    zones,
)
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN, ISRAELI
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove

rules = CrisisRules()
_SHY = (*terms.EQUIPMENT, "Gilowa")
_MARKED_MOVES = {terms.WITHHELD: "3.3.5", terms.EXPLOITATION: "3.3.6"}


def _exploits(state: CrisisState, event: ev.Moved, unit: Piece) -> bool:
    """Whether a unit broke through itself, and is not just with a headquarters that did."""
    movers = state.units(event.pieces)
    marked = unit.id in state.turn.breakthru and unit.type not in terms.HQS
    fight = ground_combat.breakthru_for(state, movers)
    return marked or bool(fight and ground_combat.goes_with(state, fight, unit))


@rules.mover("3.3.1 3.3.5 3.3.6 3.6.2 9.3.3")
def moves_in_its_phase(state: CrisisState, event: ev.Moved, move: CrisisUnitMove) -> Reports:
    phase, unit = state.board.phase, move.unit
    if event.how == terms.RESERVE or state.in_phase(unit.side, terms.MOVEMENT):
        return
    if phase == terms.INITIATIVE:
        if unit.side != EGYPTIAN or not (unit.hex or unit_moves.is_rebuilt(unit)):
            message = "Only Egyptians who are on the map move before the Israelis go first."
            yield Fault(message, unit.id, rule="3.6.2")
    elif unit.side != state.board.side or phase not in _MARKED_MOVES or not unit.hex:
        yield out_of_phase(state, unit, event)
    elif not (phase == terms.EXPLOITATION and _exploits(state, event, unit)):
        hqs = command.headquarters_at(state, unit.side, state.phase.starts.get(unit.id, unit.hex))
        if state.turn.breakthru.isdisjoint(hq.id for hq in hqs):
            what = "has no Breakthru marker, nor has a headquarters in its hex."
            yield unit_fault(unit, what, rule=_MARKED_MOVES[phase])


@rules.mover("8.0 8.1 8.2 8.3")
def reserves_keep_their_limits(
    state: CrisisState, event: ev.Moved, move: CrisisUnitMove
) -> Reports:
    unit, phase = move.unit, state.board.phase
    following = phase == terms.EXPLOITATION and not _exploits(state, event, unit)
    if not (event.how == terms.RESERVE or phase == terms.WITHHELD or following):
        return
    rule = "8.1" if event.how == terms.RESERVE else "8.3" if following else "8.2"
    start, side, ground = state.phase.starts.get(unit.id, unit.hex), unit.side, state.by_the_map
    profile = state.profile(unit)
    senders = command.headquarters_at(state, side, start, terms.HIGHER_HQS)
    if side == EGYPTIAN and profile.division:
        senders = [hq for hq in senders if state.profile(hq).name == profile.hq]
    if profile.kind in terms.HQS or not senders:
        yield unit_fault(unit, "is not with a higher headquarters that may dispatch it.")
    elif all((why := supply.why_unable(state, hq, in_command=False))[0] for hq in senders):
        yield Fault(
            f"{senders[-1].name} is {why[0]}, and cannot dispatch reserves.", unit.id, why[1]
        )
    barred = terms.HQS if following else terms.HIGHER_HQS
    for label in move.hexes[1:] if following else move.hexes[-1:]:
        if label != start and command.headquarters_at(state, side, label, barred):
            yield unit_fault(
                unit, f"is a reserve, and cannot join the headquarters at {label}.", (), rule
            )
    now = state.open_attack() if rule == "8.1" else None
    for label in move.hexes[1:]:
        foes = state.controllers(label, side)
        if foes and not (now and any(foe.id in now[0].attackers for foe in foes)):
            yield unit_fault(
                unit, f"is a reserve, and cannot enter the zone at {label}.", ground, rule
            )


@rules.mover("6.0 6.3 6.4.3 15.1.2 17.1.3 17.3 2.2.2 5.2")
def follows_a_legal_path(state: CrisisState, event: ev.Moved, move: CrisisUnitMove) -> Reports:
    unit, enemy = move.unit, state.enemy(move.unit.side)
    if move.plain and not move.entered & state.occupied(enemy):
        return
    yield from path_faults(state, unit, event.how, move.hexes, move.no_way)
    if not unit.hex and (fault := intrusion(state, unit, move.hexes[0])):
        yield fault
    if not any(state.profile(state.unit(each)).armed for each in event.pieces):
        for label in state.sets.labels(move.entered & zones.unarmed(state, enemy)):
            yield unit_fault(unit, f"enters {label}, which the enemy holds.")


@rules.mover("6.2.1 6.2 17.1.1")
def respects_zones(state: CrisisState, event: ev.Moved, move: CrisisUnitMove) -> Reports:
    unit, ground, zone = move.unit, state.by_the_map, state.controlled(state.enemy(move.unit.side))
    if move.after.halted:
        yield from zone_faults(state, unit, move.hexes, zone, move.before.halted or not unit.hex)
    if not (zone := zone & move.entered):
        return
    label = next(each for each in move.hexes[bool(unit.hex) :] if state.sets.bit[each] & zone)
    company = map(state.profile, state.units(event.pieces) + state.friends_at(label, unit.side))
    if state.board.phase == terms.INITIATIVE:
        yield unit_fault(unit, f"cannot enter the zone at {label} in this move.", ground, "3.6.2")
    elif unit.type in _SHY:
        yield unit_fault(unit, f"may never enter an enemy zone, as at {label}.", ground)
    elif unit.counter.factors.startswith("(") and not any(each.attacks for each in company):
        yield unit_fault(unit, f"cannot enter the enemy zone at {label} unescorted.", ground)


@rules.mover(
    "6.0 4.0 4.2 4.2.1 4.3 4.3.1 4.3.2 5.1 6.4.2 7.0 7.1 7.1.1 7.1.2 7.1.3 15.3 17.1.2",
    needs=needs(Terrain="6.0", Bridges="15.3"),
)
def keeps_within_its_allowance(
    state: CrisisState, _event: ev.Moved, move: CrisisUnitMove
) -> Reports:
    before, after, unit = move.before, move.after, move.unit
    yield from before.gaps
    if not after.exact:
        yield MissingData(
            "some costs of movement",
            "Enter the Terrain Effects Chart and the bridges' markers in a pack.",
        )
    if before.done:
        yield unit_fault(unit, "may not move again in this phase.", rule=before.done)
    elif unit.type == "garrison":
        yield unit_fault(unit, "never moves.", rule="16.2")
    elif move.limit is not None and after.spent > move.limit:
        printed = state.profile(unit_moves.vehicle(state, unit)).allowance
        least = "" if after.exact else "at least "
        why = f", which is down from {printed}" if printed and move.limit < printed else ""
        yield unit_fault(
            unit,
            f"spends {least}{counted(after.spent, 'movement point')} of {move.limit}{why}.",
            (state.ground.basis, *before.rests_on),
        )


@rules.check("6.1", on=(PhaseEnded, SetUpEnded))
def ends_within_the_stacking_limit(state: CrisisState, _moment: object) -> Reports:
    return overstacked(state, state.phase_began)


@rules.check("17.1.3 6.4.3", on=PhaseEnded)
def stops_where_it_may(state: CrisisState, _moment: object) -> Reports:
    shared = state.occupied(EGYPTIAN, ARMED) & state.occupied(ISRAELI, ARMED)
    afloat = (state.occupied(EGYPTIAN) | state.occupied(ISRAELI)) & state.costs.afloat
    for label in state.sets.labels(shared | afloat):
        if (mark := state.arrived[state.board.stacks[label][-1]]).step < state.phase_began:
            continue
        if label in state.costs.water:
            message = f"No unit may stop on the water at {label}."
            yield Fault(message, label, state.by_the_map, "6.4.3", mark)
        else:
            message = f"Units may pass through enemy commandos, but not stop at {label}."
            yield Fault(message, label, at=mark)


@rules.check("5.1", on=PhaseEnded, only=terms.MOVING)
def commanders_stay_near(state: CrisisState, _moment: object) -> Reports:
    for unit in state.on_map(state.board.side, "commander"):
        own, distance = command.own_headquarters(state, unit), state.ground.grid.distance
        astray = own and not any(command.reaches(state, hq, unit.hex) for hq in own)
        if astray and unit.id in state.phase.progress and state.profile(unit).hq:
            hq, before = own[0], state.phase.starts.get(unit.id, unit.hex)
            if distance(unit.hex, hq.hex) >= distance(before, hq.hex):
                what = f"has moved beyond the reach of {hq.name}."
                yield unit_fault(unit, what, command.basis(state, hq), at=state.arrived[unit.id])


@rules.action("5.4", "relieve")
def magen_takes_over_at_the_headquarters(state: CrisisState, _action: Action) -> Reports:
    magen, hq = arrivals.magen_and_his_division(state)
    if not (magen and hq) or {magen.id, hq.id} & state.phase.progress.keys():
        yield Fault("Magen must begin the phase in the hex of a division headquarters.")


@rules.check("6.4.4", on=ev.Moved, only=terms.SAIL)
def lands_from_the_sea(state: CrisisState, event: ev.Moved) -> Reports:
    landmark, ground, beach = state.setup.map.landmark, state.by_the_map, event.path[-1]
    ports = {
        "Mediterranean coast": {*landmark("Port Said"), *state.region("Port Fuad")},
        "Gulf coast": {*landmark("Suez"), *landmark("Port Tewfik"), *state.region("Adabiya")},
    }
    if state.war.naval_landings + len(event.pieces) > 2:
        yield Fault("The Egyptians have two naval landings in a game.", "number")
    if state.half is None:
        yield calendar.UNDATED
    elif not (state.night and state.is_before(10)):
        yield Fault(
            "Naval landings are made on the nights before October 10.",
            "date",
            state.calendar.rests_on,
        )
    for unit in map(state.unit, event.pieces):
        fresh = state.in_phase(EGYPTIAN, terms.MOVEMENT) and unit.id not in state.phase.progress
        if (unit.side, unit.type) != (EGYPTIAN, "commando") or not fresh:
            yield Fault(
                "A landing is an Egyptian commando's whole move in its Movement Phase.", unit.id
            )
        elif state.friends_at(str(beach), ISRAELI):
            yield Fault(f"The Israelis hold {beach}.", unit.id)
        elif not any(
            unit.hex in port and beach in state.region(sea) for sea, port in ports.items()
        ):
            yield Fault(f"{unit.hex} is not a port on the same sea as {beach}.", unit.id, ground)
