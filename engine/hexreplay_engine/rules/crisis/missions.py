"""An air mission from take-off to its target: detection, air combat and SAM fire (18.4 to 18.9)."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.rules.crisis import (
    debts,
    deeds,
    defences,
    fights,
    hangars,
    shelling,
    tables,
    terms,
)
from hexreplay_engine.rules.crisis.memory import Debt, Errand, Mission
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Gap

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

KINDS = ("strike", "cas", "transport")
PARTS = ("escort", "detect", "intercept", "fire", "SAM", "bomb", "allocate")
_CAS_FIRES_BACK = 2
_DIRECTIONS = ("N", "NE", "SE", "S", "SW", "NW")
_NO_TRACK = Gap(
    "the values of the Radar and SAM Tracks",
    "State them, as in “track Ismailia SAM 6”, or enter the tracks in a pack.",
)


def planes_in(errand: Errand) -> list[Piece]:
    return [unit for unit in errand.units if unit.counter.type in terms.AIRCRAFT]


def _launch(play: Crisis, mission: Mission, errand: Errand) -> list[PieceId]:
    planes = planes_in(errand)
    mission.ratings |= {plane.id: play.profile(plane).figure("combat") for plane in planes}
    hangars.take_off(play, planes)
    return [plane.id for plane in planes]


def begin(play: Crisis, errand: Errand) -> None:
    cargo = [unit.id for unit in errand.units if unit.counter.type not in terms.AIRCRAFT]
    mission = Mission(errand.verb, errand.side, [], cargo, errand.detail, errand.where)
    mission.planes = _launch(play, mission, errand)
    if errand.verb == "cas" and (now := fights.current(play)):
        combat, fight = now
        enemy = fight.party(play.enemy(errand.side)).units
        mission.where = errand.where or tuple(combat.start[unit] for unit in enemy[:1])
        fight.party(errand.side).missions.append(mission)
    play.mission = mission


def join(play: Crisis, errand: Errand) -> None:
    if mission := play.mission:
        group = mission.escorts if errand.verb == "escort" else mission.interceptors
        group += _launch(play, mission, errand)


def read_detection(play: Crisis, errand: Errand) -> Reading | Gap | None:
    chart = play.charts["Radar"]
    if not play.mission or not chart.rows:
        return tables.missing(chart) if play.mission else None
    if (value := defences.facing(play, play.mission, "radar").value) is None:
        return _NO_TRACK
    found = tables.resting_on(tables.read(chart, errand.total, value), [play.ground.basis])
    if isinstance(found, Gap):
        return found
    # A bold I is for the Israelis only; a bold S and the asterisk are for the Egyptians.
    unread = r"S!|\*|!" if play.mission.side == EGYPTIAN else r"I!|!"
    result = re.sub(unread, "", found.value)
    return found._replace(value=result if result.strip("*") else f"none{result}")


def detect(play: Crisis, errand: Errand) -> None:
    if play.mission:
        play.mission.detection = errand.outcome


def _damage(play: Crisis, errand: Errand, plane: Piece, by: PieceId, rule: str) -> None:
    """18.4.4."""
    mission, outcome, profile = play.mission, errand.outcome, play.profile(plane)
    if not mission or outcome == "miss":
        return
    if outcome.startswith("+"):
        mission.penalties[plane.id] = mission.penalties.get(plane.id, 0) + int(outcome)
        return
    cause = "SAM fire" if errand.verb == "SAM" else "air combat"
    hurt = outcome in ("D", "DA", "pressed on")
    lost = outcome == "X" or (hurt and profile.steps == 1)
    if lost or hurt:
        debts.owe(play, Debt(rule, cause, errand.mark, [plane.id], None if lost else 1))
    if (lost or hurt) and plane.id in mission.planes and mission.cargo:
        load = sum(play.profile(unit).steps or 1 for unit in debts.living(play, mission.cargo))
        if len(mission.flying) > 1:
            load = min(load, profile.figure("capacity") or load)
        debts.owe(play, Debt(rule, cause, errand.mark, mission.cargo, load if lost else load // 2))
    if lost or outcome in ("A", "DA"):
        mission.out[plane.id] = by
        play.send([] if lost else [plane.id], terms.FLOWN)
    if mission.verb == "cas" and plane.id in mission.planes and (now := fights.current(play)):
        fate = "shot down" if lost else deeds.PHRASES[outcome]
        now[1].notes.append(f"{plane.counter.name}, by {cause}: {fate}")


def take_aim(play: Crisis, errand: Errand) -> None:
    if play.mission and len(errand.units) == 2:
        play.mission.shots.append((errand.units[0].id, errand.units[1].id))


def read_air_combat(play: Crisis, errand: Errand) -> Reading | Gap | None:
    mission, chart = play.mission, play.charts["Dogfight"]
    if not mission or len(errand.units) != 2 or not chart.rows:
        return tables.missing(chart) if mission else None
    firer, target = errand.units
    # Interceptors and escorts of the same rating fire at once, so as they took off.
    at_once = mission.ratings.get(firer.id) == mission.ratings.get(target.id)
    own, other = (play.profile(unit).figure("combat") for unit in errand.units)
    if at_once and not {firer.id, target.id} & set(mission.planes):
        own = other = mission.ratings.get(firer.id)
    pilot = play.profile(firer).fixed("pilot")
    if own is None or other is None or pilot is None:
        return unknown("air combat factor or pilot rating")
    laden = _CAS_FIRES_BACK * (mission.verb == "cas" and firer.id in mission.planes)
    return tables.read(chart, errand.total + pilot + laden, own - other)


def shoot(play: Crisis, errand: Errand) -> None:
    if len(errand.units) == 2:
        _damage(play, errand, errand.units[1], errand.units[0].id, "18.6.2")


def lock_on(play: Crisis, errand: Errand) -> None:
    if play.mission:
        play.mission.fired_on.update(unit.id for unit in errand.units)


def in_sam_zone(play: Crisis, mission: Mission) -> bool:
    hexes = [label for where in mission.where for label in where.split("/")]
    return not hexes or any(defences.under_sams(play, h, play.enemy(mission.side)) for h in hexes)


def read_sam_fire(play: Crisis, errand: Errand) -> Reading | Gap | None:
    mission, chart = play.mission, play.charts["SAM"]
    if not mission or not chart.rows:
        return tables.missing(chart) if mission else None
    detection, track = mission.detection or "S", defences.facing(play, mission, "SAM")
    mobile = "*" in detection and mission.side == ISRAELI
    if mobile and "S" not in detection:
        return tables.read(chart, errand.total, 1)
    if track.value is None:
        return _NO_TRACK
    if not (column := tables.heading_for(chart.columns, track.value)):
        return tables.missing(chart)
    column = chart.columns[max(chart.columns.index(column) - track.shift, 0)]
    return tables.resting_on(tables.read(chart, errand.total - mobile, column), [play.ground.basis])


def sam_fire(play: Crisis, errand: Errand) -> None:
    for plane in errand.units[:1]:
        _damage(play, errand, plane, "", "18.4.4")


def drop(play: Crisis, errand: Errand) -> None:
    if mission := play.mission:
        waiting = [plane for plane in mission.flying if plane not in mission.bombed]
        errand.units = errand.units or list(map(play.unit, waiting[:1]))
        mission.bombed.update(unit.id for unit in errand.units)


def read_bombing(play: Crisis, errand: Errand) -> Reading | Gap | None:
    if not (mission := play.mission) or not errand.units:
        return None
    plane = play.unit(errand.units[0].id)
    if (rating := play.profile(plane).figure("strike")) is None:
        return unknown("strike rating")
    roll, where = errand.total + mission.penalties.get(plane.id, 0), "".join(mission.where[:1])
    return shelling.read_hits(play, mission.side, mission.target, where, rating, roll)


def bomb(play: Crisis, errand: Errand) -> None:
    if not (mission := play.mission):
        return
    if track := defences.named(mission.target):
        play.defences[track].move(-errand.hits)
    elif mission.target == "display":
        boxes = (terms.READY_1, terms.READY_2, terms.FLOWN)
        parked = [unit.id for unit in hangars.air_force(play, play.enemy(mission.side), *boxes)]
        debts.owe(
            play, Debt("18.7.2", "the strike on the airfields", errand.mark, parked, errand.hits)
        )
    elif mission.where:
        errand.side = mission.side
        mission.debt = shelling.strike(
            play, errand, mission.target, mission.where[0], "18.7.2", mission.debt
        )


def aim_of(mission: Mission, unit: PieceId) -> Hex:
    """Each unit that is carried has the hex in its own place in the list, or else the last."""
    at = mission.cargo.index(unit) if unit in mission.cargo else 0
    return mission.where[min(at, len(mission.where) - 1)] if mission.where else ""


def may_land(play: Crisis, mission: Mission, label: Hex) -> bool:
    terrain = play.ground.terrain(label)
    if play.friends_at(label, play.enemy(mission.side)) or label in play.going.water:
        return False
    if any(play.unit(plane).counter.type == "helicopter" for plane in mission.planes):
        return not terrain & {"city", "mountain"}
    return terrain <= {"clear", "cultivated", "sand"}


def scatter(play: Crisis, mission: Mission, aim: Hex, roll: ev.Rolled) -> Reading | Gap:
    """Where a unit comes down: a hex, or nothing if that is off the map."""
    penalty = max((mission.penalties.get(plane, 0) for plane in mission.flying), default=0)
    far = tables.read(play.charts["Scatter"], roll.total + penalty, "Hexes")
    if isinstance(far, Gap) or far.value == "0":
        return far if isinstance(far, Gap) else far._replace(value=aim)
    way = tables.look_up(play.charts["Diagram"], str(min(roll.dice, default=0)), "Direction")
    if not way:
        return tables.missing(play.charts["Diagram"], "Give each die, as in “roll 2+5”")
    label: Hex | None = aim
    for _ in range(int(far.value)):
        label = label and play.ground.grid.around(label)[_DIRECTIONS.index(way.value)]
    return Reading(label or "", (*far.rests_on, *way.rests_on), far.why)
