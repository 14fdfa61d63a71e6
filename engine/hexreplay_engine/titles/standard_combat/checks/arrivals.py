"""The set-up and the reinforcements. A title gives these checks their numbers."""

from msgspec.structs import replace

from hexreplay_engine.mechanics.arrivals import (
    everyone_is_set_up,
    misplaced,
    overdue,
    places_before_play,
)
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, SetUpEnded
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.terms import MOVEMENT, REINFORCEMENT, SERIES


def arrival_hexes(state: StandardCombatState, force: Force) -> list[Hex]:
    """The hexes where a force could come in now."""
    regions = (
        label for area in state.areas(force) if area.region for label in state.region(area.region)
    )
    labels = sorted(regions) or state.ground.grid.hexes
    enemy = state.enemy(force.side)
    return [h for h in labels if state.in_areas(h, force) and not state.friends_at(h, enemy)]


def _misplaced(state: StandardCombatState, unit: Piece, label: Hex, force: Force) -> Reports:
    if not state.is_drawn(force):
        advice = "A pack's map can give them, or lines such as “terrain 30.01 Area B”."
        yield MissingData("the hexes where some forces set up or enter", advice, force.rule)
    if fault := misplaced(state, unit, label, replace(force, areas=state.areas(force)), force.rule):
        yield fault


def sets_up_where_it_belongs(state: StandardCombatState, moment: SetUpEnded) -> Reports:
    for unit in state.board.on_map():
        if (force := state.terms(unit)) and force.turn:
            what = f"was set up, but it arrives on turn {force.turn}."
            yield unit_fault(unit, what, (), force.rule, state.arrived[unit.id])
        elif force:
            yield from _misplaced(state, unit, unit.hex, force)
    yield from everyone_is_set_up(state, moment, by_force=False)
    yield from overstacked(state)


def has_only_the_scenarios_units(state: StandardCombatState, event: ev.Placed) -> Reports:
    unit, roster = Piece(event.counter, event.place), state.setup.roster
    if state.setup.custom or event.derived:
        return
    if state.board.turn and unit.hex:
        yield from places_before_play(state, event)
    elif unit.id in roster:
        return
    elif any(
        unit.counter.designation == each.counter.designation != "" for each in roster.values()
    ):
        yield unit_fault(unit, "was added, but the scenario has it already.")
    elif not any(force.open and force.side == unit.side for force in state.scenario.forces):
        yield unit_fault(unit, "was added, but the scenario has no such unit.")
    elif state.terms(unit):
        advice = "The rulebook does not list it, so the log's “place” lines are taken on trust."
        yield MissingData("the make-up of most formations", advice)
    else:
        advice = "Add one that the scenario has to the “place” line, as in “; formation 7 Inf Div”."
        yield MissingData(
            "the formations of some units, and so where and when they come in", advice
        )


def arrives_when_and_where_it_is_due(state: StandardCombatState, event: ev.Moved) -> Reports:
    board, label = state.board, event.path[0]
    arriving = [unit for unit in map(state.unit, event.pieces) if unit.status == "waiting"]
    if not isinstance(label, str):
        return
    for unit in arriving:
        name, force = unit.name, state.terms(unit)
        if board.side != unit.side or board.phase not in (REINFORCEMENT, MOVEMENT):
            yield Fault(f"{name} arrived in {state.phase_name}.", f"{unit.id} phase")
        if state.friends_at(label, state.enemy(unit.side)):
            yield Fault(f"{name} arrived at {label}, which the enemy holds.", f"{unit.id} held")
        if force and force.turn:
            yield from _misplaced(state, unit, label, force)
            if not force.trigger and state.due(unit) > board.turn:
                message = f"{name} arrived on turn {board.turn}. It is due on turn {force.turn}."
                yield Fault(message, f"{unit.id} early", rule=force.rule)


def arrives_on_time(state: StandardCombatState, _moment: PhaseEnded) -> Reports:
    def could_arrive(unit: Piece, force: Force) -> object:
        return state.due(unit) == state.board.turn and arrival_hexes(state, force)

    return (fault._replace(rests_on=(SERIES,)) for fault in overdue(state, could_arrive))
