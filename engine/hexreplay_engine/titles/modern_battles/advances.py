"""Advance after combat: 7.9."""

from itertools import pairwise

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


def beaten(combat: Combat, unit: PieceId) -> bool:
    """Whether a result makes a unit retreat, or destroys it."""
    return unit in combat.must_retreat or unit in combat.doomed


def open_paths(state: ModernBattlesState, combat: Combat, unit: PieceId) -> list[list[Hex]]:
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


def _followed(event: ev.Moved, paths: list[list[Hex]]) -> list[list[Hex]]:
    """Each way that an advance could have gone along the paths, as far as it went."""
    given = event.hexes
    ways = [path[: path.index(given[-1]) + 1] for path in paths if given[-1] in path]
    if event.by_ends:
        return [way for way in ways if [label for label in way if label in given] == given]
    return [way for way in ways if way == given]


def _longest(paths: list[list[Hex]]) -> list[str]:
    """The paths in words, without those that only begin another."""
    texts = dict.fromkeys("-".join(path) for path in paths)
    return [text for text in texts if not any(other.startswith(f"{text}-") for other in texts)]


def _barred(state: ModernBattlesState, unit: Piece, ways: list[list[Hex]]) -> Fault | None:
    """What stops an advance that is given by its ends, if something stops every way of it."""
    steps = (pairwise((unit.hex, *way)) for way in ways)
    faults = [
        next(filter(None, (state.barrier(unit, *step, "advance") for step in way)), None)
        for way in steps
    ]
    return faults[0] if all(faults) and state.moves_overland(unit) else None


@rules.check("7.94 7.91 7.95 7.97", on=ev.Moved, only="advance")
def advances_along_the_retreat(state: ModernBattlesState, event: ev.Moved) -> Reports:
    combat = state.combat_of(event)
    if combat and combat.decided and not combat.result:
        return
    given = event.hexes
    for unit in event.pieces:
        name = state.name(unit)
        if combat and not combat.decided:
            yield Fault(f"{name} advanced before the attack had a result.", unit, rule="7.91")
        elif not combat or unit not in (*combat.engaged, *combat.defenders):
            message = f"{name} advanced. Only a unit that has just won from an adjacent hex may."
            yield Fault(message, unit)
        elif unit in state.phase.advanced:
            message = (
                f"{name} had already advanced. A unit advances once, straight after its combat."
            )
            yield Fault(message, unit, rule="7.96")
        elif beaten(combat, unit) or not (paths := open_paths(state, combat, unit)):
            reason = f"{combat.result} opens no path for it"
            waiting = any(state.retreat_owed(combat, each) for each in combat.must_retreat)
            if waiting and not beaten(combat, unit):
                reason = "the loser had yet to retreat. An advance follows the retreat"
            yield Fault(f"{name} advanced, but {reason}.", unit, combat.result_basis, "7.91")
        elif ways := _followed(event, paths):
            if event.by_ends and (fault := _barred(state, state.unit(unit), ways)):
                yield fault
        else:
            guessed = combat.dead_ends or combat.other_ways
            yield Fault(
                f"{name} advanced by {'-'.join(given)}. It may only follow the path of retreat: "
                f"{listed(_longest(paths), 'or', most=4)}.",
                unit,
                state.by_the_map if guessed else (),
                "7.95",
            )
