"""Tells drags and flips as moves, arrivals, retreats and losses."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from heapq import nsmallest
from itertools import pairwise, takewhile

from msgspec.structs import replace

from hexreplay_engine.inference.bound.actions import Drag, Flip, Roll
from hexreplay_engine.inference.bound.aftermath import UNJUDGED
from hexreplay_engine.inference.bound.game import TranslatedGame
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import ELIMINATED, EXITED, Piece, PieceId, Place
from hexreplay_engine.referee.conventions import Marker
from hexreplay_engine.titledata.scenarios import Area

_GATES_TRIED = 8
"""In each area where a unit may arrive: the nearest need not be the one with a road."""
_DRAGS_BETWEEN_ATTACKS = 4
_FLIES = re.compile(r"para|air|commando")


class MoveTranslator:
    def __init__(self, game: TranslatedGame) -> None:
        self._game, self._state, self._board = game, game.state, game.board
        self._grid = game.setup.map.grid
        self._gates: dict[Area, list[Hex]] = {}

    def _run_of_moves(self, at: int, side: str) -> list[Drag]:
        """Return the first drag of each unit that a side moves next, before anything else."""
        game = self._game
        later = (each for each in game.actions[at + 1 :] if not isinstance(each, Marker | Flip))
        return [
            each
            for each in (game.actions[at], *takewhile(lambda a: game.is_drag_of(a, side), later))
            if isinstance(each, Drag)
            if each.start == (self._state.unit(each.units[0]).hex or each.start)
        ]

    def _begin_movement(self, at: int, drag: Drag) -> None:
        """Begin the side's next movement phase, unless the drag belongs to the present one."""
        game, board, side = self._game, self._board, self._state.unit(drag.units[0]).side
        run, phases = self._run_of_moves(at, side), self._state.moves_in(side)
        moves = [
            ev.Moved(each.units, self._grid.neighbours[label][:1])
            for each in run
            if (label := self._state.unit(each.units[0]).hex) and isinstance(each.end, str)
        ]
        if not isinstance(drag.start, str):
            phases = [each for each in phases if "Exploitation" not in each]
        if game.moving(side) and board.phase in phases:
            # One unit may be moved on after others, but several show that the phase is over.
            repeats = [each.units[0] in game.moved for each in run[:3]]
            again = game.moved.issuperset(drag.units) and 2 * sum(repeats) > len(repeats)
            later = (each for each in game.phases.ahead(side, phases) if each.turn == board.turn)
            over = (
                again
                and not game.fought.issuperset(drag.units)
                and any(game.phases.admits(each, moves) for each in later)
            )
            if not over and game.phases.admits(
                ev.PhaseBegan(board.turn, side, board.phase), moves[:1]
            ):
                return
        if not board.side and self._takes_the_initiative(at):
            game.begin(ev.PhaseBegan(board.turn, "", "Initiative"))
        game.begin(game.phases.next(side, phases, moves))

    def _takes_the_initiative(self, at: int) -> bool:
        """Return whether a marked turn ends with moves of the side that has gone first so far."""
        game, taker = self._game, self._game.conventions.initiative(self._state)
        starts = (each.step for each in game.inference.turns if each.step > self._state.step)
        end = next(starts, len(game.evidence.steps))
        drags = (a for a in game.actions[at:] if isinstance(a, Drag) and a.step < end)
        sides = [(a.by, self._state.unit(a.units[0]).side) for a in drags if isinstance(a.end, str)]
        movers = [side for by, side in sides if by in ("", side)]
        if not (self._board.turn and taker in movers):
            return False
        # A few such drags may be of reserves, and more may be retreats if owners drag those.
        later = [side for side in movers[movers.index(taker) :] if side != taker]
        return len(later) > (2 if game.attacker_drags else len(movers) / 3)

    def flip(self, at: int, flip: Flip) -> None:
        unit, combat = self._state.unit(flip.unit), self._game.effects.get(at, ("", None))[1]
        self._game.pieces[flip.unit], rules = flip.piece, self._game.conventions
        if rules.inverted:
            if flip.face and rules.inverted not in unit.markers:
                self._game.tell(ev.Marked(unit.id, rules.inverted, combat=combat))
        elif flip.face != unit.face:
            self._after_a_roll()
            self._game.tell(ev.Flipped(unit.id, flip.face, combat=combat))

    def _after_a_roll(self) -> None:
        """A loss that a roll has caused is part of play, even if nothing has moved yet."""
        if self._game.spare_rolls and not self._board.turn:
            self._game.begin_turn(1)

    def _legs(self, at: int, drag: Drag) -> list[Drag]:
        """Return a drag, with those that carry it straight on."""
        legs = [drag]
        for index, each in enumerate(self._game.actions[at + 1 :], at + 1):
            last = legs[-1]
            if not (
                isinstance(each, Drag)
                and each.step == last.step + 1
                and each.step not in self._game.stated_attacks
                and not (each.adjusted or last.adjusted)
                and each.units == drag.units
                and isinstance(last.end, str)
                and each.end != ELIMINATED
                and self._game.effects.get(index) == self._game.effects.get(at)
            ):
                break
            legs.append(each)
        return legs

    def _moved_event(
        self,
        units: tuple[PieceId, ...],
        stops: Sequence[Place],
        how: str,
        combat: int | None = None,
    ) -> ev.Moved:
        """Return a move through some stops, of which those reached by a leap are marked so."""
        legs = enumerate(pairwise((self._state.unit(units[0]).place, *stops)))
        leaps = tuple(
            at
            for at, (here, there) in legs
            if isinstance(here, str) and isinstance(there, str)
            if self._grid.distance(here, there) > 1
        )
        return ev.Moved(units, tuple(stops), how, leaps, combat=combat)

    def _in_contact(self, unit: Piece) -> bool:
        around = map(self._board.at, self._grid.neighbours[unit.hex])
        return any(other.side != unit.side for stack in around for other in stack)

    def _is_ordinary(self, at: int, drag: Drag, last: Drag) -> bool:
        """Return whether drags that no attack accounts for are a move, an arrival or an exit."""
        game, board, unit = self._game, self._board, self._state.unit(drag.units[0])
        force, end = game.setup.roster[unit.id].force, last.end
        setting_up = not (board.turn or force.turn or force.trigger or unit.hex)
        if drag.adjusted or setting_up or drag.start == ELIMINATED:
            return False
        if not isinstance(end, str):
            return self._is_exit(last)
        if not unit.hex or not board.turn:
            return True
        away, foreign = self._grid.distance(unit.hex, end), drag.by not in ("", unit.side)
        own_move = game.attacker_drags and drag.by == unit.side != board.side
        if own_move or away > game.conventions.longest_retreat:
            return not foreign or game.moving(unit.side)
        if game.fighting():
            unexplained = self._state.now in game.unexplained and unit.id not in game.fought
            advance = away == 1 and end in game.ruined
            # A few short drags between two attacks are likelier part of the first than a phase.
            soon = game.actions[at + 1 : at + 1 + _DRAGS_BETWEEN_ATTACKS]
            between = not drag.by and any(isinstance(each, Roll) for each in soon)
            return not (foreign or advance or ((unexplained or between) and self._in_contact(unit)))
        # Where the dice were thrown elsewhere, a retreat is the first sign of an attack.
        fought = unit.side != board.side or unit.id in game.moved
        if board.side and not game.rolls and fought and self._in_contact(unit):
            game.begin_combat(board.side)
            game.unexplained.add(self._state.now)
            return False
        return True

    def _is_exit(self, drag: Drag) -> bool:
        return isinstance(drag.start, str) and bool(self._grid.edges(drag.start))

    def drag(self, at: int, drag: Drag) -> int:
        """Tell a drag, with any that carry it on. Return how many there were."""
        effect, combat = self._game.effects.get(at, ("", None))
        if drag.end == ELIMINATED:
            self._after_a_roll()
            for each in drag.units:
                self._game.tell(ev.Eliminated(each, combat=combat))
            return 1
        legs = [drag] if drag.start == ELIMINATED else self._legs(at, drag)
        self._state.step, stops = legs[-1].step, [each.end for each in legs]
        if not (effect or self._is_ordinary(at, drag, legs[-1])):
            effect = UNJUDGED
        if not isinstance(stops[-1], str) and self._is_exit(legs[-1]) and effect != UNJUDGED:
            stops[-1] = EXITED
        if effect and stops[-1] == EXITED:
            if stops[:-1] and combat:
                self._game.tell(self._moved_event(drag.units, stops[:-1], effect, combat))
            self._game.tell(ev.Moved(drag.units, (EXITED,), "exit", combat=combat))
        elif effect == UNJUDGED or (effect and not combat):
            self._game.tell(ev.Moved(drag.units, (stops[-1],), UNJUDGED))
        elif effect:
            # A title that has no stacks checks each unit's retreat by itself.
            apart = self._game.conventions.pursuit
            for units in zip(drag.units) if apart else [drag.units]:
                self._game.tell(self._moved_event(units, stops, effect, combat))
        else:
            self._move(at, drag, stops, at + len(legs))
        return len(legs)

    def _move(self, at: int, drag: Drag, stops: list[Place], after: int) -> None:
        state, unit, end = self._state, self._state.unit(drag.units[0]), stops[-1]
        if isinstance(end, str) and self._game.conventions.besieger(state, end) == unit.side:
            # It could not have entered otherwise.
            self._game.ruin(end)
            self._game.tell(ev.Moved(drag.units, (end,), UNJUDGED))
            return
        self._begin_movement(at, drag)
        self._game.spare_rolls, self._game.last_moved = [], drag.units
        ways = list(self._ways(drag, stops, after) if unit.hex else self._arrivals(drag, stops))
        legal = (each for each in ways if self._game.rulebook.index.allow(state, each))
        self._game.tell(event := next(legal, ways[0]) if len(ways) > 1 else ways[0])
        self._game.moved.update(drag.units if unit.hex or len(event.path) > 1 else ())

    def _ways(self, drag: Drag, stops: list[Place], after: int) -> Iterator[ev.Moved]:
        """Yield the moves that some drags may stand for, the plainest first."""
        how = "exit" if stops[-1] == EXITED else "move"
        side = self._state.unit(drag.units[0]).side
        # An enemy that is removed straight after a move, with no roll, lay in its way.
        removed = takewhile(
            lambda a: isinstance(a, Drag) and a.end == ELIMINATED, self._game.actions[after:]
        )
        overrun = [
            each.start
            for each in removed
            if isinstance(each, Drag) and self._state.unit(each.units[0]).side != side
            if isinstance(each.start, str)
        ]
        through = [*dict.fromkeys(h for h in overrun if h not in stops), *stops]
        for path in (through, stops) if through != stops else (stops,):
            yield (plain := self._moved_event(drag.units, path, how))
            # The way to the next hex may have been a long one round.
            yield replace(plain, by_ends=tuple(range(len(path) - (how == "exit"))))
            for other in self._game.conventions.moves if how == "move" else ():
                yield self._moved_event(drag.units, path, other)

    def _arrivals(self, drag: Drag, stops: list[Place]) -> Iterator[ev.Moved]:
        """Yield the ways in which a unit may have come from off the map, the likeliest first."""
        state, unit, first = self._state, self._state.unit(drag.units[0]), str(stops[0])
        force, away = self._game.setup.roster[unit.id].force, partial(self._grid.distance, first)
        # Like counters are interchangeable, so the piece may be that of another force.
        alike = replace(unit.counter, id="")
        forces = (
            f
            for c, f, _ in self._game.setup.roster.values()
            if f.turn and replace(c, id="") == alike
        )
        gates: list[Hex] = []
        for area in dict.fromkeys(area for each in forces for area in each.areas):
            if area not in self._gates:
                self._gates[area] = [h for h in self._grid.hexes if state.within(h, [area])]
            gates += nsmallest(_GATES_TRIED, self._gates[area], key=away)
        if first in gates or not gates or _FLIES.search(unit.counter.type) or not force.turn:
            gates = [first]
        for gate in sorted(dict.fromkeys(gates), key=away):
            path = [gate, *stops[gate == first :]]
            leaps = (
                at
                for at, (here, there) in enumerate(pairwise(path), 1)
                if isinstance(there, str) and self._grid.distance(str(here), there) > 1
            )
            yield ev.Moved(drag.units, tuple(path), "enter", tuple(leaps))
