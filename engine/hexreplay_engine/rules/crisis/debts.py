"""Losses that results call for: who owes them, who may take them, and which leave no choice."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.provenance import Basis, weakest
from hexreplay_engine.rules.crisis import terms
from hexreplay_engine.rules.crisis.memory import Debt

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_NEVER_HIT = (*terms.HQS, *terms.EQUIPMENT, "engineer", "commander")


def owe(play: Crisis, debt: Debt) -> Debt:
    play.phase.debts.append(debt)
    return debt


def doom(play: Crisis, rule: str, cause: str, doomed: Iterable[Piece], *bases: Basis) -> None:
    for unit in doomed:
        owe(play, Debt(rule, cause, play.mark, [unit.id], None, rests_on=bases))


def living(play: Crisis, ids: Iterable[PieceId]) -> list[Piece]:
    return [unit for unit in map(play.unit, ids) if unit.status != "eliminated"]


def is_open(play: Crisis, debt: Debt) -> bool:
    return debt.owed > 0 and bool(living(play, debt.units))


def dug_in(play: Crisis, unit: Piece) -> bool:
    kinds = (*terms.INFANTRY, *terms.ANTITANK)
    return unit.counter.type in kinds and unit.id not in play.war.hasty


def can_be_hit(stack: Iterable[Piece]) -> list[Piece]:
    return [unit for unit in stack if unit.counter.type not in _NEVER_HIT]


def _first(pool: list[Piece], test: Callable[[Piece], bool]) -> list[Piece]:
    return [unit for unit in pool if test(unit)] or pool


def attacker_picks(debt: Debt) -> bool:
    return debt.kind == "hits" and debt.attacker_picks == (debt.paid + 1) % 2


def takers(play: Crisis, debt: Debt) -> tuple[list[Piece], str]:
    """The units that may take the next step, and why the others may not."""
    everyone = living(play, debt.units)
    if debt.kind == "antitank":
        tanks = _first(everyone, lambda unit: unit.counter.type in terms.TANKS)
        return tanks, "Antitank fire falls on the tanks first."
    if debt.kind == "plain":
        return everyone, ""
    laden = set(play.war.riders.values())
    pool = _first(everyone, lambda unit: unit.id not in laden)
    pool = _first(pool, lambda unit: unit.counter.type not in (*terms.HQS, *terms.CARRIERS))
    why = "Headquarters and ground transports take losses last."
    if debt.infantry_first and not debt.paid:
        pool = _first(pool, lambda unit: unit.counter.type in terms.INFANTRY)
        why += " In an attack on close terrain, the first step is infantry."
    if attacker_picks(debt) and debt.dug_in_first:
        pool = _first(pool, lambda unit: dug_in(play, unit))
        why += " The attacker's hits go first to the infantry that it made its priority."
    elif attacker_picks(debt):
        pool = [unit for unit in pool if not dug_in(play, unit)]
        why += " The attacker's hits cannot go to dug-in infantry that was not its priority."
    return pool, why


def wasted(play: Crisis, debt: Debt) -> float:
    """How many of the hits that are still owed may be the attacker's, with nothing to fall on."""
    everyone = living(play, debt.units)
    if debt.kind != "hits" or debt.dug_in_first or not all(dug_in(play, u) for u in everyone):
        return 0
    left = range(debt.paid + 1, (debt.steps or 0) + 1)
    parities = (0, 1) if debt.attacker_picks is None else (debt.attacker_picks,)
    return max(sum(hit % 2 == parity for hit in left) for parity in parities)


def owed_by(play: Crisis, unit: Piece) -> list[Debt]:
    """A loss that is the unit's own comes before one that it shares."""
    found = [debt for debt in play.phase.debts if debt.owed > 0 and unit.id in debt.units]
    return sorted(found, key=lambda debt: (debt.optional, len(debt.units) > 1))


def steps_in(play: Crisis, event: ev.Flipped | ev.Eliminated) -> int | None:
    """How many a unit is about to lose."""
    unit = play.unit(event.piece)
    if isinstance(event, ev.Flipped):
        return max(event.face - unit.face, 0)
    return 0 if unit.status == "eliminated" else play.profile(unit).steps


def pay(play: Crisis, unit: Piece, steps: int | None) -> None:
    """A unit whose steps are not known settles all that it could have been owing."""
    left = math.inf if steps is None else steps
    for debt in owed_by(play, unit):
        share = min(left, debt.owed) if debt.steps is not None else 0
        debt.paid += int(share)
        left -= share


def _strike(play: Crisis, debt: Debt, unit: Piece, whole: bool) -> ev.Event:
    derived = weakest(debt.rests_on)
    if whole or play.profile(unit).steps == 1:
        return ev.Eliminated(unit.id, derived=derived, combat=debt.combat)
    return ev.Flipped(unit.id, unit.face + 1, derived=derived, combat=debt.combat)


def _inevitable(play: Crisis, debt: Debt) -> ev.Event | None:
    everyone = living(play, debt.units)
    if debt.steps is None:
        return _strike(play, debt, everyone[0], whole=True)
    steps = [play.profile(unit).steps for unit in everyone]
    pool = takers(play, debt)[0]
    choosy = (
        debt.kind == "hits" and not debt.dug_in_first and any(dug_in(play, u) for u in everyone)
    )
    if None in steps or not pool or (choosy and wasted(play, debt)):
        return None
    if sum(filter(None, steps)) <= debt.owed and not choosy:
        return _strike(play, debt, pool[0], whole=True)
    return _strike(play, debt, pool[0], whole=False) if len(pool) == 1 else None


def forced(play: Crisis, side: str | None) -> Iterator[ev.Event]:
    # A loss can bring another, so the list may grow on the way.
    for debt in play.phase.debts:
        if debt.optional or not debt.units or side not in (None, play.unit(debt.units[0]).side):
            continue
        last = None
        while is_open(play, debt) and (event := _inevitable(play, debt)) and event != last:
            yield (last := event)


def overdue(play: Crisis) -> Iterator[tuple[Debt, str]]:
    for debt in play.phase.debts:
        if not debt.optional and is_open(play, debt) and debt.owed > wasted(play, debt):
            names = listed((unit.counter.name for unit in living(play, debt.units)), "or")
            fate = (
                "be eliminated" if debt.steps is None else f"lose {counted(debt.owed, 'more step')}"
            )
            yield debt, f"{names} must {fate}, for {debt.cause}."
