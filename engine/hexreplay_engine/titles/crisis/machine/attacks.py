"""The machine's bombardments and ground combats. It states every result, loss and retreat."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from hexreplay_engine.bots.player import ids, names
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.rule import has_fault
from hexreplay_engine.titles.crisis import (
    ambushes,
    bombardment,
    command,
    ground_combat,
    losses,
    odds,
    retreats,
    terms,
)
from hexreplay_engine.titles.crisis.checks import attacks, support
from hexreplay_engine.titles.crisis.machine import air
from hexreplay_engine.titles.crisis.machine.player import CrisisPlayer
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, CombatSide, CrisisCombatState
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN

_WORTH_IT = 3
_WAYS_TRIED = 40


def bombard(player: CrisisPlayer, side: str) -> None:
    """Fire a side's guns, unless there is a combat to keep them for."""
    state = player.state
    if ground_combat.obliged(state, side):
        return
    foes = sorted(state.hexes_of(state.enemy(side), HOLDS_GROUND))
    for gun in state.on_map(side):
        reach = state.profile(gun).fixed("range") or 0
        near = (label for label in foes if state.ground.grid.distance(gun.hex, label) <= reach)
        for label in near if gun.type in terms.ARTILLERY else ():
            if player.do("bombard", [gun], label, bombardment.DUG_IN * player.is_dug_in(label)):
                player.take_losses()
                break


def _fresh(state: CrisisState, units: Iterable[Piece]) -> list[Piece]:
    fought = {unit for combat in state.phase_combats for unit in combat.start}
    return [unit for unit in units if unit.id not in fought]


def _next_contact(state: CrisisState, side: str) -> tuple[set[Hex], set[Hex]] | None:
    """Hexes to attack from and hexes to attack, such that nobody is left without an opponent."""
    contacts = {
        unit.hex: {foe.hex for foe in _fresh(state, state.controllers(unit.hex, side))}
        for unit, foes in attacks.unfought(state)
        if not foes
    }
    if not (first := min((h for foes in contacts.values() for h in foes), default="")):
        return None
    origins = {label for label, foes in contacts.items() if first in foes}
    elsewhere = {h for label, foes in contacts.items() if label not in origins for h in foes}
    return origins, {h for label in origins for h in contacts[label]} - elsewhere | {first}


def attack_all(player: CrisisPlayer, side: str) -> None:
    state, neighbours = player.state, player.state.ground.grid.neighbours

    def able(hexes: Iterable[Hex]) -> list[Piece]:
        stacks = (_fresh(state, state.friends_at(label, side)) for label in sorted(hexes))
        return [u for u in chain(*stacks) if state.profile(u).attacks and u.type != "garrison"]

    while contact := _next_contact(state, side):
        if not _attack(player, able(contact[0]), sorted(contact[1])):
            break
    for target in sorted(state.hexes_of(state.enemy(side), ARMED)):
        group = [u for u in able(neighbours[target]) if u.type != "engineer"]
        foes = _fresh(state, state.friends_at(target, state.enemy(side)))
        worthwhile = player.strength(group) >= _WORTH_IT * max(player.strength(foes), 1)
        if state.board.phase == terms.COMBAT and foes and worthwhile:
            _attack(player, group, [target])


def _helpers(
    state: CrisisState, fight: CrisisCombatState, party: CombatSide
) -> tuple[list[Piece], list[Piece]]:
    """The guns and the commander that a side adds."""
    friends, own = odds.fighters(state, party), state.on_map(party.side)
    guns = (u for u in own if not has_fault(support.gun_faults(state, u, fight, friends)))
    commanded = (gun for gun in guns if not command.command_status(state, [gun]).favours)
    leaders = (u for u in own if not has_fault(support.leader_faults(state, u, friends)))
    return list(islice(commanded, 2)), list(islice(leaders, 1))


def _attack(player: CrisisPlayer, group: Sequence[Piece], targets: Sequence[Hex]) -> bool:
    state = player.state
    if not group:
        return False
    side, enemy = group[0].side, state.enemy(group[0].side)
    event = ev.CombatDeclared(
        ids(group), ids(u for h in targets for u in state.friends_at(h, enemy))
    )
    if not player.allows(event):
        return False
    plan = ground_combat.fight_of(state, state.declared(event))
    (guns, leaders), (answers, rivals) = (
        _helpers(state, plan, p) for p in (plan.attack, plan.defense)
    )
    parts = [f"{names(group)} vs {', '.join(targets)}"]
    for word, helpers in ((terms.SUPPORT, [*guns, *answers]), (terms.LEADER, [*leaders, *rivals])):
        parts += [f"{word} {names(helpers)}"] * bool(helpers)
    player.write("; ".join(parts))
    combat = state.phase_combats[-1]
    if not state.night and 3 < (state.odds(combat).attack or 0) < 4 * (
        state.odds(combat).defense or 0
    ):
        air.fly(player, "cas", air.best(player, side, "cas"))
    for each in (side, enemy):
        player.do("snafu", detail=each)
    _antitank_fire(player, combat)
    _resolve(player, combat)
    return True


def _antitank_fire(player: CrisisPlayer, combat: Combat) -> None:
    state = player.state
    for label in sorted({combat.start[unit] for unit in combat.attackers}):
        action = Action("antitank", "", [], (label,), state.mark, state.enemy(combat.side))
        if firers := ambushes.firers(state, action):
            player.do("antitank", firers, label)
            player.take_losses()


def _resolve(player: CrisisPlayer, combat: Combat) -> None:
    state, roll = player.state, player.roll_dice(2)
    fight, sums = state.fights[combat.number], state.odds(combat)
    assert sums.column is not None, sums.gaps
    cell = state.charts["Combat"].cell(dict(sums.row_of)[roll.total], sums.column)
    assert cell
    player.write(f"{player.spelled(roll)}; {cell.value}")
    player.take_losses()
    owing = [u for u in map(state.unit, combat.must_retreat) if retreats.owed(state, combat, u)]
    for label in dict.fromkeys(unit.hex for unit in owing):
        stack = [unit for unit in owing if unit.hex == label]
        if not _fall_back(player, combat, stack):
            for unit in stack:
                if not _fall_back(player, combat, losses.survivors(state, [unit.id])):
                    player.write(f"eliminate {names([unit])}")
                    player.take_losses()
    player.writer.settle()
    if fight.result.defender_retreat:
        _advance(player, combat, odds.fighters(state, fight.attack))


def _fall_back(player: CrisisPlayer, combat: Combat, stack: Sequence[Piece]) -> bool:
    state = player.state
    if not stack or not stack[0].hex:
        return True
    hexes = retreats.owed(state, combat, stack[0])
    for most in (0, 3):
        ways = islice(
            retreats.retreat_paths(state, stack[0], [stack[0].hex], hexes, most), _WAYS_TRIED
        )
        homeward = sorted(ways, key=lambda way: way[-1] in state.costs.west)
        if any(player.go(stack, way[1:], "retreat", combat.number) for way in homeward):
            player.take_losses()
            return True
    return False


def _advance(player: CrisisPlayer, combat: Combat, winners: Sequence[Piece]) -> None:
    for target in combat.targets:
        fresh = [u for u in winners if u.id not in player.state.fights[combat.number].advanced]
        for label in dict.fromkeys(unit.hex for unit in fresh):
            stack = [
                u for u in fresh if u.hex == label and label not in player.state.war.bridgeheads
            ]
            homeward = target in player.state.costs.west and combat.side == EGYPTIAN
            if stack and not homeward and player.go(stack, [target], "advance", combat.number):
                player.take_losses()
                break
