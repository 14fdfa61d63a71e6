"""The sequence of play, the length of the game, and its stated result."""

from hexreplay_engine.mechanics import combat_checks, sequence_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


rules.check("4.1 4.0", on=ev.PhaseBegan)(sequence_checks.phases_come_in_order)
rules.check("4.0", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    sequence_checks.nothing_follows_the_result
)
rules.check("", on=ev.GameEnded)(sequence_checks.result_is_the_scenarios)


@rules.check("4.1", on=ev.CombatDeclared, only="attack")
def attacks_in_its_own_phase(state: ModernBattlesState, event: ev.CombatDeclared) -> Reports:
    for fault in combat_checks.attacks_in_its_own_phase(state, event):
        if not state.attacks_at_once(event):
            yield fault


@rules.check("4.1", on=ev.SupportGiven, only=("barrage", "air", "FPF", "FPF air"))
def support_comes_before_the_roll(state: ModernBattlesState, event: ev.SupportGiven) -> Reports:
    if (combat := state.combat_of(event)) and combat.decided:
        yield Fault(
            f"Support was added to the attack on {combat.start[combat.defenders[0]]} after it was "
            "decided. Both sides commit their artillery and aircraft before the die is rolled."
        )
