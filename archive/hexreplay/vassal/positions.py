"""Fingerprints of positions, by which logs are matched to each other.

A piece counts by what it is, where it is and how it is turned up. Its id, and the way in which its
traits are written, change with VASSAL's version and with Refresh Counters, and so do not count.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hexreplay.vassal import traits as tr
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId, Place, Point, with_states

_CLOCK_DIGITS = 12
"""An id at least this long is the moment at which VASSAL made it, and so is unique."""
_CHANGES = (ev.TraitsChanged, ev.Moved, ev.Concealed, ev.Restated)
_Look = tuple[tuple[str, ...], tuple[str, ...], Place, str]
"""A piece's traits, their states, its place and its concealment: all that its key is made of."""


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


def positions_of(steps: Sequence[ev.Step]) -> Positions:
    """Fingerprint a log's positions. The order of a stack is no part of one."""
    looks: dict[PieceId, _Look] = {}
    current: dict[PieceId, int] = {}
    maps: dict[str, int] = {}
    names, stacks = set[str](), set[str]()
    keys, total = [], 0
    start, at_start = frozenset[int](), set[str]()
    for number, step in enumerate(steps):
        for event in step:
            if type(event) is ev.Stacked:
                stacks.add(event.stack)
            elif type(event) is ev.Placed:
                name = event.counter.id
                names.update((name, persistent_id(name, event.states)))
                look = looks[name] = (event.counter.traits, event.states, event.place, "")
                total += (key := _key(*look)) - current.get(name, 0)
                current[name] = key
            elif type(event) is ev.MapLaid:
                maps[event.map] = digest(repr((event.map, event.panels))) if event.panels else 0
            elif type(event) is ev.Eliminated:
                total -= current.pop(event.piece, 0)
            elif isinstance(event, _CHANGES):
                for name in ev.pieces_in(event):
                    look = looks[name] = _changed(looks[name], event)
                    if name in current:
                        total += (key := _key(*look)) - current[name]
                        current[name] = key
        keys.append(total + sum(maps.values()))
        if not number:
            start, at_start = _counted(current.values()), names | stacks
    inherited, made = _unique(at_start), _unique((names | stacks) - at_start)
    return Positions(keys, start, _counted(current.values()), frozenset(names), inherited, made)


def _unique(ids: set[str]) -> frozenset[str]:
    return frozenset([each for each in ids if len(each) >= _CLOCK_DIGITS])


def _changed(look: _Look, event: ev.Event) -> _Look:
    traits, states, place, concealment = look
    if type(event) is ev.TraitsChanged:
        states = with_states(states, event.states)
    elif type(event) is ev.Moved:
        place = event.path[-1]
    elif type(event) is ev.Concealed:
        concealment = event.concealment
    elif type(event) is ev.Restated:
        traits, states = event.counter.traits if event.counter else traits, event.states
    return traits, states, place, concealment
