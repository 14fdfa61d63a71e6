"""Replacements (1.8, as the errata have it)."""

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.heights_of_courage import chronicle, supply, terms
from hexreplay_engine.rules.heights_of_courage.play import Heights, TrackNumber
from hexreplay_engine.rules.rule import Reports, Rules
from hexreplay_engine.rules.standard_combat.terms import REINFORCEMENT

rules = Rules()


def points_for(play: Heights, side: str) -> TrackNumber | None:
    """From the turn when there is a choice of tempo, this is for the slow one."""
    if play.board.turn >= terms.TEMPO_FROM:
        return TrackNumber(terms.SLOW_REPLACEMENTS)
    return play.on_the_track(side, terms.REPLACEMENTS)


@rules.check("1.8c 1.8b 1.8", on=(ev.Moved, ev.Flipped))
def spends_a_point_for_each_step(play: Heights, event: ev.Moved | ev.Flipped) -> Reports:
    if not (units := chronicle.replaced(play, event)):
        return
    side = units[0].side
    spent = play.turn.spent[side, terms.REPLACEMENTS] + len(units)
    if (play.board.side, play.board.phase) != (side, REINFORCEMENT):
        message = f"{units[0].counter.name} took a replacement outside its Reinforcement Phase."
        yield Fault(message, "phase", rule="1.8")
    if not (given := points_for(play, side)):
        advice = "A pack can supply them, or a line such as “track Syrian replacements 2”."
        yield Gap("the turn track's replacement points", advice)
    elif spent > given.value:
        steps = counted(spent, "step")
        message = f"The {side} player has replaced {steps} in this turn, and may {given.value}."
        yield Fault(message, rests_on=given.rests_on)


@rules.check("1.8a", on=ev.Flipped)
def takes_a_step_only_in_supply(play: Heights, event: ev.Flipped) -> Reports:
    for unit in chronicle.replaced(play, event)[:1]:
        if unit.hex and supply.is_cut_off(play, unit):
            message = f"{unit.counter.name} took a replacement, but it cannot trace supply."
            yield Fault(message, rests_on=(play.ground.basis,))


def _has_a_depot(play: Heights, unit: Piece, label: Hex) -> bool:
    """Only a Syrian division's units are tied to one headquarters."""
    return label in play.entry_hexes(unit.side) or any(
        terms.is_headquarters(each)
        and play.ground.grid.distance(each.hex, label) <= 1
        and (not supply.division(play, unit) or supply.serves(play, each, unit))
        for each in play.on_map(unit.side)
    )


@rules.check("1.8 1.8a 2.3b", on=ev.Moved)
def is_rebuilt_at_a_depot(play: Heights, event: ev.Moved) -> Reports:
    label, ground = str(event.path[0]), (play.ground.basis,)
    for unit in map(play.unit, event.pieces) if event.how == terms.REBUILD else ():
        if unit.status == "waiting":
            message = f"{unit.counter.name} was rebuilt, but it has yet to arrive. Write “enter”."
            yield Fault(message, unit.id)
    for unit in chronicle.replaced(play, event):
        told = f"{unit.counter.name} was rebuilt at {label}"
        if terms.is_zvika(unit) and play.war.zvika_lost:
            yield Fault(f"{told}, but its roll removed it for good.", unit.id, rule="2.3b")
        elif play.friends_at(label, play.enemy(unit.side)):
            yield Fault(f"{told}, which the enemy holds.", unit.id, rule="1.8a")
        elif unit.side == terms.SYRIAN and not play.is_home(label, unit.side):
            yield Fault(f"{told}, beyond the Purple Line.", unit.id, ground)
        elif _has_a_depot(play, unit, label):
            continue
        elif play.entry_hexes(unit.side):
            message = f"{told}, which is not in an entry area, or at or next to its headquarters."
            yield Fault(message, unit.id, ground)
        else:
            yield supply.NO_MAP
