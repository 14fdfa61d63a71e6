"""Follows a combat from its declaration to its result."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import Combat, fate
from hexreplay_engine.titles.standard_combat import losses
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ScsCombatState, SideLosses
from hexreplay_engine.titles.standard_combat.terms import OVERRUN, ScsCombatResult


def fight_of(state: StandardCombatState, combat: Combat) -> ScsCombatState:
    """Build a combat's state as if it were declared now. A unit that holds fast stays out."""
    attackers = [unit for unit in map(state.unit, combat.attackers) if not state.holds_fast(unit)]
    defenders = state.units(combat.defenders)
    fight = ScsCombatState(combat.targets[0], SideLosses(attackers), SideLosses(defenders))
    state.joins(combat, fight)
    units = (*fight.attacker.units, *fight.defender.units)
    fight.scales = {unit.id: state.scales(unit) for unit in units}
    return fight


def remember(state: StandardCombatState, combat: Combat, event: ev.Event) -> None:
    """Update a combat with one of its events."""
    if isinstance(event, ev.CombatDeclared):
        _declare(state, combat)
    elif isinstance(event, ev.CombatResolved):
        _decide(state, combat, state.fights[combat.number])
    elif isinstance(event, (ev.Moved, ev.Flipped, ev.Eliminated)):
        losses.remember(state, combat, event)


def _declare(state: StandardCombatState, combat: Combat) -> None:
    fight = state.fights[combat.number] = fight_of(state, combat)
    combat.engaged = tuple(unit.id for unit in fight.attacker.units)
    combat.start |= {unit.id: unit.hex for unit in fight.attacker.units}
    for unit in combat.attackers if combat.kind == OVERRUN else ():
        state.phase.progress[unit] = state.with_overrun(unit)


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
    option = result.retreat and any(losses.may_stand(state, loser, unit) for unit in loser.units)
    sentences = fate(True, result.attacker, fight.attacker.retreat)
    sentences += fate(False, result.defender, fight.defender.retreat)
    combat.meaning = " ".join(sentences + ["The retreat may be ignored."] * bool(option))
