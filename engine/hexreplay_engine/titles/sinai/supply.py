"""Who is in supply: 10.1, 17.3, 23.1 and 24.6."""

import re
from collections.abc import Hashable, Iterator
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


class SupplyLine:
    """One kind of line: what it may cross on this ground, and how far it reaches as units stand."""

    def __init__(self, state: SinaiState, home: str, by_ground: bool) -> None:
        self._state, self._home, costs = state, home, state.costs
        self._side = side = ISRAELI if home == ISRAEL else ARAB
        self._by_ground = by_ground or side in state.special.supply_by_ground
        self._land = state.geography.land & ~closed_to(state, home)
        self._israel = state.geography.countries[ISRAEL]
        eased = side == ARAB and state.special.arab_supply_eased
        self._ways = costs.lines("clear", "road", *["track"] * eased)
        if side == ISRAELI:
            self._sources = state.strongholds(ISRAELI, "city")
        else:
            self._sources = arab_sources(state, home) & state.sets.spread(self._land, self._ways)
        self._inputs, self._reached, self._further = (-1, 0, 0), 0, iter(list[HexSet]())

    def through(self, barred: HexSet) -> HexSet:
        """Return the hexes that the enemy leaves open."""
        return self._land ^ (self._land & barred)

    def linked(self, through: HexSet, sources: HexSet) -> HexSet:
        """Return the hexes that clear ground and roads join to a source."""
        return self._state.line(self._home, sources & through, through, self._ways)

    def cut_off(self, hexes: HexSet) -> HexSet:
        """Return those of some hexes that have no line."""
        inputs = self._state.known[BOTH].get(self._side) or _obstacles(self._state, self._side)
        if inputs != self._inputs:
            self._inputs, self._reached, self._further = inputs, 0, self._rings(*inputs)
        while (left := hexes ^ (hexes & self._reached)) and (
            ring := next(self._further, None)
        ) is not None:
            self._reached |= ring
        return left

    def _rings(self, barred: HexSet, flanked: HexSet, extension: HexSet) -> Iterator[HexSet]:
        """The hexes that are linked to a source, then those at each distance from them."""
        through, sources = self.through(barred), self._sources ^ (self._sources & flanked)
        state, israel, israeli = self._state, self._israel, self._side == ISRAELI
        linked = self.linked(through if israeli else through & ~israel, sources)
        if israeli and not self._by_ground:
            roads = state.line(
                "roads", sources & through, through & israel, state.costs.lines("road")
            )
            linked = roads | extension & linked
        elif extension and not israeli:
            linked |= (
                state.line((self._home, ISRAEL), sources & through, through, self._ways) & israel
            )
        yield linked
        if self._by_ground or israeli:
            mover = MovementClass(True, israeli, bridges_down=state.bridges_down, tracing=True)
            rings = state.sets.rings(linked, through, state.costs.ways(mover))
            yield from islice(rings, 1, LINE_POINTS + 1)


def _line(state: SinaiState, kind: tuple[str, bool]) -> SupplyLine:
    known: dict[Hashable, SupplyLine] = state.known[GROUND]
    return known.get(kind) or known.setdefault(kind, SupplyLine(state, *kind))


def _obstacles(state: SinaiState, side: str) -> tuple[HexSet, HexSet, HexSet]:
    """Return all that a side's lines depend on, besides the ground.

    That is the hexes that the enemy bars; the Arabs' edge hexes with an Israeli unit on the edge to
    either side (10.1.3); and the Israelis' supply unit, or whether any Arabs are in Israel.
    """
    sets, own, flanked = state.sets, state.occupied(side), 0
    if side == ISRAELI:
        extension, own = (
            state.occupied(side, "supply"),
            own | state.strongholds(side, "Bar Lev hex"),
        )
    else:
        extension = bool(own & state.geography.countries[ISRAEL])
        if (flankers := state.occupied(ISRAELI) & sets.rim).bit_count() > 1:
            beset = sets.labels(own & sets.rim & state.controlled(ISRAELI))
            flanked = sets.of(h for h in beset if (sets.disc(h, 1) & flankers).bit_count() > 1)
    found = state.known[BOTH][side] = (state.barred(side, own), flanked, extension)
    return found


def depot_sites(state: SinaiState) -> HexSet:
    """Return the hexes where the supply unit would be a source. Without cities, any open one."""
    line, cities = _line(state, (ISRAEL, False)), state.strongholds(ISRAELI, "city")
    through = line.through(_obstacles(state, ISRAELI)[0])
    return line.linked(through, cities) if state.geography.has_israeli_cities else through


def arab_sources(state: SinaiState, home: str) -> HexSet:
    found = 0
    for country in ARAB_COUNTRIES if state.special.cooperation else (home,):
        found |= state.geography.home_edges[country]
    return found


def supplied_hexes(state: SinaiState, home: str) -> HexSet:
    """Where a unit of a country could trace a line from."""
    return state.sets.every ^ _line(state, (home, False)).cut_off(state.sets.every)


def israelis_need_lines(state: SinaiState) -> bool:
    return state.board.turn > state.special.automatic_supply and state.geography.has_israeli_cities


def has_just_flown(state: SinaiState, unit: Piece) -> bool:
    flights = state.air.flights.get(unit.id)
    return bool(flights and state.israeli_movements - flights[-1] <= PHASES_AFTER_A_FLIGHT)


def _is_exempt(state: SinaiState, unit: Piece) -> bool:
    always = state.special.always_supplied
    named = always and re.findall(r"\d+", unit.counter.designation) == [always]
    return bool(named) or has_just_flown(state, unit)


def _cut_off(state: SinaiState, side: str, kind: tuple[str, bool], hexes: HexSet) -> list[Piece]:
    """Those of the units in some hexes that trace one kind of line, and cannot."""
    if not (hexes := _line(state, kind).cut_off(hexes)):
        return []

    def find() -> list[Piece]:
        roles = state.positions(side).roles
        units = [u for u in state.units_in(hexes, side) if kind in roles[u.id]]
        return [unit for unit in units if not _is_exempt(state, unit)] if side == ISRAELI else units

    return state.cached(side, (kind, hexes, state.israeli_movements), find)


def unsupplied(state: SinaiState) -> list[Piece]:
    """Return both sides' units that are out of supply."""
    found: list[Piece] | None = state.known[BOTH].get("unsupplied")
    if found is None:
        found, armies = [], state.positions(ARAB).hexes
        for kind in filter(armies.get, _ARAB_LINES):
            found += _cut_off(state, ARAB, kind, armies[kind])
        if israelis_need_lines(state):
            found += _cut_off(state, ISRAELI, (ISRAEL, False), state.occupied(ISRAELI))
        state.known[BOTH]["unsupplied"] = found
    return found


def in_supply(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit can trace a line, or needs none."""
    return unit not in unsupplied(state)
