"""The machine's attacks and overruns. It states every result, loss and retreat."""

from collections.abc import Sequence

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.standard_combat import fights, losses, odds
from hexreplay_engine.rules.standard_combat.machine.staff import Staff
from hexreplay_engine.rules.standard_combat.memory import Account
from hexreplay_engine.rules.standard_combat.terms import OVERRUN, TABLE
from hexreplay_engine.rules.standard_combat.units import nation

_LEAST_ODDS = {"attack": "2:1", OVERRUN: "3:1"}
_GOOD_ODDS = "4:1"


def attack_all(staff: Staff, side: str) -> None:
    play = staff.play
    sets, enemy = play.going.sets, play.enemy(side)
    front = sets.labels(play.occupied(enemy) & sets.spread(play.occupied(side)))
    for target in sorted(front, key=lambda label: len(play.board.at(label))):
        spent = {unit for combat in play.phase_combats for unit in combat.attackers}
        able = [
            unit
            for label in play.ground.grid.neighbours[target]
            for unit in play.friends_at(label, side)
            if unit.id not in spent
            and play.profile(unit).attack
            and target in play.going.steps(label, play.mover(unit).mech, side)
        ]
        if able:
            nations = list(map(nation, able))
            leader = max(nations, key=nations.count)
            _attack(staff, [unit for unit in able if nation(unit) == leader], target, "attack")


def overrun(staff: Staff, units: Sequence[Piece]) -> None:
    neighbours = staff.play.ground.grid.neighbours[units[0].hex]
    bounds = [bound for unit in units if (bound := staff.may_enter(unit))]
    targets = (label for label in neighbours if all(bound(label) for bound in bounds))
    any(_attack(staff, units, target, OVERRUN) for target in targets)


def _attack(staff: Staff, units: Sequence[Piece], target: Hex, kind: str) -> bool:
    play, chart = staff.play, staff.play.charts[TABLE]
    defenders = tuple(unit.id for unit in play.friends_at(target, play.enemy(units[0].side)))
    event = ev.CombatDeclared(tuple(unit.id for unit in units), defenders, kind)
    if not defenders or not staff.allows(event):
        return False
    combat = play.declared(event)
    fight = fights.fight_of(play, combat)
    if (column := odds.work_out(play, combat, fight).reckoning.column) is None:
        return False
    combat.support = staff.support(combat, chart.columns.index(_GOOD_ODDS) - column)
    column = odds.work_out(play, combat, fight).reckoning.column or 0
    if column < chart.columns.index(_LEAST_ODDS[kind]):
        return False

    dice = staff.roll()
    cell = chart.cell(sum(dice), column)
    assert cell
    stacks = ([u for u in units if u.hex == h] for h in dict.fromkeys(u.hex for u in units))
    parts = [
        f"{kind * (kind == OVERRUN)} {', '.join(map(staff.stack, stacks))} vs {target}".strip(),
        *(
            f"{given.kind} {given.points or staff.names(map(play.unit, given.pieces))}"
            for given in combat.support
        ),
        f"roll {dice[0]}+{dice[1]}",
        cell.value,
    ]
    staff.pen.write("; ".join(parts))
    _aftermath(staff, play.phase_combats[-1])
    return True


def _aftermath(staff: Staff, combat: Combat) -> None:
    play = staff.play
    fight = play.fights[combat.number]
    for account in (fight.defender, fight.attacker):
        _pay(staff, account, account is fight.attacker)
        _retreat(staff, combat, account)
        _pay(staff, account, account is fight.attacker)
    if not play.board.at(fight.target) and not fight.attacker.retreat:
        _advance(staff, combat, fight.attacker)
    staff.rolls_after(combat)
    staff.pen.settle()


def _pay(staff: Staff, account: Account, attacking: bool) -> None:
    play = staff.play
    known = {unit.id: play.profile(unit) for unit in account.units}

    def order(unit: Piece) -> tuple[bool, int, int]:
        strength = known[unit.id].attack if attacking else known[unit.id].defense
        return play.escapes(unit), account.touched.count(unit.id), -(strength or 0)

    while losses.steps_owed(account) and (units := losses.survivors(play, account)):
        unit = min(units, key=order)
        verb = "eliminate" if play.profile(unit).steps == 1 else "reduce"
        staff.pen.write(
            staff.refuge(unit) if play.escapes(unit) else f"{verb} {staff.names([unit])}"
        )


def _retreat(staff: Staff, combat: Combat, account: Account) -> None:
    """A retreat that may be ignored is."""
    play = staff.play
    owing = [
        u for u in losses.survivors(play, account) if losses.hexes_owed(play, combat, account, u)
    ]
    for party in staff.parties(owing, lambda unit: unit.hex):
        if not _fall_back(staff, combat, party):
            for unit in party:
                if not _fall_back(staff, combat, [unit]):
                    staff.pen.write(f"eliminate {staff.names([unit])}")


def _fall_back(staff: Staff, combat: Combat, units: Sequence[Piece]) -> bool:
    play, side = staff.play, units[0].side
    foes = [unit.hex for unit in play.on_map(play.enemy(side))]

    def danger(way: list[Hex]) -> tuple[int, bool, float]:
        zones = sum(play.in_enemy_zone(label, side) for label in way[1:])
        return zones, not staff.has_room(units, way[-1]), -play.ground.grid.nearest(way[-1], foes)

    pieces = tuple(unit.id for unit in units)
    for way in sorted(losses.ways_back(play, combat, units[0]), key=danger):
        if staff.allows(ev.Moved(pieces, tuple(way[1:]), "retreat", combat=combat.number)):
            staff.write_move(units, way[1:], "retreat")
            return True
    return False


def _advance(staff: Staff, combat: Combat, account: Account) -> None:
    play, target = staff.play, combat.targets[0]
    units = losses.survivors(play, account)
    willing = (
        u for u in units if combat.kind == OVERRUN or not (staff.holds(u) or staff.follows(u))
    )
    for party in staff.parties((u for u in willing if u.id in combat.attackers), lambda u: u.hex):
        event = ev.Moved(tuple(u.id for u in party), (target,), "advance", combat=combat.number)
        if staff.has_room(party, target) and staff.allows(event):
            staff.write_move(party, [target], "advance")
