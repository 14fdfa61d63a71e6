"""The set-up and the reinforcements. A title gives these checks their numbers."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, SetUpEnded
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titles.standard_combat.checks.movement import overstacked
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


def _misplaced(
    state: StandardCombatState, unit: Piece, label: Hex, force: Force, verb: str
) -> Reports:
    if not state.is_drawn(force):
        advice = "A pack's map can give them, or lines such as “terrain 30.01 Area B”."
        yield MissingData("the hexes where some forces set up or enter", advice, force.rule)
    if not state.in_areas(label, force):
        on_some_map = state.within(label, state.areas(force), regions=False)
        message = f"{unit.counter.name} {verb} at {label}. Its place is {force.where}."
        yield Fault(message, unit.id, (state.ground.basis,) * on_some_map, force.rule)


def sets_up_where_it_belongs(state: StandardCombatState, moment: SetUpEnded) -> Reports:
    absent = []
    for unit in state.board.pieces.values():
        force, at = state.terms(unit), state.arrived[unit.id]
        if not force or (force.turn and not unit.hex):
            continue
        if force.turn:
            message = f"{unit.counter.name} was set up, but it arrives on turn {force.turn}."
            yield Fault(message, unit.id, rule=force.rule, at=at)
        elif not unit.hex:
            absent.append(unit.counter.name)
        else:
            for report in _misplaced(state, unit, unit.hex, force, "was set up"):
                yield report._replace(at=at) if isinstance(report, Fault) else report
    if absent and moment.play_follows:
        many = counted(len(absent), "unit")
        yield Fault(f"Play began with {many} not set up: {listed(absent, most=6)}.")
    for side in state.setup.title.sides:
        yield from overstacked(state, side)


def has_only_the_scenarios_units(state: StandardCombatState, event: ev.Placed) -> Reports:
    unit, roster = Piece(event.counter, event.place), state.setup.roster
    if state.setup.custom or event.derived:
        return
    if state.board.turn and unit.hex:
        yield Fault(f"{unit.counter.name} was added to the map. In play, units only “enter”.")
    elif unit.id in roster:
        return
    elif any(
        unit.counter.designation == each.counter.designation != "" for each in roster.values()
    ):
        yield Fault(f"{unit.counter.name} was added, but the scenario has it already.", unit.id)
    elif not any(force.open and force.side == unit.side for force in state.scenario.forces):
        yield Fault(f"{unit.counter.name} was added, but the scenario has no such unit.", unit.id)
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
    if event.how != "enter" or not isinstance(label, str):
        return
    for unit in arriving:
        name, force = unit.counter.name, state.terms(unit)
        if board.side != unit.side or board.phase not in (REINFORCEMENT, MOVEMENT):
            yield Fault(f"{name} arrived in {state.phase_name}.", f"{unit.id} phase")
        if state.friends_at(label, state.enemy(unit.side)):
            yield Fault(f"{name} arrived at {label}, which the enemy holds.", f"{unit.id} held")
        if force and force.turn:
            yield from _misplaced(state, unit, label, force, "arrived")
            if not force.trigger and state.due(unit) > board.turn:
                message = f"{name} arrived on turn {board.turn}. It is due on turn {force.turn}."
                yield Fault(message, f"{unit.id} early", rule=force.rule)


def arrives_on_time(state: StandardCombatState, _moment: PhaseEnded) -> Reports:
    board, late = state.board, []
    for unit in board.pieces.values() if board.phase == MOVEMENT else ():
        if unit.status == "waiting" and unit.side == board.side and state.due(unit) == board.turn:
            force = state.terms(unit)
            late += [unit.counter.name] if force and arrival_hexes(state, force) else []
    if late:
        message = f"{listed(late, most=6)} did not arrive on turn {board.turn}, when due."
        yield Fault(message, rests_on=(SERIES,))
