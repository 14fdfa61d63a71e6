"""What the machine wants, and how it takes a whole game. A title supplies its own aims."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Generic, TypeVar

from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.modern_battles.costs import Tariff
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.paths import reach
from hexreplay_engine.rules.rulebook import Pen

TitlePlay = TypeVar("TitlePlay", bound=ModernBattles)


class Plan(ABC, Generic[TitlePlay]):
    def __init__(self, play: TitlePlay, pen: Pen, dice: Random) -> None:
        self.play = play
        self.pen = pen
        self.dice = dice
        self._fields: dict[object, dict[Hex, float]] = {}

    def roll(self) -> int:
        return self.dice.randint(1, 6)

    def called(self, *units: Piece) -> str:
        """Units by their hexes, with an id where a hex is shared."""
        alone = (len(self.play.board.at(unit.place)) == 1 for unit in units)
        return ", ".join(
            unit.hex if single else f"{unit.id} {unit.hex}"
            for unit, single in zip(units, alone, strict=True)
        )

    def distances(self, unit: Piece) -> dict[Hex, float]:
        """Movement points from each hex to the unit's nearest objective, enemies aside."""
        play, goals = self.play, tuple(self.objectives(unit))
        key = (goals, play.special_costs(unit), self.mobility(unit))
        if key not in self._fields:
            tariff = Tariff(play, unit)

            def steps(there: Hex) -> list[tuple[Hex, float]]:
                return [
                    (here, tariff.step(here, there).points)
                    for here in play.ground.open_from(there)
                    if not play.barrier(unit, here, there, "move")
                ]

            self._fields[key] = reach(dict.fromkeys(goals, 0), steps).costs
        return self._fields[key]

    def remoteness(self, unit: Piece, label: Hex) -> float:
        distance = self.distances(unit).get(label, math.inf)
        if distance == math.inf:
            return 100 + self.play.ground.grid.nearest(label, self.objectives(unit))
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
        return self.play.must_attack(unit) and not self.play.factors(unit).artillery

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
