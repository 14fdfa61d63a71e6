"""The machine's set-up and movement phases."""

from typing import Any

from hexreplay_engine.bots.player import ids
from hexreplay_engine.mechanics.arrivals import starting_units
from hexreplay_engine.mechanics.paths import Reach
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.titles.modern_battles.arrivals import blocked
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts, terrain_costs
from hexreplay_engine.titles.modern_battles.machine.strategy import Strategy
from hexreplay_engine.titles.modern_battles.odds import shift_for
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

WORTHWHILE = 3
"""The least differential, with likely support, for which the machine moves into contact."""
LIKELY_SUPPORT = 2


class ModernBattlesMovePlanner:
    """Chooses the machine's set-up and moves."""

    def __init__(self, plan: Strategy[Any]) -> None:
        self._plan = plan
        self._state: ModernBattlesState = plan.state

    def _vacant(self, unit: Piece) -> list[Hex]:
        state, ground = self._state, self._state.ground
        force = state.terms(unit)
        return [
            label
            for area in (force.areas if force else ())
            for label in area.hexes.split() or sorted(ground.hexes_in(area))
            if state.within(label, [area]) and not blocked(state, label, unit.side)
            if ground.open_from(label) and "lake" not in ground.terrain(label)
        ]

    def set_up(self) -> None:
        state, plan, distance = self._state, self._plan, self._state.ground.grid.distance
        for unit in [unit for unit, _ in starting_units(state) if not unit.hex]:
            post = plan.dice.choice(plan.posts(unit))
            free = (label for label in self._vacant(unit) if not state.board.at(label))
            label = min(free, key=lambda label: distance(label, post) + 2 * plan.dice.random())
            plan.write(f"place {unit.side} {unit.factors} {label}")

    def phase(self, side: str) -> None:
        state, plan = self._state, self._plan
        pinned = state.zone(state.enemy(side))
        free = [
            unit
            for unit in sorted(state.on_map(side), key=lambda unit: unit.id)
            if unit.hex not in pinned and state.allowance(unit)[0] and plan.may_move(unit)
        ]
        reaches = {
            u.id: ModernBattlesCosts(state, u).reach(u.hex, state.allowance(u)[0]) for u in free
        }
        free = [unit for unit in free if not self._leave(unit, reaches[unit.id])]
        self._close_in(side, [unit for unit in free if plan.fights(unit)], reaches)
        rest = [unit for unit in free if unit.id not in state.phase.moved]
        for unit in sorted(
            rest, key=lambda u: (state.factors(u).artillery, plan.remoteness(u, u.hex))
        ):
            if (label := self._best_hex(unit, reaches[unit.id])) not in (None, unit.hex):
                self._go(unit, reaches[unit.id].path(label or ""))
        for unit in filter(state.is_due, state.waiting(side)):
            self._enter(unit)

    def _go(self, unit: Piece, path: list[Hex], how: str = "move") -> None:
        self._plan.write_move([unit], path[bool(unit.hex) :], how)
        self._plan.writer.settle()

    def _leave(self, unit: Piece, within: Reach) -> bool:
        state = self._state
        for label in self._plan.exits(unit):
            if label in within.costs and label not in state.zone(state.enemy(unit.side)):
                cost = within.costs[label] + terrain_costs(state, unit).off_the_edge(label).points
                if cost <= state.allowance(unit)[0]:
                    self._go(unit, within.path(label), "exit")
                    return True
        return False

    def _close_in(self, side: str, units: list[Piece], reaches: dict[PieceId, Reach]) -> None:
        """Gang up on one enemy after another, for as long as the odds are decent."""
        state, plan = self._state, self._plan
        for enemy in sorted(
            state.on_map(state.enemy(side), HOLDS_GROUND),
            key=lambda e: (min((plan.remoteness(u, e.hex) for u in units), default=0), e.id),
        ):
            around = state.ground.open_from(enemy.hex)
            here = [u for label in around for u in state.board.at(label) if u.side == side]
            margin = LIKELY_SUPPORT + sum(state.factors(unit).attack for unit in here)
            margin -= state.factors(enemy).defense + 2 * self._cover(enemy.hex)
            engaged = state.engaged(enemy.side) | {enemy.id}
            spots = [
                label
                for label in around
                if not state.board.at(label)
                and engaged.issuperset(ids(state.controllers(label, side)))
            ]
            gang: list[tuple[Piece, Hex]] = []
            for unit in sorted(units, key=lambda unit: -state.factors(unit).attack):
                open_spots = [
                    h for h in spots if h in reaches[unit.id].costs and not plan.avoids(unit, h)
                ]
                on_the_way = plan.remoteness(unit, enemy.hex) <= plan.remoteness(unit, unit.hex) + 4
                if open_spots and on_the_way and (margin < 2 * WORTHWHILE or len(gang) < 2):
                    # The far side from a comrade, to cut off the retreat.
                    spot = max(
                        open_spots, key=lambda h: state.ground.grid.nearest(h, [s for _, s in gang])
                    )
                    spots.remove(spot)
                    gang.append((unit, spot))
                    margin += state.factors(unit).attack
            if margin >= WORTHWHILE:
                for unit, spot in gang:
                    self._go(unit, reaches[unit.id].path(spot))
                    units.remove(unit)

    def _cover(self, label: Hex) -> int:
        return int(max(shift_for(self._state, kind) for kind in self._state.ground.terrain(label)))

    def _best_hex(self, unit: Piece, within: Reach) -> Hex | None:
        state, plan = self._state, self._plan
        enemy = state.enemy(unit.side)
        zone, factors = state.zone(enemy), state.factors(unit)
        hostile = [each.hex for each in state.on_map(enemy, HOLDS_GROUND)]

        def badness(label: Hex) -> float:
            score = (
                plan.remoteness(unit, label) - 0.3 * self._cover(label) + 0.7 * (label != unit.hex)
            )
            if factors.artillery and hostile:
                gap = state.ground.grid.nearest(label, hostile)
                score = score / 4 + 4 * max(0, 3 - gap) + max(0, gap - factors.range + 1)
            return score + plan.dice.random() / 2

        choices = [
            label
            for label in within.costs
            if label not in zone and not plan.avoids(unit, label)
            if all(each.id == unit.id or each.side == enemy for each in state.board.at(label))
        ]
        return min(choices, key=badness, default=None)

    def _enter(self, unit: Piece) -> None:
        state, plan = self._state, self._plan
        zone = state.zone(state.enemy(unit.side))
        doors = [label for label in self._vacant(unit) if label not in zone]
        costs = ModernBattlesCosts(state, unit)
        doors.sort(key=lambda label: plan.remoteness(unit, label) + costs.entry(label).points)
        for door in doors[:3]:
            within = costs.reach(door, state.allowance(unit)[0] - costs.entry(door).points)
            if label := self._best_hex(unit, within):
                self._go(unit, within.path(label), "enter")
                return
