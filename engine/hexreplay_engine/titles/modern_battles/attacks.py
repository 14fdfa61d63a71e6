"""Who must attack, who may, and whom: 7.1 to 7.3."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault, with_side
from hexreplay_engine.referee.rule import PhaseEnded, Registrar, Reports, Rules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()
Joining = ev.CombatDeclared | ev.SupportGiven
JOINING, TO_ATTACK = (ev.CombatDeclared, ev.SupportGiven), ("attack", "barrage")
"""The moments at which units join an attack, and their kinds."""


def each_attacker(collected: Rules, numbers: str) -> Registrar:
    """Register a check of each unit that joins an attack. It gets the combat and the unit."""

    def select(state: ModernBattlesState, event: Joining) -> list[tuple[Combat, Piece]]:
        if type(event) is ev.CombatDeclared:
            combat, units = state.declared(event), event.attackers
        else:
            combat, units = state.combats[event.combat or 0], ev.pieces_in(event)
        return [(combat, state.unit(unit)) for unit in units if combat.kind == "attack"]

    return collected.over(select, numbers, JOINING, TO_ATTACK)


@each_attacker(rules, "7.14 7.3 7.96")
def attacks_once_a_phase(state: ModernBattlesState, _combat: Combat, unit: Piece) -> Reports:
    if unit.id in state.phase.have_attacked:
        yield unit_fault(unit, "had already attacked. A unit attacks once in a phase.")


@rules.check("7.14", on=ev.CombatDeclared, only="attack")
def is_attacked_once_a_phase(state: ModernBattlesState, event: ev.CombatDeclared) -> Reports:
    for unit in state.units(sorted(state.phase.were_attacked.intersection(event.defenders))):
        yield unit_fault(unit, "had already been attacked. A unit is attacked once in a phase.")


rules.check("7.0", on=JOINING, only=TO_ATTACK)(combat_checks.attacks_the_enemy)


@each_attacker(rules, "7.15 7.13 7.22 7.23")
def attacks_from_next_door(state: ModernBattlesState, combat: Combat, unit: Piece) -> Reports:
    targets, around = combat.targets, state.ground.grid.neighbours[unit.hex]
    far = [label for label in targets if label not in around and label != unit.hex]
    if far and (far != targets or not state.factors(unit).artillery):
        what = f"attacked from {unit.hex}, which is not next to {listed(far, 'or')}."
        if far == targets:
            yield unit_fault(unit, f"{what} Only artillery attacks from a distance.")
        else:
            advice = "In one combat, each adjacent attacker must touch every defender."
            yield unit_fault(unit, f"{what} {advice}", rule="7.23")


@rules.check("7.11 7.12 7.21 8.31", on=PhaseEnded, only="Combat")
def contact_means_combat(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    side, opening, displaced = state.board.side, state.phase.opening, state.phase.displaced
    attacked, defended = state.phase.have_attacked, state.phase.were_attacked
    spared: dict[PieceId, Piece] = {}
    excused: set[PieceId] = set()
    basis, everyone = state.by_the_map, opening.on_map()
    near = state.sets.spread(state.sets.of([unit.hex for unit in everyone if unit.side != side]))
    for unit in everyone:
        if unit.side != side or not (state.sets.bit[unit.hex] & near and state.must_attack(unit)):
            continue
        enemies = state.controllers(unit.hex, side, opening)
        # A displacement can part two units before their combat has had its turn.
        if unit.id in displaced:
            excused |= {enemy.id for enemy in enemies}
            continue
        parted = any(enemy.id in displaced for enemy in enemies)
        if enemies and not parted and unit.id not in attacked:
            yield unit_fault(
                unit,
                f"at {unit.hex} stood next to {with_side(enemies[0])} and "
                "did not attack. Every unit in an enemy zone of control must attack.",
                basis,
                "8.31" if state.factors(unit).artillery else "7.12",
            )
        spared |= {enemy.id: unit for enemy in enemies if enemy.id not in defended}
    for enemy, unit in spared.items():
        if enemy in excused or enemy in displaced:
            continue
        yield Fault(
            f"{state.name(enemy)} at {opening.pieces[enemy].hex} was not attacked, though "
            f"{with_side(unit)} stood next to it. Every enemy unit in contact must be attacked.",
            enemy,
            basis,
        )
