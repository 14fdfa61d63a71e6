"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.rules.modern_battles.machine.fighting import Fighting
from hexreplay_engine.rules.modern_battles.machine.marching import Marching
from hexreplay_engine.rules.modern_battles.machine.plan import Plan, TitlePlay
from hexreplay_engine.rules.rulebook import Pen


class Machine(Plan[TitlePlay]):
    def __init__(self, play: TitlePlay, pen: Pen, dice: Random) -> None:
        super().__init__(play, pen, dice)
        self.marching = Marching(self)
        self.fighting = Fighting(self)

    def play_game(self) -> None:
        self.marching.set_up()
        for turn in range(1, (self.play.scenario.turns or 0) + 1):
            for side, phase in self.play.sequence:
                if not side:
                    if self.has_special_weapons(turn):
                        self.pen.write(f"Turn {turn} {phase}")
                        self.special_weapons()
                elif phase == "Movement":
                    self.pen.write(f"Turn {turn} {side} {phase}")
                    self.move(side)
                else:
                    table = self.phase_table(side)
                    self.pen.write(f"Turn {turn} {side} {phase}" + (table and f" ({table})"))
                    self.fight(side)
        self.pen.write(f"Result: {self.play.standing().verdict}")

    def has_special_weapons(self, turn: int) -> bool:
        return False

    def special_weapons(self) -> None:
        """Play the interphase that begins a turn."""

    def move(self, side: str) -> None:
        self.marching.phase(side)

    def fight(self, side: str) -> None:
        self.fighting.phase(side)
