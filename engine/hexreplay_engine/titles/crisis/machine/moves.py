"""The machine's moves: toward the objectives, over the Canal, and into fights that it can win."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from hexreplay_engine.mechanics.paths import reach
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model.hexes import Hex, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import (
    air_defences,
    bridges,
    calendar,
    command,
    odds,
    terms,
    unit_moves,
    victory,
)
from hexreplay_engine.titles.crisis.checks import canal
from hexreplay_engine.titles.crisis.machine.player import CrisisPlayer
from hexreplay_engine.titles.crisis.terms import EGYPTIAN

_TRIES = 4
_FOLLOWS_AT = 4
_ODDS_WANTED = 1.3
_CANAL_DETOUR = 3
_LEFT_BEHIND = ("garrison", "commando", "engineer")


def _goals(player: CrisisPlayer, side: str) -> set[Hex]:
    state = player.state
    wanted = {
        *state.sets.labels(victory.objectives_held(state)[side == EGYPTIAN])
    } - state.costs.west
    if side == EGYPTIAN:
        # They are loath to leave the cover of their missiles.
        return {label for label in wanted if air_defences.under_sams(state, label, side)} or wanted
    return wanted | (state.hexes_of(EGYPTIAN, HOLDS_GROUND) - state.costs.west)


def _distances(player: CrisisPlayer, side: str, afloat: bool) -> dict[Hex, float]:
    state, costs = player.state, player.state.costs
    engineers = {u.hex for u in state.on_map(side) if u.type == "engineer"} if afloat else ()

    def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
        yield from ((there, 1) for there in costs.steps(here, "Tracked"))
        for there in costs.far_bank(here):
            if hexside(here, there) in state.war.bridges or there in engineers:
                yield there, _CANAL_DETOUR

    return reach(dict.fromkeys(_goals(player, side), 0), steps).costs


class CrisisMovePlanner:
    """Chooses one side's moves in one phase."""

    def __init__(self, player: CrisisPlayer, side: str) -> None:
        self._player, self._state, self._side = player, player.state, side
        self._far = {afloat: _distances(player, side, afloat) for afloat in (False, True)}

    def _ferry(self) -> None:
        """Engineers who have no bridge to build take the infantry over."""
        player, state, far_bank = self._player, self._state, self._state.costs.far_bank
        kits = {unit.hex for unit in state.on_map(self._side) if unit.type in terms.EQUIPMENT}
        sites = {far for label in kits for far in far_bank(label)}
        for boat in state.on_map(self._side):
            if boat.type == "engineer" and boat.hex in state.costs.west - kits:
                landings = sorted(far_bank(boat.hex), key=lambda label: label not in sites)
                waiting = (u for u in state.friends_at(boat.hex, boat.side) if u.type == "infantry")
                any(player.go([u], [h], terms.FERRY) for u, h in product(waiting, landings))

    def everyone(self) -> None:
        self._ferry()
        for fighting, move in ((True, self.advance), (False, self._follow)):
            free = (unit for unit in self._state.on_map(self._side) if not self._holds(unit))
            for party in self._parties(
                [u for u in free if self._state.profile(u).attacks == fighting]
            ):
                move(party)

    def exploit(self) -> None:
        for fight in list(self._state.turn.unclaimed):
            winners = odds.fighters(self._state, fight.attack)
            if stack := [unit for unit in winners if unit.hex == winners[0].hex]:
                self.advance(stack)

    def _holds(self, unit: Piece) -> bool:
        kind = unit.type
        fixed = kind in (*terms.EQUIPMENT, "engineer", "garrison", "army HQ", "commando")
        return (fixed and unit.hex not in self._shuns(unit)) or bool(
            self._state.progress(unit.id).done
        )

    def _parties(self, group: Sequence[Piece]) -> list[list[Piece]]:
        """Egyptian brigades go one by one. A commander goes with his headquarters."""
        found: dict[object, list[Piece]] = {}
        for unit in group:
            profile = self._state.profile(unit)
            kind = unit.id if unit.side == EGYPTIAN else (profile.moves, profile.hq)
            kind = profile.command if profile.kind in (*terms.HQS, "commander") else kind
            found.setdefault((unit.hex, kind), []).append(unit)
        far = self._far[False]
        return sorted(found.values(), key=lambda party: far.get(party[0].hex, math.inf))

    def _shuns(self, unit: Piece) -> frozenset[Hex]:
        """A day early, so as to be clear of the Canal in time (6.5.1)."""
        state = self._state
        bound = unit.side == EGYPTIAN and unit.type not in canal.FREE_NEAR_THE_CANAL
        late = (state.half or 0) >= calendar.half_day_of(10)
        return state.costs.near_canal if bound and late else frozenset()

    def _move(self, party: Sequence[Piece], badness: Callable[[Hex], float]) -> None:
        player, state, leader = self._player, self._state, party[0]
        made = [unit_moves.progress_of(state, unit, party) for unit in party]
        points = min((each.unaided or 0) - each.spent for each in made)
        ahead = sum(bridges.weight(state, unit) for unit in party[1:])
        steps = unit_moves.legal_steps(state, leader, leader.hex, ahead)
        west = state.costs.west

        def onward(here: Hex) -> Iterable[tuple[Hex, float]]:
            back = leader.side == EGYPTIAN and here not in west
            return (step for step in steps(here) if step[0] not in west) if back else steps(here)

        found, shunned = reach({leader.hex: 0}, onward, points), self._shuns(leader)

        def rank(label: Hex) -> tuple[bool, float, float]:
            return label in shunned, badness(label), found.costs[label]

        roomy = (
            h for h in sorted(found.costs, key=rank) if h == leader.hex or player.has_room(party, h)
        )
        for label in islice(roomy, _TRIES):
            if label == leader.hex or player.go(party, found.path(label)[1:]):
                break
        player.take_losses()

    def advance(self, party: Sequence[Piece]) -> None:
        player, state, side = self._player, self._state, self._side
        far, enemy = self._far[party[0].type == "infantry"], state.enemy(side)
        zone, own = state.zone(enemy), player.strength(party)
        leashes = [hq for hq in command.own_headquarters(state, party[0]) if hq.type != "army HQ"]

        def badness(label: Hex) -> float:
            distance = far.get(label, 99) + 2 * any(
                not command.reaches(state, hq, label) for hq in leashes
            )
            if label not in zone or (label == party[0].hex and label in state.war.bridgeheads):
                return distance
            hexes = {foe.hex for foe in state.controllers(label, side)}
            foes = player.strength(u for each in hexes for u in state.friends_at(each, enemy))
            around = {h for each in hexes for h in state.ground.grid.neighbours[each]}
            help_at_hand = player.strength(
                u for h in around for u in state.friends_at(h, side) if u not in party
            )
            return distance - 1 if own + help_at_hand >= _ODDS_WANTED * foes else 200

        self._move(party, badness)

    def _follow(self, party: Sequence[Piece]) -> None:
        state, side = self._state, self._side
        profile, grid = state.profile(party[0]), state.ground.grid
        troops: dict[str, list[Hex]] = defaultdict(list)
        for unit in state.on_map(side):
            if state.profile(unit).attacks and unit.type not in _LEFT_BEHIND:
                troops[state.profile(unit).hq].append(unit.hex)
        charges = troops[profile.command] or troops[""]
        foes = state.hexes_of(state.enemy(side), HOLDS_GROUND)
        close = {h for h in foes if grid.distance(h, party[0].hex) < 24}
        if profile.kind == "brigade HQ":
            charges = sorted(charges, key=lambda label: grid.distance(label, party[0].hex))[:3]
        if charges and any(unit.type != "commander" for unit in party):
            self._move(
                party,
                lambda label: (
                    sum(grid.distance(label, each) for each in charges) / len(charges)
                    + 3 * max(_FOLLOWS_AT - grid.nearest(label, close), 0)
                    + (label not in state.costs.roads)
                ),
            )
