"""Antitank fire (9.5), and commandos' ambushes (17.2)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.crisis import debts, deeds, fights, odds, supply, tables, terms, trips
from hexreplay_engine.rules.crisis.memory import Ambush, Debt, Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

COUNTERATTACK = 3
"""What it costs a moving stack to attack its ambusher."""
_SUCCEEDS = 2
_COMBINED_ARMS = 2


def targets(play: Crisis, errand: Errand) -> list[Piece]:
    """The tanks and mechanized infantry that are fired on."""
    stack = play.friends_at(errand.place, play.enemy(errand.side))
    if now := fights.current(play):
        stack = [unit for unit in stack if unit.id in now[0].attackers]
    elif play.phase.last_move:
        stack = [unit for unit in stack if unit.id in play.phase.last_move.pieces]
    kinds = (*terms.TANKS, *terms.MECHANIZED)
    return [
        unit
        for unit in stack
        if trips.vehicle(play, unit).counter.type in (*kinds, "APC", "halftrack")
        and unit.counter.type not in terms.CARRIERS
    ]


def firers(play: Crisis, errand: Errand) -> list[Piece]:
    """Those that are named; or else every defender that can."""
    if errand.units or not errand.place:
        return errand.units
    if not (now := fights.current(play)):
        return [play.unit(play.phase.ambush.commando)] if play.phase.ambush else []
    around = play.ground.grid.neighbours.get(errand.place, ())
    return [
        unit
        for unit in odds.fighters(play, now[1].defense)
        if unit.hex in around and unit.id not in play.phase.antitank
        if play.profile(unit).figure("antitank")
    ]


def open_fire(play: Crisis, errand: Errand) -> None:
    errand.units = firers(play, errand)
    play.phase.antitank.update(unit.id for unit in errand.units)
    ambush = play.phase.ambush
    if ambush and ambush.sprung and any(unit.id == ambush.commando for unit in errand.units):
        ambush.fired = "doubled" if errand.detail == "doubled" else "single"


def _factors(play: Crisis, errand: Errand) -> int | None:
    total = 0
    for unit in errand.units:
        if (factor := play.profile(unit).figure("antitank")) is None:
            return None
        if errand.detail == "doubled" and unit.counter.type == "commando":
            factor *= 2
        total += factor if supply.supplied(play, unit).holds else math.ceil(factor / 2)
    return total


def _screened(play: Crisis, errand: Errand) -> bool:
    """9.4.2. A stack that is ambushed on the move is not."""
    if not (now := fights.current(play)):
        return False
    no_tanks = all(unit.counter.type not in terms.TANKS for unit in targets(play, errand))
    return no_tanks or odds.stack_has_combined_arms(play, *now, errand.place)


def read_fire(play: Crisis, errand: Errand) -> Reading | Gap:
    chart = play.charts["Antitank"]
    if not chart.rows:
        return tables.missing(chart)
    if not (factors := _factors(play, errand)):
        return unknown("antitank factor")
    covers = [play.going.cover(unit.hex) for unit in errand.units]
    if not all(covers):
        return tables.missing(play.charts["Terrain"])
    best = max(filter(None, covers), key=lambda cover: int(cover.value))
    roll = errand.total - int(best.value) + _COMBINED_ARMS * _screened(play, errand)
    found = tables.resting_on(tables.read(chart, roll, factors), best.rests_on)
    return found if isinstance(found, Gap) else found._replace(value=deeds.HITS[int(found.value)])


def hit(play: Crisis, errand: Errand) -> None:
    now, victims = fights.current(play), [unit.id for unit in targets(play, errand)]
    debt = Debt("9.5", "antitank fire", errand.mark, victims, errand.hits, "antitank")
    debt.combat = now[0].number if now else None
    debts.owe(play, debt)
    if now:
        factors = _factors(play, errand)
        facts = [counted(factors, "factor")] if factors else []
        facts += [f"rolled {errand.total}"] * bool(errand.roll)
        facts += [f"+{_COMBINED_ARMS} for combined arms"] * _screened(play, errand)
        how = f" ({', '.join(facts)})" * bool(facts)
        now[1].notes.append(f"Antitank fire on {errand.place}{how}: {errand.outcome}")


def attempt(play: Crisis, errand: Errand) -> None:
    if errand.units:
        play.phase.ambush = Ambush(errand.units[0].id, errand.place)


def read_attempt(play: Crisis, errand: Errand) -> Reading | Gap:
    chart = play.charts["Ambush"]
    kinds = play.ground.terrain(errand.units[0].hex) if errand.units and not errand.detail else ()
    cells = [tables.look_up(chart, kind, "Modifier") for kind in kinds]
    if not all(cells):
        return tables.missing(chart, "State the modifier, as in “ambush +0”")
    roll = errand.total + min((int(cell.value) for cell in cells if cell), default=0)
    bases = (play.ground.basis,) * bool(cells)
    return Reading(
        "success" if roll <= _SUCCEEDS else "failure", bases, f"A modified roll of {roll}"
    )


def spring(play: Crisis, errand: Errand) -> None:
    if play.phase.ambush and errand.outcome == "success":
        play.phase.ambush.sprung = True
        play.phase.ambushers.add(play.phase.ambush.commando)


def may_slip_away(play: Crisis, unit: Piece) -> bool:
    ambush = play.phase.ambush
    return bool(ambush and ambush.commando == unit.id and ambush.fired == "single")


def flush_out(play: Crisis, combat: Combat) -> None:
    """Commandos cannot stay in the hex of a stack that has fought them and stayed (17.2.2)."""
    for label in {combat.start[unit] for unit in combat.attackers}.intersection(combat.targets):
        for unit in play.friends_at(label, play.enemy(combat.side)):
            if unit.id not in combat.start:
                combat.defenders += (unit.id,)
                combat.start[unit.id] = label
            combat.must_retreat[unit.id] = 2
