"""Declaring a ground combat, and all that is added to it before the roll (9.0, 10.1)."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from fractions import Fraction

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.rules.crisis import (
    ambushes,
    command,
    fights,
    odds,
    shelling,
    supply,
    tables,
    terms,
    zones,
)
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand, Fight, Party
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, Result
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()
_MOST_GUNS = 3


@rules.check("3.3.4 17.2.2", on=ev.CombatDeclared)
def attacks_in_its_phase(play: Crisis, event: ev.CombatDeclared) -> Reports:
    combat, ambush, move = play.declared(event), play.phase.ambush, play.phase.last_move
    if play.board.side == combat.side and play.board.phase in terms.FIGHTING:
        return
    if not (ambush and move):
        yield Fault(f"The {combat.side}s attack in {play.phase_name}.")
    elif (
        (ambush.sprung and ambush.fired != "doubled")
        or combat.defenders != (ambush.commando,)
        or not set(combat.attackers) <= set(move.pieces)
    ):
        yield Fault(
            "Only the stack that was ambushed may attack its ambusher, unless that slipped away.",
            rule="17.2.2",
        )
    elif move.how in terms.MARCHES:
        for unit in combat.attackers:
            made = play.phase.progress[unit]
            if made.allowance is not None and made.spent + ambushes.COUNTERATTACK > made.allowance:
                yield Fault(
                    f"{play.name(unit)} has not three movement points left.",
                    unit,
                    (play.ground.basis,),
                    "17.2.2",
                )


@rules.check("9.0 9.2.1 2.2.2 15.1.1", on=ev.CombatDeclared)
def attacks_neighbours_once(play: Crisis, event: ev.CombatDeclared) -> Reports:
    combat = play.declared(event)
    fight, grid = fights.fight_of(play, combat), play.ground.grid
    if not fight.attack.units:
        yield Fault(
            "None of these units has a Combat Factor that it can attack with.", rule="2.2.2"
        )
    if any(play.unit(unit).side == combat.side for unit in combat.defenders) or not all(
        combat.start.values()
    ):
        yield Fault("A ground combat is between enemies that are on the map.", rule="9.2.1")
        return
    origins = {combat.start[unit] for unit in fight.attack.units}
    for hexes, others in ((origins, combat.targets), (combat.targets, origins)):
        for label in sorted(hexes) if origins else ():
            if grid.nearest(label, others) > 1:
                yield Fault(
                    f"{label} does not touch any of the enemy in this combat.", label, rule="9.2.1"
                )
    earlier = [play.fights[each.number] for each in play.phase_combats if not fight.ambush]
    again = [u for u in fight.attack.units if any(u in each.attack.units for each in earlier)]
    targets = [u for u in fight.defense.units if any(u in each.defense.units for each in earlier)]
    # Units that have retreated into the hex are not attacked again; those that were there are.
    if again or (targets and len(targets) == len(fight.defense.units)):
        names = listed(map(play.name, again or targets))
        yield Fault(
            f"{names} cannot {'attack' if again else 'be attacked'} twice in a phase.", "twice"
        )


@rules.check("9.0 6.2.1 14.3 16.1", on=PhaseEnded)
def every_contact_is_fought(play: Crisis, _moment: object) -> Reports:
    if play.board.phase not in terms.FIGHTING:
        return
    for unit, foes in unfought(play):
        names = listed(each.counter.name for each in foes or [unit])
        duty = "be attacked" if foes else "attack"
        message = f"With {unit.hex} in an enemy zone, {names} had to {duty} in {play.phase_name}."
        yield Fault(message, (foes or [unit])[0].id, (play.ground.basis,))


def unfought(play: Crisis) -> Iterator[tuple[Piece, list[Piece]]]:
    """Each unit that still has to attack; then each that has enemies who must be attacked."""
    starts, side = play.phase.starts, play.board.side
    fought = {unit for combat in play.phase_combats for unit in combat.start}
    told: set[PieceId] = set()
    for unit in fights.obliged(play, side):
        if starts.get(unit.id) != unit.hex or unit.id not in play.phase.engaged:
            continue
        foes = [
            foe for foe in zones.exerting(play, unit.hex, side) if starts.get(foe.id) == foe.hex
        ]
        if foes and unit.id not in fought:
            yield unit, []
        elif spared := [foe for foe in foes if foe.id not in fought | told]:
            told.update(foe.id for foe in spared)
            yield unit, spared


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


@rules.check(
    "9.2.6 9.2.5 9.1.1 9.4 9.4.1 15.5 16.1 18.8",
    on=(ev.Rolled, ev.CombatResolved),
    needs=tables.needs(Combat="9.2.6 9.1.1 9.4 9.4.1 18.8"),
)
def result_is_the_tables(play: Crisis, event: ev.Rolled | ev.CombatResolved) -> Reports:
    if not (combat := play.combat_of(event)) or event.derived:
        return
    sums, fight = combat.reckoning, play.fights[combat.number]
    if not combat.decided:
        yield from sums.gaps
        if not (fight.attack.snafu and fight.defense.snafu):
            yield Gap(
                "the Snafu checks of some attacks", "They are taken to have had no effect.", "9.2.2"
            )
        if combat.odds and sums.attack is not None and sums.defense is not None:
            stated = odds.value_of(combat.odds) if ":" in combat.odds else None
            fitting = (
                *map(odds.value_of, filter(None, (fight.odds, fight.declared_odds))),
                Fraction(int(sums.attack), int(sums.defense) or 1),
            )
            column = (
                None if sums.unshifted is None else play.charts["Combat"].columns[sums.unshifted]
            )
            if stated not in fitting and combat.odds != column:
                message = (
                    f"The odds are given as {combat.odds}, but {sums.attack} to "
                    f"{sums.defense} is {fight.odds}."
                )
                yield Fault(message, "odds", tuple(fight.rests_on), "9.2.5", combat.mark)
    found = fights.read_result(play, combat)
    result = event.result if isinstance(event, ev.CombatResolved) else ""
    if found and result and Result.read(found.value) != Result.read(result):
        yield Fault(
            f"{found.why} gives {found.value}, but the log has {result}.", "result", found.rests_on
        )
