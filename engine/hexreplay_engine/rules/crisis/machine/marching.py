"""The machine's moves: toward the objectives, over the Canal, and into fights that it can win."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from hexreplay_engine.hexes import Hex, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.crisis import (
    bridges,
    calendar,
    command,
    defences,
    terms,
    trips,
    victory,
    zones,
)
from hexreplay_engine.rules.crisis.checks import canal
from hexreplay_engine.rules.crisis.machine.staff import Staff
from hexreplay_engine.rules.crisis.memory import Progress
from hexreplay_engine.rules.crisis.terms import EGYPTIAN
from hexreplay_engine.rules.paths import reach

_TRIES = 4
_FOLLOWS_AT = 4
_ODDS_WANTED = 1.3
_CANAL_DETOUR = 3


def _goals(staff: Staff, side: str) -> set[Hex]:
    play = staff.play
    wanted = {
        label
        for objective in victory.objectives(play)
        for label in objective.hexes
        if play.war.holders.get(objective.name) != side and label not in play.going.west
    }
    if side == EGYPTIAN:
        # They are loath to leave the cover of their missiles.
        return {label for label in wanted if defences.under_sams(play, label, side)} or wanted
    return wanted | (zones.presence(play, EGYPTIAN).solid - play.going.west)


def _distances(staff: Staff, side: str, afloat: bool) -> dict[Hex, float]:
    play, going = staff.play, staff.play.going
    engineers = {u.hex for u in play.on_map(side) if u.counter.type == "engineer"} if afloat else ()

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        yield from ((there, 1) for there in going.steps(here, "Tracked"))
        for there in going.far_bank(here):
            if hexside(here, there) in play.war.bridges or there in engineers:
                yield there, _CANAL_DETOUR

    return reach(dict.fromkeys(_goals(staff, side), 0), steps).costs


class March:
    """One side's moves in one phase."""

    def __init__(self, staff: Staff, side: str) -> None:
        self._staff, self._play, self._side = staff, staff.play, side
        self._far = {afloat: _distances(staff, side, afloat) for afloat in (False, True)}

    def ferry(self) -> None:
        """Engineers who have no bridge to build take the infantry over."""
        staff, play = self._staff, self._play
        for boat in play.on_map(self._side):
            stack = play.friends_at(boat.hex, self._side)
            if boat.counter.type != "engineer" or any(
                u.counter.type in terms.EQUIPMENT for u in stack
            ):
                continue
            sites = {
                far
                for kit in play.on_map(self._side)
                if kit.counter.type in terms.EQUIPMENT
                for far in play.going.far_bank(kit.hex)
            }
            landings = sorted(play.going.far_bank(boat.hex), key=lambda label: label not in sites)
            waiting = (
                u for u in stack if u.counter.type == "infantry" and u.hex in play.going.west
            )
            any(staff.go([unit], [label], terms.FERRY) for unit in waiting for label in landings)

    def everyone(self) -> None:
        play = self._play
        fighters = [
            u for u in play.on_map(self._side) if play.profile(u).attacks and not self._holds(u)
        ]
        for party in self._parties(fighters):
            self.advance(party)
        followers = [
            u for u in play.on_map(self._side) if not play.profile(u).attacks and not self._holds(u)
        ]
        for party in self._parties(followers):
            self._follow(party)

    def _holds(self, unit: Piece) -> bool:
        kind = unit.counter.type
        fixed = kind in (*terms.EQUIPMENT, "engineer", "garrison", "army HQ", "commando")
        return (fixed and not self._must_leave(unit)) or bool(
            self._play.phase.progress.get(unit.id, Progress()).done
        )

    def _parties(self, group: Sequence[Piece]) -> list[list[Piece]]:
        """Egyptian brigades go one by one. A commander goes with his headquarters."""
        found: dict[object, list[Piece]] = {}
        for unit in group:
            profile = self._play.profile(unit)
            staff = profile.kind in (*terms.HQS, "commander")
            own = profile.hq if profile.kind == "commander" else profile.name
            kind = (
                own if staff else unit.id if unit.side == EGYPTIAN else (profile.moves, profile.hq)
            )
            found.setdefault((unit.hex, kind), []).append(unit)
        far = self._far[False]
        return sorted(found.values(), key=lambda party: far.get(party[0].hex, math.inf))

    def _shuns(self, unit: Piece) -> frozenset[Hex]:
        """A day early, so as to be clear of the Canal in time (6.5.1)."""
        play = self._play
        bound = unit.side == EGYPTIAN and unit.counter.type not in canal.FREE_NEAR_THE_CANAL
        late = (play.half or 0) >= calendar.half_of(10)
        return play.going.near_canal if bound and late else frozenset()

    def _must_leave(self, unit: Piece) -> bool:
        return unit.hex in self._shuns(unit)

    def _move(self, party: Sequence[Piece], badness: Callable[[Hex], float]) -> None:
        staff, play, leader = self._staff, self._play, party[0]
        made = [trips.begun(play, unit, party) for unit in party]
        points = min((each.unaided or 0) - each.spent for each in made)
        ahead = sum(bridges.weight(play, unit) for unit in party[1:])
        steps = trips.legal_steps(play, leader, leader.hex, ahead)
        west = play.going.west

        def onward(here: Hex) -> Iterable[tuple[Hex, float]]:
            back = leader.side == EGYPTIAN and here not in west
            return (step for step in steps(here) if step[0] not in west) if back else steps(here)

        found, shunned = reach({leader.hex: 0}, onward, points), self._shuns(leader)

        def rank(label: Hex) -> tuple[bool, float, float]:
            return label in shunned, badness(label), found.costs[label]

        roomy = (
            h for h in sorted(found.costs, key=rank) if h == leader.hex or staff.has_room(party, h)
        )
        for label in islice(roomy, _TRIES):
            if label == leader.hex or staff.go(party, found.path(label)[1:]):
                break
        staff.take_losses()

    def advance(self, party: Sequence[Piece]) -> None:
        staff, play, side = self._staff, self._play, self._side
        far, enemy = self._far[party[0].counter.type == "infantry"], play.enemy(side)
        zone, own = zones.presence(play, enemy).zone, staff.strength(party)
        leashes = [
            hq for hq in command.own_headquarters(play, party[0]) if hq.counter.type != "army HQ"
        ]

        def badness(label: Hex) -> float:
            distance = far.get(label, 99) + 2 * any(
                not command.reaches(play, hq, label) for hq in leashes
            )
            if label not in zone or (label == party[0].hex and label in play.war.bridgeheads):
                return distance
            hexes = {foe.hex for foe in zones.exerting(play, label, side)}
            foes = staff.strength(u for each in hexes for u in play.friends_at(each, enemy))
            around = {h for each in hexes for h in play.ground.grid.neighbours[each]}
            help_at_hand = staff.strength(
                u for h in around for u in play.friends_at(h, side) if u not in party
            )
            return distance - 1 if own + help_at_hand >= _ODDS_WANTED * foes else 200

        self._move(party, badness)

    def _follow(self, party: Sequence[Piece]) -> None:
        play, side = self._play, self._side
        profile, grid = play.profile(party[0]), play.ground.grid
        name = profile.name if profile.kind in terms.HQS else profile.hq
        troops = [
            u
            for u in play.on_map(side)
            if play.profile(u).attacks
            and u.counter.type not in ("garrison", "commando", "engineer")
        ]
        charges = [u.hex for u in troops if play.profile(u).hq == name] or [
            u.hex for u in troops if not play.profile(u).hq
        ]
        foes = zones.presence(play, play.enemy(side)).solid
        close = {h for h in foes if grid.distance(h, party[0].hex) < 24}
        if profile.kind == "brigade HQ":
            charges = sorted(charges, key=lambda label: grid.distance(label, party[0].hex))[:3]
        if charges and any(unit.counter.type != "commander" for unit in party):
            self._move(
                party,
                lambda label: (
                    sum(grid.distance(label, each) for each in charges) / len(charges)
                    + 3 * max(_FOLLOWS_AT - grid.nearest(label, close), 0)
                    + (label not in play.going.roads)
                ),
            )
