"""When reinforcements are due, and the release of the GHQ Reserve (13.0)."""

import math

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import calendar, supply, tables, terms, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ISRAELI

_ARMORED_DIVISIONS = {"4": calendar.half_day_of(8, night=True), "21": calendar.half_day_of(9)}
_EMERGENCY_RELEASE = 10
_ISRAELIS_ACROSS = 3
_NO_VALUE = MissingData("the turn's GHQ Release Value", "State it, as in “track release value 9”.")


def due(state: CrisisState, unit: Piece) -> int | None:
    """The turn on which it arrives; 0 for the set-up, and None if that is not known."""
    if (stated := state.profile(unit).fixed("arrives")) is not None:
        return stated
    force = state.terms(unit)
    return force.turn if force and not (force.trigger and not force.turn) else None


def reserve_box(state: CrisisState, unit: Piece) -> str:
    """Return a unit's box of the GHQ Reserve: empty if it has none, and “?” if it is not known."""
    force = state.terms(unit)
    held = unit.place == terms.box(terms.GHQ_RESERVE) or bool(force and force.trigger)
    return state.profile(unit).values.get("box", "").lower() or "?" * held


def is_released(state: CrisisState, unit: Piece) -> bool:
    box, profile = reserve_box(state, unit), state.profile(unit)
    division = profile.name if unit.type == "division HQ" else profile.hq
    scheduled = state.half is not None and state.half >= _ARMORED_DIVISIONS.get(division, math.inf)
    return scheduled or box in state.war.released or (box == "?" and bool(state.war.released))


def israelis_west(state: CrisisState) -> list[Piece]:
    """Return the Israeli units west of the Canal."""
    return state.units_in(state.occupied(ISRAELI) & state.costs.west_bank, ISRAELI)


def read_release(state: CrisisState, action: Action) -> TableResult:
    """Read the roll to release a box of the GHQ Reserve."""
    raiders = [unit for unit in israelis_west(state) if supply.supplied(state, unit).holds]
    gates = (h for h in state.region("Egyptian entry") if "west" in state.ground.grid.edges(h))
    roll, needed = action.total, state.scheduled("release value")
    if raiders and any(zones.controller(state, label) == ISRAELI for label in gates):
        needed = _EMERGENCY_RELEASE
    elif raiders:
        roll += _ISRAELIS_ACROSS
    needed = tables.required(needed, _NO_VALUE)
    bases = state.by_the_map * bool(raiders)
    return TableResult(
        "released" if roll >= needed else "held", bases, f"Against {needed}, a roll of {roll}"
    )


def release(state: CrisisState, action: Action) -> None:
    """Record the release of a box of the GHQ Reserve."""
    if action.outcome == "released":
        state.war.released.add(action.detail)
        state.phase.released.append(action.detail)


def relieve(state: CrisisState, action: Action) -> None:
    """Magen takes over the division whose headquarters he is with (5.4)."""
    magen, hq = magen_and_his_division(state)
    if magen and hq:
        name = state.war.commands[magen.id] = state.profile(hq).name
        commanders = state.on_map(ISRAELI, "commander")
        relieved = [u for u in commanders if state.profile(u).hq == name and u != magen]
        state.send(relieved, terms.SET_ASIDE)


def magen_and_his_division(state: CrisisState) -> tuple[Piece | None, Piece | None]:
    magen = next((u for u in state.on_map(ISRAELI) if state.profile(u).name == "magen"), None)
    with_him = state.friends_at(magen.hex, ISRAELI) if magen else []
    return magen, next((u for u in with_him if u.type == "division HQ"), None)
