"""Crossing the Canal, its bridges, and the limits on the Egyptians near it (6.5, 14.0, 15.0)."""

from collections.abc import Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, needs
from hexreplay_engine.titles.crisis import (
    arrivals,
    bridges,
    command,
    terms,
    unit_moves,
    updates,
    zones,
)
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove, Crossing

rules = CrisisRules()
FREE_NEAR_THE_CANAL = (*terms.HQS, *terms.EQUIPMENT, "commander", "engineer")
_STEPS_A_UNIT = 4


def crossing_fault(
    state: CrisisState, unit: Piece, crossing: Crossing, rule: str = "14.1"
) -> Fault:
    """Return the fault of a unit that has no way to cross the Canal."""
    where, name = crossing.where, unit.name
    profile, ground = state.profile(unit), state.by_the_map
    if where in state.war.bridges:
        rule = "15.4" if bridges.contested(state, where, unit.side) else "15.3"
        return Fault(f"The bridge at {where} is blocked to {name}.", unit.id, rule=rule)
    if unit_moves.ferries(state, unit, crossing.here, crossing.there):
        return Fault(
            f"No ferry is free for {name}. Each carries one unit a turn.", unit.id, ground, "14.1.1"
        )
    if profile.moves == "Leg" and profile.steps == 4:
        return unit_fault(unit, "has its tanks, and so cannot be ferried.", ground, "14.1.2")
    return unit_fault(unit, f"has no bridge or ferry over the Canal at {where}.", ground, rule)


@rules.mover("14.1 6.4.1 14.1.1 14.1.2 15.0 15.3 15.4 15.7", needs=needs(Bridges="15.3"))
def crosses_by_some_means(state: CrisisState, event: ev.Moved, move: CrisisUnitMove) -> Reports:
    unit, ground = move.unit, state.by_the_map
    if event.how == terms.FERRY and not move.crossings:
        yield Fault(f"{move.unit.name} is ferried where there is no Canal.", unit.id, ground)
    for crossing in move.crossings:
        where = crossing.where
        if not crossing.means:
            yield crossing_fault(state, unit, crossing)
        elif crossing.means == "bridge" and where in state.turn.towed_bridges:
            yield Fault(
                f"The bridge at {where} was towed there in this phase.", unit.id, rule="15.7"
            )
        elif crossing.means in ("alone", "ferry") and (
            len(move.hexes) > 2 or move.before.hexes or state.board.phase != terms.MOVEMENT
        ):
            what = "needs a whole Movement Phase to cross without a bridge."
            yield unit_fault(unit, what, ground)


@rules.mover("15.1.2 15.2.2 15.7")
def equipment_is_towed(state: CrisisState, event: ev.Moved, move: CrisisUnitMove) -> Reports:
    unit, starts = move.unit, state.phase.starts
    if unit.type not in terms.EQUIPMENT:
        return
    if (ready := state.war.idle_until.get(unit.id, 0)) > state.board.turn:
        rule = "15.2.2" if unit.type == "Prefab" else "15.7"
        yield Fault(
            f"{move.unit.name} is not ready to move until turn {ready}.", unit.id, rule=rule
        )
    tanks = (u for u in map(state.unit, event.pieces) if u.type in terms.TANKS)
    towed = any(starts.get(u.id) == starts.get(unit.id, unit.hex or None) for u in tanks)
    if unit.side == ISRAELI and not towed:
        yield Fault(
            f"{move.unit.name} must be towed by a tank unit that began the phase with it.", unit.id
        )


def _far_bank_fault(state: CrisisState, kit: Piece, where: Hexside, rule: str) -> Reports:
    ends = where.split("/")
    if where not in state.costs.canal or kit.hex not in ends:
        message = f"{kit.name} is not at a hexside of the Canal called {where}."
        yield Fault(message, "site", state.by_the_map, "15.2")
    elif state.board.turn and zones.controller(state, far := ends[ends[0] == kit.hex]) != kit.side:
        yield Fault(
            f"The {kit.side}s do not control {far}, on the far bank.",
            "bank",
            state.by_the_map,
            rule,
        )


@rules.action("15.2.1 15.1 15.2 1.1", "build", "bridge")
def bridges_take_two_turns(state: CrisisState, action: Action) -> Reports:
    kit, board = bridges.equipment(state, action), state.board
    if not kit or not kit.hex:
        yield Fault(
            f"A bridge needs its equipment, as in “{action.verb} at "
            "2225/2325”, in one of the hexes.",
            rule="15.1",
        )
        return
    prefab = kit.type == "Prefab"
    yield from _far_bank_fault(state, kit, action.place, "15.2.2" if prefab else "")
    crew = [u for u in state.friends_at(kit.hex, kit.side) if u.type == "engineer"]
    if not board.turn:
        return
    if prefab:
        if (ready := state.war.idle_until.get(kit.id, 0)) > board.turn:
            yield Fault(f"The prefabricated bridge is not ready until turn {ready}.", rule="15.2.2")
    elif action.verb == "build":
        if all(unit.id in state.turn.moved | state.turn.ferries for unit in crew):
            yield Fault(
                f"{kit.hex} has no engineer that has neither moved nor ferried in this turn."
            )
    else:
        where, since = state.war.building.get(kit.id, ("", 0))
        if where != action.place or not crew:
            yield Fault(f"No engineer has been building a bridge at {action.place}.")
        elif since == board.turn or not state.in_phase(kit.side, terms.END):
            yield Fault("A bridge is finished in a later End Phase of its own side.")


@rules.check("15.2.2", on=ev.Placed)
def prefab_is_assembled_in_the_rear(state: CrisisState, event: ev.Placed) -> Reports:
    if event.counter.type != "Prefab" or not (state.board.turn and isinstance(event.place, str)):
        return
    early = state.is_before(11)
    rear = state.region("Israeli rear")
    if early or not state.in_phase(ISRAELI, terms.MOVEMENT):
        yield Fault(
            "It is begun in an Israeli Movement Phase after October 10.",
            "",
            state.calendar.rests_on,
        )
    elif event.place not in state.costs.roads or (rear and event.place not in rear):
        yield Fault(
            "It is begun in a road hex on or east of the Artillery Road.", "", state.by_the_map
        )


@rules.action("15.6", "demolish")
def demolishes_from_an_end(state: CrisisState, action: Action) -> Reports:
    bridge, move = state.war.bridges.get(action.place), state.phase.last_move
    there = [u for end in action.place.split("/") for u in state.friends_at(end, action.side)]
    if not bridge or not there:
        yield Fault(f"The {action.side}s have no unit at a bridge called {action.place}.")
        return
    just_come = move and any(unit.id in move.pieces for unit in there)
    if bridge.side == bridge.builder == action.side:
        if state.board.phase not in terms.FIGHTING:
            yield Fault("A side's own bridge is demolished as a phase of combat ends.")
    elif not just_come and not (bridge.side == action.side and state.board.phase in terms.FIGHTING):
        yield Fault("An enemy bridge is demolished at once, by the unit that has just reached it.")


@rules.action("15.7", "dismantle")
def takes_up_a_quiet_bridge(state: CrisisState, action: Action) -> Reports:
    if not (bridge := state.war.bridges.get(action.place)):
        yield Fault(f"There is no bridge at {action.place}.")
        return
    ends, prefab = action.place.split("/"), bridge.kind == "Prefab"
    helpers, phase = (terms.TANKS, terms.MOVEMENT) if prefab else (("engineer",), terms.END)
    manned = any(u.type in helpers for end in ends for u in state.friends_at(end, bridge.side))
    if not manned or state.board.phase != phase:
        yield Fault(
            f"This takes {'a tank unit' if prefab else 'an engineer'} at the "
            f"bridge, in the {phase} Phase."
        )
    elif not prefab and any(zones.controller(state, end) != bridge.side for end in ends):
        yield Fault("Both ends of the bridge must be in friendly control.", "", state.by_the_map)


@rules.check("6.5.2", on=ev.Moved, only=terms.MARCHES)
def egyptians_do_not_turn_back(state: CrisisState, event: ev.Moved) -> Reports:
    used = state.turn.withdrawn
    for _, move in unit_moves.moves_of(state, event):
        if move.unit.side == EGYPTIAN and [
            c for c in move.crossings if c.there in state.costs.west
        ]:
            used += updates.withdrawal_share(state, move.unit)
            if not state.spans(ISRAELI):
                message = f"{move.unit.name} crosses back, though the Israelis have no bridge."
            elif used > 1 and updates.withdrawal_share(state, move.unit):
                message = (
                    f"{move.unit.name} is more than the one brigade a turn that may cross back."
                )
            else:
                continue
            yield Fault(message, move.unit.id, state.by_the_map)


def _israeli_frontage(state: CrisisState) -> set[Hex]:
    """The east-bank hexes of any three or more in a row that the Israelis control."""
    costs = state.costs
    held = set(state.sets.labels(state.sets.of(costs.banks - costs.west) & zones.control(state)[1]))
    middles = [h for h in held if len(held.intersection(costs.grid.neighbours[h])) > 1]
    return {label for label in held if costs.grid.nearest(label, middles) <= 1}


def units_near_canal(state: CrisisState) -> Iterator[tuple[str, list[Piece], int]]:
    """By sector, the Egyptians near the Canal who have no excuse, and how many of them may be."""
    if state.half is None or state.is_before(11) or state.spans(ISRAELI):
        return
    across = arrivals.israelis_west(state) if state.phase.israelis_across else []
    threats = {*_israeli_frontage(state), *(unit.hex for unit in across)}
    found: dict[str, list[Piece]] = {}
    for unit in state.on_map(EGYPTIAN):
        if unit.hex in state.costs.near_canal and unit.type not in FREE_NEAR_THE_CANAL:
            released = arrivals.reserve_box(state, unit) in state.phase.released
            sent = (released and unit.id in state.phase.entered) or unit.id in state.war.dispatched
            if not (threats and (sent or state.ground.grid.nearest(unit.hex, threats) <= 2)):
                found.setdefault(command.sector(state, unit.hex), []).append(unit)
    for sector, group in found.items():
        raiders = (unit for unit in across if command.sector(state, unit.hex) == sector)
        steps = state.steps(*(unit for unit in raiders if unit.type != "commander"))
        threatened = any(command.sector(state, label) == sector for label in threats)
        commanded = sum(command.commanded(state, unit).holds for unit in group)
        yield sector, group, min(threatened * (1 + steps // _STEPS_A_UNIT), commanded)


@rules.check("6.5.1", on=PhaseEnded, only=terms.MOVING)
def egyptians_keep_clear_of_the_canal(state: CrisisState, _moment: object) -> Reports:
    board = state.board
    if board.side != EGYPTIAN:
        return
    if board.phase == terms.EXPLOITATION and not state.phase.progress:
        return  # Nothing has changed that the Egyptians could have helped.
    for sector, group, allowed in units_near_canal(state):
        if len(group) > allowed:
            last = max((state.arrived[unit.id] for unit in group), key=lambda mark: mark.step)
            yield Fault(
                f"{listed(unit.name for unit in group)} ended the phase within five hexes "
                f"west of the Canal, where their sector is allowed {counted(allowed, 'unit')}.",
                sector,
                (state.ground.basis, *state.calendar.rests_on),
                at=last if any(unit.id in state.phase.progress for unit in group) else None,
            )
