"""Ground transports, breakdown and recombination (6.3, 11.0, 14.1.3)."""

from collections.abc import Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports
from hexreplay_engine.titles.crisis import organisation, supply, terms, unit_moves
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.checks.replacements import stock_faults
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove
from hexreplay_engine.titles.crisis.units import missing_value

rules = CrisisRules()
_RIDERS = {*terms.LEG} - {"garrison"}


def _together_from_the_start(state: CrisisState, group: Sequence[Piece]) -> bool:
    fresh = not any(state.progress(unit.id).hexes for unit in group)
    return fresh and len({unit.hex for unit in group}) == 1 and bool(group[0].hex)


def _affordable(state: CrisisState, unit: Piece, points: int) -> Reports:
    made = unit_moves.progress_of(state, unit)
    if state.board.turn and made.allowance is not None and made.spent + points > made.allowance:
        what = f"has not the {counted(points, 'movement point')} that this costs."
        yield unit_fault(unit, what, (state.ground.basis, *made.rests_on))


@rules.action("6.3.1 6.3", "load")
def loads_what_it_can_carry(state: CrisisState, action: Action) -> Reports:
    carrier = organisation.carrier_in(action.units)
    riders = [unit for unit in action.units if unit != carrier]
    on_foot = all(u.type in _RIDERS and u.id not in state.war.riders for u in riders)
    if not (carrier and riders and on_foot) or any(unit.hex != carrier.hex for unit in riders):
        yield Fault("Name one ground transport, and leg units that are in its hex.", rule="6.3")
        return
    room, *load = (
        state.profile(u).steps for u in (carrier, *riders, *organisation.riders_of(state, carrier))
    )
    if room is None or None in load:
        yield missing_value("size or steps")
    elif (steps := sum(filter(None, load))) > room:
        yield Fault(
            f"{carrier.name} has room for {counted(room, 'step')}, not {steps}.", rule="6.3"
        )
    for unit in riders:
        if state.progress(unit.id).walked:
            yield unit_fault(unit, "has moved on foot in this phase.")
    yield from _affordable(state, carrier, organisation.HANDLING * len(riders))


@rules.action("6.3.1", "unload")
def unloads_its_riders(state: CrisisState, action: Action) -> Reports:
    if riders := organisation.unloading(state, action):
        yield from _affordable(
            state, unit_moves.vehicle(state, riders[0]), organisation.HANDLING * len(riders)
        )
    else:
        yield Fault("None of these units is aboard a transport, or carries any.")


@rules.mover("6.3.1")
def riders_go_with_their_transport(
    state: CrisisState, event: ev.Moved, move: CrisisUnitMove
) -> Reports:
    if not state.war.riders:
        return
    others = (unit_moves.vehicle(state, move.unit), *organisation.riders_of(state, move.unit))
    if left := [unit.name for unit in others if unit.id not in event.pieces]:
        yield Fault(
            f"{move.unit.name} moves off without {listed(left)}. Unload it first.", move.unit.id
        )


@rules.action("6.3.3 12.1.4", "convert")
def converts_step_for_step(state: CrisisState, action: Action) -> Reports:
    made = organisation.CONVERSIONS.get(organisation.conversion(action))
    if not made or action.side != ISRAELI or not _together_from_the_start(state, action.units):
        yield Fault(
            "Name an Israeli halftrack or APC unit, and the infantry that began the phase with it."
        )
        return
    carrier = organisation.carrier_in(action.units)
    unit = next(each for each in action.units if each != carrier)
    steps = state.profile(unit).steps
    if not carrier:
        yield from stock_faults(state, unit, steps or 1, "12.1.4")
    elif steps and (state.profile(carrier).steps or steps) < steps:
        yield Fault(f"{carrier.name} has too few steps to convert {unit.name}.")


@rules.check("6.3.3", on=PhaseEnded)
def converted_units_are_placed(state: CrisisState, _moment: object) -> Reports:
    if awaited := state.phase.awaited:
        message = (
            f"The conversion leaves {listed(awaited)} at {state.phase.awaited_at}. "
            "Add each with “place”."
        )
        yield Fault(message, at=state.phase.done("convert")[-1].mark)


@rules.action("11.1", "break down")
def breaks_down_in_safety(state: CrisisState, action: Action) -> Reports:
    for unit in action.units:
        name, profile, parts = (unit.name, state.profile(unit), organisation.parts_of(state, unit))
        if not profile.size:
            yield missing_value("size or steps")
        elif not parts or not unit.hex:
            yield unit_fault(unit, "is not a unit that can break down.")
        why, rests_on = supply.why_unable(state, unit) if state.board.turn else ("", ())
        if why:
            yield unit_fault(unit, f"is {why}, and cannot break down.", rests_on)
        yield from _affordable(state, unit, organisation.cost(state, unit))
        kinds = [state.setup.title.counters[unit.side][part] for part in parts]
        factors = (kind.values.get("antitank") for kind in kinds if kind.type in terms.INFANTRY)
        total = sum(int(each.partition("/")[0]) for each in factors if each)
        if (own := profile.figure("antitank")) is not None and total > own:
            yield Fault(
                f"The battalions have {total} Antitank Factors, and {name} has {own}.", unit.id
            )


@rules.action("11.2 11.2.1", "recombine")
def recombines_a_whole_set(state: CrisisState, action: Action) -> Reports:
    parts = [unit for unit in action.units if unit.hex]
    if not parts or not _together_from_the_start(state, parts):
        yield Fault("The units must have begun the phase in one hex.")
    elif not organisation.parent_for(state, action):
        yield Fault("These are not all the parts of any unit in the Breakdown box.", rule="11.2.1")


@rules.action("11.2.2 14.1.3", "absorb")
def absorbs_its_own_kind(state: CrisisState, action: Action) -> Reports:
    rule = "14.1.3" if action.side == EGYPTIAN else "11.2.2"
    if len(action.units) < 2 or not _together_from_the_start(state, action.units):
        yield Fault(
            "Name the unit, then those that began the phase with it and join it.", rule=rule
        )
        return
    parent, *parts = action.units
    profile, name = state.profile(parent), parent.name
    if len(parts) > parent.face:
        yield Fault(f"{name} has lost only {counted(parent.face, 'step')}.", rule=rule)
    if action.side == ISRAELI:
        alike = all(u.type == profile.kind and state.profile(u).size == "company" for u in parts)
        if profile.kind not in terms.TANKS or not alike:
            yield Fault("A tank battalion absorbs companies of its own kind of tank.")
    elif (profile.kind, list(map(organisation.listing, parts))) != ("infantry", ["tank 2-15"]):
        yield Fault("An infantry brigade takes back one 2-15 tank battalion.", rule=rule)
    elif parent.hex in state.costs.west:
        yield Fault(
            f"{name} takes its tanks back only east of the Canal.", "", state.by_the_map, rule
        )
