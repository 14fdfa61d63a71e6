"""Adds up an attack: strengths, the terrain shift, and the column of the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hexreplay_engine.hexes import Hex
from hexreplay_engine.problems import counted
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.combat import Combat, Reckoning
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.modern_battles.play import ModernBattles


def reckon(play: ModernBattles, combat: Combat) -> Reckoning:
    notes: list[str] = []
    bases = [play.ground.basis]
    attacking, defending = [], []
    for unit in play.participants(combat):
        strength, changes, rests_on = play.strength(unit, combat)
        attacking.append((unit.counter.name, strength))
        notes += changes
        bases += rests_on
    for unit in map(play.unit, combat.defenders):
        defending.append((unit.counter.name, play.factors(unit).defense))
    for unit in map(play.unit, combat.units("FPF")):
        defending.append((f"{unit.counter.name}, FPF", play.factors(unit).fpf))
    for terms, kind in ((attacking, "air"), (defending, "FPF air")):
        terms += [("Aircraft", combat.points(kind))] if combat.points(kind) else []
    attack, defense = (sum(value for _, value in terms) for terms in (attacking, defending))

    tables = _tables(play, combat)
    column = unshifted = play.charts[tables[0]].column_for(attack - defense)
    shifts = {kind: play.ground.chart[kind].shift for kind in _cover(play, combat)}
    gaps = tuple(
        Gap(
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
        column = max(0, column - int(best.value))
        notes.append(f"{kind.capitalize()}: {counted(best.value, 'column')} to the left")
        bases.append(Basis(f"the shift for {kind}", best.provenance))
    return Reckoning(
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


def defense_of(play: ModernBattles, combat: Combat) -> int:
    return sum(play.factors(play.unit(unit)).defense for unit in combat.defenders)


def _tables(play: ModernBattles, combat: Combat) -> tuple[str, ...]:
    if combat.table:
        return (combat.table,)
    if play.only_support(combat):
        return ("Mobile",)
    return (play.phase.table,) if play.phase.table else play.tables(combat.side)


def _cover(play: ModernBattles, combat: Combat) -> list[str]:
    """Every kind of terrain that a defender may claim. Only the best will count."""
    assaulting = [
        combat.start[unit.id]
        for unit in play.participants(combat)
        if not play.factors(unit).artillery
    ]
    kinds: list[str] = []
    for unit in combat.defenders:
        if play.has_cover(play.unit(unit)):
            label = combat.start[unit]
            kinds += sorted(play.ground.terrain(label))
            crossings = [_crossing(play, origin, label) for origin in assaulting]
            if crossings and all(crossings):
                kinds.append(min(crossings, key=lambda kind: _shift(play, kind)))
    return kinds


def _shift(play: ModernBattles, kind: str) -> float:
    shift = play.ground.chart[kind].shift
    return shift.value if shift else 0


def _crossing(play: ModernBattles, origin: Hex, target: Hex) -> str:
    kinds = play.ground.between(origin, target)
    if "bridge" in kinds:
        return "bridge"
    return next((kind for kind in sorted(kinds) if _shift(play, kind)), "")
