"""Ground transports, breakdown and recombination (6.3, 11.0, 14.1.3)."""

from collections.abc import Sequence

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.crisis import organisation, supply, terms, trips
from hexreplay_engine.rules.crisis.checks.replacements import stock_faults
from hexreplay_engine.rules.crisis.checks.triggers import about, on_the_march
from hexreplay_engine.rules.crisis.memory import Errand, Progress
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.crisis.trips import Trip
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()


def _together_from_the_start(play: Crisis, group: Sequence[Piece]) -> bool:
    fresh = not any(play.phase.progress.get(unit.id, Progress()).hexes for unit in group)
    return fresh and len({unit.hex for unit in group}) == 1 and bool(group[0].hex)


def _affordable(play: Crisis, unit: Piece, points: int) -> Reports:
    made = trips.begun(play, unit)
    if play.board.turn and made.allowance is not None and made.spent + points > made.allowance:
        message = (
            f"{unit.counter.name} has not the {counted(points, 'movement point')} that this costs."
        )
        yield Fault(message, unit.id, (play.ground.basis, *made.rests_on))


@rules.check("6.3.1 6.3", on=ev.Acted)
@about("load")
def loads_what_it_can_carry(play: Crisis, errand: Errand) -> Reports:
    carrier = organisation.carrier_in(errand.units)
    riders = [unit for unit in errand.units if unit != carrier]
    on_foot = all(
        u.counter.type in terms.LEG and u.counter.type != "garrison" and u.id not in play.war.riders
        for u in riders
    )
    if not (carrier and riders and on_foot) or any(unit.hex != carrier.hex for unit in riders):
        yield Fault("Name one ground transport, and leg units that are in its hex.", rule="6.3")
        return
    room, *load = (
        play.profile(u).steps for u in (carrier, *riders, *organisation.riders_of(play, carrier))
    )
    if room is None or None in load:
        yield unknown("size or steps")
    elif (steps := sum(filter(None, load))) > room:
        yield Fault(
            f"{carrier.counter.name} has room for {counted(room, 'step')}, not {steps}.", rule="6.3"
        )
    for unit in riders:
        if play.phase.progress.get(unit.id, Progress()).walked:
            yield Fault(f"{unit.counter.name} has moved on foot in this phase.", unit.id)
    yield from _affordable(play, carrier, organisation.HANDLING * len(riders))


@rules.check("6.3.1", on=ev.Acted)
@about("unload")
def unloads_its_riders(play: Crisis, errand: Errand) -> Reports:
    if riders := organisation.unloading(play, errand):
        yield from _affordable(
            play, trips.vehicle(play, riders[0]), organisation.HANDLING * len(riders)
        )
    else:
        yield Fault("None of these units is aboard a transport, or carries any.")


@rules.check("6.3.1", on=ev.Moved)
@on_the_march
def riders_go_with_their_transport(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    others = (trips.vehicle(play, trip.unit), *organisation.riders_of(play, trip.unit))
    if left := [unit.counter.name for unit in others if unit.id not in event.pieces]:
        yield Fault(f"{trip.name} moves off without {listed(left)}. Unload it first.", trip.unit.id)


@rules.check("6.3.3 12.1.4", on=ev.Acted)
@about("convert")
def converts_step_for_step(play: Crisis, errand: Errand) -> Reports:
    made = organisation.CONVERSIONS.get(organisation.conversion(errand))
    if not made or errand.side != ISRAELI or not _together_from_the_start(play, errand.units):
        yield Fault(
            "Name an Israeli halftrack or APC unit, and the infantry that began the phase with it."
        )
        return
    carrier = organisation.carrier_in(errand.units)
    unit = next(each for each in errand.units if each != carrier)
    steps = play.profile(unit).steps
    if not carrier:
        yield from stock_faults(play, unit, steps or 1, "12.1.4")
    elif steps and (play.profile(carrier).steps or steps) < steps:
        yield Fault(f"{carrier.counter.name} has too few steps to convert {unit.counter.name}.")


@rules.check("6.3.3", on=PhaseEnded)
def converted_units_are_placed(play: Crisis, _moment: object) -> Reports:
    if awaited := play.phase.awaited:
        message = (
            f"The conversion leaves {listed(awaited)} at {play.phase.awaited_at}. "
            "Add each with “place”."
        )
        yield Fault(message, at=play.phase.done("convert")[-1].mark)


@rules.check("11.1", on=ev.Acted)
@about("break down")
def breaks_down_in_safety(play: Crisis, errand: Errand) -> Reports:
    for unit in errand.units:
        name, profile, parts = (
            unit.counter.name,
            play.profile(unit),
            organisation.parts_of(play, unit),
        )
        if not profile.size:
            yield unknown("size or steps")
        elif not parts or not unit.hex:
            yield Fault(f"{name} is not a unit that can break down.", unit.id)
        why, rests_on = supply.unfit(play, unit) if play.board.turn else ("", ())
        if why:
            yield Fault(f"{name} is {why}, and cannot break down.", unit.id, rests_on)
        yield from _affordable(play, unit, organisation.cost(play, unit))
        kinds = play.setting.title.counters[unit.side]
        factors = [
            kinds[part].values.get("antitank")
            for part in parts
            if kinds[part].type in terms.INFANTRY
        ]
        own = profile.figure("antitank")
        if (
            own is not None
            and (total := sum(int(each.partition("/")[0]) for each in factors if each)) > own
        ):
            yield Fault(
                f"The battalions have {total} Antitank Factors, and {name} has {own}.", unit.id
            )


@rules.check("11.2 11.2.1", on=ev.Acted)
@about("recombine")
def recombines_a_whole_set(play: Crisis, errand: Errand) -> Reports:
    parts = [unit for unit in errand.units if unit.hex]
    if not parts or not _together_from_the_start(play, parts):
        yield Fault("The units must have begun the phase in one hex.")
    elif not organisation.parent_for(play, errand):
        yield Fault("These are not all the parts of any unit in the Breakdown box.", rule="11.2.1")


@rules.check("11.2.2 14.1.3", on=ev.Acted)
@about("absorb")
def absorbs_its_own_kind(play: Crisis, errand: Errand) -> Reports:
    rule = "14.1.3" if errand.side == EGYPTIAN else "11.2.2"
    if len(errand.units) < 2 or not _together_from_the_start(play, errand.units):
        yield Fault(
            "Name the unit, then those that began the phase with it and join it.", rule=rule
        )
        return
    parent, *parts = errand.units
    profile, name = play.profile(parent), parent.counter.name
    if len(parts) > parent.face:
        yield Fault(f"{name} has lost only {counted(parent.face, 'step')}.", rule=rule)
    if errand.side == ISRAELI:
        alike = all(
            u.counter.type == profile.kind and play.profile(u).size == "company" for u in parts
        )
        if profile.kind not in terms.TANKS or not alike:
            yield Fault("A tank battalion absorbs companies of its own kind of tank.")
    elif (profile.kind, list(map(organisation.listing, parts))) != ("infantry", ["tank 2-15"]):
        yield Fault("An infantry brigade takes back one 2-15 tank battalion.", rule=rule)
    elif parent.hex in play.going.west:
        yield Fault(
            f"{name} takes its tanks back only east of the Canal.", "", (play.ground.basis,), rule
        )
