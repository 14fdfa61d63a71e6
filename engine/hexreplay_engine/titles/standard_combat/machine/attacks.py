"""The machine's attacks and overruns. It states every result, loss and retreat."""

from collections.abc import Sequence

from hexreplay_engine.bots.player import ids, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.standard_combat import losses, odds, resolution
from hexreplay_engine.titles.standard_combat.machine.player import StandardCombatPlayer
from hexreplay_engine.titles.standard_combat.state_data import SideLosses
from hexreplay_engine.titles.standard_combat.terms import OVERRUN, TABLE
from hexreplay_engine.titles.standard_combat.units import nation

_LEAST_ODDS = {"attack": "2:1", OVERRUN: "3:1"}
_GOOD_ODDS = "4:1"


def attack_all(player: StandardCombatPlayer, side: str) -> None:
    state = player.state
    sets, enemy = state.sets, state.enemy(side)
    front = sets.labels(state.occupied(enemy) & sets.spread(state.occupied(side)))
    for target in sorted(front, key=lambda label: len(state.board.at(label))):
        spent = {unit for combat in state.phase_combats for unit in combat.attackers}
        able = [
            unit
            for unit in state.adjacent_enemies(target, enemy)
            if unit.id not in spent and state.profile(unit).attack
            if target in state.costs.steps(unit.hex, state.mover(unit).mech, side)
        ]
        if able:
            nations = list(map(nation, able))
            leader = max(nations, key=nations.count)
            _attack(player, [unit for unit in able if nation(unit) == leader], target, "attack")


def overrun(player: StandardCombatPlayer, units: Sequence[Piece]) -> None:
    """Have a stack overrun a neighbouring hex, if there is one that it can."""
    neighbours = player.state.ground.grid.neighbours[units[0].hex]
    bounds = [bound for unit in units if (bound := player.may_enter(unit))]
    targets = (label for label in neighbours if all(bound(label) for bound in bounds))
    any(_attack(player, units, target, OVERRUN) for target in targets)


def _attack(player: StandardCombatPlayer, units: Sequence[Piece], target: Hex, kind: str) -> bool:
    state, chart = player.state, player.state.charts[TABLE]
    defenders = ids(state.friends_at(target, state.enemy(units[0].side)))
    event = ev.CombatDeclared(ids(units), defenders, kind)
    if not defenders or not player.allows(event):
        return False
    combat = state.declared(event)
    fight = resolution.fight_of(state, combat)
    if (column := odds.compute_odds(state, combat, fight).computed_odds.column) is None:
        return False
    combat.support = player.support(combat, chart.columns.index(_GOOD_ODDS) - column)
    column = odds.compute_odds(state, combat, fight).computed_odds.column or 0
    if column < chart.columns.index(_LEAST_ODDS[kind]):
        return False

    cell = chart.cell((roll := player.roll_dice(2)).total, column)
    assert cell
    stacks = ([u for u in units if u.hex == h] for h in dict.fromkeys(u.hex for u in units))
    head = f"{kind * (kind == OVERRUN)} {', '.join(map(player.start_of, stacks))} vs {target}"
    parts = (f"{e.kind} {e.points or names(state.units(e.pieces))}" for e in combat.support)
    player.write("; ".join((head.strip(), *parts, player.spelled(roll), cell.value)))
    _aftermath(player, state.phase_combats[-1])
    return True


def _aftermath(player: StandardCombatPlayer, combat: Combat) -> None:
    state = player.state
    fight = state.fights[combat.number]
    for account in (fight.defender, fight.attacker):
        _pay(player, account, account is fight.attacker)
        _retreat(player, combat, account)
        _pay(player, account, account is fight.attacker)
    if not state.board.at(fight.target) and not fight.attacker.retreat:
        _advance(player, combat, fight.attacker)
    player.rolls_after(combat)
    player.writer.settle()


def _pay(player: StandardCombatPlayer, account: SideLosses, attacking: bool) -> None:
    state = player.state
    known = {unit.id: state.profile(unit).strength(attacking) for unit in account.units}

    def order(unit: Piece) -> tuple[bool, int, int]:
        return state.escapes(unit), account.touched.count(unit.id), -(known[unit.id] or 0)

    while losses.steps_owed(account) and (units := losses.survivors(state, account)):
        unit = min(units, key=order)
        verb = "eliminate" if state.profile(unit).steps == 1 else "reduce"
        player.write(player.refuge(unit) if state.escapes(unit) else f"{verb} {names([unit])}")


def _retreat(player: StandardCombatPlayer, combat: Combat, account: SideLosses) -> None:
    """A retreat that may be ignored is."""
    state = player.state
    owing = [
        unit for unit in losses.survivors(state, account) if state.retreat_owed(combat, unit.id)
    ]
    for party in player.parties(owing, lambda unit: unit.hex):
        if not _fall_back(player, combat, party):
            for unit in party:
                if not _fall_back(player, combat, [unit]):
                    player.write(f"eliminate {names([unit])}")


def _fall_back(player: StandardCombatPlayer, combat: Combat, units: Sequence[Piece]) -> bool:
    state, side = player.state, units[0].side

    def danger(way: list[Hex]) -> tuple[int, bool, float]:
        zones = sum(state.in_enemy_zone(label, side) for label in way[1:])
        return zones, not player.has_room(units, way[-1]), -player.gap(way[-1], side)

    ways = sorted(losses.retreat_paths(state, combat, units[0]), key=danger)
    return any(player.try_move(units, way[1:], "retreat", combat.number) for way in ways)


def _advance(player: StandardCombatPlayer, combat: Combat, account: SideLosses) -> None:
    units = (u for u in losses.survivors(player.state, account) if u.id in combat.attackers)
    eager = (
        u for u in units if combat.kind == OVERRUN or not (player.holds(u) or player.follows(u))
    )
    for party in player.parties(eager, lambda unit: unit.hex):
        player.go(party, combat.targets[:1], "advance", combat.number)
