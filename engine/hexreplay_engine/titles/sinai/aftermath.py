"""What a result asks for, what has been done about it, and what it forces."""

from collections.abc import Iterator
from itertools import pairwise

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import weakest
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.titles.sinai import odds
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder, can_retreat, refuges
from hexreplay_engine.titles.sinai.special import ARAB, DESTROYED, EGYPT, SYRIA
from hexreplay_engine.titles.sinai.stacking import STACK, stack_size
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_supply, profile


def retreat_length(result: str) -> int:
    return int(result[1]) if result.startswith("R") else 0


def _length(state: SinaiState, unit: Piece, combat: Combat) -> int:
    whole = profile(unit).mechanized or odds.from_the_air(combat)
    afraid = state.special.fear_retreats and state.home(unit) in (EGYPT, SYRIA)
    return (retreat_length(combat.result) if whole else 1) * (2 if afraid else 1)


def destroyed_strongholds(state: SinaiState, combat: Combat) -> list[Hex]:
    """The strongholds that a result destroys."""
    if combat.result == DESTROYED:
        return list(combat.ground)
    held = ((label, state.stronghold(label)) for label in combat.targets)
    stormed = retreat_length(combat.result) and not odds.from_the_air(combat)
    return [label for label, each in held if stormed and each and each.kind == "Bar Lev hex"]


def note_result(state: SinaiState, combat: Combat) -> None:
    """Record in a combat what its result asks of each unit."""
    combat.engaged, combat.must_retreat, combat.doomed = combat.attackers, {}, []
    owed = state.phase.tolls_owed
    owed[:] = [each for each in owed if each != combat.number]
    if not (hexes := retreat_length(combat.result)):
        combat.meaning = "It is destroyed." if combat.result == DESTROYED else "No effect."
        if odds.from_the_air(combat) and combat.number not in state.air.lost:
            combat.meaning = "No effect, and an air strike is lost for ten turns."
            state.air.lost[combat.number] = state.board.turn
            state.award(ARAB, 2, "24.17.1", "An air strike lost")
        return
    for unit in odds.victims(state, combat):
        if unit.id == state.immobile:
            combat.doomed.append(unit.id)
        elif not is_supply(unit):
            combat.must_retreat[unit.id] = _length(state, unit, combat)
    words = [
        f"{state.name(unit)} retreats {counted(length, 'hex')}."
        for unit, length in combat.must_retreat.items()
    ] + [f"{state.name(unit)} cannot move, and is lost." for unit in combat.doomed]
    if destroyed_strongholds(state, combat):
        words.append("The Bar Lev hex falls" + (", for an Egyptian unit." if hexes < 3 else "."))
        owed += [combat.number] * (hexes < 3)
    combat.meaning = " ".join(words)


def driven_off_by(state: SinaiState, event: ev.Moved) -> Combat | None:
    """Return the combat whose retreat an exit from the map carries out, if any."""
    combats = state.phase_combats if event.how == "exit" else ()
    return next((each for each in combats if state.retreat_owed(each, event.pieces[0])), None)


def takes_refuge(state: SinaiState, unit: Piece, combat: Combat, event: ev.Moved) -> bool:
    """Whether a move is the walk into rough ground of a unit that has no retreat."""
    if len(event.path) > 1 or event.path[0] not in refuges(state, unit, combat):
        return False
    ways, length = RetreatFinder(state, unit, combat), combat.must_retreat.get(unit.id, 0)
    return not ways.best((unit.hex,), length)


def trail_after(
    state: SinaiState, unit: Piece, combat: Combat, event: ev.Moved
) -> list[Hex] | None:
    """Return a retreat's hexes, with any left out filled in. None if no legal one ends there."""
    hexes = event.hexes
    trail = combat.trail(unit.id) if unit.id in combat.start else [unit.hex]
    if not (event.by_ends and (length := combat.must_retreat.get(unit.id))):
        return [*trail, *hexes]
    ways = RetreatFinder(state, unit, combat, ahead=event.pieces.index(unit.id))
    way = ways.best(tuple(trail), length, hexes[-1])
    return list(way.path) if way else None


def note_move(state: SinaiState, combat: Combat, event: ev.Moved) -> None:
    """Record a retreat, displacement or advance in its combat."""
    phase, end = state.phase, event.path[-1]
    for at, unit in enumerate(map(state.unit, event.pieces)):
        trail = [unit.hex, *event.hexes]
        origin = combat.start.get(unit.id, "")
        if event.how == "advance":
            phase.advanced[unit.id], origin = combat.number, trail[-1]
        else:
            phase.driven_back.add(unit.id)
        if event.how == "retreat":
            if takes_refuge(state, unit, combat, event):
                combat.must_retreat[unit.id] = 1
            # One that cannot be followed is found at fault once, and then counts as made.
            made = [*trail, *[trail[-1]] * (combat.must_retreat.get(unit.id, 0) - len(trail) + 1)]
            trail = combat.trails[unit.id] = trail_after(state, unit, combat, event) or made
            if isinstance(end, str) and stack_size(state, end, unit.side, unit.id) + at >= STACK:
                mark = StepSource(state.step, event.source)
                combat.in_the_way += [(each.id, end, mark) for each in state.board.at(end)]
        elif event.how == "displace":
            combat.in_the_way = [each for each in combat.in_the_way if each[1] != unit.hex]
        if not state.geography.canal_steps.isdisjoint(pairwise(trail)):
            phase.over_the_canal.add((combat.number, event.how, origin))


def forced(state: SinaiState, combat: Combat, side: str | None) -> Iterator[ev.Event]:
    """Yield the losses that a combat's result leaves no choice about."""
    for name in (*combat.doomed, *combat.must_retreat):
        if name not in combat.doomed and not state.retreat_owed(combat, name):
            continue
        unit = state.unit(name)
        if not unit.hex or side not in (None, unit.side):
            continue
        if name in combat.doomed:
            yield ev.Eliminated(name, combat=combat.number, derived=weakest(combat.result_basis))
        elif not can_retreat(state, unit, combat):
            sure = weakest([state.ground.basis, *combat.result_basis])
            yield ev.Eliminated(name, combat=combat.number, derived=sure)
