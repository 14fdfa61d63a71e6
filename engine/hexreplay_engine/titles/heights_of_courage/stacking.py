"""Who may share a hex (1.1, 3.1)."""

from collections.abc import Sequence

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.standard_combat.units import nation

_LIMITS = {terms.ISRAELI: 4, terms.SYRIAN: 3}
_ONE_BRIGADE = 4


def _counts(unit: Piece) -> bool:
    return not (terms.is_headquarters(unit) or terms.is_strongpoint(unit) or terms.is_zvika(unit))


def _brigade(state: HeightsState, unit: Piece) -> str:
    """A listed unit that has none is its own. Of a unit that the log adds, it may be unknown."""
    own = unit.id if state.setup.title.kind_of(unit.counter) else ""
    return next((name for name in reversed(state.lineage(unit)) if name.endswith(" Bde")), own)


def stack_fault(state: HeightsState, units: Sequence[Piece]) -> tuple[str, str] | None:
    """Return the rule by which some units may not share a hex, and its reason."""
    if len(units) < 2:
        return None
    if len(nations := dict.fromkeys(map(nation, units))) > 1:
        return "3.1", f"{listed(nations)} units may not stack together."
    side = units[0].side
    if len(units) <= _LIMITS[side] or len(counted := list(filter(_counts, units))) <= _LIMITS[side]:
        return None
    if side == terms.ISRAELI:
        return "1.1", "The limit is four Israeli units."
    if len(counted) == _ONE_BRIGADE and len({_brigade(state, u) for u in counted} - {""}) <= 1:
        return None
    return "1.1", "The limit is three Syrian units, or four of one brigade."
