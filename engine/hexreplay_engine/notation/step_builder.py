"""Writes orders down as steps, completing what the rules force and the log leaves out."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from msgspec.structs import replace

from hexreplay_engine import limits
from hexreplay_engine.analysis.review import Reviewer
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import WAITING, Piece, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation import unit_lookup
from hexreplay_engine.notation.interpreter import Interpreter
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.titledata.titles import GameSetup

DerivedLoss: TypeAlias = tuple[PieceId, int | None]
"""A unit, and the combat that costs it a step or its life."""


class DerivedTooSoonError(Exception):
    """The log has more to say of a loss that was derived. What the log states wins."""

    def __init__(self, loss: DerivedLoss) -> None:
        self.loss = loss


def _loss(event: ev.Event) -> DerivedLoss | None:
    return (event.piece, event.combat) if isinstance(event, (ev.Eliminated, ev.Flipped)) else None


class StepBuilder:
    """Builds steps from orders, adding the results and losses that the rules force.

    They are derived as late as possible: the next line may yet state them.
    """

    def __init__(
        self,
        rulebook: Rulebook,
        setup: GameSetup,
        header: Header,
        spared: Mapping[DerivedLoss, int] | None = None,
        reviewer: Reviewer | None = None,
    ) -> None:
        """With a reviewer, the game is refereed and scored as its steps are built."""
        self.state = reviewer.state if reviewer else rulebook.new_state(setup)
        self._reviewer = reviewer
        self._play = reviewer.play if reviewer else self.state.apply
        self.steps: list[list[ev.Event]] = []
        origin: ev.RollOrigin = "machine" if header.machine else "typed"
        self._interpreter = Interpreter(self.state, rulebook.vocabulary, origin)
        self._losses = ("eliminate", "reduce", *rulebook.vocabulary.markers)
        self._aftermath = rulebook.vocabulary.aftermath
        self._main_phase = rulebook.vocabulary.main_phase
        self._spared = spared or {}
        """Losses that are not to be derived until the log has passed the given line."""
        self._taken_for_lost: list[tuple[Piece, int | None]] = []
        self._taken_for_reduced: set[DerivedLoss] = set()
        self._unresolved: list[ev.Event] = []
        """The last step, if it left a combat's result to be read from the table."""
        self._line = 0
        self._complete = False
        """The last step came from the archive, with all that was derived for it then."""

    def set_up(self, source: ev.Source) -> None:
        """Begin a new game with the scenario's units."""
        self.steps.append([])
        provenance = self.state.scenario.provenance
        for counter, _, start in self.state.setup.roster.values():
            self._add(ev.Placed(counter, start or WAITING, source=source, derived=provenance))

    def adopt(self, step: ev.Step) -> None:
        """Take a stored step as it is, whatever the rules would derive for it today."""
        self._open()
        kept = [event for event in step if not self._is_spared(event)]
        for event in kept:
            self._add(event)
        self._complete = len(kept) == len(step)

    def interpret(self, order: o.Order, source: ev.Source, row: int = 0) -> list[ev.Event]:
        """The events that an order states, once what must come before it has been derived.

        ``row`` is its place in a log of several sections, where lines do not count on.
        """
        self._line = row or source.line or 0
        if type(order) is o.Move:
            aftermath, continued = order.how in self._aftermath, None
        else:
            aftermath = type(order) is o.UnitChange and order.verb in self._losses
            continued = self._interpreter.continued(order)
        if self._unresolved and not (
            continued and any(each.combat == continued.number for each in self._unresolved)
        ):
            self._resolve()
        if not (aftermath or (continued and continued.decided)):
            self.settle()
        try:
            events = self._interpreter.events(order)
        except unit_lookup.NoSuchUnitError as error:
            escapes = aftermath or (isinstance(order, o.Move) and order.how == "exit")
            for unit, number in reversed(self._taken_for_lost) if escapes else ():
                if unit_lookup.fits(unit, error.name, self.state.setup):
                    raise DerivedTooSoonError((unit.id, number)) from error
            raise
        for event in events if aftermath and self._taken_for_reduced else ():
            if (loss := _loss(event)) and loss in self._taken_for_reduced:
                raise DerivedTooSoonError(loss)
        first = events[0]
        if type(first) is ev.Moved and first.combat and (combat := self.state.combat_of(first)):
            # The defender's fate comes first, and an advance comes after the loser's.
            side = self.state.unit(first.pieces[0]).side
            if first.how == "advance" or side == combat.side:
                before = len(self.steps[-1])
                self.settle(self.state.enemy(side))
                # A hex named as a whole may have held a unit that has just been lost.
                if len(self.steps[-1]) > before:
                    events = self._interpreter.events(order)
        return [replace(event, source=source) for event in events]

    def in_set_up(self, events: list[ev.Event]) -> bool:
        return len(self.steps) == 1 and isinstance(events[0], ev.Placed | ev.TerrainStated)

    def record(self, events: list[ev.Event]) -> None:
        """Add an order's events as a step, with what follows from them at once."""
        if not self.in_set_up(events):
            self._open()
            first = events[0]
            if not self.state.board.turn and (
                isinstance(first, ev.CombatDeclared)
                or (isinstance(first, ev.Moved) and first.how != "send")
            ):
                self._begin_play(first.source)
        for event in events:
            self._add(event)
        self._complete = False
        self._unresolved = []
        rolled = type(events[-1]) in (ev.Rolled, ev.SupportGiven)
        if rolled and (combat := self.state.combat_of(events[-1])) and combat.decided:
            self._unresolved = events
        else:
            self._derive(self.state.follows(events))

    def comment(self, text: str, source: ev.Source, author: str = "") -> None:
        self.steps[-1].append(ev.Said(text, author, source=source))

    def read_result(self) -> None:
        """Derive the last attack's result, if the log has left it out, but none of its losses."""
        self._resolve()

    def settle(self, side: str | None = None) -> None:
        """Derive the results and losses that are still unstated, for one side or both."""
        if self._unresolved:
            self._resolve()
        if not self._complete:
            self._derive(self.state.forced(side))

    def finish(self) -> list[ev.Step]:
        self._line += 1
        self.settle()
        if self._reviewer:
            self._reviewer.end_step()
        return [tuple(step) for step in self.steps]

    def _resolve(self) -> None:
        step, self._unresolved = self._unresolved, []
        if step:
            self._derive(self.state.follows(step))

    def _open(self) -> None:
        limits.STEPS.check(len(self.steps))
        if self._reviewer and self.steps:
            self._reviewer.end_step()
        self.state.step = len(self.steps)
        self.steps.append([])

    def _begin_play(self, source: ev.Source) -> None:
        """Orders with no heading above them belong to the first player's first phase."""
        side, phase = next(each for each in self.state.sequence if each[1] == self._main_phase)
        self._add(ev.PhaseBegan(1, side, phase, source=source, derived=Provenance.PRINTED))

    def _derive(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            if not self._is_spared(event):
                self._add(replace(event, source=self.steps[-1][0].source))
                self._derive(self.state.follows([event]))

    def _is_spared(self, event: ev.Event) -> bool:
        loss = event.derived and _loss(event)
        return self._line <= self._spared.get(loss, -1) if loss else False

    def _add(self, event: ev.Event) -> None:
        if type(event) is ev.PhaseBegan:
            if self._taken_for_lost and self.state.phases_up_to(event):
                self._taken_for_lost.clear()
        elif type(event) is ev.Placed:
            self._interpreter.names.add(event.counter.id)
        elif event.derived and isinstance(event, ev.Eliminated):
            self._taken_for_lost.append((self.state.unit(event.piece), event.combat))
        elif event.derived and isinstance(event, ev.Flipped) and event.combat:
            self._taken_for_reduced.add((event.piece, event.combat))
        self.steps[-1].append(event)
        self._play(event)
