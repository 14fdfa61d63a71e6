"""The forces that a game begins with."""

from hexreplay_engine.mechanics.arrivals import (
    everyone_is_set_up,
    misplaced,
    places_before_play,
    starting_units,
)
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules, SetUpEnded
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
            what = "was added, but the scenario has no such unit left."
            yield unit_fault(unit, what, at=state.arrived[unit.id])
    for force in state.scenario.wanting:
        advice = "The rulebook does not list it, so the log's own “place” lines are taken on trust."
        yield MissingData(force.name, advice, force.rule)


rules.check("20.0", on=ev.Placed)(places_before_play)


@rules.check("20.2", on=ev.Marked, only=UNMOBILIZED)
def sleeps_only_when_napping(state: SinaiState, event: ev.Marked) -> Reports:
    if event.derived or not event.on:
        return
    if state.board.turn or not (state.special.napping or state.setup.custom):
        yield Fault(f"{state.name(event.piece)} was turned face down, which no rule here allows.")


@rules.check(
    "22.2.3 22.5 22.6 23.4 23.5 23.8 24.20.1 24.21.1 24.21.6 24.22.7 25.3 25.6 25.7 25.8",
    on=SetUpEnded,
)
def sets_up_where_it_belongs(state: SinaiState, moment: SetUpEnded) -> Reports:
    special = state.special
    for unit, force in (each for each in starting_units(state) if each[0].hex):
        at = state.arrived[unit.id]
        if profile(unit).nation == "Palestinian" and special.palestinians_in_gaza:
            if unit.hex not in state.setup.map.landmark("Gaza Strip"):
                yield unit_fault(unit, "must start in the Gaza Strip.", (), "22.2.3", at)
        elif fault := misplaced(state, unit, unit.hex, force, force.rule):
            yield fault._replace(rests_on=state.by_the_map)
        elif is_sam(unit) and special.sams_roam and state.geography.is_border(unit.hex):
            yield unit_fault(unit, "was set up in a border hex.", state.by_the_map, "25.1", at)
    yield from everyone_is_set_up(state, moment)
    if special.must_hold and moment.play_follows and not state.friends_at(special.must_hold, ARAB):
        yield Fault(f"An Egyptian battalion must start at {special.must_hold}.", rule="23.4")
    yield from overstacked(state)
