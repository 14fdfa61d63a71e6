"""The machine at Mukden: a drive south, a siege, or a guerrilla war, as the scenario asks."""

from collections.abc import Sequence

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.modern_battles.machine.game import ModernBattlesMachine
from hexreplay_engine.titles.mukden.nuclear import endangered
from hexreplay_engine.titles.mukden.regions import with_neighbours
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET, is_a
from hexreplay_engine.titles.mukden.state import MukdenState

# Hexes of the schematic map.
SCREEN = ("1208", "1709", "2008", "1309", "0810", "1612", "1313", "1915")
BRIDGES = ("1518", "0819", "1517", "0820")
SECOND_LINE = ("1226", "0726", "2127", "1227")
SUPPLY_ROAD = ("0815", "0819", "0822", "0724", "0727", "0730", "0911", "1108")
DROP_ZONES = ("1620", "0821", "1321", "1723")
NUCLEAR_TURNS = (2, 3)


class MukdenMachine(ModernBattlesMachine[MukdenState]):
    """The machine player's aims at Mukden."""

    def _landmark(self, name: str) -> list[Hex]:
        return self.state.setup.map.landmark(name)

    def objectives(self, unit: Piece) -> Sequence[Hex]:
        state, special, number = self.state, self.state.special, int(unit.counter.number)
        if special.raids:
            name = "guerrilla headquarters" if unit.side == SOVIET else "airfields"
            left = [label for label in self._landmark(name) if label not in state.scored]
            if unit.side == CHINESE and number % 2:
                return sorted(state.ground.beside("bridge")) or self._landmark(name)
            return left if left and number % 3 else ("2415", "2213", "2025", "2304")
        if special.garrison_at_most is not None:
            return sorted(state.region("Mukden")) if unit.side == CHINESE else ("1414", "1514")
        if unit.side == SOVIET:
            if is_a(unit, "mech"):
                return [SUPPLY_ROAD[number % len(SUPPLY_ROAD)]]
            return BRIDGES if is_a(unit, "paratroop") else ("0833", "0730")
        if is_a(unit, "militia"):
            return SCREEN
        return BRIDGES if state.board.turn < 6 or number % 2 else SECOND_LINE

    def posts(self, unit: Piece) -> Sequence[Hex]:
        if self.state.special.raids:
            hills = self._landmark("guerrilla headquarters")
            return hills if unit.side == CHINESE else (*self._landmark("airfields"), "2117", "2008")
        if unit.side == SOVIET:
            return ("1204", "1904", "2304")
        return ("1617",) if is_a(unit, "gunboat") else SCREEN

    def may_move(self, unit: Piece) -> bool:
        state = self.state
        landed = unit.id in state.airdrop.landed(state)
        return not (landed or state.stunned(unit.id) or is_a(unit, "gunboat"))

    def exits(self, unit: Piece) -> Sequence[Hex]:
        state = self.state
        needed = state.special.breakthrough
        if not needed or unit.side != SOVIET or not is_a(unit, "armor"):
            return ()
        gone = sum(each.status == "exited" for each in state.board.pieces.values())
        return ("0833",) if gone < needed.exited + len(state.detonations) else ()

    def attack_table(self, combat: Combat) -> str:
        chart = self.state.charts["Active"]
        strong = (self.state.compute_odds(combat).column or 0) >= chart.columns.index("+6,8")
        return "Active" if strong else "Mobile"

    def move(self, side: str) -> None:
        state = self.state
        if side == SOVIET and state.board.turn == 1:
            self._drop()
        super().move(side)
        if side == CHINESE and not state.special.raids:
            for unit in state.on_map(CHINESE):
                outnumbered = len(state.controllers(unit.hex, CHINESE)) > 1
                if is_a(unit, "militia") and outnumbered:
                    self.write(f"guerrilla {self.by_hexes(unit)}")

    def _drop(self) -> None:
        state = self.state
        for unit in state.waiting(SOVIET):
            crowded = with_neighbours(state.ground, (each.hex for each in state.on_map(CHINESE)))
            zones = [h for h in DROP_ZONES if h not in crowded and not state.board.at(h)]
            if is_a(unit, "paratroop") and zones:
                label, roll = self.dice.choice(zones), self.roll()
                scatters = roll <= (2 if "clear" in state.ground.terrain(label) else 5)
                scatter = f"; scatter {self.roll()}" if scatters else ""
                self.write(f"drop {unit.counter.factors} {label}; roll {roll}{scatter}")
                self.writer.settle()

    def fight(self, side: str) -> None:
        super().fight(side)
        state = self.state
        for bridge in sorted(state.ground.having("bridge")) if state.special.demolition else ():
            holders = {unit.side for label in bridge.split("/") for unit in state.board.at(label)}
            if side == CHINESE and holders == {CHINESE}:
                self.write(f"demolish {bridge}")

    def has_special_weapons(self, turn: int) -> bool:
        return self.state.special.nuclear and turn in NUCLEAR_TURNS

    def special_weapons(self) -> None:
        state = self.state
        chinese = sorted(unit.hex for unit in state.on_map(CHINESE))
        if state.board.turn == NUCLEAR_TURNS[0] and chinese:
            grid = state.ground.grid
            crowd = {label: sum(grid.distance(label, h) <= 1 for h in chinese) for label in chinese}
            target = max(chinese, key=lambda label: (self.gap(label, CHINESE) > 2, crowd[label]))
            self.write(f"plot 20kt {target}")
            return
        for plot in state.plots:
            if not plot.used and not endangered(state, plot.size, plot.target, state.board):
                self.write(f"detonate {plot.size} {plot.target}")
                for unit in sorted(state.detonations[-1].reached(state)):
                    if state.unit(unit).hex:
                        self.fighting.fight(self.fighting.declare([], [unit], "blast"))
