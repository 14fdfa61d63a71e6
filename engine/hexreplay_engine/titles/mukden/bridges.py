"""The bridges that the Chinese blow in the Guerrilla scenario: 21.36."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET
from hexreplay_engine.titles.mukden.state import MukdenState

rules = Rules()
_WHEN = "Bridges are destroyed at the end of a turn: write it last in a Combat Phase."


@rules.check("21.36", on=ev.GroundMarked)
def bridge_is_blown_unopposed(state: MukdenState, event: ev.GroundMarked) -> Reports:
    banks = event.where.split("/")
    sides = {unit.side for label in banks for unit in state.board.at(label)}
    said = f"The bridge at {event.where} was destroyed"
    if not state.special.demolition:
        yield Fault(f"{said}. That is allowed only in the Guerrilla scenario.")
    elif (event.where, event.marker) in state.board.ground_markers:
        yield Fault(f"{said} a second time. A bridge can be destroyed only once.")
    elif CHINESE not in sides:
        yield Fault(f"{said} with no Chinese unit at either end. It takes one to do it.")
    elif SOVIET in sides:
        yield Fault(f"{said} with a Soviet unit at one end. Both ends must be free of them.")
    elif state.board.phase != "Combat":
        yield Fault(f"{said} outside a Combat Phase. {_WHEN}")
    elif "bridge" not in state.ground.between(*banks):
        message = f"A bridge was destroyed at {event.where}, but the map has none there."
        yield Fault(message, rests_on=state.by_the_map)


@rules.check("21.36", on=ev.CombatDeclared)
def demolition_ends_the_turn(state: MukdenState, _event: ev.CombatDeclared) -> Reports:
    before = state.phase.opening.ground_markers
    if state.special.demolition and (blown := sorted(state.board.ground_markers - before)):
        yield Fault(f"An attack came after the bridge at {blown[0][0]} was destroyed. {_WHEN}")
