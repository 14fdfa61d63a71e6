"""Zones of control (6.2), and the control of hexes (1.1)."""

from collections.abc import Sequence

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.positions import Role
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, HOLDING, ISRAELI


def holds(state: CrisisState, side: str, role: Role, label: Hex) -> bool:
    """Whether a side has a unit of some role in a hex."""
    return bool(state.sets.bit[label] & state.occupied(side, role))


def unarmed(state: CrisisState, side: str) -> HexSet:
    """Return a side's hexes in which no unit has a Combat Factor."""
    return state.occupied(side) ^ state.occupied(side, terms.ARMED)


def _left_to_the_egyptians(state: CrisisState) -> HexSet:
    """The hexes that they were last in, and those of their bank that nobody has been in."""
    found: HexSet | None = state.known[GROUND].get("last in")
    if found is None:
        last = state.war.last_in
        theirs = state.sets.of([label for label, side in last.items() if side == EGYPTIAN])
        found = state.known[GROUND]["last in"] = theirs | state.costs.west_bank & ~state.sets.of(
            last
        )
    return found


def pass_through(state: CrisisState, side: str, hexes: Sequence[Hex]) -> None:
    """Record a side as the last to have been in some hexes."""
    before, entered = _left_to_the_egyptians(state), state.sets.of(hexes)
    state.known[GROUND]["last in"] = before | entered if side == EGYPTIAN else before & ~entered
    state.war.last_in |= dict.fromkeys(hexes, side)


def control(state: CrisisState) -> tuple[HexSet, HexSet]:
    """Return the hexes that the Egyptians control, and those that the Israelis do."""
    egyptians, israelis = state.occupied(EGYPTIAN, HOLDING), state.occupied(ISRAELI, HOLDING)
    egyptian_zone, israeli_zone = state.controlled(EGYPTIAN), state.controlled(ISRAELI)
    claimed, contested = egyptian_zone | _left_to_the_egyptians(state), egyptian_zone & israeli_zone
    theirs = egyptians | claimed ^ (claimed & (israelis | israeli_zone))
    return theirs, state.sets.every ^ (theirs | contested ^ (contested & israelis))


def controller(state: CrisisState, label: Hex) -> str:
    """Return the side that controls a hex; empty if it is disputed."""
    (egyptian, israeli), bit = control(state), state.sets.bit.get(label, 0)
    return EGYPTIAN if bit & egyptian else ISRAELI if bit & israeli else ""


def in_strongpoint(state: CrisisState, label: Hex, side: str) -> Piece | None:
    """The one step that a hex's strongpoint shelters (16.1). A garrison is always in one."""
    infantry = [u for u in state.friends_at(label, side) if u.type in terms.INFANTRY]
    if not (fitting := [unit for unit in infantry if state.profile(unit).steps == 1]):
        return None
    garrison = next((unit for unit in fitting if unit.type == "garrison"), None)
    if garrison or label not in state.region("strongpoint"):
        return garrison
    return max(fitting, key=lambda unit: state.profile(unit).combat or 0, default=None)


def stack_fault(state: CrisisState, units: Sequence[Piece]) -> tuple[str, str] | None:
    """Return the rule by which some friends are too many for one hex, and its reason."""
    free = (*terms.HQS, "commander")
    counting = [u for u in units if u.type not in free and u.id not in state.war.riders]
    side = units[0].side if units else ""
    if len(counting) > (most := 4 if side == EGYPTIAN else 6):
        return "6.1", f"That is {len(counting)} units, and the {side} limit is {most}."
    brigades = sum(state.profile(unit).brigade for unit in counting if side == EGYPTIAN)
    return ("6.1", f"That is {brigades} brigades, and the limit is 2.") if brigades > 2 else None
