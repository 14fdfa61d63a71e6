"""A title's data as a whole, and the part of it that one game is played with."""

import re
from collections import Counter as Tally
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Counter, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import Chart, Terrain
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.formations import Formations
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.scenarios import CUSTOM, Force, Scenario, ScenarioPart

OWN_PREFIX = "own-"


class CounterKind(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A kind of counter, listed under its factors or, if it is one of a kind, its designation.

    Where counters of several types have the same factors, the type comes first: ``mech 7-8``.
    """

    type: str
    provenance: Provenance
    """Of the type."""
    source: str = ""
    factors: str | None = None
    """For a counter that is listed under its designation. Empty while they are missing."""
    reduced: tuple[str, ...] = ()
    formation: str = ""
    values: dict[str, str] = {}
    """Whatever else is printed on it, under the names of the title's ``counter_values``."""

    def factors_under(self, key: str) -> str:
        return key.rpartition(" ")[2] if self.factors is None else self.factors


@dataclass(frozen=True)
class Title:
    """A published game's data: its sides, counters, charts, map and scenarios."""

    id: str
    name: str
    sides: tuple[str, ...]
    colours: dict[str, str]
    unit_types: dict[str, tuple[str, ...]]
    """Each type with the other words for it."""
    counters: dict[str, dict[str, CounterKind]]
    """By side, then by factors or designation."""
    charts: dict[str, Chart]
    terrain: dict[str, Terrain]
    map: Map
    scenarios: dict[str, Scenario]
    rule_numbers: tuple[str, ...]
    side_words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What else players call each side."""
    counter_values: dict[str, EntryFormat] = field(default_factory=dict)
    """What a counter may carry: ``factors``, ``reduced``, ``formation``, and the title's own."""
    terrain_chart: str = ""
    """The chart of terrain effects, where one cost and one shift for each kind are not enough."""
    phases: tuple[str, ...] = ()
    opening_phases: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    """These three are for a title with no rules. A rulebook has a vocabulary of its own."""
    parts: dict[str, ScenarioPart] = field(default_factory=dict)
    custom_options: dict[str, str] = field(default_factory=dict)
    """The options of a custom position, each with its part."""
    formations: dict[str, Formations] = field(default_factory=dict)
    """By side, for a title whose units have them."""
    shipped: "Title | None" = None
    """With a pack laid over it, the title as it was."""

    @property
    def own(self) -> bool:
        """Made by an archive's owner, and so with no rules."""
        return self.id.startswith(OWN_PREFIX)

    def scenario(self, scenario_id: str) -> Scenario:
        """Return a scenario. One that only an absent pack knows is played as a custom position."""
        if scenario_id in self.scenarios:
            return self.scenarios[scenario_id]
        name = scenario_id.replace("-", " ").capitalize()
        return Scenario(
            CUSTOM, name, self.sides[0], provenance=Provenance.SUPPLIED, options=self.custom_options
        )

    def counter(self, side: str, key: str, piece: PieceId) -> Counter | None:
        """The counter that is listed under some factors or a designation."""
        if not (kind := self.counters.get(side, {}).get(key)):
            return None
        return Counter(
            piece,
            side,
            kind.type,
            kind.factors_under(key),
            kind.reduced,
            "" if kind.factors is None else key,
            type_provenance=kind.provenance,
        )

    @cached_property
    def map_cache(self) -> dict[Any, Any]:
        """Where the rules keep what they have worked out from this title's map."""
        return {}

    def keyed_by_type(self, side: str) -> bool:
        """Whether factors alone do not tell a side's counters apart."""
        kinds = self.counters.get(side, {})
        return any(" " in key and kind.factors is None for key, kind in kinds.items())

    def factors(self, side: str) -> set[str]:
        """Return the factors of all a side's counters."""
        return {kind.factors_under(key) for key, kind in self.counters[side].items()}

    @property
    def shared_forces(self) -> set[str]:
        """The names of the forces that are in its parts, and so may be in several scenarios."""
        return {force.name for part in self.parts.values() for force in part.forces}

    def kind_of(self, counter: Counter) -> CounterKind | None:
        kinds = self.counters.get(counter.side, {})
        keys = (counter.designation, f"{counter.type} {counter.factors}", counter.factors)
        return next(filter(None, map(kinds.get, keys)), None)


class RosterEntry(NamedTuple):
    """A unit of a scenario's order of battle."""

    counter: Counter
    force: Force
    hex: Hex | None


def unit_id(side: str, unit_type: str, number: int) -> PieceId:
    return f"{side}-{unit_type or 'unit'}-{number}".lower().replace(" ", "-")


@lru_cache(maxsize=4096)
def name_words(designation: str) -> tuple[str, ...]:
    """Split a designation into words, so that ``Kahalani/A`` and ``kahalani a`` are the same."""
    return tuple(designation.lower().replace("/", " ").split())


def slug(words: str) -> str:
    """Return words in lower case, joined by hyphens."""
    return "-".join(re.findall(r"[^\W_]+", words.lower()))


@dataclass(frozen=True)
class GameSetup:
    """A title, with any pack laid over it, and the scenario and map of one game."""

    title: Title
    scenario: Scenario
    map: Map
    notices: tuple[str, ...] = ()
    """Where today's data does not fit the game, in words for its readers."""
    absent: frozenset[PieceId] = frozenset()
    """Units of today's order of battle that the game was not set up with."""

    @cached_property
    def custom(self) -> bool:
        """Whether it is played under none of the rulebook's scenarios."""
        printed = (self.title.shipped or self.title).scenarios
        return self.title.own or not (self.scenario.id in printed or self.scenario.based_on)

    @cached_property
    def roster(self) -> dict[PieceId, RosterEntry]:
        """The scenario's units by id, numbered by side and type in the order of its file."""
        roster = {}
        numbered: Tally[tuple[str, str]] = Tally()
        for force in self.scenario.forces:
            for key, given in force.units.items():
                if not (counter := self.title.counter(force.side, key, "")):
                    raise KeyError(f"{self.title.name} has no {force.side} counter {key}")
                # Ids are stored, so a pack that corrects a type must not change them.
                kind = ((self.title.shipped or self.title).kind_of(counter) or counter).type
                provenance = force.provenance or self.scenario.provenance
                for start in given.split() if isinstance(given, str) else [None] * given:
                    numbered[force.side, kind] += 1
                    piece = unit_id(force.side, kind, numbered[force.side, kind])
                    unit = replace(counter, id=piece, provenance=provenance)
                    roster[piece] = RosterEntry(unit, force, None if force.free else start)
        return {piece: unit for piece, unit in roster.items() if piece not in self.absent}

    @cached_property
    def designations(self) -> frozenset[tuple[str, ...]]:
        named = (listed.counter.designation for listed in self.roster.values())
        return frozenset(map(name_words, filter(None, named)))

    def lineage(self, counter: Counter) -> tuple[str, ...]:
        """The formations that a unit belongs to, from the highest down."""
        if not (tree := self.title.formations.get(counter.side)):
            return ()
        listed = self.roster.get(counter.id)
        force = listed.force.name if listed and listed.force.name in tree.names else ""
        formation = self.completed(counter).value("formation") or force
        return tree.lineage(formation, counter.designation)

    def provenance_of_factors(self, counter: Counter) -> Provenance | None:
        """Return how sure a counter's factors are; None if they are not known."""
        if not self.completed(counter).factors:
            return None
        listed = (self.title.shipped or self.title).kind_of(counter)
        if not (listed and listed.factors == ""):
            return counter.provenance
        invented = any(
            each.counter.provenance is Provenance.STAND_IN for each in self.roster.values()
        )
        return Provenance.STAND_IN if invented else Provenance.SUPPLIED

    def completed(self, counter: Counter) -> Counter:
        """A stored counter, with what was unknown or unsure when it was stored and is no longer."""
        known = self.title.counter(counter.side, counter.designation, counter.id)
        if not (known := known or self.title.counter(counter.side, counter.factors, counter.id)):
            return counter
        if known.type_provenance.trusted and not (counter.type and counter.type_provenance.trusted):
            counter = replace(counter, type=known.type, type_provenance=known.type_provenance)
        kind = self.title.kind_of(known) or CounterKind("", Provenance.SUPPLIED)
        values = {"formation": kind.formation, **kind.values, **dict(counter.values)}
        return replace(
            counter,
            factors=counter.factors or known.factors,
            reduced=counter.reduced or known.reduced,
            values=tuple((name, text) for name, text in values.items() if text),
        )
