"""Who may add to a ground combat: guns, commanders and headquarters (5.3, 9.1, 10.1)."""

from collections.abc import Sequence

from hexreplay_engine.mechanics.combat_checks import out_of_range
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports
from hexreplay_engine.titles.crisis import bombardment, command, odds, supply, terms
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import CombatSide, CrisisCombatState
from hexreplay_engine.titles.crisis.terms import EGYPTIAN
from hexreplay_engine.titles.crisis.units import missing_value

rules = CrisisRules()
_MOST_GUNS = 3


def _party(
    state: CrisisState, event: ev.SupportGiven, unit: Piece
) -> tuple[CrisisCombatState, CombatSide, list[Piece]]:
    fight = state.fights[event.combat or 0]
    party = fight.party(unit.side)
    return fight, party, odds.fighters(state, party)


@rules.check("10.1 17.1.4", on=ev.SupportGiven, only=terms.SUPPORT)
def guns_may_support(state: CrisisState, event: ev.SupportGiven) -> Reports:
    guns = state.units(event.pieces)
    for at, gun in enumerate(guns):
        fight, party, friends = _party(state, event, gun)
        earlier = [*party.guns, *(each.id for each in guns[:at] if each.side == gun.side)]
        if sum(each not in party.units for each in (*earlier, gun.id)) > _MOST_GUNS:
            yield Fault(
                f"A side has the support of {_MOST_GUNS} artillery units at most.", gun.side
            )
        yield from gun_faults(state, gun, fight, friends)


def gun_faults(
    state: CrisisState, gun: Piece, fight: CrisisCombatState, friends: Sequence[Piece]
) -> Reports:
    """Report artillery that may not support a combat."""
    profile = state.profile(gun)
    if profile.kind not in terms.ARTILLERY or not gun.hex or gun.id in state.turn.fired:
        yield unit_fault(gun, "is not artillery that has yet to fire.")
        return
    why, rests_on = supply.why_unable(state, gun)
    in_the_line = any(unit.hex == gun.hex for unit in friends)
    if why.startswith("in an enemy") and in_the_line:
        fed, led = supply.supplied(state, gun), command.commanded(state, gun)
        why = "" if fed.holds and led.holds else "out of supply or command"
    if why:
        yield unit_fault(gun, f"is {why}, and cannot give support.", rests_on)
    if (reach := profile.fixed("range")) is None:
        yield missing_value("range")
    else:
        nearest = state.ground.grid.nearest(gun.hex, (unit.hex for unit in friends))
        yield from out_of_range(gun, nearest, reach)
    if all(unit.type == "commando" for unit in friends):
        yield Fault("Commandos who fight alone have no artillery support.", gun.id, rule="17.1.4")
    elif fight.ambush and not in_the_line:
        yield Fault("A fight with an ambusher has no support from afar.", gun.id, rule="17.2.2")
    if gun.side == EGYPTIAN and profile.division:
        if all(state.profile(unit).hq != profile.hq for unit in friends):
            yield unit_fault(gun, "supports only its own division.")
    elif bombardment.is_divisional(state, gun) and not any(
        command.reaches(state, hq, unit.hex)
        for hq in command.own_headquarters(state, gun)
        for unit in friends
    ):
        yield unit_fault(gun, "supports only units within the radius of its own division.")


@rules.check("5.3", on=ev.SupportGiven, only=terms.LEADER)
def commanders_may_lead(state: CrisisState, event: ev.SupportGiven) -> Reports:
    leaders = state.units(event.pieces)
    for at, leader in enumerate(leaders):
        _, party, friends = _party(state, event, leader)
        if party.leader or any(each.side == leader.side for each in leaders[:at]):
            yield Fault("Only one commander of a side leads in a combat.", leader.id)
        yield from leader_faults(state, leader, friends)


def leader_faults(state: CrisisState, leader: Piece, friends: Sequence[Piece]) -> Reports:
    """Report a commander who may not lead a combat."""
    if leader.type != "commander" or leader.id in state.turn.committed:
        yield unit_fault(leader, "is not a commander who is free to lead.")
        return
    attached = state.profile(leader).hq or leader.id in state.war.commands
    own = command.own_headquarters(state, leader) if attached else []
    posts = (hq for hq in own if hq.hex == leader.hex and hq.type in terms.HIGHER_HQS)
    afar = any(all(command.reaches(state, hq, unit.hex) for unit in friends) for hq in posts)
    if not afar and all(unit.hex != leader.hex for unit in friends):
        rests_on = tuple(each for hq in own for each in command.basis(state, hq))
        yield unit_fault(
            leader, "is neither with the units nor at a headquarters that reaches them.", rests_on
        )
    divisional = leader.side == EGYPTIAN and state.profile(leader).division
    if divisional and all(state.profile(u).hq != state.profile(leader).hq for u in friends):
        yield unit_fault(leader, "leads only where his own division fights.")


@rules.check("9.1.2", on=ev.SupportGiven, only=terms.COMMAND)
def headquarters_may_command(state: CrisisState, event: ev.SupportGiven) -> Reports:
    for hq in map(state.unit, event.pieces):
        fight, party, _ = _party(state, event, hq)
        others = (state.fights[combat.number] for combat in state.phase_combats)
        if hq.id not in party.able_hqs:
            what = f"cannot command every {hq.side} unit in this combat."
            yield unit_fault(hq, what, (*fight.rests_on, *command.basis(state, hq)))
        elif command.commands_once(state, hq) and any(
            each.party(hq.side).hq == hq.id for each in others
        ):
            yield unit_fault(hq, "commands one combat in a phase.")
