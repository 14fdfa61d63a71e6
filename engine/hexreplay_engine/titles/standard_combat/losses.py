"""What a result costs each side in steps and hexes, and how much of that has been paid."""

from collections.abc import Iterator
from itertools import pairwise

from hexreplay_engine.mechanics import paths
from hexreplay_engine.mechanics.movement import route
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Provenance, weakest
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import SideLosses


def survivors(state: StandardCombatState, account: SideLosses) -> list[Piece]:
    units = (state.unit(unit.id) for unit in account.units if unit.id not in account.gone)
    return [unit for unit in units if unit.hex]


def may_stand(state: StandardCombatState, account: SideLosses, unit: Piece) -> bool:
    """Whether a unit may ignore a retreat."""
    return account.may_stand or any(map(state.holds_fast, state.friends_at(unit.hex, unit.side)))


def retreat_paths(state: StandardCombatState, combat: Combat, unit: Piece) -> Iterator[list[Hex]]:
    """The whole retreats that are open to a unit, from the hex that it fought in."""
    costs, mech = state.costs, state.mover(unit).mech
    held, length = state.occupied(state.enemy(unit.side)), combat.must_retreat.get(unit.id, 0)

    def allowed(here: Hex, there: Hex) -> bool:
        free = not state.sets.bit[there] & held and there not in costs.closed
        return free and there in costs.steps(here, mech, unit.side)

    ways = paths.retreats(state.ground.grid, combat.trail(unit.id), length, allowed)
    return (way for way in ways if len(way) > length)


def has_other_cause(state: StandardCombatState, combat: Combat | None, unit: Piece) -> bool:
    """Whether something besides a step loss would destroy a unit."""
    if unit.id in state.struck or state.stack_fault(state.friends_at(unit.hex, unit.side)):
        return True
    if not combat or unit.id not in combat.must_retreat:
        return False
    return not any(retreat_paths(state, combat, unit))


def remember(
    state: StandardCombatState, combat: Combat, event: ev.Moved | ev.Flipped | ev.Eliminated
) -> None:
    """Count a loss, retreat or advance against its combat's result."""
    fight = state.fights[combat.number]
    for unit in map(state.unit, ev.pieces_in(event)):
        if not (account := fight.account_of(unit.id)) or not unit.hex:
            continue
        match event:
            case ev.Flipped() if event.face > unit.face:
                account.pay(unit.id, event.face - unit.face)
            case ev.Eliminated():
                counts = not has_other_cause(state, combat, unit)
                account.pay(unit.id, state.profile(unit).steps, counts)
                combat.lost.append(unit.id)
            case ev.Moved(how="retreat"):
                _retreat(state, combat, account, event, unit)
            case ev.Moved(how="advance"):
                fight.advanced = True
            case ev.Moved() if state.escapes(unit):
                account.pay(unit.id, 1)
                account.gone.add(unit.id)


def full_retreat_path(state: StandardCombatState, event: ev.Moved, unit: Piece) -> list[Hex]:
    """A retreat's hexes, from where the unit stands. Ends are joined by the safest short way."""
    costs = state.costs

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        for there in costs.steps(here, state.mover(unit).mech, unit.side):
            if not (state.blockers(there, unit.side) or there in costs.closed):
                yield there, 100 + state.in_enemy_zone(there, unit.side)

    return route(unit, event, lambda *_ends: steps)[0]


def _retreat(
    state: StandardCombatState, combat: Combat, account: SideLosses, event: ev.Moved, unit: Piece
) -> None:
    hexes = full_retreat_path(state, event, unit)
    combat.trails[unit.id] = [*combat.trail(unit.id), *hexes[1:]]
    for _, there in pairwise(hexes):
        if state.in_enemy_zone(there, unit.side):
            account.zones.setdefault(there, bool(state.friends_at(there, unit.side)))
    for left in state.friends_at(unit.hex, unit.side):
        if state.holds_fast(left) and left.id not in event.pieces:
            state.struck[left.id] = Provenance.PRINTED


def forced(state: StandardCombatState, side: str | None) -> Iterator[ev.Event]:
    """Yield the step losses that only one unit can take, once the log has moved on."""
    for combat in state.phase_combats:
        fight = state.fights[combat.number]
        for account in (fight.defender, fight.attacker):
            if account.owed <= account.most:
                continue
            left = int(account.owed - account.most)
            units = [unit for unit in survivors(state, account) if not state.escapes(unit)]
            known = [state.profile(unit) for unit in units]
            if not units or side not in (None, units[0].side) or not all(k.steps for k in known):
                continue
            bases = (*combat.result_basis, *(basis for k in known for basis in k.steps_basis))
            if sum(each.steps or 0 for each in known) <= left:
                for unit in units:
                    yield ev.Eliminated(unit.id, combat=combat.number, derived=weakest(bases))
            elif len(units) == 1 and side is None:
                face = units[0].face + left
                yield ev.Flipped(units[0].id, face, combat=combat.number, derived=weakest(bases))
    # The loser's hex must be clear for an advance, but a winner may advance before it is lost.
    yield from state.struck_losses(side)


def pending(state: StandardCombatState, combat: Combat) -> Iterator[str]:
    """Yield, in words, what players have yet to do about a combat."""
    fight = state.fights[combat.number]
    yield from MechanicsState.pending_in(state, combat)
    for account in (fight.defender, fight.attacker):
        units = survivors(state, account)
        if units and (left := steps_owed(account)):
            side = units[0].side
            yield f"The {side} player has {counted(left, 'step')} to lose at {fight.target}."


def steps_owed(account: SideLosses) -> int:
    """Return the steps that a side has yet to lose.

    It is not known whether a friend in the hex spares a retreat its loss, so that is free.
    """
    zones = sum(not friend for friend in account.zones.values())
    return int(max(account.owed + zones - account.most, 0))


def needs_roll(state: StandardCombatState, combat: Combat) -> bool:
    """Whether a combat has yet to be rolled, and neither side was wiped out before that."""
    fight = state.fights[combat.number]
    return not combat.decided and all(survivors(state, s) for s in (fight.attacker, fight.defender))


def retreat_owed(state: StandardCombatState, combat: Combat, unit: PieceId) -> int:
    """Return the hexes left to retreat. An optional retreat is owed once any unit has begun it."""
    left = MechanicsState.retreat_owed(state, combat, unit)
    if (
        not (left and (account := state.fights[combat.number].account_of(unit)))
        or unit in account.gone
    ):
        return 0
    begun = any(trail[0] == combat.start[unit] for trail in combat.trails.values())
    return left if begun or not may_stand(state, account, state.unit(unit)) else 0
