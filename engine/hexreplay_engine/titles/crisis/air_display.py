"""The Air Display: its boxes, maintenance, and the commitment to the Golan (18.1)."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction

from hexreplay_engine.model.pieces import OffMap, Piece, PieceId
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import calendar, tables, terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ISRAELI, SIDES

_NO_MODIFIER = MissingData(
    "the turn's Golan modifier", "State it, as in “track Golan modifier -4”."
)


def box_of(state: CrisisState, unit: Piece) -> str:
    """Return an air unit's box. One that is placed as waiting is ready once it is due."""
    if not isinstance(unit.place, OffMap) or unit.status != "waiting":
        return ""
    return unit.place.box or terms.READY_1 * (unit.type in terms.AIRCRAFT and state.is_due(unit))


def note_boxes(state: CrisisState, units: Iterable[Piece]) -> None:
    """Record the boxes of the air units among some units."""
    for unit in units:
        if unit.type in terms.AIRCRAFT:
            state.aircraft[unit.side][unit.id] = box_of(state, unit)


def air_force(state: CrisisState, side: str, *boxes: str) -> list[Piece]:
    """Return a side's air units in some boxes."""
    return [state.unit(unit) for unit, box in state.aircraft[side].items() if box in boxes]


def ready_aircraft(state: CrisisState) -> None:
    for side in SIDES:
        fresh = air_force(state, side, terms.READY_1, terms.READY_2, terms.GOLAN)
        state.send([u for u in fresh if u.place != terms.box(terms.READY_1)], terms.READY_1)


def take_off(state: CrisisState, planes: Sequence[Piece]) -> None:
    """Put aircraft at once in the box that they will come back to."""
    for start, end in ((terms.READY_1, terms.READY_2), (terms.READY_2, terms.FLOWN)):
        state.send([plane for plane in planes if box_of(state, plane) == start], end)


def read_maintenance(state: CrisisState, action: Action) -> TableResult:
    """Read a maintenance roll."""
    return tables.read(state.charts["Maintenance"], action.total, action.side)


def maintain(state: CrisisState, action: Action) -> None:
    """Make ready the aircraft that have passed maintenance."""
    if action.outcome == "pass":
        state.send(action.units, terms.READY_1)


def must_double(state: CrisisState) -> bool:
    """Whether the Golan modifier is doubled now, for having been halved the day before."""
    return state.war.golan_halved == state.board.turn - 2


def read_golan(state: CrisisState, action: Action) -> TableResult:
    """Read the roll for the share of aircraft that go to the Golan."""
    modifier = tables.required(state.scheduled("Golan modifier"), _NO_MODIFIER)
    if action.detail == "halved":
        modifier = int(modifier / 2)
    elif must_double(state):
        modifier *= 2
    return tables.read(
        state.charts["Golan"], action.total + modifier, "Share", *state.calendar.rests_on
    )


def commit(state: CrisisState, action: Action) -> None:
    """Record the share of aircraft that must go to the Golan."""
    state.phase.golan_share = Fraction(action.outcome)
    state.phase.golan_pool = air_force(state, ISRAELI, terms.READY_1)
    if action.detail == "halved":
        state.war.golan_halved = state.board.turn


def golan_faults(state: CrisisState, sent: Collection[PieceId]) -> Iterator[str]:
    """What is wrong with sending these units, of those that were ready (18.1.2)."""
    share, pool = state.phase.golan_share or 0, state.phase.golan_pool
    for name, kinds in (("combat", terms.WARPLANES), ("transport", terms.AIRLIFTERS)):
        ready = [unit for unit in pool if unit.type in kinds]
        gone = sum(unit.id in sent for unit in ready)
        if gone != (due := int(share * len(ready))):
            yield f"{share} of {len(ready)} {name} air units is {due}, but {gone} were sent."
    strikers = [unit for unit in pool if unit.type in ("Phantom", "Skyhawk")]
    spare = len(strikers)
    for kind in dict.fromkeys(unit.type for unit in pool):
        whole = [unit.id in sent for unit in pool if unit.type == kind and not unit.face]
        damaged = any(u.id in sent for u in pool if u.type == kind and u.face)
        kept = kind in ("Phantom", "Skyhawk") and bool(whole)
        spare -= kept
        if kept and all(whole):
            yield f"A full-strength {kind} must stay in the Ready 1 box."
        if damaged and whole.count(False) > kept:
            yield f"A damaged {kind} went to the Golan while an undamaged one could have."
    total = sum(unit.id in sent for unit in pool if unit.type in terms.WARPLANES)
    least, got = min(math.ceil(2 * total / 3), spare), sum(u.id in sent for u in strikers)
    if got < least:
        yield f"{least} of the {total} combat units must be Phantoms or Skyhawks, and {got} are."


def read_attrition(state: CrisisState, action: Action) -> TableResult:
    """Read the roll for an aircraft's losses on the Golan."""
    if state.half is None and 10 <= action.total < 12:
        raise tables.MissingDataError(calendar.UNDATED)
    least = 10 if state.is_before(8) else 12
    fate = "D" if action.total >= least else "miss"
    return TableResult(fate, state.calendar.rests_on, f"On this date, a roll of {action.total}")


def apply_attrition(state: CrisisState, action: Action) -> None:
    for unit in action.units if action.outcome == "D" else ():
        state.owe("18.1.1", "the fighting on the Golan", [unit.id], 1, action.mark)
