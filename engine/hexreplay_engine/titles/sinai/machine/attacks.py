"""The machine's Combat Phase."""

from hexreplay_engine.bots.player import ids
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.sinai import odds
from hexreplay_engine.titles.sinai.checks import RULES, air, attacks
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder, can_retreat, refuges
from hexreplay_engine.titles.sinai.special import AIR_STRIKE, ARAB, EGYPT, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.units import is_supply, profile

_ENOUGH = 8


def fight(player: SinaiPlayer, side: str) -> None:
    """Play a side's Combat Phase."""
    state, sets = player.state, player.state.sets
    if side == ISRAELI and state.sams() and player.dice.random() < 0.5:
        _raid(player)
    enemy = state.enemy(side)
    targets = state.occupied(enemy) | state.strongholds(enemy)
    for label in sets.labels(targets & sets.spread(state.occupied(side))):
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
            player.write(f"{AIR_STRIKE} {unit.hex}")


def _raid(player: SinaiPlayer) -> None:
    sam = min(player.state.on_map(ARAB, "SAM"), key=lambda unit: player.gap(unit.hex, ARAB))
    if player.allows(ev.CombatDeclared((), (sam.id,))):
        player.write(f"air {air.AGAINST_A_SAM} vs {player.by_hexes(sam)}; roll {player.roll()}")
        _carry_out(player)


def _attack(player: SinaiPlayer, side: str, label: Hex) -> None:
    state = player.state
    defenders = state.board.at(label)
    if any(unit.side == side or is_supply(unit) for unit in defenders):
        return
    spent = {unit for combat in state.phase_combats for unit in combat.attackers}
    near = state.adjacent_enemies(label, state.enemy(side))
    able = [u for u in near if u.id not in spent and not attacks.attack_fault(state, u)]
    able.sort(key=lambda unit: -profile(unit).strength)
    chosen: list[Piece] = []
    lead = -99.0
    for unit in able:
        ground = () if defenders else (label,)
        event = ev.CombatDeclared(ids([*chosen, unit]), ids(defenders), ground=ground)
        # A siege is refused until enough units have joined it.
        if lead < _ENOUGH and player.allows(event, RULES if defenders else attacks.rules):
            chosen.append(unit)
            combat = state.declared(event)
            lead = odds.superiority(state.compute_odds(combat))
    siege = bool(chosen) and odds.is_siege(state, combat)
    if lead >= (odds.TO_DESTROY if siege else 0):
        player.write(
            f"{player.by_hexes(*chosen)} vs {label}" + ("" if siege else f"; roll {player.roll()}")
        )
        _carry_out(player)


def _carry_out(player: SinaiPlayer) -> None:
    state = player.state
    combat = state.phase_combats[-1]
    player.writer.settle(combat.side)
    # One unit's retreat can open a way for another's, so losses come last.
    while units := state.units(u for u in combat.must_retreat if state.retreat_owed(combat, u)):
        if first := next((unit for unit in units if can_retreat(state, unit, combat)), None):
            _retreat(player, first, combat)
        else:
            player.write(f"eliminate {player.by_hexes(units[0])}")
    player.writer.settle()
    if state.phase.tolls_owed:
        egyptians = [u for u in map(state.unit, combat.attackers) if state.home(u) == EGYPT]
        weakest_unit = min(egyptians, key=lambda unit: profile(unit).strength)
        player.write(f"eliminate {player.by_hexes(weakest_unit)}")
    free = (u for u in map(state.unit, combat.attackers) if u.hex and u.id not in player.posts)
    any(player.go([unit], combat.targets[:1], "advance", combat.number) for unit in free)


def _retreat(player: SinaiPlayer, unit: Piece, combat: Combat) -> None:
    state = player.state
    ways, length = RetreatFinder(state, unit, combat), combat.must_retreat[unit.id]
    if way := ways.best((unit.hex,), length):
        player.write_move([unit], way.path[1:], "retreat")
        for other in state.board.at(way.path[-1]) if combat.in_the_way else ():
            room = RetreatFinder(state, other, combat).room_around(other.hex)
            if room and other.id != unit.id and not is_supply(other):
                player.write_move([other], room[:1], "displace")
                break
    elif path := ways.off_the_map((unit.hex,), length):
        player.write_move([unit], path[1:], "exit")
    else:
        player.write_move([unit], refuges(state, unit, combat)[:1], "retreat")
