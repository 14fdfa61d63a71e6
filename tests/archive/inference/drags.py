"""Plays a typed game out as people would in VASSAL: with drags, flips, markers and dice, no chat.

The log holds only what a player does on the table. Phases, attacks, support, results and points
are in it nowhere, and the pieces' ids tell nothing.
"""

from typing import NamedTuple

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import ELIMINATED
from tests.archive.vassal import writer as w
from tests.support import LIBRARY

TRAY, DEAD_PILE = "Tray;50;50", "Eliminated Units;50;50"
# What the rulebooks call them. Mukden has none, and players borrow one for a blown bridge.
MARKERS = {"DES": "DES", "air strike": "Air Strike", "demolish": "Blown Bridge"}
OBJECTIVE_REGIONS = ("strongpoint", "star", "entry")


class Habits(NamedTuple):
    """How a pair of players goes about it."""

    two_players: bool = True
    """Each rolls and drags in their own player-turn, the enemy's retreats too."""
    owner_drags: bool = False
    """Or else each drags their own units, as in live play."""
    turn_marker: bool = True
    stop_on_objectives: bool = True
    """A unit that crosses a named place, a town or the Canal's bank is dropped there on its way."""


CAREFUL = Habits()
LIVE = Habits(owner_drags=True, stop_on_objectives=False)
HASTY = Habits(two_players=False, turn_marker=False, stop_on_objectives=False)


def pixel(grid, where):
    """The middle of a hex, or of a hexside."""
    centres = [grid.centre(label) for label in where.split("/")]
    return tuple(round(60 + 40 * sum(axis) / len(centres)) for axis in zip(*centres, strict=True))


class Table:
    """Writes the log. With no ``names``, the counters have nothing printed on them."""

    def __init__(self, game, habits=CAREFUL, names=True, markers=MARKERS):
        self.setup, self.habits, self.names = LIBRARY.setup(game.header), habits, names
        self.board, self.steps, self.pieces, self.defenders = Board(), [], {}, {}
        self._sides, self._made, self._turn = self.setup.title.sides, 0, 1
        self._marker_names, self._markers, self._declared = markers, {}, {}
        self._objectives = self._objective_hexes() if habits.stop_on_objectives else set()
        seats = self._sides if habits.two_players else self._sides[:1]
        self.start = [f"PLAYER\tpassword of {s}\t{s[:3]} player\t{s}" for s in seats]
        if habits.turn_marker:
            self.start.append(w.add("turn", "Game Turn", at="Turn Track;50;50"))
        for number, step in enumerate(game.steps):
            for event in step:
                made = list(self._actions(event))
                self.steps += made if number else []
                self.start += [] if number else [each for action in made for each in action]
                self._note_combat(event)
                self.board.apply(event)
        self.log = w.log_file(self.start, self.steps)

    def _objective_hexes(self):
        game_map = self.setup.map
        named = [each.where for each in game_map.landmarks.values()]
        named += (
            text for name, text in game_map.regions.items() if name.endswith(OBJECTIVE_REGIONS)
        )
        kinds = {"town", "city", "crossing"}
        named += (where for where, found in game_map.features.items() if found & kinds)
        return set(" ".join(named).replace("/", " ").split())

    def _note_combat(self, event):
        """Keep, for the step of each attack's roll, the pieces that defended."""
        if isinstance(event, ev.CombatDeclared) and event.defenders:
            self._declared[event.combat] = {self.pieces[unit] for unit in event.defenders}
        elif isinstance(event, ev.Rolled) and not event.purpose and event.combat in self._declared:
            self.defenders[len(self.steps)] = self._declared.pop(event.combat)

    @property
    def _player(self):
        return (self.habits.two_players and self.board.side) or self._sides[0]

    def _at(self, place):
        if isinstance(place, str):
            return "Main;{};{}".format(*pixel(self.setup.map.grid, place))
        return DEAD_PILE if place == ELIMINATED else TRAY

    def _drag(self, pieces, at, side=""):
        player = (self.habits.owner_drags and side) or self._player
        return [w.move(each, at).replace(w.PASSWORD, f"password of {player}") for each in pieces]

    def _new(self, name, at, level=1):
        self._made += 1
        piece = str(1_000_000 + self._made * 7919 % 10_007)
        return piece, [w.add(piece, name, at=at, level=level)]

    def _put(self, key, name, where):
        piece, commands = self._new(name, self._at(where))
        self._markers.setdefault(key, []).append(piece)
        return commands

    def _take_off(self, key):
        return [[f"-/{piece}"] for piece in self._markers.pop(key, [])]

    def _counter(self, counter, place, face=0):
        """A unit of four steps has a second counter for its last two."""
        factors = (counter.factors, *counter.reduced)[face // 2 * 2]
        words = (counter.side, counter.designation or counter.type, factors)
        name = " ".join(words) if self.names else str(self._made)
        self.pieces[counter.id], commands = self._new(
            name + " Remnant" * (face > 1), self._at(place), 1 + face % 2
        )
        return commands

    def _turn_over(self, unit, face):
        old, new = (w.state(level=1 + each % 2) for each in (face + 1, face))
        return [w.change(self.pieces[unit], new, old)]

    def _moves(self, event):
        *way, end = event.path
        carried = [m for unit in event.pieces for m in self._markers.get(unit, ())]
        pieces = [*(self.pieces[unit] for unit in event.pieces), *carried]
        stops = [label for label in way if label in self._objectives]
        # A unit is dragged to the edge before it is taken off the map.
        edge = [label for label in way[-1:] if not isinstance(end, str) and label not in stops]
        for place in (*stops, *edge, end):
            yield self._drag(pieces, self._at(place), self.board.pieces[event.pieces[0]].side)

    def _actions(self, event):
        """Yield the commands of each step that an event takes."""
        unit = self.board.pieces.get(next(iter(ev.pieces_in(event)), None))
        match event:
            case ev.Placed() if unit:
                yield self._drag([self.pieces[unit.id]], self._at(event.place))
            case ev.Placed():
                yield self._counter(event.counter, event.place)
            case ev.Moved():
                yield from self._moves(event)
            case ev.Eliminated():
                yield self._drag([self.pieces[unit.id]], DEAD_PILE)
                yield from self._take_off(unit.id)
            case ev.Flipped() if event.face // 2 != unit.face // 2:
                yield [f"-/{self.pieces[unit.id]}"]
                yield self._counter(unit.counter, unit.place, event.face)
            case ev.Flipped():
                yield self._turn_over(unit.id, event.face)
            case ev.Marked(marker="guerrilla") | ev.Acted(action="build"):
                yield self._turn_over(unit.id, 1)
            case ev.Marked(marker="entrucked", on=True):
                yield self._put(unit.id, "Truck", unit.hex)
            case ev.Marked(marker="entrucked"):
                yield from self._take_off(unit.id)
            case ev.GroundMarked(on=True) if name := self._marker_names.get(event.marker):
                yield self._put((event.where, event.marker), name, event.where)
            case ev.GroundMarked():
                yield from self._take_off((event.where, event.marker))
            case ev.Acted(action="bridge"):
                yield self._put(event.where, f"{unit.counter.type} Bridge", event.where[0])
            case ev.Acted(action="demolish" | "dismantle"):
                yield from self._take_off(event.where)
            case ev.Acted(action="detonate"):
                yield self._put(event.where, event.detail, event.where[0])
            case ev.Acted(action="strike") if event.where:
                yield self._drag([self.pieces[u] for u in event.pieces], self._at(event.where[0]))
            case ev.CombatDeclared(attackers=()) if event.defenders:
                self._target = self.board.pieces[event.defenders[0]].hex
            case ev.SupportGiven(kind="air") if self.setup.title.id == "sinai":
                for _ in range(event.points):
                    yield self._put("attack", MARKERS["air strike"], self._target)
            case ev.CombatResolved():
                yield from self._take_off("attack")
            case ev.Rolled():
                dice = ",".join(map(str, event.dice or [event.total]))
                yield [f"CHAT*** {len(event.dice) or 1}d6 = {dice} *** <{self._player[:3]} player>"]
            case ev.PhaseBegan() if self.habits.turn_marker and event.turn > self._turn:
                self._turn = event.turn
                yield self._drag(["turn"], f"Turn Track;{50 * event.turn};50")
