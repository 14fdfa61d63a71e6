"""Retells a bound game's inferred attacks in a title's terms, and says how far to trust them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.rule import Reports, Rule
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.state import GameState

DRAGS = Basis("phases and paths read from the order of the drags", Provenance.INFERRED)
UNCONFIRMED = Basis("an attack that has not been confirmed", Provenance.INFERRED)
NO_SUPPORT = Basis("there being no support beyond the units named", Provenance.INFERRED)


class Aftermath(NamedTuple):
    """What the players did to an attack's units."""

    retreats: Mapping[PieceId, int]
    """In hexes."""
    lost: frozenset[PieceId]


def stated_odds(text: str) -> str:
    """Return odds as the notation spells them, or nothing if they are no ratio or difference."""
    text = "".join(text.split()).replace("−", "-")
    if ratio := re.fullmatch(r"([1-9][0-9]{0,2})(?:[-:/]|to)([1-9][0-9]{0,2})", text):
        return f"{ratio[1]}:{ratio[2]}"
    return text if re.fullmatch(r"[-+][0-9]{1,2}|0", text) else ""


def _misfit(combat: Combat, seen: Aftermath) -> int:
    """Count the units that fared otherwise than a combat's result asks."""
    wrong = 0
    for unit in (*combat.defenders, *combat.engaged):
        hexes = combat.must_retreat.get(unit, 0)
        if unit in seen.lost:
            exchanged = combat.exchange and unit in combat.engaged
            # A unit that cannot retreat is lost too, but that is the less likely reading.
            wrong += 0 if unit in combat.doomed or exchanged else 1 if hexes else 2
        else:
            wrong += 2 * (unit in combat.doomed or hexes != seen.retreats.get(unit, 0))
    return wrong + 2 * bool(combat.exchange and seen.lost.isdisjoint(combat.engaged))


def likeliest_table(state: GameState, combat: Combat, seen: Aftermath, usual: str) -> str:
    """Return the table whose result best fits what followed; nothing if there is no telling.

    Each result is tried on the state, so the caller must then apply the one that stands.
    """
    odds, misfits = combat.computed_odds, {}
    if combat.roll is None or odds.column is None:
        return ""
    for table in odds.tables:
        if not (cell := state.charts[table].cell(combat.roll, odds.column)):
            return ""
        state.apply(ev.CombatResolved(cell.value, combat=combat.number))
        misfits[table] = _misfit(combat, seen)
    best = [table for table in misfits if misfits[table] == min(misfits.values())]
    return usual if usual in best else best[0] if len(best) == 1 else ""


def result_on(state: GameState, combat: Combat, table: str) -> str:
    """Return a combat's result on a table; or, with none, the result that all its tables give."""
    odds = combat.computed_odds
    if combat.roll is None or odds.column is None:
        return ""
    tables = [table] if table else odds.tables
    cells = [state.charts[each].cell(combat.roll, odds.column) for each in tables]
    results = {cell.value if cell else "" for cell in cells}
    return results.pop() if len(results) == 1 else ""


def rules_for_drags(rulebook: Rulebook) -> list[Rule]:
    """Return the rules that can be judged from drags, dice and the attacks found in them."""

    def in_attacks_only(rule: Rule) -> Rule:
        def check(state: GameState, moment: object) -> Reports:
            # A loss or a move outside any attack may have a cause that the log does not show.
            fought = (
                state.combat_of(moment) if isinstance(moment, ev.Event) else state.phase_combats
            )
            declared = isinstance(moment, ev.CombatDeclared)
            return rule.check(state, moment) if fought or declared else ()

        return replace(rule, check=check)

    of_attacks = {rule.check for rule in rulebook.shown_by_attacks}
    return [
        in_attacks_only(rule) if rule.check in of_attacks else rule
        for rule in rulebook.rules
        if rule.check in of_attacks or rule.check in rulebook.shown_by_moves
    ]


def assumptions(attacks: Sequence[Attack], state: GameState, moment: object) -> Iterator[Basis]:
    """Yield what a verdict at some moment rests on, besides the title's own data."""
    if not isinstance(moment, ev.Event) or moment.combat is None:
        yield DRAGS
        return
    own = state.combat_of(moment)
    units = set(own.start if own else ev.pieces_in(moment))
    sharing = [each.number for each in state.phase_combats if not units.isdisjoint(each.start)]
    # The column, and so any result read from it, may have had support that the log does not show.
    of_the_column = isinstance(moment, ev.Rolled | ev.CombatResolved)
    result_stated = own and own.result and not own.result_basis
    if not all(attacks[number - 1].by_user for number in (moment.combat, *sharing)):
        yield UNCONFIRMED
    elif isinstance(moment, ev.Moved) and moment.how == "displace":
        yield DRAGS
    elif of_the_column or not (result_stated or isinstance(moment, ev.CombatDeclared)):
        yield NO_SUPPORT


def with_verdict(
    inferred: Combat, ruled: Combat, attack: Attack, pieces: Mapping[PieceId, PieceId]
) -> Combat:
    """Return an inferred combat, in the line's own ids, with what the rules made of it."""
    odds = ruled.computed_odds
    assumed = NO_SUPPORT if attack.by_user else UNCONFIRMED
    return replace(
        inferred,
        side=ruled.side,
        table=ruled.table,
        result=ruled.result or inferred.result,
        result_basis=ruled.result_basis,
        computed_odds=odds._replace(rests_on=(*odds.rests_on, assumed)),
        meaning=ruled.meaning,
        engaged=tuple(pieces[unit] for unit in ruled.engaged),
        must_retreat={pieces[unit]: hexes for unit, hexes in ruled.must_retreat.items()},
        doomed=[pieces[unit] for unit in ruled.doomed],
        exchange=ruled.exchange,
    )
