"""The machine's bombardments and ground combats. It states every result, loss and retreat."""

from collections.abc import Iterable, Sequence
from itertools import islice

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.crisis import (
    ambushes,
    command,
    debts,
    fights,
    odds,
    retreats,
    shelling,
    terms,
    zones,
)
from hexreplay_engine.rules.crisis.checks import attacks, support
from hexreplay_engine.rules.crisis.machine import flying
from hexreplay_engine.rules.crisis.machine.staff import Staff, ids, names
from hexreplay_engine.rules.crisis.memory import Errand, Fight, Party
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports

_WORTH_IT = 3
_WAYS_TRIED = 40


def bombard(staff: Staff, side: str) -> None:
    """Guns fire now unless there is a fight to keep them for."""
    play = staff.play
    if fights.obliged(play, side):
        return
    foes = sorted(zones.presence(play, play.enemy(side)).solid)
    for gun in play.on_map(side):
        reach = play.profile(gun).fixed("range") or 0
        near = (label for label in foes if play.ground.grid.distance(gun.hex, label) <= reach)
        for label in near if gun.counter.type in terms.ARTILLERY else ():
            soft = all(debts.dug_in(play, u) for u in debts.can_be_hit(play.board.at(label)))
            if staff.do("bombard", [gun], label, shelling.DUG_IN * soft):
                staff.take_losses()
                break


def _fresh(play: Crisis, label: Hex, side: str) -> list[Piece]:
    fought = {unit for combat in play.phase_combats for unit in combat.start}
    return [unit for unit in play.friends_at(label, side) if unit.id not in fought]


def _next_contact(play: Crisis, side: str) -> tuple[set[Hex], set[Hex]] | None:
    """Hexes to attack from and hexes to attack, such that nobody is left without an opponent."""
    contacts = {
        unit.hex: {
            foe.hex
            for foe in zones.exerting(play, unit.hex, side)
            if foe in _fresh(play, foe.hex, foe.side)
        }
        for unit, foes in attacks.unfought(play)
        if not foes
    }
    if not (first := min((h for foes in contacts.values() for h in foes), default="")):
        return None
    origins = {label for label, foes in contacts.items() if first in foes}
    elsewhere = {h for label, foes in contacts.items() if label not in origins for h in foes}
    return origins, {h for label in origins for h in contacts[label]} - elsewhere | {first}


def attack_all(staff: Staff, side: str) -> None:
    play, neighbours = staff.play, staff.play.ground.grid.neighbours

    def able(hexes: Iterable[Hex]) -> list[Piece]:
        stacks = (_fresh(play, label, side) for label in sorted(hexes))
        return [
            u
            for stack in stacks
            for u in stack
            if play.profile(u).attacks and u.counter.type != "garrison"
        ]

    while contact := _next_contact(play, side):
        if not _attack(staff, able(contact[0]), sorted(contact[1])):
            break
    for target in sorted(zones.presence(play, play.enemy(side)).armed):
        group = [u for u in able(neighbours[target]) if u.counter.type != "engineer"]
        foes = _fresh(play, target, play.enemy(side))
        if (
            play.board.phase == terms.COMBAT
            and foes
            and staff.strength(group) >= _WORTH_IT * max(staff.strength(foes), 1)
        ):
            _attack(staff, group, [target])


def _helpers(play: Crisis, fight: Fight, party: Party) -> tuple[list[Piece], list[Piece]]:
    """The guns and the commander that a side adds."""
    friends, own = odds.fighters(play, party), play.on_map(party.side)

    def sound(reports: Reports) -> bool:
        return not any(isinstance(report, Fault) for report in reports)

    guns = (
        u
        for u in own
        if u.counter.type in terms.ARTILLERY and sound(support.gun_faults(play, u, fight, friends))
        if not command.chain(play, [u]).favours
    )
    leaders = (
        u
        for u in own
        if u.counter.type == "commander" and sound(support.leader_faults(play, u, friends))
    )
    return list(islice(guns, 2)), list(islice(leaders, 1))


def _attack(staff: Staff, group: Sequence[Piece], targets: Sequence[Hex]) -> bool:
    play = staff.play
    if not group:
        return False
    side, enemy = group[0].side, play.enemy(group[0].side)
    event = ev.CombatDeclared(
        ids(group), ids(u for h in targets for u in play.friends_at(h, enemy))
    )
    if not staff.allows(event):
        return False
    plan = fights.fight_of(play, play.declared(event))
    (guns, leaders), (answers, rivals) = (
        _helpers(play, plan, p) for p in (plan.attack, plan.defense)
    )
    parts = [f"{names(group)} vs {', '.join(targets)}"]
    for word, helpers in ((terms.SUPPORT, [*guns, *answers]), (terms.LEADER, [*leaders, *rivals])):
        parts += [f"{word} {names(helpers)}"] * bool(helpers)
    staff.pen.write("; ".join(parts))
    combat = play.phase_combats[-1]
    if 3 < (combat.reckoning.attack or 0) < 4 * (combat.reckoning.defense or 0):
        flying.support(staff, side)
    for each in (side, enemy):
        staff.do("snafu", detail=each)
    _antitank_fire(staff, combat)
    _resolve(staff, combat)
    return True


def _antitank_fire(staff: Staff, combat: Combat) -> None:
    play = staff.play
    for label in sorted({combat.start[unit] for unit in combat.attackers}):
        errand = Errand("antitank", "", [], (label,), play.mark, play.enemy(combat.side))
        if firers := ambushes.firers(play, errand):
            staff.do("antitank", firers, label)
            staff.take_losses()


def _resolve(staff: Staff, combat: Combat) -> None:
    play, roll = staff.play, staff.roll(2)
    fight, sums = play.fights[combat.number], combat.reckoning
    assert sums.column is not None, sums.gaps
    cell = play.charts["Combat"].cell(dict(sums.row_of)[roll.total], sums.column)
    assert cell
    staff.pen.write(f"{staff.spelled(roll)}; {cell.value}")
    staff.take_losses()
    owing = [u for u in map(play.unit, combat.must_retreat) if retreats.owed(play, combat, u)]
    for label in dict.fromkeys(unit.hex for unit in owing):
        stack = [unit for unit in owing if unit.hex == label]
        if not _fall_back(staff, combat, stack):
            for unit in stack:
                if not _fall_back(staff, combat, debts.living(play, [unit.id])):
                    staff.pen.write(f"eliminate {names([unit])}")
                    staff.take_losses()
    staff.pen.settle()
    if fight.result.defender_retreat:
        _advance(staff, combat, odds.fighters(play, fight.attack))


def _fall_back(staff: Staff, combat: Combat, stack: Sequence[Piece]) -> bool:
    play = staff.play
    if not stack or not stack[0].hex:
        return True
    hexes = retreats.owed(play, combat, stack[0])
    for most in (0, 3):
        ways = islice(retreats.ways_back(play, stack[0], [stack[0].hex], hexes, most), _WAYS_TRIED)
        homeward = sorted(ways, key=lambda way: way[-1] in play.going.west)
        if any(staff.go(stack, way[1:], "retreat", combat.number) for way in homeward):
            staff.take_losses()
            return True
    return False


def _advance(staff: Staff, combat: Combat, winners: Sequence[Piece]) -> None:
    for target in combat.targets:
        fresh = [u for u in winners if u.id not in staff.play.fights[combat.number].advanced]
        for label in dict.fromkeys(unit.hex for unit in fresh):
            stack = [u for u in fresh if u.hex == label and label not in staff.play.war.bridgeheads]
            homeward = target in staff.play.going.west and combat.side == EGYPTIAN
            if stack and not homeward and staff.go(stack, [target], "advance", combat.number):
                staff.take_losses()
                break
