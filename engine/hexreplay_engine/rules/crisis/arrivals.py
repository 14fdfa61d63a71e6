"""When reinforcements are due, and the release of the GHQ Reserve (13.0)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.pieces import OffMap, Piece
from hexreplay_engine.rules.crisis import calendar, supply, terms, zones
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import ISRAELI
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_ARMORED_DIVISIONS = {"4": calendar.half_of(8, night=True), "21": calendar.half_of(9)}
_EMERGENCY_RELEASE = 10
_ISRAELIS_ACROSS = 3
_NO_VALUE = Gap("the turn's GHQ Release Value", "State it, as in “track release value 9”.")


def force_of(play: Crisis, unit: Piece) -> Force | None:
    listed_as = play.setting.roster.get(unit.id)
    return listed_as.force if listed_as else None


def due(play: Crisis, unit: Piece) -> int | None:
    """The turn on which it arrives; 0 for the set-up, and None if that is not known."""
    if (stated := play.profile(unit).fixed("arrives")) is not None:
        return stated
    force = force_of(play, unit)
    return force.turn if force and not (force.trigger and not force.turn) else None


def reserve_box(play: Crisis, unit: Piece) -> str:
    """Empty for a unit that is not of the GHQ Reserve, and “?” if its box is not known."""
    force = force_of(play, unit)
    held = unit.place == OffMap("waiting", terms.GHQ_RESERVE) or bool(force and force.trigger)
    return play.profile(unit).values.get("box", "").lower() or "?" * held


def is_released(play: Crisis, unit: Piece) -> bool:
    box, profile = reserve_box(play, unit), play.profile(unit)
    division = profile.name if profile.kind == "division HQ" else profile.hq
    scheduled = play.half is not None and play.half >= _ARMORED_DIVISIONS.get(division, math.inf)
    return scheduled or box in play.war.released or (box == "?" and bool(play.war.released))


def israelis_west(play: Crisis) -> list[Piece]:
    return [unit for unit in play.on_map(ISRAELI) if unit.hex in play.going.west]


def read_release(play: Crisis, errand: Errand) -> Reading | Gap:
    raiders = [unit for unit in israelis_west(play) if supply.supplied(play, unit).holds]
    gates = (h for h in play.region("Egyptian entry") if "west" in play.ground.grid.edges(h))
    roll, needed = errand.total, play.scheduled("release value")
    if raiders and any(zones.controller(play, label) == ISRAELI for label in gates):
        needed = _EMERGENCY_RELEASE
    elif raiders:
        roll += _ISRAELIS_ACROSS
    if needed is None:
        return _NO_VALUE
    bases = (play.ground.basis,) * bool(raiders)
    return Reading(
        "released" if roll >= needed else "held", bases, f"Against {needed}, a roll of {roll}"
    )


def release(play: Crisis, errand: Errand) -> None:
    if errand.outcome == "released":
        play.war.released.add(errand.detail)
        play.phase.released.append(errand.detail)


def relieve(play: Crisis, errand: Errand) -> None:
    """Magen takes over the division whose headquarters he is with (5.4)."""
    magen, hq = magen_and_his_division(play)
    if magen and hq:
        name = play.war.commands[magen.id] = play.profile(hq).name
        commanders = (u for u in play.on_map(ISRAELI) if u.counter.type == "commander")
        play.send(
            [u.id for u in commanders if play.profile(u).hq == name and u != magen], terms.SET_ASIDE
        )


def magen_and_his_division(play: Crisis) -> tuple[Piece | None, Piece | None]:
    magen = next((u for u in play.on_map(ISRAELI) if play.profile(u).name == "magen"), None)
    with_him = play.friends_at(magen.hex, ISRAELI) if magen else []
    return magen, next((u for u in with_him if u.counter.type == "division HQ"), None)
