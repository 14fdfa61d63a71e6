"""Crossing the Canal, its bridges, and the limits on the Egyptians near it (6.5, 14.0, 15.0)."""

from collections.abc import Iterator

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, Hexside, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.crisis import (
    arrivals,
    bridges,
    calendar,
    chronicle,
    command,
    tables,
    terms,
    trips,
    zones,
)
from hexreplay_engine.rules.crisis.checks.triggers import about, on_the_march
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.crisis.trips import Crossing, Trip
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()
FREE_NEAR_THE_CANAL = (*terms.HQS, *terms.EQUIPMENT, "commander", "engineer")
_STEPS_A_UNIT = 4


def no_way_over(play: Crisis, unit: Piece, crossing: Crossing, rule: str = "14.1") -> Fault:
    where, name = hexside(crossing.here, crossing.there), unit.counter.name
    profile, ground = play.profile(unit), (play.ground.basis,)
    if where in play.war.bridges:
        rule = "15.4" if bridges.contested(play, where, unit.side) else "15.3"
        return Fault(f"The bridge at {where} is blocked to {name}.", unit.id, rule=rule)
    if trips.ferries(play, unit, crossing.here, crossing.there):
        return Fault(
            f"No ferry is free for {name}. Each carries one unit a turn.", unit.id, ground, "14.1.1"
        )
    if profile.moves == "Leg" and profile.steps == 4:
        return Fault(f"{name} has its tanks, and so cannot be ferried.", unit.id, ground, "14.1.2")
    return Fault(f"{name} has no bridge or ferry over the Canal at {where}.", unit.id, ground, rule)


@rules.check(
    "14.1 6.4.1 14.1.1 14.1.2 15.0 15.3 15.4 15.7", on=ev.Moved, needs=tables.needs(Bridges="15.3")
)
@on_the_march
def crosses_by_some_means(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    unit, ground = trip.unit, (play.ground.basis,)
    if event.how == terms.FERRY and not trip.crossings:
        yield Fault(f"{trip.name} is ferried where there is no Canal.", unit.id, ground)
    for crossing in trip.crossings:
        where = hexside(crossing.here, crossing.there)
        if not crossing.means:
            yield no_way_over(play, unit, crossing)
        elif crossing.means == "bridge" and where in play.turn.towed_bridges:
            yield Fault(
                f"The bridge at {where} was towed there in this phase.", unit.id, rule="15.7"
            )
        elif crossing.means in ("alone", "ferry") and (
            len(trip.hexes) > 2 or trip.before.hexes or play.board.phase != terms.MOVEMENT
        ):
            message = (
                f"Crossing without a bridge takes the whole of a Movement Phase for {trip.name}."
            )
            yield Fault(message, unit.id, ground)


@rules.check("15.1.2 15.2.2 15.7", on=ev.Moved)
@on_the_march
def equipment_is_towed(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    unit, starts = trip.unit, play.phase.starts
    if unit.counter.type not in terms.EQUIPMENT:
        return
    if (ready := play.war.idle_until.get(unit.id, 0)) > play.board.turn:
        rule = "15.2.2" if unit.counter.type == "Prefab" else "15.7"
        yield Fault(f"{trip.name} is not ready to move until turn {ready}.", unit.id, rule=rule)
    tanks = (u for u in map(play.unit, event.pieces) if u.counter.type in terms.TANKS)
    towed = any(starts.get(u.id) == starts.get(unit.id, unit.hex or None) for u in tanks)
    if unit.side == ISRAELI and not towed:
        yield Fault(
            f"{trip.name} must be towed by a tank unit that began the phase with it.", unit.id
        )


def _far_bank_fault(play: Crisis, kit: Piece, where: Hexside, rule: str) -> Reports:
    ends = where.split("/")
    if where not in play.going.canal or kit.hex not in ends:
        message = f"{kit.counter.name} is not at a hexside of the Canal called {where}."
        yield Fault(message, "site", (play.ground.basis,), "15.2")
    elif play.board.turn and zones.controller(play, far := ends[ends[0] == kit.hex]) != kit.side:
        yield Fault(
            f"The {kit.side}s do not control {far}, on the far bank.",
            "bank",
            (play.ground.basis,),
            rule,
        )


@rules.check("15.2.1 15.1 15.2 1.1", on=ev.Acted)
@about("build", "bridge")
def bridges_take_two_turns(play: Crisis, errand: Errand) -> Reports:
    kit, board = bridges.equipment(play, errand), play.board
    if not kit or not kit.hex:
        yield Fault(
            f"A bridge needs its equipment, as in “{errand.verb} at "
            "2225/2325”, in one of the hexes.",
            rule="15.1",
        )
        return
    prefab = kit.counter.type == "Prefab"
    yield from _far_bank_fault(play, kit, errand.place, "15.2.2" if prefab else "")
    crew = [u for u in play.friends_at(kit.hex, kit.side) if u.counter.type == "engineer"]
    if not board.turn:
        return
    if prefab:
        if (ready := play.war.idle_until.get(kit.id, 0)) > board.turn:
            yield Fault(f"The prefabricated bridge is not ready until turn {ready}.", rule="15.2.2")
    elif errand.verb == "build":
        if all(unit.id in play.turn.moved | play.turn.ferries for unit in crew):
            yield Fault(
                f"{kit.hex} has no engineer that has neither moved nor ferried in this turn."
            )
    else:
        where, since = play.war.building.get(kit.id, ("", 0))
        if where != errand.place or not crew:
            yield Fault(f"No engineer has been building a bridge at {errand.place}.")
        elif since == board.turn or (board.side, board.phase) != (kit.side, terms.END):
            yield Fault("A bridge is finished in a later End Phase of its own side.")


@rules.check("15.2.2", on=ev.Placed)
def prefab_is_assembled_in_the_rear(play: Crisis, event: ev.Placed) -> Reports:
    if event.counter.type != "Prefab" or not (play.board.turn and isinstance(event.place, str)):
        return
    early = play.half is not None and play.half < calendar.half_of(11)
    rear = play.region("Israeli rear")
    if early or (play.board.side, play.board.phase) != (ISRAELI, terms.MOVEMENT):
        yield Fault(
            "It is begun in an Israeli Movement Phase after October 10.", "", play.calendar.rests_on
        )
    elif event.place not in play.going.roads or (rear and event.place not in rear):
        yield Fault(
            "It is begun in a road hex on or east of the Artillery Road.", "", (play.ground.basis,)
        )


@rules.check("15.6", on=ev.Acted)
@about("demolish")
def demolishes_from_an_end(play: Crisis, errand: Errand) -> Reports:
    bridge, move = play.war.bridges.get(errand.place), play.phase.last_move
    there = [u for end in errand.place.split("/") for u in play.friends_at(end, errand.side)]
    if not bridge or not there:
        yield Fault(f"The {errand.side}s have no unit at a bridge called {errand.place}.")
        return
    just_come = move and any(unit.id in move.pieces for unit in there)
    if bridge.side == bridge.builder == errand.side:
        if play.board.phase not in terms.FIGHTING:
            yield Fault("A side's own bridge is demolished as a phase of combat ends.")
    elif not just_come and not (bridge.side == errand.side and play.board.phase in terms.FIGHTING):
        yield Fault("An enemy bridge is demolished at once, by the unit that has just reached it.")


@rules.check("15.7", on=ev.Acted)
@about("dismantle")
def takes_up_a_quiet_bridge(play: Crisis, errand: Errand) -> Reports:
    if not (bridge := play.war.bridges.get(errand.place)):
        yield Fault(f"There is no bridge at {errand.place}.")
        return
    ends, prefab = errand.place.split("/"), bridge.kind == "Prefab"
    helpers, phase = (terms.TANKS, terms.MOVEMENT) if prefab else (("engineer",), terms.END)
    manned = any(
        u.counter.type in helpers for end in ends for u in play.friends_at(end, bridge.side)
    )
    if not manned or play.board.phase != phase:
        yield Fault(
            f"This takes {'a tank unit' if prefab else 'an engineer'} at the "
            f"bridge, in the {phase} Phase."
        )
    elif not prefab and any(zones.controller(play, end) != bridge.side for end in ends):
        yield Fault(
            "Both ends of the bridge must be in friendly control.", "", (play.ground.basis,)
        )


def _israeli_bridge(play: Crisis) -> bool:
    return any(bridge.side == ISRAELI for bridge in play.war.bridges.values())


@rules.check("6.5.2", on=ev.Moved)
def egyptians_do_not_turn_back(play: Crisis, event: ev.Moved) -> Reports:
    used = play.turn.withdrawn
    for trip in trips.of(play, event) if event.how in terms.MARCHES else ():
        if trip.unit.side == EGYPTIAN and any(c.there in play.going.west for c in trip.crossings):
            used += chronicle.withdrawal_share(play, trip.unit)
            if not _israeli_bridge(play):
                message = f"{trip.name} crosses back, though the Israelis have no bridge."
            elif used > 1 and chronicle.withdrawal_share(play, trip.unit):
                message = f"{trip.name} is more than the one brigade a turn that may cross back."
            else:
                continue
            yield Fault(message, trip.unit.id, (play.ground.basis,))


def _israeli_frontage(play: Crisis) -> set[Hex]:
    """The east-bank hexes of any three or more in a row that the Israelis control."""
    going = play.going
    held = {h for h in going.banks - going.west if zones.controller(play, h) == ISRAELI}
    middles = [h for h in held if len(held.intersection(going.grid.neighbours[h])) > 1]
    return {
        *middles,
        *(h for middle in middles for h in going.grid.neighbours[middle] if h in held),
    }


def loiterers(play: Crisis) -> Iterator[tuple[str, list[Piece], int]]:
    """By sector, the Egyptians near the Canal who have no excuse, and how many of them may be."""
    if play.half is None or play.half < calendar.half_of(11) or _israeli_bridge(play):
        return
    across = arrivals.israelis_west(play) if play.phase.israelis_across else []
    threats = {*_israeli_frontage(play), *(unit.hex for unit in across)}
    found: dict[str, list[Piece]] = {}
    for unit in play.on_map(EGYPTIAN):
        if unit.hex in play.going.near_canal and unit.counter.type not in FREE_NEAR_THE_CANAL:
            released = (
                arrivals.reserve_box(play, unit) in play.phase.released
                and unit.id in play.phase.entered
            )
            excused = (
                released
                or unit.id in play.war.dispatched
                or play.ground.grid.nearest(unit.hex, threats) <= 2
            )
            if not (threats and excused):
                found.setdefault(command.sector(play, unit.hex), []).append(unit)
    for sector, group in found.items():
        steps = sum(
            play.profile(u).steps or 1
            for u in across
            if command.sector(play, u.hex) == sector and u.counter.type != "commander"
        )
        threatened = any(command.sector(play, label) == sector for label in threats)
        commanded = sum(command.commanded(play, unit).holds for unit in group)
        yield sector, group, min(threatened * (1 + steps // _STEPS_A_UNIT), commanded)


@rules.check("6.5.1", on=PhaseEnded)
def egyptians_keep_clear_of_the_canal(play: Crisis, _moment: object) -> Reports:
    board = play.board
    if board.side != EGYPTIAN or board.phase not in terms.MOVING:
        return
    if board.phase == terms.EXPLOITATION and not play.phase.progress:
        return  # Nothing has changed that the Egyptians could have helped.
    for sector, group, allowed in loiterers(play):
        if len(group) > allowed:
            last = max((play.arrived[unit.id] for unit in group), key=lambda mark: mark.step)
            yield Fault(
                f"{listed(unit.counter.name for unit in group)} ended the phase within five hexes "
                f"west of the Canal, where their sector is allowed {counted(allowed, 'unit')}.",
                sector,
                (play.ground.basis, *play.calendar.rests_on),
                at=last if any(unit.id in play.phase.progress for unit in group) else None,
            )
