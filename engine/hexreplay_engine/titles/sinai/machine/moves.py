"""The machine's Movement Phase: each unit heads for the nearest thing that it wants."""

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai import borders, command_control, supply, unit_moves, victory
from hexreplay_engine.titles.sinai.checks import garrisons, jordan
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.special import ARAB, EGYPT, ENTRUCKED, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.stacking import STACK, stack_fault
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
        foes = [unit.hex for unit in state.on_map(state.enemy(side))]
        order = sorted(state.on_map(side), key=lambda u: state.ground.grid.nearest(u.hex, foes))
        for name in (unit.id for unit in order):
            unit = state.unit(name)
            if not (state.idle(unit) or name in state.turn.leaderless or is_sam(unit)):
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
                self._player.writer.write("-".join((f"exit {self._player.by_hexes(unit)}", *path)))
                return
            path.append(step[0])
            spent += step[1]
        if path:
            self._player.writer.write("-".join((self._player.by_hexes(unit), *path)))

    def _post_garrisons(self) -> None:
        state, posts, sets = self._state, self._player.posts, self._state.sets
        for name in [
            n for n in posts if not state.unit(n).hex or not garrisons.watches_jordan(state)
        ]:
            del posts[name]
        if not garrisons.watches_jordan(state):
            return
        valley = state.region_set("Jordan valley")
        for post in posts.values():
            valley &= ~(sets.bit[post] | sets.spread(sets.bit[post]))
        while valley:
            first = valley & -valley
            near = sets.labels((first | sets.spread(first)) & state.region_set("Jordan valley"))
            post = max(near, key=lambda h: (sets.spread(sets.bit[h]) & valley).bit_count())
            free = [u for u in state.on_map(ISRAELI) if profile(u).brigade and u.id not in posts]
            stays = garrisons.west_bank_garrison(state)[:1]
            free = [u for u in free if not state.region_set("Golan") & sets.bit[u.hex]]
            near_enough = [u for u in free if state.ground.grid.distance(u.hex, post) <= 16]
            if not near_enough:
                return
            chosen = min(
                near_enough,
                key=lambda u: (state.ground.grid.distance(u.hex, post), u.id not in stays),
            )
            posts[chosen.id] = post
            valley &= ~(sets.bit[post] | sets.spread(sets.bit[post]))

    def _prey(self, unit: Piece) -> HexSet:
        """The enemy units and strongholds that a unit may go for."""
        state = self._state
        if unit.side == ARAB:
            if state.home(unit) == JORDAN and not state.jordan_may_fight:
                return 0
            kinds = ("settlement", "city", "Bar Lev hex")
            return state.occupied(ISRAELI) | sum(state.strongholds(ISRAELI, kind) for kind in kinds)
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
            mobile = (
                u for u in state.on_map(ISRAELI) if profile(u).mechanized and not is_supply(u)
            )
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
            here = path[-1]
            steps = (
                (h, state.costs.step(mover, here, h)) for h in state.ground.grid.neighbours[here]
            )
            there, step = self._player.dice.choice(
                [
                    (label, step)
                    for label, step in steps
                    if not step.rule
                    and step.points <= left
                    and sets.bit[label] & rings[left - step.points]
                ]
            )
            path.append(there)
            left -= step.points
        return path[1:]

    def _affordable(self, unit: Piece, path: list[Hex]) -> list[Hex]:
        state, here = self._state, unit.hex
        left = (unit_moves.allowance(state, unit) or 0) - state.progress(unit.id).spent
        for at, there in enumerate(path):
            if (left := left - state.costs.step(state.mover(unit), here, there).points) < 0:
                return path[:at]
            here = there
        return path

    def _overruns(self, unit: Piece, path: list[Hex]) -> bool:
        state, sets = self._state, self._state.sets
        if (
            profile(unit).strength < min(unit_moves.NEEDED_TO_OVERRUN.values())
            or unit.id in self._player.posts
        ):
            return False
        around = sets.spread(sets.bit[(path or [unit.hex])[-1]]) & state.occupied(
            state.enemy(unit.side)
        )
        return any(
            self._player.go(unit, [*path, label], "overrun")
            for label in sets.labels(around)
            if not any(map(is_supply, state.board.at(label)))
        )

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
            if len(whole) > 3 and player.go(unit, [whole[:15][-2]], how):
                return
        if len(whole) > 3 and not profile(unit).mechanized and self._deed("entruck", unit):
            return
        path = self._affordable(unit, whole)
        if path == whole and path and self._overruns(unit, path):
            return
        if unit.id in garrisons.west_bank_garrison(state)[:1]:
            path = path[
                : next((n for n, h in enumerate(path) if h not in state.region("West Bank")), None)
            ]
        while path and not player.go(unit, path):
            path.pop()
        if not path and self._is_sent(unit):
            grid, syria = state.ground.grid, state.region("Syria")
            around = sorted(grid.neighbours[unit.hex], key=lambda h: grid.nearest(h, syria))
            any(player.go(unit, [label]) for label in around)
        if path == whole:
            self._deed("detruck", state.unit(unit.id))

    def _deed(self, verb: str, unit: Piece) -> bool:
        riding = ENTRUCKED in unit.markers
        if riding != (verb == "detruck") or not self._player.allows(ev.Acted(verb, (unit.id,))):
            return False
        self._player.writer.write(f"{verb} {self._player.by_hexes(unit)}")
        return True

    def _thin_out(self, side: str) -> None:
        """Reinforcements can arrive in a hex that is full."""
        state = self._state
        for name in [unit.id for unit in reversed(state.on_map(side))]:
            unit = state.unit(name)
            if stack_fault(state, state.board.at(unit.hex)):
                around = state.ground.grid.neighbours
                paths = [[h] for h in around[unit.hex]]
                paths += [[*path, h] for path in paths for h in around[path[0]] if h != unit.hex]
                any(self._player.go(unit, path) for path in paths)
