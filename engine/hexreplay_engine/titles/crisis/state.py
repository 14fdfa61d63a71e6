"""A game of Crisis: Sinai 1973 in progress."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import OffMap, Piece, PieceId, Place
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.state import CachingGameState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import (
    tables,
    terms,
    units,
)
from hexreplay_engine.titles.crisis.calendar import Calendar
from hexreplay_engine.titles.crisis.costs import CrisisCosts
from hexreplay_engine.titles.crisis.state_data import (
    Action,
    CrisisCombatState,
    CrisisPhaseState,
    CrisisTurnState,
    CrisisWarState,
    DefenceTrack,
    Mission,
)
from hexreplay_engine.titles.crisis.terms import EGYPTIAN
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


class CrisisState(CachingGameState):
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
        self.shown_for: tuple[int, int] | None = None
        self.shown_cut_off: list[PieceId] = []
        self.presences: dict[tuple[PieceId, int, Place], tuple[tuple[Hex, ...], ...]] = {}
        """What each unit occupies and controls from each hex that it has stood in."""
        self.aircraft: dict[tuple[str, int], list[tuple[Piece, str]]] = {}
        """By side and turn, each air unit and its box, until one of them changes."""
        self._routine: list[ev.Event] = []
        self._profiles: dict[tuple[PieceId, int], CrisisUnitProfile] = {}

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

    def phases_up_to(self, heading: ev.PhaseBegan) -> list[ev.PhaseBegan]:
        """The Initiative Step only happens if the log names it."""
        target, size = self.ordinal(heading.turn, heading.side, heading.phase), len(self.sequence)
        if target == self.now:
            return []
        if self.now < 0 and (self.setup.custom or self.scenario.begins):
            return [heading]
        skipped = (divmod(at, size) for at in range(self.now + 1, min(target, self.now + 1 + size)))
        stages = (
            (turn + 1, *self.calendar.order(turn + 1, heading.side, heading.phase)[at])
            for turn, at in skipped
        )
        kept = (stage for stage in stages if stage[2] != terms.INITIATIVE)
        return [*(ev.PhaseBegan(*stage, source=heading.source) for stage in kept), heading]

    @property
    def half(self) -> int | None:
        return self.calendar.half(self.board.turn)

    @property
    def night(self) -> bool:
        """False if the date is not known."""
        return bool((self.half or 0) % 2)

    def scheduled(self, column: str) -> int | None:
        if column in self.stated:
            return self.stated[column]
        return tables.number(self.charts["Schedule"], self.calendar.row(self.board.turn), column)

    # Following the game

    def then(self, event: ev.Event) -> None:
        """Asks for an event that only carries out what has been done, such as a move to a box."""
        self._routine.append(replace(event, derived=Provenance.PRINTED))

    def send(self, pieces: Sequence[PieceId], box: str) -> None:
        if pieces:
            self.then(ev.Moved(tuple(pieces), (OffMap("waiting", box),), "send"))

    def is_routine(self, event: ev.Event) -> bool:
        """Any derived event but a loss is, whatever the rules of its day made of the game."""
        loss = isinstance(event, ev.Flipped | ev.Eliminated)
        return bool(event.derived) and (not loss or ev.unsourced(event) in self._routine)

    def restaggered(self) -> Self:
        other = super().restaggered()
        other.presences = {}
        return other

    def declared(self, event: ev.CombatDeclared) -> Combat:
        """A hex defends as a whole, whichever of its units the log names. An ambusher is alone."""
        combat = super().declared(event)
        for label in combat.targets if self.board.phase in terms.FIGHTING else ():
            for unit in self.friends_at(label, self.enemy(combat.side)):
                if unit.id not in combat.start:
                    combat.defenders += (unit.id,)
                    combat.start[unit.id] = label
        return combat

    # Questions

    @cached_property
    def costs(self) -> CrisisCosts:
        chart = self.charts["Terrain"]
        return self.ground.compiled("costs", lambda ground: CrisisCosts(ground, chart))

    def profile(self, unit: Piece) -> CrisisUnitProfile:
        key = (unit.counter.id, unit.face)
        if key not in self._profiles:
            self._profiles[key] = units.profile_of(unit, self.setup.title)
        return self._profiles[key]

    def open_attack(self) -> tuple[Combat, CrisisCombatState] | None:
        """Return the attack that has been declared and not yet decided."""
        combat = next((each for each in reversed(self.phase_combats) if not each.decided), None)
        return (combat, self.fights[combat.number]) if combat else None

    def has_headquarters(self, side: str) -> bool:
        """A log that never places any is not held to the rules of command."""

        def find() -> bool:
            return any(
                u.side == side and u.counter.type in terms.HQS and u.status != "waiting"
                for u in self.board.pieces.values()
            )

        return self.cached(side, "has headquarters", find)
