"""The sequence of play, the length of the game, and its stated result."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules import conduct
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


phases_come_in_order = rules.check("4.1 4.0", on=ev.PhaseBegan)(conduct.phases_come_in_order)
rules.check("4.0", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))(
    conduct.nothing_follows_the_result
)
result_is_the_scenarios = rules.check("", on=ev.GameEnded)(conduct.result_is_the_scenarios)


@rules.check("4.1", on=ev.CombatDeclared)
def attacks_in_its_own_phase(play: ModernBattles, event: ev.CombatDeclared) -> Reports:
    board, side = play.board, play.declared(event).side
    out_of_phase = event.kind == "attack" and (board.side, board.phase) != (side, "Combat")
    if out_of_phase and not play.attacks_at_once(event):
        yield Fault(
            f"The {side} player attacked during {play.phase_name}. "
            f"That player's attacks belong in the {side} Combat Phase."
        )


@rules.check("4.1", on=ev.SupportGiven)
def support_comes_before_the_roll(play: ModernBattles, event: ev.SupportGiven) -> Reports:
    combat = play.combat_of(event)
    if combat and combat.decided and event.kind in ("barrage", "air", "FPF", "FPF air"):
        yield Fault(
            f"Support was added to the attack on {combat.start[combat.defenders[0]]} after it was "
            "decided. Both sides commit their artillery and aircraft before the die is rolled."
        )
