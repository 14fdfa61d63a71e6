"""Who is in supply: 10.1, 17.3, 23.1 and 24.6."""

import re
from collections.abc import Iterator
from itertools import islice

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import BOTH, GROUND
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai.borders import closed_to
from hexreplay_engine.titles.sinai.costs import MovementClass
from hexreplay_engine.titles.sinai.special import ARAB, ARAB_COUNTRIES, ISRAEL, ISRAELI
from hexreplay_engine.titles.sinai.state import SinaiState

LINE_POINTS = 8
PHASES_AFTER_A_FLIGHT = 2
_ARAB_LINES = [(home, by_ground) for home in ARAB_COUNTRIES for by_ground in (False, True)]


def _open(state: SinaiState, home: str) -> HexSet:
    side, enemy = (ISRAELI, ARAB) if home == ISRAEL else (ARAB, ISRAELI)
    known = state.known[BOTH]
    if side not in known:
        friendly = state.occupied(side) | state.strongholds(side, "Bar Lev hex")
        blocked = state.occupied(enemy) | (state.controlled(enemy) & ~friendly)
        known[side] = state.geography.land & ~blocked
    unblocked: HexSet = known[side]
    return unblocked & ~closed_to(state, home)


def depot_sites(state: SinaiState) -> HexSet:
    """Return the hexes where the supply unit would be a source. Without cities, any open one."""
    through = _open(state, ISRAEL)
    return _israeli(state, through, True) if state.geography.has_israeli_cities else through


def _israeli(state: SinaiState, through: HexSet, by_ground: bool) -> HexSet:
    cities = state.strongholds(ISRAELI, "city") & through
    linked = state.line(ISRAEL, cities, through, state.costs.clear_and_roads)
    if by_ground:
        return linked
    at_home = through & state.geography.countries[ISRAEL]
    roads = state.line("roads", cities, at_home, state.costs.roads)
    return roads | state.occupied(ISRAELI, "supply") & linked


def arab_sources(state: SinaiState, home: str) -> HexSet:
    found = 0
    for country in ARAB_COUNTRIES if state.special.cooperation else (home,):
        found |= state.geography.home_edges[country]
    return found


def _flanked(state: SinaiState) -> HexSet:
    """Arab hexes on the map's edge with an Israeli unit on the edge to either side (10.1.3)."""
    sets = state.sets
    if (flankers := state.occupied(ISRAELI) & sets.rim).bit_count() < 2:
        return 0
    beset = sets.labels(state.occupied(ARAB) & sets.rim & state.controlled(ISRAELI))
    return sets.of(h for h in beset if (sets.spread(sets.bit[h]) & flankers).bit_count() > 1)


def _arab(state: SinaiState, through: HexSet, home: str) -> HexSet:
    costs, israel = state.costs, state.geography.countries[ISRAEL]
    ways = (
        costs.clear_roads_and_tracks if state.special.arab_supply_eased else costs.clear_and_roads
    )
    if (edges := state.known[GROUND].get(("sources", home))) is None:
        edges = arab_sources(state, home) & state.sets.spread(state.sets.every, ways)
        state.known[GROUND]["sources", home] = edges
    sources = edges & through & ~_flanked(state)
    linked = state.line(home, sources, through & ~israel, ways)
    if state.occupied(ARAB) & israel:
        linked |= state.line((home, ISRAEL), sources, through, ways) & israel
    return linked


def _rings(state: SinaiState, home: str, by_ground: bool) -> Iterator[HexSet]:
    """The hexes that are linked to a source, then those at each distance that a line may run."""
    by_ground |= (ISRAELI if home == ISRAEL else ARAB) in state.special.supply_by_ground
    through = _open(state, home)
    linked = _israeli(state, through, by_ground) if home == ISRAEL else _arab(state, through, home)
    yield linked
    if by_ground or home == ISRAEL:
        mover = MovementClass(True, home == ISRAEL, bridges_down=state.bridges_down, tracing=True)
        rings = state.sets.rings(linked, through, state.costs.ways(mover))
        yield from islice(rings, 1, LINE_POINTS + 1)


def supplied_hexes(state: SinaiState, home: str) -> HexSet:
    """Where a unit of a country could trace a line from."""
    return state.cached(BOTH, ("supply", home), lambda: sum(_rings(state, home, False)))


def israelis_need_lines(state: SinaiState) -> bool:
    return state.board.turn > state.special.automatic_supply and state.geography.has_israeli_cities


def has_just_flown(state: SinaiState, unit: Piece) -> bool:
    flights = state.air.flights.get(unit.id)
    return bool(flights and state.israeli_movements - flights[-1] <= PHASES_AFTER_A_FLIGHT)


def _is_exempt(state: SinaiState, unit: Piece) -> bool:
    return unit.side == ISRAELI and (
        has_just_flown(state, unit)
        or re.findall(r"\d+", unit.counter.designation) == [state.special.always_supplied]
    )


def _cut_off(state: SinaiState, side: str, line: tuple[str, bool], hexes: HexSet) -> list[Piece]:
    """Those of the units in some hexes that trace one kind of line, and cannot."""
    for ring in _rings(state, *line):
        if not (hexes := hexes & ~ring):
            return []
    units = (u for label in state.sets.labels(hexes) for u in state.friends_at(label, side))
    return [u for u in units if state.supply_line(u) == line and not _is_exempt(state, u)]


def unsupplied(state: SinaiState) -> list[Piece]:
    """Return both sides' units that are out of supply."""
    found: list[Piece] | None = state.known[BOTH].get("unsupplied")
    if found is None:
        found, armies = [], state.positions(ARAB).hexes
        for line in _ARAB_LINES:
            if armies[line]:
                found += _cut_off(state, ARAB, line, armies[line])
        if israelis_need_lines(state):
            found += _cut_off(state, ISRAELI, (ISRAEL, False), state.occupied(ISRAELI))
        state.known[BOTH]["unsupplied"] = found
    return found


def in_supply(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit can trace a line, or needs none."""
    return unit not in unsupplied(state)
