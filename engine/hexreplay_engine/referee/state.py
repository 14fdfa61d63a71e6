"""A game in progress as a title's rules see it: the board, plus what they must remember."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.score import Points, Standing
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Area
from hexreplay_engine.titledata.titles import GameSetup


class SupplyStatus(NamedTuple):
    """The hexes where a side can trace supply, and its units that cannot."""

    name: str
    """What the rulebook calls it, such as “supply”."""
    hexes: frozenset[Hex]
    cut_off: tuple[PieceId, ...]


class MapSign(NamedTuple):
    """Something that the rules put on the map, and that is no piece's place."""

    where: Hex | Hexside
    text: str = ""
    side: str = ""
    piece: PieceId = ""
    """A unit that is off the map, and for the moment over this spot."""


class GameState(ABC):
    """A game in progress: the board, plus what the rules remember. Each system subclasses it."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        self.setup = setup
        self.scenario = setup.scenario
        self.charts = setup.title.charts
        self.board = Board()
        self.unit: Callable[[PieceId], Piece] = self.board.pieces.__getitem__
        title = setup.title
        map_cache = title.map_cache if setup.map is title.map else None
        self.ground = MapState(setup.map, title.terrain, map_cache)
        self.by_the_map = (self.ground.basis,)
        """What a verdict rests on, if it could be otherwise on another map."""
        self.map_is_unsure = not self.ground.basis.provenance.trusted
        self.step = self.phase_began = 0
        self.combats: dict[int, Combat] = {}
        self.phase_combats: list[Combat] = []
        self.earned_points: list[Points] = []
        self.rollers: dict[int, str] = {}
        """By step, who rolled, where that may not be the side whose phase it is."""
        self.arrived: dict[PieceId, StepSource] = {}
        """When each unit came to where it is."""
        self.last_arrival = StepSource(0, ev.NOWHERE)
        self.numbered: dict[tuple[str, str], int] = {}
        """For each side and type, a number below which every unit's id is taken."""
        self.struck: dict[PieceId, Provenance] = {}
        """Units that something other than a combat result has destroyed, and that still stand."""
        sides = sorted(setup.title.sides, key=lambda side: side != self.scenario.first)
        self.sequence = list(vocabulary.sequence) or [
            *(("", phase) for phase in vocabulary.opening_phases),
            *((side, phase) for side in sides for phase in vocabulary.phases),
        ]
        self._shared_phase = vocabulary.shared_phase
        self.enemy: Callable[[str], str] = self._enemy

    # The sequence of play

    @property
    def movement_phases(self) -> tuple[str, ...]:
        """The movement phases that a side has in each turn."""
        return ("Movement",)

    @property
    def first_player(self) -> str:
        return self.scenario.first

    def ordinal(self, turn: int, side: str, phase: str) -> int:
        """How many phases come before this one."""
        return (turn - 1) * len(self.sequence) + self.sequence.index((side, phase))

    @property
    def now(self) -> int:
        """The ordinal of the current phase; -1 during the set-up."""
        board = self.board
        return self.ordinal(board.turn, board.side, board.phase) if board.turn else -1

    def phases_called(self, side: str, name: str) -> list[str]:
        """A side's phase of some name; or if it has none, those whose names end in it."""
        own = [phase for whose, phase in self.sequence if whose == side]
        return [name] if name in own else [each for each in own if each.endswith(f" {name}")]

    def moves_in(self, side: str) -> list[str]:
        """The phases of a turn in which a side's units move."""
        return [each for name in self.movement_phases for each in self.phases_called(side, name)]

    def name_of_phase(self, side: str, phase: str) -> str:
        return f"the {side} {phase} Phase" if side else f"the {phase} {self._shared_phase}"

    def next_turn_with(self, side: str, phase: str) -> int:
        turn = max(self.board.turn, 1)
        return turn if self.ordinal(turn, side, phase) >= self.now else turn + 1

    def phases_up_to(self, heading: ev.PhaseBegan) -> list[ev.PhaseBegan]:
        """The phases that a heading begins: those that it skips, then its own, unless under way."""
        now, target = self.now, self.ordinal(heading.turn, heading.side, heading.phase)
        if target == now:
            return []
        if now < 0 and (self.setup.custom or self.scenario.begins):
            return [heading]  # A custom position may be set at any moment of a game.
        # Nothing happens in skipped phases, so one turn of them tells as much as a hundred.
        size = len(self.sequence)
        skipped = [divmod(at, size) for at in range(now + 1, min(target, now + 1 + size))]
        stages = [(turn + 1, *self.order_of_play(turn + 1, heading)[at]) for turn, at in skipped]
        return [*[ev.PhaseBegan(*stage, source=heading.source) for stage in stages], heading]

    def order_of_play(self, turn: int, heading: ev.PhaseBegan) -> Sequence[tuple[str, str]]:
        """Each side and phase of a turn that is skipped through on the way to a heading."""
        return self.sequence

    # Following the game

    def apply(self, event: ev.Event) -> None:
        if type(event) is ev.Moved:
            mark = self.last_arrival = StepSource(self.step, event.source)
            for unit in event.pieces:
                self.arrived[unit] = mark
        elif type(event) is ev.Placed:
            event = replace(event, counter=self.setup.completed(event.counter))
            self.arrived[event.counter.id] = self.last_arrival = StepSource(self.step, event.source)
        elif type(event) is ev.PhaseBegan:
            for phase in self.phases_up_to(event):
                self._change_phase(phase)
        else:
            self._gather(event)
        self.remember(event)
        if type(event) is ev.Eliminated:
            self.struck.pop(event.piece, None)  # Only now: the rules ask why it was lost.
        self.board.apply(event)

    def _change_phase(self, phase: ev.PhaseBegan) -> None:
        self.board.apply(phase)
        self.phase_combats, self.phase_began = [], self.step

    def _gather(self, event: ev.Event) -> None:
        if event.combat is None:
            if isinstance(event, ev.TerrainStated):
                for where in event.where:
                    self.ground.state(where, event.terrain)
            elif isinstance(event, ev.PointsAwarded):
                reason = event.reason or "Awarded by the players"
                self.earned_points.append(Points(event.side, event.points, "", reason, self.step))
        elif type(event) is ev.CombatDeclared:
            self.combats[event.combat] = self.declared(event)
            self.phase_combats.append(self.combats[event.combat])
        elif not (combat := self.combats.get(event.combat)):
            return
        elif type(event) is ev.SupportGiven:
            combat.support.append(event)
            for unit in event.pieces:
                combat.start.setdefault(unit, self.unit(unit).hex)
        elif type(event) is ev.Rolled and event.purpose:
            combat.other_rolls.append(event)
        elif type(event) is ev.Rolled:
            combat.roll, combat.decided_at = event.total, self.step
        elif type(event) is ev.CombatResolved:
            combat.result, combat.decided_at = event.result, combat.decided_at or self.step
            what = "the result read from the table"
            combat.result_basis = (Basis(what, event.derived),) if event.derived else ()

    def declared(self, event: ev.CombatDeclared) -> Combat:
        """Build the combat that an event declares, without recording it."""
        if event.attackers:
            side = self.unit(event.attackers[0]).side
        elif event.defenders:
            side = self.enemy(self.unit(event.defenders[0]).side)
        else:
            side = self.board.side
        return Combat(
            event.combat or 0,
            event.kind,
            StepSource(self.step, event.source),
            side,
            event.attackers,
            event.defenders,
            event.table,
            {unit: self.unit(unit).hex for unit in event.attackers + event.defenders},
            event.odds,
            event.ground,
        )

    def keep_odds(self) -> None:  # noqa: B027
        """Write into each combat any odds that have been left until they are wanted."""

    def restaggered(self) -> Self:
        """The same game on the other stagger, for asking questions of. Apply nothing to it."""
        other = copy(self)
        other.ground = self.ground.restaggered()
        return other

    # Questions that rules and the log reader ask

    def name(self, piece: PieceId) -> str:
        return self.unit(piece).counter.name

    def units(self, pieces: Iterable[PieceId]) -> list[Piece]:
        return list(map(self.unit, pieces))

    def in_phase(self, side: str, phase: str) -> bool:
        return self.board.side == side and self.board.phase == phase

    def _enemy(self, side: str) -> str:
        sides = self.setup.title.sides
        return sides[sides[0] == side]

    def on_map(self, side: str) -> list[Piece]:
        return [unit for unit in self.board.on_map() if unit.side == side]

    def combat_of(self, event: ev.Event) -> Combat | None:
        return None if event.combat is None else self.combats.get(event.combat)

    def deciding(self, event: ev.Rolled | ev.CombatResolved) -> Combat | None:
        """The combat that an event decides: by its roll or, if it has none, by its result."""
        combat = self.combats.get(event.combat or 0)
        aside = type(event) is ev.Rolled and event.purpose
        return combat if combat and not (aside or combat.decided) else None

    def decided_combats(self) -> list[Combat]:
        """This phase's, in the order of their rolls, which need not be the order declared."""
        decided = (combat for combat in self.phase_combats if combat.decided)
        return sorted(decided, key=lambda combat: combat.decided_at)

    @property
    def phase_name(self) -> str:
        return self.name_of_phase(self.board.side, self.board.phase)

    def region(self, name: str) -> frozenset[Hex]:
        return self.ground.regions[name]

    def within(self, label: Hex, areas: Sequence[Area], regions: bool = True) -> bool:
        """Whether a hex is in any of the areas. With ``regions`` off, whether it is on some map."""
        for area in areas:
            if label in self.ground.hexes_in(area) and (
                not (area.region and regions) or label in self.region(area.region)
            ):
                return True
        return False

    def verdict_rule(self) -> str:
        return self.scenario.cites.get("victory", "")

    def conditions(self) -> dict[PieceId, str]:
        """A word for each unit that the rules hold to be in a special state."""
        return {}

    def tracks(self) -> dict[tuple[str, str], int | str]:
        """What the replay shows beside the score, by side and name."""
        return dict(self.board.tracks)

    def signs(self) -> tuple[MapSign, ...]:
        return ()

    def zone(self, side: str) -> frozenset[Hex]:
        """The hexes that a side controls."""
        return frozenset()

    def supply_status(self, side: str) -> SupplyStatus | None:
        """Where a side could draw supply as things stand; None if it needs none."""
        return None

    # What each system supplies

    @abstractmethod
    def remember(self, event: ev.Event) -> None:
        """Take note of an event, just before it reaches the board."""

    @abstractmethod
    def expected(self, unit: Piece, label: Hex) -> tuple[bool, bool]:
        """Whether a waiting unit is due by now, and whether this hex is a place for it."""

    @abstractmethod
    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        """What follows at once from a step. Each event is applied before the next is asked for."""

    @abstractmethod
    def forced(self, side: str | None) -> Iterator[ev.Event]:
        """The losses that this phase's results force on a side, or on both, and that remain."""

    @abstractmethod
    def pending(self) -> list[str]:
        """The choices that players have yet to make."""

    @abstractmethod
    def standing(self) -> Standing:
        """How the game would be judged if it ended now."""
