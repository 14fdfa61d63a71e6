"""What Chinese Farm adds to the state of a Modern Battles game."""

import msgspec

from hexreplay_engine.mechanics.positions import Role
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Area, Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.chinese_farm.canal import Canal
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI, ChineseFarmSpecialRules
from hexreplay_engine.titles.modern_battles.factors import read_factors
from hexreplay_engine.titles.modern_battles.game import ModernBattlesGame

ISMAILIA_ALARM = 4
SAM = "SAM"


class ChineseFarmState(ModernBattlesGame):
    """A game of Chinese Farm in progress."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.special = msgspec.convert(setup.scenario.special, ChineseFarmSpecialRules)
        self.canal = Canal(self.special)
        self.ismailia_threatened: int | None = None
        self.suppressed_until: dict[PieceId, int] = {}
        self.suppression_air: dict[int, int] = {}
        """By turn, the ground support points spent on SAMs."""
        self.active_turns: dict[str, list[int]] = {ISRAELI: [], EGYPTIAN: []}
        self.last_mobile_turn = dict.fromkeys(self.active_turns, 0)
        self.maybe_overrun: set[PieceId] = set()
        """SAMs that a move of this phase, given only by its ends, could have passed through."""
        self.replacements: dict[PieceId, int] = {}
        """Each replacement Engineer, and the turn on which it may enter."""

    def is_sam(self, unit: Piece) -> bool:
        return read_factors(unit.counter.factors).sam

    def suppressed(self, unit: PieceId) -> bool:
        return self.suppressed_until.get(unit, -1) >= self.board.turn

    def fights_on_active(self, combat: Combat) -> bool:
        return (combat.table or self.phase.table) == "Active" and not self.only_support(combat)

    def conditions(self) -> dict[PieceId, str]:
        turn, words = self.board.turn, {}
        for unit, until in self.suppressed_until.items():
            if until >= turn and self.unit(unit).hex:
                words[unit] = "suppressed"
        for unit, engineer in self.canal.engineers.items():
            if not self.unit(unit).hex:
                continue
            if 0 < turn <= engineer.disrupted_until:
                words[unit] = "disrupted"
            elif not self.canal.hindrance(self, self.unit(unit)):
                words[unit] = "bridging"
        return words

    def roles(self, unit: Piece) -> list[Role]:
        return [SAM if self.is_sam(unit) else unit.type, *super().roles(unit)]

    def exerts_zone(self, unit: Piece) -> bool:
        return not self.is_sam(unit)

    # A SAM is no part of the ground war: it holds no hex, fights no one, and cannot step aside.
    holds_ground = must_attack = displaceable = exerts_zone

    def bridged(self, side: str) -> frozenset[str]:
        return self.canal.bridges(self) if side == ISRAELI else frozenset()

    def barriers(self) -> frozenset[Hex]:
        return self.ground.compiled("canal", lambda map_: map_.barriers() | map_.beside("canal"))

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        fault = super().barrier(unit, here, there, how)
        if fault or here not in self.ground.beside("canal"):
            return fault
        return self.canal.barrier(self, unit, here, there, how)

    def due(self, force: Force) -> int | None:
        if force.trigger == "ismailia":
            return self.ismailia_threatened
        if force.trigger == "engineer" and self.canal.first_emplaced is not None:
            return min(force.turn, self.canal.first_emplaced + force.delay)
        return force.turn

    def terms(self, unit: Piece) -> Force | None:
        if unit.id not in self.replacements:
            return super().terms(unit)
        (label,) = self.setup.map.landmark("Engineer entry")
        turn = self.replacements[unit.id]
        return Force(ISRAELI, "11.27", {}, turn, (Area(hexes=label),), f"at {label}")

    def tables(self, side: str) -> tuple[str, ...]:
        return ("Mobile",) if self.special.active_turns.get(side) == 0 else super().tables(side)

    def compute_odds(self, combat: Combat) -> CombatOdds:
        if combat.kind != "suppress":
            return super().compute_odds(combat)
        points = combat.points("air")
        column = self.charts["Suppression"].column_for(points) if points else None
        return CombatOdds(points, None, ("Suppression",), column)

    def air_points(self, side: str) -> int | None:
        points = super().air_points(side)
        return max(0, points - self._flown_at_sams()) if points and side == ISRAELI else points

    def _flown_at_sams(self) -> int:
        """The points that suppression took in this turn's earlier phases."""
        now = sum(each.points("air") for each in self.phase_combats if each.kind == "suppress")
        return self.suppression_air.get(self.board.turn, 0) - now

    def air_rule(self, combat: Combat, spent: int) -> str:
        if combat.kind == "suppress":
            return "14.13"
        return "14.14" if spent <= (super().air_points(ISRAELI) or 0) else ""

    def verdict_rule(self) -> str:
        return "17.4"
