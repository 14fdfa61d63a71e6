"""The five missions, air combat, SAM fire and landings (18.3 to 18.9)."""

from collections.abc import Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, needs
from hexreplay_engine.titles.crisis import (
    action_specs,
    air_defences,
    air_display,
    bombardment,
    command,
    missions,
    terms,
    zones,
)
from hexreplay_engine.titles.crisis.checks.bombardment import target_faults
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Mission
from hexreplay_engine.titles.crisis.terms import EGYPTIAN
from hexreplay_engine.titles.crisis.units import missing_value

rules = CrisisRules()
_MOST_PLANES = _MOST_CAS = 2
_RATINGS = {"strike": "strike", "cas": "cas", "transport": "capacity"}


@rules.action("18.4 18.3 18.5 18.6", *missions.KINDS, "escort", "intercept")
def takes_off_ready_and_able(state: CrisisState, action: Action) -> Reports:
    planes = missions.planes_in(action)
    rule = "" if action.verb in missions.KINDS else action_specs.ACTIONS[action.verb].rule
    boxes = {air_display.box_of(state, plane) for plane in planes}
    strangers = action.verb != "transport" and len(planes) < len(action.units)
    if not 0 < len(planes) <= _MOST_PLANES or strangers or len({u.side for u in action.units}) > 1:
        yield Fault(
            f"A mission is flown by one or {_MOST_PLANES} air units of one side.", rule=rule
        )
    elif boxes not in ({terms.READY_1}, {terms.READY_2}):
        yield Fault(
            "A mission's units all come from the Ready 1 box, or all from Ready 2.", rule=rule
        )
    for plane in planes:
        rating = state.profile(plane).text(_RATINGS.get(action.verb, "combat"))
        if not rating:
            yield missing_value("air ratings")._replace(rule="18.3")
        elif rating.startswith("(") or (rating == "0" and action.verb in _RATINGS):
            yield unit_fault(plane, "has not the rating for this mission.", rule="18.3")


@rules.action("18.4 18.5 18.6 18.4.2", "escort", "detect", "intercept", "SAM", "bomb")
def keeps_the_order_of_a_mission(state: CrisisState, action: Action) -> Reports:
    if not (mission := state.mission):
        yield Fault(
            f"“{action.verb}” is part of a strike, CAS or transport mission, "
            "and none is in the air."
        )
        return
    order = ("escort", "detect", "intercept", "SAM", "bomb")
    done = (
        mission.escorts,
        mission.detection is not None,
        mission.interceptors,
        mission.fired_on,
        mission.bombed or mission.landed,
    )
    at = order.index(action.verb)
    if any(done[at + (action.verb in ("SAM", "bomb")) :]):
        yield Fault(
            f"“{action.verb}” comes too late. The order is {listed(order)}, each "
            "of the first three once."
        )
    if action.verb in ("escort", "intercept") and (action.side == mission.side) != (
        action.verb == "escort"
    ):
        yield Fault("A side escorts its own missions, and intercepts the enemy's.", rule="18.5")
    if action.verb == "intercept" and "I" not in (mission.detection or "I"):
        yield Fault("The result of radar detection does not allow an interception.", rule="18.4.2")


@rules.action("18.4.2 18.2.2 18.4.3", "SAM", needs=needs(SAM="18.4.3"))
def sams_fire_on_what_they_see(state: CrisisState, action: Action) -> Reports:
    if not (mission := state.mission):
        return
    detection = mission.detection or "S"
    if "S" not in detection and not mission.meets_mobile_sams:
        yield Fault("The result of radar detection does not allow SAM fire.")
    elif "S" in detection and not missions.in_sam_zone(state, mission):
        yield Fault(
            "The mission's target is outside the enemy's SAM zones.", "", state.by_the_map, "18.2.2"
        )
    if len(action.units) != 1 or action.units[0].id not in {*mission.flying} - mission.fired_on:
        yield Fault(
            "SAMs fire once on each unit of the mission itself, and never on its escort.",
            rule="18.4.3",
        )


def _opposite(units: Sequence[PieceId], at: int) -> PieceId:
    return units[min(at, len(units) - 1)] if units else ""


def shot_fault(mission: Mission, firer: PieceId, target: PieceId) -> str:
    """Why one unit may not fire on another now (18.6.1); empty if it may."""
    hunters, escorts, planes = mission.interceptors, mission.escorts, mission.planes
    rating = {unit: value or 0 for unit, value in mission.ratings.items()}
    duel = {firer, target}.isdisjoint(planes)
    if (firer, target) in mission.shots:
        return "It has had that shot."
    if firer in hunters:
        at = hunters.index(firer)
        if target != _opposite(escorts if duel else planes, at):
            return "An interceptor fires on the unit in the corresponding space."
        if not duel and at < len(escorts) and escorts[at] not in mission.out:
            return "It must first abort or destroy the escort that faces it."
    elif firer in escorts:
        if target != _opposite(hunters, escorts.index(firer)):
            return "An escort fires on the interceptor in the corresponding space."
    elif (
        firer not in planes
        or (target, firer) not in mission.shots
        or (target != _opposite(hunters, planes.index(firer)))
    ):
        return "A unit of the mission only fires back, at the interceptor that faces it."
    # Of two that have the same rating, neither stops the other from firing.
    if firer in mission.out and not (duel and rating.get(mission.out[firer]) == rating[firer]):
        return "It has been aborted or destroyed."
    duels = [one for one, other in mission.shots if one not in planes and other not in planes]
    if duel and any(rating.get(one, 0) < rating[firer] for one in duels):
        return "Units with higher Air Combat Factors fire first."
    return ""


@rules.action("18.6.1 18.6.2", "fire", needs=needs(Dogfight="18.6.2"))
def fires_in_its_turn(state: CrisisState, action: Action) -> Reports:
    mission = state.mission
    if not (mission and mission.interceptors and len(action.units) == 2):
        yield Fault("Air combat follows an interception, as in “fire Phantom 1 vs MiG-21 1”.")
        return
    firer, target = action.units
    if state.profile(firer).text("combat").startswith("("):
        yield Fault(f"{firer.name} cannot fire in air combat.", rule="18.6.2")
    elif why := shot_fault(mission, firer.id, target.id):
        yield Fault(f"{firer.name} may not fire on {target.name}. {why}")


@rules.action("18.7 18.7.2", "strike")
def strikes_a_fair_target(state: CrisisState, action: Action) -> Reports:
    track, ground = air_defences.named(action.detail), action.detail in ("", bombardment.DUG_IN)
    if track and air_defences.owner(track) == action.side:
        yield Fault(f"The {track} track is the {action.side}s' own.")
    if ground:
        yield from target_faults(state, action, "18.7.2")
    near = ground and state.in_enemy_zone(action.place, state.enemy(action.side))
    if action.side != state.board.side and not near:
        message = "In the enemy's Strike Phase, only ground units in a friendly zone may be struck."
        yield Fault(message, "", state.by_the_map * ground)
    others = (each.side != action.side for each in state.phase.done("strike"))
    if action.side == state.board.side and any(others):
        yield Fault("The side whose phase it is flies all its strikes first.")


@rules.action("18.7.1", "bomb", needs=needs(Hits="18.7.1"))
def each_survivor_bombs_once(state: CrisisState, action: Action) -> Reports:
    if mission := state.mission:
        waiting, named = {*mission.flying} - mission.bombed, {unit.id for unit in action.units}
        if not waiting or len(named) > 1 or named - waiting:
            yield Fault("Each unit that reaches the target attacks once, by itself.")


@rules.action("18.8", "cas", needs=needs(Combat="18.8"))
def supports_an_open_combat(state: CrisisState, action: Action) -> Reports:
    if not (now := state.open_attack()):
        yield Fault("Close air support comes after an attack is declared, and before its roll.")
    elif len(now[1].party(action.side).missions) >= _MOST_CAS:
        yield Fault(f"A side flies {_MOST_CAS} CAS missions to a combat at most.")


@rules.action("18.9 18.9.1 18.9.2", "transport")
def lifts_what_it_can(state: CrisisState, action: Action) -> Reports:
    planes = missions.planes_in(action)
    cargo = [unit for unit in action.units if unit not in planes]
    kinds = {plane.type for plane in planes}
    if len(kinds) > 1 or not cargo or not action.where:
        yield Fault(
            "Name transports or helicopters, not both, then what they carry, then “at” and where."
        )
        return
    room = [state.profile(plane).figure("capacity") for plane in planes]
    load = [state.profile(unit).steps for unit in cargo]
    if None in room or None in load:
        yield missing_value("capacity or steps")
    elif (steps := sum(filter(None, load))) > (most := sum(filter(None, room))):
        yield Fault(f"The mission can lift {counted(most, 'step')}, not {steps}.")
    mission = missions.mission_of(action)
    for unit in cargo:
        aim, profile = missions.landing_hex(mission, unit.id), state.profile(unit)
        fit = profile.kind in ("paratroop", "commando", *["airmobile"] * (kinds == {"helicopter"}))
        boxed = air_display.box_of(state, unit) == terms.AIR_TRANSPORT
        if not (fit and boxed) or unit.id in state.phase.starts:
            yield unit_fault(
                unit,
                "is not in the Air Transport box in time, or cannot fly in these aircraft.",
                rule="18.9.1",
            )
        confined = profile.hq in terms.SECTORS and unit.side == EGYPTIAN and "/" not in aim
        strays = confined and command.sector(state, aim) not in ("", profile.hq)
        if strays or not missions.may_land(state, mission, aim):
            held = state.friends_at(aim, state.enemy(unit.side))
            yield unit_fault(
                unit, f"may not land at {aim}.", () if held else state.by_the_map, "18.9.2"
            )


@rules.check(
    "18.9.3 18.9", on=(ev.Moved, ev.Rolled), only=(terms.LAND, ""), needs=needs(Scatter="18.9.3")
)
def lands_where_it_falls(state: CrisisState, event: ev.Moved | ev.Rolled) -> Reports:
    mission, move = state.mission, event if isinstance(event, ev.Moved) else state.phase.last_move
    if not move or move.how != terms.LAND or (event is not move and not mission):
        return
    unit, label = state.unit(move.pieces[0]), str(move.path[-1])
    name = unit.name
    if not mission or unit.id not in mission.cargo or not mission.flying:
        yield Fault(f"No mission that is in the air carries {name}.", rule="18.9")
        return
    aim, ground = missions.landing_hex(mission, unit.id), state.by_the_map
    safe = aim in state.region("airbase") and zones.controller(state, aim) == unit.side
    aimed = aim in state.ground.grid.neighbours
    if isinstance(event, ev.Moved):
        room = [state.profile(state.unit(plane)).figure("capacity") for plane in mission.flying]
        load = state.steps(*state.units((*mission.landed, *move.pieces)))
        if len(mission.flying) < len(mission.planes) and load > sum(each or load for each in room):
            yield Fault(
                f"The aircraft that are still flying cannot be carrying {name}.", rule="18.9"
            )
        elif aimed and state.ground.grid.distance(aim, label) > (0 if safe else 2):
            yield Fault(
                f"{name} was aimed at {aim}, and cannot scatter to {label}.", "", ground * safe
            )
        elif not missions.may_land(state, mission, label):
            yield Fault(f"{name} cannot land at {label}, and is eliminated.", "", ground)
    elif aimed and not safe and state.arrived[unit.id].step == state.step:
        found = missions.scatter(state, mission, aim, event)
        if isinstance(found, MissingData):
            yield found
        elif found.value != label:
            yield Fault(
                f"{found.why} puts {name} down at {found.value or 'a hex off the map'}.",
                "",
                found.rests_on,
            )
