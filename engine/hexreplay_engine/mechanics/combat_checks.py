"""Checks of attacks, results and retreats that titles share. A title gives them their numbers."""

from collections.abc import Iterable, Iterator

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import DERIVE_AGAIN, Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports
from hexreplay_engine.titledata.charts import Chart


def dice_faults(event: ev.Rolled, count: int = 1, rule: str = "") -> Reports:
    """Report a roll that is not of so many six-sided dice."""
    faces_fit = all(1 <= die <= 6 for die in event.dice) and len(event.dice) in (0, count)
    if not (faces_fit and count <= event.total <= 6 * count):
        roll = "+".join(map(str, event.dice or [event.total]))
        dice = "two six-sided dice" if count == 2 else "one six-sided die"
        yield Fault(f"The roll is given as {roll}, but it is made with {dice}.", rule=rule)


def odds_fit(stated: str, attack: float, defense: float, chart: Chart) -> bool:
    """Whether odds are these strengths: as they are, as a rounded ratio, or by their column."""
    if ":" in stated:
        one, other = map(float, stated.split(":"))
        rounded = (
            (attack // defense, 1) if attack >= defense > 0 else (1, -(-defense // max(attack, 1)))
        )
        return one * defense == other * attack or (one, other) == rounded
    column = chart.columns[chart.column_for(attack - defense)]
    same = "," not in stated and int(stated) == attack - defense
    return same or stated.lstrip("+") == column.lstrip("+")


def attacks_in_its_own_phase(state: MechanicsState, event: ev.CombatDeclared) -> Reports:
    board, side = state.board, state.declared(event).side
    if (board.side, board.phase) != (side, "Combat"):
        yield Fault(
            f"The {side} player attacked during {state.phase_name}. "
            f"That player's attacks belong in the {side} Combat Phase."
        )


def attacks_the_enemy(state: MechanicsState, event: ev.CombatDeclared | ev.SupportGiven) -> Reports:
    if isinstance(event, ev.CombatDeclared):
        side, friends, foes = state.declared(event).side, event.attackers, event.defenders
    else:
        side, friends, foes = state.combats[event.combat or 0].side, event.pieces, ()
    for unit in map(state.unit, friends + foes):
        if (unit.side == side) == (unit.id in foes):
            what = "is on the wrong side of this attack. A unit fights only against the enemy."
            yield unit_fault(unit, what)


def second_attacks(
    state: MechanicsState, units: Iterable[PieceId], earlier: Iterable[Combat]
) -> Iterator[Fault]:
    """Report those of some units that took part in one of some earlier attacks."""
    spent = {unit for combat in earlier for unit in combat.attackers}
    for unit in map(state.unit, filter(spent.__contains__, units)):
        yield unit_fault(unit, "had already attacked. A unit attacks once in a phase.")


def derived_result_stands(state: MechanicsState, event: ev.CombatResolved) -> Reports:
    """A result that was read from the table must be what the table gives today."""
    combat = state.combat_of(event)
    if combat and event.derived and (read := state.read_result(combat)) and read[0] != event.result:
        yield Fault(
            f"The result was read from the table as {event.result}, but today's data gives "
            f"{read[0]}. State the result that was played, or {DERIVE_AGAIN}.",
            rests_on=(Basis("the data that it was first read from", event.derived),),
            rule="".join(state.charts[table].rule for table in state.odds(combat).tables[:1]),
        )


def attack_is_decided(state: MechanicsState, _moment: PhaseEnded) -> Reports:
    for combat in filter(state.needs_roll, state.phase_combats):
        message = (
            f"The attack on {combat.targets[0]} has no roll and no result. "
            "Every attack is resolved before its phase ends."
        )
        yield Fault(message, str(combat.number), at=combat.mark)


def result_is_applied_at_once(state: MechanicsState, event: ev.Moved | ev.Eliminated) -> Reports:
    combat = state.combat_of(event)
    if combat and combat.decided and not event.derived:
        for other in state.phase_combats:
            if other.decided_at > combat.decided_at:
                yield Fault(
                    f"This belongs to the attack on {combat.targets[0]}, but a later attack has "
                    "been rolled. Each result is carried out before the next attack."
                )
                return


def units_have_no_steps(state: MechanicsState, event: ev.Flipped) -> Reports:
    name = state.name(event.piece)
    yield Fault(f"{name} lost or regained a step, but units in this game have no steps.")


def untold_retreat(unit: Piece, combat: Combat | None) -> Fault:
    """Return the fault of a retreat that no result calls for."""
    if combat and combat.result and unit.id in combat.start:
        verb = "eliminates it" if unit.id in combat.doomed else "does not move it"
        return unit_fault(unit, f"retreated, but {combat.result} {verb}.", combat.result_basis)
    rests_on = combat.result_basis if combat else ()
    return unit_fault(unit, "retreated, but no combat result tells it to.", rests_on)


def retreats_only_when_told(state: MechanicsState, event: ev.Moved) -> Reports:
    combat = state.combat_of(event)
    if not (combat and combat.decided and not combat.result):  # An unknown result may have.
        for unit in event.pieces:
            if not combat or unit not in combat.must_retreat:
                yield untold_retreat(state.unit(unit), combat)


def overlong_retreat(unit: Piece, combat: Combat, hexes: int) -> Reports:
    """Report a retreat of more hexes than its result calls for."""
    if hexes > (needed := combat.must_retreat.get(unit.id, hexes)):
        what = f"retreated {counted(hexes, 'hex')}. {combat.result} sends it back {needed}."
        yield unit_fault(unit, what, combat.result_basis)
