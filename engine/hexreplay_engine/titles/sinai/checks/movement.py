"""Moving, overrunning, stacking and crossing the Canal: sections 5, 6, 7 and 11, and 24.4."""

from collections import Counter as Tally

from hexreplay_engine.mechanics.movement import out_of_phase
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import hexside
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules, needs
from hexreplay_engine.titles.sinai import aftermath
from hexreplay_engine.titles.sinai.checks.sequence import phase_rule
from hexreplay_engine.titles.sinai.special import (
    FLIGHTS,
    ISRAELI,
    MARCHES,
    MOVEMENT,
    SECOND_MOVEMENT,
)
from hexreplay_engine.titles.sinai.stacking import fighters
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.unit_moves import moves_of
from hexreplay_engine.titles.sinai.units import SIZES, is_sam, is_supply, profile

rules = Rules()
CROSSINGS, CROSSINGS_AT_A_HEXSIDE = 6, 2


def is_paid_move(state: SinaiState, event: ev.Moved) -> bool:
    driven_off = event.how == "exit" and aftermath.driven_off_by(state, event)
    return event.how in MARCHES and not (event.derived or driven_off)


def _only_arrives(state: SinaiState, event: ev.Moved) -> bool:
    """A phase that the first turn leaves out still brings its reinforcements (25.1)."""
    board, side = state.board, state.unit(event.pieces[0]).side
    placed = event.how == "enter" and len(event.path) == 1 and state.special.second_movement
    return placed and board.side == side and board.phase in (MOVEMENT, SECOND_MOVEMENT)


@rules.check("5.1.1 4.2 4.2.1.2 24.2 24.18.2 25.1", on=ev.Moved, only=(*MARCHES, *FLIGHTS))
def moves_in_its_own_phase(state: SinaiState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        if state.moving(unit.side) or _only_arrives(state, event):
            continue
        if is_paid_move(state, event) or event.how in FLIGHTS:
            absent = state.board.side == unit.side and state.board.phase.endswith(MOVEMENT)
            why = "That phase is not played here." * absent
            yield out_of_phase(state, unit, event, why, phase_rule(state) if absent else "")


@rules.check(
    "5.0 11.1.2 20.2 21.3 22.3.3 23.2 24.8.4 24.11", on=ev.Moved, only=(*MARCHES, *FLIGHTS)
)
def is_free_to_move(state: SinaiState, event: ev.Moved) -> Reports:
    if not (is_paid_move(state, event) or event.how in FLIGHTS):
        return
    goes_on = set(state.phase.last_movers).issuperset(event.pieces) and event.how not in FLIGHTS
    for unit in map(state.unit, event.pieces):
        arrives = not unit.hex and len(event.path) == 1
        if (idle := state.idle(unit)) and not arrives:
            unsure = () if idle[0] == "20.2" else state.by_the_map
            yield unit_fault(unit, f"moved, but {idle[1]}.", unsure, idle[0])
        elif unit.id == state.immobile:
            yield unit_fault(unit, "moved, but it is immobile.", rule="23.2")
        elif is_sam(unit) and state.board.phase == MOVEMENT and not arrives:
            yield unit_fault(unit, "moves only in the Second Movement Phase.", rule="24.11")
        elif state.progress(unit.id).moved and not goes_on:
            joined = len(event.pieces) > 1 and any(move.victims for move in moves_of(state, event))
            why = "Units overrun together only if they began the phase together." * joined
            what = f"had already moved in this phase. {why}".strip()
            yield unit_fault(unit, what, rule="11.1.2" if joined else "")


@rules.check(
    "5.1.2 5.0 5.1.3 5.1.4 5.2.1 5.2.2 5.2.3 5.2.4 5.2.5 5.2.6 5.2.8 5.2.9 5.3.1 5.3.2 5.3.3 "
    "6.1 6.2 6.5 6.6 4.2.1.1 "
    "10.1.1 10.1.2 10.1.3 10.1.4 10.2.1 10.3 11.0 11.1.1 11.1.3 11.1.4 11.1.5 11.2 "
    "12.1.2 13.2 13.3 15.1 15.2 16.2 17.3 18.1.2 18.2 22.3.1 22.3.2 23.1 23.3 24.1 24.3 24.4.4 "
    "24.6.1 24.6.2 24.6.4 24.6.6 24.8.2 24.9 24.12.3 24.23 25.4",
    on=ev.Moved,
    only=MARCHES,
    needs=needs(Terrain="5.3.1", Trucks="15.1"),
)
def follows_a_legal_path(state: SinaiState, event: ev.Moved) -> Reports:
    moves = moves_of(state, event) if is_paid_move(state, event) else ()
    return dict.fromkeys([each for move in moves for each in move.reports])


@rules.check("24.3 14.2", on=ev.Moved, only="exit")
def leaves_by_an_edge(state: SinaiState, event: ev.Moved) -> Reports:
    if not is_paid_move(state, event):
        return
    for unit, move in zip(map(state.unit, event.pieces), moves_of(state, event), strict=True):
        last = [unit.hex, *event.hexes][-1]
        if not state.ground.grid.edges(last):
            yield unit_fault(unit, f"left the map from {last}, which is not on its edge.")
        elif not (state.special.free_exit or unit.id in state.turn.leaderless):
            what = "left the map. Before 1973, only a unit out of command does."
            yield unit_fault(unit, what, rule="14.2")
        elif move.progress.halted:
            what = f"left the map from {last}, where an enemy zone stops it."
            yield unit_fault(unit, what, state.by_the_map, "6.2")


@rules.check("24.4.1", on=ev.Moved, only=MARCHES)
def keeps_to_the_canals_limits(state: SinaiState, event: ev.Moved) -> Reports:
    if not (is_paid_move(state, event) and state.special.canal_open):
        return
    if not (crossings := [each for move in moves_of(state, event) for each in move.crossings]):
        return
    side, on_the_map = state.unit(event.pieces[0]).side, state.by_the_map
    if state.turn.crossings[side] + len(crossings) > CROSSINGS:
        message = f"More than {CROSSINGS} {side} units crossed the Canal in this turn."
        yield Fault(message, rests_on=on_the_map)
    for where, count in Tally(hexside(*each) for each in crossings if each).items():
        if state.turn.crossings_at[side, where] + count > CROSSINGS_AT_A_HEXSIDE:
            message = f"More than {CROSSINGS_AT_A_HEXSIDE} units crossed at {where} in this turn."
            yield Fault(message, where, on_the_map)


@rules.check("23.1", on=ev.Moved)
def keeps_few_in_the_sinai(state: SinaiState, event: ev.Moved) -> Reports:
    if not state.special.sinai_limit or event.path[-1] not in (sinai := state.region("Sinai")):
        return
    there = [unit for unit in fighters(state, ISRAELI) if unit.hex in sinai]
    movers = (u for u in map(state.unit, event.pieces) if u.side == ISRAELI and not is_supply(u))
    coming = [unit for unit in movers if unit.hex not in sinai]
    for brigade, most in zip((True, False), state.special.sinai_limit, strict=True):
        alike = [unit for unit in (*there, *coming) if profile(unit).brigade == brigade]
        if len(alike) > most and alike[-1] in coming:
            sizes = "brigades" if brigade else "battalions"
            message = f"Israel has more than {most} {sizes} in the Sinai."
            yield Fault(message, rests_on=(state.ground.basis, SIZES))


@rules.check("7.0 7.1.1 5.2.7 9.2", on=PhaseEnded)
def ends_within_the_stacking_limit(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.phase.progress or state.phase_combats:
        yield from overstacked(state, state.phase_began)
