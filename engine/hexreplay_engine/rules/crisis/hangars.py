"""The Air Display: its boxes, maintenance, and the commitment to the Golan (18.1)."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from hexreplay_engine.pieces import OffMap, Piece, PieceId
from hexreplay_engine.rules.crisis import arrivals, calendar, debts, tables, terms
from hexreplay_engine.rules.crisis.memory import Debt, Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import ISRAELI, SIDES
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_NO_MODIFIER = Gap("the turn's Golan modifier", "State it, as in “track Golan modifier -4”.")


def box_of(play: Crisis, unit: Piece) -> str:
    """An air unit that is placed as waiting is ready once it is due."""
    if not isinstance(unit.place, OffMap) or unit.status != "waiting":
        return ""
    ready = (
        unit.counter.type in terms.AIRCRAFT and (arrivals.due(play, unit) or 0) <= play.board.turn
    )
    return unit.place.box or (terms.READY_1 if ready else "")


def air_force(play: Crisis, side: str, *boxes: str) -> list[Piece]:
    def find() -> list[Piece]:
        pieces = play.board.pieces.values()
        return [u for u in pieces if u.side == side and u.counter.type in terms.AIRCRAFT]

    return [unit for unit in play.recall(side, "aircraft", find) if box_of(play, unit) in boxes]


def dawn(play: Crisis) -> None:
    for side in SIDES:
        fresh = air_force(play, side, terms.READY_1, terms.READY_2, terms.GOLAN)
        play.send(
            [u.id for u in fresh if u.place != OffMap("waiting", terms.READY_1)], terms.READY_1
        )


def take_off(play: Crisis, planes: Sequence[Piece]) -> None:
    """They are put at once in the box that they will come back to."""
    for start, end in ((terms.READY_1, terms.READY_2), (terms.READY_2, terms.FLOWN)):
        play.send([plane.id for plane in planes if box_of(play, plane) == start], end)


def read_maintenance(play: Crisis, errand: Errand) -> Reading | Gap:
    return tables.read(play.charts["Maintenance"], errand.total, errand.side)


def maintain(play: Crisis, errand: Errand) -> None:
    if errand.outcome == "pass":
        play.send([unit.id for unit in errand.units], terms.READY_1)


def must_double(play: Crisis) -> bool:
    return play.war.golan_halved == play.board.turn - 2


def read_golan(play: Crisis, errand: Errand) -> Reading | Gap:
    if (modifier := play.scheduled("Golan modifier")) is None:
        return _NO_MODIFIER
    if errand.detail == "halved":
        modifier = int(modifier / 2)
    elif must_double(play):
        modifier *= 2
    found = tables.read(play.charts["Golan"], errand.total + modifier, "Share")
    return tables.resting_on(found, play.calendar.rests_on)


def commit(play: Crisis, errand: Errand) -> None:
    play.phase.golan_share = Fraction(errand.outcome)
    play.phase.golan_pool = air_force(play, ISRAELI, terms.READY_1)
    if errand.detail == "halved":
        play.war.golan_halved = play.board.turn


def golan_faults(play: Crisis, sent: Collection[PieceId]) -> Iterator[str]:
    """What is wrong with sending these units, of those that were ready (18.1.2)."""
    share, pool = play.phase.golan_share or 0, play.phase.golan_pool
    for name, kinds in (("combat", terms.WARPLANES), ("transport", terms.AIRLIFTERS)):
        ready = [unit for unit in pool if unit.counter.type in kinds]
        gone = sum(unit.id in sent for unit in ready)
        if gone != (due := int(share * len(ready))):
            yield f"{share} of {len(ready)} {name} air units is {due}, but {gone} were sent."
    strikers = [unit for unit in pool if unit.counter.type in ("Phantom", "Skyhawk")]
    spare = len(strikers)
    for kind in dict.fromkeys(unit.counter.type for unit in pool):
        whole = [unit.id in sent for unit in pool if unit.counter.type == kind and not unit.face]
        damaged = any(u.id in sent for u in pool if u.counter.type == kind and u.face)
        kept = kind in ("Phantom", "Skyhawk") and bool(whole)
        spare -= kept
        if kept and all(whole):
            yield f"A full-strength {kind} must stay in the Ready 1 box."
        if damaged and whole.count(False) > kept:
            yield f"A damaged {kind} went to the Golan while an undamaged one could have."
    total = sum(unit.id in sent for unit in pool if unit.counter.type in terms.WARPLANES)
    least, got = min(math.ceil(2 * total / 3), spare), sum(u.id in sent for u in strikers)
    if got < least:
        yield f"{least} of the {total} combat units must be Phantoms or Skyhawks, and {got} are."


def read_attrition(play: Crisis, errand: Errand) -> Reading | Gap:
    if play.half is None and 10 <= errand.total < 12:
        return calendar.UNDATED
    least = 10 if play.half is not None and play.half < calendar.half_of(8) else 12
    fate = "D" if errand.total >= least else "miss"
    return Reading(fate, play.calendar.rests_on, f"On this date, a roll of {errand.total}")


def wear(play: Crisis, errand: Errand) -> None:
    for unit in errand.units if errand.outcome == "D" else ():
        debts.owe(play, Debt("18.1.1", "the fighting on the Golan", errand.mark, [unit.id], 1))
