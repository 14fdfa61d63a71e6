"""The machine's Movement Phase: each unit heads for the nearest thing that it wants."""

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.hexsets import HexSet
from hexreplay_engine.rules.sinai import borders, flight, supply, trips, victory
from hexreplay_engine.rules.sinai.checks import garrisons
from hexreplay_engine.rules.sinai.machine.staff import Staff
from hexreplay_engine.rules.sinai.memory import Progress
from hexreplay_engine.rules.sinai.special import ARAB, EGYPT, ENTRUCKED, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.rules.sinai.stacking import STACK, stack_fault
from hexreplay_engine.rules.sinai.units import is_sam, is_supply, profile

_FURTHEST = 90
_ARAB_REACH = 6
"""In movement points: how far an Arab army that is on the defensive goes to meet the enemy."""


class Marching:
    def __init__(self, staff: Staff) -> None:
        self._staff, self._play = staff, staff.play

    def phase(self, side: str) -> None:
        play = self._play
        if side == ISRAELI:
            self._post_garrisons()
        self._flee_all()
        foes = [unit.hex for unit in play.on_map(play.enemy(side))]
        order = sorted(play.on_map(side), key=lambda u: play.ground.grid.nearest(u.hex, foes))
        for name in (unit.id for unit in order):
            unit = play.unit(name)
            if not (play.idle(unit) or name in play.turn.leaderless or is_sam(unit)):
                self._march(unit)
        self._thin_out(side)
        self._flee_all()

    def _flee_all(self) -> None:
        """Any move can make room for the flight of a unit that was blocked."""
        play = self._play
        for _ in range(len(play.phase.fleeing)):
            for name in sorted(play.phase.fleeing):
                self._flee(play.unit(name))

    def _flee(self, unit: Piece) -> None:
        play, path, spent = self._play, list[Hex](), 0
        if unit.id in play.phase.progress or unit.id not in play.phase.fleeing:
            return
        while step := flight.next_step(play, unit, (path or [unit.hex])[-1], spent):
            if step[0] == flight.OFF_THE_MAP:
                self._staff.pen.write("-".join((f"exit {self._staff.name(unit)}", *path)))
                return
            path.append(step[0])
            spent += step[1]
        if path:
            self._staff.pen.write("-".join((self._staff.name(unit), *path)))

    def _post_garrisons(self) -> None:
        play, posts, sets = self._play, self._staff.posts, self._play.geography.sets
        for name in [
            n for n in posts if not play.unit(n).hex or not garrisons.watches_jordan(play)
        ]:
            del posts[name]
        if not garrisons.watches_jordan(play):
            return
        valley = play.geography.region("Jordan valley")
        for post in posts.values():
            valley &= ~(sets.bit[post] | sets.spread(sets.bit[post]))
        while valley:
            first = valley & -valley
            near = sets.labels(
                (first | sets.spread(first)) & play.geography.region("Jordan valley")
            )
            post = max(near, key=lambda h: (sets.spread(sets.bit[h]) & valley).bit_count())
            free = [u for u in play.on_map(ISRAELI) if profile(u).brigade and u.id not in posts]
            stays = garrisons.west_bank_garrison(play)[:1]
            free = [u for u in free if not play.geography.region("Golan") & sets.bit[u.hex]]
            near_enough = [u for u in free if play.ground.grid.distance(u.hex, post) <= 16]
            if not near_enough:
                return
            chosen = min(
                near_enough,
                key=lambda u: (play.ground.grid.distance(u.hex, post), u.id not in stays),
            )
            posts[chosen.id] = post
            valley &= ~(sets.bit[post] | sets.spread(sets.bit[post]))

    def _prey(self, unit: Piece) -> HexSet:
        """The enemy units and strongholds that a unit may go for."""
        play, geography = self._play, self._play.geography
        if unit.side == ARAB:
            if play.home(unit) == JORDAN and not play.jordan_may_fight:
                return 0
            kinds = ("settlement", "city", "Bar Lev hex")
            return play.occupied(ISRAELI) | sum(play.strongholds(ISRAELI, kind) for kind in kinds)
        active = geography.sets.of(each.hex for each in play.on_map(ARAB) if not play.idle(each))
        shut = borders.closed_to(play, ISRAEL) & ~play.strongholds(ARAB, "city")
        if not play.special.canal_open:
            shut |= geography.region("Egypt")
        return active & ~shut

    def _goals(self, unit: Piece) -> HexSet:
        play, geography, sets = self._play, self._play.geography, self._play.geography.sets
        if post := self._staff.posts.get(unit.id):
            return sets.bit[post]
        if is_supply(unit):
            return 0
        if unit.side == ISRAELI and play.immobile and (fort := play.unit(play.immobile).hex):
            mobile = (u for u in play.on_map(ISRAELI) if profile(u).mechanized and not is_supply(u))
            nearest = sorted(mobile, key=lambda u: play.ground.grid.distance(u.hex, fort))
            if unit in nearest[:2]:
                return sets.spread(sets.bit[fort])
        goals = sets.spread(self._prey(unit))
        racing = unit.side == ISRAELI and profile(unit).mechanized and not play.special.canal_open
        if racing and geography.country.get(unit.hex) == EGYPT and "A" not in play.goals:
            ends = victory.canal_goals(play)
            wanted = sets.of(label for label in ends if play.last_in.get(label) != ISRAELI)
            if wanted and int(unit.counter.number) % 2:
                return wanted | sets.spread(wanted & play.occupied(ARAB))
            goals |= wanted
        if unit.side == ARAB:
            goals &= supply.supplied_hexes(play, play.home(unit)) | play.controlled(ISRAELI)
        return goals

    def _path(self, unit: Piece, goals: HexSet, limit: int) -> list[Hex]:
        """The cheapest way to a goal that has room, keeping out of enemy zones until the end."""
        play, sets, mover = self._play, self._play.geography.sets, self._play.mover(unit)
        enemy, start = play.enemy(unit.side), sets.bit[unit.hex]
        shut = play.occupied(enemy) | borders.closed_to(
            play, play.home(unit), play.geography.country.get(unit.hex, "")
        )
        full = sets.of(str(h) for h, stack in play.board.stacks.items() if len(stack) >= STACK)
        through = play.geography.land & ~shut & ~play.controlled(enemy) | start
        rings: list[HexSet] = []
        for ring in sets.rings(goals & ~shut & ~full, through, play.going.ways(mover)):
            rings.append(ring)
            if ring & start or len(rings) > limit:
                break
        path, left = [unit.hex], len(rings) - 1
        while rings and rings[-1] & start and left:
            here = path[-1]
            steps = (
                (h, play.going.step(mover, here, h)) for h in play.ground.grid.neighbours[here]
            )
            there, step = self._staff.dice.choice(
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
        play, here = self._play, unit.hex
        left = (trips.allowance(play, unit) or 0) - play.phase.progress.get(
            unit.id, Progress()
        ).spent
        for at, there in enumerate(path):
            if (left := left - play.going.step(play.mover(unit), here, there).points) < 0:
                return path[:at]
            here = there
        return path

    def _overruns(self, unit: Piece, path: list[Hex]) -> bool:
        play, sets = self._play, self._play.geography.sets
        if (
            profile(unit).strength < min(trips.NEEDED_TO_OVERRUN.values())
            or unit.id in self._staff.posts
        ):
            return False
        around = sets.spread(sets.bit[(path or [unit.hex])[-1]]) & play.occupied(
            play.enemy(unit.side)
        )
        return any(
            self._staff.go(unit, [*path, label], "overrun")
            for label in sets.labels(around)
            if not any(map(is_supply, play.board.at(label)))
        )

    def _march(self, unit: Piece) -> None:
        play, staff, sets = self._play, self._staff, self._play.geography.sets
        goals = self._goals(unit)
        if not goals or (goals & sets.bit[unit.hex]):
            if not (goals and self._overruns(unit, [])):
                self._deed("detruck", unit)
            return
        bold = unit.side == ISRAELI or play.scenario.first == ARAB or play.home(unit) == JORDAN
        whole = self._path(unit, goals, _FURTHEST if bold else _ARAB_REACH)
        if profile(unit).arm in ("airmobile", "airborne"):
            how = "airlift" if profile(unit).arm == "airmobile" else "paradrop"
            if len(whole) > 3 and staff.go(unit, [whole[:15][-2]], how):
                return
        if len(whole) > 3 and not profile(unit).mechanized and self._deed("entruck", unit):
            return
        path = self._affordable(unit, whole)
        if path == whole and path and self._overruns(unit, path):
            return
        if unit.id in garrisons.west_bank_garrison(play)[:1]:
            path = path[
                : next((n for n, h in enumerate(path) if h not in play.region("West Bank")), None)
            ]
        while path and not staff.go(unit, path):
            path.pop()
        if path == whole:
            self._deed("detruck", play.unit(unit.id))

    def _deed(self, verb: str, unit: Piece) -> bool:
        riding = ENTRUCKED in unit.markers
        if riding != (verb == "detruck") or not self._staff.allows(ev.Acted(verb, (unit.id,))):
            return False
        self._staff.pen.write(f"{verb} {self._staff.name(unit)}")
        return True

    def _thin_out(self, side: str) -> None:
        """Reinforcements can arrive in a hex that is full."""
        play = self._play
        for name in [unit.id for unit in reversed(play.on_map(side))]:
            unit = play.unit(name)
            if stack_fault(play, play.board.at(unit.hex)):
                around = play.ground.grid.neighbours
                paths = [[h] for h in around[unit.hex]]
                paths += [[*path, h] for path in paths for h in around[path[0]] if h != unit.hex]
                any(self._staff.go(unit, path) for path in paths)
