"""The countries and strongholds of the map, in the year of a scenario."""

from collections import Counter as Tally
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, across, hex_sets, without
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    EGYPT,
    ISRAEL,
    ISRAELI,
    JORDAN,
    SYRIA,
    SinaiSpecialRules,
)

_COUNTRIES = {
    EGYPT: ("Egypt", "Sinai"),
    SYRIA: ("Syria", "Golan"),
    JORDAN: ("Trans-Jordan", "West Bank", "Old Jerusalem", "Amman"),
    ISRAEL: ("Israel",),
}
ARAB_PRIZES = {"Old Jerusalem": 15, "New Jerusalem": 15, "Haifa": 10, "Tel Aviv": 15, "Eilat": 10}
STRONGHOLDS = ("settlement", "city", "Bar Lev hex")
_CITIES = ("city", "Tel Aviv", "Haifa", "New Jerusalem", "Old Jerusalem", "Amman")


class Stronghold(NamedTuple):
    """A settlement, city or fortification that defends itself, and whose it is."""

    kind: str
    """A settlement, a city or a Bar Lev hex."""
    side: str


class Geography:
    """The map's countries, borders, Canal and strongholds, in a scenario's year."""

    def __init__(
        self, ground: MapState, special: SinaiSpecialRules, approaches: Sequence[Hex] = ()
    ) -> None:
        self.approaches = list(approaches)
        """The hexes of goal A in 1956."""
        self.ground = ground
        self.special = special
        self.sets = sets = hex_sets(ground.grid)
        self.country: dict[Hex, str] = {}
        for country, regions in (*_COUNTRIES.items(), (ISRAEL, special.occupied)):
            for region in regions:
                self.country |= dict.fromkeys(ground.regions[region], country)
        self.countries = {
            name: sets.of(label for label, own in self.country.items() if own == name)
            for name in _COUNTRIES
        }
        self.land = sets.every & ~sets.of(ground.having("sea"))

    @cached_property
    def dry(self) -> StepMasks:
        return without(self.sets.between(self.land, self.land), across(self.ground, "water"))

    @cached_property
    def short_of_the_border(self) -> StepMasks:
        border = self.sets.between(self.countries[ISRAEL], self.countries[JORDAN])
        return without(self.dry, border)

    @cached_property
    def short_of_the_canal(self) -> StepMasks:
        return without(self.dry, across(self.ground, "canal", "crossing"))

    @cached_property
    def banks(self) -> HexSet:
        return self.sets.of(self.ground.beside("canal") | self.ground.beside("crossing"))

    @cached_property
    def canal_steps(self) -> frozenset[tuple[Hex, ...]]:
        sides = self.ground.having("canal") | self.ground.having("crossing")
        return frozenset(tuple(side.split("/"))[::way] for side in sides for way in (1, -1))

    def is_border(self, label: Hex) -> bool:
        around = set(map(self.country.get, self.ground.grid.neighbours[label]))
        return bool(around - {None, self.country.get(label)})

    def east_bank(self, *kinds: str) -> list[Hex]:
        """The east end of each hexside. On a map with no countries, it has the higher number."""
        sinai = self.ground.regions["Sinai"]
        pairs = (side.split("/") for kind in kinds for side in self.ground.having(kind))
        return sorted({max(pair, key=lambda label: (label in sinai, label)) for pair in pairs})

    @cached_property
    def gates_of_amman(self) -> HexSet:
        return self.sets.spread(self.sets.of(self.ground.regions["Amman"]))

    @cached_property
    def scoring(self) -> frozenset[Hex]:
        """The hexes that can score for a unit that only passes through (21.1, 23.1, 25.9)."""
        places = (self.ground.regions[n] for n in ("Bar Lev", "Port Said", "Suez", *ARAB_PRIZES))
        passed = frozenset(self.sets.labels(self.banks | self.gates_of_amman))
        return passed.union(self.approaches, *places)

    @cached_property
    def strongholds(self) -> dict[Hex, Stronghold]:
        regions, special = self.ground.regions, self.special
        settled = regions["settlement"] | (
            regions["new settlement"] if special.year > 1967 else set()
        )
        found = {
            label: Stronghold("settlement", ISRAELI)
            for label in sorted(settled)
            if self.country.get(label) not in ARAB_COUNTRIES
        }
        for label in sorted(label for name in _CITIES for label in regions[name]):
            side = ARAB if self.country.get(label) in ARAB_COUNTRIES else ISRAELI
            found[label] = Stronghold("city", side)
        line = sorted(regions["Bar Lev"]) if special.bar_lev else ()
        return found | dict.fromkeys(line, Stronghold("Bar Lev hex", ISRAELI))

    @cached_property
    def sites(self) -> Tally[tuple[str, str]]:
        """The hexes of each side's strongholds of each kind."""
        found = Tally[tuple[str, str]]()
        for label, stronghold in self.strongholds.items():
            found[stronghold] |= self.sets.bit[label]
        return found

    @cached_property
    def has_israeli_cities(self) -> bool:
        return ("city", ISRAELI) in self.strongholds.values()

    @cached_property
    def home_edges(self) -> dict[str, HexSet]:
        """Where a map gives no country, Egypt has its west edge and the others its east."""
        grid, sets = self.ground.grid, self.sets

        def edge(country: str) -> HexSet:
            name = "west" if country == EGYPT else "east"
            return sets.of(label for label in sets.labels(sets.rim) if name in grid.edges(label))

        return {
            country: self.countries[country] & sets.rim & self.land or edge(country)
            for country in ARAB_COUNTRIES
        }
