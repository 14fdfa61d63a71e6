"""Adds up an attack: strengths, the terrain shift, and the column of the table."""

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState


def compute_odds(state: ModernBattlesState, combat: Combat) -> CombatOdds:
    """Add up a combat's strengths and shifts, and find its column."""
    notes: list[str] = []
    bases = [state.ground.basis]
    attacking, defending = [], []
    for unit in (participants := state.participants(combat)):
        strength, changes, rests_on = state.strength(unit, combat)
        attacking.append((unit.name, strength))
        notes += changes
        bases += rests_on
    for unit in map(state.unit, combat.defenders):
        defending.append((unit.name, state.factors(unit).defense))
    for unit in map(state.unit, combat.units("FPF")):
        defending.append((f"{unit.name}, FPF", state.factors(unit).fpf))
    for terms, kind in ((attacking, "air"), (defending, "FPF air")):
        if combat.support and (points := combat.points(kind)):
            terms.append(("Aircraft", points))
    attack, defense = [sum([value for _, value in terms]) for terms in (attacking, defending)]

    tables = _tables(state, combat)
    column = unshifted = state.charts[tables[0]].column_for(attack - defense)
    shifts = {kind: state.ground.chart[kind].shift for kind in _cover(state, combat, participants)}
    gaps = tuple(
        MissingData(
            f"the combat effect of {kind} terrain",
            "It is on the game's Terrain Effects Chart. Until it is supplied, state each result.",
            "7.42",
        )
        for kind, shift in shifts.items()
        if shift is None
    )
    known = {kind: shift for kind, shift in shifts.items() if shift and shift.value}
    if known:
        kind, best = max(
            known.items(), key=lambda item: (item[1].value, item[1].provenance.trusted)
        )
        column = state.charts[tables[0]].shifted(column, -int(best.value))
        notes.append(f"{kind.capitalize()}: {counted(best.value, 'column')} to the left")
        bases.append(Basis(f"the shift for {kind}", best.provenance))
    return CombatOdds(
        attack,
        defense,
        tables,
        None if gaps else column,
        tuple(notes),
        tuple(bases),
        gaps,
        tuple(attacking),
        tuple(defending),
        unshifted,
    )


def defense_of(state: ModernBattlesState, combat: Combat) -> int:
    return sum(state.factors(state.unit(unit)).defense for unit in combat.defenders)


def _tables(state: ModernBattlesState, combat: Combat) -> tuple[str, ...]:
    if combat.table:
        return (combat.table,)
    if state.only_support(combat):
        return ("Mobile",)
    return (state.phase.table,) if state.phase.table else state.tables(combat.side)


def _cover(state: ModernBattlesState, combat: Combat, attackers: list[Piece]) -> list[str]:
    """Every kind of terrain that a defender may claim. Only the best will count."""
    assaulting = [combat.start[unit.id] for unit in attackers if not state.factors(unit).artillery]
    kinds: list[str] = []
    for unit in combat.defenders:
        if state.has_cover(state.unit(unit)):
            label = combat.start[unit]
            kinds += sorted(state.ground.terrain(label))
            crossings = [_crossing(state, origin, label) for origin in assaulting]
            if crossings and all(crossings):
                kinds.append(min(crossings, key=lambda kind: shift_for(state, kind)))
    return kinds


def shift_for(state: ModernBattlesState, kind: str) -> float:
    shift = state.ground.chart[kind].shift
    return shift.value if shift else 0


def _crossing(state: ModernBattlesState, origin: Hex, target: Hex) -> str:
    if not (kinds := state.ground.between(origin, target)):
        return ""
    if "bridge" in kinds:
        return "bridge"
    return next((kind for kind in sorted(kinds) if shift_for(state, kind)), "")
