"""Names, hexes, sides and turns of a VASSAL game: projected from what it stores, never stored."""

from collections.abc import Sequence

from hexreplay.importers.vassal.fitting import FittedGrids
from hexreplay.importers.vassal.grids import Location
from hexreplay.importers.vassal.module import Module
from hexreplay.importers.vassal.settings import Settings
from hexreplay.importers.vassal.traits import Face, face
from hexreplay.importers.vassal.turns import read_turn
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Counter, Piece, PieceId, Place, Point, Status

TURN_TRACKER = "TurnTracker0"


def face_of(piece: Piece) -> Face:
    return face(piece.counter.traits, piece.states)


class VassalLabels(Labels):
    def __init__(
        self,
        steps: Sequence[ev.Step],
        module: Module | None,
        settings: Settings,
        units: dict[PieceId, Counter],
    ) -> None:
        self.grids = FittedGrids(steps, settings.hexes)
        self._module = module
        self._dead_piles = frozenset(settings.dead_piles)
        self._units = units
        self._located: dict[object, Location] = {}

    def locate(self, place: Place, board: Board) -> Location:
        if not isinstance(place, Point):
            return Location()
        sheet = (place.map, board.maps.get(place.map))
        if (place, sheet) not in self._located:
            found = self._module.locate(*sheet, place.x, place.y) if self._module else Location()
            # The hexes that a user names correct the module's own numbering too.
            wanted = not found.name or self.grids.named_on(sheet)
            if wanted and (label := self.grids.label(sheet, place.x, place.y)):
                found = found._replace(name=label, hex=label)
            self._located[place, sheet] = found
        return self._located[place, sheet]

    def name(self, piece: Piece) -> str:
        unit = self._units.get(piece.id)
        return unit.name if unit else face_of(piece).name

    def side(self, piece: Piece) -> str:
        unit = self._units.get(piece.id)
        return unit.side if unit else ""

    def status(self, piece: Piece, board: Board) -> Status:
        place, piles = piece.place, self._dead_piles
        dead = (
            piles
            and isinstance(place, Point)
            and piles & {place.map, self.locate(place, board).zone}
        )
        return "eliminated" if dead else piece.status

    def hex(self, place: Place, board: Board) -> Hex | None:
        return self.locate(place, board).hex

    def place(self, place: Place, board: Board) -> str:
        if isinstance(place, Point) and place.map in self._dead_piles:
            return place.map
        return self.locate(place, board).name or super().place(place, board)

    def turn(self, board: Board) -> tuple[int, str]:
        state = board.tracks.get(("", TURN_TRACKER))
        return (0, "") if state is None else self._turn(str(state))

    def _turn(self, state: str) -> tuple[int, str]:
        trackers = self._module.turn_trackers if self._module else []
        return read_turn(state, trackers[0] if trackers else None)

    def track(self, event: ev.TrackSet) -> str:
        if event.track != TURN_TRACKER:
            # A dice button keeps its last result in a property, which says nothing new.
            return "" if event.track.endswith("_result") else super().track(event)
        turn, phase = self._turn(str(event.value))
        return ": ".join(filter(None, (f"Turn {turn}" if turn else "", phase)))

    def change(self, before: Piece, after: Piece) -> str:
        old, new = face_of(before), face_of(after)
        if old.name != new.name:
            return f"becomes {new.name}"
        if [each.image for each in old.layers] != [each.image for each in new.layers]:
            return "changes its face"
        return "turns" if old.layers != new.layers else ""
