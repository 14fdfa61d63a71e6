"""The initiative, the airlifts and the United Nations ceasefire (3.6, 21.0)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hexreplay_engine.rules.crisis import (
    calendar,
    defences,
    replacements,
    sudden_death,
    supply,
    tables,
    victory,
    zones,
)
from hexreplay_engine.rules.crisis.memory import Errand, Opinion
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

MOST_VIOLATIONS = 4
_AIRLIFTS = {EGYPTIAN: calendar.half_of(10), ISRAELI: calendar.half_of(13)}
_HISTORICAL_CEASEFIRE = calendar.half_of(22)
_LOSSES_FOR_INITIATIVE = 175


def airlift_began(play: Crisis, side: str) -> int | None:
    return play.war.airlifts.get(side) if play.special.variable else _AIRLIFTS[side]


def read_airlift(play: Crisis, errand: Errand) -> Reading | Gap:
    return tables.read(
        play.charts["Intervention"], errand.total, replacements.SPONSORS[errand.side]
    )


def begin_airlift(play: Crisis, errand: Errand) -> None:
    if errand.outcome == "yes" and play.half is not None:
        play.war.airlifts.setdefault(errand.side, play.half)


def read_vote(play: Crisis, errand: Errand) -> Reading | Gap:
    own, other = (
        len(sudden_death.met(play, side)) for side in (errand.side, play.enemy(errand.side))
    )
    found = tables.read(play.charts[f"{errand.side} ceasefire"], other, own)
    if isinstance(found, Gap):
        return found
    why = f"With {own} conditions met to {other}, the value is {found.value}, so {errand.total}"
    vote = "yes" if errand.total >= int(found.value) else "no"
    return Reading(vote, (*found.rests_on, play.ground.basis), why)


def vote(play: Crisis, _errand: Errand) -> None:
    ayes = {each.side for each in play.phase.done("vote") if each.outcome == "yes"}
    if len(ayes) == len(SIDES) and not play.war.ceasefire:
        play.war.ceasefire = play.board.turn + 2


def last_turn(play: Crisis) -> int:
    """The turn after which a ceasefire ends the game; 0 if there is none."""
    imposed, opening = play.war.ceasefire, play.calendar.opening
    if play.special.campaign and not play.special.variable and opening is not None:
        imposed = _HISTORICAL_CEASEFIRE - opening + play.calendar.first_turn
    return imposed and imposed + play.war.violations


def violate(play: Crisis, errand: Errand) -> None:
    play.war.violations += 1
    victory.award(
        play, play.enemy(errand.side), 50, f"The {errand.side}s violate the ceasefire", "19.1.1"
    )


def grounds_for_initiative(play: Crisis, half: int | None) -> Opinion:
    """3.6.1, but for the time of day."""
    if play.war.ground_losses[EGYPTIAN] >= _LOSSES_FOR_INITIATIVE:
        return Opinion(True)
    if half is None or half < calendar.half_of(13):
        return Opinion(False, play.calendar.rests_on)
    outside = (u for u in play.on_map(EGYPTIAN) if not defences.under_sams(play, u.hex, EGYPTIAN))
    penned = not any(supply.supplied(play, unit).holds for unit in outside)
    going, enemy = play.going, zones.presence(play, EGYPTIAN)
    ours = (
        h for h in going.roads - enemy.zone - enemy.armed if zones.controller(play, h) == ISRAELI
    )
    clear = going.sets.of(ours)
    edge = going.sets.of(h for h in going.roads if "east" in going.grid.edges(h))
    road = going.sets.flood(edge & clear, clear, going.road_ways) & going.sets.of(going.banks)
    return Opinion(penned or bool(road), (play.ground.basis,))
