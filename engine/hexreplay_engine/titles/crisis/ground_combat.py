"""Follows a ground combat from its declaration to its result (9.2, 9.3)."""

from collections.abc import Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat, fate
from hexreplay_engine.titles.crisis import (
    ambushes,
    command,
    losses,
    odds,
    supply,
    tables,
    terms,
    unit_moves,
    zones,
)
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import (
    Action,
    CombatSide,
    CrisisCombatState,
    PendingLoss,
)
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, CrisisCombatResult, Snafu
from hexreplay_engine.titles.crisis.units import missing_value

_CLOSE_TERRAIN = {"cultivated", "swamp", "town", "city"}


def forces_in(state: CrisisState, combat: Combat) -> tuple[list[Piece], list[Piece]]:
    """Return the attackers and the defenders that fight. Units that cannot attack stand by."""
    attackers = [u for u in map(state.unit, combat.attackers) if state.profile(u).attacks and u.hex]
    defenders = [u for u in map(state.unit, combat.defenders) if state.profile(u).armed and u.hex]
    return attackers, defenders


def is_against_an_ambush(state: CrisisState) -> bool:
    return state.board.phase not in terms.FIGHTING and state.phase.ambush is not None


def fight_of(state: CrisisState, combat: Combat) -> CrisisCombatState:
    """Build a combat's state as if it were declared now."""
    fight = CrisisCombatState(CombatSide(combat.side, []), CombatSide(state.enemy(combat.side), []))
    fight.ambush = is_against_an_ambush(state)
    for party, group in zip((fight.attack, fight.defense), forces_in(state, combat), strict=True):
        add_units(state, fight, party, group)
    return fight


def add_units(
    state: CrisisState, fight: CrisisCombatState, party: CombatSide, group: Sequence[Piece]
) -> None:
    """Add units to one side of a combat, with their command and supply."""
    party.units += [unit.id for unit in group]
    chain = command.command_status(state, group)
    party.uncommanded |= chain.out
    fight.favours |= chain.favours
    fight.rests_on += chain.rests_on
    fight.gaps += chain.gaps
    for unit in group:
        fed = supply.supplied(state, unit)
        party.unsupplied |= set() if fed.holds else {unit.id}
        fight.rests_on += fed.rests_on
        fight.gaps += filter(None, [fed.gap])
    able = [] if party.uncommanded else command.able_to_command(state, odds.fighters(state, party))
    party.able_hqs = [hq.id for hq in able]


def declare(state: CrisisState, combat: Combat) -> None:
    """Record a combat's declaration."""
    fight = state.fights[combat.number] = fight_of(state, combat)
    state.phase.favoured |= fight.favours
    state.turn.attacked_with.update(fight.attack.units)
    for unit in map(state.unit, fight.attack.units if fight.ambush else ()):
        if state.phase.last_move and state.phase.last_move.how in terms.MARCHES:
            unit_moves.spend(state, unit, ambushes.COUNTERATTACK)
    if combat.odds:
        fight.declared_odds = state.odds(combat).heading.partition(",")[0]


def support(state: CrisisState, combat: Combat, event: ev.SupportGiven) -> None:
    """Add guns, a commander or a headquarters to a combat."""
    fight = state.fights[combat.number]
    for unit in map(state.unit, event.pieces):
        party = fight.party(unit.side)
        if event.kind == terms.SUPPORT and unit.type in terms.ARTILLERY:
            party.guns.append(unit.id)
            state.turn.fired.add(unit.id)
        elif event.kind == terms.LEADER and unit.type == "commander":
            party.leader = unit.id
            state.turn.committed.add(unit.id)
        elif event.kind == terms.COMMAND and unit.type in terms.HQS:
            party.hq = unit.id


def join_reserves(state: CrisisState, event: ev.Moved, origin: Hex) -> None:
    """Add the reserves that have moved into an attacker's zone (8.1)."""
    if not (now := state.open_attack()):
        return
    (combat, fight), movers = now, state.units(event.pieces)
    fight.defense.reserves += event.pieces
    senders = (u for u in state.board.at(origin) if u.type in terms.HIGHER_HQS)
    fight.reserve_hq = fight.reserve_hq or next((hq.id for hq in senders), "")
    near = state.controllers(movers[0].hex, movers[0].side) if movers[0].hex else []
    if movers[0].hex in combat.targets or any(unit.id in combat.attackers for unit in near):
        combat.defenders += event.pieces
        combat.start |= {unit.id: unit.hex for unit in movers}
        add_units(state, fight, fight.defense, [u for u in movers if state.profile(u).armed])
        fight.notes.append(f"Combat reserve: {listed(unit.name for unit in movers)}")


def snafu_modifier(state: CrisisState, party: CombatSide) -> int | None:
    rating = state.profile(state.unit(party.leader)).leadership if party.leader else 0
    profiles = [state.profile(unit) for unit in odds.fighters(state, party)]
    divisions = {each.hq for each in profiles if each.division and party.side == EGYPTIAN}
    if rating is None:
        return None
    return 2 * bool(party.uncommanded) + max(len(divisions) - 1, 0) - rating


def read_snafu(state: CrisisState, action: Action) -> TableResult | None:
    """Read a roll on the Snafu table."""
    if not (now := state.open_attack()):
        return None
    combat, fight = now
    modifier = snafu_modifier(state, fight.party(action.side))
    roll = action.total + tables.required(modifier, missing_value("leadership rating"))
    column = f"{action.side} {'attack' if action.side == combat.side else 'defense'}"
    return tables.read(state.charts["Snafu"], roll, column, *fight.rests_on)


def snafu(state: CrisisState, action: Action) -> None:
    """Apply a snafu check's outcome to its combat."""
    if now := state.open_attack():
        fight, found = now[1], Snafu.read(action.outcome)
        party = fight.party(action.side)
        party.snafu = found
        modifier = snafu_modifier(state, party)
        counts = f", counts as {action.total + modifier}" if modifier else ""
        roll = f" (rolled {action.total}{counts})" * bool(action.roll)
        effects = {
            "poor coordination": found.coordination,
            "fire support breakdown": found.fire_support,
            "no combined arms": found.no_combined_arms,
            "no reserves": found.no_reserves,
            "supply failure": found.no_supply,
        }
        told = listed(name for name, applies in effects.items() if applies) or "none"
        fight.notes.append(f"{action.side} snafu{roll}: {told}")


def read_cell(state: CrisisState, combat: Combat) -> TableResult | None:
    """Read a combat's roll on the table, if its column is known."""
    sums, chart = state.odds(combat), state.charts["Combat"]
    found = sums.column is not None and tables.look_up(chart, sums.row, chart.columns[sums.column])
    return found._replace(rests_on=(*found.rests_on, *sums.rests_on)) if found else None


def read_result(state: CrisisState, combat: Combat) -> tuple[str, Sequence[Basis]] | None:
    return (found.value, found.rests_on) if (found := read_cell(state, combat)) else None


def decide(state: CrisisState, combat: Combat) -> None:
    """Record what a result calls for. One that the log states may replace the table's."""
    fight = state.fights[combat.number]
    result = fight.result = CrisisCombatResult.read(combat.result)
    earlier = [loss for loss in state.phase.pending_losses if loss.combat == combat.number]
    combat.must_retreat, sentences = {}, []
    for party, kind, steps, hexes in (
        (fight.attack, "attack", result.attacker, result.attacker_retreat),
        (fight.defense, "defense", result.defender, result.defender_retreat),
    ):
        _charge(state, combat, party, steps, [loss for loss in earlier if loss.kind == kind])
        if hexes:
            _drive_back(state, combat, party, hexes)
        sentences += fate(party is fight.attack, steps, hexes, " from each unit" * result.each)
    if combat.result.upper() == "BKTH":
        sentences.append("One attacking stack may exploit.")
        state.turn.unclaimed.append(fight)
        for party in (fight.attack, fight.defense):
            state.turn.breakthru.update([party.hq] if party.hq else party.able_hqs)
    combat.meaning = " ".join(sentences)
    if fight.ambush and not combat.must_retreat:
        ambushes.displace_commandos(state, combat)


def _charge(
    state: CrisisState, combat: Combat, party: CombatSide, steps: int, earlier: list[PendingLoss]
) -> None:
    attacking = party.side == combat.side
    paid = sum(loss.paid for loss in earlier)
    for loss in earlier:
        loss.steps = loss.paid
    each = state.fights[combat.number].result.each
    laden = state.war.riders.values()
    # A laden transport loses its steps with its riders (6.3.2).
    groups = [[u] for u in party.units if u not in laden] if each else [party.units]
    close = any(state.ground.terrain(label) & _CLOSE_TERRAIN for label in combat.targets)
    for group in groups if steps else ():
        loss = state.owe("9.3", f"the result {combat.result}", list(group), steps)
        loss.kind, loss.combat = "attack" if attacking else "defense", combat.number
        loss.rests_on, loss.infantry_first = combat.result_basis, attacking and close
        loss.paid = 0 if each else paid


def _drive_back(state: CrisisState, combat: Combat, party: CombatSide, hexes: int) -> None:
    defending, cause = party.side != combat.side, "a retreat that it cannot make"
    for unit in losses.survivors(state, combat.defenders if defending else combat.attackers):
        if unit.type == "garrison" or (unit.type in terms.EQUIPMENT and defending):
            rule = "16.2" if unit.type == "garrison" else "15.1.1"
            losses.require_elimination(state, rule, cause, [unit], *combat.result_basis)
        elif unit.hex and (unit.id in party.units or defending):
            combat.must_retreat[unit.id] = hexes


def claim_breakthru(state: CrisisState, stack: Sequence[Piece]) -> None:
    """Put the Breakthru marker on all the attackers in one hex."""
    if fight := breakthru_for(state, stack):
        state.turn.unclaimed.remove(fight)
        here = state.friends_at(stack[0].hex, stack[0].side)
        marked = (
            unit for unit in here if unit.type not in terms.HQS and goes_with(state, fight, unit)
        )
        state.turn.breakthru.update(unit.id for unit in marked)


def goes_with(state: CrisisState, fight: CrisisCombatState, unit: Piece) -> bool:
    """Whether a unit shares in its stack's breakthrough: it attacked, or it never does."""
    return unit.id in fight.attack.units or not state.profile(unit).attacks


def breakthru_for(state: CrisisState, stack: Sequence[Piece]) -> CrisisCombatState | None:
    """Return the combat whose Breakthru a stack could claim, if any."""
    ids = {unit.id for unit in stack}
    return next(
        (each for each in state.turn.unclaimed if not ids.isdisjoint(each.attack.units)), None
    )


def obliged(state: CrisisState, side: str) -> list[Piece]:
    """The units that must attack from where they stand (6.2.1, 14.3, 16.1)."""
    near = (unit for unit in state.on_map(side) if state.in_enemy_zone(unit.hex, side))
    able = (u for u in near if state.profile(u).attacks and u.hex not in state.war.bridgeheads)
    return [unit for unit in able if zones.in_strongpoint(state, unit.hex, side) != unit]
