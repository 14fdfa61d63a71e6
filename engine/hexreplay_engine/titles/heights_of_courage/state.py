"""A game of Heights of Courage in progress: the series' rules, with this title's answers."""

from collections import Counter as Tally
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, across
from hexreplay_engine.mechanics.positions import EXERTS_ZONE, Role
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Area, Force
from hexreplay_engine.titledata.titles import GameSetup, name_words
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.costs import FORTIFICATION, HeightsCosts
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.costs import Multiplier, ScsCosts
from hexreplay_engine.titles.standard_combat.game import StandardCombatGame
from hexreplay_engine.titles.standard_combat.terms import SUPPLY
from hexreplay_engine.titles.standard_combat.units import ScsUnitProfile, arm, nation


@dataclass
class HeightsTurnState:
    """What the title's own rules remember of one turn."""

    tempo: dict[str, str] = field(default_factory=dict)
    """By side: as the log states it, or else as the side's actions have shown it."""
    stated: dict[tuple[str, str], int] = field(default_factory=dict)
    """The turn track's numbers that the log gives, by side and track."""
    spent: Tally[tuple[str, str]] = field(default_factory=Tally)
    """Air and replacement points, by side and track."""
    halftracks: list[tuple[PieceId, str]] = field(default_factory=list)
    """Each unit that has used them, with the phase."""
    flown: list[PieceId] = field(default_factory=list)
    arrivals: set[PieceId] = field(default_factory=set)
    """The units that entered the game for the first time."""
    zvika_rolls: Tally[str] = field(default_factory=Tally)
    """By the name of the phase."""
    cease_fire_rolled: bool = False


@dataclass
class HeightsWarState:
    """What the title's own rules remember from turn to turn."""

    fired: set[PieceId] = field(default_factory=set)
    commitment: str = ""
    """The cell of the Commitment Table, once it has been rolled for."""
    crossed: int = 0
    """The turn on which an Israeli unit first entered Syria."""
    holders: dict[Hex, str] = field(default_factory=dict)
    """The side that last had a unit in each star's hex that could trace supply."""
    high_water: int = 0
    cease_fire: int = 0
    """The turn at the end of which it came."""
    zvika_lost: bool = False


_HALF = Fraction(1, 2)
UNMEASURED = "a headquarters whose range is not known"

NEEDS_NO_LINE = "holds a star without supply"


class Allegiance(NamedTuple):
    """What decides which headquarters can supply a unit."""

    nation: str
    division: str
    """The Syrian division whose stripe it wears, if any."""
    headquarters: bool

    def serves(self, other: "Allegiance") -> bool:
        """Whether this headquarters can supply a unit. One of no known division serves any."""
        if other.nation == "Iraqi":
            return self.nation == "Iraqi"
        return not other.division or (
            self.nation == SYRIAN and self.division in (other.division, "")
        )


class TrackNumber(NamedTuple):
    """A figure from the turn track, with what it rests on."""

    value: int
    rests_on: tuple[Basis, ...] = ()


class HeightsState(StandardCombatGame):
    """A game of Heights of Courage in progress."""

    marches = ("move", "enter", terms.REBUILD, terms.HALFTRACK)
    closed_regions = ("Lebanon", "Jordan")

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.war = HeightsWarState()
        self.turn = HeightsTurnState()
        self._turns = {1: self.turn}
        self.rebuilt: list[Piece] = []

    # The turn

    def in_supply_phase(self, side: str) -> bool:
        board = self.board
        skipped = board.phase in terms.FAST_ONLY and self.turn.tempo.get(side) == terms.SLOW
        return board.side == side and board.phase.endswith(SUPPLY) and not skipped

    def on_the_track(self, side: str, track: str) -> TrackNumber | None:
        """This turn's number: as the log states it, or else from the Turn Record Track."""
        if (side, track) in self.turn.stated:
            return TrackNumber(self.turn.stated[side, track])
        chart = self.charts["Turns"]
        cell = chart.cell(self.board.turn, chart.columns.index(f"{side} {track}".strip()))
        if not (cell and cell.value.isdecimal()):
            return None
        return TrackNumber(int(cell.value), (Basis(f"the {chart.name}", cell.provenance),))

    # The ground

    def read_ground(self, ground: MapState, closed: frozenset[Hex]) -> ScsCosts:
        return HeightsCosts(ground, self.charts, closed, self.setup.map.landmark("Kuneitra"))

    def region(self, name: str) -> frozenset[Hex]:
        def golan(ground: MapState) -> frozenset[Hex]:
            west = self.sets.labels(self.home(ISRAELI) & ~self.costs.shut)
            return frozenset(west if ground.regions["Syria"] else ())

        return self.ground.compiled(name, golan) if name == "Golan" else self.ground.regions[name]

    def home(self, side: str) -> HexSet:
        """A side's own side of the ditch. A hex that the Purple Line runs through is on both."""
        syria = self.region_set("Syria")
        own = syria if side == SYRIAN and syria else self.sets.every ^ syria
        return own | self.region_set("Purple Line")

    def is_home(self, label: Hex, side: str) -> bool:
        return bool(self.home(side) & self.sets.bit[label])

    def entry_hexes(self, side: str) -> list[Hex]:
        return sorted(self.sets.labels(self.region_set(*terms.ENTRY_AREAS[side])))

    def rigid(self, side: str) -> HexSet:
        def trace() -> HexSet:
            units = self.occupied(side, EXERTS_ZONE)
            ditch = self.sets.spread(units, across(self.ground, "ditch")) if side == ISRAELI else 0
            forts = units & self.region_set(f"{side} flag")
            return ditch | self.sets.spread(forts, across(self.ground, FORTIFICATION))

        return self.cached(side, "rigid", trace)

    # Units

    def rides(self, unit: Piece) -> bool:
        return (unit.id, self.board.phase) in self.turn.halftracks and self.moving(unit.side)

    def allegiance(self, unit: Piece) -> Allegiance:
        def find() -> Allegiance:
            top = "".join(self.lineage(unit)[:1]) if nation(unit) == SYRIAN else ""
            return Allegiance(nation(unit), top * top.endswith(" Div"), terms.is_headquarters(unit))

        return self.cached(GROUND, unit.id, find)

    def roles(self, unit: Piece) -> list[Role]:
        unmeasured = terms.is_headquarters(unit) and self.profile(unit).range is None
        found: list[Role] = [arm(unit), self.allegiance(unit), *unit.markers]
        found += [UNMEASURED] * unmeasured
        if unit.side == SYRIAN and name_words(unit.counter.designation)[:2] == ("82", "para"):
            found.append(NEEDS_NO_LINE)
        return found + super().roles(unit)

    def mover(self, unit: Piece, how: str = "") -> ScsUnitProfile:
        known = self.profile(unit)
        if how != terms.HALFTRACK and not (self.turn.halftracks and self.rides(unit)):
            return known
        return known._replace(
            allowance=terms.HALFTRACK_ALLOWANCE, mech=True, exploits=True, moves_basis=()
        )

    def pace(self, unit: Piece) -> float:
        return 0.5 if self.is_unsupplied(unit) else 1

    def scales(self, unit: Piece) -> list[Multiplier]:
        found = [Multiplier("out of supply", _HALF)] if self.is_unsupplied(unit) else []
        in_the_city = unit.hex in self.setup.map.landmark("Kuneitra")
        return [*found, Multiplier("Kuneitra", _HALF)] if in_the_city else found

    def holds_fast(self, unit: Piece) -> bool:
        return terms.is_strongpoint(unit)

    def escapes(self, unit: Piece) -> bool:
        return terms.is_headquarters(unit)

    # Reinforcements

    def due(self, unit: Piece) -> int:
        force, war = self.terms(unit), self.war
        if not force or force.trigger != terms.COMMITMENT:
            return super().due(unit)
        in_part = war.commitment.endswith("restricted") and "vanguard" in force.groups
        if in_part or war.commitment == "all":
            return terms.COMMITMENT_TURN
        return min(force.turn, war.crossed + force.delay) if war.crossed else force.turn

    def areas(self, force: Force) -> tuple[Area, ...]:
        hexes = self.setup.map.landmark("Nafakh") if "diverted from Nafakh" in force.groups else ()
        diverted = any(self.friends_at(label, SYRIAN) for label in hexes)
        return (*force.areas, Area(region="Area B")) if diverted else force.areas
