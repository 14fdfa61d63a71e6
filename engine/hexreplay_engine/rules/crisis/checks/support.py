"""Who may add to a ground combat: guns, commanders and headquarters (5.3, 9.1, 10.1)."""

from collections.abc import Sequence

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import (
    command,
    odds,
    shelling,
    supply,
    terms,
)
from hexreplay_engine.rules.crisis.memory import Fight, Party
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_MOST_GUNS = 3


def _party(play: Crisis, event: ev.SupportGiven, unit: Piece) -> tuple[Fight, Party, list[Piece]]:
    fight = play.fights[event.combat or 0]
    party = fight.party(unit.side)
    return fight, party, odds.fighters(play, party)


@rules.check("10.1 17.1.4", on=ev.SupportGiven)
def guns_may_support(play: Crisis, event: ev.SupportGiven) -> Reports:
    guns = list(map(play.unit, event.pieces if event.kind == terms.SUPPORT else ()))
    for at, gun in enumerate(guns):
        fight, party, friends = _party(play, event, gun)
        earlier = [*party.guns, *(each.id for each in guns[:at] if each.side == gun.side)]
        if sum(each not in party.units for each in (*earlier, gun.id)) > _MOST_GUNS:
            yield Fault(
                f"A side has the support of {_MOST_GUNS} artillery units at most.", gun.side
            )
        yield from gun_faults(play, gun, fight, friends)


def gun_faults(play: Crisis, gun: Piece, fight: Fight, friends: Sequence[Piece]) -> Reports:
    name, profile = gun.counter.name, play.profile(gun)
    if profile.kind not in terms.ARTILLERY or not gun.hex or gun.id in play.turn.fired:
        yield Fault(f"{name} is not artillery that has yet to fire.", gun.id)
        return
    why, rests_on = supply.unfit(play, gun)
    in_the_line = any(unit.hex == gun.hex for unit in friends)
    if why.startswith("in an enemy") and in_the_line:
        fed, led = supply.supplied(play, gun), command.commanded(play, gun)
        why = "" if fed.holds and led.holds else "out of supply or command"
    if why:
        yield Fault(f"{name} is {why}, and cannot give support.", gun.id, rests_on)
    if (reach := profile.fixed("range")) is None:
        yield unknown("range")
    elif play.ground.grid.nearest(gun.hex, (unit.hex for unit in friends)) > reach:
        yield Fault(
            f"No friend in the combat is within the {reach} hexes' range of {name}.", gun.id
        )
    if all(unit.counter.type == "commando" for unit in friends):
        yield Fault("Commandos who fight alone have no artillery support.", gun.id, rule="17.1.4")
    elif fight.ambush and not in_the_line:
        yield Fault("A fight with an ambusher has no support from afar.", gun.id, rule="17.2.2")
    if gun.side == EGYPTIAN and profile.dedicated:
        if all(play.profile(unit).hq != profile.hq for unit in friends):
            yield Fault(f"{name} supports only its own division.", gun.id)
    elif shelling.is_divisional(play, gun) and not any(
        command.reaches(play, hq, unit.hex)
        for hq in command.own_headquarters(play, gun)
        for unit in friends
    ):
        yield Fault(f"{name} supports only units within the radius of its own division.", gun.id)


@rules.check("5.3", on=ev.SupportGiven)
def commanders_may_lead(play: Crisis, event: ev.SupportGiven) -> Reports:
    leaders = list(map(play.unit, event.pieces if event.kind == terms.LEADER else ()))
    for at, leader in enumerate(leaders):
        _, party, friends = _party(play, event, leader)
        if party.leader or any(each.side == leader.side for each in leaders[:at]):
            yield Fault("Only one commander of a side leads in a combat.", leader.id)
        yield from leader_faults(play, leader, friends)


def leader_faults(play: Crisis, leader: Piece, friends: Sequence[Piece]) -> Reports:
    name = leader.counter.name
    if leader.counter.type != "commander" or leader.id in play.turn.committed:
        yield Fault(f"{name} is not a commander who is free to lead.", leader.id)
        return
    own = (
        command.own_headquarters(play, leader)
        if play.profile(leader).hq or leader.id in play.war.commands
        else []
    )
    afar = any(
        hq.hex == leader.hex
        and hq.counter.type in terms.HIGHER_HQS
        and all(command.reaches(play, hq, unit.hex) for unit in friends)
        for hq in own
    )
    if not afar and all(unit.hex != leader.hex for unit in friends):
        rests_on = tuple(each for hq in own for each in command.basis(play, hq))
        yield Fault(
            f"{name} is neither with the units nor at a headquarters that reaches them.",
            leader.id,
            rests_on,
        )
    divisional = leader.side == EGYPTIAN and play.profile(leader).dedicated
    if divisional and all(play.profile(u).hq != play.profile(leader).hq for u in friends):
        yield Fault(f"{name} leads only where his own division fights.", leader.id)


@rules.check("9.1.2", on=ev.SupportGiven)
def headquarters_may_command(play: Crisis, event: ev.SupportGiven) -> Reports:
    for hq in map(play.unit, event.pieces if event.kind == terms.COMMAND else ()):
        fight, party, _ = _party(play, event, hq)
        others = (play.fights[combat.number] for combat in play.phase_combats)
        if hq.id not in party.able_hqs:
            message = f"{hq.counter.name} cannot command every {hq.side} unit in this combat."
            yield Fault(message, hq.id, (*fight.rests_on, *command.basis(play, hq)))
        elif command.commands_once(play, hq) and any(
            each.party(hq.side).hq == hq.id for each in others
        ):
            yield Fault(f"{hq.counter.name} commands one combat in a phase.", hq.id)
