"""Losses that results call for: who owes them, who may take them, and which leave no choice."""

import math
from collections.abc import Callable, Iterable, Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, weakest
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.titles.crisis import terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import PendingLoss

_NEVER_HIT = (*terms.HQS, *terms.EQUIPMENT, "engineer", "commander")


def require_elimination(
    state: CrisisState, rule: str, cause: str, doomed: Iterable[Piece], *bases: Basis
) -> None:
    """Record that each of some units must be eliminated."""
    for unit in doomed:
        state.owe(rule, cause, [unit.id], None).rests_on = bases


def survivors(state: CrisisState, ids: Iterable[PieceId]) -> list[Piece]:
    return [unit for unit in map(state.unit, ids) if unit.status != "eliminated"]


def is_open(state: CrisisState, loss: PendingLoss) -> bool:
    """Whether a loss is still owed, and has a unit left to take it."""
    return loss.owed > 0 and bool(survivors(state, loss.units))


def dug_in(state: CrisisState, unit: Piece) -> bool:
    kinds = (*terms.INFANTRY, *terms.ANTITANK)
    return unit.type in kinds and unit.id not in state.war.hasty


def can_be_hit(stack: Iterable[Piece]) -> list[Piece]:
    return [unit for unit in stack if unit.type not in _NEVER_HIT]


def _first(pool: list[Piece], test: Callable[[Piece], bool]) -> list[Piece]:
    return [unit for unit in pool if test(unit)] or pool


def attacker_picks(loss: PendingLoss) -> bool:
    """Whether the attacker chooses who takes the next hit."""
    return loss.kind == "hits" and loss.attacker_picks == (loss.paid + 1) % 2


def eligible_units(state: CrisisState, loss: PendingLoss) -> tuple[list[Piece], str]:
    """The units that may take the next step, and why the others may not."""
    everyone = survivors(state, loss.units)
    if loss.kind == "antitank":
        tanks = _first(everyone, lambda unit: unit.type in terms.TANKS)
        return tanks, "Antitank fire falls on the tanks first."
    if loss.kind == "plain":
        return everyone, ""
    laden = set(state.war.riders.values())
    pool = _first(everyone, lambda unit: unit.id not in laden)
    pool = _first(pool, lambda unit: unit.type not in (*terms.HQS, *terms.CARRIERS))
    why = "Headquarters and ground transports take losses last."
    if loss.infantry_first and not loss.paid:
        pool = _first(pool, lambda unit: unit.type in terms.INFANTRY)
        why += " In an attack on close terrain, the first step is infantry."
    if attacker_picks(loss) and loss.dug_in_first:
        pool = _first(pool, lambda unit: dug_in(state, unit))
        why += " The attacker's hits go first to the infantry that it made its priority."
    elif attacker_picks(loss):
        pool = [unit for unit in pool if not dug_in(state, unit)]
        why += " The attacker's hits cannot go to dug-in infantry that was not its priority."
    return pool, why


def wasted_hits(state: CrisisState, loss: PendingLoss) -> float:
    """How many of the hits that are still owed may be the attacker's, with nothing to fall on."""
    everyone = survivors(state, loss.units)
    if loss.kind != "hits" or loss.dug_in_first or not all(dug_in(state, u) for u in everyone):
        return 0
    left = range(loss.paid + 1, (loss.steps or 0) + 1)
    parities = (0, 1) if loss.attacker_picks is None else (loss.attacker_picks,)
    return max(sum(hit % 2 == parity for hit in left) for parity in parities)


def owed_by(state: CrisisState, unit: Piece) -> list[PendingLoss]:
    """Return the losses that a unit can take: its own before those that it shares."""
    found = [loss for loss in state.phase.pending_losses if loss.owed > 0 and unit.id in loss.units]
    return sorted(found, key=lambda loss: len(loss.units) > 1)


def steps_in(state: CrisisState, event: ev.Flipped | ev.Eliminated) -> int | None:
    """Return how many steps a unit is about to lose."""
    unit = state.unit(event.piece)
    if isinstance(event, ev.Flipped):
        return max(event.face - unit.face, 0)
    return 0 if unit.status == "eliminated" else state.profile(unit).steps


def take_loss(state: CrisisState, unit: Piece, steps: int | None) -> None:
    """Count steps against what a unit owes. One whose steps are not known settles it all."""
    left = math.inf if steps is None else steps
    for loss in owed_by(state, unit):
        share = min(left, loss.owed) if loss.steps is not None else 0
        loss.paid += int(share)
        left -= share


def _strike(state: CrisisState, loss: PendingLoss, unit: Piece, whole: bool) -> ev.Event:
    derived = weakest(loss.rests_on)
    if whole or state.profile(unit).steps == 1:
        return ev.Eliminated(unit.id, derived=derived, combat=loss.combat)
    return ev.Flipped(unit.id, unit.face + 1, derived=derived, combat=loss.combat)


def _inevitable(state: CrisisState, loss: PendingLoss) -> ev.Event | None:
    everyone = survivors(state, loss.units)
    if loss.steps is None:
        return _strike(state, loss, everyone[0], whole=True)
    steps = [state.profile(unit).steps for unit in everyone]
    pool = eligible_units(state, loss)[0]
    choosy = (
        loss.kind == "hits" and not loss.dug_in_first and any(dug_in(state, u) for u in everyone)
    )
    if None in steps or not pool or (choosy and wasted_hits(state, loss)):
        return None
    if sum(filter(None, steps)) <= loss.owed and not choosy:
        return _strike(state, loss, pool[0], whole=True)
    return _strike(state, loss, pool[0], whole=False) if len(pool) == 1 else None


def forced(state: CrisisState, side: str | None) -> Iterator[ev.Event]:
    """Yield the losses that leave no choice."""
    # A loss can bring another, so the list may grow on the way.
    for loss in state.phase.pending_losses:
        if loss.paid == loss.steps or not loss.units:
            continue
        if side not in (None, state.unit(loss.units[0]).side):
            continue
        last = None
        while is_open(state, loss) and (event := _inevitable(state, loss)) and event != last:
            yield (last := event)


def overdue(state: CrisisState) -> Iterator[tuple[PendingLoss, str]]:
    """Yield each loss that is still owed, with a message."""
    for loss in state.phase.pending_losses:
        if is_open(state, loss) and loss.owed > wasted_hits(state, loss):
            names = listed((unit.name for unit in survivors(state, loss.units)), "or")
            fate = f"lose {counted(loss.owed, 'more step')}" if loss.steps else "be eliminated"
            yield loss, f"{names} must {fate}, for {loss.cause}."
