"""The gunboat and the anti-tank units: sections 18 and 19."""

from collections.abc import Iterator

from hexreplay_engine.mechanics.paths import reach
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.attacks import (
    each_attacker,
)
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.mukden.special import CHINESE, is_a
from hexreplay_engine.titles.mukden.state import MukdenState

rules = Rules()


def _moorings(state: MukdenState, label: Hex) -> set[Hexside]:
    sides = {hexside(label, other) for other in state.ground.grid.neighbours[label]}
    return sides & state.ground.having("major river")


def sailing_distance(state: MukdenState, stops: list[Hex]) -> float | None:
    """River hexsides entered on the way past some hexes. The boat hugs whichever bank is safe."""
    neighbours, river = state.ground.grid.neighbours, state.ground.having("major river")
    covered = frozenset(state.sets.labels(state.barred(CHINESE)))

    def steps(side: Hexside) -> Iterator[tuple[Hexside, float]]:
        banks = side.split("/")
        if not covered.issuperset(banks):
            for corner in set(neighbours[banks[0]]) & set(neighbours[banks[1]]):
                yield from ((each, 1) for bank in banks if (each := hexside(bank, corner)) in river)

    costs: dict[Hexside, float] = dict.fromkeys(_moorings(state, stops[0]), 0)
    for stop in stops[1:]:
        reached = reach(costs, steps).costs
        costs = {side: reached[side] for side in _moorings(state, stop) if side in reached}
    return min(costs.values(), default=None)


@rules.check("18.11 18.0", on=ev.Moved, only=(*MARCHES, "advance"))
def gunboat_keeps_to_the_river(state: MukdenState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        if not is_a(unit, "gunboat"):
            continue
        stops = list(filter(None, (unit.hex, *event.hexes)))
        distance, points = sailing_distance(state, stops), state.factors(unit).movement
        if distance is None:
            message = f"The gunboat has no open way to {stops[-1]} along major river hexsides."
            yield Fault(message, unit.id, state.by_the_map)
        elif distance > points:
            message = (
                f"The gunboat sailed along {counted(distance, 'river hexside')}. Each costs a "
                f"movement point, and it has {points}."
            )
            yield Fault(message, unit.id, state.by_the_map)


@each_attacker(rules, "19.1")
def anti_tank_guns_do_not_attack(_state: MukdenState, _combat: Combat, unit: Piece) -> Reports:
    if is_a(unit, "anti-tank"):
        yield unit_fault(unit, "joined an attack. An anti-tank unit may only defend.")


@rules.check("19.2", on=ev.Moved, only=(*MARCHES, "advance"))
def anti_tank_guns_keep_their_distance(state: MukdenState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces):
        hexes = event.hexes if is_a(unit, "anti-tank") else ()
        for label in [each for each in hexes if state.in_enemy_zone(each, unit.side)][:1]:
            what = f"entered {label}, in an enemy zone of control."
            yield unit_fault(
                unit, f"{what} An anti-tank unit may not do so by choice.", state.by_the_map
            )
