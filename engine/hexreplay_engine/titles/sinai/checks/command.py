"""What units must do when they lose command control: section 14."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.sinai import command_control
from hexreplay_engine.titles.sinai.checks.movement import is_paid_move
from hexreplay_engine.titles.sinai.special import ARAB, COMMAND, EGYPT, MARCHES, SYRIA
from hexreplay_engine.titles.sinai.state import SinaiState

rules = Rules()


@rules.check("14.0 4.2.2.1", on=PhaseEnded, only=COMMAND)
def command_is_rolled_for(state: SinaiState, _moment: PhaseEnded) -> Reports:
    if state.board.side == ARAB and command_control.applies(state) and not state.phase.rolled:
        units = state.on_map(ARAB)
        if any(state.home(unit) in (EGYPT, SYRIA) and not state.idle(unit) for unit in units):
            yield MissingData(
                "the rolls for Arab command control",
                "Give each under “Arab Command Control”. A turn without one leaves all in command.",
            )


@rules.check("14.0 14.1 14.2 14.3 22.2.2 22.4.1", on=ev.Moved, only=MARCHES)
def runs_toward_its_supply(state: SinaiState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, filter(state.turn.leaderless.__contains__, event.pieces)):
        if not ((hexes := event.hexes) and is_paid_move(state, event)):
            return
        bases = (state.ground.basis, *state.turn.leaderless[unit.id])
        name = f"{unit.name} is out of command, and"
        if state.sets.of(hexes) & state.controlled(state.enemy(ARAB)):
            yield Fault(f"{name} may not move into an Israeli zone.", unit.id, bases)
        elif not command_control.comes_nearer(state, unit, unit.hex, hexes[-1]):
            yield Fault(f"{name} must move toward a supply source.", unit.id, bases, "14.2")


@rules.check("14.0", on=PhaseEnded)
def runs_as_far_as_it_can(state: SinaiState, _moment: PhaseEnded) -> Reports:
    for unit in map(state.unit, sorted(state.phase.fleeing)):
        if command_control.must_go_on(state, unit):
            moved = unit.id in state.phase.progress
            yield unit_fault(
                unit,
                f"is out of command, and must spend its whole allowance "
                f"toward a supply source, or off the map. It stayed at {unit.hex}.",
                (state.ground.basis, *state.turn.leaderless[unit.id]),
                at=state.arrived[unit.id] if moved else None,
            )
