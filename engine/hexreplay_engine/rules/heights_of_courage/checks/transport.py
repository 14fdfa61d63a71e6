"""Helicopters (1.10) and half-tracks (2.4)."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Basis, Provenance
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.heights_of_courage import terms
from hexreplay_engine.rules.heights_of_courage.play import Heights
from hexreplay_engine.rules.heights_of_courage.terms import AIRLIFT, ISRAELI, SYRIAN
from hexreplay_engine.rules.rule import Reports, Rules
from hexreplay_engine.rules.standard_combat.checks.movement import marching
from hexreplay_engine.rules.standard_combat.memory import Progress
from hexreplay_engine.rules.standard_combat.terms import MOVEMENT, OVERRUN
from hexreplay_engine.rules.standard_combat.units import arm, lacking, nation

rules = Rules()
_EACH_USE = Basis("counting a unit once for each phase in which it rides", Provenance.INFERRED)


def _flying(play: Heights, event: ev.Moved, side: str = "") -> list[Piece]:
    units = map(play.unit, event.pieces) if event.how == AIRLIFT else ()
    return [unit for unit in units if side in ("", unit.side)]


def _goes_on_foot(play: Heights, unit: Piece, what: str) -> Reports:
    known = play.profile(unit)
    if terms.is_strongpoint(unit) or known.mech:
        message = f"{unit.counter.name} used {what}, which are only for leg units."
        yield Fault(message, unit.id, known.moves_basis)
    elif known.mech is None:
        yield lacking("movement classes", 'place Israeli "Artillery/A" 31.10; moves mech')


@rules.check("1.10 1.10a", on=ev.Moved)
def flies_in_place_of_moving(play: Heights, event: ev.Moved) -> Reports:
    for unit in _flying(play, event):
        name, there = unit.counter.name, str(event.path[-1])
        done = play.phase.progress.get(unit.id, Progress())
        if (play.board.side, play.board.phase) != (unit.side, MOVEMENT):
            message = f"{name} flew in {play.phase_name}. Flights are made in its Movement Phase."
            yield Fault(message, unit.id, rule="1.10a")
        elif done.hexes or done.overran or unit.id in play.turn.flown:
            yield Fault(f"{name} flew, but it has moved already in this phase.", unit.id)
        elif play.friends_at(there, play.enemy(unit.side)):
            yield Fault(f"{name} flew to {there}, which the enemy holds.", unit.id)


@rules.check("1.10", on=(ev.Moved, ev.CombatDeclared))
def stays_where_it_landed(play: Heights, event: ev.Moved | ev.CombatDeclared) -> Reports:
    if isinstance(event, ev.Moved):
        movers = tuple(trip.unit.id for trip in marching(play, event))
    else:
        movers = event.attackers if event.kind == OVERRUN else ()
    for unit in movers if play.board.phase == MOVEMENT else ():
        if unit in play.turn.flown:
            yield Fault(f"{play.name(unit)} has flown in this phase, so it cannot also move.", unit)


@rules.check("1.10b", on=ev.Moved)
def israelis_fly_two_leg_units(play: Heights, event: ev.Moved) -> Reports:
    if not (units := _flying(play, event, ISRAELI)):
        return
    flown = sum(play.unit(unit).side == ISRAELI for unit in play.turn.flown) + len(units)
    if play.board.turn < terms.AIRLIFTS_FROM:
        yield Fault(f"The Israelis have no airmobile movement until turn {terms.AIRLIFTS_FROM}.")
    elif flown > terms.AIRLIFTS:
        yield Fault(
            f"{flown} Israeli units have flown in this turn. The limit is {terms.AIRLIFTS}."
        )
    for unit in units:
        yield from _goes_on_foot(play, unit, "helicopters")


@rules.check("1.10c", on=ev.Moved)
def syrians_fly_one_new_battalion(play: Heights, event: ev.Moved) -> Reports:
    units = _flying(play, event, SYRIAN)
    for unit in units:
        if not terms.is_raider(unit) or nation(unit) == "Iraqi":
            message = f"{unit.counter.name} flew, but only Syria's commandos and paratroops can."
            yield Fault(message, unit.id)
        elif unit.id not in play.turn.arrivals:
            message = f"{unit.counter.name} flew, but it can only on the turn it first arrives."
            yield Fault(message, unit.id)
    free = play.scenario.special.get("accelerated") and play.board.turn <= 2
    flown = (unit for unit in (*map(play.unit, play.turn.flown), *units) if unit.side == SYRIAN)
    if units and sum(not (free and arm(unit) == "commando") for unit in flown) > 1:
        yield Fault("Only one Syrian battalion may fly in a turn.")


@rules.check("2.4", on=ev.Moved)
def four_leg_units_ride(play: Heights, event: ev.Moved) -> Reports:
    riders = map(play.unit, event.pieces) if event.how == terms.HALFTRACK else ()
    if not (units := [unit for unit in riders if not play.rides(unit)]):
        return
    uses = [*(unit for unit, _ in play.turn.halftracks), *(unit.id for unit in units)]
    if units[0].side != ISRAELI or play.board.turn < terms.HALFTRACKS_FROM:
        yield Fault(f"Half-tracks are only for the Israelis, from turn {terms.HALFTRACKS_FROM}.")
    elif len(uses) > terms.HALFTRACKS:
        yield Fault(
            f"Half-tracks have been used {len(uses)} times in this turn. The limit is "
            f"{terms.HALFTRACKS}.",
            rests_on=(_EACH_USE,) * (len(set(uses)) <= terms.HALFTRACKS),
        )
    for unit in units:
        yield from _goes_on_foot(play, unit, "half-tracks")
