"""Who is in supply: 10.1, 17.3, 23.1 and 24.6."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.hexsets import HexSet, HexSets, Ways
from hexreplay_engine.rules.sinai.borders import closed_to
from hexreplay_engine.rules.sinai.going import Mover
from hexreplay_engine.rules.sinai.special import ARAB, ARAB_COUNTRIES, ISRAEL, ISRAELI
from hexreplay_engine.rules.sinai.units import is_supply, profile

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai

LINE_POINTS = 8
PHASES_AFTER_A_FLIGHT = 2


@lru_cache(maxsize=128)
def flood(sets: HexSets, starts: HexSet, through: HexSet, ways: Ways) -> HexSet:
    """Most steps of a game leave most lines as they were."""
    return sets.flood(starts, through, ways)


def _open(play: Sinai, home: str) -> HexSet:
    side, enemy = (ISRAELI, ARAB) if home == ISRAEL else (ARAB, ISRAELI)
    friendly = play.occupied(side) | (play.strongholds(side, "Bar Lev hex"))
    blocked = play.occupied(enemy) | (play.controlled(enemy) & ~friendly)
    return play.geography.land & ~blocked & ~closed_to(play, home)


def _within_reach(play: Sinai, sources: HexSet, through: HexSet, israeli: bool) -> HexSet:
    ways = play.going.ways(Mover(True, israeli, bridges_down=play.bridges_down, tracing=True))
    found = 0
    for ring in islice(play.geography.sets.rings(sources, through, ways), LINE_POINTS + 1):
        found |= ring
    return found


def _israeli(play: Sinai, by_ground: bool) -> HexSet:
    geography, going, sets = play.geography, play.going, play.geography.sets
    through = _open(play, ISRAEL)
    cities = play.strongholds(ISRAELI, "city") & through
    linked = flood(sets, cities, through, going.clear_and_roads)
    if not by_ground:
        depots = sets.of(unit.hex for unit in play.on_map(ISRAELI) if is_supply(unit))
        at_home = through & geography.countries[ISRAEL]
        linked = (depots & linked) | flood(sets, cities, at_home, going.roads)
    return _within_reach(play, linked, through, True)


def arab_sources(play: Sinai, home: str) -> HexSet:
    found = 0
    for country in ARAB_COUNTRIES if play.special.cooperation else (home,):
        found |= play.geography.home_edges[country]
    return found


def _flanked(play: Sinai) -> HexSet:
    """Arab hexes on the map's edge with an Israeli unit on the edge to either side (10.1.3)."""
    sets = play.geography.sets
    flankers = play.occupied(ISRAELI) & sets.rim
    beset = sets.labels(play.occupied(ARAB) & sets.rim & play.controlled(ISRAELI))
    return sets.of(h for h in beset if (sets.spread(sets.bit[h]) & flankers).bit_count() > 1)


def _arab(play: Sinai, home: str, by_ground: bool) -> HexSet:
    geography, going, sets = play.geography, play.going, play.geography.sets
    eased = play.special.arab_supply_eased
    ways = going.clear_roads_and_tracks if eased else going.clear_and_roads
    through, israel = _open(play, home), geography.countries[ISRAEL]
    sources = arab_sources(play, home) & through & sets.spread(sets.every, ways) & ~_flanked(play)
    linked = flood(sets, sources, through & ~israel, ways)
    if play.occupied(ARAB) & israel:
        linked |= flood(sets, linked, through, ways) & israel
    return _within_reach(play, linked, through, False) if by_ground else linked


def supplied_hexes(play: Sinai, home: str, by_ground: bool = False) -> HexSet:
    """Where a unit of a country could trace a line from."""
    side = ISRAELI if home == ISRAEL else ARAB
    by_ground = by_ground or side in play.special.supply_by_ground
    known, key = play.known["both"], ("supply", home, by_ground)
    if key not in known:
        known[key] = _israeli(play, by_ground) if home == ISRAEL else _arab(play, home, by_ground)
    found: HexSet = known[key]
    return found


def has_israeli_cities(play: Sinai) -> bool:
    return ("city", ISRAELI) in play.geography.strongholds.values()


def israelis_need_lines(play: Sinai) -> bool:
    return play.board.turn > play.special.automatic_supply and has_israeli_cities(play)


def has_just_flown(play: Sinai, unit: Piece) -> bool:
    flights = play.air.flights.get(unit.id)
    return bool(flights and play.israeli_movements - flights[-1] <= PHASES_AFTER_A_FLIGHT)


def in_supply(play: Sinai, unit: Piece) -> bool:
    if unit.side == ISRAELI:
        numbers = re.findall(r"\d+", unit.counter.designation)
        exempt = numbers == [play.special.always_supplied] or has_just_flown(play, unit)
        if exempt or not israelis_need_lines(play):
            return True
    hexes = supplied_hexes(play, play.home(unit), profile(unit).nation == "Soviet")
    return bool(hexes & play.geography.sets.bit[unit.hex])


def unsupplied(play: Sinai) -> list[Piece]:
    known = play.known["both"]
    if "unsupplied" not in known:
        units = play.board.on_map() if israelis_need_lines(play) else play.on_map(ARAB)
        known["unsupplied"] = [unit for unit in units if not in_supply(play, unit)]
    found: list[Piece] = known["unsupplied"]
    return found
