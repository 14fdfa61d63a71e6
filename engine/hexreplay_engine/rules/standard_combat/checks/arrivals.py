"""The set-up and the reinforcements. A title gives these checks their numbers."""

from hexreplay_engine import events as ev
from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import PhaseEnded, Reports, SetUpEnded
from hexreplay_engine.rules.standard_combat.checks.movement import overstacked
from hexreplay_engine.rules.standard_combat.play import StandardCombat
from hexreplay_engine.rules.standard_combat.terms import MOVEMENT, REINFORCEMENT, SERIES


def gates(play: StandardCombat, force: Force) -> list[Hex]:
    """The hexes where a force could come in now."""
    regions = (
        label for area in play.areas(force) if area.region for label in play.region(area.region)
    )
    labels = sorted(regions) or play.ground.grid.hexes
    enemy = play.enemy(force.side)
    return [h for h in labels if play.in_areas(h, force) and not play.friends_at(h, enemy)]


def _misplaced(play: StandardCombat, unit: Piece, label: Hex, force: Force, verb: str) -> Reports:
    if not play.is_drawn(force):
        advice = "A pack's map can give them, or lines such as “terrain 30.01 Area B”."
        yield Gap("the hexes where some forces set up or enter", advice, force.rule)
    if not play.in_areas(label, force):
        on_some_map = play.within(label, play.areas(force), regions=False)
        message = f"{unit.counter.name} {verb} at {label}. Its place is {force.where}."
        yield Fault(message, unit.id, (play.ground.basis,) * on_some_map, force.rule)


def sets_up_where_it_belongs(play: StandardCombat, moment: SetUpEnded) -> Reports:
    absent = []
    for unit in play.board.pieces.values():
        force, at = play.terms(unit), play.arrived[unit.id]
        if not force or (force.turn and not unit.hex):
            continue
        if force.turn:
            message = f"{unit.counter.name} was set up, but it arrives on turn {force.turn}."
            yield Fault(message, unit.id, rule=force.rule, at=at)
        elif not unit.hex:
            absent.append(unit.counter.name)
        else:
            for report in _misplaced(play, unit, unit.hex, force, "was set up"):
                yield report._replace(at=at) if isinstance(report, Fault) else report
    if absent and moment.play_follows:
        many = counted(len(absent), "unit")
        yield Fault(f"Play began with {many} not set up: {listed(absent, most=6)}.")
    for side in play.setting.title.sides:
        yield from overstacked(play, side)


def has_only_the_scenarios_units(play: StandardCombat, event: ev.Placed) -> Reports:
    unit, roster = Piece(event.counter, event.place), play.setting.roster
    if play.setting.custom or event.derived:
        return
    if play.board.turn and unit.hex:
        yield Fault(f"{unit.counter.name} was added to the map. In play, units only “enter”.")
    elif unit.id in roster:
        return
    elif any(
        unit.counter.designation == each.counter.designation != "" for each in roster.values()
    ):
        yield Fault(f"{unit.counter.name} was added, but the scenario has it already.", unit.id)
    elif not any(force.open and force.side == unit.side for force in play.scenario.forces):
        yield Fault(f"{unit.counter.name} was added, but the scenario has no such unit.", unit.id)
    elif play.terms(unit):
        advice = "The rulebook does not list it, so the log's “place” lines are taken on trust."
        yield Gap("the make-up of most formations", advice)
    else:
        advice = "Add one that the scenario has to the “place” line, as in “; formation 7 Inf Div”."
        yield Gap("the formations of some units, and so where and when they come in", advice)


def arrives_when_and_where_it_is_due(play: StandardCombat, event: ev.Moved) -> Reports:
    board, label = play.board, event.path[0]
    arriving = [unit for unit in map(play.unit, event.pieces) if unit.status == "waiting"]
    if event.how != "enter" or not isinstance(label, str):
        return
    for unit in arriving:
        name, force = unit.counter.name, play.terms(unit)
        if board.side != unit.side or board.phase not in (REINFORCEMENT, MOVEMENT):
            yield Fault(f"{name} arrived in {play.phase_name}.", f"{unit.id} phase")
        if play.friends_at(label, play.enemy(unit.side)):
            yield Fault(f"{name} arrived at {label}, which the enemy holds.", f"{unit.id} held")
        if force and force.turn:
            yield from _misplaced(play, unit, label, force, "arrived")
            if not force.trigger and play.due(unit) > board.turn:
                message = f"{name} arrived on turn {board.turn}. It is due on turn {force.turn}."
                yield Fault(message, f"{unit.id} early", rule=force.rule)


def arrives_on_time(play: StandardCombat, _moment: PhaseEnded) -> Reports:
    board, late = play.board, []
    for unit in board.pieces.values() if board.phase == MOVEMENT else ():
        if unit.status == "waiting" and unit.side == board.side and play.due(unit) == board.turn:
            force = play.terms(unit)
            late += [unit.counter.name] if force and gates(play, force) else []
    if late:
        message = f"{listed(late, most=6)} did not arrive on turn {board.turn}, when due."
        yield Fault(message, rests_on=(SERIES,))
