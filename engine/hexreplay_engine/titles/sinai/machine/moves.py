"""The machine's Movement Phase: each unit heads for the nearest thing that it wants."""

from itertools import accumulate, pairwise, takewhile

from hexreplay_engine.bots.player import ids
from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai import borders, command_control, supply, unit_moves, victory
from hexreplay_engine.titles.sinai.checks import garrisons, jordan
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.special import ARAB, EGYPT, ENTRUCKED, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.stacking import STACK, fighters
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

_FURTHEST = 90
_ARAB_REACH = 6
"""In movement points: how far an Arab army that is on the defensive goes to meet the enemy."""


class SinaiMovePlanner:
    """Chooses one side's moves in a Movement Phase."""

    def __init__(self, player: SinaiPlayer) -> None:
        self._player, self._state = player, player.state

    def phase(self, side: str) -> None:
        state = self._state
        if side == ISRAELI:
            self._post_garrisons()
        self._flee_all()
        order = sorted(state.on_map(side), key=lambda unit: self._player.gap(unit.hex, side))
        for unit in map(state.unit, ids(order)):
            if not (state.idle(unit) or unit.id in state.turn.leaderless or is_sam(unit)):
                self._march(unit)
        self._thin_out(side)
        self._flee_all()

    def _flee_all(self) -> None:
        """Any move can make room for the flight of a unit that was blocked."""
        state = self._state
        for _ in range(len(state.phase.fleeing)):
            for name in sorted(state.phase.fleeing):
                self._flee(state.unit(name))

    def _flee(self, unit: Piece) -> None:
        state, path, spent = self._state, list[Hex](), 0
        if unit.id in state.phase.progress or unit.id not in state.phase.fleeing:
            return
        while step := command_control.next_step(state, unit, (path or [unit.hex])[-1], spent):
            if step[0] == command_control.OFF_THE_MAP:
                self._player.write_move([unit], path, "exit")
                return
            path.append(step[0])
            spent += step[1]
        if path:
            self._player.write_move([unit], path)

    def _post_garrisons(self) -> None:
        state, posts, sets = self._state, self._player.posts, self._state.sets
        watched = state.region_set("Jordan valley") * garrisons.watches_jordan(state)
        for name in [name for name in posts if not (state.unit(name).hex and watched)]:
            del posts[name]
        distance, stays = state.ground.grid.distance, garrisons.west_bank_garrison(state)[:1]
        brigades = [u for u in state.on_map(ISRAELI) if profile(u).brigade]
        free = [u for u in brigades if u.hex not in state.region("Golan")]
        while valley := watched & ~(sets.of(posts.values()) | sets.spread(sets.of(posts.values()))):
            near = sets.labels(sets.disc(next(sets.labels(valley)), 1) & watched)
            post = max(near, key=lambda h: (sets.spread(sets.bit[h]) & valley).bit_count())
            if not (able := [u for u in free if u.id not in posts and distance(u.hex, post) <= 16]):
                return
            posts[min(able, key=lambda u: (distance(u.hex, post), u.id not in stays)).id] = post

    def _prey(self, unit: Piece) -> HexSet:
        """The enemy units and strongholds that a unit may go for."""
        state = self._state
        if unit.side == ARAB:
            if state.home(unit) == JORDAN and not state.jordan_may_fight:
                return 0
            return state.occupied(ISRAELI) | state.strongholds(ISRAELI)
        active = state.sets.of(each.hex for each in state.on_map(ARAB) if not state.idle(each))
        shut = borders.closed_to(state, ISRAEL) & ~state.strongholds(ARAB, "city")
        if not state.special.canal_open:
            shut |= state.region_set("Egypt")
        return active & ~shut

    def _goals(self, unit: Piece) -> HexSet:
        state, geography, sets = self._state, self._state.geography, self._state.sets
        if post := self._player.posts.get(unit.id):
            return sets.bit[post]
        if is_supply(unit):
            return 0
        if self._is_sent(unit):
            return state.region_set("Syria") & ~state.occupied(ARAB)
        if unit.side == ISRAELI and state.immobile and (fort := state.unit(state.immobile).hex):
            mobile = (u for u in fighters(state, ISRAELI) if profile(u).mechanized)
            nearest = sorted(mobile, key=lambda u: state.ground.grid.distance(u.hex, fort))
            if unit in nearest[:2]:
                return sets.spread(sets.bit[fort])
        goals = sets.spread(self._prey(unit))
        racing = unit.side == ISRAELI and profile(unit).mechanized and not state.special.canal_open
        if racing and geography.country.get(unit.hex) == EGYPT and "A" not in state.goals:
            ends = victory.canal_goals(state)
            wanted = sets.of(label for label in ends if state.last_in.get(label) != ISRAELI)
            if wanted and int(unit.counter.number) % 2:
                return wanted | sets.spread(wanted & state.occupied(ARAB))
            goals |= wanted
        if unit.side == ARAB:
            goals &= supply.supplied_hexes(state, state.home(unit)) | state.controlled(ISRAELI)
        return goals

    def _path(self, unit: Piece, goals: HexSet, limit: int) -> list[Hex]:
        """The cheapest way to a goal that has room, keeping out of enemy zones until the end."""
        state, sets, mover = self._state, self._state.sets, self._state.mover(unit)
        enemy, start = state.enemy(unit.side), sets.bit[unit.hex]
        shut = state.occupied(enemy) | borders.closed_to(
            state, state.home(unit), state.geography.country.get(unit.hex, "")
        )
        full = sets.of(str(h) for h, stack in state.board.stacks.items() if len(stack) >= STACK)
        through = state.geography.land & ~shut & ~state.controlled(enemy) | start
        rings: list[HexSet] = []
        for ring in sets.rings(goals & ~shut & ~full, through, state.costs.ways(mover)):
            rings.append(ring)
            if ring & start or len(rings) > limit:
                break
        path, left = [unit.hex], len(rings) - 1
        while rings and rings[-1] & start and left:
            steps = (step for step in state.costs.exits(mover, path[-1]) if step[1] <= left)
            nearer = [(h, points) for h, points in steps if sets.bit[h] & rings[left - points]]
            there, points = self._player.dice.choice(nearer)
            path.append(there)
            left -= points
        return path[1:]

    def _affordable(self, unit: Piece, path: list[Hex]) -> list[Hex]:
        state, legs = self._state, pairwise((unit.hex, *path))
        left = (unit_moves.allowance(state, unit) or 0) - state.progress(unit.id).spent
        costs = accumulate(state.costs.step(state.mover(unit), *leg).points for leg in legs)
        return path[: sum(cost <= left for cost in costs)]

    def _overruns(self, unit: Piece, path: list[Hex]) -> bool:
        state, sets, player = self._state, self._state.sets, self._player
        weak = profile(unit).strength < min(unit_moves.NEEDED_TO_OVERRUN.values())
        if weak or unit.id in player.posts:
            return False
        enemy = state.enemy(unit.side)
        targets = state.occupied(enemy) & ~state.occupied(enemy, "supply")
        around = sets.labels(sets.disc([unit.hex, *path][-1], 1) & targets)
        return any(player.march(unit, [*path, label], "overrun") for label in around)

    def _is_sent(self, unit: Piece) -> bool:
        """Whether a Jordanian unit is one of those that must go to Syria."""
        state, arm = self._state, profile(unit).arm
        owed = jordan.arms_owed(state).count(arm)
        return bool(owed) and unit.id in sorted(u.id for u in jordan.unsent(state, arm))[:owed]

    def _march(self, unit: Piece) -> None:
        state, player, sets = self._state, self._player, self._state.sets
        goals = self._goals(unit)
        if not goals or (goals & sets.bit[unit.hex]):
            if not (goals and self._overruns(unit, [])):
                self._deed("detruck", unit)
            return
        bold = unit.side == ISRAELI or state.scenario.first == ARAB or state.home(unit) == JORDAN
        whole = self._path(unit, goals, _FURTHEST if bold else _ARAB_REACH)
        if profile(unit).arm in ("airmobile", "airborne"):
            how = "airlift" if profile(unit).arm == "airmobile" else "paradrop"
            if len(whole) > 3 and player.march(unit, [whole[:15][-2]], how):
                return
        if len(whole) > 3 and not profile(unit).mechanized and self._deed("entruck", unit):
            return
        path = self._affordable(unit, whole)
        if path == whole and path and self._overruns(unit, path):
            return
        if unit.id in garrisons.west_bank_garrison(state)[:1]:
            path = list(takewhile(state.region("West Bank").__contains__, path))
        while path and not player.march(unit, path):
            path.pop()
        if not path and self._is_sent(unit):
            grid, syria = state.ground.grid, state.region("Syria")
            around = sorted(grid.neighbours[unit.hex], key=lambda h: grid.nearest(h, syria))
            any(player.march(unit, [label]) for label in around)
        if path == whole:
            self._deed("detruck", state.unit(unit.id))

    def _deed(self, verb: str, unit: Piece) -> bool:
        riding = ENTRUCKED in unit.markers
        if riding != (verb == "detruck") or not self._player.allows(ev.Acted(verb, (unit.id,))):
            return False
        self._player.write(f"{verb} {self._player.by_hexes(unit)}")
        return True

    def _thin_out(self, side: str) -> None:
        """Reinforcements can arrive in a hex that is full."""
        state = self._state
        for unit in map(state.unit, reversed(ids(state.on_map(side)))):
            if state.stack_fault(state.board.at(unit.hex)):
                around = state.ground.grid.neighbours
                paths = [[h] for h in around[unit.hex]]
                paths += [[*path, h] for path in paths for h in around[path[0]] if h != unit.hex]
                any(self._player.march(unit, path) for path in paths)
