"""How a log's position differs from the one that the game has reached, piece by piece."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.vassal import traits as tr
from hexreplay.vassal.game_log import ADJUST
from hexreplay.vassal.positions import persistent_id, piece_key, piece_kind, piece_state
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import ELIMINATED, Counter, Piece, PieceId, Point

_MOST_COMPARED = 40_000


def _in_play(board: Board) -> dict[PieceId, Piece]:
    return {name: each for name, each in board.pieces.items() if each.place != ELIMINATED}


def match_piece_ids(old: Board, new: Board) -> dict[PieceId, PieceId]:
    """Return the game's own id for each piece that a log has under another.

    Refresh Counters gives every piece a new id. A piece that was only replaced by a like one
    between two logs, while the others kept their ids, is another piece.
    """
    known = {
        each.counter.value("id"): name for name, each in old.pieces.items() if each.counter.values
    }
    found = {name: known[name] for name in new.pieces if name in known} if known else {}
    arrived = {n: p for n, p in new.pieces.items() if n not in old.pieces and n not in found}
    if not arrived:
        return found
    taken = {*found.values(), *new.pieces}
    gone = {name: each for name, each in _in_play(old).items() if name not in taken}
    likenesses: list[Callable[[Piece], Hashable]] = [lambda p: persistent_id(p.id, p.states)]
    if 2 * len(arrived) > len(new.pieces) and 2 * len(gone) > len(_in_play(old)):
        likenesses += [
            lambda p: (_slot(p), piece_key(p)),
            piece_key,
            lambda p: (_slot(p) or piece_kind(p.counter.traits), p.place),
            lambda p: (_slot(p), piece_kind(p.counter.traits)),
            lambda p: _slot(p) or id(p),
            lambda p: piece_kind(p.counter.traits),
        ]
    for likeness in likenesses:
        groups: dict[Hashable, tuple[list[Piece], list[Piece]]] = defaultdict(lambda: ([], []))
        for side, pieces in enumerate((arrived, gone)):
            for piece in pieces.values():
                groups[likeness(piece)][side].append(piece)
        for now, was in (pair for group in groups.values() for pair in _pairs(*group)):
            found[now] = was
            del arrived[now], gone[was]
    return found


def _slot(piece: Piece) -> str:
    return tr.basic_state(piece.states[-1])[0]


def _pairs(arrived: list[Piece], gone: list[Piece]) -> Iterator[tuple[PieceId, PieceId]]:
    """Among like pieces, the nearest first."""

    def distance(pair: tuple[Piece, Piece]) -> float:
        here, there = (each.place for each in pair)
        if isinstance(here, Point) and isinstance(there, Point) and here.map == there.map:
            return math.dist((here.x, here.y), (there.x, there.y))
        return math.inf

    few = len(arrived) * len(gone) <= _MOST_COMPARED
    pairs = [(a, b) for a in arrived for b in gone] if few else zip(arrived, gone, strict=False)
    paired: set[PieceId] = set()
    for now, was in sorted(pairs, key=distance):
        if paired.isdisjoint((now.id, was.id)):
            paired |= {now.id, was.id}
            yield now.id, was.id


def rename_pieces(event: ev.Event, ids: Mapping[PieceId, PieceId]) -> ev.Event:
    """Return an event with the game's own piece ids. A counter remembers its log's id."""
    if isinstance(event, ev.Placed) and (name := event.counter.id) in ids:
        return replace(event, counter=replace(event.counter, id=ids[name], values=(("id", name),)))
    if isinstance(event, ev.Moved | ev.Stacked):
        return replace(event, pieces=tuple(ids.get(each, each) for each in event.pieces))
    if isinstance(event, ev.Eliminated | ev.TraitsChanged | ev.Concealed) and event.piece in ids:
        return replace(event, piece=ids[event.piece])
    return event


class BoardDiff(NamedTuple):
    """The changes from one position to another."""

    events: list[ev.Event]
    """What takes the one position to the other."""
    pieces: int
    """How many have really changed."""

    @property
    def matter(self) -> bool:
        """Whether a piece or a board has really changed, and not only how it is written."""
        return bool(self.pieces) or any(isinstance(event, ev.MapLaid) for event in self.events)


def diff_boards(old: Board, new: Board) -> BoardDiff:
    events: list[ev.Event] = [
        ev.MapLaid(name, laid)
        for name, laid in new.maps.items()
        if (old.maps.get(name) or ()) != laid
    ]
    before, after = _in_play(old), _in_play(new)
    events += [ev.Eliminated(name) for name in before if name not in after]
    count = len(before.keys() - after.keys())
    for name, now in after.items():
        if (was := before.get(name)) != now:
            changes = list(_changes(was, now))
            events += changes
            count += not all(map(_is_silent, changes)) or bool(
                was and was.concealment != now.concealment
            )
    moved = {event.path[-1] for event in events if isinstance(event, ev.Moved)}
    moved |= {event.place for event in events if isinstance(event, ev.Placed)}
    for place, stack in new.stacks.items():
        deck = new.decks.get(place, "")
        shuffled = len(stack) > 1 and (place in moved or old.stacks.get(place) != stack)
        if shuffled or deck not in ("", old.decks.get(place)):
            events.append(ev.Stacked(stack, deck=deck))
    for (scope, track), value in new.tracks.items():
        if old.tracks.get((scope, track)) != value:
            events.append(ev.TrackSet(track, value, scope=scope))
    return BoardDiff(events, count)


def _is_silent(event: ev.Event) -> bool:
    return isinstance(event, ev.Restated | ev.Concealed)


def _changes(was: Piece | None, now: Piece) -> Iterator[ev.Event]:
    name = now.id
    if not was:
        yield ev.Placed(now.counter, now.place, now.states)
    else:
        if was.place != now.place:
            yield ev.Moved((name,), (now.place,), ADJUST)
        yield from _restatement(was, now)
    # A log that does not name a player gives him a number, which says less than his name did.
    if (was.concealment if was else "") != now.concealment:
        yield ev.Concealed(name, now.concealment, now.owner)


def _restatement(was: Piece, now: Piece) -> Iterator[ev.Event]:
    alike = tr.same_traits(was.counter.traits, now.counter.traits)
    counter: Counter | None = (
        None if alike and was.counter.values == now.counter.values else now.counter
    )
    if alike and piece_state(was.counter.traits, was.states) != piece_state(
        now.counter.traits, now.states
    ):
        pairs = enumerate(zip(was.states, now.states, strict=True))
        yield ev.TraitsChanged(now.id, tuple((at, new) for at, (old, new) in pairs if old != new))
        yield from [ev.Restated(now.id, now.states, counter)] if counter else []
    elif counter or _shown(was) != _shown(now):
        yield ev.Restated(now.id, now.states, counter)


def _shown(piece: Piece) -> list[str]:
    """The states that change how a piece looks, without fields that only some versions write."""
    return [
        piece.states[at].partition(";")[0] if isinstance(trait, tr.Layer) else piece.states[at]
        for at, trait in tr.read_traits(piece.counter.traits)
        if not isinstance(trait, tr.Mask | tr.Basic)
    ]
