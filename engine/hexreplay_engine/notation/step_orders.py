"""Turns a stored step back into its orders, naming units by id, to be read on another board."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.model.pieces import Counter, OffMap, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.notation import orders as o
from hexreplay_engine.problems import UnreadableError

_READ_FROM_THE_BOARD = ("combat", "pieces", "piece", "attackers", "defenders", "ground", "face")
_ROUTE = ("path", "by_ends")


def stated_events(step: ev.Step) -> list[ev.Event]:
    """The stated events of a step, with their sources."""
    return [event for event in step if not event.derived and not isinstance(event, ev.Said)]


def keep_stated_fields(new: ev.Event, old: ev.Event) -> ev.Event:
    """Give an event that was read again all that the board has no say in, such as who rolled."""
    if type(new) is not type(old) or isinstance(new, ev.Placed):
        return replace(new, source=old.source)
    fields = (name for name in (*_READ_FROM_THE_BOARD, *_ROUTE) if hasattr(new, name))
    return replace(old, **{name: getattr(new, name) for name in fields})


class OrderRebuilder:
    """Turns a step's events back into orders.

    ``was`` is the board that the step was played on, and ``now`` the one it is to be read on.
    """

    def __init__(self, was: Board, now: Board, grid: Grid, ids: Mapping[PieceId, PieceId]) -> None:
        self._was = was
        self._now = now
        self._grid = grid
        self._ids = ids
        self.rerouted = False

    def orders(self, events: Sequence[ev.Event]) -> list[o.Order]:
        """One order, unless a stack that moved together no longer stands together."""
        match first := events[0]:
            case ev.Moved(path=(OffMap(box=box),)) if box:
                return [o.TitleAction(first.how, units=self._names(first.pieces), box=box)]
            case ev.Acted() if first.pieces or len(events) > 1:
                units, rolls = self._names(first.pieces), self._parts(events).rolls
                outcome = "".join(e.detail for e in events[1:] if isinstance(e, ev.Acted))
                return [
                    o.TitleAction(first.action, first.detail, units, first.where, rolls, outcome)
                ]
            case ev.Moved():
                return list(self._moves(first, self._parts(events).rolls))
            case ev.CombatDeclared():
                targets = (*self._names(first.defenders), *map(o.UnitName, first.ground))
                sides = (self._names(first.attackers), targets)
                return [o.Attack(first.kind, *sides, self._parts(events, first.table))]
            case ev.Rolled() | ev.SupportGiven() | ev.CombatResolved():
                parts = self._parts(events)
                return [parts.rolls[0] if parts == o.AttackParts(rolls=parts.rolls[:1]) else parts]
            case ev.Eliminated() | ev.Flipped() | ev.Marked():
                changed = [unit for event in events for unit in ev.pieces_in(event)]
                on = not isinstance(first, ev.Marked) or first.on
                return [o.UnitChange(self._verb(first), self._names(changed), on)]
            case ev.Placed(counter=counter):
                kind = counter.type if counter.type_provenance is Provenance.SUPPLIED else ""
                told = (counter.side, counter.factors, kind, counter.designation)
                return [o.Placement(*told, first.place, counter.values)]
        return [first]

    def _id(self, unit: PieceId) -> PieceId:
        if (name := self._ids.get(unit, unit)) not in self._now.pieces:
            raise UnreadableError(f"{self._counter(unit).name} is no longer in the game.")
        return name

    def _counter(self, unit: PieceId) -> Counter:
        return self._was.pieces[unit].counter

    def _names(self, units: Sequence[PieceId]) -> tuple[o.UnitName, ...]:
        return tuple(o.UnitName(words=(self._id(unit),)) for unit in units)

    def _verb(self, event: ev.Eliminated | ev.Flipped | ev.Marked) -> str:
        if isinstance(event, ev.Flipped):
            return "reduce" if event.face > self._was.pieces[event.piece].face else "restore"
        return event.marker if isinstance(event, ev.Marked) else "eliminate"

    def _parts(self, events: Sequence[ev.Event], table: str = "") -> o.AttackParts:
        return o.AttackParts(
            tuple(
                o.Support(each.kind, self._names(each.pieces), each.points)
                for each in events
                if isinstance(each, ev.SupportGiven)
            ),
            tuple(
                o.RollOrder(each.dice or (each.total,), each.purpose)
                for each in events
                if isinstance(each, ev.Rolled)
            ),
            table,
            next((each.result for each in events if isinstance(each, ev.CombatResolved)), ""),
        )

    def _moves(self, event: ev.Moved, rolls: tuple[o.RollOrder, ...]) -> list[o.Move]:
        by_start: dict[Hex, list[PieceId]] = {}
        for unit in event.pieces:
            by_start.setdefault(self._now.pieces[self._id(unit)].hex, []).append(unit)
        return [
            o.Move(event.how, self._names(units), *self._route(event, start), rolls)
            for start, units in by_start.items()
        ]

    def _route(self, event: ev.Moved, start: Hex) -> tuple[tuple[Hex, ...], tuple[int, ...]]:
        """A unit that starts elsewhere joins its old path, by a route that is left open."""
        path = tuple(place for place in event.path if isinstance(place, str))
        old_start = self._was.pieces[event.pieces[0]].hex
        if not (path and start and old_start) or start == old_start:
            return path, event.by_ends
        if start in path[:-1]:
            done = path.index(start) + 1
            return path[done:], tuple(at - done for at in event.by_ends if at >= done)
        if 0 in event.by_ends or path[0] in self._grid.neighbours[start]:
            return path, event.by_ends
        self.rerouted = True
        return path, (0, *event.by_ends)
