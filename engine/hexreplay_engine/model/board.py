"""The board, and the fold that builds it from events. No rule is ever consulted here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from dataclasses import replace as copy_with

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import ELIMINATED, OffMap, Piece, PieceId, Place, Point

_OFF_THE_BOARD = {ev.CombatDeclared, ev.SupportGiven, ev.Rolled, ev.CombatResolved, ev.Acted}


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
        stack = self.stacks.get(place)
        return list(map(self.pieces.__getitem__, stack)) if stack else []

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
        # Comparing types is several times quicker than a match statement's class patterns.
        if type(event) is ev.Moved:
            for piece in event.pieces:
                self._put(self.pieces[piece], event.path[-1])
        elif type(event) is ev.Placed:
            self._put(Piece(event.counter, event.place, states=event.states), event.place)
        elif type(event) is ev.Stacked:
            self._restack(event)
        elif type(event) is ev.TraitsChanged:
            self.pieces[event.piece] = self.pieces[event.piece].restated(event.states)
        elif type(event) not in _OFF_THE_BOARD:
            self._apply_rarer(event)

    def _apply_rarer(self, event: ev.Event) -> None:
        match event:
            case ev.Eliminated():
                self._put(self.pieces[event.piece], ELIMINATED)
            case ev.PhaseBegan():
                self.turn, self.side, self.phase = event.turn, event.side, event.phase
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
        name, stacks = piece.id, self.stacks
        before = self.pieces.get(name)
        if before and type(before.place) is not OffMap:
            if len(stack := stacks[before.place]) > 1:
                stacks[before.place] = tuple([other for other in stack if other != name])
            else:
                del stacks[before.place]
        self.pieces[name] = piece if piece.place is place else replace(piece, place=place)
        if type(place) is OffMap:
            return
        beneath = stacks.get(place, ())
        stacks[place] = (*beneath, name)
        if type(place) is Point:
            stack_id = self.stack_ids.pop(name, "")
            # It joins the top stack, unless that cannot be seen or a later event says otherwise.
            for other in beneath[::-1]:
                if self.pieces[other].concealment != "invisible":
                    stack_id = self.stack_ids[other]
                    break
            self.stack_ids[name] = stack_id

    def _restack(self, event: ev.Stacked) -> None:
        """The stack also comes last, and so lies over those that it overlaps."""
        order, stacks = event.pieces, self.stacks
        if order and stacks.get(place := self.pieces[order[0]].place) == order:
            stacks[place] = stacks.pop(place)
        else:
            for place in {self.pieces[piece].place for piece in order} & stacks.keys():
                here = stacks.pop(place)
                named = [piece for piece in order if piece in here]
                stacks[place] = (*[piece for piece in here if piece not in named], *named)
        for piece in order:
            if piece in self.stack_ids:
                self.stack_ids[piece] = event.stack
        if event.deck:
            self.decks[self.pieces[order[0]].place] = event.deck
