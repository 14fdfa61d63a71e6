"""Who is in supply: 10.1, 17.3, 23.1 and 24.6."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from hexreplay_engine.mechanics.hexsets import HexSet, HexSets, StepMasks
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai.borders import closed_to
from hexreplay_engine.titles.sinai.costs import MovementClass
from hexreplay_engine.titles.sinai.special import ARAB, ARAB_COUNTRIES, ISRAEL, ISRAELI
from hexreplay_engine.titles.sinai.units import is_supply, profile

if TYPE_CHECKING:
    from hexreplay_engine.titles.sinai.state import SinaiState

LINE_POINTS = 8
PHASES_AFTER_A_FLIGHT = 2


@lru_cache(maxsize=128)
def flood(sets: HexSets, starts: HexSet, through: HexSet, ways: StepMasks) -> HexSet:
    """Flood a map, with a cache: most steps of a game leave most lines as they were."""
    return sets.flood(starts, through, ways)


def _open(state: SinaiState, home: str) -> HexSet:
    side, enemy = (ISRAELI, ARAB) if home == ISRAEL else (ARAB, ISRAELI)
    friendly = state.occupied(side) | (state.strongholds(side, "Bar Lev hex"))
    blocked = state.occupied(enemy) | (state.controlled(enemy) & ~friendly)
    return state.geography.land & ~blocked & ~closed_to(state, home)


def _within_reach(state: SinaiState, sources: HexSet, through: HexSet, israeli: bool) -> HexSet:
    ways = state.costs.ways(
        MovementClass(True, israeli, bridges_down=state.bridges_down, tracing=True)
    )
    found = 0
    for ring in islice(state.geography.sets.rings(sources, through, ways), LINE_POINTS + 1):
        found |= ring
    return found


def _israeli(state: SinaiState, by_ground: bool) -> HexSet:
    geography, costs, sets = state.geography, state.costs, state.geography.sets
    through = _open(state, ISRAEL)
    cities = state.strongholds(ISRAELI, "city") & through
    linked = flood(sets, cities, through, costs.clear_and_roads)
    if not by_ground:
        depots = sets.of(unit.hex for unit in state.on_map(ISRAELI) if is_supply(unit))
        at_home = through & geography.countries[ISRAEL]
        linked = (depots & linked) | flood(sets, cities, at_home, costs.roads)
    return _within_reach(state, linked, through, True)


def depot_sites(state: SinaiState) -> HexSet:
    """Return the hexes where the supply unit would be a source. Without cities, any open one."""
    through = _open(state, ISRAEL)
    if not has_israeli_cities(state):
        return through
    cities = state.strongholds(ISRAELI, "city") & through
    return flood(state.geography.sets, cities, through, state.costs.clear_and_roads)


def arab_sources(state: SinaiState, home: str) -> HexSet:
    found = 0
    for country in ARAB_COUNTRIES if state.special.cooperation else (home,):
        found |= state.geography.home_edges[country]
    return found


def _flanked(state: SinaiState) -> HexSet:
    """Arab hexes on the map's edge with an Israeli unit on the edge to either side (10.1.3)."""
    sets = state.geography.sets
    flankers = state.occupied(ISRAELI) & sets.rim
    beset = sets.labels(state.occupied(ARAB) & sets.rim & state.controlled(ISRAELI))
    return sets.of(h for h in beset if (sets.spread(sets.bit[h]) & flankers).bit_count() > 1)


def _arab(state: SinaiState, home: str, by_ground: bool) -> HexSet:
    geography, costs, sets = state.geography, state.costs, state.geography.sets
    eased = state.special.arab_supply_eased
    ways = costs.clear_roads_and_tracks if eased else costs.clear_and_roads
    through, israel = _open(state, home), geography.countries[ISRAEL]
    sources = arab_sources(state, home) & through & sets.spread(sets.every, ways) & ~_flanked(state)
    linked = flood(sets, sources, through & ~israel, ways)
    if state.occupied(ARAB) & israel:
        linked |= flood(sets, linked, through, ways) & israel
    return _within_reach(state, linked, through, False) if by_ground else linked


def supplied_hexes(state: SinaiState, home: str, by_ground: bool = False) -> HexSet:
    """Where a unit of a country could trace a line from."""
    side = ISRAELI if home == ISRAEL else ARAB
    by_ground = by_ground or side in state.special.supply_by_ground
    known, key = state.known["both"], ("supply", home, by_ground)
    if key not in known:
        known[key] = _israeli(state, by_ground) if home == ISRAEL else _arab(state, home, by_ground)
    found: HexSet = known[key]
    return found


def has_israeli_cities(state: SinaiState) -> bool:
    return ("city", ISRAELI) in state.geography.strongholds.values()


def israelis_need_lines(state: SinaiState) -> bool:
    return state.board.turn > state.special.automatic_supply and has_israeli_cities(state)


def has_just_flown(state: SinaiState, unit: Piece) -> bool:
    flights = state.air.flights.get(unit.id)
    return bool(flights and state.israeli_movements - flights[-1] <= PHASES_AFTER_A_FLIGHT)


def in_supply(state: SinaiState, unit: Piece) -> bool:
    if unit.side == ISRAELI:
        numbers = re.findall(r"\d+", unit.counter.designation)
        exempt = numbers == [state.special.always_supplied] or has_just_flown(state, unit)
        if exempt or not israelis_need_lines(state):
            return True
    hexes = supplied_hexes(state, state.home(unit), profile(unit).nation == "Soviet")
    return bool(hexes & state.geography.sets.bit[unit.hex])


def unsupplied(state: SinaiState) -> list[Piece]:
    known = state.known["both"]
    if "unsupplied" not in known:
        units = state.board.on_map() if israelis_need_lines(state) else state.on_map(ARAB)
        known["unsupplied"] = [unit for unit in units if not in_supply(state, unit)]
    found: list[Piece] = known["unsupplied"]
    return found
