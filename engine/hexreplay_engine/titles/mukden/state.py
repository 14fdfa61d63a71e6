"""What Mukden adds to the state of a Modern Battles game."""

from collections import Counter as Tally
from typing import Self

import msgspec

from hexreplay_engine.mechanics.hexsets import passable
from hexreplay_engine.mechanics.positions import Role
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, weakest
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.factors import LOSS, Factors
from hexreplay_engine.titles.modern_battles.game import ModernBattlesGame
from hexreplay_engine.titles.mukden.airdrop import Airdrop
from hexreplay_engine.titles.mukden.nuclear_state import NuclearState
from hexreplay_engine.titles.mukden.special import (
    CHINESE,
    GUERRILLA,
    SOVIET,
    MukdenSpecialRules,
    can_turn_guerrilla,
    is_a,
    is_airborne,
    is_guerrilla,
    type_basis,
)
from hexreplay_engine.titles.mukden.supply import Supply

GUERRILLA_FACTORS = Factors(attack=0, defense=2, movement=0)
DELAY = 2
ON_FOOT = 4
FOOT_COSTS = (
    ("woods", 1),
    ("rough", 1),
    ("grove", 1),
    ("road", 1),
    ("river", 2),
    ("major river", 2),
)
SOVIET_UNSUPPLIED_ALLOWANCE = 6
CHINESE_HEAVY = ("artillery", "anti-tank", "armor", "cavalry")


def _needs_no_supply(unit: Piece) -> bool:
    return is_guerrilla(unit) or is_a(unit, "gunboat") or is_airborne(unit)


class MukdenState(ModernBattlesGame):
    """A game of Mukden in progress."""

    one_table_a_phase = False

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.special = msgspec.convert(setup.scenario.special, MukdenSpecialRules)
        self.airdrop = Airdrop()
        self.arsenal = NuclearState()
        self.landings = self.airdrop.landings
        self.plots = self.arsenal.plots
        self.detonations = self.arsenal.detonations
        self.scored: set[Hex] = set()
        """Airfields, headquarters and bridges that have been scored."""
        self.exits: list[Hex] = []
        """Where each Soviet unit that counts for a breakthrough has left the map."""
        self.final_garrison: int | None = None
        self._phase_supply: dict[str, Supply] = {}

    def restaggered(self) -> Self:
        other = super().restaggered()
        opening = other.on_board(self.phase.opening)
        other._phase_supply = {side: opening.supply(side) for side in self._phase_supply}
        return other

    def stunned(self, unit: PieceId) -> bool:
        return unit in self.arsenal.stunned_on

    def conditions(self) -> dict[PieceId, str]:
        return {unit: "stunned" for unit in self.arsenal.stunned_on if self.unit(unit).hex}

    # Supply

    def supply(self, side: str) -> Supply:
        """Where a side can draw supply, as the enemy stands now."""
        enemy = self.enemy(side)

        def open_hexes() -> Supply:
            delayed = self.sets.spread(self.occupied(enemy, GUERRILLA))
            return Supply(self, side, self.sets.every ^ (self.barred(side) | delayed))

        return self.cached(enemy, "supply", open_hexes)

    def supplied(self, unit: Piece) -> bool:
        return _needs_no_supply(unit) or self._has_supply_line(unit)

    def supply_status(self, side: str) -> SupplyStatus:
        supply = self.supply(side)
        needy = (unit for unit in self.on_map(side) if not _needs_no_supply(unit))
        cut_off = (unit for unit in needy if not self.sets.bit[unit.hex] & supply.reached)
        return self.supply_shown("supply", supply.open_hexes, cut_off)

    def _has_supply_line(self, unit: Piece) -> bool:
        """As the phase began. Reinforcements arrive in supply."""
        before = self.phase.opening.pieces.get(unit.id)
        supply = self._phase_supply.get(unit.side) or self.supply(unit.side)
        return not (before and before.hex) or bool(self.sets.bit[before.hex] & supply.reached)

    # Units and movement

    def factors(self, unit: Piece) -> Factors:
        return GUERRILLA_FACTORS if unit.markers and is_guerrilla(unit) else super().factors(unit)

    def exerts_zone(self, unit: Piece) -> bool:
        return not is_guerrilla(unit) and not self.stunned(unit.id)

    def roles(self, unit: Piece) -> list[Role]:
        return [GUERRILLA if is_guerrilla(unit) else unit.type, *super().roles(unit)]

    def surrounded(self, unit: Piece) -> bool:
        around = self.sets.spread(self.sets.bit[unit.hex], passable(self.ground))
        return not around & ~self.barred(CHINESE)

    def allowance(self, unit: Piece) -> tuple[int, str]:
        points = self.factors(unit).movement
        if unit.side == SOVIET and not self.supplied(unit):
            return min(points, SOVIET_UNSUPPLIED_ALLOWANCE), "16.23"
        if unit.side == CHINESE and is_a(unit, *CHINESE_HEAVY) and not self.supplied(unit):
            return points // 2, "16.33"
        return points, ""

    def allowance_basis(self, unit: Piece) -> tuple[Basis, ...]:
        """What a reduced allowance rests on: 16.33 goes by the kind of unit."""
        return (type_basis(unit),) if unit.side == CHINESE else ()

    def special_costs(self, unit: Piece) -> tuple[tuple[str, float], ...]:
        return FOOT_COSTS if self.factors(unit).movement <= ON_FOOT else ()

    def tolls(self, side: str) -> dict[Hex, int]:
        if side != SOVIET or not self.occupied(CHINESE, GUERRILLA):
            return {}
        bands, around = self.on_map(CHINESE, GUERRILLA), self.ground.grid.neighbours
        # Each zone of delay that covers a hex adds to its cost.
        return self.reusing(
            "delay", bands, lambda: Tally([h for unit in bands for h in around[unit.hex]] * DELAY)
        )

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        if how == "retreat" and there in self.tolls(unit.side):
            message = f"{unit.name} fell back into {there}, a guerrilla's zone of delay."
            return Fault(f"{message} A Soviet retreat may not enter one.", unit.id, rule="14.22")
        if how == "retreat" and is_a(unit, "gunboat"):
            message = f"The gunboat fell back to {there}. Combat can sink it, but never moves it."
            return Fault(message, unit.id, rule="18.2")
        return super().barrier(unit, here, there, how)

    def moves_overland(self, unit: Piece) -> bool:
        return not is_a(unit, "gunboat")

    # The gunboat is on the water, and has nothing of the hex that its counter sits in.
    has_cover = moves_overland

    def terms(self, unit: Piece) -> Force | None:
        force = super().terms(unit)
        if not force or not force.turn or unit.side != CHINESE or not self.special.entry_by_turn:
            return force
        turn = max(self.board.turn, force.turn)
        due = [each for each in self.scenario.forces if each.side == CHINESE and each.turn <= turn]
        now = max(due, key=lambda each: each.turn)
        return msgspec.structs.replace(force, areas=now.areas, where=now.where)

    # Combat

    def must_attack(self, unit: Piece) -> bool:
        return self.exerts_zone(unit) and not is_a(unit, "anti-tank")

    def strength(self, unit: Piece, combat: Combat) -> tuple[int, list[str], list[Basis]]:
        strength, notes, bases = self.factors(unit).attack, [], []
        if not self.supplied(unit):
            halved = unit.side == SOVIET or is_a(unit, *CHINESE_HEAVY)
            strength = strength // 2 if halved else max(0, strength - 1)
            notes.append(f"{unit.name} is out of supply: {strength}")
            bases += [type_basis(unit)] if unit.side == CHINESE else []
        elif is_airborne(unit) and not self._has_supply_line(unit):
            bases.append(type_basis(unit))
        guns = self.occupied(CHINESE, "anti-tank") if unit.side == SOVIET else 0
        if guns and (guns | self.sets.spread(guns)) & self.sets.of(combat.targets):
            bases.append(type_basis(unit))
            if is_a(unit, "armor"):
                strength //= 2
                notes.append(f"{unit.name} faces anti-tank guns: {strength}")
        return strength, notes, bases

    def compute_odds(self, combat: Combat) -> CombatOdds:
        if combat.kind == "blast":
            return self.arsenal.compute_odds(self, combat)
        return super().compute_odds(combat)

    def attacks_at_once(self, event: ev.CombatDeclared) -> bool:
        return self.lands_on_the_enemy(self.declared(event))

    def lands_on_the_enemy(self, combat: Combat) -> bool:
        landed = self.airdrop.landed(self)
        hexes = {combat.start[unit] for unit in (*combat.attackers, *combat.defenders)}
        return bool(combat.attackers) and landed.issuperset(combat.attackers) and len(hexes) == 1

    def harm_to(self, unit: Piece, combat: Combat, harm: int) -> int:
        if is_a(unit, "gunboat"):
            return harm if combat.result in ("Ae", "De", "Ex") else 0
        if 0 < harm < LOSS and is_guerrilla(unit):
            return LOSS if harm > 2 and self.surrounded(unit) else 0  # It has nowhere to go.
        landed = harm and unit.id in combat.attackers and self.lands_on_the_enemy(combat)
        return LOSS if landed else harm

    def loss(self, unit: Piece, combat: Combat) -> ev.Event:
        if not can_turn_guerrilla(unit):
            return super().loss(unit, combat)
        if self.surrounded(unit):
            derived = weakest((self.ground.basis,))
            return ev.Eliminated(unit.id, combat=combat.number, derived=derived)
        derived = weakest((type_basis(unit), self.ground.basis))
        return ev.Marked(unit.id, GUERRILLA, combat=combat.number, derived=derived)
