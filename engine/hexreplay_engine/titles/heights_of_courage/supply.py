"""Supply (1.6): by a line on a unit's own side of the ditch, and by a headquarters beyond it."""

from functools import cached_property, reduce
from operator import or_

from hexreplay_engine.mechanics.hexsets import HexSet, across
from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import UNMEASURED, Allegiance, HeightsState
from hexreplay_engine.titles.standard_combat.units import missing_value

_TO_THE_DITCH_OR_A_ROAD = 3
NO_MAP = MissingData(
    "the entry areas, or the Syrian side of the ditch",
    "A pack's map can give them, or lines such as “terrain 30.01 Area B” and “terrain 30.20 "
    "Syria”. Until then, only a unit that the log marks “unsupplied” is out of supply.",
    "1.6c",
)
NO_RANGE = missing_value("ranges", 'place Israeli "Eitan HQ" 31.10; range 5', "1.6d")


class HeightsSupplyLines:
    """Where one side could trace supply from, through some hexes. Each part is lazy."""

    def __init__(self, state: HeightsState, side: str, free: HexSet) -> None:
        self._state, self._side, self._free = state, side, free

    @cached_property
    def direct(self) -> HexSet:
        """The hexes on its own side of the ditch that have a line to an entry area."""
        state, side, free = self._state, self._side, self._free
        areas = state.region_set(*terms.ENTRY_AREAS[side]) & free
        return state.line(side, areas, free, state.costs.from_a_source) & state.home(side)

    @cached_property
    def for_headquarters(self) -> HexSet:
        state, free, ways = self._state, self._free, self._state.costs.from_a_source
        bank = state.sets.within(self.direct, 1, free, ways)
        by_road = state.line((self._side, "road"), bank, free, across(state.ground, "road"))
        return state.sets.within(by_road, _TO_THE_DITCH_OR_A_ROAD, free, ways)

    def around(self, hq: Piece, wanted: HexSet) -> HexSet:
        """Those of some hexes that are in a headquarters' range; none if it is not supplied."""
        state, reach, bit = self._state, self._state.profile(hq).range, self._state.sets.bit[hq.hex]
        near = state.sets.disc(hq.hex, reach)
        if not (wanted & near and (bit & self.direct or bit & self.for_headquarters)):
            return 0
        inputs = (bit, reach, self._free & near, state.costs.from_a_source)
        return wanted & state.reusing(hq.id, inputs, lambda: state.sets.within(*inputs))


def is_drawn(state: HeightsState, side: str) -> bool:
    """Whether the map has enough on it to trace a side's supply."""
    return bool(state.region_set(*terms.ENTRY_AREAS[side]) and state.region_set("Syria"))


def lines(state: HeightsState, side: str) -> HeightsSupplyLines:
    """Return where a side can trace supply, as the units stand."""
    found: HeightsSupplyLines | None = state.known[BOTH].get(side)
    if found is None:
        costs = state.costs
        free = state.sets.every ^ (state.barred(side, state.occupied(side)) | costs.shut)
        found = state.reusing(side, (free, costs), lambda: HeightsSupplyLines(state, side, free))
        state.known[BOTH][side] = found
    return found


def _suppliers(state: HeightsState, side: str, served: Allegiance) -> list[Piece]:
    def find() -> list[Piece]:
        return [hq for hq in every if state.allegiance(hq).serves(served)]

    return state.reusing(served, every := state.on_map(side, "headquarters"), find)


def _untraced(state: HeightsState, side: str, served: Allegiance, hexes: HexSet) -> HexSet:
    """Return those of some hexes beyond a direct line that no headquarters reaches for a unit."""
    found = lines(state, side)
    if served.headquarters:
        return hexes ^ (hexes & found.for_headquarters)
    for hq in _suppliers(state, side, served):
        if not (hexes := hexes ^ found.around(hq, hexes)):
            break
    return hexes


def untraced(state: HeightsState, side: str, hexes: HexSet) -> dict[Allegiance, HexSet]:
    """Return, for each allegiance that is beyond a direct line in some hexes, where it has none."""
    if not (hexes := hexes ^ (hexes & lines(state, side).direct)) or not is_drawn(state, side):
        return {}
    roles = state.positions(side).hexes.items()
    far = [(role, own & hexes) for role, own in roles if type(role) is Allegiance]
    return {role: _untraced(state, side, role, own) for role, own in far if own}


def traces(state: HeightsState, unit: Piece, label: Hex) -> bool:
    """Whether it could trace supply now from a hex. Unknowns are in its favour."""
    side, bit = unit.side, state.sets.bit[label]
    direct = lines(state, side).direct & bit or not is_drawn(state, side)
    return bool(direct) or not _untraced(state, side, state.allegiance(unit), bit)


def missing_data(state: HeightsState, unit: Piece) -> MissingData | None:
    """What is missing, if a unit is only taken to trace supply."""
    if not is_drawn(state, unit.side):
        return NO_MAP
    unmeasured = state.occupied(unit.side, UNMEASURED) and not terms.is_headquarters(unit)
    if not unmeasured or lines(state, unit.side).direct & (bit := state.sets.bit[unit.hex]):
        return None
    every = _suppliers(state, unit.side, state.allegiance(unit))
    ranges = {state.profile(hq).range for hq in every if lines(state, unit.side).around(hq, bit)}
    return NO_RANGE if ranges == {None} else None


def is_exempt(state: HeightsState, unit: Piece) -> bool:
    """Whether a unit needs no supply."""
    garrisoned = any(map(terms.is_strongpoint, state.friends_at(unit.hex, unit.side)))
    return terms.is_raider(unit) or terms.is_zvika(unit) or garrisoned


def cut_off(state: HeightsState, side: str) -> list[Piece]:
    """Return a side's units that are out of supply."""
    return [
        unit
        for role, hexes in untraced(state, side, state.occupied(side)).items()
        for unit in state.units_in(hexes, side)
        if state.allegiance(unit) == role and not is_exempt(state, unit)
    ]


def supplied_hexes(state: HeightsState, side: str) -> HexSet:
    found, every = lines(state, side), state.on_map(side, "headquarters")
    return reduce(or_, (found.around(hq, state.sets.every) for hq in every), found.direct)
