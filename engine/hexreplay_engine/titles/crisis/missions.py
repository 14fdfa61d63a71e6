"""An air mission from take-off to its target: detection, air combat and SAM fire (18.4 to 18.9)."""

import re

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import (
    action_specs,
    air_defences,
    air_display,
    bombardment,
    losses,
    tables,
    terms,
)
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Mission
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN
from hexreplay_engine.titles.crisis.units import missing_value

KINDS = ("strike", "cas", "transport")
PARTS = ("escort", "detect", "intercept", "fire", "SAM", "bomb", "allocate")
_CAS_FIRES_BACK = 2
_DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
_NO_TRACK = MissingData(
    "the values of the Radar and SAM Tracks",
    "State them, as in “track Ismailia SAM 6”, or enter the tracks in a pack.",
)


def planes_in(action: Action) -> list[Piece]:
    return [unit for unit in action.units if unit.type in terms.AIRCRAFT]


def _launch(state: CrisisState, mission: Mission, action: Action) -> list[PieceId]:
    planes = planes_in(action)
    mission.ratings |= {plane.id: state.profile(plane).figure("combat") for plane in planes}
    air_display.take_off(state, planes)
    return [plane.id for plane in planes]


def mission_of(action: Action) -> Mission:
    """Build the mission that an action would start."""
    planes = [plane.id for plane in planes_in(action)]
    cargo = [unit.id for unit in action.units if unit.id not in planes]
    return Mission(action.verb, action.side, planes, cargo, action.detail, action.where)


def begin(state: CrisisState, action: Action) -> None:
    """Start an air mission."""
    _launch(state, mission := mission_of(action), action)
    if action.verb == "cas" and (now := state.open_attack()):
        combat, fight = now
        enemy = fight.party(state.enemy(action.side)).units
        mission.where = action.where or tuple(combat.start[unit] for unit in enemy[:1])
        fight.party(action.side).missions.append(mission)
    state.mission = mission


def join(state: CrisisState, action: Action) -> None:
    """Add escorts or interceptors to the current mission."""
    if mission := state.mission:
        group = mission.escorts if action.verb == "escort" else mission.interceptors
        group += _launch(state, mission, action)


def declare(state: CrisisState, action: Action) -> None:
    """Record a shot, SAM fire or a bombing run, before its roll."""
    if not (mission := state.mission):
        return
    if action.verb == "SAM":
        mission.fired_on.update(unit.id for unit in action.units)
    elif action.verb == "bomb":
        waiting = [plane for plane in mission.flying if plane not in mission.bombed]
        action.units = action.units or state.units(waiting[:1])
        mission.bombed.update(unit.id for unit in action.units)
    elif len(action.units) == 2:
        mission.shots.append((action.units[0].id, action.units[1].id))


def read_detection(state: CrisisState, action: Action) -> TableResult | None:
    """Read a roll on the radar table."""
    if not (mission := state.mission):
        return None
    chart = tables.supplied(state.charts["Radar"])
    value = tables.required(air_defences.opposing_track(state, mission, "radar").value, _NO_TRACK)
    found = tables.read(chart, action.total, value, state.ground.basis)
    # A bold I is for the Israelis only; a bold S and the asterisk are for the Egyptians.
    result = re.sub(r"S!|\*|!" if mission.side == EGYPTIAN else r"I!|!", "", found.value)
    return found._replace(value=result if result.strip("*") else f"none{result}")


def detect(state: CrisisState, action: Action) -> None:
    """Record how well the current mission was detected."""
    if state.mission:
        state.mission.detection = action.outcome


def _damage(state: CrisisState, action: Action, plane: Piece, by: PieceId, rule: str) -> None:
    """18.4.4."""
    mission, outcome, profile = state.mission, action.outcome, state.profile(plane)
    if not mission or outcome == "miss":
        return
    if outcome.startswith("+"):
        mission.penalties[plane.id] = mission.penalties.get(plane.id, 0) + int(outcome)
        return
    cause = "SAM fire" if action.verb == "SAM" else "air combat"
    hurt = outcome in ("D", "DA", "pressed on")
    lost = outcome == "X" or (hurt and profile.steps == 1)
    if lost or hurt:
        state.owe(rule, cause, [plane.id], None if lost else 1, action.mark)
    if (lost or hurt) and plane.id in mission.planes and mission.cargo:
        load = state.steps(*losses.survivors(state, mission.cargo))
        if len(mission.flying) > 1:
            load = min(load, profile.figure("capacity") or load)
        state.owe(rule, cause, mission.cargo, load if lost else load // 2, action.mark)
    if lost or outcome in ("A", "DA"):
        mission.out[plane.id] = by
        state.send([] if lost else [plane], terms.FLOWN)
    if mission.verb == "cas" and plane.id in mission.planes and (now := state.open_attack()):
        fate = "shot down" if lost else action_specs.PHRASES[outcome]
        now[1].notes.append(f"{plane.name}, by {cause}: {fate}")


def read_air_combat(state: CrisisState, action: Action) -> TableResult | None:
    """Read a roll on the dogfight table."""
    if not (mission := state.mission) or len(action.units) != 2:
        return None
    chart, (firer, target) = tables.supplied(state.charts["Dogfight"]), action.units
    # Interceptors and escorts of the same rating fire at once, so as they took off.
    at_once = mission.ratings.get(firer.id) == mission.ratings.get(target.id)
    own, other = (state.profile(unit).figure("combat") for unit in action.units)
    if at_once and not {firer.id, target.id} & set(mission.planes):
        own = other = mission.ratings.get(firer.id)
    if own is None or other is None or (pilot := state.profile(firer).fixed("pilot")) is None:
        raise tables.MissingDataError(missing_value("air combat factor or pilot rating"))
    laden = _CAS_FIRES_BACK * (mission.verb == "cas" and firer.id in mission.planes)
    return tables.read(chart, action.total + pilot + laden, own - other)


def shoot(state: CrisisState, action: Action) -> None:
    """Apply the outcome of a shot in air combat."""
    if len(action.units) == 2:
        _damage(state, action, action.units[1], action.units[0].id, "18.6.2")


def in_sam_zone(state: CrisisState, mission: Mission) -> bool:
    covered = [air_defences.under_sams(state, h, state.enemy(mission.side)) for h in mission.hexes]
    return not covered or any(covered)


def read_sam_fire(state: CrisisState, action: Action) -> TableResult | None:
    """Read a roll on the SAM table."""
    if not (mission := state.mission):
        return None
    chart, track = (
        tables.supplied(state.charts["SAM"]),
        air_defences.opposing_track(state, mission, "SAM"),
    )
    if mission.meets_mobile_sams and "S" not in (mission.detection or "S"):
        return tables.read(chart, action.total, 1)
    column = tables.heading_for(chart.columns, tables.required(track.value, _NO_TRACK))
    column = column and chart.columns[chart.shifted(chart.columns.index(column), -track.shift)]
    return tables.read(chart, action.total - mission.meets_mobile_sams, column, state.ground.basis)


def sam_fire(state: CrisisState, action: Action) -> None:
    """Apply the outcome of SAM fire."""
    for plane in action.units[:1]:
        _damage(state, action, plane, "", "18.4.4")


def read_bombing(state: CrisisState, action: Action) -> TableResult | None:
    """Read one aircraft's bombing roll."""
    if not (mission := state.mission) or not action.units:
        return None
    plane = state.unit(action.units[0].id)
    rating = tables.required(state.profile(plane).figure("strike"), missing_value("strike rating"))
    roll, where = action.total + mission.penalties.get(plane.id, 0), "".join(mission.where[:1])
    return bombardment.read_hits(state, mission.side, mission.target, where, rating, roll)


def bomb(state: CrisisState, action: Action) -> None:
    """Apply the hits of a bombing to the mission's target."""
    if not (mission := state.mission):
        return
    if track := air_defences.named(mission.target):
        state.defences[track].move(-action.hits)
    elif mission.target == "display":
        boxes = (terms.READY_1, terms.READY_2, terms.FLOWN)
        parked = [u.id for u in air_display.air_force(state, state.enemy(mission.side), *boxes)]
        state.owe("18.7.2", "the strike on the airfields", parked, action.hits, action.mark)
    elif mission.where:
        action.side = mission.side
        mission.loss = bombardment.strike(
            state, action, mission.target, mission.where[0], mission.loss
        )


def landing_hex(mission: Mission, unit: PieceId) -> Hex:
    """Return a carried unit's target: the hex in its own place in the list, or else the last."""
    at = mission.cargo.index(unit) if unit in mission.cargo else 0
    return mission.where[min(at, len(mission.where) - 1)] if mission.where else ""


def may_land(state: CrisisState, mission: Mission, label: Hex) -> bool:
    terrain = state.ground.terrain(label)
    if state.friends_at(label, state.enemy(mission.side)) or label in state.costs.water:
        return False
    if any(state.unit(plane).type == "helicopter" for plane in mission.planes):
        return not terrain & {"city", "mountain"}
    return terrain <= {"clear", "cultivated", "sand"}


def scatter(
    state: CrisisState, mission: Mission, aim: Hex, roll: ev.Rolled
) -> TableResult | MissingData:
    """Where a unit comes down: a hex, or nothing if that is off the map."""
    penalty = max((mission.penalties.get(plane, 0) for plane in mission.flying), default=0)
    far = tables.look_up(state.charts["Scatter"], roll.total + penalty, "Hexes")
    if not far or far.value == "0":
        return far._replace(value=aim) if far else tables.missing(state.charts["Scatter"])
    way = tables.look_up(state.charts["Diagram"], str(min(roll.dice, default=0)), "Direction")
    if not way:
        return tables.missing(state.charts["Diagram"], "Give each die, as in “roll 2+5”")
    label: Hex | None = aim
    for _ in range(int(far.value)):
        label = label and state.ground.grid.around(label)[_DIRECTIONS.index(way.value)]
    return TableResult(label or "", far.rests_on + way.rests_on, far.why)
