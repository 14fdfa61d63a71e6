"""The five missions, air combat, SAM fire and landings (18.3 to 18.9)."""

from collections.abc import Sequence

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.crisis import (
    command,
    defences,
    fights,
    hangars,
    missions,
    shelling,
    tables,
    terms,
    zones,
)
from hexreplay_engine.rules.crisis.checks.bombardment import target_faults
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand, Mission
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_MOST_PLANES = _MOST_CAS = 2
_RATINGS = {"strike": "strike", "cas": "cas", "transport": "capacity"}


@rules.check("18.4 18.3 18.5 18.6", on=ev.Acted)
@about(*missions.KINDS, "escort", "intercept")
def takes_off_ready_and_able(play: Crisis, errand: Errand) -> Reports:
    planes, rule = (
        missions.planes_in(errand),
        {"escort": "18.5", "intercept": "18.6"}.get(errand.verb, ""),
    )
    boxes = {hangars.box_of(play, plane) for plane in planes}
    strangers = errand.verb != "transport" and len(planes) < len(errand.units)
    if not 0 < len(planes) <= _MOST_PLANES or strangers or len({u.side for u in errand.units}) > 1:
        yield Fault(
            f"A mission is flown by one or {_MOST_PLANES} air units of one side.", rule=rule
        )
    elif boxes not in ({terms.READY_1}, {terms.READY_2}):
        yield Fault(
            "A mission's units all come from the Ready 1 box, or all from Ready 2.", rule=rule
        )
    for plane in planes:
        rating = play.profile(plane).text(_RATINGS.get(errand.verb, "combat"))
        if not rating:
            yield unknown("air ratings")._replace(rule="18.3")
        elif rating.startswith("(") or (rating == "0" and errand.verb in _RATINGS):
            yield Fault(
                f"{plane.counter.name} has not the rating for this mission.", plane.id, rule="18.3"
            )


@rules.check("18.4 18.5 18.6 18.4.2", on=ev.Acted)
@about("escort", "detect", "intercept", "SAM", "bomb")
def keeps_the_order_of_a_mission(play: Crisis, errand: Errand) -> Reports:
    if not (mission := play.mission):
        yield Fault(
            f"“{errand.verb}” is part of a strike, CAS or transport mission, "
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
    at = order.index(errand.verb)
    if any(done[at + (errand.verb in ("SAM", "bomb")) :]):
        yield Fault(
            f"“{errand.verb}” comes too late. The order is {listed(order)}, each "
            "of the first three once."
        )
    if errand.verb in ("escort", "intercept") and (errand.side == mission.side) != (
        errand.verb == "escort"
    ):
        yield Fault("A side escorts its own missions, and intercepts the enemy's.", rule="18.5")
    if errand.verb == "intercept" and "I" not in (mission.detection or "I"):
        yield Fault("The result of radar detection does not allow an interception.", rule="18.4.2")


@rules.check("18.4.2 18.2.2 18.4.3", on=ev.Acted, needs=tables.needs(SAM="18.4.3"))
@about("SAM")
def sams_fire_on_what_they_see(play: Crisis, errand: Errand) -> Reports:
    if not (mission := play.mission):
        return
    detection = mission.detection or "S"
    mobile = "*" in detection and mission.side == ISRAELI
    if "S" not in detection and not mobile:
        yield Fault("The result of radar detection does not allow SAM fire.")
    elif "S" in detection and not missions.in_sam_zone(play, mission):
        yield Fault(
            "The mission's target is outside the enemy's SAM zones.",
            "",
            (play.ground.basis,),
            "18.2.2",
        )
    if [unit.id in mission.flying and unit.id not in mission.fired_on for unit in errand.units] != [
        True
    ]:
        yield Fault(
            "SAMs fire once on each unit of the mission itself, and never on its escort.",
            rule="18.4.3",
        )


def _opposite(units: Sequence[PieceId], at: int) -> PieceId:
    return units[min(at, len(units) - 1)] if units else ""


def shot_fault(mission: Mission, firer: PieceId, target: PieceId) -> str:
    """Why one unit may not fire on another now (18.6.1); empty if it may."""
    hunters, escorts, planes, shots = (
        mission.interceptors,
        mission.escorts,
        mission.planes,
        mission.shots,
    )
    rating = {unit: value or 0 for unit, value in mission.ratings.items()}
    duel = {firer, target}.isdisjoint(planes)
    if (firer, target) in shots:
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
        or (target, firer) not in shots
        or (target != _opposite(hunters, planes.index(firer)))
    ):
        return "A unit of the mission only fires back, at the interceptor that faces it."
    # Of two that have the same rating, neither stops the other from firing.
    if firer in mission.out and not (duel and rating.get(mission.out[firer]) == rating[firer]):
        return "It has been aborted or destroyed."
    duels = [one for one, other in shots if one not in planes and other not in planes]
    if duel and any(rating.get(one, 0) < rating[firer] for one in duels):
        return "Units with higher Air Combat Factors fire first."
    return ""


@rules.check("18.6.1 18.6.2", on=ev.Acted, needs=tables.needs(Dogfight="18.6.2"))
@about("fire")
def fires_in_its_turn(play: Crisis, errand: Errand) -> Reports:
    mission = play.mission
    if not (mission and mission.interceptors and len(errand.units) == 2):
        yield Fault("Air combat follows an interception, as in “fire Phantom 1 vs MiG-21 1”.")
        return
    firer, target = errand.units
    if play.profile(firer).text("combat").startswith("("):
        yield Fault(f"{firer.counter.name} cannot fire in air combat.", rule="18.6.2")
    elif why := shot_fault(mission, firer.id, target.id):
        yield Fault(f"{firer.counter.name} may not fire on {target.counter.name}. {why}")


@rules.check("18.7 18.7.2", on=ev.Acted)
@about("strike")
def strikes_a_fair_target(play: Crisis, errand: Errand) -> Reports:
    track, ground = defences.named(errand.detail), errand.detail in ("", shelling.DUG_IN)
    if track and defences.owner(track) == errand.side:
        yield Fault(f"The {track} track is the {errand.side}s' own.")
    if ground:
        yield from target_faults(play, errand, "18.7.2")
    near = ground and zones.threatened(play, errand.place, play.enemy(errand.side))
    if errand.side != play.board.side and not near:
        message = "In the enemy's Strike Phase, only ground units in a friendly zone may be struck."
        yield Fault(message, "", (play.ground.basis,) * ground)
    others = (each.side != errand.side for each in play.phase.done("strike"))
    if errand.side == play.board.side and any(others):
        yield Fault("The side whose phase it is flies all its strikes first.")


@rules.check("18.7.1", on=ev.Acted, needs=tables.needs(Hits="18.7.1"))
@about("bomb")
def each_survivor_bombs_once(play: Crisis, errand: Errand) -> Reports:
    if mission := play.mission:
        waiting = {plane for plane in mission.flying if plane not in mission.bombed}
        if (
            not waiting
            or len(errand.units) > 1
            or any(unit.id not in waiting for unit in errand.units)
        ):
            yield Fault("Each unit that reaches the target attacks once, by itself.")


@rules.check("18.8", on=ev.Acted, needs=tables.needs(Combat="18.8"))
@about("cas")
def supports_an_open_combat(play: Crisis, errand: Errand) -> Reports:
    if not (now := fights.current(play)):
        yield Fault("Close air support comes after an attack is declared, and before its roll.")
    elif len(now[1].party(errand.side).missions) >= _MOST_CAS:
        yield Fault(f"A side flies {_MOST_CAS} CAS missions to a combat at most.")


@rules.check("18.9 18.9.1 18.9.2", on=ev.Acted)
@about("transport")
def lifts_what_it_can(play: Crisis, errand: Errand) -> Reports:
    planes = missions.planes_in(errand)
    cargo = [unit for unit in errand.units if unit not in planes]
    kinds = {plane.counter.type for plane in planes}
    if len(kinds) > 1 or not cargo or not errand.where:
        yield Fault(
            "Name transports or helicopters, not both, then what they carry, then “at” and where."
        )
        return
    room = [play.profile(plane).figure("capacity") for plane in planes]
    load = [play.profile(unit).steps for unit in cargo]
    if None in room or None in load:
        yield unknown("capacity or steps")
    elif (steps := sum(filter(None, load))) > (most := sum(filter(None, room))):
        yield Fault(f"The mission can lift {counted(most, 'step')}, not {steps}.")
    mission = Mission(
        errand.verb, errand.side, [p.id for p in planes], [u.id for u in cargo], "", errand.where
    )
    for unit in cargo:
        name, aim, profile = (
            unit.counter.name,
            missions.aim_of(mission, unit.id),
            play.profile(unit),
        )
        fit = profile.kind in ("paratroop", "commando", *["airmobile"] * (kinds == {"helicopter"}))
        if (
            not fit
            or hangars.box_of(play, unit) != terms.AIR_TRANSPORT
            or unit.id in play.phase.starts
        ):
            yield Fault(
                f"{name} is not in the Air Transport box in time, or cannot fly in these aircraft.",
                unit.id,
                rule="18.9.1",
            )
        strays = (
            profile.hq in terms.SECTORS
            and unit.side == EGYPTIAN
            and "/" not in aim
            and command.sector(play, aim) not in ("", profile.hq)
        )
        if strays or not missions.may_land(play, mission, aim):
            held = play.friends_at(aim, play.enemy(unit.side))
            yield Fault(
                f"{name} may not land at {aim}.",
                unit.id,
                () if held else (play.ground.basis,),
                "18.9.2",
            )


@rules.check("18.9.3 18.9", on=(ev.Moved, ev.Rolled), needs=tables.needs(Scatter="18.9.3"))
def lands_where_it_falls(play: Crisis, event: ev.Moved | ev.Rolled) -> Reports:
    mission, move = play.mission, event if isinstance(event, ev.Moved) else play.phase.last_move
    if not move or move.how != terms.LAND or (event is not move and not mission):
        return
    unit, label = play.unit(move.pieces[0]), str(move.path[-1])
    name = unit.counter.name
    if not mission or unit.id not in mission.cargo or not mission.flying:
        yield Fault(f"No mission that is in the air carries {name}.", rule="18.9")
        return
    aim, ground = missions.aim_of(mission, unit.id), (play.ground.basis,)
    safe = aim in play.region("airbase") and zones.controller(play, aim) == unit.side
    if isinstance(event, ev.Moved):
        room = [play.profile(play.unit(plane)).figure("capacity") for plane in mission.flying]
        load = sum(
            play.profile(play.unit(each)).steps or 1 for each in (*mission.landed, *move.pieces)
        )
        if len(mission.flying) < len(mission.planes) and load > sum(each or load for each in room):
            yield Fault(
                f"The aircraft that are still flying cannot be carrying {name}.", rule="18.9"
            )
        elif aim in play.ground.grid.neighbours and play.ground.grid.distance(aim, label) > 2 * (
            not safe
        ):
            yield Fault(
                f"{name} was aimed at {aim}, and cannot scatter to {label}.", "", ground * safe
            )
        elif not missions.may_land(play, mission, label):
            yield Fault(f"{name} cannot land at {label}, and is eliminated.", "", ground)
    elif (
        not safe and play.arrived[unit.id].step == play.step and aim in play.ground.grid.neighbours
    ):
        found = missions.scatter(play, mission, aim, event)
        if isinstance(found, Gap):
            yield found
        elif found.value != label:
            yield Fault(
                f"{found.why} puts {name} down at {found.value or 'a hex off the map'}.",
                "",
                found.rests_on,
            )
