"""What comes between an attack's declaration and its roll (9.2, 9.5, 17.2)."""

from collections import Counter as Tally

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, needs
from hexreplay_engine.titles.crisis import ambushes, command, terms
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action

rules = CrisisRules()


@rules.action("9.2.2", "snafu", needs=needs(Snafu="9.2.2"))
def one_snafu_check_each(state: CrisisState, action: Action) -> Reports:
    if not (now := state.open_attack()):
        yield Fault("A Snafu check comes after an attack is declared, and before its roll.")
    elif now[1].party(action.side).snafu:
        yield Fault(f"The {action.side}s have made their Snafu check for this combat.")


@rules.check("8.1 9.2.3", on=ev.Moved, only=terms.RESERVE)
def one_reserve_answers_an_attack(state: CrisisState, event: ev.Moved) -> Reports:
    now, movers = state.open_attack(), state.units(event.pieces)
    if not now or now[1].ambush or movers[0].side == now[0].side:
        yield Fault(
            "A Combat Reserve answers an enemy attack that has been declared and not rolled."
        )
        return
    combat, fight = now
    if fight.defense.snafu and fight.defense.snafu.no_reserves:
        yield Fault("The defender's snafu forbids reserves.", rule="9.2.3")
    sent = [*map(state.unit, fight.defense.reserves), *movers]
    kinds = Tally(u.type == "commander" for u in sent if u.id not in state.war.riders)
    senders = [u for u in state.board.at(movers[0].hex) if u.type in terms.HIGHER_HQS]
    other_hq = fight.reserve_hq and all(hq.id != fight.reserve_hq for hq in senders)
    if max(kinds.values(), default=0) > 1 or other_hq:
        yield Fault("One headquarters may send one unit and one commander to a combat.")
    elif senders and not any(
        command.reaches(state, hq, h) for hq in senders for h in combat.targets
    ):
        yield Fault(
            f"The attack is beyond the reach of {senders[0].name}.",
            "",
            command.basis(state, senders[0]),
        )


@rules.action("9.5 9.2.4 17.2.1", "antitank", needs=needs(Antitank="9.5 17.2.1"))
def antitank_fire_has_a_target(state: CrisisState, action: Action) -> Reports:
    now, ambush, firers = state.open_attack(), state.phase.ambush, ambushes.firers(state, action)
    ambushing = bool(
        ambush and ambush.sprung and not ambush.fired and ambush.commando in [u.id for u in firers]
    )
    if action.detail == "doubled" and not ambushing:
        yield Fault("Only a commando whose ambush has succeeded doubles its fire.", rule="17.2.1")
    if not ambushing and (not now or now[1].ambush or action.side == now[0].side):
        yield Fault(
            "Antitank fire is the defender's, between an attack's declaration and its roll.",
            rule="9.2.4",
        )
        return
    if not ambushing and not ambushes.targets(state, action):
        yield Fault(f"No tanks or mechanized infantry attack from {action.place or 'a named hex'}.")
    for unit in firers:
        near = unit.hex and action.place in (unit.hex, *state.ground.grid.neighbours[unit.hex])
        spent = unit.id in state.phase.antitank and not ambushing
        if not near or spent or state.profile(unit).figure("antitank") == 0:
            yield unit_fault(unit, f"has no unused Antitank Factor next to {action.place}.")


@rules.action("17.2", "ambush")
def commandos_lie_in_wait(state: CrisisState, action: Action) -> Reports:
    if len(action.units) != 1 or action.units[0].type != "commando" or not action.units[0].hex:
        yield Fault("An ambush is made by one commando unit, as in “ambush commando 1 at 3010”.")
        return
    unit, move, now = action.units[0], state.phase.last_move, state.open_attack()
    around = state.ground.grid.neighbours[unit.hex]
    reached = [unit.hex, *(h for h in around if state.costs.zone_reaches(unit.hex, h, tank=False))]
    passing = (
        move and move.path[-1] == action.place and state.unit(move.pieces[0]).side != unit.side
    )
    origins = map(now[0].start.get, now[0].attackers) if now and unit.id in now[0].defenders else ()
    attacked = action.place in origins
    if any(each.type != "commando" for each in state.friends_at(unit.hex, unit.side)):
        yield Fault(f"{unit.name} is stacked with other troops, and cannot ambush.")
    elif unit.id in state.phase.ambushers:
        yield Fault(f"{unit.name} has sprung its one ambush of this phase.")
    elif state.phase.ambush and state.phase.ambush.hex == action.place and not attacked:
        yield Fault(f"One commando may try to ambush a stack at {action.place}.")
    elif not attacked and not (passing and action.place in reached):
        message = (
            f"No enemy has just entered {action.place} beside {unit.name}, "
            "or attacks it from there."
        )
        yield Fault(message, "", state.by_the_map * bool(passing))
