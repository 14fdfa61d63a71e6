"""What the machine wants, and how it takes a whole game. A title supplies its own aims."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from hexreplay_engine.bots.player import MachinePlayer
from hexreplay_engine.mechanics.paths import reach
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

TitleState = TypeVar("TitleState", bound=ModernBattlesState)


class Strategy(MachinePlayer[TitleState], ABC):
    """The machine's aims and preferences, which each title overrides."""

    def __init__(self, state: TitleState, writer: OrderWriter, dice: Random) -> None:
        super().__init__(state, writer, dice)
        self._fields: dict[object, dict[Hex, float]] = {}

    def distances(self, unit: Piece) -> dict[Hex, float]:
        """Movement points from each hex to the unit's nearest objective, enemies aside."""
        state, goals = self.state, tuple(self.objectives(unit))
        key = (goals, state.special_costs(unit), self.mobility(unit))
        if key not in self._fields:
            costs = ModernBattlesCosts(state, unit)

            def steps(there: Hex) -> list[tuple[Hex, float]]:
                return [
                    (here, costs.step(here, there).points)
                    for here in state.ground.open_from(there)
                    if not state.barrier(unit, here, there, "move")
                ]

            self._fields[key] = reach(dict.fromkeys(goals, 0), steps).costs
        return self._fields[key]

    def remoteness(self, unit: Piece, label: Hex) -> float:
        distance = self.distances(unit).get(label, math.inf)
        if distance == math.inf:
            return 100 + self.state.ground.grid.nearest(label, self.objectives(unit))
        return distance

    @abstractmethod
    def objectives(self, unit: Piece) -> Sequence[Hex]: ...

    def posts(self, unit: Piece) -> Sequence[Hex]:
        """Where a unit would like to be set up."""
        return self.objectives(unit)

    def mobility(self, unit: Piece) -> object:
        """Equal for units that the same barriers stop."""
        return None

    def may_move(self, unit: Piece) -> bool:
        return True

    def fights(self, unit: Piece) -> bool:
        """Whether the unit goes looking for attacks."""
        return self.state.must_attack(unit) and not self.state.factors(unit).artillery

    def avoids(self, unit: Piece, label: Hex) -> bool:
        return False

    def exits(self, unit: Piece) -> Sequence[Hex]:
        """The hexes from which the unit would now leave the map."""
        return ()

    def may_barrage(self, target: Piece) -> bool:
        return True

    def phase_table(self, side: str) -> str:
        return ""

    def attack_table(self, combat: Combat) -> str:
        return ""

    def more_parts(self, combat: Combat) -> list[str]:
        """Anything that the title adds to an attack's line."""
        return []
