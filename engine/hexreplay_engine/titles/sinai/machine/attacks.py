"""The machine's Combat Phase."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.sinai import odds
from hexreplay_engine.titles.sinai.checks import RULES, air, attacks
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder, can_retreat, refuges
from hexreplay_engine.titles.sinai.special import AIR_STRIKE, ARAB, EGYPT, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

_ENOUGH = 8


def fight(player: SinaiPlayer, side: str) -> None:
    """Play a side's Combat Phase."""
    state, sets = player.state, player.state.sets
    if side == ISRAELI and state.sams() and player.dice.random() < 0.5:
        _raid(player)
    enemy = state.enemy(side)
    walls = state.strongholds(enemy, "settlement", "city", "Bar Lev hex")
    for label in sets.labels((state.occupied(enemy) | walls) & sets.spread(state.occupied(side))):
        _attack(player, side, label)
    if side == ISRAELI:
        _interdict(player)


def _interdict(player: SinaiPlayer) -> None:
    """Jordan is spared until it is at war, and so are the hexes where its army musters."""
    state = player.state
    targets = [
        unit
        for unit in state.on_map(ARAB)
        if profile(unit).mechanized and not state.idle(unit)
        if state.home(unit) != JORDAN or (state.jordan.at_war and state.jordan_mobilized)
    ]
    for unit in sorted(targets, key=lambda unit: -profile(unit).strength):
        if air.strikes_left(state) > 0 and player.allows(ev.GroundMarked(unit.hex, AIR_STRIKE)):
            player.writer.write(f"{AIR_STRIKE} {unit.hex}")


def _raid(player: SinaiPlayer) -> None:
    state = player.state
    ours = [unit.hex for unit in state.on_map(ISRAELI)]
    sam = min(
        filter(is_sam, state.on_map(ARAB)), key=lambda u: state.ground.grid.nearest(u.hex, ours)
    )
    if player.allows(ev.CombatDeclared((), (sam.id,))):
        player.writer.write(
            f"air {air.AGAINST_A_SAM} vs {player.by_hexes(sam)}; roll {player.roll()}"
        )
        _carry_out(player)


def _attack(player: SinaiPlayer, side: str, label: Hex) -> None:
    state = player.state
    defenders = state.board.at(label)
    if any(unit.side == side or is_supply(unit) for unit in defenders):
        return
    spent = {unit for combat in state.phase_combats for unit in combat.attackers}
    near = (
        unit for around in state.ground.grid.neighbours[label] for unit in state.board.at(around)
    )
    able = [
        u
        for u in near
        if u.side == side and u.id not in spent and not attacks.attack_fault(state, u)
    ]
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
        if lead < _ENOUGH and player.allows(event, RULES if defenders else attacks.rules):
            chosen.append(unit)
            combat = state.declared(event)
            lead = odds.superiority(state.compute_odds(combat))
    siege = bool(chosen) and odds.is_siege(state, combat)
    if lead >= (odds.TO_DESTROY if siege else 0):
        player.writer.write(
            f"{player.by_hexes(*chosen)} vs {label}" + ("" if siege else f"; roll {player.roll()}")
        )
        _carry_out(player)


def _carry_out(player: SinaiPlayer) -> None:
    state = player.state
    combat = state.phase_combats[-1]
    player.writer.settle(combat.side)
    # One unit's retreat can open a way for another's, so losses come last.
    while owing := [u for u in combat.must_retreat if state.retreat_owed(combat, u)]:
        units = [state.unit(each) for each in owing]
        if first := next((unit for unit in units if can_retreat(state, unit, combat)), None):
            _retreat(player, first, combat)
        else:
            player.writer.write(f"eliminate {player.by_hexes(units[0])}")
    player.writer.settle()
    if state.phase.tolls_owed:
        egyptians = [u for u in map(state.unit, combat.attackers) if state.home(u) == EGYPT]
        player.writer.write(
            f"eliminate {player.by_hexes(min(egyptians, key=lambda u: profile(u).strength))}"
        )
    goal = combat.targets[0]
    for unit in map(state.unit, combat.attackers):
        event = ev.Moved((unit.id,), (goal,), "advance", combat=combat.number)
        free = unit.hex and unit.id not in player.posts and player.is_prudent(unit, goal)
        if free and player.has_room(unit, goal) and player.allows(event):
            player.writer.write(f"advance {player.by_hexes(unit)}-{goal}")
            break


def _retreat(player: SinaiPlayer, unit: Piece, combat: Combat) -> None:
    state, name = player.state, player.by_hexes(unit)
    ways, length = RetreatFinder(state, unit, combat), combat.must_retreat[unit.id]
    if way := ways.best((unit.hex,), length):
        player.writer.write("-".join((f"retreat {name}", *way.path[1:])))
        for other in state.board.at(way.path[-1]) if combat.in_the_way else ():
            room = RetreatFinder(state, other, combat).room_around(other.hex)
            if room and other.id != unit.id and not is_supply(other):
                player.writer.write(f"displace {player.by_hexes(other)}-{room[0]}")
                break
    elif path := ways.off_the_map((unit.hex,), length):
        player.writer.write("-".join((f"exit {name}", *path[1:])))
    else:
        player.writer.write(f"retreat {name}-{refuges(state, unit, combat)[0]}")
