"""What a log and its module show of a game, in terms that belong to no file format."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import ELIMINATED, WAITING, Piece, PieceId, Place

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


class PieceEvidence(NamedTuple):
    """What the module says of one piece."""

    name: str
    palette: tuple[str, ...] = ()
    """The headings under which the module lists it."""
    hints: tuple[str, ...] = ()
    """Texts that may name its side, the surest first."""
    has_moved_flag: bool = False
    side: str = ""
    """Set if it is known to be one of a title's units."""


class Shift(NamedTuple):
    """One piece's change of place."""

    step: int
    event: ev.Event
    piece: PieceId
    start: Place
    end: Place
    maps: Board
    """A board with no pieces, whose maps are laid as they were then."""


@dataclass(frozen=True)
class Evidence:
    """A line's steps, and the means to read them."""

    steps: Sequence[ev.Step]
    played: Sequence[int]
    """The steps that players made and did not undo."""
    adjustments: frozenset[int]
    """The steps that only make up the difference between two logs."""
    pieces: Mapping[PieceId, PieceEvidence]
    sides: tuple[str, ...]
    players: Mapping[str, str]
    """Each seated player's side."""
    regions: Sequence[str]
    """The name of each map, zone and deck."""
    locate: Callable[[Place, Board], tuple[str, str | None, str]]
    """A place's own name, its hex and its zone."""
    spacing: Callable[[Place, Board], float]
    """The pixels from a place's hex to the next, or 0 if it is in no hex."""
    tracker: Callable[[Board], tuple[int, str]]
    """The turn and phase that the module's turn tracker shows; turn 0 if it has none."""
    face: Callable[[Piece], tuple[str, tuple[str, ...]]]
    """The name and the pictures that a piece shows."""
    figures: Callable[[Piece], Mapping[str, int]]
    """A piece's numeric properties and labels, by their names."""

    def flips(self, before: Piece, after: Piece) -> bool:
        """Return whether a piece shows another face than it did."""
        return self.face(before)[1] != self.face(after)[1]

    @cached_property
    def shifts(self) -> list[Shift]:
        """Each placing, move and removal of a piece, without the cost of whole boards."""
        found, places, boards = [], dict[PieceId, Place](), Board()
        for number, step in enumerate(self.steps):
            for event in step:
                if isinstance(event, ev.MapLaid):
                    boards = boards.after([event])
                elif isinstance(event, ev.Moved | ev.Placed | ev.Eliminated):
                    end = getattr(event, "place", ELIMINATED)
                    end = event.path[-1] if isinstance(event, ev.Moved) else end
                    for piece in ev.pieces_in(event):
                        found.append(
                            Shift(number, event, piece, places.get(piece, WAITING), end, boards)
                        )
                        places[piece] = end
        return found

    @cached_property
    def drags(self) -> list[Shift]:
        """The moves that players made and did not undo."""
        played = set(self.played)
        return [s for s in self.shifts if isinstance(s.event, ev.Moved) and s.step in played]


def typed_line(event: ev.Event) -> ev.Said | None:
    """Return an event if it is something that a player typed."""
    return event if isinstance(event, ev.Said) and not event.report else None


@lru_cache(maxsize=20_000)
def words_in(text: str) -> tuple[str, ...]:
    """Return a text's words in lower case, ``GermanInf_2`` being two."""
    return tuple(word.casefold() for word in _WORD.findall(text))


def shows_factors(text: str, factors: str) -> bool:
    """Return whether a text has some factors, with any separators, and in no longer run of them."""
    pattern = r"[-_/ ]".join(re.findall(r"\d+", factors))
    return bool(re.search(rf"(?<!\d)(?<!\d[-/]){pattern}(?![-/]?\d)", text))


def _alike(word: str, other: str) -> bool:
    """Whether two words differ only in their endings, as “Allies” and “Allied” do."""
    shared, lengths = sum(takewhile(bool, map(eq, word, other))), (len(word), len(other))
    return word == other or (shared >= max(4, min(lengths) - 1) and max(lengths) - shared <= 3)


@lru_cache(maxsize=20_000)
def side_named(text: str, sides: tuple[str, ...]) -> str:
    """Return the side that a text names; empty if it names none, or several."""
    found = []
    for side in sides:
        others = {word for other in sides if other != side for word in words_in(other)}
        own = [word for word in words_in(side) if word not in others and len(word) > 1]
        whole = re.search(rf"(?<![^\W_]){re.escape(side)}(?![^\W_])", text, re.IGNORECASE)
        if whole or any(_alike(word, other) for word in own for other in words_in(text)):
            found.append(side)
    return found[0] if len(found) == 1 else ""


def first_side_named(texts: Iterable[str], sides: tuple[str, ...]) -> str:
    return next(filter(None, (side_named(text, sides) for text in texts)), "")
