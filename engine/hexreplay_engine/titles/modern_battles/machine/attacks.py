"""The machine's combat phases: who attacks whom, with what, and what comes of it."""

from itertools import combinations
from typing import Any

from hexreplay_engine.bots.player import ids
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.modern_battles import aftermath
from hexreplay_engine.titles.modern_battles.advances import beaten, open_paths
from hexreplay_engine.titles.modern_battles.factors import strength
from hexreplay_engine.titles.modern_battles.machine.strategy import Strategy
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState
from hexreplay_engine.titles.modern_battles.support import air_spent, fpf_fault, range_to

ENOUGH = 9
"""The column of the table, counted from 0, past which the machine adds no more support."""
WORTH_A_BARRAGE = 7
AIR_PER_ATTACK = 6


class AttackPlanner:
    """Chooses and resolves the machine's attacks."""

    def __init__(self, plan: Strategy[Any]) -> None:
        self._plan = plan
        self._state: ModernBattlesState = plan.state

    def phase(self, side: str) -> None:
        state = self._state
        for attackers, defenders in self._engagements(side):
            fit = state.places().keys() - state.phase.displaced
            parties = [[unit for unit in party if unit in fit] for party in (attackers, defenders)]
            if all(parties):
                self.fight(self._supported(self.declare(parties[0], parties[1])))
        for target in sorted(unit.id for unit in state.on_map(state.enemy(side))):
            unit = state.unit(target)
            fresh = unit.hex and target not in state.phase.were_attacked and state.exerts_zone(unit)
            if fresh and self._plan.may_barrage(unit):
                combat = self._supported(self.declare([], [target]))
                if combat.support and (state.compute_odds(combat).column or 0) >= WORTH_A_BARRAGE:
                    self.fight(combat)

    def _engagements(self, side: str) -> list[tuple[list[PieceId], list[PieceId]]]:
        """Contacts pared down to combats with one attacker or one defender, leaving no one out."""
        state = self._state
        contacts = [
            (unit.id, enemy.id)
            for unit in sorted(state.on_map(side), key=lambda unit: unit.id)
            if state.must_attack(unit)
            for enemy in state.controllers(unit.hex, side)
        ]

        def count(end: int, unit: PieceId) -> int:
            return sum(contact[end] == unit for contact in contacts)

        for contact in sorted(
            contacts, key=lambda each: -state.factors(state.unit(each[1])).defense
        ):
            if count(0, contact[0]) > 1 and count(1, contact[1]) > 1:
                contacts.remove(contact)
        groups: dict[PieceId, list[tuple[PieceId, PieceId]]] = {}
        for attacker, defender in contacts:
            hub = attacker if count(0, attacker) > 1 else defender
            groups.setdefault(hub, []).append((attacker, defender))
        return [
            (sorted({each[0] for each in group}), sorted({each[1] for each in group}))
            for group in sorted(groups.values(), key=len, reverse=True)
        ]

    def declare(
        self, attackers: list[PieceId], defenders: list[PieceId], kind: str = "attack"
    ) -> Combat:
        """A combat on paper, to be weighed before it is written."""
        return self._state.declared(ev.CombatDeclared(tuple(attackers), tuple(defenders), kind))

    def _add(self, combat: Combat, kind: str, units: list[Piece], points: int = 0) -> None:
        combat.support.append(ev.SupportGiven(kind, ids(units), points))
        combat.start |= {unit.id: unit.hex for unit in units}

    def _supported(self, combat: Combat) -> Combat:
        state, side = self._state, combat.side
        spent = state.phase.have_attacked | state.phase.displaced

        def wants_more() -> bool:
            return (state.compute_odds(combat).column or 0) < ENOUGH

        for gun in sorted(state.on_map(side), key=lambda unit: unit.id):
            factors = state.factors(gun)
            ready = factors.artillery and gun.id not in spent and state.must_attack(gun)
            ready = ready and not state.adjacent_enemies(gun.hex, gun.side, state.phase.opening)
            if ready and 1 < range_to(state, gun, combat) <= factors.range and wants_more():
                self._add(combat, "barrage", [gun])
        if (air := self._air_left(side)) and wants_more():
            self._add(combat, "air", [], min(air, AIR_PER_ATTACK))
        if not state.only_support(combat):
            defender = state.enemy(side)
            guns = [gun for gun in state.on_map(defender) if state.factors(gun).fpf]
            if guns := [gun for gun in guns if not fpf_fault(state, gun, combat)][:2]:
                self._add(combat, "FPF", guns)
            if air := self._air_left(defender):
                self._add(combat, "FPF air", [], min(air, AIR_PER_ATTACK // 2))
        return combat

    def _air_left(self, side: str) -> int:
        return (self._state.air_points(side) or 0) - air_spent(self._state, side)

    def fight(self, combat: Combat) -> None:
        state, plan = self._state, self._plan
        if combat.kind == "attack" and not state.only_support(combat):
            combat.table = plan.attack_table(combat)
        parts = [
            f"{kind} {plan.by_hexes(*map(state.unit, combat.units(kind))) or combat.points(kind)}"
            for kind in dict.fromkeys(given.kind for given in combat.support)
        ]
        attackers = plan.by_hexes(*map(state.unit, combat.attackers))
        lead = f"{attackers or parts.pop(0)} vs" if combat.kind == "attack" else combat.kind
        parts += plan.more_parts(combat)
        combat.computed_odds, combat.roll = state.compute_odds(combat), plan.roll()
        result = state.read_result(combat)
        head = f"{lead} {plan.by_hexes(*map(state.unit, combat.defenders))}"
        line = (head, combat.table, *parts, f"roll {combat.roll}", result[0] if result else "")
        plan.write("; ".join(filter(None, line)))
        self._carry_out(state.phase_combats[-1])

    def _carry_out(self, combat: Combat) -> None:
        state = self._state
        for unit in (*combat.defenders, *combat.engaged):
            if unit in combat.doomed:
                self._lose(combat, state.unit(unit))
            while state.retreat_owed(combat, unit):
                self._fall_back(combat, state.unit(unit))
        if owed := aftermath.exchange_owed(state, combat):
            units = tuple(aftermath.exchange_candidates(state, combat))
            sets = (each for size in range(len(units)) for each in combinations(units, size + 1))
            enough = (each for each in sets if sum(map(aftermath.printed_attack, each)) >= owed)
            for piece in min(enough, key=lambda each: sum(map(strength, each)), default=units):
                self._lose(combat, piece)
        self._plan.writer.settle()
        self._advance(combat)

    def _lose(self, combat: Combat, unit: Piece) -> None:
        loss = self._state.loss(unit, combat)
        verb = loss.marker if isinstance(loss, ev.Marked) else "eliminate"
        self._plan.write(f"{verb} {self._plan.by_hexes(unit)}")

    def _fall_back(self, combat: Combat, unit: Piece) -> None:
        state, plan = self._state, self._plan
        gone = len(combat.trail(unit.id))
        cleared = frozenset(label for _, label, _ in combat.displaced)
        for avoid in (cleared, None):
            if ways := aftermath.full_retreats(state, combat, unit.id, avoid):
                way = max(
                    ways,
                    key=lambda way: (
                        -sum(bool(aftermath.friends_at(state, unit, h)) for h in way[gone:]),
                        min(3, plan.gap(way[-1], unit.side)) - plan.remoteness(unit, way[-1]) / 10,
                    ),
                )
                # Through friends, one hex at a time, since each displacement changes the picture.
                path = way[gone:] if avoid is not None else way[gone : gone + 1]
                for friend in aftermath.friends_at(state, unit, path[0]):
                    for mover, label in reversed(
                        aftermath.displacements(state, friend, unit.hex) or []
                    ):
                        plan.write_move([mover], [label], "displace")
                plan.write_move([unit], path, "retreat")
                for struck in list(state.struck):
                    plan.write(f"eliminate {plan.by_hexes(state.unit(struck))}")
                return
        self._lose(combat, unit)

    def _advance(self, combat: Combat) -> None:
        state, plan = self._state, self._plan
        victors = (u for u in combat.engaged if not (beaten(combat, u) or u in combat.lost))
        for unit in (unit for unit in map(state.unit, victors) if unit.hex and plan.fights(unit)):
            for label, *_ in open_paths(state, combat, unit.id):
                free = not state.board.at(label) and label in state.ground.grid.neighbours[unit.hex]
                nearer = plan.remoteness(unit, label) < plan.remoteness(unit, unit.hex)
                if free and nearer and not state.barrier(unit, unit.hex, label, "advance"):
                    plan.write_move([unit], [label], "advance")
                    break
