"""Supply (1.6): by a line on a unit's own side of the ditch, and by a headquarters beyond it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.findings import Gap
from hexreplay_engine.rules.heights_of_courage import terms
from hexreplay_engine.rules.hexsets import HexSet
from hexreplay_engine.rules.standard_combat.units import lacking, nation

if TYPE_CHECKING:
    from hexreplay_engine.rules.heights_of_courage.play import Heights

_TO_THE_DITCH_OR_A_ROAD = 3
NO_MAP = Gap(
    "the entry areas, or the Syrian side of the ditch",
    "A pack's map can give them, or lines such as “terrain 30.01 Area B” and “terrain 30.20 "
    "Syria”. Until then, only a unit that the log marks “unsupplied” is out of supply.",
    "1.6c",
)
NO_RANGE = lacking("ranges", 'place Israeli "Eitan HQ" 31.10; range 5', "1.6d")


class Lines(NamedTuple):
    """Where one side could trace supply from, as the units stand."""

    free: HexSet
    """The hexes that a line may pass through."""
    direct: HexSet
    """Those on its own side of the ditch that have a line to an entry area."""
    for_headquarters: HexSet
    around: list[tuple[Piece, HexSet]]
    """Each headquarters that is supplied, with the hexes in its range."""


def is_drawn(play: Heights, side: str) -> bool:
    return bool(play.entry_hexes(side) and play.region("Syria"))


def _within(play: Heights, hexes: HexSet, steps: int | None, free: HexSet) -> HexSet:
    sets, ways = play.going.sets, play.going.from_a_source
    if steps is None:
        return sets.flood(hexes, free, ways)
    for _ in range(steps):
        hexes |= sets.spread(hexes, ways) & free
    return hexes


def lines(play: Heights, side: str) -> Lines:
    known = play.known["both"]
    if ("lines", side) not in known:
        known["lines", side] = _trace(play, side)
    found: Lines = known["lines", side]
    return found


def _trace(play: Heights, side: str) -> Lines:
    going, sets, enemy = play.going, play.going.sets, play.enemy(side)
    barred = play.occupied(enemy) | play.controlled(enemy) & ~play.occupied(side)
    free = sets.every & ~barred & ~going.shut
    joined = sets.flood(sets.of(play.entry_hexes(side)) & free, free, going.from_a_source)
    direct = joined & play.home(side)
    bank = _within(play, direct, 1, free)
    by_road = sets.flood(bank, free, going.across("road"))
    reach = _within(play, by_road, _TO_THE_DITCH_OR_A_ROAD, free)
    around = [
        (unit, _within(play, sets.bit[unit.hex], play.profile(unit).range, free))
        for unit in play.on_map(side)
        if terms.is_headquarters(unit) and sets.bit[unit.hex] & reach
    ]
    return Lines(free, direct, reach, around)


def division(play: Heights, unit: Piece) -> str:
    """The Syrian division whose stripe a unit wears, if any."""
    top = "".join(play.lineage(unit)[:1])
    return top if nation(unit) == terms.SYRIAN and top.endswith(" Div") else ""


def serves(play: Heights, headquarters: Piece, unit: Piece) -> bool:
    """A Syrian headquarters whose division the log does not give may be that of any."""
    if nation(unit) == "Iraqi":
        return nation(headquarters) == "Iraqi"
    if not (own := division(play, unit)):
        return True
    return nation(headquarters) == terms.SYRIAN and division(play, headquarters) in (own, "")


def _suppliers(play: Heights, unit: Piece, label: Hex) -> list[Piece]:
    bit, around = play.going.sets.bit[label], lines(play, unit.side).around
    return [each for each, hexes in around if hexes & bit and serves(play, each, unit)]


def traces(play: Heights, unit: Piece, label: Hex = "") -> bool:
    """Whether it could trace supply now, from its hex or another. Unknowns are in its favour."""
    if not is_drawn(play, unit.side):
        return True
    found, bit = lines(play, unit.side), play.going.sets.bit[label or unit.hex]
    if terms.is_headquarters(unit):
        return bool(found.for_headquarters & bit)
    return bool(found.direct & bit or _suppliers(play, unit, label or unit.hex))


def gap_in(play: Heights, unit: Piece) -> Gap | None:
    """What is missing, if a unit is only taken to trace supply."""
    if not is_drawn(play, unit.side):
        return NO_MAP
    if terms.is_headquarters(unit) or lines(play, unit.side).direct & play.going.sets.bit[unit.hex]:
        return None
    suppliers = _suppliers(play, unit, unit.hex)
    unsure = suppliers and all(play.profile(each).range is None for each in suppliers)
    return NO_RANGE if unsure else None


def is_exempt(play: Heights, unit: Piece) -> bool:
    garrisoned = any(map(terms.is_strongpoint, play.friends_at(unit.hex, unit.side)))
    return terms.is_raider(unit) or terms.is_zvika(unit) or garrisoned


def is_cut_off(play: Heights, unit: Piece) -> bool:
    return not (traces(play, unit) or is_exempt(play, unit))


def supplied_hexes(play: Heights, side: str) -> HexSet:
    found = lines(play, side)
    hexes = found.direct
    for _, in_range in found.around:
        hexes |= in_range
    return hexes
