"""What the title's rules bring to a combat: headquarters, artillery, aircraft and Force Zvika."""

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.standard_combat.state_data import (
    ColumnShift,
    ScsCombatState,
    SideLosses,
)
from hexreplay_engine.titles.standard_combat.terms import OVERRUN


def supporting_side(state: HeightsState, combat: Combat, kind: str) -> str:
    """The side that gives a kind of support."""
    return combat.side if kind in (terms.BARRAGE, terms.AIR) else state.enemy(combat.side)


def shifts(state: HeightsState, combat: Combat) -> list[ColumnShift]:
    """Return the column shifts of the support that the log gives, whether or not it is legal."""
    found = []
    for given in combat.support:
        side = supporting_side(state, combat, given.kind)
        way = 1 if side == combat.side else -1
        found += [ColumnShift(state.name(unit), way) for unit in given.pieces]
        if given.points:
            found.append(
                ColumnShift(counted(given.points, f"{side} air point"), way * given.points)
            )
    return found


def join_headquarters(state: HeightsState, combat: Combat, fight: ScsCombatState) -> None:
    """Add any headquarters stacked with the attackers, whether or not the log names it (1.5c)."""
    attacker = fight.attacker
    for label in dict.fromkeys(unit.hex for unit in attacker.units):
        there = filter(terms.is_headquarters, state.friends_at(label, combat.side))
        fresh = [unit for unit in there if unit not in attacker.units]
        attacker.units += [unit for unit in fresh if _leads(state, combat, unit, attacker)]
    for account, way in ((fight.defender, -1), (attacker, 1)):
        for unit in filter(terms.is_headquarters, account.units):
            if _leads(state, combat, unit, account) and not state.is_unsupplied(unit):
                fight.shifts.append(ColumnShift(unit.name, way))


def _leads(state: HeightsState, combat: Combat, headquarters: Piece, account: SideLosses) -> bool:
    starts = state.phase.starts
    return any(
        unit.hex == headquarters.hex
        and not terms.is_headquarters(unit)
        and (combat.kind != OVERRUN or starts.get(unit.id) == starts.get(headquarters.id))
        for unit in account.units
    )


def has_zvika(fight: ScsCombatState) -> bool:
    return any(map(terms.is_zvika, (*fight.attacker.units, *fight.defender.units)))


def strongest(state: HeightsState, fight: ScsCombatState, account: SideLosses) -> list[Piece]:
    """Return a side's strongest units: all of them, if their strengths are not all known."""
    units = [unit for unit in account.units if not terms.is_headquarters(unit)] or account.units
    values = [state.profile(unit).strength(account is fight.attacker) for unit in units]
    most = max(filter(None, values), default=0)
    return [u for u, value in zip(units, values, strict=True) if None in values or value == most]


def apply_zvika_loss(state: HeightsState, combat: Combat, fight: ScsCombatState) -> None:
    """Take the step that Force Zvika costs the Syrians in a combat (2.3b)."""
    account = fight.attacker if combat.side == terms.SYRIAN else fight.defender
    if has_zvika(fight) and account.units:
        account.owed += 1
        fight.weakened = strongest(state, fight, account)[0]
