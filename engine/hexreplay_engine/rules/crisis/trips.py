"""Follows units along a path: what they may spend, what it costs, and how they cross the Canal."""

from __future__ import annotations

import math
from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, Hexside, hexside
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.rules.crisis import bridges, command, supply, terms, zones
from hexreplay_engine.rules.crisis.going import Price
from hexreplay_engine.rules.crisis.memory import Progress
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.paths import Steps, reach

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis

_SWIM_THE_CANAL = 3
_TOWING = {"Prefab": 2, "Uniflote": 4}


class Crossing(NamedTuple):
    here: Hex
    there: Hex
    means: Literal["bridge", "swimming", "alone", "ferry", "escorted", ""]
    """Empty if the unit has none."""
    price: Price = Price(0)
    ferry: PieceId = ""


class Trip(NamedTuple):
    unit: Piece
    hexes: list[Hex]
    """From where it began. A leg that is given by its ends is filled in by the cheapest way."""
    before: Progress
    after: Progress
    limit: int | None
    crossings: list[Crossing]
    no_way: list[tuple[Hex, Hex]]
    """Legs given by their ends, for which there is no way at all."""

    @property
    def legs(self) -> list[tuple[Hex, Hex]]:
        return [leg for leg in pairwise(self.hexes) if leg not in self.no_way]

    @property
    def name(self) -> str:
        return self.unit.counter.name


def vehicle(play: Crisis, unit: Piece) -> Piece:
    """What a unit moves as: its transport, if it is aboard one."""
    return play.unit(play.war.riders.get(unit.id, unit.id))


def gait(play: Crisis, unit: Piece, retreating: bool = False) -> str:
    profile = play.profile(vehicle(play, unit))
    if profile.kind in (*terms.EQUIPMENT, "bus"):
        return f"road {profile.moves}"
    swims = profile.kind in terms.AMPHIBIOUS and not retreating
    return f"swimming {profile.moves}" if swims else profile.moves


def _halved(points: int | None, times: int) -> int | None:
    return None if points is None else math.ceil(points / 2**times)


def is_rebuilt(unit: Piece) -> bool:
    """For a unit that is about to move. A lost headquarters comes back by itself (4.1)."""
    return unit.status == "eliminated" and unit.counter.type not in terms.HQS


def begun(play: Crisis, unit: Piece, company: Sequence[Piece] = ()) -> Progress:
    """Supply and command are judged at the instant that a unit begins to move."""
    if unit.id in play.phase.progress:
        return play.phase.progress[unit.id]
    company, mover = company or [unit], vehicle(play, unit)
    points = play.profile(mover).allowance
    towed = [_TOWING[u.counter.type] for u in company if u.counter.type in _TOWING]
    if towed and unit.counter.type in (*terms.TANKS, *_TOWING):
        points = min(towed)
    fed, chain = supply.supplied(play, unit), command.chain(play, company)
    halvings = (not fed.holds) + (unit.id in chain.out) + (play.board.phase == terms.INITIATIVE)
    patron = next((hq for hq, stack in chain.favours.items() if unit.id in stack), "")
    leaders = (u for u in company if u.counter.type == "commander" and u.id != unit.id)
    leader = max(leaders, key=lambda u: play.profile(u).leadership or 0, default=None)
    return Progress(
        allowance=_halved(points, halvings),
        unaided=_halved(points, halvings + bool(patron)),
        patron=patron,
        rests_on=(*fed.rests_on, *chain.rests_on),
        gaps=(*filter(None, [fed.gap]), *chain.gaps, *[unknown("factors")] * (points is None)),
        leader=leader.id if leader else "",
        spent=(points or 0) // 2 if is_rebuilt(unit) else 0,
    )


def spend(play: Crisis, unit: Piece, points: float) -> None:
    before = begun(play, unit)
    play.phase.progress[unit.id] = before._replace(spent=before.spent + points)


def halt(play: Crisis, unit: Piece, rule: str) -> None:
    play.phase.progress[unit.id] = begun(play, unit)._replace(done=rule)


def ferries(play: Crisis, unit: Piece, here: Hex, there: Hex) -> list[Piece]:
    """Those at hand that could carry a unit of this kind, busy or not (14.1, 14.1.1)."""
    profile = play.profile(unit)
    light = profile.moves == "Leg" or profile.kind in (*terms.ANTITANK, "brigade HQ")
    company = profile.kind in terms.TANKS and profile.size == "company"
    if unit.id in play.war.riders or profile.steps == 4:
        return []
    kinds = ("engineer", "Gilowa") if light else ("Gilowa",) if company else ()
    crossed = (u for u in play.friends_at(there, unit.side) if play.phase.starts.get(u.id) == here)
    return [u for u in (*play.friends_at(here, unit.side), *crossed) if u.counter.type in kinds]


class Crosser:
    """Takes the units of one order over the Canal in turn, each finding what the last has left."""

    def __init__(self, play: Crisis, event: ev.Moved) -> None:
        self._play, self._event = play, event
        self._turned: Tally[Hexside] = Tally()
        self._busy = set(play.turn.ferries)

    def cross(self, unit: Piece, here: Hex, there: Hex) -> Crossing:
        play, how, where = self._play, self._event.how, hexside(here, there)
        kind, retreating = unit.counter.type, how in ("retreat", "displace")
        toll = bridges.toll(play, where, unit, self._turned[where])
        swims = kind in terms.AMPHIBIOUS and not retreating
        if retreating and (bridge := play.war.bridges.get(where)) and bridge.side != unit.side:
            toll = None
        if toll and how != terms.FERRY and not (swims and toll.points > _SWIM_THE_CANAL):
            self._turned[where] += bridges.weight(play, unit)
            return Crossing(here, there, "bridge", toll)
        if retreating:
            return Crossing(here, there, "")
        if swims:
            return Crossing(here, there, "swimming", Price(_SWIM_THE_CANAL))
        if kind in ("engineer", "commando"):
            return Crossing(here, there, "alone")
        if kind == "commander":
            company = map(play.unit, self._event.pieces)
            escorted = any(each.counter.type != "commander" for each in company)
            return Crossing(here, there, "escorted" if escorted else "")
        for ferry in ferries(play, unit, here, there):
            if ferry.id not in self._busy:
                self._busy.add(ferry.id)
                return Crossing(here, there, "ferry", ferry=ferry.id)
        return Crossing(here, there, "")

    def crossings(self, unit: Piece, hexes: Sequence[Hex]) -> list[Crossing]:
        legs = (leg for leg in pairwise(hexes) if self._play.going.over_canal(*leg))
        return [self.cross(unit, *leg) for leg in legs]


def legal_steps(play: Crisis, unit: Piece, start: Hex, ahead: int = 0) -> Steps:
    going, enemy = play.going, zones.presence(play, play.enemy(unit.side))
    moves, slips = gait(play, unit), play.profile(unit).slippery

    def onward(here: Hex) -> Iterator[tuple[Hex, float]]:
        yield from ((there, price.points) for there, price in going.steps(here, moves).items())
        for there in going.far_bank(here) if here in going.banks else ():
            toll = bridges.toll(play, hexside(here, there), unit, ahead)
            toll = Price(_SWIM_THE_CANAL) if moves.startswith("swimming") else toll
            if toll and (price := going.price(here, there, moves)):
                yield there, price.points + toll.points

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        gripped = here in enemy.zone
        if here == start or slips or not gripped:
            for there, cost in onward(here):
                through = gripped and there in enemy.zone
                if there not in enemy.solid and (slips or not through):
                    yield there, cost + through

    return steps


def route(play: Crisis, event: ev.Moved, unit: Piece) -> tuple[list[Hex], list[tuple[Hex, Hex]]]:
    hexes, no_way = [unit.hex] if unit.hex else [], []
    for at, place in enumerate(event.path):
        if not isinstance(place, str):
            break
        if hexes and at in event.by_ends and not play.going.over_canal(here := hexes[-1], place):
            found = reach({here: 0}, legal_steps(play, unit, here), goal=place)
            if place in found.costs:
                hexes += found.path(place)[1:]
                continue
            no_way.append((here, place))
        hexes.append(place)
    return hexes, no_way


def _trip(play: Crisis, event: ev.Moved, unit: Piece, crosser: Crosser) -> Trip:
    hexes, no_way = route(play, event, unit)
    before = begun(play, unit, list(map(play.unit, event.pieces)))
    crossings = crosser.crossings(unit, hexes)
    whole = any(each.means in ("alone", "ferry") for each in crossings)
    zone, moves = zones.presence(play, play.enemy(unit.side)).zone, gait(play, unit)
    slips = play.profile(unit).slippery
    prices = [play.going.price(*leg, moves) or Price(0, False) for leg in pairwise(hexes)]
    prices += [each.price for each in crossings]
    prices += [Price(1) for here, there in pairwise(hexes) if slips and {here, there} <= zone]
    leader = before.leader if before.leader in event.pieces else ""
    after = before._replace(
        leader=leader,
        spent=before.spent + (0 if whole else sum(price.points for price in prices)),
        exact=before.exact and (whole or all(price.exact for price in prices)),
        hexes=before.hexes + len(hexes) - bool(unit.hex),
        walked=before.walked or unit.id not in play.war.riders,
        bridged=before.bridged or any(each.means == "bridge" for each in crossings),
        halted=before.halted or not (slips or zone.isdisjoint(hexes[bool(unit.hex) :])),
        done="14.1" if whole else before.done,
    )
    bonus = play.profile(play.unit(leader)).leadership if leader else 0
    limit = None if before.allowance is None or bonus is None else before.allowance + bonus
    return Trip(unit, hexes, before, after, limit, crossings, no_way)


def of(play: Crisis, event: ev.Moved) -> list[Trip]:
    """One for each unit of a move that is about to be made."""
    known = play.known["both"]
    if known.get("move") is not event:
        crosser = Crosser(play, event)
        known["trips"] = [_trip(play, event, play.unit(unit), crosser) for unit in event.pieces]
        known["move"] = event
    found: list[Trip] = known["trips"]
    return found


def is_hasty(play: Crisis, trip: Trip) -> bool:
    """9.1.1. Where costs are missing, it is hasty only if the least that it can have spent is."""
    after = trip.after
    if trip.limit is None or after.spent <= trip.limit // 2:
        return False
    if after.hexes == 1 and not after.bridged:
        return False
    marching = trip.unit.counter.type in terms.INFANTRY and not play.night
    return marching or zones.threatened(play, trip.hexes[-1], trip.unit.side)
