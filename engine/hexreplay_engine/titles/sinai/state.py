"""A game of Sinai in progress: what its rules remember, and the questions that they ask."""

from collections.abc import Collection
from functools import cache, cached_property

import msgspec

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.positions import EXERTS_ZONE, Role
from hexreplay_engine.mechanics.state import GROUND, MechanicsState
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.score import Points
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.sinai.costs import MovementClass, SinaiCosts
from hexreplay_engine.titles.sinai.geography import STRONGHOLDS, Geography, Stronghold
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    COMBAT,
    DESTROYED,
    EGYPT,
    ENTRUCKED,
    ISRAEL,
    ISRAELI,
    JORDAN,
    MOVEMENT,
    SECOND_MOVEMENT,
    SinaiSpecialRules,
)
from hexreplay_engine.titles.sinai.state_data import (
    AirForce,
    JordanState,
    SinaiMoveProgress,
    SinaiPhaseState,
    SinaiTurnState,
)
from hexreplay_engine.titles.sinai.units import FRONTS, is_sam, profile

TURNS_WITHOUT_A_STRIKE = 10


class SinaiState(MechanicsState):
    """A game of Sinai in progress."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.special = msgspec.convert(setup.scenario.special, SinaiSpecialRules)
        self.phase, self.turn, self.air = SinaiPhaseState(), SinaiTurnState(), AirForce()
        self.jordan = JordanState(at_war=self.special.jordan == "at war")
        self.homes: dict[PieceId, str] = {}
        self.starts: dict[PieceId, Hex] = {}
        self.asleep: set[PieceId] = set()
        """Units that have yet to be mobilized."""
        self.immobile: PieceId = ""
        self.supply_trail: list[Hex] | None = []
        """The supply unit's way so far; None once it has gone by a route that is not given."""
        self.last_in: dict[Hex, str] = {}
        self.raided: set[Hex] = set()
        """Every hex that an Arab unit has entered."""
        self.goals: dict[str, Points] = {}
        """The points that were earned for each Israeli goal that still stands."""
        self.sacked: set[Hex] = set()
        self.removed_at_the_end: frozenset[PieceId] | None = None
        """The units that were out of communication when the log began to remove them."""
        self.egyptian_losses = 0
        self.israeli_movements = 0
        self.phases_over_the_canal = self.supplied_phases_over_the_canal = 0
        self.reserve_called = self.ceasefire = False

    # The ground

    @cached_property
    def geography(self) -> Geography:
        return self.costs.geography

    @cached_property
    def costs(self) -> SinaiCosts:
        def build(ground: MapState) -> SinaiCosts:
            approaches = self.setup.map.landmark("approaches to the Canal")
            return SinaiCosts(Geography(ground, self.special, approaches), self.charts)

        return self.ground.compiled(repr(self.special), build)

    def invalidate(self) -> None:
        super().invalidate()
        self.strongholds = cache(self._strongholds)

    def stronghold(self, label: Hex) -> Stronghold | None:
        """One that is intact."""
        found = self.geography.strongholds.get(label)
        return None if (label, DESTROYED) in self.board.ground_markers else found

    def _strongholds(self, side: str, *kinds: str) -> HexSet:
        """The hexes of those that are intact: of some kinds, or of all."""
        ruins = [label for label, marker in self.board.ground_markers if marker == DESTROYED]
        sites = [self.geography.sites[kind, side] for kind in kinds or STRONGHOLDS]
        return sum(sites) & ~self.sets.of(ruins)

    @property
    def bridges_down(self) -> bool:
        return self.jordan.at_war and not self.special.bridges_stand

    # Units

    def terms(self, unit: Piece) -> Force | None:
        """Its force: for a unit that the log adds, one that the rulebook leaves open."""
        if listed := self.setup.roster.get(unit.id):
            return listed.force
        iraqi, waits = profile(unit).nation == "Iraqi", not self.starts.get(unit.id)
        group = "Iraqi" if iraqi else "" if waits else self.home(unit)
        forces = (f for f in self.scenario.wanting if iraqi or "Iraqi" not in f.groups)
        return next((force for force in forces if group in force.groups), None)

    def home(self, unit: Piece) -> str:
        """The country that it fights as."""
        if unit.side == ISRAELI:
            return ISRAEL
        if unit.id not in self.homes:
            listed, nation = self.setup.roster.get(unit.id), profile(unit).nation
            groups = [g for g in listed.force.groups if g in ARAB_COUNTRIES] if listed else []
            began = self.geography.country.get(self.starts.get(unit.id, ""))
            adopted = began == JORDAN or (nation == "Iraqi" and self.special.year < 1973)
            own = FRONTS.get(nation) or (began if began in ARAB_COUNTRIES else EGYPT)
            self.homes[unit.id] = groups[0] if groups else JORDAN if adopted else own
        return self.homes[unit.id]

    def due(self, unit: Piece) -> tuple[int, str] | None:
        """The turn and phase in which a reinforcement arrives."""
        force = self.terms(unit)
        if not force or not force.turn:
            return None
        turn, phase = force.turn, force.phase or MOVEMENT
        if self.special.early_arabs and profile(unit).nation in ("Egyptian", "Syrian", "Jordanian"):
            return (turn - 1, SECOND_MOVEMENT) if phase == MOVEMENT else (turn, MOVEMENT)
        return turn, phase

    def is_due(self, unit: Piece) -> bool:
        if (force := self.terms(unit)) and force.trigger:
            return self.reserve_called
        due = self.due(unit)
        return not due or self.ordinal(due[0], unit.side, due[1]) <= self.now

    def in_areas(self, label: Hex, force: Force) -> bool:
        """A region that the map does not give is no limit."""
        drawn = any(self.region(area.region) for area in force.areas if area.region)
        return not force.areas or self.within(label, force.areas, regions=drawn)

    def mover(self, unit: Piece, on_foot: bool = False) -> MovementClass:
        trucked = ENTRUCKED in unit.markers and not on_foot
        mechanized = trucked or (profile(unit).mechanized and not on_foot)
        return MovementClass(mechanized, unit.side == ISRAELI, trucked, self.bridges_down)

    def idle(self, unit: Piece) -> tuple[str, str] | None:
        """The rule by which a unit may neither move nor attack, and its reason."""
        home = self.home(unit)
        if unit.id in self.asleep:
            return "20.2", "it has not been mobilized"
        if home == JORDAN and self.jordan.stood_down:
            return self.jordan.stood_down, "Jordan's army has stood down"
        goal = {EGYPT: "A", JORDAN: "C"}.get(home, "")
        if goal in self.goals and self.board.turn > self.special.fight_on_until:
            return "21.3", f"{home} is out of the war, since Israel has achieved goal {goal}"
        return None

    @property
    def jordan_mobilized(self) -> bool:
        return all(self.is_due(unit) for unit in self.waiting(ARAB) if self.home(unit) == JORDAN)

    @property
    def jordan_may_fight(self) -> bool:
        willing = self.special.jordan == "willing" and self.jordan_mobilized
        return self.jordan.at_war or self.jordan.unrolled or willing

    def progress(self, unit: PieceId) -> SinaiMoveProgress:
        """How far a unit has got with this phase's move."""
        return self.phase.progress.get(unit) or SinaiMoveProgress()

    def supply_line(self, unit: Piece) -> tuple[str, bool]:
        """The country that a unit traces to, and whether by ground alone."""
        return self.home(unit), profile(unit).nation == "Soviet"

    def roles(self, unit: Piece) -> list[Role]:
        return [profile(unit).arm, self.supply_line(unit), *unit.markers, *super().roles(unit)]

    def sams(self) -> list[Hex]:
        return [unit.hex for unit in self.on_map(ARAB, "SAM")]

    def umbrella(self, label: Hex) -> int:
        """What the nearest SAM multiplies Arab defense by in a hex; 0 if none covers it."""
        nearest, multiples = self.ground.grid.nearest(label, self.sams()), self.special.umbrella
        return multiples[int(nearest)] if nearest < len(multiples) else 0

    def exerts_zone(self, unit: Piece) -> bool:
        stood_down = self.jordan.stood_down and self.home(unit) == JORDAN
        asleep = unit.id in self.asleep
        return not (ENTRUCKED in unit.markers or asleep or is_sam(unit) or stood_down)

    def zone_of(self, side: str, hexes: HexSet) -> HexSet:
        """What units in some hexes would control."""
        ways = self.geography.dry if self.jordan.at_war else self.geography.short_of_the_border
        walled = self.strongholds(self.enemy(side), "settlement", "city")
        return (zone := self.sets.spread(hexes, ways)) ^ (zone & walled)

    def trace_zone(self, side: str, vacated: HexSet = 0) -> HexSet:
        zone = self.zone_of(side, self.occupied(side, EXERTS_ZONE) ^ vacated)
        if line := self.strongholds(side, "Bar Lev hex"):
            ways = self.geography.short_of_the_canal
            zone |= self.cached(GROUND, "Bar Lev zone", lambda: self.sets.spread(line, ways))
        return zone

    def controlled_without(self, side: str, vacated: HexSet) -> HexSet:
        """What a side would control if it left some hexes."""
        vacated = vacated and vacated & self.occupied(side, EXERTS_ZONE)
        return self.trace_zone(side, vacated) if vacated else self.controlled(side)

    def vacated_by(self, gone: Collection[PieceId]) -> HexSet:
        """The hexes from which no zone would be exerted if some units were gone."""
        staying = (
            u for name in gone for u in self.friends_at(self.unit(name).hex, self.unit(name).side)
        )
        kept = self.sets.held_by(u for u in staying if u.id not in gone and self.exerts_zone(u))
        return self.sets.held_by(self.units(gone)) ^ kept

    # The sequence of play

    @property
    def movement_phases(self) -> tuple[str, ...]:
        return (MOVEMENT, SECOND_MOVEMENT) if self.special.second_movement else (MOVEMENT,)

    def has_phase(self, side: str, phase: str) -> bool:
        """Whether a Movement or Combat Phase is played this turn."""
        special, opening = self.special, self.special.opening if self.board.turn <= 1 else ""
        if phase == SECOND_MOVEMENT and not special.second_movement:
            return False
        if opening == "surprise":
            return (phase == COMBAT) == (side == ARAB)
        return not (opening == "short" and (side, phase) == (self.scenario.first, SECOND_MOVEMENT))

    def moving(self, side: str) -> bool:
        phase = self.board.phase
        playing = self.board.side == side and phase in (MOVEMENT, SECOND_MOVEMENT)
        return playing and self.has_phase(side, phase)

    @property
    def air_strikes(self) -> int:
        """The markers that are in the game this turn."""
        turn = self.board.turn
        lost = sum([turn <= each + TURNS_WITHOUT_A_STRIKE for each in self.air.lost.values()])
        return max(self.special.air_strikes - lost, 0) if turn >= self.special.air_from else 0
