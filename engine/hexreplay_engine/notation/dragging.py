"""The orders that a player means by dragging a counter to a hex."""

from collections.abc import Sequence
from typing import NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.play import Play
from hexreplay_engine.rules.registry import rulebook_of


class Meant(NamedTuple):
    orders: list[str]
    notes: list[str]


def meant(setting: Setting, steps: Sequence[ev.Step], piece: PieceId, to: Hex) -> Meant:
    play = rulebook_of(setting.title).play(setting)
    for play.step, step in enumerate(steps):
        for event in step:
            play.apply(event)
    unit = play.unit(piece)
    if unit.hex == to:
        raise UnreadableError(f"{unit.counter.name} is at {to} already. Drag it to another hex.")
    if unit.status == "waiting":
        return _in_phase(play, unit, "Movement", _entry(play, unit, to))
    if not unit.hex:
        raise UnreadableError(f"{unit.counter.name} has left the game. Go back to an earlier step.")
    for combat in reversed(play.decided_combats()):
        if order := _aftermath(play, combat, unit, to):
            return Meant([order], [])
    enemies = [each.id for each in play.board.at(to) if each.side != unit.side]
    if enemies and _touch(play, unit.hex, to) and (unit.side, "Combat") in play.sequence:
        attack = _in_phase(play, unit, "Combat", f"{unit.id} vs {', '.join(enemies)}")
        attack.notes.append("The attack is declared. Type its roll, as in “roll 3”.")
        return attack
    return _in_phase(play, unit, "Movement", f"{unit.id} -> {to}")


def _touch(play: Play, one: Hex, other: Hex) -> bool:
    return other in play.ground.grid.neighbours[one]


def _in_phase(play: Play, unit: Piece, wanted: str, order: str) -> Meant:
    """A title of a user's own may call its phases anything, and then any of the side's will do."""
    phases = [phase for side, phase in play.sequence if side == unit.side]
    fitting = [phase for phase in phases if wanted.lower() in phase.lower()] or phases
    if wanted == "Movement" and play.board.phase in play.moves_in(unit.side):
        fitting.append(play.board.phase)
    if not fitting or (play.board.side == unit.side and play.board.phase in fitting):
        return Meant([order], [])

    def when(phase: str) -> int:
        return play.ordinal(play.next_turn_with(unit.side, phase), unit.side, phase)

    phase = min(fitting, key=when)
    turn = play.next_turn_with(unit.side, phase)
    note = f"This is played in {play.name_of_phase(unit.side, phase)} of turn {turn}."
    return Meant([f"Turn {turn} {unit.side} {phase}", order], [note])


def _entry(play: Play, unit: Piece, to: Hex) -> str:
    """A unit that is dropped further in comes by the nearest hex where it may arrive."""
    grid = play.ground.grid
    gates = (label for label in grid.hexes if play.expected(unit, label)[1])
    gate = min(gates, key=lambda label: grid.distance(label, to), default=to)
    return f"enter {unit.id} {gate}" + ("" if gate == to else f" -> {to}")


def _aftermath(play: Play, combat: Combat, unit: Piece, to: Hex) -> str:
    grid = play.ground.grid
    link = "-" if _touch(play, unit.hex, to) else " -> "
    owing = [
        each
        for each in map(play.unit, combat.must_retreat)
        if each.hex and each.id not in combat.lost
        if grid.distance(combat.start[each.id], each.hex) < combat.must_retreat[each.id]
    ]
    if unit in owing:
        return f"retreat {unit.id}{link}{to}"
    making_way = link == "-" and any(each.side == unit.side for each in owing)
    if any(unit.id == each for each, _, _ in combat.in_the_way):
        return f"displace {unit.id}{link}{to}"
    if path := _pursuit(play, combat, unit, to):
        return "-".join((f"advance {unit.id}", *path))
    return f"displace {unit.id}-{to}" if making_way else ""


def _pursuit(play: Play, combat: Combat, unit: Piece, to: Hex) -> list[Hex]:
    """The way to a hex that one of the unit's opponents has given up."""
    attackers = (*combat.attackers, *combat.engaged)
    if unit.id in combat.must_retreat or unit.id not in (*attackers, *combat.defenders):
        return []
    if any(each.side != unit.side for each in play.board.at(to)):
        return []
    if unit.id in attackers and to in combat.ground:
        return [to]
    for opponent in combat.defenders if unit.id in attackers else attackers:
        if to in (trail := combat.trail(opponent)):
            done = trail.index(unit.hex) + 1 if unit.hex in trail else 0
            return trail[done : trail.index(to) + 1]
    return []
