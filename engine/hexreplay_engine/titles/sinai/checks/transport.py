"""Trucks, the airmobile battalions and the paradrop: sections 15 and 17, 23.1 and 24.6.5."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.sinai import borders, supply, unit_moves
from hexreplay_engine.titles.sinai.special import ENTRUCKED, FLIGHTS, ISRAEL, ISRAELI
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import profile

rules = Rules()
DETRUCKING = 2


@rules.check("15.0 15.4.1", on=ev.Acted, only="entruck")
def entrucks_when_it_may(state: SinaiState, event: ev.Acted) -> Reports:
    for at, unit in enumerate(map(state.unit, event.pieces)):
        home, kind = state.home(unit), profile(unit)
        riding = sum(state.home(each) == home for each in state.on_map(unit.side, ENTRUCKED))
        available = state.board.turn >= (special := state.special).trucks_from.get(home, 0)
        unfit = kind.mechanized or kind.arm in ("SAM", "airmobile", "airborne")
        if unfit or ENTRUCKED in unit.markers:
            yield unit_fault(unit, "is not a unit that can take to trucks.")
        elif not (state.moving(unit.side) and unit.hex) or state.progress(unit.id).moved:
            yield unit_fault(unit, "must give a whole Movement Phase to entrucking.")
        elif idle := state.idle(unit):
            yield unit_fault(unit, f"entrucked, but {idle[1]}.", state.by_the_map, idle[0])
        elif riding + at >= (most := special.trucks.get(home, 0) * available):
            what = f"entrucked, but {home} has {counted(most, 'truck marker')} here."
            yield unit_fault(unit, what, rule=state.scenario.cites.get("trucks", "15.4.1"))


@rules.check("15.0", on=ev.Acted, only="detruck")
def pays_to_detruck(state: SinaiState, event: ev.Acted) -> Reports:
    for unit in map(state.unit, event.pieces):
        spent = state.progress(unit.id).spent
        if ENTRUCKED not in unit.markers or not (state.moving(unit.side) and unit.hex):
            yield unit_fault(unit, "can detruck only if it is entrucked, and as it moves.")
        elif (allowance := unit_moves.allowance(state, unit)) is None:
            yield unit_moves.TRUCK_GAP
        elif spent + DETRUCKING > allowance:
            what = f"needs {DETRUCKING} points to detruck, and has {allowance - spent} left."
            yield unit_fault(unit, what, state.by_the_map)


def _has_a_base(state: SinaiState, unit: Piece) -> bool:
    """Whether a line free of enemies leads to a hex that can be supplied."""
    sets = state.sets
    if not state.geography.has_israeli_cities:
        return True
    closed = state.region_set("Trans-Jordan") & borders.closed_to(state, ISRAEL)
    through = sets.every & ~(state.barred(ISRAELI) | closed)
    return bool(sets.flood(sets.bit[unit.hex], through) & supply.supplied_hexes(state, ISRAEL))


def _objection(state: SinaiState, unit: Piece, goal: Hex, dropped: bool) -> tuple[str, str] | None:
    """What the map has against a flight, and the rule."""
    bit, rule = state.sets.bit, "23.1" if dropped else "17.1"
    hostile = state.barred(ISRAELI)
    landing = state.costs.entering(state.mover(unit), goal)
    closure = borders.closure_at(state, goal, ISRAEL)
    if (bit[unit.hex] | bit[goal]) & hostile:
        return rule, "it may neither take off nor land among enemy units or in their zones"
    if found := closure or (landing if landing.rule else None):
        return found.rule, found.why
    if state.umbrella(unit.hex) or state.umbrella(goal):
        return "24.10.2", "it may not fly under a SAM umbrella"
    if dropped:
        fed = (
            bit[unit.hex] & supply.supplied_hexes(state, ISRAEL)
            or not state.geography.has_israeli_cities
        )
        if state.costs.terrain(unit.hex) != "clear" or not fed:
            return rule, "it must take off from a clear hex that has a supply line"
    return None if _has_a_base(state, unit) else (rule, "it has no line to a supplied hex")


@rules.each_unit("17.0 17.1 17.2 24.6.5 24.10.2", FLIGHTS)
def flies_when_it_may(state: SinaiState, unit: Piece, event: ev.Moved) -> Reports:
    goal, dropped = event.path[-1], event.how == "paradrop"
    kind = profile(unit)
    able = kind.arm == "airborne" if dropped else kind.arm == "airmobile"
    if not able or not isinstance(goal, str):
        yield unit_fault(unit, f"cannot move by {event.how}.", rule="23.1" * dropped)
    elif dropped and len(state.air.flights.get(unit.id, ())) >= state.special.paradrops:
        what = f"has {counted(state.special.paradrops, 'drop')} in this scenario."
        yield unit_fault(unit, what, rule="23.1")
    elif supply.has_just_flown(state, unit):
        rule = "24.6.5" if state.special.second_movement else "17.1"
        what = "flew again, without two Movement Phases on the ground."
        yield unit_fault(unit, what, rule=rule)
    elif not dropped and (far := state.ground.grid.distance(unit.hex, goal)) > (kind.range or 15):
        yield unit_fault(unit, f"flew {far} hexes, and its range is {kind.range or 15}.")
    elif found := _objection(state, unit, goal, dropped):
        what = f"flew from {unit.hex} to {goal}, but {found[1]}."
        yield unit_fault(unit, what, state.by_the_map, found[0])
