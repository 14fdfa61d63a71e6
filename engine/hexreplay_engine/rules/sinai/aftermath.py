"""What a result asks for, what has been done about it, and what it forces."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.problems import counted
from hexreplay_engine.provenance import weakest
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.findings import Mark
from hexreplay_engine.rules.score import Points
from hexreplay_engine.rules.sinai import borders, reckoning
from hexreplay_engine.rules.sinai.special import ARAB, DESTROYED, EGYPT, SYRIA
from hexreplay_engine.rules.sinai.stacking import STACK, height
from hexreplay_engine.rules.sinai.units import is_supply, profile
from hexreplay_engine.rules.sinai.ways_back import WaysBack, can_get_clear, refuges

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai


def hexes_of(result: str) -> int:
    return int(result[1]) if result.startswith("R") else 0


def _length(play: Sinai, unit: Piece, combat: Combat) -> int:
    whole = profile(unit).mechanized or reckoning.from_the_air(combat)
    afraid = play.special.fear_retreats and play.home(unit) in (EGYPT, SYRIA)
    return (hexes_of(combat.result) if whole else 1) * (2 if afraid else 1)


def falling(play: Sinai, combat: Combat) -> list[Hex]:
    """The strongholds that a result destroys."""
    if combat.result == DESTROYED:
        return list(combat.ground)
    held = ((label, play.stronghold(label)) for label in combat.targets)
    stormed = hexes_of(combat.result) and not reckoning.from_the_air(combat)
    return [label for label, each in held if stormed and each and each.kind == "Bar Lev hex"]


def note_result(play: Sinai, combat: Combat) -> None:
    combat.engaged, combat.must_retreat, combat.doomed = combat.attackers, {}, []
    owed = play.phase.tolls_owed
    owed[:] = [each for each in owed if each is not combat]
    if not (hexes := hexes_of(combat.result)):
        combat.meaning = "It is destroyed." if combat.result == DESTROYED else "No effect."
        if reckoning.from_the_air(combat) and combat.number not in play.air.lost:
            combat.meaning = "No effect, and an air strike is lost for ten turns."
            play.air.lost[combat.number] = play.board.turn
            play.banked.append(Points(ARAB, 2, "24.17.1", "An air strike lost", play.step))
        return
    for unit in reckoning.victims(play, combat):
        if unit.id == play.immobile:
            combat.doomed.append(unit.id)
        elif not is_supply(unit):
            combat.must_retreat[unit.id] = _length(play, unit, combat)
    words = [
        f"{play.name(unit)} retreats {counted(length, 'hex')}."
        for unit, length in combat.must_retreat.items()
    ] + [f"{play.name(unit)} cannot move, and is lost." for unit in combat.doomed]
    if falling(play, combat):
        words.append("The Bar Lev hex falls" + (", for an Egyptian unit." if hexes < 3 else "."))
        owed += [combat] * (hexes < 3)
    combat.meaning = " ".join(words)


def still_owed(play: Sinai, combat: Combat, unit: PieceId) -> int:
    if unit not in combat.must_retreat or unit in combat.lost or not play.unit(unit).hex:
        return 0
    return max(combat.must_retreat[unit] + 1 - len(combat.trail(unit)), 0)


def owing(play: Sinai, unit: PieceId) -> Combat | None:
    return next((each for each in play.phase_combats if still_owed(play, each, unit)), None)


def takes_refuge(play: Sinai, unit: Piece, combat: Combat, event: ev.Moved) -> bool:
    if len(event.path) > 1 or event.path[0] not in refuges(play, unit, combat):
        return False
    ways, length = WaysBack(play, unit, combat), combat.must_retreat.get(unit.id, 0)
    return not ways.best((unit.hex,), length)


def trail_after(play: Sinai, unit: Piece, combat: Combat, event: ev.Moved) -> list[Hex] | None:
    """With any hexes that the log leaves out filled in. None if no legal retreat ends there."""
    hexes = [place for place in event.path if isinstance(place, str)]
    trail = combat.trail(unit.id) if unit.id in combat.start else [unit.hex]
    if not (event.by_ends and (length := combat.must_retreat.get(unit.id))):
        return [*trail, *hexes]
    ways = WaysBack(play, unit, combat, ahead=event.pieces.index(unit.id))
    way = ways.best(tuple(trail), length, hexes[-1])
    return list(way.path) if way else None


def note_move(play: Sinai, combat: Combat, event: ev.Moved) -> None:
    phase, end = play.phase, event.path[-1]
    for at, unit in enumerate(map(play.unit, event.pieces)):
        trail = [unit.hex, *(place for place in event.path if isinstance(place, str))]
        origin = combat.start.get(unit.id, "")
        if event.how == "advance":
            phase.advanced[unit.id], origin = combat, trail[-1]
        else:
            phase.driven_back.add(unit.id)
        if event.how == "retreat":
            if takes_refuge(play, unit, combat, event):
                combat.must_retreat[unit.id] = 1
            # One that cannot be followed is found at fault once, and then counts as made.
            made = [*trail, *[trail[-1]] * (combat.must_retreat.get(unit.id, 0) - len(trail) + 1)]
            trail = combat.trails[unit.id] = trail_after(play, unit, combat, event) or made
            if isinstance(end, str) and height(play, end, unit.side, unit.id) + at >= STACK:
                mark = Mark(play.step, event.source)
                combat.in_the_way += [(each.id, end, mark) for each in play.board.at(end)]
        elif event.how == "displace":
            combat.in_the_way = [each for each in combat.in_the_way if each[1] != unit.hex]
        if any(borders.crosses_canal(play, *pair) for pair in pairwise(trail)):
            phase.over_the_canal.add((combat.number, event.how, origin))


def forced(play: Sinai, combat: Combat, side: str | None) -> Iterator[ev.Event]:
    for name in (*combat.doomed, *combat.must_retreat):
        unit = play.unit(name)
        if not unit.hex or side not in (None, unit.side):
            continue
        if name in combat.doomed:
            yield ev.Eliminated(name, combat=combat.number, derived=weakest(combat.result_basis))
        elif still_owed(play, combat, name) and not can_get_clear(play, unit, combat):
            sure = weakest([play.ground.basis, *combat.result_basis])
            yield ev.Eliminated(name, combat=combat.number, derived=sure)


def pending(play: Sinai, combat: Combat) -> Iterator[str]:
    if not combat.result:
        wanted = "result" if combat.decided else "roll"
        yield f"The attack on {combat.targets[0]} awaits its {wanted}."
    for unit in combat.must_retreat:
        if left := still_owed(play, combat, unit):
            yield f"{play.name(unit)} must retreat {counted(left, 'hex')}."
    if combat.in_the_way:
        yield f"A unit must be displaced from {combat.in_the_way[0][1]}."
    if any(each is combat for each in play.phase.tolls_owed):
        yield f"The Arab side must remove an Egyptian unit, for taking {combat.targets[0]}."
