"""What comes between an attack's declaration and its roll (9.2, 9.5, 17.2)."""

from collections import Counter as Tally

from hexreplay_engine import events as ev
from hexreplay_engine.rules.crisis import (
    ambushes,
    command,
    fights,
    tables,
    terms,
)
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


@rules.check("9.2.2", on=ev.Acted, needs=tables.needs(Snafu="9.2.2"))
@about("snafu")
def one_snafu_check_each(play: Crisis, errand: Errand) -> Reports:
    if not (now := fights.current(play)):
        yield Fault("A Snafu check comes after an attack is declared, and before its roll.")
    elif now[1].party(errand.side).snafu:
        yield Fault(f"The {errand.side}s have made their Snafu check for this combat.")


@rules.check("8.1 9.2.3", on=ev.Moved)
def one_reserve_answers_an_attack(play: Crisis, event: ev.Moved) -> Reports:
    if event.how != terms.RESERVE:
        return
    now, movers = fights.current(play), list(map(play.unit, event.pieces))
    if not now or now[1].ambush or movers[0].side == now[0].side:
        yield Fault(
            "A Combat Reserve answers an enemy attack that has been declared and not rolled."
        )
        return
    combat, fight = now
    if fight.defense.snafu and fight.defense.snafu.no_reserves:
        yield Fault("The defender's snafu forbids reserves.", rule="9.2.3")
    sent = [*map(play.unit, fight.defense.reserves), *movers]
    kinds = Tally(u.counter.type == "commander" for u in sent if u.id not in play.war.riders)
    senders = [u for u in play.board.at(movers[0].hex) if u.counter.type in terms.HIGHER_HQS]
    other_hq = fight.reserve_hq and all(hq.id != fight.reserve_hq for hq in senders)
    if max(kinds.values(), default=0) > 1 or other_hq:
        yield Fault("One headquarters may send one unit and one commander to a combat.")
    elif senders and not any(
        command.reaches(play, hq, h) for hq in senders for h in combat.targets
    ):
        yield Fault(
            f"The attack is beyond the reach of {senders[0].counter.name}.",
            "",
            command.basis(play, senders[0]),
        )


@rules.check("9.5 9.2.4 17.2.1", on=ev.Acted, needs=tables.needs(Antitank="9.5 17.2.1"))
@about("antitank")
def antitank_fire_has_a_target(play: Crisis, errand: Errand) -> Reports:
    now, ambush, firers = fights.current(play), play.phase.ambush, ambushes.firers(play, errand)
    ambushing = bool(
        ambush and ambush.sprung and not ambush.fired and ambush.commando in [u.id for u in firers]
    )
    if errand.detail == "doubled" and not ambushing:
        yield Fault("Only a commando whose ambush has succeeded doubles its fire.", rule="17.2.1")
    if not ambushing and (not now or now[1].ambush or errand.side == now[0].side):
        yield Fault(
            "Antitank fire is the defender's, between an attack's declaration and its roll.",
            rule="9.2.4",
        )
        return
    if not ambushing and not ambushes.targets(play, errand):
        yield Fault(f"No tanks or mechanized infantry attack from {errand.place or 'a named hex'}.")
    for unit in firers:
        near = unit.hex and errand.place in (unit.hex, *play.ground.grid.neighbours[unit.hex])
        spent = unit.id in play.phase.antitank and not ambushing
        if not near or spent or play.profile(unit).figure("antitank") == 0:
            message = f"{unit.counter.name} has no unused Antitank Factor next to {errand.place}."
            yield Fault(message, unit.id)


@rules.check("17.2", on=ev.Acted)
@about("ambush")
def commandos_lie_in_wait(play: Crisis, errand: Errand) -> Reports:
    if (
        len(errand.units) != 1
        or errand.units[0].counter.type != "commando"
        or not errand.units[0].hex
    ):
        yield Fault("An ambush is made by one commando unit, as in “ambush commando 1 at 3010”.")
        return
    unit, move, now = errand.units[0], play.phase.last_move, fights.current(play)
    reached = (unit.hex, *play.going.zone_from(unit.hex, tank=False))
    passing = move and move.path[-1] == errand.place and play.unit(move.pieces[0]).side != unit.side
    attacked = (
        now
        and unit.id in now[0].defenders
        and errand.place in map(now[0].start.get, now[0].attackers)
    )
    if any(each.counter.type != "commando" for each in play.friends_at(unit.hex, unit.side)):
        yield Fault(f"{unit.counter.name} is stacked with other troops, and cannot ambush.")
    elif unit.id in play.phase.ambushers:
        yield Fault(f"{unit.counter.name} has sprung its one ambush of this phase.")
    elif play.phase.ambush and play.phase.ambush.hex == errand.place and not attacked:
        yield Fault(f"One commando may try to ambush a stack at {errand.place}.")
    elif not attacked and not (passing and errand.place in reached):
        message = (
            f"No enemy has just entered {errand.place} beside {unit.counter.name}, "
            "or attacks it from there."
        )
        yield Fault(message, "", (play.ground.basis,) * bool(passing))
