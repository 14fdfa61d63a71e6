"""Checks of attacks, results and retreats that titles share. A title gives them their numbers."""

from collections.abc import Callable, Iterable, Iterator

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import DERIVE_AGAIN, Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports
from hexreplay_engine.titledata.charts import Cell, Chart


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


def wrong_result(
    state: MechanicsState,
    combat: Combat,
    stated: str,
    columns: Iterable[int] | None = None,
    meaning: Callable[[str], object] = str,
) -> Iterator[Fault]:
    """Report a stated result that the table does not give.

    ``columns`` are those that the attack could be on, with another map; by default, all.
    """
    sums, charts = state.odds(combat), [state.charts[name] for name in state.odds(combat).tables]

    def cells(columns: Iterable[int]) -> list[Cell | None]:
        rows = charts[0].rows if combat.roll is None else [str(combat.roll)]
        return [chart.cell(row, at) for at in columns for chart in charts for row in rows]

    def may_give(found: list[Cell | None]) -> bool:
        return any(not cell or meaning(cell.value) == meaning(stated) for cell in found)

    if may_give(exact := cells([] if sums.column is None else [sums.column])):
        return
    possible = cells(range(len(charts[0].columns)) if columns is None else columns)
    if not possible or ((on_some_map := may_give(possible)) and not exact):
        return
    sure = not on_some_map and (not exact or all(c and c.provenance.trusted for c in possible))
    read = list(filter(None, possible if sure else exact))
    bases = tuple(Basis("cells of the table", cell.provenance) for cell in read)
    results = listed(dict.fromkeys(cell.value for cell in exact if cell), "or")
    gives = f"a roll of {combat.roll} {f'gives {results}' if exact else 'cannot give that'}"
    column = (
        "any possible column" if sums.column is None else f"column {charts[0].columns[sums.column]}"
    )
    where = f"{column} of the {listed(sums.tables, 'or')} table"
    gives = "no roll gives that" if combat.roll is None else gives
    attack = "" if sums.defense is None else f" The attack is {sums.working}."
    message = f"The log gives {stated}, but {gives} on {where}.{attack}"
    yield Fault(message, rests_on=bases if sure else bases + sums.rests_on)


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


def short_retreats(state: MechanicsState, combat: Combat) -> Iterator[Fault]:
    """Report each unit that has not gone as far as a result sends it."""
    for unit, needed in combat.must_retreat.items():
        if left := state.retreat_owed(combat, unit):
            begun = unit in combat.trails
            went = f"retreated {counted(needed - left, 'hex')}" if begun else "did not retreat"
            what = f"{went}. {combat.result} sends it back {counted(needed, 'hex')}."
            at = state.arrived[unit] if begun else combat.mark
            yield unit_fault(state.unit(unit), what, combat.result_basis, at=at)


def out_of_range(unit: Piece, distance: float, reach: int, rule: str = "") -> Iterator[Fault]:
    """Report fire from further than a unit's range."""
    if distance > reach:
        what = f"fired from {counted(distance, 'hex')} away. Its range is {reach}."
        yield Fault(f"{unit.name} {what}", f"{unit.id} range", rule=rule)
