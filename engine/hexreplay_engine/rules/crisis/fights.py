"""Follows a ground combat from its declaration to its result (9.2, 9.3)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.crisis import (
    ambushes,
    command,
    debts,
    odds,
    supply,
    tables,
    terms,
    trips,
    zones,
)
from hexreplay_engine.rules.crisis.memory import Debt, Errand, Fight, Party
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, Result, Snafu
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_CLOSE_TERRAIN = {"cultivated", "swamp", "town", "city"}


def current(play: Crisis) -> tuple[Combat, Fight] | None:
    """The attack that has been declared and not yet decided."""
    combat = next((each for each in reversed(play.phase_combats) if not each.decided), None)
    return (combat, play.fights[combat.number]) if combat else None


def fight_of(play: Crisis, combat: Combat) -> Fight:
    """As it would be if it were declared now. Units that cannot attack only stand by."""
    attackers = [u for u in map(play.unit, combat.attackers) if play.profile(u).attacks and u.hex]
    defenders = [u for u in map(play.unit, combat.defenders) if play.profile(u).armed and u.hex]
    fight = Fight(Party(combat.side, []), Party(play.enemy(combat.side), []))
    fight.ambush = play.board.phase not in terms.FIGHTING and play.phase.ambush is not None
    for party, group in ((fight.attack, attackers), (fight.defense, defenders)):
        enlist(play, fight, party, group)
    return fight


def enlist(play: Crisis, fight: Fight, party: Party, group: Sequence[Piece]) -> None:
    party.units += [unit.id for unit in group]
    chain = command.chain(play, group)
    party.uncommanded |= chain.out
    fight.rests_on += chain.rests_on
    fight.gaps += chain.gaps
    for unit in group:
        fed = supply.supplied(play, unit)
        party.unsupplied |= set() if fed.holds else {unit.id}
        fight.rests_on += fed.rests_on
        fight.gaps += filter(None, [fed.gap])
    able = [] if party.uncommanded else command.able_to_command(play, odds.fighters(play, party))
    party.able_hqs = [hq.id for hq in able]


def declare(play: Crisis, combat: Combat) -> None:
    fight = play.fights[combat.number] = fight_of(play, combat)
    for party in (fight.attack, fight.defense):
        play.phase.favoured |= command.chain(play, odds.fighters(play, party)).favours
    play.turn.attacked_with.update(fight.attack.units)
    for unit in map(play.unit, fight.attack.units if fight.ambush else ()):
        if play.phase.last_move and play.phase.last_move.how in terms.MARCHES:
            trips.spend(play, unit, ambushes.COUNTERATTACK)
    refresh(play, combat)
    fight.declared_odds = fight.odds


def refresh(play: Crisis, combat: Combat) -> None:
    fight = play.fights[combat.number]
    combat.reckoning = odds.work_out(play, combat, fight)
    fight.odds = combat.reckoning.heading.partition(",")[0]


def support(play: Crisis, combat: Combat, event: ev.SupportGiven) -> None:
    fight = play.fights[combat.number]
    for unit in map(play.unit, event.pieces):
        party = fight.party(unit.side)
        if event.kind == terms.SUPPORT and unit.counter.type in terms.ARTILLERY:
            party.guns.append(unit.id)
            play.turn.fired.add(unit.id)
        elif event.kind == terms.LEADER and unit.counter.type == "commander":
            party.leader = unit.id
            play.turn.committed.add(unit.id)
        elif event.kind == terms.COMMAND and unit.counter.type in terms.HQS:
            party.hq = unit.id


def join_reserves(play: Crisis, event: ev.Moved, origin: Hex) -> None:
    """Once they have moved. Those that reach an attacker's zone take part (8.1)."""
    if not (now := current(play)):
        return
    (combat, fight), movers = now, list(map(play.unit, event.pieces))
    fight.defense.reserves += event.pieces
    senders = (u for u in play.board.at(origin) if u.counter.type in terms.HIGHER_HQS)
    fight.reserve_hq = fight.reserve_hq or next((hq.id for hq in senders), "")
    near = zones.exerting(play, movers[0].hex, movers[0].side) if movers[0].hex else []
    if movers[0].hex in combat.targets or any(unit.id in combat.attackers for unit in near):
        combat.defenders += event.pieces
        combat.start |= {unit.id: unit.hex for unit in movers}
        enlist(play, fight, fight.defense, [unit for unit in movers if play.profile(unit).armed])
        fight.notes.append(f"Combat reserve: {listed(unit.counter.name for unit in movers)}")


def snafu_modifier(play: Crisis, party: Party) -> int | None:
    rating = play.profile(play.unit(party.leader)).leadership if party.leader else 0
    profiles = [play.profile(unit) for unit in odds.fighters(play, party)]
    divisions = {each.hq for each in profiles if each.dedicated and party.side == EGYPTIAN}
    if rating is None:
        return None
    return 2 * bool(party.uncommanded) + max(len(divisions) - 1, 0) - rating


def read_snafu(play: Crisis, errand: Errand) -> Reading | Gap | None:
    if not (now := current(play)):
        return None
    combat, fight = now
    if (modifier := snafu_modifier(play, fight.party(errand.side))) is None:
        return unknown("leadership rating")
    column = f"{errand.side} {'attack' if errand.side == combat.side else 'defense'}"
    found = tables.read(play.charts["Snafu"], errand.total + modifier, column)
    return tables.resting_on(found, fight.rests_on)


def snafu(play: Crisis, errand: Errand) -> None:
    if now := current(play):
        fight, found = now[1], Snafu.read(errand.outcome)
        party = fight.party(errand.side)
        party.snafu = found
        modifier = snafu_modifier(play, party)
        counts = f", counts as {errand.total + modifier}" if modifier else ""
        roll = f" (rolled {errand.total}{counts})" * bool(errand.roll)
        effects = {
            "poor coordination": found.coordination,
            "fire support breakdown": found.fire_support,
            "no combined arms": found.no_combined_arms,
            "no reserves": found.no_reserves,
            "supply failure": found.no_supply,
        }
        told = listed(name for name, applies in effects.items() if applies) or "none"
        fight.notes.append(f"{errand.side} snafu{roll}: {told}")


def read_result(play: Crisis, combat: Combat) -> Reading | None:
    sums, chart = combat.reckoning, play.charts["Combat"]
    if sums.column is None or not (
        found := tables.look_up(chart, sums.row, chart.columns[sums.column])
    ):
        return None
    return found._replace(rests_on=(*found.rests_on, *sums.rests_on))


def decide(play: Crisis, combat: Combat) -> None:
    """A result that the log states may replace one that was read from the table."""
    fight = play.fights[combat.number]
    result = fight.result = Result.read(combat.result)
    earlier = [
        d for d in play.phase.debts if d.combat == combat.number and d.kind in ("attack", "defense")
    ]
    combat.must_retreat, sentences = {}, []
    for party, kind, steps, hexes in (
        (fight.attack, "attack", result.attacker, result.attacker_retreat),
        (fight.defense, "defense", result.defender, result.defender_retreat),
    ):
        _charge(play, combat, party, steps, [debt for debt in earlier if debt.kind == kind])
        _drive_back(play, combat, party, hexes)
        fate = [f"loses {counted(steps, 'step')}{' from each unit' * result.each}"] * bool(steps)
        fate += [f"retreats {counted(hexes, 'hex')}"] * bool(hexes)
        who = "attacker" if kind == "attack" else "defender"
        sentences += [f"The {who} {listed(fate)}."] * bool(fate)
    if combat.result.upper() == "BKTH":
        sentences.append("One attacking stack may exploit.")
        play.turn.unclaimed.append(fight)
        for party in (fight.attack, fight.defense):
            play.turn.breakthru.update([party.hq] if party.hq else party.able_hqs)
    combat.meaning = " ".join(sentences)
    if fight.ambush and not combat.must_retreat:
        ambushes.flush_out(play, combat)


def _charge(play: Crisis, combat: Combat, party: Party, steps: int, earlier: list[Debt]) -> None:
    attacking = party.side == combat.side
    paid = sum(debt.paid for debt in earlier)
    for debt in earlier:
        debt.steps = debt.paid
    each = play.fights[combat.number].result.each
    laden = play.war.riders.values()
    # A laden transport loses its steps with its riders (6.3.2).
    groups = [[u] for u in party.units if u not in laden] if each else [party.units]
    close = any(play.ground.terrain(label) & _CLOSE_TERRAIN for label in combat.targets)
    for group in groups if steps else ():
        debt = Debt("9.3", f"the result {combat.result}", play.mark, list(group), steps)
        debt.kind, debt.combat = "attack" if attacking else "defense", combat.number
        debt.rests_on, debt.infantry_first = combat.result_basis, attacking and close
        debt.paid = 0 if each else paid
        debts.owe(play, debt)


def _drive_back(play: Crisis, combat: Combat, party: Party, hexes: int) -> None:
    present = combat.attackers if party.side == combat.side else combat.defenders
    for unit in debts.living(play, present) if hexes else ():
        kind = unit.counter.type
        if kind == "garrison":
            debts.doom(play, "16.2", "a retreat that it cannot make", [unit], *combat.result_basis)
        elif kind in terms.EQUIPMENT and party.side != combat.side:
            debts.doom(
                play, "15.1.1", "a retreat that it cannot make", [unit], *combat.result_basis
            )
        elif unit.hex and (unit.id in party.units or party.side != combat.side):
            combat.must_retreat[unit.id] = hexes


def claim_breakthru(play: Crisis, stack: Sequence[Piece]) -> None:
    """The marker goes on all the attackers in one hex."""
    if fight := breakthru_for(play, stack):
        play.turn.unclaimed.remove(fight)
        here = play.friends_at(stack[0].hex, stack[0].side)
        play.turn.breakthru.update(
            u.id
            for u in here
            if u.id in fight.attack.units or not play.profile(u).attacks
            if u.counter.type not in terms.HQS
        )


def breakthru_for(play: Crisis, stack: Sequence[Piece]) -> Fight | None:
    ids = {unit.id for unit in stack}
    return next(
        (each for each in play.turn.unclaimed if not ids.isdisjoint(each.attack.units)), None
    )


def obliged(play: Crisis, side: str) -> list[Piece]:
    """The units that must attack from where they stand (6.2.1, 14.3, 16.1)."""
    return [
        unit
        for unit in play.on_map(side)
        if zones.threatened(play, unit.hex, side)
        and play.profile(unit).attacks
        and unit.hex not in play.war.bridgeheads
        and zones.in_strongpoint(play, unit.hex, side) != unit
    ]
