"""Fingerprints of positions, by which logs are matched to each other.

A piece counts by what it is, where it is and how it is turned up. Its id, and the way in which its
traits are written, change with VASSAL's version and with Refresh Counters, and so do not count.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.vassal import traits as tr
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId, Place, Point

_CLOCK_DIGITS = 12
"""An id at least this long is the moment at which VASSAL made it, and so is unique."""


def digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def piece_kind(traits: tuple[str, ...]) -> str:
    """Return a piece's basic name or picture, which tells it from pieces of other kinds."""
    basic = tr.read_traits(traits)[-1][1]
    assert isinstance(basic, tr.Basic)
    return basic.name or basic.image


@lru_cache(maxsize=2 * limits.PIECES.most)
def piece_state(traits: tuple[str, ...], states: tuple[str, ...]) -> str:
    """Return a piece's kind, and those of its states that last and are not the usual first ones."""
    words = []
    for at, trait in tr.read_traits(traits):
        match trait:
            case tr.Layer() if not trait.follows:
                level = tr.int_or(states[at].partition(";")[0], -1)
                words += [f"{trait.name} {level}"] * (level > 0)
            case tr.Dynamic() if states[at] not in ("", "0", "false"):
                words.append(f"{trait.name}={states[at]}")
            case tr.Label() if states[at].strip() and not {"$", "{"} & set(states[at]):
                words.append(states[at].strip())
            case tr.Rotator() if angle := tr.float_or(states[at], 0):
                words.append(f"turned {angle}")
    return "\t".join((piece_kind(traits), *sorted(words)))


@lru_cache(maxsize=4 * limits.PIECES.most)
def _key(traits: tuple[str, ...], states: tuple[str, ...], place: Place, concealment: str) -> int:
    where = f"{place.map};{place.x};{place.y}" if isinstance(place, Point) else ""
    return digest(f"{piece_state(traits, states)}\n{where}\n{concealment}")


def piece_key(piece: Piece) -> int:
    """Return a hash of what a piece is, where it is and how it is turned up."""
    return _key(piece.counter.traits, piece.states, piece.place, piece.concealment)


def persistent_id(piece: PieceId, states: tuple[str, ...]) -> str:
    """Return the id that a piece was made with, which VASSAL 3.7 keeps through Refresh Counters."""
    kept = states and "UniqueID" in states[-1] and tr.basic_state(states[-1])[1].get("UniqueID")
    return kept or piece


class Positions(NamedTuple):
    """The fingerprints of the positions that a log goes through."""

    keys: list[int]
    """Of the whole position after each step."""
    start: frozenset[int]
    """Each piece's key. Those that have the same are told apart by adding 1, 2 and so on."""
    end: frozenset[int]
    pieces: frozenset[str]
    """Their ids, and those that they were made with."""
    inherited: frozenset[str]
    """The unique ids of the pieces and stacks that it begins with."""
    made: frozenset[str]
    """Those that it makes itself. A log that begins with one of them is of the same game."""


def _counted(keys: Iterable[int]) -> frozenset[int]:
    counts = Counter(keys)
    more = [key + at for key, count in counts.items() if count > 1 for at in range(1, count)]
    return frozenset([*counts, *more])


class _PieceTable(dict[PieceId, Piece]):
    """Makes a piece only when it first changes, which most of a log's never do."""

    def __init__(self) -> None:
        self.placed: dict[PieceId, ev.Placed] = {}

    def __missing__(self, name: PieceId) -> Piece:
        event = self.placed[name]
        return Piece(event.counter, event.place, states=event.states)


def positions_of(steps: Sequence[ev.Step]) -> Positions:
    """Fingerprint a log's positions. The order of a stack is no part of one."""
    pieces = _PieceTable()
    current: dict[PieceId, int] = {}
    maps: dict[str, int] = {}
    names: set[str] = set()
    keys, total, stacks = [], 0, set[str]()
    start, inherited = _counted(()), frozenset[str]()
    for number, step in enumerate(steps):
        for event in step:
            if type(event) is ev.Stacked:
                stacks.add(event.stack)
            elif type(event) is ev.Placed:
                name = event.counter.id
                names.update((name, persistent_id(name, event.states)))
                pieces.pop(name, None)
                pieces.placed[name] = event
                key = _key(event.counter.traits, event.states, event.place, "")
                total += key - current.get(name, 0)
                current[name] = key
            elif type(event) is ev.MapLaid:
                maps[event.map] = digest(repr((event.map, event.panels))) if event.panels else 0
            elif type(event) is ev.Eliminated:
                total -= current.pop(event.piece, 0)
            elif type(event) is not ev.Said:
                for piece in _changed(event, pieces):
                    if (name := piece.counter.id) in current:
                        pieces[name], key = piece, piece_key(piece)
                        total += key - current[name]
                        current[name] = key
        keys.append(total + sum(maps.values()))
        if not number:
            start, inherited = _counted(current.values()), _unique(names | stacks)
    made = _unique(names | stacks) - inherited
    return Positions(keys, start, _counted(current.values()), frozenset(names), inherited, made)


def _unique(ids: set[str]) -> frozenset[str]:
    return frozenset([each for each in ids if len(each) >= _CLOCK_DIGITS])


def _changed(event: ev.Event, pieces: dict[PieceId, Piece]) -> list[Piece]:
    match event:
        case ev.Moved():
            return [replace(pieces[name], place=event.path[-1]) for name in event.pieces]
        case ev.TraitsChanged():
            return [pieces[event.piece].restated(event.states)]
        case ev.Concealed():
            return [replace(pieces[event.piece], concealment=event.concealment)]
        case ev.Restated():
            piece = pieces[event.piece]
            return [replace(piece, counter=event.counter or piece.counter, states=event.states)]
    return []
