"""Stacking, borders, rigid zones, the reserves, and raiders that block a road."""

import math
from itertools import permutations

from hexreplay_engine.mechanics.movement import path_faults
from hexreplay_engine.mechanics.zones import zone_faults
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.heights_of_courage import terms, updates
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.checks import movement
from hexreplay_engine.titles.standard_combat.terms import MOVEMENT, OVERRUN
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of

rules = Rules()

rules.check("1.1 2.2a 2.3a 3.1", on=PhaseEnded)(movement.ends_within_the_stacking_limit)
rules.check("1.3b", on=ev.Moved)(movement.stays_out_of_closed_ground)


@rules.check("1.3d", on=ev.Moved)
def stops_in_a_rigid_zone(state: HeightsState, event: ev.Moved) -> Reports:
    for move in moves_of(state, event):
        rigid = state.rigid(state.enemy(move.unit.side))
        if move.after.halted or state.sets.bit[move.hexes[0]] & rigid:
            yield from zone_faults(state, move.unit, move.hexes, rigid, move.before.halted)


@rules.check("1.3d", on=ev.CombatDeclared, only=OVERRUN)
def does_not_overrun_from_a_rigid_zone(state: HeightsState, event: ev.CombatDeclared) -> Reports:
    for unit in map(state.unit, event.attackers):
        if (done := state.phase.progress.get(unit.id)) and done.halted:
            what = "overran, but a rigid zone had ended its move."
            yield unit_fault(unit, what, state.by_the_map)


def is_reserve(state: HeightsState, unit: Piece) -> bool:
    return unit.side == SYRIAN and "Reserve" in state.lineage(unit)


@rules.check("3.3", on=ev.Moved)
def reserves_stay_before_damascus(state: HeightsState, event: ev.Moved) -> Reports:
    for unit in [unit for unit in map(state.unit, event.pieces) if is_reserve(state, unit)]:
        area, hexes = state.region(terms.RESERVE_AREA), updates.hexes_entered(state, event, unit)
        if not area:
            advice = "A pack's map can give them, or lines such as “terrain 05.30 Reserve Area”."
            yield MissingData("the hexes of the Reserve Area", advice)
        elif outside := next((label for label in hexes if label not in area), ""):
            what = f"is a reserve, and {outside} is outside the Reserve Area."
            yield unit_fault(unit, what, state.by_the_map)


def is_choke_point(state: HeightsState, label: Hex) -> bool:
    """Whether a road here is the way over ground that is otherwise closed."""
    costs = state.costs
    ends = (other for other in state.ground.grid.neighbours[label] if costs.has_road(label, other))
    prices = (costs.off_road(a, b, True, "") for h in ends for a, b in permutations((label, h)))
    return label in state.setup.map.landmark("way over the escarpment") or math.inf in prices


@rules.check("3.4", on=ev.Moved, only=terms.DISLODGE)
def dislodges_only_a_stranded_raider(state: HeightsState, event: ev.Moved) -> Reports:
    units = state.units(event.pieces)
    for unit in units:
        there, ground = str(event.path[-1]), state.by_the_map
        began = state.phase.starts.get(unit.id) == unit.hex
        if (state.board.side, state.board.phase, unit.side) != (ISRAELI, MOVEMENT, SYRIAN):
            yield Fault("Only a Syrian unit is dislodged, and in the Israeli Movement Phase.")
        elif terms.is_raider(unit):
            yield unit_fault(unit, "was dislodged, but commandos and paratroops cannot be.")
        elif not state.is_unsupplied(unit):
            yield unit_fault(unit, "was dislodged, but it is in supply.", ground)
        elif not (began and is_choke_point(state, unit.hex)):
            what = "was dislodged, but it did not begin the phase blocking a way through."
            yield unit_fault(unit, what, ground)
        elif len(event.path) > 1 or there not in state.ground.grid.neighbours[unit.hex]:
            yield unit_fault(unit, "was dislodged by more than one hex.")
        elif state.in_enemy_zone(there, SYRIAN):
            yield unit_fault(unit, f"was dislodged into an Israeli zone at {there}.", ground)
        elif state.stack_fault([*state.friends_at(there, SYRIAN), *units]):
            yield unit_fault(unit, f"was dislodged to {there}, which has no room for it.")
        else:
            yield from path_faults(state, unit, event.how, [unit.hex, there], rule="SCS.movement")
