"""The machine at Chinese Farm: the Israelis bridge the Canal and cross; the Egyptians close in."""

from collections.abc import Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.chinese_farm.canal import is_engineer
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.chinese_farm.state import SAM, ChineseFarmState
from hexreplay_engine.titles.chinese_farm.victory import sam_cell
from hexreplay_engine.titles.modern_battles.machine.game import ModernBattlesMachine
from hexreplay_engine.titles.modern_battles.support import range_to

# Hexes of the schematic map.
CROSSING = ("1114", "1113", "1012")
CORRIDOR = ("1312", "1411", "1610", "1810", "1513")
BRIDGEHEAD = ("0713", "0716", "0818", "0513")
EGYPTIAN_LINE = ("1803", "1805", "1807", "1809", "1811", "1713", "1606", "1511")
WEST_BANK_POSTS = ("0404", "0512", "0708", "0316", "0811", "0820", "0925")
ISRAELI_START = ("2209", "2211", "2306", "2313", "2217")
WAY_OUT = ("0119", "0120", "0121")
ACTIVE_TURNS = range(4, 7)


class ChineseFarmMachine(ModernBattlesMachine[ChineseFarmState]):
    """The machine player's aims at Chinese Farm."""

    def objectives(self, unit: Piece) -> Sequence[Hex]:
        state, number = self.state, int(unit.counter.number)
        if unit.side == EGYPTIAN:
            if state.is_sam(unit):
                return WEST_BANK_POSTS
            west = unit.hex in state.region("west bank") and number % 2
            return BRIDGEHEAD if west else (*CROSSING, *CORRIDOR)
        if is_engineer(unit):
            return CROSSING
        if state.canal.first_emplaced is None or state.factors(unit).artillery or number % 3 == 0:
            return (CORRIDOR[number % len(CORRIDOR)], CROSSING[0])[: 1 + number % 2]
        return WAY_OUT if self.exits(unit) else BRIDGEHEAD

    def posts(self, unit: Piece) -> Sequence[Hex]:
        if unit.side == ISRAELI:
            return ISRAELI_START
        force = self.state.setup.roster[unit.id].force
        if force.areas[0].region == "west bank":
            return WEST_BANK_POSTS
        return ("1306", "1309") if self.state.factors(unit).artillery else EGYPTIAN_LINE

    def mobility(self, unit: Piece) -> object:
        state = self.state
        crossing = state.board.turn >= state.special.egyptians_cross_from
        return unit.side, unit.type, state.bridged(unit.side), crossing

    def fights(self, unit: Piece) -> bool:
        return super().fights(unit) and not is_engineer(unit)

    def may_move(self, unit: Piece) -> bool:
        engineer = self.state.canal.engineers.get(unit.id)
        return not self.state.suppressed(unit.id) and not (engineer and engineer.committed)

    def avoids(self, unit: Piece, label: Hex) -> bool:
        return is_engineer(unit) and label in self.state.ground.beside("canal") - {*CROSSING}

    def exits(self, unit: Piece) -> Sequence[Hex]:
        state = self.state
        late = state.board.turn > (state.scenario.turns or 0) - 3
        scores = unit.side == ISRAELI and state.special.points.exit_west
        return WAY_OUT if late and scores and unit.hex in state.region("west bank") else ()

    def may_barrage(self, target: Piece) -> bool:
        return target.side == EGYPTIAN or target.hex in self.state.zone(EGYPTIAN)

    def phase_table(self, side: str) -> str:
        allowed = self.state.special.active_turns.get(side)
        bold = self.state.board.turn in ACTIVE_TURNS and allowed != 0
        return "Active" if bold else "Mobile"

    def _ready_sams(self) -> list[Piece]:
        state = self.state
        ready = (unit for unit in state.on_map(EGYPTIAN, SAM) if not state.suppressed(unit.id))
        return sorted(ready, key=lambda unit: (-state.factors(unit).attack, unit.id))

    def more_parts(self, combat: Combat) -> list[str]:
        state = self.state
        air = combat.points("air" if combat.side == ISRAELI else "FPF air")
        fired = {unit for other in state.phase_combats for unit in other.units("SAM")}
        sams = [
            unit
            for unit in self._ready_sams()
            if unit.id not in fired and range_to(state, unit, combat) <= state.factors(unit).range
        ][:2]
        if not air or not sam_cell(state, sum(state.factors(unit).attack for unit in sams), air):
            return []
        return [f"SAM {self.by_hexes(*sams)}", f"SAM roll {self.roll()}"]

    def has_special_weapons(self, turn: int) -> bool:
        return bool(self.state.scenario.air) and turn % 2 == 0

    def special_weapons(self) -> None:
        for sam in self._ready_sams()[:1]:
            combat = self.fighting.declare([], [sam.id], "suppress")
            combat.support.append(ev.SupportGiven("air", points=3))
            self.fighting.fight(combat)
