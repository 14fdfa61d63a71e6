"""Turns each source's steps into the terms of the interpreted line.

This is the last place that asks where a game came from.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import TYPE_CHECKING, Protocol, TypeVar

import msgspec

from hexreplay.projections import redaction
from hexreplay.projections.caching import locked_cached_property
from hexreplay.vassal.dice import normalize_rolls
from hexreplay.vassal.distances import PixelRuler
from hexreplay.vassal.evidence import evidence_of, has_moved_flag
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.lattice import Lattice
from hexreplay.vassal.module import Module
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.undo_history import UndoHistory, read_undo_history
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.inference.bound.translation import Translation, translate
from hexreplay_engine.inference.evidence import Evidence
from hexreplay_engine.inference.interpretation import Inference, infer
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, Header
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import Counter, Piece, PieceId, Place
from hexreplay_engine.referee.chance import Dice
from hexreplay_engine.referee.conventions import Omission
from hexreplay_engine.titledata.compatibility import fit_to_game
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

if TYPE_CHECKING:
    from hexreplay_engine.notation.reader import ReadResult  # Slow to import.

SIDE_COLOURS = ("#3f72b0", "#b8523a", "#5b8c4a", "#b08a2e", "#7a5aa6", "#3d8f8f")
"""For sides that no title gives a colour."""

_T = TypeVar("_T")


class _Stored(Protocol):
    def __call__(self, kind: str, compute: Callable[[], _T]) -> _T: ...


@dataclass(frozen=True, eq=False)
class SourceInterpreter:
    """Interprets a typed log, which states all that it means."""

    header: Header
    logged: Sequence[ev.Step]
    library: Library
    module: Module | None
    settings: VassalSettings
    stored: _Stored
    known: redaction.CommonKnowledge | None
    """For redacted steps, what is taken from the whole line."""

    @staticmethod
    def module_name(header: Header) -> str | None:
        """Return the name of a game's module: empty if its logs give none, None if it has none."""
        return None

    @staticmethod
    def logged_result(game: Game) -> str:
        """Return the last result that a game's main line states, if any."""
        events = (event for step in reversed(game.steps()) for event in reversed(step))
        return next((event.result for event in events if isinstance(event, ev.GameEnded)), "")

    @property
    def vassal_version(self) -> str | None:
        return None

    @locked_cached_property
    def stated(self) -> Sequence[ev.Step]:
        """The steps with nothing inferred in them."""
        return self.logged

    @locked_cached_property
    def steps(self) -> Sequence[ev.Step]:
        return self.stated

    @locked_cached_property
    def inference(self) -> Inference | None:
        """What had to be inferred, with its evidence."""
        return None

    @locked_cached_property
    def setup(self) -> GameSetup | None:
        if self.known:
            return self.known.setup
        return self._fitted(self.library.setup(self.header)) if self.header.title else None

    def _fitted(self, setup: GameSetup) -> GameSetup:
        return fit_to_game(setup, self.stated)

    @property
    def grid(self) -> Grid | None:
        return self.setup.map.grid if self.setup else None

    @locked_cached_property
    def undo_history(self) -> UndoHistory:
        return UndoHistory()

    @locked_cached_property
    def labels(self) -> Labels:
        if not self.setup:
            return Labels()
        return Labels(rulebook_of(self.setup.title).vocabulary.phrases, self.setup.lineage)

    @locked_cached_property
    def colours(self) -> Mapping[str, str]:
        title = self.setup.title if self.setup else None
        return {side: title.colours[side] for side in title.sides} if title else {}

    @property
    def turn_names(self) -> Mapping[int, str]:
        return self.inference.turn_names if self.inference else {}

    @property
    def omissions(self) -> Sequence[Omission]:
        """What scores in the title, and cannot be read from the source."""
        return ()

    @property
    def player_sides(self) -> Mapping[str, str]:
        return self.inference.players if self.inference else {}

    @property
    def dice(self) -> Mapping[str, Dice | None]:
        """The dice of each button that the module describes."""
        buttons = self.module.buttons if self.module else {}
        return {name: button.dice for name, button in buttons.items()}

    @locked_cached_property
    def rules_review(self) -> Review:
        """What the title's rules make of the line."""
        if self.known:
            return self.known.review
        return self._refereed(self.setup) if self.setup else Review()

    def _refereed(self, setup: GameSetup) -> Review:
        return self._kept(lambda: review(setup, self.stated))

    def _kept(self, compute: Callable[[], Review]) -> Review:
        found = self.stored("review", lambda: replace(compute(), steps=()))
        return replace(found, steps=self.stated)

    def adopt_review(self, reading: "ReadResult") -> None:
        """Keep the review that was made while a log was read, if it is of just this line."""
        made = reading.review
        if made and reading.setup == self.setup and list(made.steps) == list(self.stated):
            object.__setattr__(self, "rules_review", self._kept(lambda: made))

    @locked_cached_property
    def review(self) -> Review:
        return self.rules_review

    def secrets(self) -> redaction.Secrets:
        if not self.setup:
            return redaction.Secrets()
        words = rulebook_of(self.setup.title).vocabulary
        return redaction.secrets_by_rule(self.stated, self.setup.title.sides, words)

    def is_loss(self, piece: PieceId, step: int) -> bool:
        """Return whether a piece's elimination at a step counts among the losses."""
        return True

    def distance(self, here: Place, there: Place, board: Board) -> int | None:
        """Return the hexes between two places; None unless both are on one hex grid."""
        if self.grid and isinstance(here, str) and isinstance(there, str):
            return self.grid.distance(here, there)
        return None

    def strength(self, piece: Piece, board: Board) -> int:
        """Return what a piece adds to its side's forces on the map."""
        weigh = rulebook_of(self.setup.title).strength if self.setup else None
        return 0 if piece.status != "on_map" else weigh(piece) if weigh else 1

    def with_counters(self, board: Board) -> Board:
        """Return a board whose units have the title's own counters, and so their factors."""
        return board

    def is_in_play(self, piece: Piece, board: Board) -> bool:
        """Return whether a piece is a unit on a map that is fought on."""
        return piece.status == "on_map"

    def holds_ground(self, piece: Piece, board: Board) -> bool:
        """Return whether a piece counts toward the front line."""
        return self.is_in_play(piece, board)

    def lattice_at(self, place: Place, board: Board) -> Lattice | None:
        """Return the spacing of a module's hexes at a place."""
        return None

    def also_called(self, name: str) -> set[PieceId]:
        """Return the pieces that the source has known by a name which is not their id."""
        return set()


class VassalInterpreter(SourceInterpreter):
    """Interprets drags, dice and chat, by inference and with the user's corrections."""

    @staticmethod
    def module_name(header: Header) -> str:
        return header.module

    @staticmethod
    def logged_result(game: Game) -> str:
        return ""  # No VASSAL log states its result.

    @property
    def vassal_version(self) -> str | None:
        return self.header.vassal

    @locked_cached_property
    def undo_history(self) -> UndoHistory:
        if self.known:
            return self.known.undo_history
        return self.stored("undo_history", lambda: read_undo_history(self.logged))

    @locked_cached_property
    def stated(self) -> Sequence[ev.Step]:
        buttons = self.module.buttons if self.module else {}
        return normalize_rolls(self.logged, buttons, self.undo_history.undos)

    def _fitted(self, setup: GameSetup) -> GameSetup:
        return setup

    @property
    def grid(self) -> None:
        return None

    @locked_cached_property
    def _units(self) -> dict[PieceId, Counter]:
        """The title's counter for each piece that is bound to one."""
        roster = self.setup.roster if self.setup else {}
        return {p: roster[unit].counter for p, unit in self.settings.units if unit in roster}

    @locked_cached_property
    def _plain_labels(self) -> VassalLabels:
        return VassalLabels(self.stated, self.module, self.settings, self._units)

    @locked_cached_property
    def ruler(self) -> PixelRuler:
        return PixelRuler(self._plain_labels, self.module)

    @locked_cached_property
    def evidence(self) -> Evidence:
        sides = self.setup.title.sides if self.setup else ()
        about = (self._plain_labels, self.ruler, self.module, self.header)
        return evidence_of(self.stated, self.undo_history, *about, sides, self._units)

    @locked_cached_property
    def _general_inference(self) -> Inference:
        chosen = (self.settings.corrections, self.settings.dead_piles)
        return self.stored("inference", lambda: infer(self.evidence, *chosen))

    @locked_cached_property
    def _translation(self) -> Translation:
        setup = self.setup
        assert setup
        about = (self._general_inference, {p: unit.id for p, unit in self._units.items()})
        return self.stored("translation", lambda: translate(setup, self.evidence, *about))

    @locked_cached_property
    def inference(self) -> Inference:
        """A title's rules know its attacks and turns better than any general method."""
        if not self.setup:
            return self._general_inference
        ruled = self._translation
        return replace(self._general_inference, attacks=ruled.attacks, turns=ruled.turns)

    @property
    def omissions(self) -> Sequence[Omission]:
        return self._translation.omissions if self.setup else ()

    @locked_cached_property
    def labels(self) -> VassalLabels:
        found = self._general_inference
        return self._plain_labels.with_roles(found.roles, found.dead_piles)

    @locked_cached_property
    def colours(self) -> Mapping[str, str]:
        given = self.setup.title.colours if self.setup else {}
        pairs = zip(self.inference.sides, cycle(SIDE_COLOURS), strict=False)
        return {side: given.get(side, colour) for side, colour in pairs}

    def _refereed(self, setup: GameSetup) -> Review:
        def compute() -> Review:
            from hexreplay.vassal.binding import review_bound  # Slow to import.

            left_out = () if self.settings.corrections.score_complete else self.omissions
            combats = self.inference.combats(self.stated)
            return review_bound(setup, self._translation, combats, left_out)

        return self.stored("review", compute)

    @locked_cached_property
    def _phases(self) -> Mapping[int, ev.PhaseBegan]:
        ruled = {
            number: event
            for number, step in enumerate(self.rules_review.steps)
            for event in step
            if isinstance(event, ev.PhaseBegan)
        }
        return ruled or self.inference.phases

    @locked_cached_property
    def steps(self) -> Sequence[ev.Step]:
        return self.inference.applied_to(self.stated, self._phases)

    @locked_cached_property
    def review(self) -> Review:
        ruled, combats = self.rules_review, self.inference.combats(self.stated)
        if self.setup:
            return replace(ruled, combats=combats | ruled.combats)
        standings = self.inference.standings(len(self.stated))
        return Review(combats=combats, standings=standings, steps=self.steps)

    def secrets(self) -> redaction.Secrets:
        return redaction.secrets_in_vassal(self.stated, self.header, self.module)

    def is_loss(self, piece: PieceId, step: int) -> bool:
        counted = not self.setup or bool(self.inference.roles[piece].side)
        return counted and self.inference.lost.get(piece) == step

    def distance(self, here: Place, there: Place, board: Board) -> int | None:
        return self.ruler.distance(here, there, board)

    @locked_cached_property
    def _counters(self) -> dict[PieceId, Counter]:
        """The same as ``_units``, with the pieces that take others' places."""
        if not (setup := self.setup):
            return {}
        return {p: setup.roster[unit].counter for p, unit in self._translation.units.items()}

    def with_counters(self, board: Board) -> Board:
        board = board.copy()
        for name in self._counters.keys() & board.pieces.keys():
            counter = msgspec.structs.replace(self._counters[name], id=name)
            board.pieces[name] = msgspec.structs.replace(board.pieces[name], counter=counter)
        return board

    def is_in_play(self, piece: Piece, board: Board) -> bool:
        # VASSAL's trays and charts are maps too.
        placed = self.labels.kind(piece) == "unit" and self.inference.is_in_play(piece.place)
        return placed and self.labels.status(piece, board) == "on_map"

    @locked_cached_property
    def _uses_moved_flags(self) -> bool:
        placed = (e for e in self.stated[0] if isinstance(e, ev.Placed))
        flags = [has_moved_flag(each.counter) for each in placed]
        return 2 * sum(flags) > len(flags)

    def holds_ground(self, piece: Piece, board: Board) -> bool:
        # Where most pieces have a “moved” flag, the rest are aircraft, ships and the like.
        grounded = has_moved_flag(piece.counter) or not self._uses_moved_flags
        return grounded and self.is_in_play(piece, board)

    def lattice_at(self, place: Place, board: Board) -> Lattice | None:
        return self.ruler.lattice_at(place, board)

    def strength(self, piece: Piece, board: Board) -> int:
        if not self.is_in_play(piece, board):
            return 0
        if not self.setup:
            return 1
        unit = self._counters.get(piece.id)
        if not unit or not self.labels.hex(piece.place, board):
            return 0
        return super().strength(msgspec.structs.replace(piece, counter=unit), board)

    def also_called(self, name: str) -> set[PieceId]:
        found: set[PieceId] = set()
        for event in (event for step in self.stated for event in step):
            if isinstance(event, ev.Stacked) and event.stack == name:
                found.update(event.pieces)
            elif isinstance(event, ev.Restated) and event.counter:
                found.update([event.piece] if event.counter.value("id") == name else [])
        return found


def interpreter_for(header: Header) -> type[SourceInterpreter]:
    return SourceInterpreter if header.vassal is None else VassalInterpreter
