"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.modern_battles.machine.attacks import AttackPlanner
from hexreplay_engine.titles.modern_battles.machine.moves import ModernBattlesMovePlanner
from hexreplay_engine.titles.modern_battles.machine.strategy import Strategy, TitleState


class ModernBattlesMachine(Strategy[TitleState]):
    """Plays both sides of a whole Modern Battles game."""

    def __init__(self, state: TitleState, writer: OrderWriter, dice: Random) -> None:
        super().__init__(state, writer, dice)
        self.marching = ModernBattlesMovePlanner(self)
        self.fighting = AttackPlanner(self)

    def play_game(self) -> None:
        self.marching.set_up()
        for turn in range(self.state.scenario.turns or 0):
            for side, phase in self.state.sequence:
                self._phase(turn + 1, side, phase)

    def _phase(self, turn: int, side: str, phase: str) -> None:
        if not side:
            if self.has_special_weapons(turn):
                self.begin(turn, side, phase)
                self.special_weapons()
        elif phase == "Movement":
            self.begin(turn, side, phase)
            self.move(side)
        else:
            table = self.phase_table(side)
            self.write(f"Turn {turn} {side} {phase}" + (table and f" ({table})"))
            self.fight(side)

    def has_special_weapons(self, turn: int) -> bool:
        return False

    def special_weapons(self) -> None:
        """Play the interphase that begins a turn."""

    def move(self, side: str) -> None:
        self.marching.phase(side)

    def fight(self, side: str) -> None:
        self.fighting.phase(side)
