"""Victory points and levels: 21, 22.7, 23.6, 24.17 and 25.9."""

from collections.abc import Collection, Iterator

import msgspec

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import BOTH, GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import with_side
from hexreplay_engine.referee.score import Points, Standing, VictoryLevels, graded, is_unsure
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.sinai import supply, territory
from hexreplay_engine.titles.sinai.geography import ARAB_PRIZES
from hexreplay_engine.titles.sinai.special import ARAB, DESTROYED, ISRAELI, SinaiSpecialRules
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import profile

_GOALS = {
    # Its points, and those for each turn in hand.
    "A": (15, 5, "the Canal reached"),
    "B": (5, 1, "Syria cleared"),
    "C": (10, 2, "the West Bank cleared"),
}
_LAST_TURN = {"1956": 16, "1967": 12}
_WITHOUT_JORDAN = 16
_BANDS = graded(
    ARAB, ISRAELI, ("Marginal", "Substantive", "Decisive"), "{margin} {side}", draw=True
)
_LEAST_LEAD = {
    # For each level but the lowest.
    "1956": (35, 40, 45, 50, 55, 60),
    "1967": (35, 45, 55, 65, 70, 75),
    "1973": (-30, -15, 0, 15, 30, 50),
    "race": (-20, -10, 0, 11, 21, 31),
}
_FOR_A_UNIT = {ISRAELI: 1, ARAB: 2}
_FOR_A_HEX = {ISRAELI: 2, ARAB: 5}
_LAST_ROW_OF_LOWER_EGYPT = 33


def by_goals(state: SinaiState) -> bool:
    """Whether the scenario is scored by goals, and not by territory."""
    return state.special.victory in _LAST_TURN


def score_loss(state: SinaiState, unit: Piece, event: ev.Eliminated) -> None:
    """Score a unit's elimination."""
    victor, reason = state.enemy(unit.side), f"{with_side(unit)} eliminated"
    if not by_goals(state):
        state.award(victor, _FOR_A_UNIT[victor], "24.17.1", reason, is_unsure(event))
    elif victor == ARAB:
        state.award(ARAB, profile(unit).strength, "21.2", reason, is_unsure(event))


def score_destruction(state: SinaiState, event: ev.GroundMarked) -> None:
    """Score a destroyed settlement."""
    falls = event.marker == DESTROYED and event.on and by_goals(state)
    if falls and state.stronghold(event.where) == ("settlement", ISRAELI):
        state.award(
            ARAB, 2, "21.2", f"The settlement at {event.where} destroyed", state.map_is_unsure
        )


def _cleared(state: SinaiState, hexes: HexSet) -> bool:
    return bool(hexes) and not hexes & state.occupied(ARAB)


def _passed(state: SinaiState, labels: Collection[Hex]) -> bool:
    return bool(labels) and all(state.last_in.get(label) == ISRAELI for label in labels)


def canal_goals(state: SinaiState) -> list[Hex]:
    """The hexes of goal A."""
    if state.special.victory == "1956":
        return state.geography.approaches
    return state.cached(GROUND, "crossings", lambda: state.geography.east_bank("crossing"))


def note_goals(state: SinaiState) -> None:
    """Record the goals that are now met, and score them."""
    geography, early = state.geography, state.special.victory == "1956"
    holds_out = early and state.immobile and state.unit(state.immobile).hex
    met = {
        "A": not holds_out and _passed(state, canal_goals(state)),
        "B": not early and _cleared(state, state.region_set("Syria", "Golan")),
        "C": state.jordan.at_war and _cleared(state, state.region_set("West Bank")),
    }
    for goal, is_met in met.items():
        points, bonus, what = _GOALS[goal]
        if is_met and goal not in state.goals:
            spare = max(_LAST_TURN[state.special.victory] - state.board.turn, 0)
            reason = f"Goal {goal}, {what}, with {counted(spare, 'turn')} in hand"
            state.award(ISRAELI, points + bonus * spare, "21.1", reason, state.map_is_unsure)
            state.goals[goal] = state.earned_points[-1]
        elif not is_met and (won := state.goals.pop(goal, None)):
            reason = f"Goal {goal}, {what} at step {won.step}, lost again"
            state.award(ISRAELI, -won.points, won.rule, reason, won.estimated)
    watched = state.sets.spread(state.occupied(ISRAELI))
    for label, marker in sorted(state.board.ground_markers):
        city = marker == DESTROYED and geography.strongholds.get(label) == ("city", ISRAELI)
        taken = city and state.sets.bit[label] & state.occupied(ARAB) & ~watched
        if taken and label not in state.sacked:
            state.sacked.add(label)
            reason = f"The city at {label} destroyed and occupied"
            state.award(ARAB, 10, "21.2", reason, state.map_is_unsure)


def _territory(state: SinaiState) -> tuple[int, ...]:
    """For the Israelis and then the Arabs, the enemy units cut off and the hexes captured."""
    isolated, captured = territory.holdings(state)
    arabs = sum([unit.side == ARAB for unit in isolated])
    return arabs, captured[ISRAELI].bit_count(), len(isolated) - arabs, captured[ARAB].bit_count()


def _for_territory(state: SinaiState, counts: tuple[int, ...]) -> Iterator[Points]:
    unsure, by_hexes = state.map_is_unsure, state.special.victory == "1973"
    for side, units, hexes in zip((ISRAELI, ARAB), counts[::2], counts[1::2], strict=True):
        if units:
            reason = f"{counted(units, f'{state.enemy(side)} unit')} cut off"
            yield Points(side, units * _FOR_A_UNIT[side], "24.17.1", reason, None, unsure)
        if by_hexes:
            reason = f"{counted(hexes, f'{state.enemy(side)} hex')} captured"
            yield Points(side, hexes * _FOR_A_HEX[side], "24.17.1", reason, None, unsure)
    if state.jordan.front is not None and by_hexes:
        yield Points(ISRAELI, 10, "24.23", "Amman reached", None, unsure)


def _prizes(state: SinaiState) -> Iterator[tuple[str, int, str, bool]]:
    geography, sets, region = state.geography, state.sets, state.region
    east_bank = geography.east_bank("canal", "crossing")
    whole_bank = _passed(state, {*sets.labels(geography.banks)} - {*east_bank})
    yield ISRAELI, 10, "The Bar Lev Line", _passed(state, region("Bar Lev"))
    yield ISRAELI, 20, "The Canal's west side", whole_bank
    for town in ("Port Said", "Suez"):
        yield ISRAELI, 5, town, _passed(state, region(town)) and not whole_bank
    gates = sets.labels(state.geography.gates_of_amman)
    yield ISRAELI, 10, "A hex beside Amman", any(_passed(state, [label]) for label in gates)
    delta = sets.of(h for h in region("Egypt") if coordinates(h)[1] <= _LAST_ROW_OF_LOWER_EGYPT)
    yield ISRAELI, 10, "The West Bank clear", _cleared(state, state.region_set("West Bank"))
    yield ISRAELI, 5, "Syria clear", _cleared(state, state.region_set("Syria"))
    yield ISRAELI, 15, "Egypt clear, from 0533 north", _cleared(state, delta)
    for name, points in ARAB_PRIZES.items():
        yield ARAB, points, name, not state.raided.isdisjoint(region(name))
    invaders = (unit for unit in state.on_map(ARAB) if unit.hex in region("Israel"))
    yield ARAB, 5, "A supplied unit in Israel", any(supply.in_supply(state, u) for u in invaders)


def _for_the_race(state: SinaiState) -> Iterator[Points]:
    for side, points, what, won in _prizes(state):
        if won:
            rule = "25.9.1" if side == ISRAELI else "25.9.2"
            yield Points(side, points, rule, what, None, state.map_is_unsure)


def standing(state: SinaiState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    special = state.special
    counts = () if by_goals(state) else state.cached(BOTH, "territory", lambda: _territory(state))
    prizes = list(_for_the_race(state)) if special.victory == "race" else []
    handicap = _WITHOUT_JORDAN * (special.victory == "1967" and not state.jordan.at_war)
    return state.standing_with(
        (counts, prizes, state.jordan.front),
        lambda: (*(_for_territory(state, counts) if counts else ()), *prizes),
        lambda totals: _levels(special).verdict(totals, handicap),
        handicap,
    )


def _levels(special: SinaiSpecialRules, rule: str = "") -> VictoryLevels:
    edges = tuple([least + special.shift for least in _LEAST_LEAD[special.victory]])
    return VictoryLevels(rule, "lead", (ISRAELI, ARAB), _BANDS, edges, (edges[2] + edges[3]) / 2)


def levels(setup: GameSetup) -> VictoryLevels:
    """Return the scenario's levels of victory."""
    special = msgspec.convert(setup.scenario.special, SinaiSpecialRules)
    return _levels(special, setup.scenario.cites.get("victory", "21.4.2"))
