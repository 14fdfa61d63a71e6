"""The airlifts, the ceasefire and sudden death (19.2, 21.0)."""

import re

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, needs
from hexreplay_engine.titles.crisis import politics, sudden_death
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

rules = CrisisRules()
_US_NEEDS = (250, 25)


@rules.action("21.1 21.2", "airlift", "vote")
def politics_are_for_the_variable_campaign(state: CrisisState, action: Action) -> Reports:
    rule = "21.1" if action.verb == "airlift" else "21.2"
    if not state.special.variable:
        yield Fault(
            "Only the variable campaign has such rolls. Add “Options: variable”.", rule=rule
        )
    elif any(each.side == action.side for each in state.phase.done(action.verb)):
        yield Fault(f"The {action.side}s have made this roll already in this turn.", rule=rule)


@rules.action("21.1.1", "airlift", needs=needs(Intervention="21.1.1"))
def airlift_has_its_conditions(state: CrisisState, action: Action) -> Reports:
    war = state.war
    if action.side == EGYPTIAN and state.is_before(9):
        yield Fault(
            "The Soviet airlift is rolled for only after October 8.", "", state.calendar.rests_on
        )
    losses = (war.ground_losses[ISRAELI], war.air_losses[ISRAELI])
    short = any(have < need for have, need in zip(losses, _US_NEEDS, strict=True))
    if action.side == ISRAELI and (short or EGYPTIAN not in war.airlifts):
        yield Fault(
            "The American airlift waits for the Soviet one, and for Israeli losses of "
            "{} VP and {} air steps. They stand at {} and {}.".format(*_US_NEEDS, *losses)
        )


@rules.action("21.2.2", "violate")
def ceasefire_is_violated_as_it_falls(state: CrisisState, _action: Action) -> Reports:
    if state.war.violations >= politics.MOST_VIOLATIONS:
        yield Fault(f"A ceasefire may be violated for {politics.MOST_VIOLATIONS} turns at most.")
    elif politics.last_turn(state) != state.board.turn:
        yield Fault("No ceasefire is about to end the game.", "", state.calendar.rests_on)


@rules.check("21.2", on=ev.PhaseBegan)
def ceasefire_ends_the_game(state: CrisisState, event: ev.PhaseBegan) -> Reports:
    if event.turn > (last := politics.last_turn(state)) >= state.board.turn > 0:
        message = f"The ceasefire ended the game after turn {last}, and nobody violated it."
        yield Fault(message, "", state.calendar.rests_on)


@rules.check("19.2 19.2.1 19.2.2", on=ev.PhaseBegan)
def sudden_death_ends_the_game(state: CrisisState, _event: ev.PhaseBegan) -> Reports:
    if not state.war.sudden_winner and (side := sudden_death.winner(state)):
        message = f"The {side}s have met four of their five conditions, so the game is over."
        yield Fault(message, "", state.by_the_map)


@rules.action("19.2", "Egyptian chits", "Israeli chits")
def five_chits_are_drawn(state: CrisisState, action: Action) -> Reports:
    drawn = {int(number) for number in re.findall(r"\d+", action.detail)}
    if not state.special.sudden_death:
        yield Fault("This game is not played with chits. Add “Options: sudden death”.")
    elif len(drawn) != 5 or not drawn <= set(range(1, 11)):
        yield Fault("Each side has five different chits, numbered from 1 to 10.")


@rules.action("19.2.1", "solidarity")
def solidarity_is_demanded_in_its_time(state: CrisisState, _action: Action) -> Reports:
    early = state.is_before(10)
    if 10 not in state.war.chits.get(ISRAELI, ()):
        yield Fault("The Israelis do not hold the Arab Solidarity chit, which is number 10.")
    elif early or state.calendar.initiative:
        message = "The chit is played after October 9, and before the Israelis gain the initiative."
        yield Fault(message, "", state.calendar.rests_on)
