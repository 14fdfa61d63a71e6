"""How guerrillas come to be (14.1), and the bridges that they blow (21.36)."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.movement import marchers
from hexreplay_engine.rules.mukden.play import Mukden
from hexreplay_engine.rules.mukden.special import (
    CHINESE,
    SOVIET,
    can_turn_guerrilla,
    is_guerrilla,
    typed,
)
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


@rules.check("14.12 14.13 14.14", on=ev.Marked)
def only_infantry_goes_to_ground(play: Mukden, event: ev.Marked) -> Reports:
    unit, combat = play.unit(event.piece), play.combat_of(event)
    name = unit.counter.name
    if event.derived or is_guerrilla(unit):
        return
    destroyed = combat and (
        unit.id in (*combat.doomed, *combat.must_retreat)
        or (combat.exchange and unit.id in combat.engaged)
    )
    if not can_turn_guerrilla(unit):
        message = f"{name} became a guerrilla. Only Chinese militia and infantry can."
        yield Fault(message, unit.id, (typed(unit),) if unit.side == CHINESE else ())
    elif destroyed and play.surrounded(unit):
        message = f"{name} became a guerrilla, but it was surrounded, and so is destroyed."
        yield Fault(message, unit.id, (play.ground.basis,), "14.14")
    elif not destroyed and (play.board.side, play.board.phase) != (CHINESE, "Movement"):
        yield Fault(
            f"{name} became a guerrilla by choice. That is done only at the end of a Chinese "
            "Movement Phase.",
            unit.id,
            combat.result_basis if combat else (),
            "14.13",
        )


@rules.check("14.13", on=ev.Moved)
def conversions_end_the_movement(play: Mukden, event: ev.Moved) -> Reports:
    if marchers(play, event) and (play.board.side, play.board.phase) == (CHINESE, "Movement"):
        before = play.phase.opening.pieces
        for unit in filter(is_guerrilla, play.on_map(CHINESE)):
            if unit.id in before and not is_guerrilla(before[unit.id]):
                yield Fault(
                    f"A unit moved after {unit.counter.name} had become a guerrilla. Guerrillas "
                    "are made at the end of the phase, when all movement is done."
                )
                return


@rules.check("14.14", on=ev.Eliminated)
def infantry_survives_unless_surrounded(play: Mukden, event: ev.Eliminated) -> Reports:
    unit = play.unit(event.piece)
    if (
        not event.derived
        and event.combat
        and can_turn_guerrilla(unit)
        and not play.surrounded(unit)
    ):
        yield Fault(
            f"{unit.counter.name} was removed, but it was not surrounded. It stays in its hex as "
            f"a guerrilla: write “guerrilla {unit.hex}”.",
            unit.id,
            (play.ground.basis, typed(unit)),
        )


@rules.check("14.11", on=ev.CombatDeclared)
def guerrillas_do_not_attack(play: Mukden, event: ev.CombatDeclared) -> Reports:
    for unit in filter(is_guerrilla, map(play.unit, event.attackers)):
        yield Fault(
            f"{unit.counter.name} attacked, but a guerrilla has no attack strength.", unit.id
        )


@rules.check("21.36", on=ev.GroundMarked)
def bridge_is_blown_unopposed(play: Mukden, event: ev.GroundMarked) -> Reports:
    banks = event.where.split("/")
    sides = {unit.side for label in banks for unit in play.board.at(label)}
    said = f"The bridge at {event.where} was destroyed"
    if not play.special.demolition:
        yield Fault(f"{said}. That is allowed only in the Guerrilla scenario.")
    elif CHINESE not in sides:
        yield Fault(f"{said} with no Chinese unit at either end of it.")
    elif SOVIET in sides:
        yield Fault(f"{said} with a Soviet unit at one end of it.")
    elif play.board.phase != "Combat":
        yield Fault(f"{said} before the end of a turn. Write it last in a Combat Phase.")
    elif "bridge" not in play.ground.between(*banks):
        yield Fault(f"{said}, but no bridge stands there.", rests_on=(play.ground.basis,))
