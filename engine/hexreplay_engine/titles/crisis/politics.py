"""The initiative, the airlifts and the United Nations ceasefire (3.6, 21.0)."""

from hexreplay_engine.titles.crisis import (
    air_defences,
    calendar,
    replacements,
    sudden_death,
    supply,
    tables,
    zones,
)
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Judgement
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN, ISRAELI, SIDES

MOST_VIOLATIONS = 4
_HISTORICAL_CEASEFIRE = calendar.half_day_of(22)
_LOSSES_FOR_INITIATIVE = 175


def read_airlift(state: CrisisState, action: Action) -> TableResult:
    """Read the roll for a superpower's airlift."""
    return tables.read(
        state.charts["Intervention"], action.total, replacements.SPONSORS[action.side]
    )


def begin_airlift(state: CrisisState, action: Action) -> None:
    if action.outcome == "yes" and state.half is not None:
        state.war.airlifts.setdefault(action.side, state.half)


def read_vote(state: CrisisState, action: Action) -> TableResult:
    """Read a side's roll for the ceasefire vote."""
    own, other = (
        len(sudden_death.met(state, side)) for side in (action.side, state.enemy(action.side))
    )
    found = tables.read(state.charts[f"{action.side} ceasefire"], other, own)
    why = f"With {own} conditions met to {other}, the value is {found.value}, so {action.total}"
    vote = "yes" if action.total >= int(found.value) else "no"
    return TableResult(vote, (*found.rests_on, state.ground.basis), why)


def vote(state: CrisisState, _action: Action) -> None:
    """Set the ceasefire's turn, once both sides have voted for it."""
    ayes = {each.side for each in state.phase.done("vote") if each.outcome == "yes"}
    if len(ayes) == len(SIDES) and not state.war.ceasefire:
        state.war.ceasefire = state.board.turn + 2


def last_turn(state: CrisisState) -> int:
    """The turn after which a ceasefire ends the game; 0 if there is none."""
    imposed, opening = state.war.ceasefire, state.calendar.opening
    if state.special.campaign and not state.special.variable and opening is not None:
        imposed = _HISTORICAL_CEASEFIRE - opening + state.calendar.first_turn
    return imposed and imposed + state.war.violations


def violate(state: CrisisState, action: Action) -> None:
    """Record and score a violation of the ceasefire."""
    state.war.violations += 1
    state.award(state.enemy(action.side), 50, "19.1.1", f"The {action.side}s violate the ceasefire")


def grounds_for_initiative(state: CrisisState, half: int | None) -> Judgement:
    """Whether 3.6.1 gives the Israelis the initiative, the time of day aside."""
    if state.war.ground_losses[EGYPTIAN] >= _LOSSES_FOR_INITIATIVE:
        return Judgement(True)
    if half is None or half < calendar.half_day_of(13):
        return Judgement(False, state.calendar.rests_on)
    fed = (unit for unit in state.on_map(EGYPTIAN) if supply.supplied(state, unit).holds)
    penned = all(air_defences.under_sams(state, unit.hex, EGYPTIAN) for unit in fed)
    costs, enemy = state.costs, state.barred(ISRAELI, role=ARMED)
    clear = state.sets.of(costs.roads) & zones.control(state)[1] & ~enemy
    edge = state.sets.of(h for h in costs.roads if "east" in costs.grid.edges(h))
    road = state.sets.flood(edge & clear, clear, costs.road_ways) & state.sets.of(costs.banks)
    return Judgement(penned or bool(road), state.by_the_map)
