"""What a result costs each side in steps and hexes, and how much of that has been paid."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.provenance import Provenance, weakest
from hexreplay_engine.rules import paths
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.standard_combat.memory import Account

if TYPE_CHECKING:
    from hexreplay_engine.rules.standard_combat.play import StandardCombat


def survivors(play: StandardCombat, account: Account) -> list[Piece]:
    units = (play.unit(unit.id) for unit in account.units if unit.id not in account.gone)
    return [unit for unit in units if unit.hex]


def gone_back(combat: Combat, unit: Piece) -> int:
    return len(combat.trail(unit.id)) - 1


def may_stand(play: StandardCombat, account: Account, unit: Piece) -> bool:
    return account.may_stand or any(map(play.holds_fast, play.friends_at(unit.hex, unit.side)))


def hexes_owed(play: StandardCombat, combat: Combat, account: Account, unit: Piece) -> int:
    """A retreat that may be ignored is owed, in full, once any unit has begun it."""
    left = combat.must_retreat.get(unit.id, 0) - gone_back(combat, unit)
    start = combat.start[unit.id]
    begun = any(trail[0] == start for trail in combat.trails.values())
    return max(left, 0) if left and (begun or not may_stand(play, account, unit)) else 0


def ways_back(play: StandardCombat, combat: Combat, unit: Piece) -> Iterator[list[Hex]]:
    """The whole retreats that are open to a unit, from the hex that it fought in."""
    going, mech = play.going, play.mover(unit).mech
    held, length = play.occupied(play.enemy(unit.side)), combat.must_retreat.get(unit.id, 0)

    def allowed(here: Hex, there: Hex) -> bool:
        free = not going.sets.bit[there] & held and there not in going.closed
        return free and there in going.steps(here, mech, unit.side)

    ways = paths.retreats(play.ground.grid, combat.trail(unit.id), length, allowed)
    return (way for way in ways if len(way) > length)


def has_other_cause(play: StandardCombat, combat: Combat | None, unit: Piece) -> bool:
    """Whether something besides a step loss would destroy a unit."""
    if unit.id in play.struck or play.stack_fault(play.friends_at(unit.hex, unit.side)):
        return True
    if not combat or unit.id not in combat.must_retreat:
        return False
    return not any(ways_back(play, combat, unit))


def remember(
    play: StandardCombat, combat: Combat, event: ev.Moved | ev.Flipped | ev.Eliminated
) -> None:
    fight = play.fights[combat.number]
    for unit in map(play.unit, ev.pieces_in(event)):
        if not (account := fight.account_of(unit.id)) or not unit.hex:
            continue
        match event:
            case ev.Flipped() if event.face > unit.face:
                account.pay(unit.id, event.face - unit.face)
            case ev.Eliminated():
                counts = not has_other_cause(play, combat, unit)
                account.pay(unit.id, play.profile(unit).steps, counts)
                combat.lost.append(unit.id)
            case ev.Moved(how="retreat"):
                _retreat(play, combat, account, event, unit)
            case ev.Moved(how="advance"):
                fight.advanced = True
            case ev.Moved() if play.escapes(unit):
                account.pay(unit.id, 1)
                account.gone.add(unit.id)


def filled_in(play: StandardCombat, event: ev.Moved, unit: Piece) -> list[Hex]:
    """A retreat's hexes, from where the unit stands. Ends are joined by the safest short way."""
    hexes, going, mech = [unit.hex], play.going, play.mover(unit).mech
    held = play.occupied(play.enemy(unit.side))

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        for there in going.steps(here, mech, unit.side):
            if not going.sets.bit[there] & held and there not in going.closed:
                yield there, 100 + play.in_enemy_zone(there, unit.side)

    for at, place in enumerate(event.path):
        if isinstance(place, str) and at in event.by_ends:
            hexes += paths.reach({hexes[-1]: 0}, steps, goal=place).path(place)[1:] or [place]
        elif isinstance(place, str):
            hexes.append(place)
    return hexes


def _retreat(
    play: StandardCombat, combat: Combat, account: Account, event: ev.Moved, unit: Piece
) -> None:
    hexes = filled_in(play, event, unit)
    combat.trails[unit.id] = [*combat.trail(unit.id), *hexes[1:]]
    for _, there in pairwise(hexes):
        if play.in_enemy_zone(there, unit.side):
            account.zones.setdefault(there, bool(play.friends_at(there, unit.side)))
    for left in play.friends_at(unit.hex, unit.side):
        if play.holds_fast(left) and left.id not in event.pieces:
            play.struck[left.id] = Provenance.PRINTED


def forced(play: StandardCombat, side: str | None) -> Iterator[ev.Event]:
    """A step is only taken from the one unit that can lose it, and once the log has moved on."""
    for combat in play.phase_combats:
        fight = play.fights[combat.number]
        for account in (fight.defender, fight.attacker):
            if (left := int(max(account.owed - account.most, 0))) == 0:
                continue
            units = [unit for unit in survivors(play, account) if not play.escapes(unit)]
            known = [play.profile(unit) for unit in units]
            if not units or side not in (None, units[0].side) or not all(k.steps for k in known):
                continue
            bases = (*combat.result_basis, *(basis for k in known for basis in k.steps_basis))
            if sum(each.steps or 0 for each in known) <= left:
                for unit in units:
                    yield ev.Eliminated(unit.id, combat=combat.number, derived=weakest(bases))
            elif len(units) == 1 and side is None:
                face = units[0].face + left
                yield ev.Flipped(units[0].id, face, combat=combat.number, derived=weakest(bases))
    for name, provenance in list(play.struck.items()):
        # The loser's hex must be clear for an advance, but a winner may advance before it is lost.
        if side in (None, play.unit(name).side):
            yield ev.Eliminated(name, derived=provenance)


def pending(play: StandardCombat, combat: Combat) -> Iterator[str]:
    fight = play.fights[combat.number]
    if not combat.decided and not is_walkover(play, combat):
        yield f"The attack on {fight.target} is waiting for its roll."
    elif not combat.result and combat.decided:
        yield f"The attack on {fight.target} is waiting for its odds or its result."
    for account in (fight.defender, fight.attacker):
        units = survivors(play, account)
        if units and (left := steps_owed(account)):
            side = units[0].side
            yield f"The {side} player has {counted(left, 'step')} to lose at {fight.target}."
        if owing := [u.counter.name for u in units if hexes_owed(play, combat, account, u)]:
            yield f"{listed(owing)} must retreat from the combat at {fight.target}."


def steps_owed(account: Account) -> int:
    """It is not known whether a friend in the hex spares a retreat its loss, so that is free."""
    zones = sum(not friend for friend in account.zones.values())
    return int(max(account.owed + zones - account.most, 0))


def is_walkover(play: StandardCombat, combat: Combat) -> bool:
    """Whether a side was wiped out before the dice were rolled."""
    fight = play.fights[combat.number]
    return not (survivors(play, fight.attacker) and survivors(play, fight.defender))
