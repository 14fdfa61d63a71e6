"""A game of Crisis: Sinai 1973 in progress."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
from msgspec.structs import replace

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.positions import EXERTS_ZONE
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import tables, terms, units
from hexreplay_engine.titles.crisis.calendar import Calendar, half_day_of
from hexreplay_engine.titles.crisis.costs import CrisisCosts
from hexreplay_engine.titles.crisis.state_data import (
    Action,
    CrisisCombatState,
    CrisisMoveProgress,
    CrisisPhaseState,
    CrisisTurnState,
    CrisisWarState,
    DefenceTrack,
    Mission,
    PendingLoss,
)
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, SIDES
from hexreplay_engine.titles.crisis.units import CrisisUnitProfile


class CrisisSpecialRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A Crisis scenario's special rules."""

    campaign: bool = False
    variable: bool = False
    sudden_death: bool = False
    opening: bool = False
    """It begins with the war, so the Canal is its front line."""
    front: str = ""
    """The region that lies west of its front line."""
    garrisons: int | None = None


class CrisisState(MechanicsState):
    """A game of Crisis: Sinai 1973 in progress."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.special = msgspec.convert(setup.scenario.special, CrisisSpecialRules)
        self.calendar = Calendar.of(setup)
        self.sequence = self.calendar.order(1)
        self.phase, self.turn, self.war = CrisisPhaseState(), CrisisTurnState(), CrisisWarState()
        self.fights: dict[int, CrisisCombatState] = {}
        self.defences: dict[str, DefenceTrack] = {}
        self.action: Action | None = None
        self.mission: Mission | None = None
        self.stated: dict[str, int] = {}
        """Figures of this turn's space on the schedule that the log has given."""
        self.mark = StepSource(0, ev.NOWHERE)
        self.aircraft: dict[str, dict[PieceId, str]] = {side: {} for side in SIDES}
        """By side, each air unit's box."""
        self._routine: list[ev.Event] = []

    # The sequence of play

    @property
    def movement_phases(self) -> tuple[str, ...]:
        return terms.MOVING

    @property
    def first_player(self) -> str:
        return self.calendar.first_in(self.board.turn) or EGYPTIAN

    def name_of_phase(self, side: str, phase: str) -> str:
        return super().name_of_phase(side, phase) if phase else "the set-up"

    def ordinal(self, turn: int, side: str, phase: str) -> int:
        order = self.calendar.order(turn, side, phase)
        return (turn - 1) * len(order) + order.index((side, phase))

    def order_of_play(self, turn: int, heading: ev.PhaseBegan) -> Sequence[tuple[str, str]]:
        return self.calendar.order(turn, heading.side, heading.phase)

    def phases_up_to(self, heading: ev.PhaseBegan) -> list[ev.PhaseBegan]:
        """The Initiative Step only happens if the log names it."""
        phases = super().phases_up_to(heading)
        return [each for each in phases if each.phase != terms.INITIATIVE or each is heading]

    @property
    def half(self) -> int | None:
        return self.calendar.half(self.board.turn)

    @property
    def night(self) -> bool:
        """False if the date is not known."""
        return bool((self.half or 0) % 2)

    def is_before(self, day: int) -> bool:
        """Whether the date is known to be earlier than a day of October."""
        return self.half is not None and self.half < half_day_of(day)

    def scheduled(self, column: str) -> int | None:
        if column in self.stated:
            return self.stated[column]
        return tables.number(self.charts["Schedule"], self.calendar.row(self.board.turn), column)

    # Following the game

    def then(self, event: ev.Event) -> None:
        """Asks for an event that only carries out what has been done, such as a move to a box."""
        self._routine.append(replace(event, derived=Provenance.PRINTED))

    def send(self, units: Sequence[Piece], box: str) -> None:
        if units:
            self.then(ev.Moved(tuple(unit.id for unit in units), (terms.box(box),), "send"))

    def owe(
        self,
        rule: str,
        cause: str,
        units: list[PieceId],
        steps: int | None,
        at: StepSource | None = None,
    ) -> PendingLoss:
        """Record a loss that has yet to be taken."""
        self.phase.pending_losses.append(PendingLoss(rule, cause, at or self.mark, units, steps))
        return self.phase.pending_losses[-1]

    def is_routine(self, event: ev.Event) -> bool:
        """Any derived event but a loss is, whatever the rules of its day made of the game."""
        loss = isinstance(event, ev.Flipped | ev.Eliminated)
        return bool(event.derived) and (not loss or ev.unsourced(event) in self._routine)

    def defended_whole(self, combat: Combat) -> Sequence[Hex]:
        """An ambusher is alone."""
        return combat.targets if self.board.phase in terms.FIGHTING else ()

    def fixes_odds(self, combat: Combat, event: ev.Event) -> bool:
        """The odds go on changing with snafus, aircraft and antitank fire, until the roll."""
        return combat.decided or type(event) in (ev.CombatDeclared, ev.PhaseBegan)

    # Questions

    @cached_property
    def costs(self) -> CrisisCosts:
        chart = self.charts["Terrain"]
        return self.ground.compiled("costs", lambda ground: CrisisCosts(ground, chart))

    def profile(self, unit: Piece) -> CrisisUnitProfile:
        known: CrisisUnitProfile | None = self.profiles.get((unit.id, unit.face))
        if known is None:
            known = self.profiles[unit.id, unit.face] = units.profile_of(unit, self.setup.title)
        return known

    def steps(self, *units: Piece) -> int:
        """Count the steps that some units have left: one for a unit whose steps are not known."""
        return sum([self.profile(unit).steps or 1 for unit in units])

    def progress(self, unit: PieceId) -> CrisisMoveProgress:
        """A unit's move so far in this phase, with no allowance if it has yet to begin."""
        return self.phase.progress.get(unit) or CrisisMoveProgress()

    def exerts_zone(self, unit: Piece) -> bool:
        return not (unit.type in ("commander", "garrison") or self.profile(unit).slippery)

    def holds_ground(self, unit: Piece) -> bool:
        return (profile := self.profile(unit)).armed and not profile.slippery

    def zone_reaches(self, unit: Piece, label: Hex) -> bool:
        return self.costs.zone_reaches(unit.hex, label, unit.type in terms.TANKS)

    def trace_zone(self, side: str) -> HexSet:
        hexes, ways = self.positions(side).hexes, self.costs.zone_ways
        zone = self.sets.spread(hexes[EXERTS_ZONE], ways[False])
        return zone | self.sets.spread(hexes[terms.TANK_ZONE], ways[True])

    def spans(self, side: str) -> list[Hexside]:
        """Return where a side's bridges are."""
        return [where for where, bridge in self.war.bridges.items() if bridge.side == side]

    def open_attack(self) -> tuple[Combat, CrisisCombatState] | None:
        """Return the attack that has been declared and not yet decided."""
        for combat in reversed(self.phase_combats):
            if not combat.decided:
                return combat, self.fights[combat.number]
        return None

    def has_headquarters(self, side: str) -> bool:
        """A log that never places any is not held to the rules of command."""
        return bool(self.occupied(side, terms.HQS)) or any(
            unit.side == side and unit.type in terms.HQS and unit.status != "waiting"
            for unit in self.board.pieces.values()
        )
