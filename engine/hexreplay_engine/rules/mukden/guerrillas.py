"""How guerrillas come to be, and what they may not do: section 14."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import PieceId
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.attacks import Joining, joiners
from hexreplay_engine.rules.modern_battles.movement import marchers
from hexreplay_engine.rules.mukden.play import Mukden
from hexreplay_engine.rules.mukden.special import (
    CHINESE,
    can_turn_guerrilla,
    is_guerrilla,
    typed,
)
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


def _may_be_destroyed(combat: Combat | None, unit: PieceId) -> bool:
    """True also if the result is neither stated nor known, as in a city."""
    return combat is not None and (
        unit in (*combat.doomed, *combat.must_retreat)
        or bool(combat.exchange and unit in combat.engaged)
        or (combat.decided and not combat.result)
    )


@rules.check("14.12 14.13 14.14", on=ev.Marked)
def only_infantry_goes_to_ground(play: Mukden, event: ev.Marked) -> Reports:
    unit, combat, board = play.unit(event.piece), play.combat_of(event), play.board
    name = unit.counter.name
    if event.derived:
        return
    if is_guerrilla(unit):
        if combat and unit.id in combat.doomed and unit.id not in combat.lost:
            message = f"{name} stayed on the map, but it was a guerrilla already"
            yield Fault(
                f"{message}, and {combat.result} destroys it.",
                unit.id,
                combat.result_basis,
                "14.21",
            )
    elif not can_turn_guerrilla(unit):
        message = f"{name} became a guerrilla. Only Chinese militia, infantry and paratroops can."
        yield Fault(message, unit.id, (typed(unit),) if unit.side == CHINESE else ())
    elif _may_be_destroyed(combat, unit.id):
        if play.surrounded(unit):
            message = f"{name} became a guerrilla, but it was surrounded, and so is destroyed."
            yield Fault(message, unit.id, (play.ground.basis,), "14.14")
    elif not board.turn and play.setting.custom:
        return  # A custom position may begin with guerrillas.
    elif (board.side, board.phase) != (CHINESE, "Movement"):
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
    destroyed = not event.derived and _may_be_destroyed(play.combat_of(event), unit.id)
    if destroyed and can_turn_guerrilla(unit) and not play.surrounded(unit):
        yield Fault(
            f"{unit.counter.name} was removed, but it was not surrounded. It stays in its hex as "
            f"a guerrilla: write “guerrilla {unit.hex}”.",
            unit.id,
            (play.ground.basis, typed(unit)),
        )


@rules.check("14.11", on=(ev.CombatDeclared, ev.SupportGiven))
def guerrillas_do_not_attack(play: Mukden, event: Joining) -> Reports:
    joined = joiners(play, event)
    for unit in filter(is_guerrilla, joined[1] if joined else ()):
        message = f"{unit.counter.name} attacked, but a guerrilla has no attack strength."
        yield Fault(message, unit.id)
