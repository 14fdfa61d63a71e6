"""Follows a combat from its declaration to its result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.provenance import Basis, weakest
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.standard_combat import losses, odds
from hexreplay_engine.rules.standard_combat.memory import Account, Fight, Progress
from hexreplay_engine.rules.standard_combat.terms import OVERRUN, TABLE, Result

if TYPE_CHECKING:
    from hexreplay_engine.rules.standard_combat.play import StandardCombat

OVERRUN_COST = "To overrun"


def fight_of(play: StandardCombat, combat: Combat) -> Fight:
    """As it would be if it were declared now. A unit that holds fast stays out of an attack."""
    attackers = [unit for unit in map(play.unit, combat.attackers) if not play.holds_fast(unit)]
    defenders = list(map(play.unit, combat.defenders))
    fight = Fight(combat.targets[0], Account(attackers), Account(defenders))
    play.joins(combat, fight)
    units = (*fight.attacker.units, *fight.defender.units)
    fight.scales = {unit.id: play.scales(unit) for unit in units}
    return fight


def remember(play: StandardCombat, combat: Combat, event: ev.Event) -> None:
    if isinstance(event, ev.CombatDeclared):
        _declare(play, combat)
    fight = play.fights[combat.number]
    match event:
        case ev.CombatDeclared() | ev.SupportGiven():
            combat.reckoning = odds.work_out(play, combat, fight).reckoning
        case ev.CombatResolved():
            _decide(play, combat, fight)
        case ev.Moved() | ev.Flipped() | ev.Eliminated():
            losses.remember(play, combat, event)


def _declare(play: StandardCombat, combat: Combat) -> None:
    fight = play.fights[combat.number] = fight_of(play, combat)
    combat.engaged = tuple(unit.id for unit in fight.attacker.units)
    combat.start |= {unit.id: unit.hex for unit in fight.attacker.units}
    for unit in combat.attackers if combat.kind == OVERRUN else ():
        before, cost = play.phase.progress.get(unit, Progress()), play.figure(OVERRUN_COST)[0]
        play.phase.progress[unit] = before._replace(
            spent=before.spent + cost, tolls=before.tolls + cost, overran=True
        )


def _decide(play: StandardCombat, combat: Combat, fight: Fight) -> None:
    """A result that the log states may replace one that was read from the table."""
    earlier, result = fight.result or Result(), Result.read(combat.result)
    fight.result = result
    fight.attacker.owed += result.attacker - earlier.attacker
    fight.defender.owed += result.defender - earlier.defender
    fight.attacker.retreat = fight.defender.retreat = 0
    loser = fight.defender if result.defender else fight.attacker
    loser.retreat = result.retreat
    origins = [unit.hex for unit in fight.attacker.units]
    loser.may_stand = loser is fight.defender and play.going.lets_stand(
        fight.target, origins, combat.side
    )
    movers = (unit.id for unit in loser.units if not play.holds_fast(unit))
    combat.must_retreat = dict.fromkeys(movers if result.retreat else (), result.retreat)

    def fate(who: str, steps: int, account: Account) -> str:
        parts = [f"loses {counted(steps, 'step')}"] * bool(steps)
        parts += [f"retreats {counted(account.retreat, 'hex')}"] * bool(account.retreat)
        return f"The {who} {listed(parts)}." if parts else ""

    option = result.retreat and any(losses.may_stand(play, loser, unit) for unit in loser.units)
    sentences = (
        fate("attacker", result.attacker, fight.attacker),
        fate("defender", result.defender, fight.defender),
        "The retreat may be ignored." if option else "",
    )
    combat.meaning = " ".join(filter(None, sentences))


def read_result(play: StandardCombat, combat: Combat) -> tuple[str, list[Basis]] | None:
    sums = combat.reckoning
    if combat.roll is None or sums.column is None:
        return None
    cell = play.charts[TABLE].cell(combat.roll, sums.column)
    return (cell.value, [*sums.rests_on, Basis("", cell.provenance)]) if cell else None


def follows(play: StandardCombat, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
    combat = play.combat_of(step[-1])
    rolled = isinstance(step[-1], ev.Rolled | ev.SupportGiven)
    if combat and rolled and not combat.result and (read := read_result(play, combat)):
        yield ev.CombatResolved(read[0], combat=combat.number, derived=weakest(read[1]))
