"""Which units may share a hex: 7.0, 24.9 and 24.11."""

from collections.abc import Sequence

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai.special import JORDAN
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

STACK = 3


def fighters(state: SinaiState, side: str) -> list[Piece]:
    """Return a side's combat units, which are all but the supply unit."""
    return [unit for unit in state.on_map(side) if not is_supply(unit)]


def stack_size(state: SinaiState, label: Hex, side: str, but: str = "") -> int:
    """Count a side's combat units in a hex, perhaps leaving one out."""
    stack = state.board.at(label)
    return sum(u.side == side and u.id != but and not is_supply(u) for u in stack)


def mixing_fault(state: SinaiState, units: Sequence[Piece]) -> tuple[str, str] | None:
    """The rule that keeps some of these apart, however few they are, and why."""
    if sum(map(is_sam, units)) > 1:
        return "24.11", "A hex holds one SAM."
    nations = {"Jordanian" if state.home(u) == JORDAN else profile(u).nation for u in units}
    if state.special.stack_apart and len(nations & {"Syrian", "Iraqi", "Jordanian"}) > 1:
        return "24.9", "Syrians, Iraqis and Jordanians do not stack together."
    return None


def stack_fault(state: SinaiState, units: Sequence[Piece]) -> tuple[str, str] | None:
    """Return the rule by which some units may not share a hex, and its reason."""
    if sum(not is_supply(unit) for unit in units) > STACK:
        return "7.0", f"A hex holds {STACK} combat units."
    return mixing_fault(state, units)
