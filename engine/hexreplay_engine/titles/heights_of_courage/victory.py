"""Control of the stars, and the Syrians' best count against the Israelis' last (1.11, 4.3)."""

from collections.abc import Iterable

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import BOTH, GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.score import Points, Standing, VictoryLevels, graded
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.heights_of_courage import supply
from hexreplay_engine.titles.heights_of_courage.state import NEEDS_NO_LINE, HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN

_BANDS = graded(ISRAELI, SYRIAN, ("Victory",), draw=True)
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
    return supply.traces(state, unit, label) or NEEDS_NO_LINE in state.roles(unit)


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


def _manned(state: HeightsState, side: str, hexes: HexSet) -> HexSet:
    """Return those of some hexes in which one of a side's units can control a star."""
    fed, hungry = state.occupied(side, NEEDS_NO_LINE), 0
    for role, cut_off in supply.untraced(state, side, hexes).items():
        fed, hungry = fed | state.occupied(side, role) ^ cut_off, hungry | cut_off
    return hexes ^ hungry ^ (hungry & fed)


def _last_held(state: HeightsState, side: str, empty: HexSet) -> HexSet:
    return state.sets.of(h for h in state.sets.labels(empty) if controller(state, h) == side)


def held(state: HeightsState, side: str) -> HexSet:
    """Return a side's stars that it controls."""
    own = state.region_set(f"{side} star")
    manned = own & state.occupied(side)
    empty, holders = (
        own ^ (manned | own & state.occupied(state.enemy(side))),
        state.war.holders.copy(),
    )
    found = state.reusing((side, "empty"), (empty, holders), lambda: _last_held(state, side, empty))
    direct = manned and manned & supply.lines(state, side).direct
    if far := manned ^ direct:
        stacks = list(map(state.board.stacks.get, stars(state, side)))
        inputs = (supply.lines(state, side), state.on_map(side, "headquarters"), stacks)
        found |= state.reusing((side, "far"), inputs, lambda: _manned(state, side, far))
    return found | direct


def _is_estimate(state: HeightsState, hexes: Iterable[Hex]) -> bool:
    units = (unit for label in hexes for unit in state.board.at(label))
    return state.map_is_unsure or any(supply.missing_data(state, u) for u in units)


def _new_high(state: HeightsState) -> Points | None:
    """What the Syrians would add to their record if the turn ended now."""
    hexes, record = sorted(state.sets.labels(held(state, SYRIAN))), state.war.high_water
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
        for label in sorted(state.sets.labels(held(state, ISRAELI))):
            estimated = _is_estimate(state, [label])
            yield Points(ISRAELI, 1, "1.11", f"The star at {label}", None, estimated)
        return
    for town in _BADHR_TOWNS:
        if any(state.friends_at(label, SYRIAN) for label in state.setup.map.landmark(town)):
            yield Points(SYRIAN, 1, "4.3", f"{town} occupied")


def standing(state: HeightsState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    badhr = is_badhr(state.setup)
    own, other = state.cached(
        BOTH, "stars", lambda: (held(state, SYRIAN), 0 if badhr else held(state, ISRAELI))
    )
    estimated = state.map_is_unsure or [
        _is_estimate(state, [h]) for h in state.sets.labels(own | other)
    ]
    return state.standing_with(
        (own, other, estimated, badhr and state.occupied(SYRIAN)),
        lambda: (*filter(None, [_new_high(state)]), *_at_the_end(state)),
        lambda totals: levels(state.setup).verdict(totals) if stars(state, SYRIAN) else "",
    )
