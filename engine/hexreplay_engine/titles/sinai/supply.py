"""Who is in supply: 10.1, 17.3, 23.1 and 24.6."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai.borders import closed_to
from hexreplay_engine.titles.sinai.costs import MovementClass, SinaiCosts
from hexreplay_engine.titles.sinai.special import ARAB, ARAB_COUNTRIES, ISRAEL, ISRAELI
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_supply, profile

LINE_POINTS = 8
PHASES_AFTER_A_FLIGHT = 2


def _open(state: SinaiState, home: str) -> HexSet:
    side, enemy = (ISRAELI, ARAB) if home == ISRAEL else (ARAB, ISRAELI)

    def unblocked() -> HexSet:
        friendly = state.occupied(side) | (state.strongholds(side, "Bar Lev hex"))
        blocked = state.occupied(enemy) | (state.controlled(enemy) & ~friendly)
        return state.geography.land & ~blocked

    return state.cached("both", ("open", side), unblocked) & ~closed_to(state, home)


@lru_cache(maxsize=32)
def _rings(costs: SinaiCosts, mover: MovementClass, sources: HexSet, through: HexSet) -> HexSet:
    rings = costs.geography.sets.rings(sources, through, costs.ways(mover))
    return sum(islice(rings, LINE_POINTS + 1))


def _within_reach(state: SinaiState, sources: HexSet, through: HexSet, israeli: bool) -> HexSet:
    mover = MovementClass(True, israeli, bridges_down=state.bridges_down, tracing=True)
    return _rings(state.costs, mover, sources, through)


def _israeli(state: SinaiState, by_ground: bool) -> HexSet:
    geography, costs, sets = state.geography, state.costs, state.geography.sets
    through = _open(state, ISRAEL)
    cities = state.strongholds(ISRAELI, "city") & through
    linked = sets.flood(cities, through, costs.clear_and_roads)
    if not by_ground:
        depots = sets.of(unit.hex for unit in state.on_map(ISRAELI) if is_supply(unit))
        at_home = through & geography.countries[ISRAEL]
        linked = (depots & linked) | sets.flood(cities, at_home, costs.roads)
    return _within_reach(state, linked, through, True)


def depot_sites(state: SinaiState) -> HexSet:
    """Return the hexes where the supply unit would be a source. Without cities, any open one."""
    through = _open(state, ISRAEL)
    if not has_israeli_cities(state):
        return through
    cities = state.strongholds(ISRAELI, "city") & through
    return state.geography.sets.flood(cities, through, state.costs.clear_and_roads)


def arab_sources(state: SinaiState, home: str) -> HexSet:
    found = 0
    for country in ARAB_COUNTRIES if state.special.cooperation else (home,):
        found |= state.geography.home_edges[country]
    return found


def _flanked(state: SinaiState) -> HexSet:
    """Arab hexes on the map's edge with an Israeli unit on the edge to either side (10.1.3)."""
    sets = state.geography.sets
    if (flankers := state.occupied(ISRAELI) & sets.rim).bit_count() < 2:
        return 0
    beset = sets.labels(state.occupied(ARAB) & sets.rim & state.controlled(ISRAELI))
    return sets.of(h for h in beset if (sets.spread(sets.bit[h]) & flankers).bit_count() > 1)


def _arab(state: SinaiState, home: str, by_ground: bool) -> HexSet:
    geography, costs, sets = state.geography, state.costs, state.geography.sets
    eased = state.special.arab_supply_eased
    ways = costs.clear_roads_and_tracks if eased else costs.clear_and_roads
    through, israel = _open(state, home), geography.countries[ISRAEL]
    sources = arab_sources(state, home) & through & sets.spread(sets.every, ways) & ~_flanked(state)
    linked = sets.flood(sources, through & ~israel, ways)
    if state.occupied(ARAB) & israel:
        linked |= sets.flood(linked, through, ways) & israel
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
    return state.geography.has_israeli_cities


def israelis_need_lines(state: SinaiState) -> bool:
    return state.board.turn > state.special.automatic_supply and has_israeli_cities(state)


def has_just_flown(state: SinaiState, unit: Piece) -> bool:
    flights = state.air.flights.get(unit.id)
    return bool(flights and state.israeli_movements - flights[-1] <= PHASES_AFTER_A_FLIGHT)


def _line_of(state: SinaiState, unit: Piece) -> tuple[str, bool]:
    """The country that a unit traces to, and whether by ground alone. Neither ever changes."""
    name = unit.counter.id
    if name not in state.supply_lines:
        state.supply_lines[name] = state.home(unit), profile(unit).nation == "Soviet"
    return state.supply_lines[name]


def _is_exempt(state: SinaiState, unit: Piece) -> bool:
    return unit.side == ISRAELI and (
        not israelis_need_lines(state)
        or has_just_flown(state, unit)
        or re.findall(r"\d+", unit.counter.designation) == [state.special.always_supplied]
    )


def in_supply(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit can trace a line, or needs none."""
    bit = state.geography.sets.bit[unit.hex]
    return _is_exempt(state, unit) or bool(bit & supplied_hexes(state, *_line_of(state, unit)))


def _armies(state: SinaiState, side: str) -> dict[tuple[str, bool], HexSet]:
    """The hexes of a side's units, by the line that they trace."""

    def find() -> dict[tuple[str, bool], HexSet]:
        groups, known = defaultdict(list), state.supply_lines
        for unit in state.on_map(side):
            groups[known.get(unit.counter.id) or _line_of(state, unit)].append(unit)
        return {line: state.geography.sets.held_by(units) for line, units in groups.items()}

    return state.cached(side, "armies", find)


def unsupplied(state: SinaiState) -> list[Piece]:
    """Return both sides' units that are out of supply."""

    def find() -> list[Piece]:
        beyond = 0
        for side in (ISRAELI, ARAB) if israelis_need_lines(state) else (ARAB,):
            for line, hexes in _armies(state, side).items():
                beyond |= hexes & ~supplied_hexes(state, *line)
        stacks = map(state.board.at, state.geography.sets.labels(beyond))
        return [unit for stack in stacks for unit in stack if not in_supply(state, unit)]

    return state.cached("both", "unsupplied", find)
