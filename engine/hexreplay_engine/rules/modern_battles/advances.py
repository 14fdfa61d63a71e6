"""Advance after combat: 7.9."""

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.movement import hexes
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


def beaten(combat: Combat, unit: PieceId) -> bool:
    return unit in combat.must_retreat or unit in combat.doomed


def open_paths(play: ModernBattles, combat: Combat, unit: PieceId) -> list[list[Hex]]:
    """The hexes that a victor may follow: each beaten enemy's path of retreat."""
    enemies = combat.engaged if unit in combat.defenders else combat.defenders
    if combat.result in ("Ex", "Ax") and unit in combat.defenders:
        return []
    paths = [
        combat.trail(enemy)[: None if enemy in combat.lost else -1]
        for enemy in enemies
        if beaten(combat, enemy)
    ]
    guessed = (*combat.dead_ends, *combat.other_ways)
    starts = {combat.start[enemy] for enemy in enemies}
    return [path for path in (*paths, *guessed) if path and path[0] in starts]


@rules.check("7.94 7.91 7.95 7.97", on=ev.Moved)
def advances_along_the_retreat(play: ModernBattles, event: ev.Moved) -> Reports:
    combat = play.combat_of(event)
    if event.how != "advance" or (combat and combat.decided and not combat.result):
        return
    given = hexes(event)
    for unit in event.pieces:
        name = play.name(unit)
        if not combat or unit not in (*combat.engaged, *combat.defenders):
            message = f"{name} advanced, but did not fight from an adjacent hex in this combat."
            yield Fault(message, unit)
        elif unit in play.phase.advanced:
            yield Fault(f"{name} had already advanced in this phase.", unit, rule="7.96")
        elif beaten(combat, unit) or not (paths := open_paths(play, combat, unit)):
            message = f"{name} advanced, but {combat.result} has opened no path for it."
            yield Fault(message, unit, combat.result_basis, "7.91")
        elif not any(
            set(given) <= set(path) if event.by_ends else given == path[: len(given)]
            for path in paths
        ):
            guessed = combat.dead_ends or combat.other_ways
            yield Fault(
                f"{name} advanced by {'-'.join(given)}. It may only follow the path of retreat: "
                f"{listed(dict.fromkeys('-'.join(path) for path in paths), 'or', most=4)}.",
                unit,
                (play.ground.basis,) if guessed else (),
                "7.95",
            )
