"""The airlifts, the ceasefire and sudden death (19.2, 21.0)."""

import re

from hexreplay_engine import events as ev
from hexreplay_engine.rules.crisis import calendar, politics, sudden_death, tables
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_US_NEEDS = (250, 25)


@rules.check("21.1 21.2", on=ev.Acted)
@about("airlift", "vote")
def politics_are_for_the_variable_campaign(play: Crisis, errand: Errand) -> Reports:
    rule = "21.1" if errand.verb == "airlift" else "21.2"
    if not play.special.variable:
        yield Fault(
            "Only the variable campaign has such rolls. Add “Options: variable”.", rule=rule
        )
    elif any(each.side == errand.side for each in play.phase.done(errand.verb)):
        yield Fault(f"The {errand.side}s have made this roll already in this turn.", rule=rule)


@rules.check("21.1.1", on=ev.Acted, needs=tables.needs(Intervention="21.1.1"))
@about("airlift")
def airlift_has_its_conditions(play: Crisis, errand: Errand) -> Reports:
    war = play.war
    if errand.side == EGYPTIAN and play.half is not None and play.half < calendar.half_of(9):
        yield Fault(
            "The Soviet airlift is rolled for only after October 8.", "", play.calendar.rests_on
        )
    losses = (war.ground_losses[ISRAELI], war.air_losses[ISRAELI])
    short = any(have < need for have, need in zip(losses, _US_NEEDS, strict=True))
    if errand.side == ISRAELI and (short or EGYPTIAN not in war.airlifts):
        yield Fault(
            "The American airlift waits for the Soviet one, and for Israeli losses of "
            "{} VP and {} air steps. They stand at {} and {}.".format(*_US_NEEDS, *losses)
        )


@rules.check("21.2.2", on=ev.Acted)
@about("violate")
def ceasefire_is_violated_as_it_falls(play: Crisis, _errand: Errand) -> Reports:
    if play.war.violations >= politics.MOST_VIOLATIONS:
        yield Fault(f"A ceasefire may be violated for {politics.MOST_VIOLATIONS} turns at most.")
    elif politics.last_turn(play) != play.board.turn:
        yield Fault("No ceasefire is about to end the game.", "", play.calendar.rests_on)


@rules.check("21.2", on=ev.PhaseBegan)
def ceasefire_ends_the_game(play: Crisis, event: ev.PhaseBegan) -> Reports:
    if event.turn > (last := politics.last_turn(play)) >= play.board.turn > 0:
        message = f"The ceasefire ended the game after turn {last}, and nobody violated it."
        yield Fault(message, "", play.calendar.rests_on)


@rules.check("19.2 19.2.1 19.2.2", on=ev.PhaseBegan)
def sudden_death_ends_the_game(play: Crisis, _event: ev.PhaseBegan) -> Reports:
    if not play.war.sudden_winner and (side := sudden_death.winner(play)):
        message = f"The {side}s have met four of their five conditions, so the game is over."
        yield Fault(message, "", (play.ground.basis,))


@rules.check("19.2", on=ev.Acted)
@about("Egyptian chits", "Israeli chits")
def five_chits_are_drawn(play: Crisis, errand: Errand) -> Reports:
    drawn = {int(number) for number in re.findall(r"\d+", errand.detail)}
    if not play.special.sudden_death:
        yield Fault("This game is not played with chits. Add “Options: sudden death”.")
    elif len(drawn) != 5 or not drawn <= set(range(1, 11)):
        yield Fault("Each side has five different chits, numbered from 1 to 10.")


@rules.check("19.2.1", on=ev.Acted)
@about("solidarity")
def solidarity_is_demanded_in_its_time(play: Crisis, _errand: Errand) -> Reports:
    early = play.half is not None and play.half < calendar.half_of(10)
    if 10 not in play.war.chits.get(ISRAELI, ()):
        yield Fault("The Israelis do not hold the Arab Solidarity chit, which is number 10.")
    elif early or play.calendar.initiative:
        message = "The chit is played after October 9, and before the Israelis gain the initiative."
        yield Fault(message, "", play.calendar.rests_on)
