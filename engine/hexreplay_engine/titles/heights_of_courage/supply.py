"""Supply (1.6): by a line on a unit's own side of the ditch, and by a headquarters beyond it."""

from collections.abc import Iterator
from functools import cached_property, reduce
from operator import or_

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import UNMEASURED, HeightsState
from hexreplay_engine.titles.standard_combat.units import missing_value, nation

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
        self._ranges: dict[tuple[HexSet, int | None], HexSet] = {}

    @cached_property
    def direct(self) -> HexSet:
        """The hexes on its own side of the ditch that have a line to an entry area."""
        state, side, free = self._state, self._side, self._free
        areas = state.region_set(*terms.ENTRY_AREAS[side]) & free
        return state.line(side, areas, free, state.costs.from_a_source) & state.home(side)

    @cached_property
    def for_headquarters(self) -> HexSet:
        state, bank = self._state, self.within(self.direct, 1)
        by_road = state.line((self._side, "road"), bank, self._free, state.costs.across("road"))
        return self.within(by_road, _TO_THE_DITCH_OR_A_ROAD)

    def within(self, hexes: HexSet, steps: int | None) -> HexSet:
        if (hexes, steps) not in self._ranges:
            sets, ways = self._state.sets, self._state.costs.from_a_source
            self._ranges[hexes, steps] = sets.within(hexes, steps, self._free, ways)
        return self._ranges[hexes, steps]

    def around(self, headquarters: Piece) -> HexSet:
        """The hexes in a headquarters' range; none if it is not supplied."""
        bit = self._state.sets.bit[headquarters.hex]
        supplied = bit & self.direct or bit & self.for_headquarters
        return self.within(bit, self._state.profile(headquarters).range) if supplied else 0


def is_drawn(state: HeightsState, side: str) -> bool:
    """Whether the map has enough on it to trace a side's supply."""
    return bool(state.region_set(*terms.ENTRY_AREAS[side]) and state.region_set("Syria"))


def lines(state: HeightsState, side: str) -> HeightsSupplyLines:
    """Return where a side can trace supply, as the units stand."""
    found: HeightsSupplyLines | None = state.known[BOTH].get(side)
    if found is None:
        enemy, costs = state.enemy(side), state.costs
        barred = state.occupied(enemy) | state.controlled(enemy) & ~state.occupied(side)
        free = state.sets.every & ~(barred | costs.shut)
        found = state.reusing(side, (free, costs), lambda: HeightsSupplyLines(state, side, free))
        state.known[BOTH][side] = found
    return found


def division(state: HeightsState, unit: Piece) -> str:
    """The Syrian division whose stripe a unit wears, if any."""
    top = "".join(state.lineage(unit)[:1])
    return top if nation(unit) == terms.SYRIAN and top.endswith(" Div") else ""


def serves(state: HeightsState, headquarters: Piece, unit: Piece) -> bool:
    """Whether a headquarters can supply a unit. A Syrian one of no known division serves any."""
    if nation(unit) == "Iraqi":
        return nation(headquarters) == "Iraqi"
    if not (own := division(state, unit)):
        return True
    return nation(headquarters) == terms.SYRIAN and division(state, headquarters) in (own, "")


def _suppliers(state: HeightsState, unit: Piece, label: Hex) -> Iterator[Piece]:
    found, distance = lines(state, unit.side), state.ground.grid.distance
    for each in state.on_map(unit.side, "headquarters"):
        reach = state.profile(each).range
        near = reach is None or distance(each.hex, label) <= reach
        if near and serves(state, each, unit) and found.around(each) & state.sets.bit[label]:
            yield each


def traces(state: HeightsState, unit: Piece, label: Hex = "") -> bool:
    """Whether it could trace supply now, from its hex or another. Unknowns are in its favour."""
    found, bit = lines(state, unit.side), state.sets.bit[label or unit.hex]
    if found.direct & bit or not is_drawn(state, unit.side):
        return True
    if terms.is_headquarters(unit):
        return bool(found.for_headquarters & bit)
    return any(_suppliers(state, unit, label or unit.hex))


def missing_data(state: HeightsState, unit: Piece) -> MissingData | None:
    """What is missing, if a unit is only taken to trace supply."""
    if not is_drawn(state, unit.side):
        return NO_MAP
    unmeasured = state.occupied(unit.side, UNMEASURED) and not terms.is_headquarters(unit)
    if not unmeasured or lines(state, unit.side).direct & state.sets.bit[unit.hex]:
        return None
    ranges = {state.profile(each).range for each in _suppliers(state, unit, unit.hex)}
    return NO_RANGE if ranges == {None} else None


def is_exempt(state: HeightsState, unit: Piece) -> bool:
    """Whether a unit needs no supply."""
    garrisoned = any(map(terms.is_strongpoint, state.friends_at(unit.hex, unit.side)))
    return terms.is_raider(unit) or terms.is_zvika(unit) or garrisoned


def is_cut_off(state: HeightsState, unit: Piece) -> bool:
    return not (traces(state, unit) or is_exempt(state, unit))


def cut_off(state: HeightsState, side: str) -> list[Piece]:
    """Return a side's units that are out of supply."""
    direct, bit = lines(state, side).direct, state.sets.bit
    return [u for u in state.on_map(side) if not bit[u.hex] & direct and is_cut_off(state, u)]


def supplied_hexes(state: HeightsState, side: str) -> HexSet:
    found = lines(state, side)
    return reduce(or_, map(found.around, state.on_map(side, "headquarters")), found.direct)
