"""Antitank fire (9.5), and commandos' ambushes (17.2)."""

import math

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.crisis import odds, supply, tables, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Ambush
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.units import missing_value

COUNTERATTACK = 3
"""What it costs a moving stack to attack its ambusher."""
_SUCCEEDS = 2
_COMBINED_ARMS = 2
_ARMORED = (*terms.TANKS, *terms.MECHANIZED, "APC", "halftrack")


def targets(state: CrisisState, action: Action) -> list[Piece]:
    """The tanks and mechanized infantry that are fired on."""
    stack = state.friends_at(action.place, state.enemy(action.side))
    if now := state.open_attack():
        stack = [unit for unit in stack if unit.id in now[0].attackers]
    elif state.phase.last_move:
        stack = [unit for unit in stack if unit.id in state.phase.last_move.pieces]
    troops = (unit for unit in stack if unit.type not in terms.CARRIERS)
    return [unit for unit in troops if unit_moves.vehicle(state, unit).type in _ARMORED]


def firers(state: CrisisState, action: Action) -> list[Piece]:
    """Return the antitank units that are named, or else every defender that can fire."""
    if action.units or not action.place:
        return action.units
    if not (now := state.open_attack()):
        return [state.unit(state.phase.ambush.commando)] if state.phase.ambush else []
    around = state.ground.grid.neighbours.get(action.place, ())
    return [
        unit
        for unit in odds.fighters(state, now[1].defense)
        if unit.hex in around and unit.id not in state.phase.antitank
        if state.profile(unit).figure("antitank")
    ]


def open_fire(state: CrisisState, action: Action) -> None:
    """Record the declaration of antitank fire."""
    action.units = firers(state, action)
    state.phase.antitank.update(unit.id for unit in action.units)
    ambush = state.phase.ambush
    if ambush and ambush.sprung and any(unit.id == ambush.commando for unit in action.units):
        ambush.fired = "doubled" if action.detail == "doubled" else "single"


def _factors(state: CrisisState, action: Action) -> int | None:
    total = 0
    for unit in action.units:
        if (factor := state.profile(unit).figure("antitank")) is None:
            return None
        if action.detail == "doubled" and unit.type == "commando":
            factor *= 2
        total += factor if supply.supplied(state, unit).holds else math.ceil(factor / 2)
    return total


def _screened(state: CrisisState, action: Action) -> bool:
    """9.4.2. A stack that is ambushed on the move is not."""
    if not (now := state.open_attack()):
        return False
    no_tanks = all(unit.type not in terms.TANKS for unit in targets(state, action))
    return no_tanks or odds.stack_has_combined_arms(state, *now, action.place)


def read_fire(state: CrisisState, action: Action) -> TableResult:
    """Read a roll on the antitank table."""
    chart, no_cover = (
        tables.supplied(state.charts["Antitank"]),
        tables.missing(state.charts["Terrain"]),
    )
    factors = tables.required(_factors(state, action) or None, missing_value("antitank factor"))
    best = tables.required(state.costs.best_cover(unit.hex for unit in action.units), no_cover)
    roll = action.total - int(best.value) + _COMBINED_ARMS * _screened(state, action)
    return tables.read_hits(chart, roll, factors, *best.rests_on)


def hit(state: CrisisState, action: Action) -> None:
    """Apply the hits of antitank fire."""
    now, victims = state.open_attack(), [unit.id for unit in targets(state, action)]
    loss = state.owe("9.5", "antitank fire", victims, action.hits, action.mark)
    loss.kind, loss.combat = "antitank", now[0].number if now else None
    if now:
        factors = _factors(state, action)
        facts = [counted(factors, "factor")] if factors else []
        facts += [f"rolled {action.total}"] * bool(action.roll)
        facts += [f"+{_COMBINED_ARMS} for combined arms"] * _screened(state, action)
        how = f" ({', '.join(facts)})" * bool(facts)
        now[1].notes.append(f"Antitank fire on {action.place}{how}: {action.outcome}")


def attempt(state: CrisisState, action: Action) -> None:
    """Record a commando's attempt at an ambush."""
    if action.units:
        state.phase.ambush = Ambush(action.units[0].id, action.place)


def read_attempt(state: CrisisState, action: Action) -> TableResult:
    """Read the roll for an ambush."""
    chart = state.charts["Ambush"]
    kinds = state.ground.terrain(action.units[0].hex) if action.units and not action.detail else ()
    gap = tables.missing(chart, "State the modifier, as in “ambush +0”")
    modifiers = [tables.required(tables.number(chart, kind, "Modifier"), gap) for kind in kinds]
    roll, bases = action.total + min(modifiers, default=0), state.by_the_map * bool(modifiers)
    return TableResult(
        "success" if roll <= _SUCCEEDS else "failure", bases, f"A modified roll of {roll}"
    )


def resolve_attempt(state: CrisisState, action: Action) -> None:
    """Record an ambush that has succeeded."""
    if state.phase.ambush and action.outcome == "success":
        state.phase.ambush.sprung = True
        state.phase.ambushers.add(state.phase.ambush.commando)


def may_withdraw(state: CrisisState, unit: Piece) -> bool:
    """Whether a commando that has fired from ambush may leave."""
    ambush = state.phase.ambush
    return bool(ambush and ambush.commando == unit.id and ambush.fired == "single")


def displace_commandos(state: CrisisState, combat: Combat) -> None:
    """Make commandos retreat from the hex of a stack that has fought them and stayed (17.2.2)."""
    for label in {combat.start[unit] for unit in combat.attackers}.intersection(combat.targets):
        for unit in state.friends_at(label, state.enemy(combat.side)):
            if unit.id not in combat.start:
                combat.defenders += (unit.id,)
                combat.start[unit.id] = label
            combat.must_retreat[unit.id] = 2
