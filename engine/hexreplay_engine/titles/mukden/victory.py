"""The three scenarios' victory conditions: 21.18, 21.28 and 21.38."""

from collections.abc import Iterator

from hexreplay_engine.mechanics.positions import ANY_UNIT
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.score import Goal, Points, Standing, VictoryLevels, graded, is_unsure
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts
from hexreplay_engine.titles.mukden.regions import south_by, with_neighbours
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET, Breakthrough, RaidPoints
from hexreplay_engine.titles.mukden.state import MukdenState

EXIT_ALLOWANCE = 12


def level(soviet: int, chinese: int) -> str:
    """Return the level of victory for the two sides' points."""
    if soviet == chinese:
        return "Draw"
    high, low = max(soviet, chinese), min(soviet, chinese)
    margin = "Overwhelming" if high >= 4 * low else "Substantive" if high >= 2 * low else "Marginal"
    return f"{SOVIET if soviet > chinese else CHINESE} {margin}"


def levels(setup: GameSetup) -> VictoryLevels | None:
    """Return the levels of victory; None for a scenario that is not decided by points."""
    bands = graded(CHINESE, SOVIET, ("Marginal", "Substantive", "Overwhelming"))
    ratios = VictoryLevels("21.38", "ratio", (SOVIET, CHINESE), bands, (0.25, 0.5, 1, 2, 4), even=1)
    return ratios if "raids" in setup.scenario.special else None


def begin_phase(state: MukdenState) -> None:
    """The siege is judged as the last Soviet Combat Phase ends, even if the log skips it."""
    last = state.scenario.turns
    judged = last and state.now > state.ordinal(last, SOVIET, "Combat")
    if judged and state.final_garrison is None:
        state.final_garrison = _garrison(state)


def note(state: MukdenState, event: ev.Event) -> None:
    """Count any exits, and score any raid, that an event makes."""
    if type(event) is ev.Moved and event.how == "exit":
        for unit in map(state.unit, event.pieces):
            last = [unit.hex, *event.hexes][-1]
            counts = unit.side == SOVIET and state.factors(unit).movement == EXIT_ALLOWANCE
            state.exits += [last] * (counts and last in state.setup.map.landmark("south exits"))
    if raids := state.special.raids:
        for side, points, reason in _raided(state, raids, event):
            # The schedule is silent on a unit that the log has added with other factors.
            unsure = not points or is_unsure(event)
            state.award(side, points, "21.38", reason, unsure)


def _raided(
    state: MukdenState, raids: RaidPoints, event: ev.Event
) -> Iterator[tuple[str, int, str]]:
    match event:
        case ev.Eliminated():
            unit = state.unit(event.piece)
            worth = raids.chinese_units.get(unit.counter.factors, 0)
            points = raids.soviet_unit if unit.side == SOVIET else worth
            yield state.enemy(unit.side), points, f"{unit.side} {unit.name} destroyed"
        case ev.GroundMarked() if event.where not in state.scored:
            state.scored.add(event.where)
            yield CHINESE, raids.bridge, f"Bridge at {event.where} destroyed"
        case ev.Moved():
            unit = state.unit(event.pieces[0])
            landmark, name, points = (
                ("airfields", "Airfield", raids.airfield)
                if unit.side == CHINESE
                else ("guerrilla headquarters", "Headquarters", raids.headquarters)
            )
            left = [h for h in state.setup.map.landmark(landmark) if h not in state.scored]
            entered = {
                *event.path,
                *ModernBattlesCosts(state, unit).surely_crossed(event, left),
            }
            for label in filter(entered.__contains__, left):
                state.scored.add(label)
                yield unit.side, points, f"{name} at {label} entered"


def standing(state: MukdenState) -> Standing:
    special, earned, unsure = state.special, state.earned_points, state.map_is_unsure
    if special.raids:
        totals = state.totals(roads := list(_interdiction(state, special.raids, unsure)))
        return Standing((*earned, *roads), (), level(totals[SOVIET], totals[CHINESE]))
    if special.breakthrough:
        counts = _breakthrough(state, special.breakthrough)
        needs, weapons = special.breakthrough, len(state.detonations)
        goals = state.reusing("goals", (counts, weapons), lambda: _goals(state, needs, counts))
    elif special.garrison_at_most is not None:
        held = _garrison(state) if state.final_garrison is None else state.final_garrison
        name, most = "Chinese units in Mukden", special.garrison_at_most
        goals = (Goal(SOVIET, name, held, most, "21.28", unsure, at_most=True),)
    else:
        return Standing(tuple(earned))
    winner = SOVIET if any(goal.met for goal in goals) else CHINESE
    return Standing(tuple(earned), goals, f"{winner} victory")


def _garrison(state: MukdenState) -> int:
    return state.positions(CHINESE).count(state.region_set("Mukden"))


def _breakthrough(state: MukdenState, needs: Breakthrough) -> tuple[int, int, int]:
    """Count the supplied units beyond the Sha-Ho and far beyond the Hun-Ho, and those gone."""
    soviets, beyond = state.positions(SOVIET), state.region_set("south of the Sha-Ho")
    deep = state.cached(GROUND, "deep", lambda: state.sets.of(south_by(state.ground, needs.depth)))
    if not (state.exits or soviets.hexes[ANY_UNIT] & (beyond | deep)):
        return 0, 0, 0
    supply = state.supply(SOVIET)
    south, far = (
        soviets.count(area & supply.reached) + soviets.count(area & ~supply.reached, "paratroop")
        for area in (beyond, deep)
    )
    return south, far, sum([bool(state.sets.bit[h] & supply.open_hexes) for h in state.exits])


def _goals(state: MukdenState, needs: Breakthrough, counts: tuple[int, ...]) -> tuple[Goal, ...]:
    more = sum(2 if weapon.size == "50kt" else 1 for weapon in state.detonations)
    targets = {
        "In supply south of the Sha-Ho": needs.south_of_sha_ho,
        "In supply far south of the Hun-Ho": needs.deep,
        "Exited by a supplied road": needs.exited,
    }
    return tuple(
        Goal(SOVIET, name, value, target + more, "21.18", state.map_is_unsure)
        for (name, target), value in zip(targets.items(), counts, strict=True)
    )


def _interdiction(state: MukdenState, raids: RaidPoints, unsure: bool) -> Iterator[Points]:
    roads = [route for route in state.setup.map.routes if route.name]
    hexes = ((road.name, with_neighbours(state.ground, road.path.split())) for road in roads)
    sides = state.cached(GROUND, "roads", lambda: [(name, state.sets.of(h)) for name, h in hexes])
    cut = [name for name, near in sides if state.positions(CHINESE).count(near) >= raids.road_needs]
    for name in cut:
        yield Points(CHINESE, raids.road, "21.38", f"Road from {name} interdicted", None, unsure)
    if not cut:
        yield Points(CHINESE, 0, "21.38", "No road interdicted", None, unsure or not roads)
