"""Control of the stars, and the Syrians' best count against the Israelis' last (1.11, 4.3)."""

from collections.abc import Iterable

from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.score import Points, Standing, VictoryLevel, VictoryLevels
from hexreplay_engine.titledata.titles import GameSetup, name_words
from hexreplay_engine.titles.heights_of_courage import supply
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN

_BANDS = (
    VictoryLevel("Israeli Victory", ISRAELI),
    VictoryLevel("Draw", ""),
    VictoryLevel("Syrian Victory", SYRIAN),
)
_NAMES = {
    SYRIAN: ("Syrian high-water mark", "Syrian if the turn ended here"),
    ISRAELI: ("", "Israeli count of stars"),
}
_BADHR_TOWNS = ("El Rom", "Nafakh", "El Al")


def is_badhr(setup: GameSetup) -> bool:
    return bool(setup.scenario.special.get("badhr"))


def levels(setup: GameSetup) -> VictoryLevels:
    """Return the scenario's levels of victory."""
    if is_badhr(setup):
        return VictoryLevels("4.3", "total", (SYRIAN, ISRAELI), _BANDS, (0.5, 1.5), 1)
    return VictoryLevels("1.11", "lead", (SYRIAN, ISRAELI), _BANDS, (-0.5, 0.5), 0, _NAMES)


def stars(state: HeightsState, side: str) -> frozenset[Hex]:
    """Return the victory hexes that count for a side."""
    return state.region(f"{side} star")


def _can_control(state: HeightsState, unit: Piece, label: Hex) -> bool:
    return supply.traces(state, unit, label) or (
        unit.side == SYRIAN and name_words(unit.counter.designation)[:2] == ("82", "para")
    )


def note_presence(state: HeightsState, unit: Piece, hexes: Iterable[Hex]) -> None:
    """Record a unit as the last to occupy the stars that it enters, even in passing."""
    every = state.cached(GROUND, "stars", lambda: stars(state, SYRIAN) | stars(state, ISRAELI))
    for label in every.intersection(hexes):
        if state.war.holders.get(label) != unit.side and _can_control(state, unit, label):
            state.war.holders[label] = unit.side


def controller(state: HeightsState, label: Hex) -> str:
    """Return the side that controls a hex: nobody, while its units cannot trace supply."""
    if label not in state.board.stacks:
        return state.war.holders.get(label, SYRIAN if label in state.region("Syria") else ISRAELI)
    return next((u.side for u in state.board.at(label) if _can_control(state, u, label)), "")


def held(state: HeightsState, side: str) -> list[Hex]:
    """Return a side's stars that it controls."""
    # The enemy's supply is no matter here, and tracing it is dear.
    theirs, bit = state.occupied(state.enemy(side)) & ~state.occupied(side), state.sets.bit
    return sorted(
        [h for h in stars(state, side) if not bit[h] & theirs and controller(state, h) == side]
    )


def _is_estimate(state: HeightsState, hexes: Iterable[Hex]) -> bool:
    units = (unit for label in hexes for unit in state.board.at(label))
    return state.map_is_unsure or any(supply.missing_data(state, u) for u in units)


def _new_high(state: HeightsState) -> Points | None:
    """What the Syrians would add to their record if the turn ended now."""
    hexes, record = held(state, SYRIAN), state.war.high_water
    if badhr := is_badhr(state.setup):
        hexes = [label for label in hexes if label in state.ground.beside("river")][:1]
    if len(hexes) <= record:
        return None
    if badhr:
        rule, reason = "4.3", f"A crossing of the Jordan held, at {listed(hexes)}"
    else:
        rule, reason = "1.11", f"A new high of {counted(len(hexes), 'star')}: {listed(hexes)}"
    return Points(SYRIAN, len(hexes) - record, rule, reason, None, _is_estimate(state, hexes))


def end_turn(state: HeightsState) -> None:
    """Update who holds the stars, and score a new best count for the Syrians."""
    for label in stars(state, SYRIAN) | stars(state, ISRAELI):
        for unit in state.board.at(label):
            note_presence(state, unit, [label])
    if points := _new_high(state):
        state.war.high_water += points.points
        state.earned_points.append(points._replace(step=state.step))


def _at_the_end(state: HeightsState) -> Iterable[Points]:
    if not is_badhr(state.setup):
        for label in held(state, ISRAELI):
            estimated = _is_estimate(state, [label])
            yield Points(ISRAELI, 1, "1.11", f"The star at {label}", None, estimated)
        return
    for town in _BADHR_TOWNS:
        if any(state.friends_at(label, SYRIAN) for label in state.setup.map.landmark(town)):
            yield Points(SYRIAN, 1, "4.3", f"{town} occupied")


def _grip(state: HeightsState, side: str) -> object:
    """All that a side's control of its stars depends on."""
    own = stars(state, side)
    manned = state.occupied(side) & state.region_set(f"{side} star")
    lines = manned and (supply.lines(state, side), state.on_map(side, "headquarters"))
    return lines, list(map(state.board.stacks.get, own)), list(map(state.war.holders.get, own))


def standing(state: HeightsState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    syrian = (_grip(state, SYRIAN), state.war.high_water, state.costs)
    high = state.reusing("Syrian stars", syrian, lambda: _new_high(state))
    israeli = state.occupied(SYRIAN) if is_badhr(state.setup) else _grip(state, ISRAELI)
    last = state.reusing("at the end", (israeli, state.costs), lambda: list(_at_the_end(state)))

    def judge() -> Standing:
        totals, scale = (
            state.totals(unearned := [*filter(None, [high]), *last]),
            levels(state.setup),
        )
        measure = totals[SYRIAN] - totals[ISRAELI] * (scale.measure == "lead")
        verdict = scale.bands[sum(measure > edge for edge in scale.edges)].name
        return Standing(
            (*state.earned_points, *unearned), (), verdict if stars(state, SYRIAN) else ""
        )

    return state.reusing("standing", (len(state.earned_points), high, last, state.costs), judge)
