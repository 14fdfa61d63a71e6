"""The sequence of play, Jordan's rolls, the ceasefire and the result."""

from hexreplay_engine.mechanics import combat_checks, sequence_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import coordinates
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.sinai import supply, territory, updates
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    CEASEFIRE,
    COMMAND,
    EGYPT,
    ISRAELI,
    PARTICIPATION,
)
from hexreplay_engine.titles.sinai.state import SinaiState

rules = Rules()
FREE_TO_ASK_AFTER = 20
PHASES_TO_ASK = 3

rules.check("4.1 4.3", on=ev.PhaseBegan)(sequence_checks.phases_come_in_order)
rules.check("4.1", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    sequence_checks.nothing_follows_the_result
)
rules.check(
    "21.4.2 21.1 21.2 22.7 23.6.1 23.6.2 23.6.3 24.17.1 24.17.2 25.9 25.9.1 25.9.2 25.9.3",
    on=ev.GameEnded,
)(sequence_checks.result_is_the_scenarios)


def phase_rule(state: SinaiState) -> str:
    """Return the number of the rule that gives this turn's sequence of play."""
    if state.board.turn == 1 and state.special.opening:
        return "24.18.2" if state.special.opening == "surprise" else "25.1"
    return state.scenario.cites.get("phases", "4.2")


@rules.check("13.0 13.1 24.8.3 4.2.1.5", on=ev.Rolled, only="")
def rolls_when_a_roll_is_due(state: SinaiState, event: ev.Rolled) -> Reports:
    board = state.board
    if event.combat is not None or board.phase in (CEASEFIRE, COMMAND, PARTICIPATION):
        yield from combat_checks.dice_faults(event, rule="8.0")
    if board.phase == PARTICIPATION and event.combat is None:
        if state.phase.rolled or board.side != ARAB:
            yield Fault("The Arab player rolls for Jordan, once in each turn.")
        elif not updates.jordan_rolls(state):
            staged = state.special.jordan == "staged"
            yield Fault(
                "There is no roll for Jordan on this turn: it is made "
                f"{'once its army is mobilized' if staged else 'on the first four turns'}, "
                "and only until it joins the war.",
                rule="24.8.3" if staged else "13.1",
            )


@rules.check("13.0", on=PhaseEnded, only=PARTICIPATION)
def jordan_is_rolled_for(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.board.side == ARAB and not state.phase.rolled and updates.jordan_rolls(state):
        yield MissingData(
            "the rolls for Jordan's entry",
            "Give each under “Arab Jordanian Participation”. Until then, Jordan is taken to "
            "enter the war when its border is first crossed or attacked.",
        )


@rules.check("10.1.2", on=PhaseEnded)
def israel_has_a_source(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.board.turn > state.special.automatic_supply and not state.geography.has_israeli_cities:
        advice = "State one, as in “terrain 2713 Tel Aviv”. Until then, Israeli units are supplied."
        yield MissingData("the hexes of Israel's cities", advice)


def may_ask(state: SinaiState, side: str) -> bool:
    """Whether a side may ask for a ceasefire."""
    if state.board.turn > FREE_TO_ASK_AFTER:
        return True
    if side == ARAB:
        at_amman = state.jordan.at_war and territory.before_amman(state)
        return bool(at_amman) or state.supplied_phases_over_the_canal >= PHASES_TO_ASK
    (arish,) = state.setup.map.landmark("El Arish")
    return any(
        unit.hex in state.region("Israel")
        or (state.home(unit) == EGYPT and coordinates(unit.hex)[0] > coordinates(arish)[0])
        for unit in state.on_map(ARAB)
        if supply.in_supply(state, unit)
    )


@rules.check("24.16.4 24.16.1 24.16.2 24.16.3", on=ev.Acted, only="request")
def asks_for_a_ceasefire_when_it_may(state: SinaiState, event: ev.Acted) -> Reports:
    if not state.special.ceasefire or state.board.phase != CEASEFIRE or state.phase.asked:
        yield Fault(
            "A ceasefire is requested once, under a heading such as “Turn 9 Ceasefire”, and only "
            "in the scenarios from 1973 on."
        )
    elif not any(may_ask(state, side) for side in event.detail.split() or (ARAB, ISRAELI)):
        needs = {
            ARAB: "a supplied Israeli brigade west of the Canal for three Movement Phases, or a "
            "supplied Israeli unit beside Amman",
            ISRAELI: "a supplied Egyptian unit east of El Arish, or a supplied Arab unit in Israel",
        }
        side = event.detail or ARAB
        yield Fault(
            f"The {side} side asked for a ceasefire. Up to turn {FREE_TO_ASK_AFTER}, that needs "
            f"{needs[side]}.",
            rests_on=state.by_the_map,
            rule="24.16.1" if side == ARAB else "24.16.2",
        )


@rules.check("24.16.4", on=(ev.Moved, ev.CombatDeclared))
def nothing_follows_a_ceasefire(state: SinaiState, _event: ev.Event) -> Reports:
    if state.ceasefire:
        yield Fault("Play went on after the United Nations had declared a ceasefire.")
