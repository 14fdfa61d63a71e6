"""The choice of combat table, the limits on Egyptian artillery, and the Engineer's exit."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import EXITED, Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.chinese_farm.canal import engineer_basis
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN
from hexreplay_engine.titles.chinese_farm.state import ChineseFarmState
from hexreplay_engine.titles.modern_battles.attacks import (
    each_attacker,
)

rules = Rules()


@rules.check("7.62 18.36", on=(ev.PhaseBegan, ev.CombatDeclared))
def keeps_to_one_table(
    state: ChineseFarmState, event: ev.PhaseBegan | ev.CombatDeclared
) -> Reports:
    if isinstance(event, ev.PhaseBegan):
        table = event.option if state.phase_combats and not state.phases_up_to(event) else ""
    else:
        table = event.table if event.table and not state.only_support(state.declared(event)) else ""
    if table and state.phase.table not in ("", table):
        yield Fault(
            f"The {table} table was used in a phase that is being fought on the "
            f"{state.phase.table} table. One table serves for a whole phase."
        )


@rules.check("18.16 18.26", on=ev.CombatDeclared)
def may_use_the_active_table(state: ChineseFarmState, event: ev.CombatDeclared) -> Reports:
    combat, turn = state.declared(event), state.board.turn
    allowed, used = state.special.active_turns.get(combat.side), state.active_turns[combat.side]
    if allowed is None or turn in used or not state.fights_on_active(combat):
        return
    said = f"The {combat.side} player used the Active table on turn {turn}"
    rule = state.scenario.cites["special"]
    if not allowed:
        yield Fault(f"{said}, and may use only the Mobile table in this scenario.", rule=rule)
    elif used and turn >= used[0] + allowed:
        limit = f"It is allowed for {counted(allowed, 'turn')} running"
        yield Fault(f"{said}. {limit}, and they began on turn {used[0]}.", rule=rule)
    elif used and used[0] < (broken := state.last_mobile_turn[combat.side]) < turn:
        message = f"{said}, after going back to the Mobile table on turn {broken}."
        yield Fault(f"{message} The Active turns must follow one another.", rule=rule)


@each_attacker(rules, "12.11 12.12")
def egyptian_guns_need_a_spotter(state: ChineseFarmState, combat: Combat, unit: Piece) -> Reports:
    if combat.side == EGYPTIAN and state.factors(unit).artillery:
        near = (state.sets.disc(label, 1) for label in combat.targets)
        if not any(hexes & state.occupied(EGYPTIAN) for hexes in near):
            what = f"barraged {combat.targets[0]}, which no Egyptian unit is next to."
            yield unit_fault(unit, f"{what} Egyptian artillery fires only at units in contact.")


@rules.each_unit("11.21", "exit")
def does_not_leave_the_map_from_the_canal(
    state: ChineseFarmState, unit: Piece, event: ev.Moved
) -> Reports:
    status = state.canal.engineers.get(unit.id)
    if status and status.committed and event.path == (EXITED,):
        what = "left the map. Once beside the Canal it stays there."
        yield unit_fault(unit, what, (state.ground.basis, engineer_basis(unit)))
