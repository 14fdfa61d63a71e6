"""Setting up, and the arrival of reinforcements."""

from hexreplay_engine.mechanics.arrivals import everyone_is_set_up, misplaced, starting_units
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Grid, Hex, coordinates
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules, SetUpEnded
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


@rules.check("3.0", on=ev.Placed)
def places_only_the_scenarios_units(state: ModernBattlesState, event: ev.Placed) -> Reports:
    counter = event.counter
    if not (event.derived or state.setup.custom or counter.id in state.setup.roster):
        reason = (
            "Once play has begun, units arrive only as reinforcements."
            if state.step
            else f"The scenario has no further {counter.side} {counter.factors} to set up."
        )
        yield Fault(f"{counter.name} was added to the game. {reason}", counter.id)


@rules.check("3.0", on=SetUpEnded)
def sets_up_in_its_area(state: ModernBattlesState, moment: SetUpEnded) -> Reports:
    for unit, force in starting_units(state):
        free = unit.hex and not state.setup.roster[unit.id].hex
        if free and (fault := misplaced(state, unit, unit.hex, force, force.rule)):
            yield fault
    yield from everyone_is_set_up(state, moment)
    for place, stack in state.board.stacks.items():
        if len(stack) > 1:
            message = f"{listed(map(state.name, stack))} share {place}. A hex holds one unit."
            yield Fault(message, stack[-1], (), "5.31", state.arrived[stack[-1]])


@rules.check("entry.0", on=ev.Moved, only="enter")
def arrives_on_time(state: ModernBattlesState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    if not (force := state.terms(unit)):
        return
    due, turn = state.due(force), state.board.turn
    if due is None or turn < due:
        when = (
            f"it is not due until turn {due}" if due else "nothing has yet happened to call for it"
        )
        # A trigger is a unit reaching some place, which a different map might have allowed.
        could_be_early = force.trigger and turn > force.delay
        yield unit_fault(
            unit,
            f"arrived on turn {turn}, but {when}.",
            state.by_the_map if could_be_early else (),
            force.rule,
        )


def blocked(state: ModernBattlesState, label: Hex, side: str) -> bool:
    """Whether an entry hex holds an enemy, or a friend in an enemy zone."""
    pinned_friend = bool(state.board.at(label)) and state.in_enemy_zone(label, side)
    return bool(state.blockers(label, side)) or pinned_friend


def _lies_toward(grid: Grid, start: Hex, label: Hex, goal: Hex) -> bool:
    """Whether a hex lies along the start's edge, on the goal's side. Straight inland is either."""
    for edge in grid.edges(start) & grid.edges(label):
        along = 0 if edge in ("north", "south") else 1
        step, wanted = (
            coordinates(each)[along] - coordinates(start)[along] for each in (label, goal)
        )
        if step and step * wanted >= 0:
            return True
    return False


def alternatives(state: ModernBattlesState, unit: Piece, scheduled: Hex) -> list[Hex]:
    """The nearest unblocked edge hex to a blocked entry hex, toward the nearest friendly unit."""
    grid = state.ground.grid
    edge = [h for h in grid.hexes if grid.edges(h) and not blocked(state, h, unit.side)]
    friends = [friend.hex for friend in state.on_map(unit.side) if friend.hex != scheduled]
    closest = grid.nearest(scheduled, friends)
    choices = []
    for friend in [each for each in friends if grid.distance(scheduled, each) == closest] or [""]:
        toward = [h for h in edge if friend and _lies_toward(grid, scheduled, h, friend)] or edge
        least = grid.nearest(scheduled, toward)
        choices += [label for label in toward if grid.distance(scheduled, label) == least]
    return list(dict.fromkeys(choices))


@rules.check("entry.24 entry.22", on=ev.Moved, only="enter")
def arrives_in_its_place(state: ModernBattlesState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    label, force = event.hexes[0], state.terms(unit)
    if force is None or not force.areas:
        if not state.ground.grid.edges(label):
            yield unit_fault(unit, f"arrived at {label}, which is not on the map's edge.")
        return
    if not (fault := misplaced(state, unit, label, force)):
        return
    scheduled = [each for area in force.areas for each in area.hexes.split()]
    if not scheduled or not all(blocked(state, each, unit.side) for each in scheduled):
        yield fault
        return
    choices = [other for each in scheduled for other in alternatives(state, unit, each)]
    if label not in choices:
        yield unit_fault(
            unit,
            f"arrived at {label}. With {listed(scheduled)} blocked, it must take the "
            f"nearest open edge hex toward its nearest friend: {listed(choices, 'or')}.",
            state.by_the_map if state.ground.grid.edges(label) else (),
            "entry.22",
        )
