"""Lines of supply (7.0)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hexreplay_engine.hexes import Hex, Hexside, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.crisis import command, terms, zones
from hexreplay_engine.rules.crisis.going import Going
from hexreplay_engine.rules.crisis.memory import Opinion
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.findings import Gap
from hexreplay_engine.rules.hexsets import HexSet
from hexreplay_engine.rules.play import Lifeline

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_ISRAELI_REACH = 7
_NO_ROADS = Gap(
    "the roads that supply runs along", "State them, or mark units “out of supply”.", "7.1"
)


class Lines:
    """Where one side can trace, as the units and bridges stand."""

    def __init__(self, going: Going, side: str, clear: HexSet, spans: frozenset[Hexside]) -> None:
        self._sets, self._clear = going.sets, clear
        bridged = going.ways_across(spans)
        self._ways = [way | more for way, more in zip(going.supply_ways, bridged, strict=True)]
        roads = [way | more for way, more in zip(going.road_ways, bridged, strict=True)]
        self.roads = going.sets.flood(going.sources[side] & clear, clear, roads)
        self._grown: dict[tuple[HexSet, int | None], HexSet] = {}

    def within(self, starts: HexSet, length: int | None) -> HexSet:
        """The hexes that a line of some length, or of any, reaches."""
        if (starts, length) not in self._grown:
            found = starts
            if length is None:
                found = self._sets.flood(starts, self._clear, self._ways)
            for _ in range(length or 0):
                found |= self._sets.spread(found, self._ways) & self._clear
            self._grown[starts, length] = found
        return self._grown[starts, length]


def lines(play: Crisis, side: str) -> Lines:
    def trace() -> Lines:
        own, enemy = zones.presence(play, side), zones.presence(play, play.enemy(side))
        barred = enemy.solid | (enemy.zone - own.armed)
        spans = frozenset(where for where, each in play.war.bridges.items() if each.side == side)
        # Most moves change no line, so the last answer is kept with the ground.
        last = play.ground.cache.get(("lines", side))
        if not last or last[0] != (barred, spans):
            clear = play.going.sets.every & ~play.going.sets.of(barred)
            last = ((barred, spans), Lines(play.going, side, clear, spans))
            play.ground.cache["lines", side] = last
        found: Lines = last[1]
        return found

    return play.recall("both", ("lines", side), trace)


def _traces(play: Crisis, side: str, label: Hex, starts: HexSet, length: int | None) -> bool:
    """The hex that a line is traced from need not be one that it could pass through."""
    going, bit = play.going, play.going.sets.bit
    if bit[label] & starts:
        return True
    near = lines(play, side).within(starts, None if length is None else max(length - 1, 0))
    for other in going.grid.neighbours[label]:
        if bit[other] & near:
            bridge = play.war.bridges.get(hexside(label, other))
            parted = play.ground.between(label, other) & {"canal", "water"}
            held = play.war.bridgeheads.get(label) == (side, other)
            if not parted or held or (bridge and bridge.side == side):
                return True
    return False


def _on_the_roads(play: Crisis, hq: Piece) -> bool:
    return bool(play.going.sets.bit[hq.hex] & lines(play, hq.side).roads)


def _egyptian(play: Crisis, unit: Piece) -> bool:
    profile, bit = play.profile(unit), play.going.sets.bit
    if profile.kind in terms.HQS:
        return _on_the_roads(play, unit)
    if profile.dedicated:
        return any(
            _traces(play, EGYPTIAN, unit.hex, bit[hq.hex], play.profile(hq).fixed("radius"))
            for hq in command.headquarters(play, EGYPTIAN, "division HQ")
        )
    return any(
        command.reaches(play, hq, unit.hex)
        and _on_the_roads(play, hq)
        and _traces(play, EGYPTIAN, unit.hex, bit[hq.hex], None)
        for hq in command.own_headquarters(play, unit)
    )


def supplied(play: Crisis, unit: Piece) -> Opinion:
    kind = unit.counter.type
    if kind in ("commando", "garrison") or not unit.hex or unit.id in play.turn.airlanded:
        return Opinion(True)
    if terms.UNSUPPLIED in unit.markers:
        return Opinion(False)
    if not play.going.sources[unit.side]:
        return Opinion(True, gap=_NO_ROADS)
    if unit.side == ISRAELI:
        return Opinion(has_line(play, ISRAELI, unit.hex), (play.ground.basis,))
    if not play.has_headquarters(EGYPTIAN):
        return Opinion(True, gap=command.commanded(play, unit).gap)
    return Opinion(_egyptian(play, unit), (play.ground.basis,))


def has_line(play: Crisis, side: str, label: Hex) -> bool:
    """Whether a hex, whoever is in it, can be reached from a side's roads (19.1)."""
    if not play.going.sources[side]:
        return True
    length = _ISRAELI_REACH if side == ISRAELI else None
    return _traces(play, side, label, lines(play, side).roads, length)


def cut_off(play: Crisis, side: str) -> list[Piece]:
    return [unit for unit in play.on_map(side) if not supplied(play, unit).holds]


def lifeline(play: Crisis, side: str) -> Lifeline:
    traced = lines(play, side)
    hexes = traced.within(traced.roads, _ISRAELI_REACH if side == ISRAELI else None)
    cut = tuple(unit.id for unit in cut_off(play, side))
    return Lifeline("supply", frozenset(play.going.sets.labels(hexes)), cut)


def unfit(play: Crisis, unit: Piece, in_command: bool = True) -> tuple[str, tuple[Basis, ...]]:
    """Many acts need a unit that is in supply, in command and clear of the enemy. If not, why."""
    if unit.hex and zones.threatened(play, unit.hex, unit.side):
        return "in an enemy zone of control", (play.ground.basis,)
    if not (fed := supplied(play, unit)).holds:
        return "out of supply", fed.rests_on
    if in_command and not (led := command.commanded(play, unit)).holds:
        return "out of command", led.rests_on
    return "", ()
