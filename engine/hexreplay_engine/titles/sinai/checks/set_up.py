"""The forces that a game begins with."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import Reports, Rules, SetUpEnded
from hexreplay_engine.titles.sinai.checks.movement import overstacked
from hexreplay_engine.titles.sinai.special import ARAB, UNMOBILIZED
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, profile

rules = Rules()
IRAQI_BRIGADES = 3


def _is_added_freely(state: SinaiState, unit: Piece) -> bool:
    """Whether the rulebook leaves room for a unit that it does not list."""
    if not (force := state.terms(unit)):
        return False
    others = (each for each in state.board.pieces.values() if each.id != unit.id)
    return "Iraqi" not in force.groups or (
        sum(state.terms(each) == force for each in others) < IRAQI_BRIGADES
    )


@rules.check(
    "20.0 20.1.1 20.1.2 20.1.3 20.1.4 23.7.1 23.7.2 23.7.3 23.7.4 24.19.1 24.22.1", on=SetUpEnded
)
def has_only_the_scenarios_units(state: SinaiState, _moment: SetUpEnded) -> Reports:
    for unit in () if state.setup.custom else state.board.pieces.values():
        if unit.id not in state.setup.roster and not _is_added_freely(state, unit):
            message = f"{unit.counter.name} was added, but the scenario has no such unit left."
            yield Fault(message, unit.id, at=state.arrived[unit.id])
    for force in state.scenario.wanting:
        advice = "The rulebook does not list it, so the log's own “place” lines are taken on trust."
        yield MissingData(force.name, advice, force.rule)


@rules.check("20.0", on=ev.Placed)
def places_before_play(state: SinaiState, event: ev.Placed) -> Reports:
    late = state.board.turn and isinstance(event.place, str) and not state.setup.custom
    if late:
        name = event.counter.name
        yield Fault(f"{name} was added to the map. Once play has begun, units only “enter”.")


@rules.check("20.2", on=ev.Marked)
def sleeps_only_when_napping(state: SinaiState, event: ev.Marked) -> Reports:
    if event.marker != UNMOBILIZED or event.derived or not event.on:
        return
    if state.board.turn or not (state.special.napping or state.setup.custom):
        yield Fault(f"{state.name(event.piece)} was turned face down, which no rule here allows.")


def _on_a_border(state: SinaiState, unit: Piece) -> bool:
    country = state.geography.country
    around = (country.get(label) for label in state.ground.grid.neighbours[unit.hex])
    return any(each not in (None, country.get(unit.hex)) for each in around)


@rules.check(
    "22.2.3 22.5 22.6 23.4 23.5 23.8 24.20.1 24.21.1 24.21.6 24.22.7 25.3 25.6 25.7 25.8",
    on=SetUpEnded,
)
def sets_up_where_it_belongs(state: SinaiState, moment: SetUpEnded) -> Reports:
    special, absent = state.special, dict[str, list[str]]()
    for unit in state.board.pieces.values():
        force, name = state.terms(unit), unit.counter.name
        if not force or force.turn or force.trigger:
            continue
        at, on_the_map = state.arrived[unit.id], (state.ground.basis,)
        if not unit.hex:
            absent.setdefault(force.rule, []).append(name)
        elif profile(unit).nation == "Palestinian" and special.palestinians_in_gaza:
            if unit.hex not in state.setup.map.landmark("Gaza Strip"):
                yield Fault(f"{name} must start in the Gaza Strip.", unit.id, (), "22.2.3", at)
        elif not state.in_areas(unit.hex, force):
            message = f"{name} was set up at {unit.hex}. It must start {force.where}."
            yield Fault(message, unit.id, on_the_map, force.rule, at)
        elif is_sam(unit) and special.sams_roam and _on_a_border(state, unit):
            yield Fault(f"{name} was set up in a border hex.", unit.id, on_the_map, "25.1", at)
    for rule, names in absent.items() if moment.play_follows else ():
        many = counted(len(names), "unit")
        yield Fault(f"Play began with {many} not set up: {listed(names, most=6)}.", rule, rule=rule)
    held = any(unit.side == ARAB for unit in state.board.at(special.must_hold))
    if special.must_hold and moment.play_follows and not held:
        yield Fault(f"An Egyptian battalion must start at {special.must_hold}.", rule="23.4")
    yield from overstacked(state)
