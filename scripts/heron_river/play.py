"""Plays the game against itself, and notes what a player would do in VASSAL."""

import heapq
import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from scripts.heron_river import components as game
from scripts.heron_river.components import NEIGHBOURS, TOWNS, Hex, Unit, centre, label

_COVER = {*game.WOODS, *game.HILLS, *TOWNS.values()}


class Say(NamedTuple):
    text: str


class Roll(NamedTuple):
    die: int
    attackers: tuple[Unit, ...]
    defender: Unit
    odds: str


class Drag(NamedTuple):
    unit: Unit
    to: Hex | None
    """None for the dead pile."""


class Flip(NamedTuple):
    unit: Unit


class Score(NamedTuple):
    side: str
    total: int


class NewTurn(NamedTuple):
    number: int


Action = Say | Roll | Drag | Flip | Score | NewTurn


def _cost(here: Hex, there: Hex) -> int:
    if frozenset((here, there)) in game.ROAD_SIDES:
        return 1
    rough = there in game.WOODS or there in game.HILLS or there in game.MARSH
    return 1 + rough + 2 * (game.is_west(here) != game.is_west(there))


def _hexes_apart(here: Hex, there: Hex) -> float:
    return math.dist(centre(here), centre(there)) / game.DY


class Match:
    """One game. Units do not stack, and stop beside an enemy."""

    def __init__(self, seed: int) -> None:
        self._dice = Random(seed)
        self.places = {unit: unit.start for unit in game.UNITS}
        self.reduced: set[Unit] = set()
        self.points = dict.fromkeys(game.SIDES, 0)
        self._holders = {TOWNS["Ashby"]: "Blue", TOWNS["Thornley"]: "Red"}

    def player_turn(self, turn: int, side: str) -> Iterator[Action]:
        if side == game.SIDES[0] and turn > 1:
            yield NewTurn(turn)
        yield Say(f"Turn {turn}. {side} movement phase.")
        for unit in [each for each in self.places if each.side == side]:
            best = max(self._reach(unit), key=lambda at, unit=unit: self._worth(unit, at))
            if best != self.places[unit]:
                yield self._move(unit, best)
        yield from self._combat_phase(side)
        towns = [name for name, at in TOWNS.items() if self._holders.get(at) == side]
        if towns:
            yield Say(f"{side} holds {', '.join(towns)}.")
            yield self._score(side, len(towns))
        if (turn, side) == (game.TURNS, game.SIDES[-1]):
            totals = " and ".join(f"{name} has {total}" for name, total in self.points.items())
            yield Say(f"That ends the game. {totals}.")

    def _enemies_beside(self, at: Hex, side: str) -> list[Unit]:
        return [u for u, there in self.places.items() if u.side != side and there in NEIGHBOURS[at]]

    def _strength(self, unit: Unit) -> int:
        return unit.strength(unit in self.reduced)

    def _reach(self, unit: Unit) -> list[Hex]:
        start = self.places[unit]
        others = {at: each.side for each, at in self.places.items() if each != unit}
        spent, queue = {start: 0}, [(0, start)]
        while queue:
            cost, here = heapq.heappop(queue)
            if here != start and self._enemies_beside(here, unit.side):
                continue
            for there in NEIGHBOURS[here]:
                total = cost + _cost(here, there)
                is_open = others.get(there, unit.side) == unit.side
                if is_open and total <= unit.allowance and total < spent.get(there, math.inf):
                    spent[there] = total
                    heapq.heappush(queue, (total, there))
        return [at for at in spent if at not in others]

    def _worth(self, unit: Unit, at: Hex) -> float:
        """Weigh a hex: a unit is drawn by towns, cover, and an enemy that friends are beside."""
        river_towns = list(TOWNS.values())[:3]
        goal = min(river_towns, key=lambda town: abs(town[1] - unit.start[1]))
        worth = self._dice.random() - _hexes_apart(at, goal) + (at in _COVER)
        worth += 2 * (at in TOWNS.values()) + 2 * (self._holders.get(at, unit.side) != unit.side)
        chances = [
            sum(map(self._strength, {unit, *self._enemies_beside(self.places[enemy], enemy.side)}))
            / self._strength(enemy)
            for enemy in self._enemies_beside(at, unit.side)
        ]
        return worth + 1.5 * min(max(chances, default=1) - 1, 3)

    def _move(self, unit: Unit, to: Hex) -> Drag:
        self.places[unit] = to
        if to in TOWNS.values():
            self._holders[to] = unit.side
        return Drag(unit, to)

    def _score(self, side: str, points: int) -> Score:
        self.points[side] += points
        return Score(side, self.points[side])

    def _strengths(self, attackers: list[Unit], defender: Unit) -> tuple[int, int]:
        at = self.places[defender]
        across = all(game.is_west(self.places[each]) != game.is_west(at) for each in attackers)
        defense = self._strength(defender) + 2 * (across or at in _COVER)
        return sum(map(self._strength, attackers)), defense

    def _combat_phase(self, side: str) -> Iterator[Action]:
        fought: set[Unit] = set()
        while True:
            choices = []
            for enemy in (u for u in self.places if u.side != side and u not in fought):
                beside = self._enemies_beside(self.places[enemy], enemy.side)
                attackers = [each for each in beside if each not in fought]
                attack, defense = self._strengths(attackers, enemy)
                choices += [(attack / defense, attackers, enemy)] * (attack > defense)
            if not choices:
                return
            if not fought:
                yield Say(f"{side} combat phase.")
            _, attackers, defender = max(choices)
            fought |= {*attackers, defender}
            yield from self._attack(attackers, defender)

    def _attack(self, attackers: list[Unit], defender: Unit) -> Iterator[Action]:
        attack, defense = self._strengths(attackers, defender)
        column, die, at = min(attack // defense, 4), self._dice.randint(1, 6), self.places[defender]
        odds, result = game.COLUMN_NAMES[column], game.COMBAT_TABLE[die - 1][column]
        *others, last = (each.name for each in attackers)
        who = f"{', '.join(others)} and {last} attack" if others else f"{last} attacks"
        yield Say(f"{who} {defender.name} in {label(at)}: {attack} to {defense}, so {odds}.")
        yield Roll(die, tuple(attackers), defender, odds)
        yield Say(f"{result}: {game.RESULTS[result]}.")
        if result == "DE":
            yield from self._eliminate(defender)
        elif result[1] == "L":
            yield from self._lose_step(attackers[0] if result == "AL" else defender)
        for unit in {"AR": attackers, "DR": [defender], "DL": [defender]}.get(result, []):
            yield from self._retreat(unit) if unit in self.places else ()
        if at not in self.places.values():
            yield self._move(max(attackers, key=self._strength), at)

    def _lose_step(self, unit: Unit) -> Iterator[Action]:
        if unit in self.reduced:
            yield from self._eliminate(unit)
        else:
            self.reduced.add(unit)
            yield Flip(unit)

    def _eliminate(self, unit: Unit) -> Iterator[Action]:
        del self.places[unit]
        yield Drag(unit, None)
        yield self._score(game.SIDES[unit.side == game.SIDES[0]], game.POINTS_FOR_A_UNIT)

    def _retreat(self, unit: Unit) -> Iterator[Action]:
        free = [
            at
            for at in NEIGHBOURS[self.places[unit]]
            if at not in self.places.values() and not self._enemies_beside(at, unit.side)
        ]
        if free:
            yield self._move(unit, min(free, key=lambda at: _hexes_apart(at, unit.start)))
        else:
            yield Say(f"{unit.name} has nowhere to go.")
            yield from self._eliminate(unit)
