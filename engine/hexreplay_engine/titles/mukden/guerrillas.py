"""How guerrillas come to be, and what they may not do: section 14."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.attacks import (
    each_attacker,
)
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.mukden.special import (
    CHINESE,
    GUERRILLA,
    can_turn_guerrilla,
    is_guerrilla,
    type_basis,
)
from hexreplay_engine.titles.mukden.state import MukdenState

rules = Rules()


def _may_be_destroyed(combat: Combat | None, unit: PieceId) -> bool:
    """True also if the result is neither stated nor known, as in a city."""
    return combat is not None and (
        unit in (*combat.doomed, *combat.must_retreat)
        or bool(combat.exchange and unit in combat.engaged)
        or (combat.decided and not combat.result)
    )


@rules.check("14.12 14.13 14.14", on=ev.Marked)
def only_infantry_goes_to_ground(state: MukdenState, event: ev.Marked) -> Reports:
    unit, combat, board = state.unit(event.piece), state.combat_of(event), state.board
    name = unit.name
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
        what = "became a guerrilla. Only Chinese militia, infantry and paratroops can."
        yield unit_fault(unit, what, (type_basis(unit),) if unit.side == CHINESE else ())
    elif _may_be_destroyed(combat, unit.id):
        if state.surrounded(unit):
            what = "became a guerrilla, but it was surrounded, and so is destroyed."
            yield unit_fault(unit, what, state.by_the_map, "14.14")
    elif not board.turn and state.setup.custom:
        return  # A custom position may begin with guerrillas.
    elif not state.in_phase(CHINESE, "Movement"):
        yield unit_fault(
            unit,
            "became a guerrilla by choice. That is done only at the end of a Chinese "
            "Movement Phase.",
            combat.result_basis if combat else (),
            "14.13",
        )


@rules.check("14.13", on=ev.Moved, only=MARCHES)
def conversions_end_the_movement(state: MukdenState, _event: ev.Moved) -> Reports:
    before = state.phase.opening.pieces
    if state.in_phase(CHINESE, "Movement"):
        for unit in state.on_map(CHINESE, GUERRILLA):
            if unit.id in before and not is_guerrilla(before[unit.id]):
                yield Fault(
                    f"A unit moved after {unit.name} had become a guerrilla. Guerrillas "
                    "are made at the end of the phase, when all movement is done."
                )
                return


@rules.check("14.14", on=ev.Eliminated)
def infantry_survives_unless_surrounded(state: MukdenState, event: ev.Eliminated) -> Reports:
    unit = state.unit(event.piece)
    destroyed = not event.derived and _may_be_destroyed(state.combat_of(event), unit.id)
    if destroyed and can_turn_guerrilla(unit) and not state.surrounded(unit):
        yield unit_fault(
            unit,
            f"was removed, but it was not surrounded. It stays in its hex as "
            f"a guerrilla: write “guerrilla {unit.hex}”.",
            (state.ground.basis, type_basis(unit)),
        )


@each_attacker(rules, "14.11")
def guerrillas_do_not_attack(_state: MukdenState, _combat: Combat, unit: Piece) -> Reports:
    if is_guerrilla(unit):
        yield unit_fault(unit, "attacked, but a guerrilla has no attack strength.")
