"""The board, and the fold that builds it from events. No rule is ever consulted here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from dataclasses import replace as copy_with

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import ELIMINATED, OffMap, Piece, PieceId, Place, Point


@dataclass
class Board:
    """The position at one moment: pieces, markers, tracks and the phase.

    Every value in these dictionaries is immutable, so a shallow copy is a whole copy.
    """

    pieces: dict[PieceId, Piece] = field(default_factory=dict)
    stacks: dict[Place, tuple[PieceId, ...]] = field(default_factory=dict)
    """The pieces at each occupied place on a map, bottom first."""
    decks: dict[Place, ev.Deck] = field(default_factory=dict)
    """Whether the pieces at a place are a deck that is ``face-up`` or ``face-down``."""
    stack_ids: dict[PieceId, str] = field(default_factory=dict, compare=False)
    """The source's id for the stack of each piece at a pixel, where several stacks may stand.

    The pieces are in the order in which they were last put down.
    """
    ground_markers: frozenset[tuple[Hex | Hexside, str]] = frozenset()
    maps: dict[str, tuple[ev.Panel, ...]] = field(default_factory=dict)
    tracks: dict[tuple[str, str], int | str] = field(default_factory=dict)
    """Keyed by side or scope, and track."""
    turn: int = 0
    side: str = ""
    phase: str = ""
    result: str = ""

    def copy(self) -> "Board":
        return copy_with(
            self,
            pieces=self.pieces.copy(),
            stacks=self.stacks.copy(),
            decks=self.decks.copy(),
            stack_ids=self.stack_ids.copy(),
            maps=self.maps.copy(),
            tracks=self.tracks.copy(),
        )

    def at(self, place: Place) -> list[Piece]:
        return [self.pieces[piece] for piece in self.stacks.get(place, ())]

    def on_map(self) -> list[Piece]:
        pieces = self.pieces
        return [pieces[piece] for stack in self.stacks.values() for piece in stack]

    def after(self, events: Iterable[ev.Event]) -> "Board":
        """The fold: a new board, this one being left as it was."""
        board = self.copy()
        for event in events:
            board.apply(event)
        return board

    def apply(self, event: ev.Event) -> None:
        """One event of the fold, in place, for callers who own this board."""
        match event:
            case ev.Moved():
                for piece in event.pieces:
                    self._put(self.pieces[piece], event.path[-1])
            case ev.Placed():
                self._put(Piece(event.counter, event.place, states=event.states), event.place)
            case ev.Eliminated():
                self._put(self.pieces[event.piece], ELIMINATED)
            case ev.Stacked():
                self._restack(event.pieces)
                for piece in event.pieces:
                    if piece in self.stack_ids:
                        self.stack_ids[piece] = event.stack
                if event.deck:
                    self.decks[self.pieces[event.pieces[0]].place] = event.deck
            case ev.PhaseBegan():
                self.turn, self.side, self.phase = event.turn, event.side, event.phase
            case ev.TraitsChanged():
                self.pieces[event.piece] = self.pieces[event.piece].restated(event.states)
            case ev.Restated():
                counter = event.counter or self.pieces[event.piece].counter
                self._change(event.piece, counter=counter, states=event.states)
            case ev.Flipped():
                self._change(event.piece, face=event.face)
            case ev.Marked():
                others = set(self.pieces[event.piece].markers) - {event.marker}
                markers = others | {event.marker} if event.on else others
                self._change(event.piece, markers=tuple(sorted(markers)))
            case ev.Concealed():
                self._change(event.piece, concealment=event.concealment, owner=event.owner)
            case ev.GroundMarked():
                mark = {(event.where, event.marker)}
                marks = self.ground_markers
                self.ground_markers = marks | mark if event.on else marks - mark
            case ev.MapLaid():
                self.maps[event.map] = event.panels
            case ev.TrackSet():
                self.tracks[event.side or event.scope, event.track] = event.value
            case ev.GameEnded():
                self.result = event.result

    def _change(self, piece: PieceId, **changes: object) -> None:
        self.pieces[piece] = replace(self.pieces[piece], **changes)

    def _put(self, piece: Piece, place: Place) -> None:
        name = piece.counter.id
        before = self.pieces.get(name)
        if before and not isinstance(before.place, OffMap):
            if len(stack := self.stacks[before.place]) > 1:
                self.stacks[before.place] = tuple([other for other in stack if other != name])
            else:
                del self.stacks[before.place]
        self.pieces[name] = piece if piece.place is place else replace(piece, place=place)
        if isinstance(place, Point):
            stack_id = self.stack_ids.pop(name, "")
            # It joins the top stack, unless that cannot be seen or a later event says otherwise.
            for other in reversed(self.stacks.get(place, ())):
                if self.pieces[other].concealment != "invisible":
                    stack_id = self.stack_ids[other]
                    break
            self.stack_ids[name] = stack_id
        if not isinstance(place, OffMap):
            self.stacks[place] = (*self.stacks.get(place, ()), name)

    def _restack(self, order: tuple[PieceId, ...]) -> None:
        """The stack also comes last, and so lies over those that it overlaps."""
        if len(order) == 1 and self.stacks.get(place := self.pieces[order[0]].place) == order:
            self.stacks[place] = self.stacks.pop(place)
            return
        for place in {self.pieces[piece].place for piece in order} & self.stacks.keys():
            here = self.stacks.pop(place)
            named = tuple(piece for piece in order if piece in here)
            self.stacks[place] = tuple(piece for piece in here if piece not in named) + named
