"""The orders that a player means by dragging a counter to a hex."""

from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of


class DragOrders(NamedTuple):
    """The orders that a drag stands for, with notes for the player."""

    orders: list[str]
    notes: list[str]


def orders_for_drag(
    setup: GameSetup, steps: Sequence[ev.Step], piece: PieceId, to: Hex
) -> DragOrders:
    """Return the orders that dragging a unit to a hex stands for, after the given steps."""
    state = rulebook_of(setup.title).new_state(setup)
    for state.step, step in enumerate(steps):
        for event in step:
            state.apply(event)
    unit = state.unit(piece)
    if unit.hex == to:
        raise UnreadableError(f"{unit.counter.name} is at {to} already. Drag it to another hex.")
    if unit.status == "waiting":
        return _in_phase(state, unit, "Movement", _entry(state, unit, to))
    if not unit.hex:
        raise UnreadableError(f"{unit.counter.name} has left the game. Go back to an earlier step.")
    for combat in reversed(state.decided_combats()):
        if order := _aftermath(state, combat, unit, to):
            return DragOrders([order], [])
    enemies = [each.id for each in state.board.at(to) if each.side != unit.side]
    if enemies and _touch(state, unit.hex, to) and (unit.side, "Combat") in state.sequence:
        attack = _in_phase(state, unit, "Combat", f"{unit.id} vs {', '.join(enemies)}")
        attack.notes.append("The attack is declared. Type its roll, as in “roll 3”.")
        return attack
    return _in_phase(state, unit, "Movement", f"{unit.id} -> {to}")


def _touch(state: GameState, one: Hex, other: Hex) -> bool:
    return other in state.ground.grid.neighbours[one]


def _in_phase(state: GameState, unit: Piece, wanted: str, order: str) -> DragOrders:
    """A title of a user's own may call its phases anything, and then any of the side's will do."""
    phases = [phase for side, phase in state.sequence if side == unit.side]
    fitting = [phase for phase in phases if wanted.lower() in phase.lower()] or phases
    if wanted == "Movement" and state.board.phase in state.moves_in(unit.side):
        fitting.append(state.board.phase)
    if not fitting or (state.board.side == unit.side and state.board.phase in fitting):
        return DragOrders([order], [])

    def when(phase: str) -> int:
        return state.ordinal(state.next_turn_with(unit.side, phase), unit.side, phase)

    phase = min(fitting, key=when)
    turn = state.next_turn_with(unit.side, phase)
    note = f"This is played in {state.name_of_phase(unit.side, phase)} of turn {turn}."
    return DragOrders([f"Turn {turn} {unit.side} {phase}", order], [note])


def _entry(state: GameState, unit: Piece, to: Hex) -> str:
    """A unit that is dropped further in comes by the nearest hex where it may arrive."""
    grid = state.ground.grid
    gates = (label for label in grid.hexes if state.expected(unit, label)[1])
    gate = min(gates, key=lambda label: grid.distance(label, to), default=to)
    return f"enter {unit.id} {gate}" + ("" if gate == to else f" -> {to}")


def _aftermath(state: GameState, combat: Combat, unit: Piece, to: Hex) -> str:
    grid = state.ground.grid
    link = "-" if _touch(state, unit.hex, to) else " -> "
    owing = [
        each
        for each in map(state.unit, combat.must_retreat)
        if each.hex and each.id not in combat.lost
        if grid.distance(combat.start[each.id], each.hex) < combat.must_retreat[each.id]
    ]
    if unit in owing:
        return f"retreat {unit.id}{link}{to}"
    making_way = link == "-" and any(each.side == unit.side for each in owing)
    if any(unit.id == each for each, _, _ in combat.in_the_way):
        return f"displace {unit.id}{link}{to}"
    if path := _pursuit(state, combat, unit, to):
        return "-".join((f"advance {unit.id}", *path))
    return f"displace {unit.id}-{to}" if making_way else ""


def _pursuit(state: GameState, combat: Combat, unit: Piece, to: Hex) -> list[Hex]:
    """The way to a hex that one of the unit's opponents has given up."""
    attackers = (*combat.attackers, *combat.engaged)
    if unit.id in combat.must_retreat or unit.id not in (*attackers, *combat.defenders):
        return []
    if any(each.side != unit.side for each in state.board.at(to)):
        return []
    if unit.id in attackers and to in combat.ground:
        return [to]
    for opponent in combat.defenders if unit.id in attackers else attackers:
        if to in (trail := combat.trail(opponent)):
            done = trail.index(unit.hex) + 1 if unit.hex in trail else 0
            return trail[done : trail.index(to) + 1]
    return []
