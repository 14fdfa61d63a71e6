"""The order of play, the dice, the tables that actions are read from, and the initiative."""

from hexreplay_engine.mechanics import combat_checks, sequence_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, needs
from hexreplay_engine.referee.vocabulary import OUTCOME
from hexreplay_engine.titles.crisis import (
    action_specs,
    actions,
    calendar,
    missions,
    politics,
    supply,
    terms,
    victory,
)
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN

rules = CrisisRules()

rules.check("3.0 3.4", on=ev.PhaseBegan)(sequence_checks.phases_come_in_order)
rules.check("19.0", on=(ev.Moved, ev.CombatDeclared, ev.PhaseBegan, ev.Acted))(
    sequence_checks.nothing_follows_the_result
)

_UPKEEP = [
    verb for verb, spec in action_specs.ACTIONS.items() if spec.phases == (terms.MAINTENANCE,)
]
_NEEDS = needs(
    Snafu="9.2.2",
    Antitank="9.5 9.4.2 17.2.1",
    Hits="10.2.1 10.2.2 18.7.1",
    Maintenance="18.1.1",
    Radar="18.2.1 18.4.1",
    SAM="18.4.3",
    Dogfight="18.6.2",
    Intervention="21.1.1",
    Israeli_ceasefire="21.2.1",
)


@rules.action("3.3 3.1 3.2 3.3.2 3.3.3 3.3.7 4.2.2", *action_specs.ACTIONS)
def deeds_have_their_phases(state: CrisisState, action: Action) -> Reports:
    spec, board = action_specs.ACTIONS[action.verb], state.board
    if not spec.phases or (spec.at_set_up and not board.turn):
        return
    if board.phase not in spec.phases or (spec.own_turn and action.side != board.side):
        whose = f"{action.side} " * spec.own_turn
        when = listed(spec.phases, "or")
        yield Fault(
            f"“{action.verb}” belongs in the {whose}{when} Phase, not in {state.phase_name}.",
            rule=spec.rule,
        )


@rules.action("18.3.1", "strike", "cas", "escort", "intercept", "airlift", *_UPKEEP)
def waits_for_daylight(state: CrisisState, action: Action) -> Reports:
    if state.half is None:
        yield calendar.UNDATED
    elif state.night:
        flown = action.verb in missions.KINDS + missions.PARTS
        rule = "" if flown else action_specs.ACTIONS[action.verb].rule
        yield Fault(
            f"“{action.verb}” is for daylight turns, and this is a night turn.",
            "",
            state.calendar.rests_on,
            rule,
        )


@rules.check("2.0", on=ev.Rolled)
def rolls_the_right_dice_on_a_known_table(state: CrisisState, event: ev.Rolled) -> Reports:
    action = None if event.combat else actions.awaiting_roll(state)
    count = 2 if event.combat else action_specs.ACTIONS[action.verb].dice if action else 0
    yield from combat_checks.dice_faults(event, count) if count else ()
    if action and isinstance(found := state.facts(event, actions.awaited_result), MissingData):
        yield found._replace(rule=action_specs.ACTIONS[action.verb].rule)


@rules.check(" ".join(("12.2.3 13.2.2 15.6 17.2 18.1.2", *_NEEDS)), ev.Acted, OUTCOME, _NEEDS)
def outcome_is_the_tables(state: CrisisState, event: ev.Acted) -> Reports:
    if (action := state.action) and isinstance(found := action.reading, TableResult):
        mission, target = state.mission, action.units[-1].id if action.units else ""
        may_press_on = mission and mission.verb != "transport" and target in mission.planes
        stated = "A" if event.detail == "pressed on" and may_press_on else event.detail
        if stated != found.value:
            message = f"{found.why} gives “{found.value}”, but the log has “{event.detail}”."
            yield Fault(message, "", found.rests_on, action_specs.ACTIONS[action.verb].rule)


@rules.check("3.6.1 3.6", on=ev.PhaseBegan)
def initiative_passes_when_it_is_due(state: CrisisState, moment: ev.PhaseBegan) -> Reports:
    dates = state.calendar
    half = dates.half(moment.turn)
    dusk = half is not None and half % 2 == 1
    if moment.phase == terms.INITIATIVE:
        due = politics.grounds_for_initiative(state, half)
        if not state.special.campaign or dates.initiative:
            yield Fault("The initiative passes once, and only in a campaign.", rule="3.6")
        elif half is None:
            yield calendar.UNDATED
        elif not dusk:
            yield Fault("The initiative only passes as a night turn begins.", "", dates.rests_on)
        elif not due.holds:
            yield Fault(
                "None of the conditions for the Israelis to gain the initiative is met.",
                "",
                due.rests_on,
            )
    elif (
        dusk
        and state.special.campaign
        and dates.first_in(moment.turn) == EGYPTIAN
        and moment.side
        and (moment.turn > state.board.turn > 0 or (not state.board.side and state.board.turn))
        and (due := politics.grounds_for_initiative(state, half)).holds
    ):
        message = f"The Israelis gain the initiative in turn {moment.turn}, and go first from then."
        yield Fault(
            f"{message} Begin the turn with “Turn {moment.turn} Initiative”.", "", due.rests_on
        )


@rules.check("19.1 19.1.1 19.1.2 19.1.3", on=ev.TrackSet)
def stated_total_is_the_schedules(state: CrisisState, event: ev.TrackSet) -> Reports:
    points = state.standing().points
    total = victory.total(state.totals([each for each in points if each.step is None]))
    if event.track == terms.VP_TOTAL and event.value not in (total, victory.total(state.totals())):
        unsure = (Basis("an estimate of the score", Provenance.INFERRED),)
        rests_on = (state.ground.basis, *unsure * any(each.estimated for each in points))
        yield Fault(
            f"The total is given as {event.value}, but it works out as {total}.", "", rests_on
        )


@rules.check("19.1.2", on=PhaseEnded, only=terms.END)
def unsupplied_units_have_sizes(state: CrisisState, _moment: PhaseEnded) -> Reports:
    side = state.board.side
    if any(victory.lacks_a_size(state, unit) for unit in supply.cut_off(state, state.enemy(side))):
        yield MissingData(
            "the size of a unit that is out of supply",
            "Its 5 points are an estimate. Add “size battalion” or another to its “place” line.",
            victory.rule_for(side),
        )


@rules.check("19.0", on=ev.GameEnded)
def result_is_the_scenarios(state: CrisisState, event: ev.GameEnded) -> Reports:
    """On a sketched map, even a total with no estimate in it may lack a town."""
    for report in sequence_checks.result_is_the_scenarios(state, event):
        if isinstance(report, Fault):
            yield report._replace(rests_on=(*report.rests_on, state.ground.basis))


@rules.check("19.0", on=ev.GameEnded, needs=needs(Scenarios="19.0"))
def levels_are_known(state: CrisisState, event: ev.GameEnded) -> Reports:
    if not (event.conceded or state.standing().verdict):
        yield MissingData(
            "the scenario's levels of victory", "Enter them in a pack, from the Play Book."
        )
