"""What the rules remember of paratroop drops, and where each unit comes down."""

from collections.abc import Iterator
from dataclasses import dataclass

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, Provenance, weakest
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.map_state import CLEAR, MapState
from hexreplay_engine.referee.state import GameState

DIE = range(1, 7)
NORTH_AND_SOUTH = (1, 4)


@dataclass
class Landing:
    """One paratroop unit's drop, with its scatter rolls."""

    unit: PieceId
    target: Hex
    mark: StepSource
    turn: int
    on_clear: bool
    roll: int | None = None
    direction: int | None = None
    scattered: bool = False
    """The unit has been moved in its direction."""
    fought: bool = False

    @property
    def scatters(self) -> bool:
        return self.roll is not None and self.roll <= (2 if self.on_clear else 5)

    @property
    def on_target(self) -> bool:
        return self.roll is not None and not self.scatters and self.direction is None

    def drift(self, ground: MapState) -> list[Hex | None]:
        """The hex that it scatters to, if a direction is known; None is off the map."""
        around = ground.grid.around(self.target)
        return [label for at, label in zip(DIE, around, strict=True) if at == self.direction]

    def rests_on(self, ground: MapState) -> tuple[Basis, ...]:
        return () if self.direction in NORTH_AND_SOUTH else (ground.stagger,)


class Airdrop:
    """Tracks a game's paratroop drops."""

    def __init__(self) -> None:
        self.landings: list[Landing] = []

    def this_turn(self, state: GameState) -> list[Landing]:
        return [each for each in self.landings if each.turn == state.board.turn]

    def landed(self, state: GameState) -> set[PieceId]:
        return {each.unit for each in self.this_turn(state)}

    def awaiting(self, state: GameState, roll: ev.Rolled) -> Landing | None:
        """A roll on a drop's own line is that drop's. Loose ones go to the landings in order."""
        undirected = [each for each in self.this_turn(state) if each.direction is None]
        undirected = [each for each in undirected if each.mark.step == state.step] or undirected
        if roll.purpose == "scatter":
            scattering = (each for each in undirected if each.scatters)
            return next(scattering, undirected[-1] if undirected else None)
        if roll.purpose or roll.combat is not None:
            return None
        return next((each for each in undirected if each.roll is None), None)

    def note(self, state: GameState, event: ev.Event) -> None:
        match event:
            case ev.Moved(how="drop"):
                target, mark = str(event.path[0]), StepSource(state.step, event.source)
                clear = state.ground.terrain(target) == CLEAR
                self.landings.append(
                    Landing(event.pieces[0], target, mark, state.board.turn, clear)
                )
            case ev.Moved(how="scatter"):
                for each in self.landings:
                    each.scattered |= each.unit in event.pieces
            case ev.Rolled() if landing := self.awaiting(state, event):
                if event.purpose:
                    landing.direction = event.total
                else:
                    landing.roll = event.total
            case ev.CombatDeclared():
                for each in self.landings:
                    each.fought |= each.unit in event.attackers

    def scatter(self, state: GameState) -> Iterator[ev.Moved]:
        """The moves that the directions rolled so far call for."""
        for landing in self.this_turn(state):
            for label in landing.drift(state.ground):
                if label and not landing.scattered and state.unit(landing.unit).hex:
                    derived = weakest(landing.rests_on(state.ground))
                    yield ev.Moved((landing.unit,), (label,), "scatter", derived=derived)

    def casualties(self, state: GameState) -> Iterator[tuple[PieceId, Provenance]]:
        """The units that scattering has destroyed, and that still stand."""
        ground = state.ground
        for landing in self.this_turn(state):
            unit, bases = state.unit(landing.unit), landing.rests_on(ground)
            drift = landing.drift(ground)
            if unit.hex and drift == [None]:
                # The rulebook is silent here; 13.13 treats a unit forced off the map so.
                yield unit.id, Provenance.INFERRED
            elif landing.scattered and drift == [unit.hex]:
                if "grove" in ground.terrain(unit.hex):
                    yield unit.id, weakest((*bases, ground.basis))
                elif self._overstacked(state, unit):
                    yield unit.id, weakest(bases)

    def _overstacked(self, state: GameState, unit: Piece) -> bool:
        """A comrade still in the air may yet drift off. Of two that drift, the later is lost."""
        landings = {each.unit: each for each in self.this_turn(state)}
        stack = state.board.at(unit.hex)
        return any(
            not (landing := landings.get(other.id))
            or landing.on_target
            or (landing.scattered and at < stack.index(unit))
            for at, other in enumerate(stack)
            if other.side == unit.side and other.id != unit.id
        )
