"""Gathers each action from its events, and hands it to the rules that it belongs to."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import weakest
from hexreplay_engine.referee.findings import MissingData, StepSource
from hexreplay_engine.referee.vocabulary import OUTCOME
from hexreplay_engine.titles.crisis import (
    action_specs,
    air_defences,
    air_display,
    ambushes,
    arrivals,
    bombardment,
    bridges,
    calendar,
    ground_combat,
    missions,
    organisation,
    politics,
    replacements,
    sudden_death,
    tables,
    units,
)
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, SIDES

_Act: TypeAlias = "Callable[[CrisisState, Action], object]"
_Read: TypeAlias = "Callable[[CrisisState, Action], TableResult | None]"


def _date(state: CrisisState, action: Action) -> None:
    if day := re.search(r"\d+", action.detail):
        dates = state.calendar
        dates.opening = calendar.half_day_of(int(day[0]), action.detail.endswith("night"))
        dates.first_turn, dates.rests_on = max(state.board.turn, 1), ()


def _first(state: CrisisState, action: Action) -> None:
    if action.detail and not state.board.turn:
        state.calendar.first = action.detail


def _boundary(state: CrisisState, action: Action) -> None:
    if action.detail:
        hexes = tuple(where.partition("/")[0] for where in action.where)
        state.war.boundaries[units.hq_key(action.detail)] = hexes
        state.invalidate()


_BEGIN: dict[str, _Act] = {
    "date": _date,
    "first": _first,
    "boundary": _boundary,
    "relieve": arrivals.relieve,
    "load": organisation.load,
    "unload": organisation.unload,
    "convert": organisation.convert,
    "breakthru": lambda state, action: ground_combat.claim_breakthru(state, action.units),
    "antitank": ambushes.open_fire,
    "bombard": bombardment.open_fire,
    "break down": organisation.break_down,
    "recombine": organisation.recombine,
    "absorb": organisation.absorb,
    "build": bridges.begin,
    "bridge": bridges.complete,
    "demolish": bridges.demolish_unopposed,
    "dismantle": bridges.dismantle,
    "ambush": ambushes.attempt,
    "replenish": air_defences.replenish,
    **dict.fromkeys(missions.KINDS, missions.begin),
    **dict.fromkeys(("escort", "intercept"), missions.join),
    **dict.fromkeys(("fire", "SAM", "bomb"), missions.declare),
    **dict.fromkeys(("Egyptian chits", "Israeli chits"), sudden_death.draw),
    "solidarity": sudden_death.demand_solidarity,
    "violate": politics.violate,
}
_ROLLED: dict[str, _Act] = {"allocate": bombardment.allocate, "repair": air_defences.repair}
# What a roll comes to, and what follows from that.
_DECIDED: dict[str, tuple[_Read, _Act]] = {
    "snafu": (ground_combat.read_snafu, ground_combat.snafu),
    "antitank": (ambushes.read_fire, ambushes.hit),
    "bombard": (bombardment.read_bombardment, bombardment.bombard),
    "recover": (replacements.read_recovery, replacements.recover),
    "release": (arrivals.read_release, arrivals.release),
    "demolish": (bridges.read_demolition, bridges.demolish),
    "ambush": (ambushes.read_attempt, ambushes.resolve_attempt),
    "maintain": (air_display.read_maintenance, air_display.maintain),
    "Golan": (air_display.read_golan, air_display.commit),
    "attrition": (air_display.read_attrition, air_display.apply_attrition),
    "detect": (missions.read_detection, missions.detect),
    "fire": (missions.read_air_combat, missions.shoot),
    "SAM": (missions.read_sam_fire, missions.sam_fire),
    "bomb": (missions.read_bombing, missions.bomb),
    "airlift": (politics.read_airlift, politics.begin_airlift),
    "vote": (politics.read_vote, politics.vote),
}


def _side(state: CrisisState, action: Action) -> str:
    """Whose action it is: as it is stated, or by its units, or by what it is done to."""
    verb = action.verb
    for stated in (action.detail, verb.partition(" ")[0]):
        if stated in SIDES:
            return stated
    if verb in ("detect", "SAM") and state.mission:
        return state.enemy(state.mission.side)
    if action.units:
        return action.units[0].side
    if verb in ("boundary", "release"):
        return EGYPTIAN
    if verb in ("relieve", "Golan", "solidarity"):
        return ISRAELI
    if track := air_defences.named(action.detail):
        return air_defences.owner(track)
    if verb == "antitank" and (stack := state.board.at(action.place)):
        return state.enemy(stack[-1].side)
    if verb == "dismantle" and (bridge := state.war.bridges.get(action.place)):
        return bridge.side
    if verb in ("build", "bridge") and (kit := bridges.equipment(state, action)):
        return kit.side
    if verb == "snafu" and (now := state.open_attack()) and now[1].attack.snafu:
        return now[1].defense.side
    return state.board.side or state.first_player


def action_of(state: CrisisState, event: ev.Acted) -> Action:
    """Build the action that an event states."""
    mark = StepSource(state.step, event.source)
    action = Action(event.action, event.detail, state.units(event.pieces), event.where, mark, "")
    action.side = _side(state, action)
    return action


def awaiting_roll(state: CrisisState) -> Action | None:
    """The last action, if it is one that is rolled for and has not been."""
    action = state.action
    rolled = action and (action.verb in _DECIDED or action.verb in _ROLLED)
    return action if action and rolled and not (action.roll or action.outcome) else None


def roll_result(
    state: CrisisState, action: Action, roll: ev.Rolled
) -> TableResult | MissingData | None:
    """What the rules make of a roll for an action, were it made now."""
    if action.verb not in _DECIDED:
        return None
    try:
        return _DECIDED[action.verb][0](state, replace(action, roll=roll))
    except tables.MissingDataError as error:
        return error.gap


def awaited_result(state: CrisisState, roll: ev.Rolled) -> TableResult | MissingData | None:
    """What a roll that is about to be made comes to, for the action that awaits one."""
    action = awaiting_roll(state)
    return roll_result(state, action, roll) if action else None


def remember(state: CrisisState, event: ev.Acted | ev.Rolled) -> None:
    """Update the state with an action, its roll or its outcome."""
    if isinstance(event, ev.Rolled):
        if action := awaiting_roll(state):
            action.reading, action.roll = state.facts(event, awaited_result), event
            wreck = replacements.wreck_at(state, action) if action.verb == "recover" else None
            state.rollers[state.step] = (wreck or action).side
            if action.verb in _ROLLED:
                _ROLLED[action.verb](state, action)
    elif event.action == OUTCOME:
        if (action := state.action) and action.verb in _DECIDED and not action.outcome:
            action.outcome = event.detail
            _DECIDED[action.verb][1](state, action)
    elif event.action in action_specs.ACTIONS:
        action = state.action = state.facts(event, action_of)
        state.phase.title_actions.append(action)
        if action.verb not in missions.PARTS:
            state.mission = None
        if action.verb in _BEGIN:
            _BEGIN[action.verb](state, action)


def unstated_outcome(state: CrisisState) -> Iterator[ev.Event]:
    """Yield the table's outcome for the last action, if the log leaves it out."""
    action = state.action
    if action and isinstance(action.reading, TableResult) and not action.outcome:
        yield ev.Acted(OUTCOME, detail=action.reading.value, derived=weakest(action.rests_on))
