"""The machine's combat phases: who attacks whom, with what, and what comes of it."""

from itertools import combinations
from typing import Any

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.modern_battles import aftermath
from hexreplay_engine.rules.modern_battles.advances import beaten, open_paths
from hexreplay_engine.rules.modern_battles.attacks import have_attacked, were_attacked
from hexreplay_engine.rules.modern_battles.machine.plan import Plan
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.modern_battles.support import air_spent, fpf_fault, range_to

ENOUGH = 9
"""The column of the table, counted from 0, past which the machine adds no more support."""
WORTH_A_BARRAGE = 7
AIR_PER_ATTACK = 6


class Fighting:
    def __init__(self, plan: Plan[Any]) -> None:
        self._plan = plan
        self._play: ModernBattles = plan.play

    def phase(self, side: str) -> None:
        play = self._play
        for attackers, defenders in self._engagements(side):
            parties = [
                [unit for unit in party if unit not in play.phase.displaced and play.unit(unit).hex]
                for party in (attackers, defenders)
            ]
            if all(parties):
                self.fight(self._supported(self.declare(parties[0], parties[1])))
        for target in sorted(unit.id for unit in play.on_map(play.enemy(side))):
            unit = play.unit(target)
            fresh = unit.hex and target not in were_attacked(play) and play.exerts_zone(unit)
            if fresh and self._plan.may_barrage(unit):
                combat = self._supported(self.declare([], [target]))
                if combat.support and (play.reckon(combat).column or 0) >= WORTH_A_BARRAGE:
                    self.fight(combat)

    def _engagements(self, side: str) -> list[tuple[list[PieceId], list[PieceId]]]:
        """Contacts pared down to combats with one attacker or one defender, leaving no one out."""
        play = self._play
        contacts = [
            (unit.id, enemy.id)
            for unit in sorted(play.on_map(side), key=lambda unit: unit.id)
            if play.must_attack(unit)
            for enemy in play.controllers(unit.hex, side)
        ]

        def count(end: int, unit: PieceId) -> int:
            return sum(contact[end] == unit for contact in contacts)

        for contact in sorted(contacts, key=lambda each: -play.factors(play.unit(each[1])).defense):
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
        return self._play.declared(ev.CombatDeclared(tuple(attackers), tuple(defenders), kind))

    def _add(self, combat: Combat, kind: str, units: list[Piece], points: int = 0) -> None:
        combat.support.append(ev.SupportGiven(kind, tuple(unit.id for unit in units), points))
        combat.start |= {unit.id: unit.hex for unit in units}

    def _supported(self, combat: Combat) -> Combat:
        play, side = self._play, combat.side
        spent = have_attacked(play) | play.phase.displaced

        def wants_more() -> bool:
            return (play.reckon(combat).column or 0) < ENOUGH

        for gun in sorted(play.on_map(side), key=lambda unit: unit.id):
            factors = play.factors(gun)
            ready = factors.artillery and gun.id not in spent and play.must_attack(gun)
            ready = ready and not play.controllers(gun.hex, side, play.phase.opening)
            if ready and 1 < range_to(play, gun, combat) <= factors.range and wants_more():
                self._add(combat, "barrage", [gun])
        if (air := self._air_left(side)) and wants_more():
            self._add(combat, "air", [], min(air, AIR_PER_ATTACK))
        if not play.only_support(combat):
            defender = play.enemy(side)
            guns = [gun for gun in play.on_map(defender) if play.factors(gun).fpf]
            if guns := [gun for gun in guns if not fpf_fault(play, gun, combat)][:2]:
                self._add(combat, "FPF", guns)
            if air := self._air_left(defender):
                self._add(combat, "FPF air", [], min(air, AIR_PER_ATTACK // 2))
        return combat

    def _air_left(self, side: str) -> int:
        return (self._play.air_points(side) or 0) - air_spent(self._play, side)

    def fight(self, combat: Combat) -> None:
        play, plan = self._play, self._plan
        if combat.kind == "attack" and not play.only_support(combat):
            combat.table = plan.attack_table(combat)
        parts = [
            f"{kind} {plan.called(*map(play.unit, combat.units(kind))) or combat.points(kind)}"
            for kind in dict.fromkeys(given.kind for given in combat.support)
        ]
        attackers = plan.called(*map(play.unit, combat.attackers))
        lead = f"{attackers or parts.pop(0)} vs" if combat.kind == "attack" else combat.kind
        parts += plan.more_parts(combat)
        combat.reckoning, combat.roll = play.reckon(combat), plan.roll()
        result = play.read_result(combat)
        head = f"{lead} {plan.called(*map(play.unit, combat.defenders))}"
        line = (head, combat.table, *parts, f"roll {combat.roll}", result[0] if result else "")
        plan.pen.write("; ".join(filter(None, line)))
        self._carry_out(play.phase_combats[-1])

    def _carry_out(self, combat: Combat) -> None:
        play = self._play
        for unit in (*combat.defenders, *combat.engaged):
            if unit in combat.doomed:
                self._lose(combat, play.unit(unit))
            while aftermath.still_owed(play, combat, unit):
                self._fall_back(combat, play.unit(unit))
        if owed := aftermath.exchange_owed(play, combat):
            units = aftermath.payers(play, combat)
            sets = [
                chosen for size in range(len(units)) for chosen in combinations(units, size + 1)
            ]
            enough = [each for each in sets if sum(map(aftermath.printed_attack, each)) >= owed]
            for piece in min(
                enough,
                key=lambda each: sum(play.factors(u).worth for u in each),
                default=tuple(units),
            ):
                self._lose(combat, piece)
        self._plan.pen.settle()
        self._advance(combat)

    def _lose(self, combat: Combat, unit: Piece) -> None:
        loss = self._play.loss(unit, combat)
        verb = loss.marker if isinstance(loss, ev.Marked) else "eliminate"
        self._plan.pen.write(f"{verb} {self._plan.called(unit)}")

    def _fall_back(self, combat: Combat, unit: Piece) -> None:
        play, plan = self._play, self._plan
        gone = len(combat.trail(unit.id))
        cleared = frozenset(label for _, label, _ in combat.displaced)
        hostile = [enemy.hex for enemy in play.on_map(play.enemy(unit.side))]
        for avoid in (cleared, None):
            ways = aftermath.ways_back(play, combat, unit.id, avoid)
            if aftermath.complete(play, combat, unit.id, ways[0]):
                way = max(
                    ways,
                    key=lambda way: (
                        min(3, play.ground.grid.nearest(way[-1], hostile))
                        - plan.remoteness(unit, way[-1]) / 10
                    ),
                )
                # Through friends, one hex at a time, since each displacement changes the picture.
                path = way[gone:] if avoid is not None else way[gone : gone + 1]
                for friend in aftermath.friends_at(play, unit, path[0]):
                    self._make_way(friend, unit.hex)
                plan.pen.write(f"retreat {'-'.join([plan.called(unit), *path])}")
                for struck in list(play.struck):
                    plan.pen.write(f"eliminate {plan.called(play.unit(struck))}")
                return
        self._lose(combat, unit)

    def _make_way(self, unit: Piece, taken: Hex) -> None:
        chain = aftermath.displacements(self._play, unit, taken) or []
        for mover, label in reversed(chain):
            self._plan.pen.write(f"displace {self._plan.called(mover)}-{label}")

    def _advance(self, combat: Combat) -> None:
        play, plan = self._play, self._plan
        for unit in map(play.unit, combat.engaged):
            if (
                not unit.hex
                or beaten(combat, unit.id)
                or unit.id in combat.lost
                or not plan.fights(unit)
            ):
                continue
            for path in open_paths(play, combat, unit.id):
                label = path[0]
                free = not play.board.at(label) and label in play.ground.grid.neighbours[unit.hex]
                nearer = plan.remoteness(unit, label) < plan.remoteness(unit, unit.hex)
                if free and nearer and not play.barrier(unit, unit.hex, label, "advance"):
                    plan.pen.write(f"advance {plan.called(unit)}-{label}")
                    break
