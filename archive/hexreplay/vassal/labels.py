"""Names, hexes, sides and turns of a VASSAL game: projected from what it stores, never stored."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial

from hexreplay.vassal.dice import is_dice_property
from hexreplay.vassal.faces import Face, FaceText, Rotation, own_face, read_face
from hexreplay.vassal.fitted_grids import FittedGrids
from hexreplay.vassal.grid_numbering import parse_move_report
from hexreplay.vassal.grids import Location
from hexreplay.vassal.module import Module
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.turn_tracker import read_turn, turn_properties
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.inference.sides import Role
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Counter, Kind, Piece, PieceId, Place, Point, Status

TURN_TRACKER = "TurnTracker0"
OFF_BOARD = "offboard"
"""VASSAL's name for a place that has none."""
_NO_BOARD = Board()
_UNKNOWN = Role("unit", "", (), "", "")


class VassalLabels(Labels):
    """Names a VASSAL game's pieces, places and turns, from its module and settings."""

    def __init__(
        self,
        steps: Sequence[ev.Step],
        module: Module | None,
        settings: VassalSettings,
        units: dict[PieceId, Counter],
    ) -> None:
        self.grids = FittedGrids(steps, settings.hexes)
        self._module = module
        self._dead_piles = frozenset[str]()
        self._roles: Mapping[PieceId, Role] = {}
        self._units = units
        self._located: dict[object, Location] = {}
        self._maps = module.maps if module else {}
        self._trackers = module.turn_trackers if module else []
        self._faces: dict[object, list[tuple[list[str | None], Face]]] = {}
        """For pieces that depend on outside properties: each face, with the values that gave it."""

    def with_roles(
        self, roles: Mapping[PieceId, Role], dead_piles: Iterable[str]
    ) -> "VassalLabels":
        """Return these labels, knowing also what each piece is and where the dead ones lie."""
        other = copy(self)
        other._roles, other._dead_piles = roles, frozenset(dead_piles)
        return other

    def locate(self, place: Place, board: Board) -> Location:
        """Return a place's name, hex and zone, from the module or else from a fitted grid."""
        if not isinstance(place, Point):
            return Location()
        sheet = (place.map, board.maps.get(place.map))
        if (found := self._located.get((place, sheet))) is None:
            found = self._module.locate(*sheet, place.x, place.y) if self._module else Location()
            # The hexes that a user names correct the module's own numbering too.
            wanted = not found.name or self.grids.named_on(sheet)
            if wanted and (label := self.grids.label(sheet, place.x, place.y)):
                found = found._replace(name=label, hex=label)
            elif not found.name and not self._module:
                found = Location(self.grids.reported(sheet, place))
            self._located[place, sheet] = found
        return found

    def snapped(self, point: Point, board: Board) -> Point:
        panels = board.maps.get(point.map)
        if game_map := self._maps.get(point.map):
            return Point(point.map, *game_map.snapped(panels, point.x, point.y))
        if not self._module and (grid := self.grids.of((point.map, panels))):
            return Point(point.map, *map(round, grid.lattice.nearest_centre(point.x, point.y)))
        return point

    def face(self, piece: Piece, board: Board | None = None) -> Face:
        """Return a piece's face. Without a board, global properties have their first values."""
        game_map = self._maps.get(piece.place.map) if isinstance(piece.place, Point) else None
        own = (piece.counter.traits, piece.states, game_map.layer_property if game_map else "")
        if not (face := own_face(*own)).outside:
            return face
        outside = partial(self._property, piece, board or _NO_BOARD)
        known = self._faces.setdefault(own, [])
        for values, face in known:
            if values == list(map(outside, face.outside)):
                return face
        face = read_face(*own, outside)
        known[:] = [(list(map(outside, face.outside)), face), *known[:20]]
        return face

    def _property(self, piece: Piece, board: Board, name: str) -> str | None:
        """Look up a property that the piece lacks: in its place, zone, map or module."""
        scope, is_scoped, name = name.rpartition("\t")
        scopes = [scope, scope.rpartition(":")[0], ""] if is_scoped else [""]
        if not is_scoped and isinstance(place := piece.place, Point):
            if (value := self._of_the_place(piece, place, board, name)) is not None:
                return value
            scopes = [f"{place.map}:{self.locate(place, board).zone}", place.map, ""]
        first = self._module.properties if self._module else {}
        for each in scopes:
            if (found := board.tracks.get((each, name), first.get((each, name)))) is not None:
                return str(found)
        if (deck := name.removesuffix("_numPieces")) != name:
            here = (at for at in board.stacks if self.locate(at, board).zone == deck)
            return str(sum(len(board.stacks[at]) for at in here))
        for at, tracker in enumerate(self._trackers):
            state = board.tracks.get(("", tracker.get("name", "")))
            state = board.tracks.get(("", f"TurnTracker{at}"), state or "")
            if name in (levels := turn_properties(str(state), tracker)):
                return levels[name]
        return None

    def _of_the_place(self, piece: Piece, place: Point, board: Board, name: str) -> str | None:
        stack, in_deck = board.stacks.get(place, ()), place in board.decks
        match name:
            case "LocationName":
                return self.location(place, board)
            case "CurrentMap":
                return place.map
            case "CurrentBoard":
                game_map = self._maps.get(place.map)
                laid = game_map and game_map.board_at(board.maps.get(place.map), place.x, place.y)
                return laid.element.get("name", "") if laid else ""
            case "CurrentZone":
                return self.locate(place, board).zone
            case "DeckName":
                return self.locate(place, board).name if in_deck else ""
            case "CurrentX" | "CurrentY":
                return str(place.x if name == "CurrentX" else place.y)
            case "StackSize":
                return str(len(stack) or 1)
            case "StackPos" | "DeckPosition" if piece.id in stack:
                counts = in_deck or name == "StackPos"
                return str(len(stack) - stack.index(piece.id) if counts else 0)
        return None

    def name(self, piece: Piece, board: Board | None = None) -> str:
        unit = self._units.get(piece.id)
        return unit.name if unit else self.face(piece, board).name

    def side(self, piece: Piece) -> str:
        return self._roles.get(piece.id, _UNKNOWN).side

    def kind(self, piece: Piece) -> Kind:
        return self._roles.get(piece.id, _UNKNOWN).kind

    def formation(self, piece: Piece) -> tuple[str, ...]:
        return self._roles.get(piece.id, _UNKNOWN).formation

    def loss(self, piece: Piece) -> str:
        return "eliminated" if self.side(piece) else "removed"

    def status(self, piece: Piece, board: Board) -> Status:
        if not (self._dead_piles and isinstance(place := piece.place, Point)):
            return piece.status
        dead = self._dead_piles & {place.map, self.locate(place, board).zone}
        return "eliminated" if dead else piece.status

    def hex(self, place: Place, board: Board) -> Hex | None:
        return self.locate(place, board).hex

    def place(self, place: Place, board: Board) -> str:
        if isinstance(place, Point) and place.map in self._dead_piles:
            return place.map
        return self.locate(place, board).name or super().place(place, board)

    def location(self, place: Place, board: Board) -> str | None:
        if not isinstance(place, Point):
            return None
        if (name := self.locate(place, board).name) or not self._module:
            return name or None
        game_map = self._maps.get(place.map)
        zoned = game_map and game_map.is_in_a_zone(board.maps.get(place.map), place.x, place.y)
        return "" if zoned else OFF_BOARD

    def tracked_turn(self, board: Board) -> tuple[int, str]:
        """Return the turn and phase that the turn tracker shows; turn 0 if there is none."""
        state = board.tracks.get(("", TURN_TRACKER))
        return (0, "") if state is None else read_turn(str(state), next(iter(self._trackers), None))

    def track(self, event: ev.TrackSet) -> str:
        return ""

    def change(self, before: Piece, after: Piece, board: Board) -> str:
        old, new = self.face(before, board), self.face(after, board)
        if old.name != new.name:
            return f"becomes {new.name}"
        if old.images != new.images:
            return "changes its face"
        for kind, words in ((FaceText, "changes its label"), (Rotation, "turns")):
            was, now = ([p for p in each.parts if isinstance(p, kind)] for each in (old, new))
            if was != now:
                return words
        return ""

    def notices(self, step: ev.Step, told: bool) -> list[str]:
        """Return the module's reports, but for those that only repeat a move or a placing.

        Modules keep many properties for their own use, so a change of one is given only where
        nothing else is ``told``.
        """
        placing = [event for event in step if isinstance(event, ev.Moved | ev.Placed)]
        ends = (each.path[-1] if isinstance(each, ev.Moved) else each.place for each in placing)
        maps = set(filter(None, (self._maps.get(e.map) for e in ends if isinstance(e, Point))))

        def repeats(text: str) -> bool:
            usual = bool(parse_move_report(text)) or " created in " in text
            return usual or any(each.fullmatch(text) for one in maps for each in one.move_reports)

        reports = [text for text in super().notices(step, told) if not (placing and repeats(text))]
        changed = (
            f"{event.track}{event.scope and f' ({event.scope})'} is now {event.value or 'empty'}"
            for event in step
            if isinstance(event, ev.TrackSet) and not is_dice_property(event.track)
        )
        return reports if reports or told else list(changed)
