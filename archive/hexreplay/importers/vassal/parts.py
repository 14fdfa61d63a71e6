"""A part of a game: one log, or a stretch of a stored game, beginning with a whole position."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import compress, groupby
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Piece, Place
from hexreplay_engine.problems import counted

ADJUST = "adjust"
# Owners are named differently from log to log, and the others are cleared between turns.
_PASSING_TRAITS = ("obs;", "hide;", "restrict;", "markmoved", "footprint")


@lru_cache(maxsize=limits.PIECES.most)
def _lasting(traits: tuple[str, ...]) -> tuple[bool, ...]:
    return tuple(not trait.startswith(_PASSING_TRAITS) for trait in traits)


def _piece_key(piece: Piece) -> int:
    traits = piece.counter.traits
    states = tuple(compress(piece.states, _lasting(traits)))
    return hash((piece.counter.id, piece.place, piece.concealment, traits, states))


class _Unstacked(Board):
    """The order of a stack is no part of a position, and is most of the cost of keeping one."""

    def _put(self, piece: Piece, place: Place) -> None:
        self.pieces[piece.counter.id] = (
            piece if piece.place is place else replace(piece, place=place)
        )


class Positions(NamedTuple):
    """Hashes, good only within one run of the program."""

    keys: list[int]
    """Of the whole position after each step."""
    start: frozenset[int]
    """Of each piece."""
    end: frozenset[int]
    pieces: frozenset[str]


@dataclass(eq=False)
class Part:
    file: str
    header: Header
    steps: Sequence[ev.Step]
    digest: str = ""
    """Empty for a part that is already stored."""
    saved: datetime | None = None
    """When VASSAL says that it wrote the log."""
    zipped: datetime | None = None
    """The zip entry's time, which is by the writer's own clock."""
    joint: tuple[int, ev.Step] | None = field(default=None, repr=False)
    """For a stored part: the position before it, and the stored step that bridges the gap."""
    secrets: list[str] = field(default_factory=list, repr=False)
    """The log's passwords, held only until the logs that came with it have been scrubbed."""

    @property
    def rank(self) -> tuple[bool, datetime, list[tuple[int, str]]]:
        """Earlier parts first, where positions cannot tell: by date, then by numbered name."""
        pairs = re.findall(r"([0-9]{1,18})|([^0-9]+)", self.file.casefold())
        name = [(int(digits or -1), text) for digits, text in pairs]
        return bool(self.digest), self.saved or self.zipped or datetime.min, name

    @cached_property
    def positions(self) -> Positions:
        board, keys, total = _Unstacked(), [], 0
        current: dict[str, int] = {}
        start: frozenset[int] = frozenset()
        for number, step in enumerate(self.steps):
            changes = [event for event in step if not isinstance(event, ev.Stacked)]
            for event in changes:
                board.apply(event)
            for name in {name for event in changes for name in ev.pieces_in(event)}:
                total ^= current.pop(name, 0)
                if (piece := board.pieces[name]).status != "eliminated":
                    current[name] = _piece_key(piece)
                    total ^= current[name]
            keys.append(total ^ hash(frozenset(board.maps.items())))
            start = start if number else frozenset(current.values())
        return Positions(keys, start, frozenset(current.values()), frozenset(board.pieces))

    @cached_property
    def passes(self) -> frozenset[int]:
        return frozenset(self.positions.keys)

    def reaches(self, other: "Part") -> bool:
        """Whether the other begins at a position that this one is ever in."""
        return other.positions.keys[0] in self.passes

    @cached_property
    def course(self) -> list[int]:
        """The positions that it goes through, without the steps that change nothing."""
        return [key for key, _ in groupby(self.positions.keys)]

    def gap_to(self, other: "Part") -> int:
        """Roughly, how many pieces differ between this part's end and the other's start."""
        return len(self.positions.end ^ other.positions.start)


def deeds(step: ev.Step) -> list[ev.Event]:
    """What a step did, for telling a repeat. Empty for a step that is only talk."""
    talk = (ev.Said, ev.Stacked, ev.Concealed, ev.TraitsChanged)
    done = [ev.unsourced(event) for event in step if not isinstance(event, talk)]
    # Which traits changed, and not to what: an owner's name depends on the log that it is in.
    done += [
        ev.Acted("change", (event.piece,), detail=str([at for at, _ in event.states]))
        for event in step
        if isinstance(event, ev.TraitsChanged)
    ]
    if not done and any(isinstance(event, ev.Stacked) for event in step):
        done.append(ev.Acted("restack"))
    return done


def is_adjustment(step: ev.Step) -> bool:
    return bool(step) and isinstance(step[0], ev.Acted) and step[0].action == ADJUST


def _differences(old: Board, new: Board) -> Iterator[ev.Event]:
    yield from (
        ev.MapLaid(name, laid) for name, laid in new.maps.items() if old.maps.get(name) != laid
    )
    for name, before in old.pieces.items():
        if name not in new.pieces and before.status != "eliminated":
            yield ev.Eliminated(name)
    for name, now in new.pieces.items():
        was = old.pieces.get(name)
        if now.status == "eliminated":
            continue
        if not was or was.status == "eliminated" or was.counter != now.counter:
            yield ev.Placed(now.counter, now.place, now.states)
            was = Piece(now.counter, now.place, states=now.states)
        if was.place != now.place:
            yield ev.Moved((name,), (now.place,), ADJUST)
        pairs = enumerate(zip(was.states, now.states, strict=True))
        if states := tuple((at, after) for at, (state, after) in pairs if state != after):
            yield ev.TraitsChanged(name, states)
        if (was.concealment, was.owner) != (now.concealment, now.owner):
            yield ev.Concealed(name, now.concealment, now.owner)
    for place, stack in new.stacks.items():
        if len(stack) > 1 and old.stacks.get(place) != stack:
            yield ev.Stacked(stack)
    for (side, track), value in new.tracks.items():
        if old.tracks.get((side, track)) != value:
            yield ev.TrackSet(track, value, side)


def adjustment(old: Board, part: Part) -> ev.Step:
    """The one step that takes a board to the position where a part begins."""
    new = Board().after(part.steps[0])
    before, after = (
        {name: _piece_key(p) for name, p in board.pieces.items() if p.status != "eliminated"}
        for board in (old, new)
    )
    changed = {name for name, _ in before.items() ^ after.items()}
    events = (ev.Acted(ADJUST, detail=counted(len(changed), "piece")), *_differences(old, new))
    return tuple(replace(event, source=ev.Source(part.file)) for event in events)


def stored_parts(header: Header, steps: Sequence[ev.Step]) -> list[Part]:
    """A stored line, cut at its gaps, so that a log which turns up late can fill one."""
    keys = Part("", header, steps).positions.keys
    cuts = [0, *(number for number, step in enumerate(steps) if number and is_adjustment(step))]
    board, parts = Board(), []
    for first, stop in zip(cuts, [*cuts[1:], len(steps)], strict=True):
        board = board.after(steps[first])
        start = tuple(_differences(Board(), board)) if first else steps[0]
        file = steps[first][0].source.file if steps[first] else ""
        joint = (keys[first - 1], steps[first]) if first else None
        parts.append(Part(file, header, [start, *steps[first + 1 : stop]], joint=joint))
        board = board.after(event for step in steps[first + 1 : stop] for event in step)
    return parts
