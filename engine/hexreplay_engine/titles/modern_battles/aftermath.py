"""What a combat result asks of each unit, and which retreats are open to it."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from hexreplay_engine.mechanics import movement
from hexreplay_engine.mechanics.paths import retreats
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis, weakest
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, StepSource, unit_fault, with_side
from hexreplay_engine.titles.modern_battles.factors import FELT_FROM_SUPPORT_ALONE, HARM, LOSS
from hexreplay_engine.titles.modern_battles.odds import defense_of
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

_MEANINGS = {
    **{f"D{n}": f"The defender retreats {counted(n, 'hex')}." for n in (1, 2, 3, 4)},
    "De": "The defender is eliminated.",
    "A1": "The attacker retreats 1 hex.",
    "Ae": "The attacker is eliminated.",
    "Br": "Both retreat 1 hex, the defender first.",
    "Ax": "The defender retreats 1 hex, and the attacker loses at least the defender's strength.",
    "Ex": "The defender is eliminated, and the attacker loses at least as much strength.",
}


def engaged(state: ModernBattlesState, combat: Combat) -> tuple[PieceId, ...]:
    """Return the attackers that a result can touch: all but artillery firing from afar."""
    nearest, start = state.ground.grid.nearest, combat.start
    return tuple(
        unit.id
        for unit in state.participants(combat)
        if not state.factors(unit).artillery or nearest(start[unit.id], combat.targets) <= 1
    )


def note_result(state: ModernBattlesState, combat: Combat) -> None:
    """Record in a combat what its result asks of each unit."""
    # A stated result may be replacing one that was read from the table.
    combat.doomed, combat.must_retreat, combat.exchange = [], {}, 0
    combat.engaged = engaged(state, combat)
    (dealt, taken), exchange = HARM.get(combat.result, (0, 0)), combat.result in ("Ex", "Ax")
    barrage = combat.kind == "attack" and state.only_support(combat)
    combat.meaning = _MEANINGS.get(combat.result, "")
    if barrage and combat.result not in FELT_FROM_SUPPORT_ALONE:
        dealt = 0
        combat.meaning = "Artillery and aircraft alone do the defender no harm with this result."
    elif combat.kind != "attack":
        combat.meaning = combat.meaning if combat.result.startswith("D") else ""
    harms = dict.fromkeys(combat.defenders, dealt)
    for unit, ordinary in (harms | dict.fromkeys(combat.engaged, 0 if exchange else taken)).items():
        if (harm := state.harm_to(state.unit(unit), combat, ordinary)) == LOSS:
            combat.doomed.append(unit)
        elif harm:
            combat.must_retreat[unit] = harm
    if exchange and exchange_candidates(state, combat):
        combat.exchange = defense_of(state, combat)


def note_loss(state: ModernBattlesState, combat: Combat, unit: PieceId) -> None:
    if state.retreat_owed(combat, unit):
        combat.dead_ends += retreat_paths(state, combat, unit)
    combat.lost.append(unit)


def note_retreat(state: ModernBattlesState, combat: Combat, event: ev.Moved, unit: Piece) -> None:
    mark, path = StepSource(state.step, event.source), route(state, event, unit.id)
    combat.fallen_back_to.update(path)
    if event.by_ends:
        combat.guessed.update(label for label in path if label not in event.path)
    still_there = [entry for entry in combat.in_the_way if entry[0] != unit.id]
    if event.how == "retreat":
        combat.made_way = {}
    elif still_there == combat.in_the_way:
        combat.made_way.setdefault(unit.id, unit.hex)
    combat.in_the_way = still_there
    combat.in_the_way += [(each.id, h, mark) for h in path for each in friends_at(state, unit, h)]
    if event.how == "displace":
        combat.displaced.append((unit.id, unit.hex, mark))
        if state.retreat_owed(combat, unit.id):
            combat.trails[unit.id] = combat.trail(unit.id) + path
    elif unit.id in combat.start:
        if event.by_ends and unit.id in combat.must_retreat:
            ways = retreat_paths(state, combat, unit.id, frozenset())
            combat.other_ways += [way[:-1] for way in ways if way[-1] == path[-1]]
        combat.trails[unit.id] = combat.trail(unit.id) + path
        if unit.side == state.board.side:
            state.shaken[unit.side].add(unit.id)


def exchange_candidates(state: ModernBattlesState, combat: Combat) -> list[Piece]:
    """The attackers that can be given up in an exchange."""
    return [unit for unit in state.units(combat.engaged) if state.harm_to(unit, combat, LOSS)]


def printed_attack(unit: Piece) -> int:
    return int(unit.counter.factors.partition("-")[0])


def exchange_owed(state: ModernBattlesState, combat: Combat) -> int:
    """Return the attack strength that has yet to be given up in an exchange."""
    if not combat.exchange:
        return 0
    paid = sum(printed_attack(state.unit(unit)) for unit in combat.lost if unit in combat.engaged)
    left = [unit for unit in exchange_candidates(state, combat) if unit.id not in combat.lost]
    return max(0, combat.exchange - paid) if left else 0


def obstacle(state: ModernBattlesState, unit: Piece, here: Hex, there: Hex) -> Fault | None:
    """What forbids one step of a retreat or a displacement, friendly units aside."""
    if not state.sets.bit[there] & state.barred(unit.side, role=HOLDS_GROUND):
        return state.barrier(unit, here, there, "retreat")
    if fault := movement.intrusion(state, unit, there, "5.12"):
        return fault
    enemy = state.controllers(there, unit.side)[0]
    what = (
        f"fell back into {there}, in the zone of control of {with_side(enemy)} at {enemy.hex}. "
        "A retreat may not enter an enemy zone."
    )
    return unit_fault(unit, what, state.by_the_map, "7.71")


def _is_open(state: ModernBattlesState, unit: Piece, here: Hex, there: Hex) -> bool:
    """That there is no ``obstacle``. A search asks often, and has no use for the words."""
    closed = state.sets.bit[there] & state.barred(unit.side, role=HOLDS_GROUND)
    return not (closed or state.barrier(unit, here, there, "retreat"))


def friends_at(state: ModernBattlesState, unit: Piece, label: Hex) -> list[Piece]:
    if label not in state.board.stacks:
        return []
    return [each for each in state.friends_at(label, unit.side) if each.id != unit.id]


def displacements(
    state: ModernBattlesState, unit: Piece, taken: Hex
) -> list[tuple[Piece, Hex]] | None:
    """The shortest chain of one-hex moves that clears a unit's hex; None if there is none."""
    seen = {taken, unit.hex}
    queue: deque[tuple[Piece, list[tuple[Piece, Hex]]]] = deque([(unit, [])])
    while queue:
        mover, chain = queue.popleft()
        if not state.displaceable(mover):
            return chain
        for there in state.ground.grid.neighbours[mover.hex]:
            if there not in seen and _is_open(state, mover, mover.hex, there):
                seen.add(there)
                if not (friends := friends_at(state, mover, there)):
                    return [*chain, (mover, there)]
                queue.append((friends[0], [*chain, (mover, there)]))
    return None


def retreat_paths(
    state: ModernBattlesState, combat: Combat, piece: PieceId, avoid: frozenset[Hex] | None = None
) -> list[list[Hex]]:
    """The longest retreats open to a unit. With ``avoid``, only those through vacant hexes.

    Where a unit that has just made way now stands was vacant when the choice was made.
    """
    unit = state.unit(piece)

    def allowed(here: Hex, there: Hex) -> bool:
        if not _is_open(state, unit, here, there):
            return False
        friends = friends_at(state, unit, there)
        if avoid is not None:
            gone = all(combat.made_way.get(friend.id) in avoid for friend in friends)
            return gone and there not in avoid
        return all(displacements(state, friend, here) is not None for friend in friends)

    def search() -> list[list[Hex]]:
        trail, length = combat.trail(piece), combat.must_retreat[piece]
        ways = list(retreats(state.ground.grid, trail, length, allowed))
        longest = max(map(len, ways))
        return [way for way in ways if len(way) == longest]

    return state.cached(BOTH, ("retreats", combat.number, combat.result, piece, avoid), search)


def friends_in_the_way(
    state: ModernBattlesState, combat: Combat, unit: Piece, path: Iterable[Hex]
) -> int:
    """Count the hexes of a path that held a friend before any had made way for this retreat."""
    made_way = combat.made_way
    return sum(
        label in made_way.values()
        or any(each.id not in made_way for each in friends_at(state, unit, label))
        for label in path
    )


def fewest_in_the_way(
    state: ModernBattlesState, combat: Combat, unit: Piece, path: list[Hex]
) -> int:
    """Return the fewest friends that a whole retreat can meet, if it goes on by a path."""
    trail, length = combat.trail(unit.id), combat.must_retreat[unit.id]
    distance = state.ground.grid.distance
    ways = retreats(state.ground.grid, trail + path, length, partial(_is_open, state, unit))
    whole = (way[len(trail) :] for way in ways if distance(way[0], way[-1]) >= length)
    return min((friends_in_the_way(state, combat, unit, way) for way in whole), default=0)


def full_retreats(
    state: ModernBattlesState, combat: Combat, unit: PieceId, avoid: frozenset[Hex] | None = None
) -> list[list[Hex]]:
    """Return those of a unit's ``retreat_paths`` that go as far as the result sends it."""
    ways, distance = retreat_paths(state, combat, unit, avoid), state.ground.grid.distance
    return [way for way in ways if distance(way[0], way[-1]) >= combat.must_retreat[unit]]


def route(state: ModernBattlesState, event: ev.Moved, unit: PieceId) -> list[Hex]:
    """The hexes that a retreat enters. One given by its ends takes the best way that is open."""
    given = event.hexes
    combat = state.combat_of(event)
    if not event.by_ends or not combat or unit not in combat.must_retreat:
        return given
    gone = len(combat.trail(unit))
    for way in retreat_paths(state, combat, unit, frozenset()) + retreat_paths(state, combat, unit):
        if set(given) <= set(way[gone:]):
            return way[gone : way.index(given[-1]) + 1]
    return given


def _lose(state: ModernBattlesState, combat: Combat, unit: Piece, *bases: Basis) -> ev.Event:
    event = state.loss(unit, combat)
    own = [Basis("", event.derived)] if event.derived else []
    return replace(event, derived=weakest((*combat.result_basis, *bases, *own)))


def forced(state: ModernBattlesState, combat: Combat, side: str | None) -> Iterator[ev.Event]:
    """Yield the losses that a combat's result leaves no choice about."""
    for unit in combat.defenders + combat.engaged:
        if unit in combat.lost or not (unit in combat.doomed or state.retreat_owed(combat, unit)):
            continue
        if not (piece := state.unit(unit)).hex or side not in (None, piece.side):
            continue
        # A unit that the log has retreat instead is still in the game, and that is a finding.
        if unit in combat.doomed:
            yield from () if unit in combat.trails else [_lose(state, combat, piece)]
        elif unit in combat.engaged and any(
            state.retreat_owed(combat, u) for u in combat.defenders
        ):
            continue  # Until the defenders have gone, the attackers' ways are not known.
        elif piece.hex == combat.trail(unit)[-1] and not full_retreats(state, combat, unit):
            yield _lose(state, combat, piece, state.ground.basis)
    if combat.exchange and side in (None, combat.side) and (owed := exchange_owed(state, combat)):
        left = [u for u in exchange_candidates(state, combat) if u.id not in combat.lost and u.hex]
        strengths = [printed_attack(unit) for unit in left]
        # The attacker has no choice only if he could not pay with any one unit held back.
        if left and sum(strengths) - min(strengths) < owed:
            yield from (_lose(state, combat, piece) for piece in left)
