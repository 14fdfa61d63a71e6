"""The sequence of play, the length of the game, and its stated result."""

from hexreplay_engine.mechanics import common_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


phases_come_in_order = rules.check("4.1 4.0", on=ev.PhaseBegan)(common_checks.phases_come_in_order)
rules.check("4.0", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    common_checks.nothing_follows_the_result
)
result_is_the_scenarios = rules.check("", on=ev.GameEnded)(common_checks.result_is_the_scenarios)


@rules.check("4.1", on=ev.CombatDeclared)
def attacks_in_its_own_phase(state: ModernBattlesState, event: ev.CombatDeclared) -> Reports:
    board, side = state.board, state.declared(event).side
    out_of_phase = event.kind == "attack" and (board.side, board.phase) != (side, "Combat")
    if out_of_phase and not state.attacks_at_once(event):
        yield Fault(
            f"The {side} player attacked during {state.phase_name}. "
            f"That player's attacks belong in the {side} Combat Phase."
        )


@rules.check("4.1", on=ev.SupportGiven)
def support_comes_before_the_roll(state: ModernBattlesState, event: ev.SupportGiven) -> Reports:
    combat = state.combat_of(event)
    if combat and combat.decided and event.kind in ("barrage", "air", "FPF", "FPF air"):
        yield Fault(
            f"Support was added to the attack on {combat.start[combat.defenders[0]]} after it was "
            "decided. Both sides commit their artillery and aircraft before the die is rolled."
        )
