"""The machine's Combat Phase."""

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.sinai import aftermath, reckoning
from hexreplay_engine.rules.sinai.checks import RULES, air, attacks
from hexreplay_engine.rules.sinai.machine.staff import Staff
from hexreplay_engine.rules.sinai.special import AIR_STRIKE, ARAB, EGYPT, ISRAELI, JORDAN
from hexreplay_engine.rules.sinai.units import is_sam, is_supply, profile
from hexreplay_engine.rules.sinai.ways_back import WaysBack, can_get_clear, refuges

_ENOUGH = 8


def fight(staff: Staff, side: str) -> None:
    play, sets = staff.play, staff.play.geography.sets
    if side == ISRAELI and play.sams() and staff.dice.random() < 0.5:
        _raid(staff)
    enemy = play.enemy(side)
    walls = sum(play.strongholds(enemy, kind) for kind in ("settlement", "city", "Bar Lev hex"))
    for label in sets.labels((play.occupied(enemy) | walls) & sets.spread(play.occupied(side))):
        _attack(staff, side, label)
    if side == ISRAELI:
        _interdict(staff)


def _interdict(staff: Staff) -> None:
    """Jordan is spared until it is at war, and so are the hexes where its army musters."""
    play = staff.play
    targets = [
        unit
        for unit in play.on_map(ARAB)
        if profile(unit).mechanized and not play.idle(unit)
        if play.home(unit) != JORDAN or (play.jordan.at_war and play.jordan_mobilized)
    ]
    for unit in sorted(targets, key=lambda unit: -profile(unit).strength):
        if air.strikes_left(play) > 0 and staff.allows(ev.GroundMarked(unit.hex, AIR_STRIKE)):
            staff.pen.write(f"{AIR_STRIKE} {unit.hex}")


def _raid(staff: Staff) -> None:
    play = staff.play
    ours = [unit.hex for unit in play.on_map(ISRAELI)]
    sam = min(
        filter(is_sam, play.on_map(ARAB)), key=lambda u: play.ground.grid.nearest(u.hex, ours)
    )
    if staff.allows(ev.CombatDeclared((), (sam.id,))):
        staff.pen.write(f"air {air.AGAINST_A_SAM} vs {staff.name(sam)}; roll {staff.roll()}")
        _carry_out(staff)


def _attack(staff: Staff, side: str, label: Hex) -> None:
    play = staff.play
    defenders = play.board.at(label)
    if any(unit.side == side or is_supply(unit) for unit in defenders):
        return
    spent = {unit for combat in play.phase_combats for unit in combat.attackers}
    near = (unit for around in play.ground.grid.neighbours[label] for unit in play.board.at(around))
    able = [u for u in near if u.side == side and u.id not in spent and not attacks.unable(play, u)]
    able.sort(key=lambda unit: -profile(unit).strength)
    chosen: list[Piece] = []
    lead = -99.0
    for unit in able:
        event = ev.CombatDeclared(
            (*(each.id for each in chosen), unit.id),
            tuple(each.id for each in defenders),
            ground=() if defenders else (label,),
        )
        # A siege is refused until enough units have joined it.
        if lead < _ENOUGH and staff.allows(event, RULES if defenders else attacks.rules):
            chosen.append(unit)
            combat = play.declared(event)
            lead = reckoning.superiority(reckoning.reckon(play, combat))
    siege = bool(chosen) and reckoning.is_siege(play, combat)
    if lead >= (reckoning.TO_DESTROY if siege else 0):
        staff.pen.write(
            f"{staff.names(chosen)} vs {label}" + ("" if siege else f"; roll {staff.roll()}")
        )
        _carry_out(staff)


def _carry_out(staff: Staff) -> None:
    play = staff.play
    combat = play.phase_combats[-1]
    staff.pen.settle(combat.side)
    # One unit's retreat can open a way for another's, so losses come last.
    while owing := [u for u in combat.must_retreat if aftermath.still_owed(play, combat, u)]:
        units = [play.unit(each) for each in owing]
        if first := next((unit for unit in units if can_get_clear(play, unit, combat)), None):
            _retreat(staff, first, combat)
        else:
            staff.pen.write(f"eliminate {staff.name(units[0])}")
    staff.pen.settle()
    if play.phase.tolls_owed:
        egyptians = [u for u in map(play.unit, combat.attackers) if play.home(u) == EGYPT]
        staff.pen.write(
            f"eliminate {staff.name(min(egyptians, key=lambda u: profile(u).strength))}"
        )
    goal = combat.targets[0]
    for unit in map(play.unit, combat.attackers):
        event = ev.Moved((unit.id,), (goal,), "advance", combat=combat.number)
        free = unit.hex and unit.id not in staff.posts and staff.is_prudent(unit, goal)
        if free and staff.has_room(unit, goal) and staff.allows(event):
            staff.pen.write(f"advance {staff.name(unit)}-{goal}")
            break


def _retreat(staff: Staff, unit: Piece, combat: Combat) -> None:
    play, name = staff.play, staff.name(unit)
    ways, length = WaysBack(play, unit, combat), combat.must_retreat[unit.id]
    if way := ways.best((unit.hex,), length):
        staff.pen.write("-".join((f"retreat {name}", *way.path[1:])))
        for other in play.board.at(way.path[-1]) if combat.in_the_way else ():
            room = WaysBack(play, other, combat).room_around(other.hex)
            if room and other.id != unit.id and not is_supply(other):
                staff.pen.write(f"displace {staff.name(other)}-{room[0]}")
                break
    elif path := ways.off_the_map((unit.hex,), length):
        staff.pen.write("-".join((f"exit {name}", *path[1:])))
    else:
        staff.pen.write(f"retreat {name}-{refuges(play, unit, combat)[0]}")
