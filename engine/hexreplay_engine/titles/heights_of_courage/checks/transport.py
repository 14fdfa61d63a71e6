"""Helicopters (1.10) and half-tracks (2.4)."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import AIRLIFT, ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.terms import MOVEMENT, OVERRUN
from hexreplay_engine.titles.standard_combat.units import arm, missing_value, nation

rules = Rules()
_EACH_USE = Basis("counting a unit once for each phase in which it rides", Provenance.INFERRED)


def _flying(state: HeightsState, event: ev.Moved, side: str) -> list[Piece]:
    return [unit for unit in map(state.unit, event.pieces) if unit.side == side]


def _goes_on_foot(state: HeightsState, unit: Piece, what: str) -> Reports:
    known = state.profile(unit)
    if terms.is_strongpoint(unit) or known.mech:
        yield unit_fault(unit, f"used {what}, which are only for leg units.", known.moves_basis)
    elif known.mech is None:
        yield missing_value("movement classes", 'place Israeli "Artillery/A" 31.10; moves mech')


@rules.each_unit("1.10 1.10a", AIRLIFT)
def flies_in_place_of_moving(state: HeightsState, unit: Piece, event: ev.Moved) -> Reports:
    there = str(event.path[-1])
    done = state.progress(unit.id)
    if not state.in_phase(unit.side, MOVEMENT):
        what = f"flew in {state.phase_name}. Flights are made in its Movement Phase."
        yield unit_fault(unit, what, rule="1.10a")
    elif done.hexes or done.overran or unit.id in state.turn.flown:
        yield unit_fault(unit, "flew, but it has moved already in this phase.")
    elif state.friends_at(there, state.enemy(unit.side)):
        yield unit_fault(unit, f"flew to {there}, which the enemy holds.")


@rules.check("1.10", on=(ev.Moved, ev.CombatDeclared), only=(*HeightsState.marches, OVERRUN))
def stays_where_it_landed(state: HeightsState, event: ev.Moved | ev.CombatDeclared) -> Reports:
    for unit in state.turn.flown if state.board.phase == MOVEMENT else ():
        if unit in (event.pieces if isinstance(event, ev.Moved) else event.attackers):
            yield unit_fault(state.unit(unit), "has flown in this phase, so it cannot also move.")


@rules.check("1.10b", on=ev.Moved, only=AIRLIFT)
def israelis_fly_two_leg_units(state: HeightsState, event: ev.Moved) -> Reports:
    if not (units := _flying(state, event, ISRAELI)):
        return
    flown = sum(state.unit(unit).side == ISRAELI for unit in state.turn.flown) + len(units)
    if state.board.turn < terms.AIRLIFTS_FROM:
        yield Fault(f"The Israelis have no airmobile movement until turn {terms.AIRLIFTS_FROM}.")
    elif flown > terms.AIRLIFTS:
        yield Fault(
            f"{flown} Israeli units have flown in this turn. The limit is {terms.AIRLIFTS}."
        )
    for unit in units:
        yield from _goes_on_foot(state, unit, "helicopters")


@rules.check("1.10c", on=ev.Moved, only=AIRLIFT)
def syrians_fly_one_new_battalion(state: HeightsState, event: ev.Moved) -> Reports:
    units = _flying(state, event, SYRIAN)
    for unit in units:
        if not terms.is_raider(unit) or nation(unit) == "Iraqi":
            yield unit_fault(unit, "flew, but only Syria's commandos and paratroops can.")
        elif unit.id not in state.turn.arrivals:
            yield unit_fault(unit, "flew, but it can only on the turn it first arrives.")
    free = state.scenario.special.get("accelerated") and state.board.turn <= 2
    flown = (unit for unit in (*map(state.unit, state.turn.flown), *units) if unit.side == SYRIAN)
    if units and sum(not (free and arm(unit) == "commando") for unit in flown) > 1:
        yield Fault("Only one Syrian battalion may fly in a turn.")


@rules.check("2.4", on=ev.Moved, only=terms.HALFTRACK)
def four_leg_units_ride(state: HeightsState, event: ev.Moved) -> Reports:
    if not (units := [unit for unit in map(state.unit, event.pieces) if not state.rides(unit)]):
        return
    uses = [*(unit for unit, _ in state.turn.halftracks), *(unit.id for unit in units)]
    if units[0].side != ISRAELI or state.board.turn < terms.HALFTRACKS_FROM:
        yield Fault(f"Half-tracks are only for the Israelis, from turn {terms.HALFTRACKS_FROM}.")
    elif len(uses) > terms.HALFTRACKS:
        yield Fault(
            f"Half-tracks have been used {len(uses)} times in this turn. The limit is "
            f"{terms.HALFTRACKS}.",
            rests_on=(_EACH_USE,) * (len(set(uses)) <= terms.HALFTRACKS),
        )
    for unit in units:
        yield from _goes_on_foot(state, unit, "half-tracks")
