"""Plays on from any step of a stored game, with typed orders or with steps of another line."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.header import write_header
from hexreplay_engine.notation.lines import Comment, OrderLine, split
from hexreplay_engine.notation.log_text import section_of
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.notation.numbered_log import NumberedLog
from hexreplay_engine.notation.step_builder import DerivedLoss, DerivedTooSoonError, StepBuilder
from hexreplay_engine.notation.step_orders import OrderRebuilder, keep_stated_fields, stated_events
from hexreplay_engine.notation.writer import write_log
from hexreplay_engine.problems import Problem, UnreadableError
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of


class TypedOrder(NamedTuple):
    """A new order, with its source."""

    order: o.Order | ev.Said
    source: ev.Source


class ReplayedStep(NamedTuple):
    """A step of the old line. One that is ``replaced`` gives only its comments."""

    step: ev.Step
    replaced: bool = False


RevisionEntry: TypeAlias = TypedOrder | ReplayedStep


@dataclass
class Revision:
    """The steps of a line that has been played on, and what became of each entry."""

    steps: list[ev.Step] = field(default_factory=list)
    landed: dict[int, int] = field(default_factory=dict)
    """For each entry that was read, by its index, the last step that it became."""
    failed: dict[int, str] = field(default_factory=dict)
    """For each entry that could not be read, why."""
    rerouted: list[int] = field(default_factory=list)
    """Steps whose unit no longer starts next to its path."""
    ids: dict[PieceId, PieceId] = field(default_factory=dict)
    """The new ids of placed units, which are numbered in order of placing. Empty if gone."""


def parse_orders(
    lines: Iterable[OrderLine | Comment], file: str, setup: GameSetup, steps: Sequence[ev.Step]
) -> tuple[list[TypedOrder], list[Problem]]:
    """Read lines as orders, untidy ones too, but none as prose. The steps name the game's units."""
    classifier = LineClassifier(
        setup, NumberedLog((section_of("", file),)), prose=False, continues=True
    )
    placed = (event for step in steps for event in step if isinstance(event, ev.Placed))
    classifier.lexicon.learn(*(event.counter.designation for event in placed))
    entries, problems = [], []
    for line in lines:
        source, comment = ev.Source(file, line.number), line.text
        try:
            if isinstance(line, OrderLine):
                orders, comment = classifier.read(line.text)
                entries += [TypedOrder(order, source) for _, order in orders]
            elif not line.closed:
                raise UnreadableError("This comment never ends. Close it with }.")
            entries += [TypedOrder(ev.Said(comment), source)] if comment else []
        except UnreadableError as error:
            problems.append(Problem(file, line.number, str(error)))
        if len(problems) >= MOST_PROBLEMS:
            break
    return entries, problems


def orders_by_step(header: Header, steps: Sequence[ev.Step], setup: GameSetup) -> list[str]:
    """Each step's order in the notation. The set-up has a line for each of its orders."""
    lines = split(write_log(header, steps, setup.title))
    headers = len(list(write_header(header, setup.title)))
    orders = [line.text for line in lines if isinstance(line, OrderLine)][headers:]
    set_up = len(orders) - (len(steps) - 1)
    return ["\n".join(orders[:set_up]), *orders[set_up:]]


def same_orders(one: ev.Step, other: ev.Step) -> bool:
    """Whether two steps state the same things."""
    return one is other or event_counts([tuple(stated_events(one))]) == event_counts(
        [tuple(stated_events(other))]
    )


def event_counts(steps: Iterable[ev.Step]) -> Tally[ev.Event]:
    """What happened, whoever says so and whatever number its combat has."""
    return Tally(
        replace(event, source=ev.NOWHERE, derived=None, combat=None)
        for event in chain.from_iterable(steps)
        if not isinstance(event, ev.Said)
    )


def first_difference(one: Sequence[ev.Step], other: Sequence[ev.Step]) -> int:
    """Return the first index at which two sequences differ, or else the shorter's length."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_late(event: ev.Event) -> bool:
    """Losses, and what they bring, are derived only once the next order is known."""
    return bool(event.derived) and isinstance(event, ev.Eliminated | ev.Marked | ev.Placed)


def _combats_backwards(steps: Sequence[ev.Step]) -> list[int | None]:
    return [e.combat for step in steps for e in step if isinstance(e, ev.CombatDeclared)][::-1]


def play_on(
    setup: GameSetup,
    header: Header,
    kept: Sequence[ev.Step],
    entries: Sequence[RevisionEntry],
    old: Sequence[ev.Step] | None = None,
    ids: Mapping[PieceId, PieceId] | None = None,
) -> Revision:
    """The kept steps and then the entries. With none kept, the game begins with its scenario.

    ``old`` is what came before the entries that are ``ReplayedStep``, if that is not ``kept``, and
    ``ids`` gives the units that are numbered differently there.
    The last kept step changes only if the new orders call for other losses than it has.
    """
    before = Board().after(chain.from_iterable(kept if old is None else old))
    combats = dict(zip(_combats_backwards(old or ()), _combats_backwards(kept), strict=False))

    def attempt(reopen: bool) -> Revision:
        spared: dict[DerivedLoss, int] = {}
        while True:
            builder = StepBuilder(rulebook_of(setup.title), setup, header, spared)
            reader = _Reader(builder, before, dict(combats), Revision(ids=dict(ids or {})))
            try:
                return reader.read(kept, entries, reopen)
            except DerivedTooSoonError as error:
                spared[error.loss] = reader.clock

    afresh = attempt(reopen=len(kept) > 1)
    if afresh.steps[: len(kept)] == list(kept) or len(kept) <= 1:
        return afresh
    plain = attempt(reopen=False)
    same = plain.failed == afresh.failed and event_counts(plain.steps) == event_counts(afresh.steps)
    return plain if same else afresh


class _Reader:
    def __init__(
        self,
        builder: StepBuilder,
        old_board: Board,
        combats: dict[int | None, int | None],
        revised: Revision,
    ) -> None:
        self.clock = 0
        """Stands in for the line's number, by which the builder tells earlier orders from later."""
        self._builder = builder
        self._was = old_board
        self._revised = revised
        self._placed: list[ev.Placed] = []
        """Placings that were typed, and may stand for those of a replaced step."""
        self._combats = combats
        """The new number of each old combat, where it may differ."""
        self._declared: list[int | None] = []

    def read(
        self, kept: Sequence[ev.Step], entries: Sequence[RevisionEntry], reopen: bool
    ) -> Revision:
        builder, revised = self._builder, self._revised
        if not kept:
            builder.set_up(ev.NOWHERE)
        for step in kept[:-1] if reopen else kept:
            builder.adopt(step)
        if reopen:
            last = kept[-1]
            builder.record([e for e in last if not _is_late(e) and not isinstance(e, ev.Said)])
            builder.steps[-1] += [event for event in last if isinstance(event, ev.Said)]
        for index, entry in enumerate(entries):
            self.clock = index + 1
            try:
                if isinstance(entry, TypedOrder):
                    self._typed(entry)
                else:
                    self._again(entry)
                revised.landed[index] = len(builder.steps) - 1
            except UnreadableError as error:
                revised.failed[index] = str(error)
        revised.steps = builder.finish()
        if reopen and self._unchanged(revised.steps[len(kept) - 1], kept[-1]):
            revised.steps[len(kept) - 1] = kept[-1]
        return revised

    @staticmethod
    def _unchanged(new: ev.Step, old: ev.Step) -> bool:
        return len(new) == len(old) and event_counts([new]) == event_counts([old])

    def _interpret(self, order: o.Order) -> list[ev.Event]:
        return self._builder.interpret(order, ev.Source(line=self.clock))

    def _typed(self, entry: TypedOrder) -> None:
        if isinstance(entry.order, ev.Said):
            self._builder.steps[-1].append(replace(entry.order, source=entry.source))
            return
        events = [replace(event, source=entry.source) for event in self._interpret(entry.order)]
        self._builder.record(events)
        self._note(events)

    def _note(self, events: Sequence[ev.Event]) -> None:
        self._placed += [event for event in events if isinstance(event, ev.Placed)]
        self._declared += [e.combat for e in events if isinstance(e, ev.CombatDeclared)]

    def _again(self, entry: ReplayedStep) -> None:
        events, was = stated_events(entry.step), self._was
        self._was = was.after(entry.step)
        try:
            if entry.replaced:
                self._stand_for(events)
            else:
                for group in self._one_by_one(events):
                    self._restate(group, was)
        finally:
            said = self._builder.steps[-1]
            said += [e for e in entry.step if isinstance(e, ev.Said) and e not in said]

    @staticmethod
    def _one_by_one(events: list[ev.Event]) -> Iterator[list[ev.Event]]:
        """The set-up is the one step that holds many orders."""
        if events and isinstance(events[0], ev.Placed | ev.TerrainStated):
            yield from ([event] for event in events)
        elif events:
            yield events

    def _restate(self, old: list[ev.Event], was: Board) -> None:
        builder, revised, first = self._builder, self._revised, old[0]
        state = builder.state
        if isinstance(first, ev.CombatDeclared):
            self._combats[first.combat] = None
        rebuilder = OrderRebuilder(was, state.board, state.setup.map.grid, revised.ids)
        for order in rebuilder.orders(old):
            new = self._interpret(order)
            loose = isinstance(order, o.AttackParts | o.RollOrder) and first.combat is not None
            if loose and new[0].combat != self._combats.get(first.combat, first.combat):
                raise UnreadableError(
                    "The attack that this belongs to is no longer waiting for it."
                )
            pairs = zip(new, old if len(old) == len(new) else [first] * len(new), strict=True)
            builder.record([keep_stated_fields(*pair) for pair in pairs])
            if isinstance(first, ev.CombatDeclared):
                self._combats[first.combat] = new[0].combat
            elif isinstance(first, ev.Placed) and isinstance(new[0], ev.Placed):
                revised.ids[first.counter.id] = new[0].counter.id
        if rebuilder.rerouted:
            revised.rerouted.append(len(builder.steps) - 1)

    def _stand_for(self, replaced: Sequence[ev.Event]) -> None:
        """Match the attack and the units of a replaced step with those that were typed for it."""
        for event in replaced:
            if isinstance(event, ev.CombatDeclared):
                self._combats[event.combat] = next(iter(self._declared), None)
        old = [event for event in replaced if isinstance(event, ev.Placed)]
        new, ids = self._placed, self._revised.ids
        for likeness in (
            lambda e: (e.counter.side, e.counter.factors, e.counter.designation, e.place),
            lambda e: (e.counter.side, e.place),
            lambda e: (e.counter.side, e.counter.factors),
        ):
            for event in list(old):
                if twin := next((e for e in new if likeness(e) == likeness(event)), None):
                    ids[event.counter.id] = twin.counter.id
                    old.remove(event)
                    new.remove(twin)
        roster = self._builder.state.setup.roster
        ids |= {event.counter.id: "" for event in old if event.counter.id not in roster}
