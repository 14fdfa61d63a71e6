"""Follows a combat from its declaration to its result."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis, weakest
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.standard_combat import losses, odds
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import (
    ScsCombatState,
    ScsMoveProgress,
    SideLosses,
)
from hexreplay_engine.titles.standard_combat.terms import OVERRUN, TABLE, ScsCombatResult

OVERRUN_COST = "To overrun"


def fight_of(state: StandardCombatState, combat: Combat) -> ScsCombatState:
    """Build a combat's state as if it were declared now. A unit that holds fast stays out."""
    attackers = [unit for unit in map(state.unit, combat.attackers) if not state.holds_fast(unit)]
    defenders = list(map(state.unit, combat.defenders))
    fight = ScsCombatState(combat.targets[0], SideLosses(attackers), SideLosses(defenders))
    state.joins(combat, fight)
    units = (*fight.attacker.units, *fight.defender.units)
    fight.scales = {unit.id: state.scales(unit) for unit in units}
    return fight


def remember(state: StandardCombatState, combat: Combat, event: ev.Event) -> None:
    """Update a combat with one of its events."""
    if isinstance(event, ev.CombatDeclared):
        _declare(state, combat)
    fight = state.fights[combat.number]
    match event:
        case ev.CombatDeclared() | ev.SupportGiven():
            combat.computed_odds = odds.compute_odds(state, combat, fight).computed_odds
        case ev.CombatResolved():
            _decide(state, combat, fight)
        case ev.Moved() | ev.Flipped() | ev.Eliminated():
            losses.remember(state, combat, event)


def _declare(state: StandardCombatState, combat: Combat) -> None:
    fight = state.fights[combat.number] = fight_of(state, combat)
    combat.engaged = tuple(unit.id for unit in fight.attacker.units)
    combat.start |= {unit.id: unit.hex for unit in fight.attacker.units}
    for unit in combat.attackers if combat.kind == OVERRUN else ():
        before, cost = (
            state.phase.progress.get(unit, ScsMoveProgress()),
            state.figure(OVERRUN_COST)[0],
        )
        state.phase.progress[unit] = before._replace(
            spent=before.spent + cost, tolls=before.tolls + cost, overran=True
        )


def _decide(state: StandardCombatState, combat: Combat, fight: ScsCombatState) -> None:
    """A result that the log states may replace one that was read from the table."""
    earlier, result = fight.result or ScsCombatResult(), ScsCombatResult.read(combat.result)
    fight.result = result
    fight.attacker.owed += result.attacker - earlier.attacker
    fight.defender.owed += result.defender - earlier.defender
    fight.attacker.retreat = fight.defender.retreat = 0
    loser = fight.defender if result.defender else fight.attacker
    loser.retreat = result.retreat
    origins = [unit.hex for unit in fight.attacker.units]
    loser.may_stand = loser is fight.defender and state.costs.lets_stand(
        fight.target, origins, combat.side
    )
    movers = (unit.id for unit in loser.units if not state.holds_fast(unit))
    combat.must_retreat = dict.fromkeys(movers if result.retreat else (), result.retreat)

    def fate(who: str, steps: int, account: SideLosses) -> str:
        parts = [f"loses {counted(steps, 'step')}"] * bool(steps)
        parts += [f"retreats {counted(account.retreat, 'hex')}"] * bool(account.retreat)
        return f"The {who} {listed(parts)}." if parts else ""

    option = result.retreat and any(losses.may_stand(state, loser, unit) for unit in loser.units)
    sentences = (
        fate("attacker", result.attacker, fight.attacker),
        fate("defender", result.defender, fight.defender),
        "The retreat may be ignored." if option else "",
    )
    combat.meaning = " ".join(filter(None, sentences))


def read_result(state: StandardCombatState, combat: Combat) -> tuple[str, list[Basis]] | None:
    """Return the table's result for the roll and what it rests on, if that is known."""
    sums = combat.computed_odds
    if combat.roll is None or sums.column is None:
        return None
    cell = state.charts[TABLE].cell(combat.roll, sums.column)
    return (cell.value, [*sums.rests_on, Basis("", cell.provenance)]) if cell else None


def follows(state: StandardCombatState, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
    """Yield the table's result for a roll, where the log leaves it out."""
    combat = state.combat_of(step[-1])
    rolled = isinstance(step[-1], ev.Rolled | ev.SupportGiven)
    if combat and rolled and not combat.result and (read := read_result(state, combat)):
        yield ev.CombatResolved(read[0], combat=combat.number, derived=weakest(read[1]))
