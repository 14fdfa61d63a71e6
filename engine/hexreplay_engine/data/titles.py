"""A title's data as a whole, and the part of it that one game is played with."""

from collections import Counter as Tally
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from hexreplay_engine.data.charts import Chart, Terrain
from hexreplay_engine.data.maps import Map
from hexreplay_engine.data.scenarios import CUSTOM, Force, Scenario
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Counter, PieceId
from hexreplay_engine.provenance import Provenance


class CounterKind(Struct, frozen=True, forbid_unknown_fields=True):
    type: str
    provenance: Provenance
    """Of the type. The factors stand in the orders of battle."""
    source: str = ""


@dataclass(frozen=True)
class Title:
    id: str
    name: str
    sides: tuple[str, ...]
    colours: dict[str, str]
    unit_types: dict[str, tuple[str, ...]]
    """Each type with the other words for it."""
    counters: dict[str, dict[str, CounterKind]]
    """By side, then by factors."""
    charts: dict[str, Chart]
    terrain: dict[str, Terrain]
    map: Map
    scenarios: dict[str, Scenario]
    rule_numbers: tuple[str, ...]
    side_words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What else players call each side."""

    def scenario(self, scenario_id: str) -> Scenario:
        if scenario_id == CUSTOM:
            return Scenario(CUSTOM, "Custom", self.sides[0], provenance=Provenance.SUPPLIED)
        return self.scenarios[scenario_id]


class Listed(NamedTuple):
    """A unit of a scenario's order of battle."""

    counter: Counter
    force: Force
    hex: Hex | None


def unit_id(side: str, unit_type: str, number: int) -> PieceId:
    return f"{side}-{unit_type or 'unit'}-{number}".lower().replace(" ", "-")


@dataclass(frozen=True)
class Setting:
    """A title, with any pack laid over it, and the scenario and map of one game."""

    title: Title
    scenario: Scenario
    map: Map

    @property
    def custom(self) -> bool:
        return self.scenario.id == CUSTOM

    @cached_property
    def roster(self) -> dict[PieceId, Listed]:
        """Units are numbered by side and type, in the order of the scenario's file."""
        roster = {}
        numbered: Tally[tuple[str, str]] = Tally()
        for force in self.scenario.forces:
            for factors, given in force.units.items():
                kind = self.title.counters[force.side][factors]
                for start in given.split() if isinstance(given, str) else [None] * given:
                    numbered[force.side, kind.type] += 1
                    counter = Counter(
                        unit_id(force.side, kind.type, numbered[force.side, kind.type]),
                        force.side,
                        kind.type,
                        factors,
                        provenance=self.scenario.provenance,
                        type_provenance=kind.provenance,
                    )
                    roster[counter.id] = Listed(counter, force, start)
        return roster
