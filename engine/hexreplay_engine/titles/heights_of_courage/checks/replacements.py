"""Replacements (1.8, as the errata have it)."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.heights_of_courage import supply, terms, updates
from hexreplay_engine.titles.heights_of_courage.state import HeightsState, TrackNumber
from hexreplay_engine.titles.standard_combat.terms import REINFORCEMENT

rules = Rules()


def points_for(state: HeightsState, side: str) -> TrackNumber | None:
    """Return a side's replacement points: once there is a choice of tempo, for the slow one."""
    if state.board.turn >= terms.TEMPO_FROM:
        return TrackNumber(terms.SLOW_REPLACEMENTS)
    return state.on_the_track(side, terms.REPLACEMENTS)


@rules.check("1.8c 1.8b 1.8", on=(ev.Moved, ev.Flipped))
def spends_a_point_for_each_step(state: HeightsState, event: ev.Moved | ev.Flipped) -> Reports:
    if not (units := updates.replaced(state, event)):
        return
    side = units[0].side
    spent = state.turn.spent[side, terms.REPLACEMENTS] + len(units)
    if not state.in_phase(side, REINFORCEMENT):
        message = f"{units[0].name} took a replacement outside its Reinforcement Phase."
        yield Fault(message, "phase", rule="1.8")
    if not (given := points_for(state, side)):
        advice = "A pack can supply them, or a line such as “track Syrian replacements 2”."
        yield MissingData("the turn track's replacement points", advice)
    elif spent > given.value:
        steps = counted(spent, "step")
        message = f"The {side} player has replaced {steps} in this turn, and may {given.value}."
        yield Fault(message, rests_on=given.rests_on)


@rules.check("1.8a", on=ev.Flipped)
def takes_a_step_only_in_supply(state: HeightsState, event: ev.Flipped) -> Reports:
    for unit in updates.replaced(state, event)[:1]:
        if unit in supply.cut_off(state, unit.side):
            message = f"{unit.name} took a replacement, but it cannot trace supply."
            yield Fault(message, rests_on=state.by_the_map)


def _has_a_depot(state: HeightsState, unit: Piece, label: Hex) -> bool:
    """Only a Syrian division's units are tied to one headquarters."""
    own, every = state.allegiance(unit), state.on_map(unit.side, "headquarters")
    hexes = (hq.hex for hq in every if not own.division or state.allegiance(hq).serves(own))
    return label in state.entry_hexes(unit.side) or state.ground.grid.nearest(label, hexes) <= 1


@rules.check("1.8 1.8a 2.3b", on=ev.Moved, only=("enter", terms.REBUILD))
def is_rebuilt_at_a_depot(state: HeightsState, event: ev.Moved) -> Reports:
    label, ground = str(event.path[0]), state.by_the_map
    for unit in map(state.unit, event.pieces) if event.how == terms.REBUILD else ():
        if unit.status == "waiting":
            yield unit_fault(unit, "was rebuilt, but it has yet to arrive. Write “enter”.")
    for unit in updates.replaced(state, event):
        told = f"{unit.name} was rebuilt at {label}"
        if terms.is_zvika(unit) and state.war.zvika_lost:
            yield Fault(f"{told}, but its roll removed it for good.", unit.id, rule="2.3b")
        elif state.friends_at(label, state.enemy(unit.side)):
            yield Fault(f"{told}, which the enemy holds.", unit.id, rule="1.8a")
        elif unit.side == terms.SYRIAN and not state.is_home(label, unit.side):
            yield Fault(f"{told}, beyond the Purple Line.", unit.id, ground)
        elif _has_a_depot(state, unit, label):
            continue
        elif state.entry_hexes(unit.side):
            message = f"{told}, which is not in an entry area, or at or next to its headquarters."
            yield Fault(message, unit.id, ground)
        else:
            yield supply.NO_MAP
