"""Stacking, borders, rigid zones, the reserves, and raiders that block a road."""

import math

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.heights_of_courage import chronicle, terms
from hexreplay_engine.rules.heights_of_courage.play import Heights
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.standard_combat.checks import movement
from hexreplay_engine.rules.standard_combat.terms import MOVEMENT, OVERRUN

rules = Rules()

rules.check("1.1 2.2a 2.3a 3.1", on=PhaseEnded)(movement.ends_within_the_stacking_limit)
rules.check("1.3b", on=ev.Moved)(movement.stays_out_of_closed_ground)


@rules.check("1.3d", on=ev.Moved)
def stops_in_a_rigid_zone(play: Heights, event: ev.Moved) -> Reports:
    for trip in movement.marching(play, event):
        unit, sets = trip.unit, play.going.sets
        rigid, name = play.rigid(play.enemy(unit.side)), unit.counter.name
        entered = trip.hexes[:-1] if trip.before.halted else trip.hexes[1:-1]
        if stop := next((label for label in entered if sets.bit[label] & rigid), ""):
            message = f"{name} went on from {stop}, where a rigid zone of control stops it."
            yield Fault(message, unit.id, (play.ground.basis,))
        elif (
            len(trip.hexes) > 1
            and not trip.before.hexes
            and sets.bit[trip.hexes[0]] & rigid
            and play.in_enemy_zone(trip.hexes[1], unit.side)
        ):
            message = f"{name} went from a rigid zone straight into a zone at {trip.hexes[1]}."
            yield Fault(message, unit.id, (play.ground.basis,))


@rules.check("1.3d", on=ev.CombatDeclared)
def does_not_overrun_from_a_rigid_zone(play: Heights, event: ev.CombatDeclared) -> Reports:
    for unit in map(play.unit, event.attackers) if event.kind == OVERRUN else ():
        if (done := play.phase.progress.get(unit.id)) and done.halted:
            message = f"{unit.counter.name} overran, but a rigid zone had ended its move."
            yield Fault(message, unit.id, (play.ground.basis,))


def is_reserve(play: Heights, unit: Piece) -> bool:
    return unit.side == SYRIAN and "Reserve" in play.lineage(unit)


@rules.check("3.3", on=ev.Moved)
def reserves_stay_before_damascus(play: Heights, event: ev.Moved) -> Reports:
    area = play.region(terms.RESERVE_AREA)
    for unit in (unit for unit in map(play.unit, event.pieces) if is_reserve(play, unit)):
        hexes = chronicle.hexes_entered(play, event, unit)
        if not area:
            advice = "A pack's map can give them, or lines such as “terrain 05.30 Reserve Area”."
            yield Gap("the hexes of the Reserve Area", advice)
        elif outside := next((label for label in hexes if label not in area), ""):
            message = (
                f"{unit.counter.name} is a reserve, and {outside} is outside the Reserve Area."
            )
            yield Fault(message, unit.id, (play.ground.basis,))


def is_choke_point(play: Heights, label: Hex) -> bool:
    """Whether a road here is the way over ground that is otherwise closed."""
    going = play.going
    return label in play.setting.map.landmark("way over the escarpment") or any(
        going.has_road(label, other)
        and math.inf
        in (going.off_road(label, other, True, ""), going.off_road(other, label, True, ""))
        for other in play.ground.grid.neighbours[label]
    )


@rules.check("3.4", on=ev.Moved)
def dislodges_only_a_stranded_raider(play: Heights, event: ev.Moved) -> Reports:
    units = list(map(play.unit, event.pieces)) if event.how == terms.DISLODGE else []
    for unit in units:
        name, there, ground = unit.counter.name, str(event.path[-1]), (play.ground.basis,)
        began = play.phase.starts.get(unit.id) == unit.hex
        if (play.board.side, play.board.phase, unit.side) != (ISRAELI, MOVEMENT, SYRIAN):
            yield Fault("Only a Syrian unit is dislodged, and in the Israeli Movement Phase.")
        elif terms.is_raider(unit):
            yield Fault(f"{name} was dislodged, but commandos and paratroops cannot be.", unit.id)
        elif not play.is_unsupplied(unit):
            yield Fault(f"{name} was dislodged, but it is in supply.", unit.id, ground)
        elif not (began and is_choke_point(play, unit.hex)):
            message = (
                f"{name} was dislodged, but it did not begin the phase blocking a way through."
            )
            yield Fault(message, unit.id, ground)
        elif len(event.path) > 1 or there not in play.ground.grid.neighbours[unit.hex]:
            yield Fault(f"{name} was dislodged by more than one hex.", unit.id)
        elif play.in_enemy_zone(there, SYRIAN):
            yield Fault(f"{name} was dislodged into an Israeli zone at {there}.", unit.id, ground)
        elif play.stack_fault([*play.friends_at(there, SYRIAN), *units]):
            yield Fault(f"{name} was dislodged to {there}, which has no room for it.", unit.id)
        else:
            yield from movement.path_faults(play, unit, play.mover(unit), [(unit.hex, there)])
