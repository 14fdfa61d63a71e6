"""Reads, from what follows a roll, which hex was attacked and what came of it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from hexreplay_engine.inference.bound.actions import Drag, Flip
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, PieceId
from hexreplay_engine.referee.conventions import Conventions
from hexreplay_engine.referee.state import GameState

UNJUDGED = "shift"
"""A move that is followed but not checked: one that fits no attack, or a gap between logs."""
RELOCATE = "relocate"
_NEAR_IN_THE_LOG = 5
"""How many changes may lie between a retreat and the displacement that makes room for it."""


@dataclass
class Aftermath:
    """One reading of what follows a roll."""

    side: str
    target: Hex
    defenders: list[PieceId]
    attackers: list[PieceId] = field(default_factory=list)
    """Those that show themselves, by suffering or by advancing."""
    effects: dict[int, str] = field(default_factory=dict)
    """By place among the changes: retreat, advance, displace, loss, flip or ``UNJUDGED``."""
    retreats: dict[PieceId, int] = field(default_factory=dict)
    """In hexes."""
    lost: set[PieceId] = field(default_factory=set)
    faces: dict[PieceId, int] = field(default_factory=dict)
    weight: float = 0
    """How much of what follows it explains."""


class AftermathReader:
    """Tries readings of the changes that follow one roll, on the board as it was at the roll."""

    def __init__(
        self,
        state: GameState,
        conventions: Conventions,
        changes: Sequence[Drag | Flip],
        attacker_drags: bool,
    ) -> None:
        self._state, self._conventions, self._changes = state, conventions, changes
        self._grid = state.ground.grid
        self._attacker_drags = attacker_drags
        """Whether these players have the attacker carry out the defender's retreats too."""

    def beside(self, label: Hex, side: str) -> list[PieceId]:
        """Return a side's units next to a hex."""
        around = map(self._state.board.at, self._grid.neighbours[label])
        return [unit.id for stack in around for unit in stack if unit.side == side]

    def _targets(self, side: str) -> Iterator[Hex]:
        state = self._state
        for change in self._changes[:_NEAR_IN_THE_LOG]:
            unit = state.unit(change.units[0])
            if unit.hex and unit.side != side:
                yield unit.hex
            elif unit.hex:
                yield from (state.unit(u).hex for u in self.beside(unit.hex, state.enemy(side)))

    def likeliest(self, side: str, attacked: Collection[PieceId]) -> Aftermath | None:
        """Return the reading that explains most, if any shows an attack by a side."""
        readings = []
        for label in dict.fromkeys(self._targets(side)):
            defenders = [unit.id for unit in self._state.board.at(label) if unit.side != side]
            if (read := self.read(side, defenders)).weight:
                near = set(self.beside(label, side))
                idle = near.difference(read.attackers, attacked)
                read.weight -= 1.2 * (not near)  # Guns alone attack more rarely.
                read.weight -= 0.9 * all(unit in attacked for unit in defenders)
                read.weight -= 0.01 * len(idle)
                readings.append(read)
        return max(readings, key=lambda each: each.weight, default=None)

    def _makes_way(self, at: int, drag: Drag) -> bool:
        """Return whether a drag of one hex leaves a hex that a friend falls back into."""
        here, side, distance = drag.start, self._state.unit(drag.units[0]).side, self._grid.distance
        if not (
            self._conventions.displaces and drag.end in self._grid.neighbours.get(str(here), ())
        ):
            return False
        return any(
            distance(each.start, str(here)) + distance(str(here), each.end)
            == distance(each.start, each.end)
            for each in self._changes[max(at - _NEAR_IN_THE_LOG, 0) : at + _NEAR_IN_THE_LOG]
            if isinstance(each, Drag) and isinstance(each.start, str) and isinstance(each.end, str)
            if each.start != here and self._state.unit(each.units[0]).side == side
        )

    def _follows(self, read: Aftermath, beaten: Sequence[PieceId], end: Hex) -> bool:
        """Return whether a hex is one that a victor may advance into."""
        for unit in (each for each in beaten if each in read.retreats or each in read.lost):
            away = self._grid.distance(self._state.unit(unit).hex, end)
            if not away or (self._conventions.pursuit and away < read.retreats.get(unit, 0)):
                return True
        return False

    def _kind_of_later_leg(self, read: Aftermath, at: int, drag: Drag) -> str:
        """Return what a unit's second drag is: a retreat or a pursuit may go hex by hex."""
        rules, unit = self._conventions, self._state.unit(drag.units[0])
        own = unit.side == read.side
        if unit.id in read.retreats:
            gone = read.retreats[unit.id] + self._grid.distance(str(drag.start), str(drag.end))
            if gone <= (rules.attacker_retreat if own else rules.longest_retreat):
                return "retreat"
        elif rules.pursuit and self._follows(
            read, read.defenders if own else read.attackers, str(drag.end)
        ):
            return "advance"
        if self._makes_way(at, drag):
            return "displace"
        return "retreat" if unit.id in read.defenders and unit.id not in read.retreats else ""

    def _kind_of_move(self, read: Aftermath, at: int, drag: Drag, near: Collection[PieceId]) -> str:
        """Return what a drag is in a reading; nothing if it is the next ordinary move."""
        rules, unit, end = self._conventions, self._state.unit(drag.units[0]), drag.end
        own, distance = unit.side == read.side, self._grid.distance
        arrives = not (unit.hex and isinstance(drag.start, str))
        if arrives or (self._attacker_drags and not own and drag.by == unit.side):
            return ""
        foreign = UNJUDGED if drag.by and drag.by != unit.side else ""
        touches = not set(self.beside(unit.hex, read.side)).isdisjoint(near)
        defends = unit.id in read.defenders or (not own and touches and rules.several_hexes)
        if not isinstance(end, str):
            return "retreat" if defends and self._grid.edges(str(drag.start)) else foreign
        away = distance(unit.hex, end)
        if (
            unit.id in read.defenders
            and rules.escapes
            and unit.counter.type.endswith(rules.escapes)
        ):
            return RELOCATE if away > 2 else "retreat"
        if drag.start != unit.hex:
            return self._kind_of_later_leg(read, at, drag) or foreign
        if own and unit.id in near:
            if self._follows(read, read.defenders, end):
                return "advance"
            wiped_out = read.lost.issuperset(read.defenders)
            if wiped_out and rules.pursuit and away > 1:
                return "advance"  # Along the way that the defender could not finish.
            # Where results are in steps, a winner falls back only if it has lost one too.
            won = wiped_out or read.retreats.keys() & read.defenders
            pressed = not (rules.steps and won) or (
                unit.id in read.faces and away == 1 and not rules.overruns
            )
            if away <= rules.attacker_retreat and pressed:
                return "retreat"
        elif unit.id in read.defenders:
            if rules.pursuit and self._follows(read, read.attackers, end):
                return "advance"
            onto_the_enemy = any(each.side == read.side for each in self._state.board.at(end))
            return "retreat" if away <= rules.longest_retreat and not onto_the_enemy else foreign
        if "advance" in read.effects.values():
            return foreign  # The retreats are over.
        if self._makes_way(at, drag):
            return "displace"
        pushed = (
            rules.displaces and away == 1 and not read.retreats.keys().isdisjoint(read.defenders)
        )
        alike = away in read.retreats.values() or not read.retreats
        if defends and alike and away <= rules.longest_retreat:
            return "retreat"
        return "displace" if pushed and foreign else foreign

    def read(self, side: str, defenders: Sequence[PieceId]) -> Aftermath:
        """Return what the changes mean if they follow an attack on some units."""
        state = self._state
        read = Aftermath(side, state.unit(defenders[0]).hex, list(defenders))
        near = {u for each in defenders for u in self.beside(state.unit(each).hex, side)}
        for at, change in enumerate(self._changes):
            units = change.units
            unit = state.unit(units[0])
            if isinstance(change, Drag) and change.end != ELIMINATED:
                if not (kind := self._kind_of_move(read, at, change, near)):
                    break
            elif not unit.hex or (isinstance(change, Flip) and change.face <= unit.face):
                continue
            else:
                kind = "flip" if isinstance(change, Flip) else "loss"
                touches = unit.side != side and near.intersection(self.beside(unit.hex, side))
                second = touches and self._conventions.several_hexes
                if not (unit.id in near or unit.id in read.defenders or second):
                    continue
            read.effects[at] = kind
            if kind in ("displace", UNJUDGED):
                read.weight += 0.3 * (kind == "displace" and bool(read.weight))
                continue
            party = read.attackers if unit.side == side else read.defenders
            read.weight += (2 if unit.hex == read.target or kind == "advance" else 1) * 0.9**at
            stack = units if unit.side == side else state.board.stacks[unit.hex]
            party += [u for u in stack if u not in party and state.unit(u).side == unit.side]
            if isinstance(change, Flip):
                read.faces[unit.id] = change.face
            elif kind in ("loss", RELOCATE) or not isinstance(change.end, str):
                read.lost.update(units)
            elif kind == "retreat":
                leg = self._grid.distance(str(change.start), change.end)
                read.retreats |= dict.fromkeys(units, read.retreats.get(unit.id, 0) + leg)
        if not read.retreats.keys().isdisjoint(read.attackers):
            # All the attackers fall back together, if need be into the hex that they have emptied.
            for at, change in enumerate(self._changes):
                ours = isinstance(change, Drag) and change.units[0] in read.attackers
                if isinstance(change, Drag) and ours and read.effects.get(at) == "advance":
                    read.effects[at] = "retreat"
                    read.retreats |= dict.fromkeys(change.units, 1)
        return self._without_false_displacements(read)

    def _without_false_displacements(self, read: Aftermath) -> Aftermath:
        """End a reading where a unit seems to make way, though none of its side retreats."""
        state = self._state
        falling_back = {state.unit(unit).side for unit in (*read.retreats, *read.lost)}
        for at, change in enumerate(self._changes):
            if (
                read.effects.get(at) == "displace"
                and state.unit(change.units[0]).side not in falling_back
            ):
                about = (self._conventions, self._changes[:at], self._attacker_drags)
                defenders = [u for u in read.defenders if state.unit(u).hex == read.target]
                return AftermathReader(state, *about).read(read.side, defenders)
        return read
