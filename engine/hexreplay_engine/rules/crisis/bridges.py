"""Bridges over the Canal: their markers, and how they are built, taken and lost (15.0)."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, Hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import tables, terms, victory, zones
from hexreplay_engine.rules.crisis.going import Price
from hexreplay_engine.rules.crisis.memory import Bridge, Errand
from hexreplay_engine.rules.crisis.tables import Reading
from hexreplay_engine.rules.crisis.terms import EGYPTIAN

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_EDGES = 4
_DEMOLISHES = 8


def weight(play: Crisis, unit: Piece) -> int:
    """How many units it counts as on a bridge."""
    profile = play.profile(unit)
    if profile.kind == "commander" or unit.id in play.war.riders:
        return 0
    return min(profile.steps or 1, 3) if profile.brigade else 1


def edge(play: Crisis, bridge: Bridge, turned: int) -> Price | None:
    """What the marker shows after so many rotations; None if the bridge is then blocked."""
    if turned >= _EDGES:
        return None
    cell = tables.look_up(play.charts["Bridges"], bridge.kind, str(turned + 1))
    if not cell:
        return Price(0, False)
    return None if cell.value == "blocked" else Price(int(cell.value))


def toll(play: Crisis, where: Hexside, unit: Piece, ahead: int = 0) -> Price | None:
    """For a unit to cross, after ``ahead`` more rotations; None if it cannot."""
    bridge = play.war.bridges.get(where)
    if not bridge or contested(play, where, unit.side):
        return None
    if bridge.side != unit.side and not play.profile(unit).armed:
        return None
    turned = (bridge.turned if bridge.side == unit.side else 0) + ahead
    count = weight(play, unit)
    return edge(play, bridge, turned + count - 1) if count else Price(0)


def contested(play: Crisis, where: Hexside, side: str) -> bool:
    """Whether a side's enemy stands at either end."""
    return not zones.presence(play, play.enemy(side)).armed.isdisjoint(where.split("/"))


def capture(play: Crisis, side: str, reached: Collection[Hex]) -> None:
    """By armed units that have reached some hexes (15.4, 15.5)."""
    for where, bridge in play.war.bridges.items():
        touched = any(end in reached for end in where.split("/"))
        if touched and bridge.side != side and not contested(play, where, side):
            _lose(play, where, bridge, "captured")
            bridge.side, bridge.turned = side, 0
            play.forget()


def _lose(play: Crisis, where: Hexside, bridge: Bridge, how: str) -> None:
    if how != "taken up":
        play.war.bridges_lost[bridge.side] += 1
    _score(play, play.enemy(bridge.side), where, f"The {bridge.side} bridge at {where} {how}")


def _score(play: Crisis, side: str, where: Hexside, reason: str) -> None:
    at_port_fuad = not play.region("Port Fuad").isdisjoint(where.split("/"))
    if play.board.turn and not (side == EGYPTIAN and at_port_fuad):
        victory.award(play, side, 15, reason)


def equipment(play: Crisis, errand: Errand) -> Piece | None:
    """The one that is named, or else the one at the hexside."""
    there = (unit for end in errand.place.split("/") for unit in play.board.at(end))
    found = [unit for unit in errand.units or there if unit.counter.type in terms.EQUIPMENT]
    found.sort(key=lambda unit: play.war.building.get(unit.id, ("",))[0] != errand.place)
    return next(iter(found), None)


def begin(play: Crisis, errand: Errand) -> None:
    if unit := equipment(play, errand):
        play.war.building[unit.id] = (errand.place, play.board.turn)


def complete(play: Crisis, errand: Errand) -> None:
    if "/" not in errand.place or not (unit := equipment(play, errand)):
        return
    play.war.building.pop(unit.id, None)
    play.war.bridges[errand.place] = Bridge(unit.id, unit.counter.type, unit.side, unit.side)
    if play.phase.starts.get(unit.id) is None and play.board.turn and play.phase.done("dismantle"):
        play.turn.towed_bridges.add(errand.place)
    play.send([unit.id], terms.BRIDGES)
    _score(play, unit.side, errand.place, f"A bridge built at {errand.place}")
    play.forget()


def dismantle(play: Crisis, errand: Errand) -> None:
    if not (bridge := play.war.bridges.pop(errand.place, None)):
        return
    _lose(play, errand.place, bridge, "taken up")
    prefab = bridge.kind == "Prefab"
    helpers = terms.TANKS if prefab else ("engineer",)
    ends = errand.place.split("/")
    manned = (end for end in ends if any(u.counter.type in helpers for u in play.board.at(end)))
    play.then(ev.Moved((bridge.equipment,), (next(manned, ends[0]),), "dismantled"))
    play.war.idle_until[bridge.equipment] = play.board.turn + (0 if prefab else 2)
    play.forget()


def demolition_is_opposed(play: Crisis, errand: Errand) -> bool:
    ends = errand.place.split("/")
    return any(play.friends_at(end, play.enemy(errand.side)) for end in ends)


def demolish_unopposed(play: Crisis, errand: Errand) -> None:
    if not demolition_is_opposed(play, errand):
        _destroy(play, errand)


def read_demolition(play: Crisis, errand: Errand) -> Reading:
    fails = errand.total > _DEMOLISHES and demolition_is_opposed(play, errand)
    return Reading("intact" if fails else "demolished", why=f"A roll of {errand.total}")


def demolish(play: Crisis, errand: Errand) -> None:
    if errand.outcome == "demolished":
        _destroy(play, errand)


def _destroy(play: Crisis, errand: Errand) -> None:
    # One that was captured has been scored already.
    if bridge := play.war.bridges.pop(errand.place, None):
        if bridge.side == bridge.builder:
            _lose(play, errand.place, bridge, "demolished")
        play.then(ev.Eliminated(bridge.equipment))
        play.forget()


def interrupt(play: Crisis, movers: Iterable[Piece]) -> None:
    """Work is lost when the equipment or its engineer leaves, or the engineer ferries (15.2.1)."""
    leaving = {unit.id for unit in movers}
    for kit in list(play.war.building):
        crew = play.friends_at(play.unit(kit).hex, play.unit(kit).side)
        engineers = {unit.id for unit in crew if unit.counter.type == "engineer"}
        if kit in leaving or (engineers & leaving and not engineers - leaving):
            del play.war.building[kit]
