"""Events in plain words."""

from collections.abc import Callable, Mapping

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import (
    Counter,
    Kind,
    OffMap,
    Piece,
    PieceId,
    Place,
    Point,
    Status,
)
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee import vocabulary

_MOVES = {
    "move": "moves",
    "enter": "enters",
    "exit": "leaves the map",
    "retreat": "retreats",
    "displace": "is displaced",
    "advance": "advances",
    "drop": "drops",
    "scatter": "scatters",
    "adjust": "is shifted",
    "overrun": "overruns",
    "airlift": "lifts off",
    "paradrop": "drops",
    "halftrack": "rides in half-tracks",
    "dislodge": "is pushed off the road",
    "relocate": "is relocated",
    "rebuild": "is rebuilt",
}
_COMBATS = {"attack": "Barrage on", "suppress": "Suppression of", "blast": "Nuclear attack on"}


class Labels:
    """What pieces and places are called. A source with a geometry of its own overrides these."""

    phrases: Mapping[str, str] = {}

    def __init__(
        self,
        phrases: Mapping[str, str] | None = None,
        lineage: Callable[[Counter], tuple[str, ...]] | None = None,
    ) -> None:
        self.phrases, self._lineage = phrases or {}, lineage

    def name(self, piece: Piece, board: Board | None = None) -> str:
        """A name may depend on where the piece is, or on the rest of the game."""
        return piece.counter.name

    def side(self, piece: Piece) -> str:
        return piece.side

    def status(self, piece: Piece, board: Board) -> Status:
        return piece.status

    def kind(self, piece: Piece) -> Kind:
        return "unit"

    def formation(self, piece: Piece) -> tuple[str, ...]:
        """Return the formations that a piece belongs to, from the largest."""
        return self._lineage(piece.counter) if self._lineage else ()

    def loss(self, piece: Piece) -> str:
        """Return the word for a piece's leaving the game."""
        return "eliminated"

    def location(self, place: Place, board: Board) -> str | None:
        """A place's name as the source itself has it. None for one that it has no name for."""
        return (place.box or None) if isinstance(place, OffMap) else self.place(place, board)

    def snapped(self, point: Point, board: Board) -> Point:
        """Return where a piece lands when it is dropped at a point."""
        return point

    def track(self, event: ev.TrackSet) -> str:
        return f"{event.side} {event.track} is set to {event.value}".strip()

    def notices(self, step: ev.Step, told: bool) -> list[str]:
        """What a program said at a step. ``told`` is whether the step has words of our own."""
        return [event.text for event in step if isinstance(event, ev.Said) and event.report]

    def hex(self, place: Place, board: Board) -> Hex | None:
        return place if isinstance(place, str) else None

    def place(self, place: Place, board: Board) -> str:
        if isinstance(place, OffMap):
            return place.box or "off the map"
        return place if isinstance(place, str) else f"{place.map} ({place.x}, {place.y})"

    def change(self, before: Piece, after: Piece, board: Board) -> str:
        """How a piece's traits changed, as the rest of a sentence."""
        return "changes"


def describe(event: ev.Event, board: Board, labels: Labels) -> str:
    """The board is the one before the event. Empty for an event that a reader need not hear of."""

    def names(units: tuple[PieceId, ...], located: bool = False) -> str:
        pieces = [board.pieces[unit] for unit in units]
        # A hex is named once, after the last of its units.
        last = {piece.place: piece.id for piece in pieces if located}
        return listed(
            labels.name(piece, board)
            + (f" at {labels.place(piece.place, board)}" if piece.id in last.values() else "")
            for piece in pieces
        )

    match event:
        case ev.Moved(path=(OffMap(box=box),)) if box:
            return f"{names(event.pieces)} {'goes' if len(event.pieces) == 1 else 'go'} to {box}"
        case ev.Moved():
            return f"{names(event.pieces)} {_movement(event, board, labels)}"
        case ev.Placed():
            name = labels.name(Piece(event.counter, event.place, states=event.states), board)
            if isinstance(place := event.place, OffMap):
                return f"{name} is placed in {place.box}" if place.box else f"{name} waits to enter"
            return f"{name} is placed at {labels.place(event.place, board)}"
        case ev.Eliminated():
            return f"{names((event.piece,))} is {labels.loss(board.pieces[event.piece])}"
        case ev.Flipped():
            lost = event.face > board.pieces[event.piece].face
            return f"{names((event.piece,))} {'loses' if lost else 'regains'} a step"
        case ev.Marked():
            return f"{names((event.piece,))} is {'now' if event.on else 'no longer'} {event.marker}"
        case ev.Concealed():
            state = {"masked": "turned face down", "invisible": "hidden", "": "revealed"}
            return f"{names((event.piece,))} is {state[event.concealment]}"
        case ev.TraitsChanged():
            before = board.pieces[event.piece]
            change = labels.change(before, before.restated(event.states), board)
            return change and f"{labels.name(before, board)} {change}"
        case ev.PhaseBegan():
            phase = " ".join(filter(None, (event.side, event.phase)))
            return f"Turn {event.turn}{phase and ': '}{phase}" + (
                event.option and f" ({event.option})"
            )
        case ev.CombatDeclared():
            targets = listed(filter(None, (names(event.defenders, located=True), *event.ground)))
            if not targets:
                by = f" by {names(event.attackers)}" if event.attackers else ""
                return f"Attack{by}{event.odds and ' at '}{event.odds}"
            if not event.attackers:
                return f"{_COMBATS.get(event.kind, f'{event.kind.capitalize()} on')} {targets}"
            verb = "attacks" if len(event.attackers) == 1 else "attack"
            kind = "" if event.kind == "attack" else f"{event.kind.capitalize()}: "
            return f"{kind}{names(event.attackers)} {verb} {targets}"
        case ev.SupportGiven():
            kind = labels.phrases.get(event.kind) or event.kind[0].upper() + event.kind[1:]
            given = names(event.pieces) or (event.points and counted(event.points, "point"))
            return f"{kind}: {given}" if given else kind
        case ev.Rolled():
            dice = " + ".join(map(str, event.dice)) + " = " if event.dice else ""
            purpose = event.purpose and f" ({event.purpose})"
            return f"{f'{event.by} rolls' if event.by else 'Roll:'} {dice}{event.total}{purpose}"
        case ev.CombatResolved():
            return f"Result: {event.result}"
        case ev.TerrainStated():
            return f"{listed(event.where)}: {event.terrain}"
        case ev.GroundMarked():
            return f"{event.marker[:1].upper()}{event.marker[1:]} {event.where}" + (
                "" if event.on else ": ended"
            )
        case ev.MapLaid():
            return f"{event.map} now shows {listed(p.name for p in event.panels) or 'no board'}"
        case ev.TrackSet():
            return labels.track(event)
        case ev.Acted(action="adjust"):
            return f"Position adjusted: the next log differs by {event.detail}"
        case ev.Acted(action="nothing"):
            return ""
        case ev.Acted(action=vocabulary.OUTCOME):
            return f"Result: {labels.phrases.get(event.detail, event.detail)}"
        case ev.Acted():
            return _deed(event, [names((unit,)) for unit in event.pieces], labels)
        case ev.PointsAwarded():
            reason = event.reason and f": {event.reason}"
            return f"{event.side} {event.points:+} victory points{reason}"
        case ev.GameEnded():
            return f"The game ends: {event.result}"
    return ""


def _deed(event: ev.Acted, units: list[str], labels: Labels) -> str:
    phrase = labels.phrases.get(event.action, "")
    where = f" at {listed(event.where)}" if event.where else ""
    detail = f" ({event.detail})" if phrase and event.detail else ""
    if units and phrase.count("{}") == len(units):
        return phrase.format(*units) + detail + where
    if not phrase or "{}" in phrase:
        phrase, detail = f"{event.action.capitalize()} {event.detail}".strip(), ""
    return phrase + detail + (f": {listed(units)}" if units else "") + where


def _movement(event: ev.Moved, board: Board, labels: Labels) -> str:
    verb = labels.phrases.get(event.how) or _MOVES.get(event.how, f"moves ({event.how})")
    if len(event.pieces) > 1:
        first, space, rest = verb.partition(" ")
        verb = ("are" if first == "is" else first.removesuffix("s")) + space + rest
    places = (board.pieces[event.pieces[0]].place, *event.path)
    stops = [labels.place(place, board) for place in places if not isinstance(place, OffMap)]
    if not stops or (isinstance(places[-1], OffMap) and event.how != "exit"):
        return f"{verb} off the map"
    if event.how == "exit":
        return f"{verb} from {stops[-1]}"
    if stops[0] == stops[-1]:
        return f"{verb} {'at' if isinstance(places[0], OffMap) else 'within'} {stops[0]}"
    return f"{verb} {stops[0]} → {stops[-1]}"
