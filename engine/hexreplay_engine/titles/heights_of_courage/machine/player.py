"""What each side is after on the Golan, and the support that it can call on."""

from collections.abc import Callable, Iterable, Sequence

from hexreplay_engine.bots.player import ids, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.heights_of_courage import supply, support, terms, victory
from hexreplay_engine.titles.heights_of_courage.checks import RULES
from hexreplay_engine.titles.heights_of_courage.checks.arrivals import is_restricted
from hexreplay_engine.titles.heights_of_courage.checks.combat import displacement_hexes, gun_faults
from hexreplay_engine.titles.heights_of_courage.checks.movement import is_reserve
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.machine.player import StandardCombatPlayer
from hexreplay_engine.titles.standard_combat.terms import OVERRUN

_TIDE_TURNS = 7
"""The turn from which the Syrians defend their own ground, and the Israelis make for it."""
_UNSAFE = 50
_MOST_SHIFTS = 3


class HeightsPlayer(StandardCombatPlayer):
    """The machine player's aims and support on the Golan."""

    state: HeightsState

    rules = RULES

    def goals(self, side: str) -> Iterable[Hex]:
        state, late = self.state, self.state.board.turn >= _TIDE_TURNS
        foes = state.on_map(state.enemy(side))
        intruders = [unit.hex for unit in foes if state.is_home(unit.hex, side)]
        stars = victory.stars(state, ISRAELI if late else SYRIAN)
        wanted = [label for label in stars if victory.controller(state, label) != side]
        if side == SYRIAN:
            return [*intruders, *stars] if late else wanted or stars
        return [*wanted, *intruders] or [unit.hex for unit in foes]

    def holds(self, unit: Piece) -> bool:
        """One unit stays on a star, and a strongpoint keeps its tanks through the first day."""
        state = self.state
        stack = state.friends_at(unit.hex, unit.side)
        if any(map(terms.is_strongpoint, stack)):
            return terms.is_strongpoint(unit) or state.board.turn == 1
        on_a_star = unit.hex in victory.stars(state, unit.side)
        return on_a_star and unit == stack[0] and not self.follows(unit)

    def may_enter(self, unit: Piece) -> Callable[[Hex], bool] | None:
        state = self.state
        if is_reserve(state, unit):
            return state.region(terms.RESERVE_AREA).__contains__
        restricted = is_restricted(state, unit) and state.is_home(unit.hex, SYRIAN)
        return (lambda label: state.is_home(label, SYRIAN)) if restricted else None

    def follows(self, unit: Piece) -> bool:
        return terms.is_headquarters(unit) or terms.is_artillery(unit)

    def drawback(self, unit: Piece) -> Callable[[Hex, int], float]:
        state, side = self.state, unit.side
        sets, grid, lines = state.sets, state.ground.grid, supply.lines(state, side)
        reach = state.profile(unit).range or 0
        safe = ~state.controlled(state.enemy(side))
        if terms.is_artillery(unit):
            safe &= supply.supplied_hexes(state, side)
            return lambda label, far: max(far, reach // 2) + _UNSAFE * (not sets.bit[label] & safe)
        if terms.is_headquarters(unit):
            safe &= lines.for_headquarters
            serves = state.allegiance(unit).serves
            own = [each for each in state.on_map(side) if serves(state.allegiance(each))]
            abroad = {each.hex for each in own if not state.is_home(each.hex, side)}

            def for_headquarters(label: Hex, far: int) -> float:
                if not sets.bit[label] & safe:
                    return far + _UNSAFE
                return max(far, 3) - sum(grid.distance(label, h) < reach for h in abroad)

            return for_headquarters
        # A unit runs no further ahead than a headquarters could follow.
        fed = sets.within(lines.for_headquarters, 2, sets.every, sets.anywhere)
        return lambda label, far: far + 6 * (not sets.bit[label] & fed)

    def transport(self, units: Sequence[Piece]) -> str:
        state = self.state
        spare = len(state.turn.halftracks) + len(units) <= terms.HALFTRACKS
        on_foot = units[0].side == ISRAELI and state.profile(units[0]).mech is False
        available = spare and state.board.turn >= terms.HALFTRACKS_FROM
        return terms.HALFTRACK if on_foot and available else "move"

    def support(self, combat: Combat, wanted: int) -> list[ev.SupportGiven]:
        defence = self._fire(combat, terms.FPF, terms.FPF_AIR, 1)
        wanted = min(wanted + len(defence), _MOST_SHIFTS)
        return [*self._fire(combat, terms.BARRAGE, terms.AIR, wanted), *defence]

    def _fire(self, combat: Combat, by_gun: str, by_air: str, most: int) -> list[ev.SupportGiven]:
        state, side = self.state, support.supporting_side(self.state, combat, by_gun)
        guns = filter(terms.is_artillery, state.on_map(side) if combat.kind != OVERRUN else ())
        ready = ids(unit for unit in guns if not any(gun_faults(state, combat, unit)))[
            : max(most, 0)
        ]
        air = state.on_the_track(side, terms.AIR)
        points = min(most - len(ready), air.value - state.turn.spent[side, terms.AIR]) if air else 0
        given = (ev.SupportGiven(by_gun, ready), ev.SupportGiven(by_air, points=points))
        return [each for each in given if each.pieces or each.points > 0]

    def rolls_after(self, combat: Combat) -> None:
        lives = any(map(terms.is_zvika, self.state.on_map(ISRAELI)))
        if lives and support.has_zvika(self.state.fights[combat.number]):
            self.write(f"{terms.ZVIKA_ROLL} {self.roll()}")

    def refuge(self, unit: Piece) -> str:
        if not (hexes := displacement_hexes(self.state, unit.side)):
            return super().refuge(unit)
        label = min(hexes, key=lambda label: self.state.ground.grid.distance(label, unit.hex))
        return f"{terms.RELOCATE} {names([unit])} -> {label}"
