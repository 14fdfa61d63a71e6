"""The order of play, the dice, the tables that deeds are read from, and the initiative."""

from hexreplay_engine import events as ev
from hexreplay_engine.problems import listed
from hexreplay_engine.provenance import Basis, Provenance
from hexreplay_engine.rules import conduct
from hexreplay_engine.rules.crisis import (
    calendar,
    deeds,
    errands,
    missions,
    politics,
    tables,
    terms,
    victory,
)
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import Reports, Rules
from hexreplay_engine.rules.vocabulary import OUTCOME

rules = Rules()

rules.check("3.0 3.4", on=ev.PhaseBegan)(conduct.phases_come_in_order)
rules.check("19.0", on=(ev.Moved, ev.CombatDeclared, ev.PhaseBegan, ev.Acted))(
    conduct.nothing_follows_the_result
)

_BY_DAY = (
    "strike",
    "cas",
    "escort",
    "intercept",
    "maintain",
    "Golan",
    "attrition",
    "repair",
    "replenish",
    "airlift",
)
_NEEDS = tables.needs(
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


@rules.check("3.3 3.1 3.2 3.3.2 3.3.3 3.3.7 4.2.2", on=ev.Acted)
@about(*deeds.DEEDS)
def deeds_have_their_phases(play: Crisis, errand: Errand) -> Reports:
    deed, board = deeds.DEEDS[errand.verb], play.board
    if not deed.phases or (deed.at_set_up and not board.turn):
        return
    if board.phase not in deed.phases or (deed.own_turn and errand.side != board.side):
        whose = f"{errand.side} " * deed.own_turn
        when = listed(deed.phases, "or")
        yield Fault(
            f"“{errand.verb}” belongs in the {whose}{when} Phase, not in {play.phase_name}.",
            rule=deed.rule,
        )


@rules.check("18.3.1", on=ev.Acted)
@about(*_BY_DAY)
def waits_for_daylight(play: Crisis, errand: Errand) -> Reports:
    with_transports = errand.verb in missions.PARTS
    if play.half is None:
        yield calendar.UNDATED
    elif play.night:
        rule = (
            ""
            if with_transports or errand.verb in missions.KINDS
            else deeds.DEEDS[errand.verb].rule
        )
        yield Fault(
            f"“{errand.verb}” is for daylight turns, and this is a night turn.",
            "",
            play.calendar.rests_on,
            rule,
        )


@rules.check("2.0", on=ev.Rolled)
def rolls_the_right_dice(play: Crisis, event: ev.Rolled) -> Reports:
    errand = None if event.combat else errands.awaiting_roll(play)
    count = 2 if event.combat else deeds.DEEDS[errand.verb].dice if errand else 0
    each = all(1 <= die <= 6 for die in event.dice) and len(event.dice) in (0, count)
    if count and not (each and count <= event.total <= 6 * count):
        roll = "+".join(map(str, event.dice or [event.total]))
        yield Fault(
            f"The roll is given as {roll}, but this takes "
            f"{'two dice' if count == 2 else 'one die'}."
        )


@rules.check(
    " ".join(("12.2.3 13.2.2 15.6 17.2 18.1.2", *_NEEDS)), on=(ev.Rolled, ev.Acted), needs=_NEEDS
)
def outcome_is_the_tables(play: Crisis, event: ev.Rolled | ev.Acted) -> Reports:
    if isinstance(event, ev.Rolled):
        errand = None if event.combat else errands.awaiting_roll(play)
        if errand and isinstance(found := errands.reading(play, errand, event), Gap):
            yield found._replace(rule=deeds.DEEDS[errand.verb].rule)
    elif (
        event.action == OUTCOME
        and (errand := play.errand)
        and isinstance(found := errand.reading, Reading)
    ):
        mission, target = play.mission, errand.units[-1].id if errand.units else ""
        may_press_on = mission and mission.verb != "transport" and target in mission.planes
        stated = "A" if event.detail == "pressed on" and may_press_on else event.detail
        if stated != found.value:
            message = f"{found.why} gives “{found.value}”, but the log has “{event.detail}”."
            yield Fault(message, "", found.rests_on, deeds.DEEDS[errand.verb].rule)


@rules.check("3.6.1 3.6", on=ev.PhaseBegan)
def initiative_passes_when_it_is_due(play: Crisis, moment: ev.PhaseBegan) -> Reports:
    dates = play.calendar
    half = dates.half(moment.turn)
    dusk = half is not None and half % 2 == 1
    if moment.phase == terms.INITIATIVE:
        due = politics.grounds_for_initiative(play, half)
        if not play.special.campaign or dates.initiative:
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
        and play.special.campaign
        and dates.first_in(moment.turn) == EGYPTIAN
        and moment.side
        and (moment.turn > play.board.turn > 0 or (not play.board.side and play.board.turn))
        and (due := politics.grounds_for_initiative(play, half)).holds
    ):
        message = f"The Israelis gain the initiative in turn {moment.turn}, and go first from then."
        yield Fault(
            f"{message} Begin the turn with “Turn {moment.turn} Initiative”.", "", due.rests_on
        )


@rules.check("19.1 19.1.1 19.1.2 19.1.3", on=ev.TrackSet)
def stated_total_is_the_schedules(play: Crisis, event: ev.TrackSet) -> Reports:
    points = play.standing().points
    if event.track == terms.VP_TOTAL and event.value not in (
        total := victory.total(points),
        victory.total(play.banked),
    ):
        unsure = (Basis("an estimate of the score", Provenance.INFERRED),)
        rests_on = (play.ground.basis, *unsure * any(each.estimated for each in points))
        yield Fault(
            f"The total is given as {event.value}, but it works out as {total}.", "", rests_on
        )


@rules.check("19.0", on=ev.GameEnded)
def result_is_the_scenarios(play: Crisis, event: ev.GameEnded) -> Reports:
    """On a sketched map, even a total with no estimate in it may lack a town."""
    for report in conduct.result_is_the_scenarios(play, event):
        if isinstance(report, Fault):
            yield report._replace(rests_on=(*report.rests_on, play.ground.basis))


@rules.check("19.0", on=ev.GameEnded, needs=tables.needs(Scenarios="19.0"))
def levels_are_known(play: Crisis, event: ev.GameEnded) -> Reports:
    if not (event.conceded or play.standing().verdict):
        yield Gap("the scenario's levels of victory", "Enter them in a pack, from the Play Book.")
