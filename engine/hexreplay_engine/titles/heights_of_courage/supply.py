"""Supply (1.6): by a line on a unit's own side of the ditch, and by a headquarters beyond it."""

from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.standard_combat.units import missing_value, nation

_TO_THE_DITCH_OR_A_ROAD = 3
NO_MAP = MissingData(
    "the entry areas, or the Syrian side of the ditch",
    "A pack's map can give them, or lines such as “terrain 30.01 Area B” and “terrain 30.20 "
    "Syria”. Until then, only a unit that the log marks “unsupplied” is out of supply.",
    "1.6c",
)
NO_RANGE = missing_value("ranges", 'place Israeli "Eitan HQ" 31.10; range 5', "1.6d")


class HeightsSupplyLines(NamedTuple):
    """Where one side could trace supply from, as the units stand."""

    free: HexSet
    """The hexes that a line may pass through."""
    direct: HexSet
    """Those on its own side of the ditch that have a line to an entry area."""
    for_headquarters: HexSet
    around: list[tuple[Piece, HexSet]]
    """Each headquarters that is supplied, with the hexes in its range."""


def is_drawn(state: HeightsState, side: str) -> bool:
    """Whether the map has enough on it to trace a side's supply."""
    return state.cached(
        "", ("drawn", side), lambda: bool(state.entry_hexes(side) and state.region("Syria"))
    )


def _within(state: HeightsState, hexes: HexSet, steps: int | None, free: HexSet) -> HexSet:
    return state.costs.sets.within(hexes, steps, free, state.costs.from_a_source)


def lines(state: HeightsState, side: str) -> HeightsSupplyLines:
    """Return where a side can trace supply, as the units stand."""
    known = state.known["both"]
    if ("lines", side) not in known:
        known["lines", side] = _trace(state, side)
    found: HeightsSupplyLines = known["lines", side]
    return found


def _trace(state: HeightsState, side: str) -> HeightsSupplyLines:
    costs, sets, enemy = state.costs, state.costs.sets, state.enemy(side)
    barred = state.occupied(enemy) | state.controlled(enemy) & ~state.occupied(side)
    free = sets.every & ~barred & ~costs.shut
    joined = sets.flood(sets.of(state.entry_hexes(side)) & free, free, costs.from_a_source)
    direct = joined & state.home(side)
    bank = _within(state, direct, 1, free)
    by_road = sets.flood(bank, free, costs.across("road"))
    reach = _within(state, by_road, _TO_THE_DITCH_OR_A_ROAD, free)
    around = [
        (unit, _within(state, sets.bit[unit.hex], state.profile(unit).range, free))
        for unit in state.cached(
            side, "HQs", lambda: list(filter(terms.is_headquarters, state.on_map(side)))
        )
        if sets.bit[unit.hex] & reach
    ]
    return HeightsSupplyLines(free, direct, reach, around)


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


def _suppliers(state: HeightsState, unit: Piece, label: Hex) -> list[Piece]:
    bit, around = state.costs.sets.bit[label], lines(state, unit.side).around
    return [each for each, hexes in around if hexes & bit and serves(state, each, unit)]


def traces(state: HeightsState, unit: Piece, label: Hex = "") -> bool:
    """Whether it could trace supply now, from its hex or another. Unknowns are in its favour."""
    if not is_drawn(state, unit.side):
        return True
    found, bit = lines(state, unit.side), state.costs.sets.bit[label or unit.hex]
    if terms.is_headquarters(unit):
        return bool(found.for_headquarters & bit)
    return bool(found.direct & bit or _suppliers(state, unit, label or unit.hex))


def missing_data(state: HeightsState, unit: Piece) -> MissingData | None:
    """What is missing, if a unit is only taken to trace supply."""
    if not is_drawn(state, unit.side):
        return NO_MAP
    if (
        terms.is_headquarters(unit)
        or lines(state, unit.side).direct & state.costs.sets.bit[unit.hex]
    ):
        return None
    suppliers = _suppliers(state, unit, unit.hex)
    unsure = suppliers and all(state.profile(each).range is None for each in suppliers)
    return NO_RANGE if unsure else None


def is_exempt(state: HeightsState, unit: Piece) -> bool:
    """Whether a unit needs no supply."""
    garrisoned = any(map(terms.is_strongpoint, state.friends_at(unit.hex, unit.side)))
    return terms.is_raider(unit) or terms.is_zvika(unit) or garrisoned


def is_cut_off(state: HeightsState, unit: Piece) -> bool:
    return not (traces(state, unit) or is_exempt(state, unit))


def supplied_hexes(state: HeightsState, side: str) -> HexSet:
    found = lines(state, side)
    hexes = found.direct
    for _, in_range in found.around:
        hexes |= in_range
    return hexes
