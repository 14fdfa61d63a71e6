"""Who must attack, who may, and whom: 7.1 to 7.3."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, with_side
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()
Joining = ev.CombatDeclared | ev.SupportGiven


def attacks_so_far(state: ModernBattlesState) -> list[Combat]:
    return [combat for combat in state.phase_combats if combat.kind == "attack"]


def added_attackers(state: ModernBattlesState, event: Joining) -> tuple[Combat, list[Piece]] | None:
    """The attack that an event adds to, and the attacking units that it adds."""
    if isinstance(event, ev.CombatDeclared):
        combat, units = state.about_to_declare(event), event.attackers
    else:
        combat = state.combats[event.combat or 0]
        units = event.pieces if event.kind == "barrage" else ()
    return (combat, [state.unit(unit) for unit in units]) if combat.kind == "attack" else None


def combat_decided_by(
    state: ModernBattlesState, event: ev.Rolled | ev.CombatResolved
) -> Combat | None:
    """The combat that an event decides: by its roll or, if it has none, by its result."""
    combat = state.combat_of(event)
    aside = isinstance(event, ev.Rolled) and event.purpose
    return combat if combat and not combat.decided and not aside else None


def have_attacked(state: ModernBattlesState) -> set[PieceId]:
    return {unit.id for combat in attacks_so_far(state) for unit in state.participants(combat)}


def were_attacked(state: ModernBattlesState) -> set[PieceId]:
    return {unit for combat in attacks_so_far(state) for unit in combat.defenders}


@rules.check("7.14 7.3 7.96", on=(ev.CombatDeclared, ev.SupportGiven))
def fights_once_a_phase(state: ModernBattlesState, event: Joining) -> Reports:
    if not (joined := added_attackers(state, event)):
        return
    attacked = have_attacked(state)
    for unit in joined[1]:
        if unit.id in attacked:
            message = f"{unit.counter.name} had already attacked. A unit attacks once in a phase."
            yield Fault(message, unit.id)
    if isinstance(event, ev.CombatDeclared):
        for target in sorted(set(event.defenders) & were_attacked(state)):
            name = state.name(target)
            message = f"{name} had already been attacked. A unit is attacked once in a phase."
            yield Fault(message, target)


@rules.check("7.0", on=(ev.CombatDeclared, ev.SupportGiven))
def attacks_the_enemy(state: ModernBattlesState, event: Joining) -> Reports:
    if not (joined := added_attackers(state, event)):
        return
    combat, units = joined
    strays = [unit.id for unit in units if unit.side != combat.side]
    if isinstance(event, ev.CombatDeclared):
        strays += [unit for unit in event.defenders if state.unit(unit).side == combat.side]
    for stray in strays:
        message = f"{state.name(stray)} is on the wrong side of this attack."
        yield Fault(f"{message} A unit fights only against the enemy.", stray)


@rules.check("7.15 7.13 7.22 7.23", on=(ev.CombatDeclared, ev.SupportGiven))
def attacks_from_next_door(state: ModernBattlesState, event: Joining) -> Reports:
    if not (joined := added_attackers(state, event)):
        return
    combat, units = joined
    ground = state.ground
    targets = list(dict.fromkeys(combat.start[unit] for unit in combat.defenders))
    for unit in units:
        name = unit.counter.name
        far = [label for label in targets if ground.grid.distance(unit.hex, label) > 1]
        if state.factors(unit).artillery and far == targets:
            continue
        message = f"{name} attacked from {unit.hex}, which is not next to {listed(far, 'or')}."
        if far == targets:
            yield Fault(f"{message} Only artillery attacks from a distance.", unit.id)
        elif far:
            advice = "In one combat, each adjacent attacker must touch every defender."
            yield Fault(f"{message} {advice}", unit.id, rule="7.23")


@rules.check("7.11 7.12 7.21 8.31", on=PhaseEnded)
def contact_means_combat(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    if state.board.phase != "Combat":
        return
    side, opening, displaced = state.board.side, state.phase.opening, state.phase.displaced
    attacked, defended = have_attacked(state), were_attacked(state)
    spared: dict[PieceId, Piece] = {}
    excused: set[PieceId] = set()
    basis = (state.ground.basis,)
    for unit in opening.on_map():
        if unit.side != side or not state.must_attack(unit):
            continue
        enemies = state.controllers(unit.hex, side, opening)
        # A displacement can part two units before their combat has had its turn.
        if unit.id in displaced:
            excused |= {enemy.id for enemy in enemies}
            continue
        parted = any(enemy.id in displaced for enemy in enemies)
        if enemies and not parted and unit.id not in attacked:
            yield Fault(
                f"{unit.counter.name} at {unit.hex} stood next to {with_side(enemies[0])} and "
                "did not attack. Every unit in an enemy zone of control must attack.",
                unit.id,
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
