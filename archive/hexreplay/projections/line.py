"""The interpreted line: one line of play, in the same terms whatever its source."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from hexreplay import resources
from hexreplay.errors import NotFoundError
from hexreplay.projections import redaction
from hexreplay.projections.caching import locked_cached_property
from hexreplay.projections.interpreters import SourceInterpreter, interpreter_for
from hexreplay.projections.name_index import NameIndex
from hexreplay.projections.storage import ProjectionStore
from hexreplay.projections.summaries import GameSummary, summarise
from hexreplay.store.games import EditedGame
from hexreplay.store.records import Details
from hexreplay.vassal.module import Module
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.analysis.occurrences import Occurrences
from hexreplay_engine.analysis.overlays import StateCursor
from hexreplay_engine.analysis.review import Review
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry, history_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, LineId, StepId
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.replay import Replay
from hexreplay_engine.problems import closest, quoted
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

_T = TypeVar("_T")


class Viewpoint(NamedTuple):
    """Whose a redacted line is, and the little that it takes from the whole one."""

    viewer: str
    restricted: bool
    summary: GameSummary
    secrets: redaction.Secrets
    known: redaction.CommonKnowledge


@dataclass(frozen=True, eq=False)
class InterpretedLine(EditedGame):
    """Steps with their sides, turns, units, places, combats and points.

    Each attribute is worked out when it is first read. A variant is made with ``replace``.
    """

    game: Game
    branch: LineId | None = None
    module: Module | None = None
    module_id: str = ""
    settings: VassalSettings = field(default_factory=VassalSettings)
    details: Details = field(default_factory=Details)
    library: Library = field(default_factory=resources.shipped_library)
    store: ProjectionStore | None = None
    """Where its slow projections are kept. None for a line that is not stored as it is."""
    viewpoint: Viewpoint | None = None
    _remembered: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.branch and self.branch not in self.game.lines:
            raise NotFoundError(f"This game has no line {quoted(self.branch)}.")

    @property
    def line(self) -> LineId:
        return self.branch or self.game.main

    @locked_cached_property
    def interpreter(self) -> SourceInterpreter:
        steps, known = self.game.steps(self.line), self.viewpoint and self.viewpoint.known
        about = (self.library, self.module, self.settings)
        return interpreter_for(self.header)(self.header, steps, *about, self.stored, known)

    @locked_cached_property
    def steps(self) -> Sequence[ev.Step]:
        return self.interpreter.steps

    @locked_cached_property
    def last(self) -> int:
        return self.game.lines[self.line].last_step

    @property
    def setup(self) -> GameSetup | None:
        """The title, scenario and map whose rules it is refereed by."""
        return self.interpreter.setup

    @property
    def grid(self) -> Grid | None:
        """The title's grid, if the line's places are its hexes. Such a line can take orders."""
        return self.interpreter.grid

    @property
    def vassal_version(self) -> str | None:
        """The version of VASSAL that its steps can be written back for: empty if its logs do not
        say. None if they cannot be given to VASSAL."""
        return self.interpreter.vassal_version

    @locked_cached_property
    def labels(self) -> Labels:
        return self.interpreter.labels

    @locked_cached_property
    def undo_history(self) -> UndoHistory:
        return self.interpreter.undo_history

    @locked_cached_property
    def review(self) -> Review:
        return self.interpreter.review

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(self.colours)

    @locked_cached_property
    def scorers(self) -> tuple[str, ...]:
        """The sides, and any counter of points that is no side's. Empty if nothing is scored."""
        last = self.review.standings[-1:]
        others = (each.side for standing in last for each in standing.points)
        return tuple(dict.fromkeys((*self.sides, *others) if self.setup else others))

    @property
    def colours(self) -> Mapping[str, str]:
        """Each side's colour."""
        return self.interpreter.colours

    @property
    def words(self) -> Vocabulary | None:
        return rulebook_of(self.setup.title).vocabulary if self.setup else None

    @locked_cached_property
    def summary(self) -> GameSummary:
        if self.viewpoint:
            return self.viewpoint.summary
        return summarise(self.game, self.header, self.library, self.details, self._last_turn())

    def _last_turn(self) -> int:
        if self.line != self.game.main:
            return replace(self, branch=None)._last_turn()
        events = (event for step in reversed(self.steps) for event in reversed(step))
        return next((event.turn for event in events if isinstance(event, ev.PhaseBegan)), 0)

    @locked_cached_property
    def calendar(self) -> list[tuple[int, str]]:
        """At each step, the turn (0 before play) and the phase in words."""
        now, dates = (0, ""), []
        for step in self.steps:
            for event in step:
                if isinstance(event, ev.PhaseBegan):
                    name = self.interpreter.turn_names.get(event.turn)
                    phase = " ".join(filter(None, (event.side, event.phase)))
                    now = (event.turn, " · ".join(filter(None, (name, phase))))
            dates.append(now)
        return dates

    def turn_title(self, turn: int) -> str:
        """Return “Turn 2”, or “Turn 2, June 7” for a turn that has a name."""
        name = self.interpreter.turn_names.get(turn)
        return f"Turn {turn}, {name}" if name else f"Turn {turn}" if turn else "Before play"

    @locked_cached_property
    def phase_starts(self) -> list[int]:
        dates = self.calendar
        return [n for n in range(1, len(dates)) if dates[n] != dates[n - 1]]

    @locked_cached_property
    def turn_starts(self) -> list[int]:
        dates = self.calendar
        return [n for n in self.phase_starts if dates[n][0] != dates[n - 1][0]]

    @locked_cached_property
    def cursor(self) -> StateCursor | None:
        """The rules' state at any step. A redacted line has none."""
        if not self.setup or self.viewpoint:
            return None
        return StateCursor(self.setup, self.review.steps)

    @locked_cached_property
    def names_index(self) -> NameIndex:
        return NameIndex(self.steps, self.labels, self.grid, self.board())

    # Hidden pieces

    @locked_cached_property
    def secrets(self) -> redaction.Secrets:
        return self.viewpoint.secrets if self.viewpoint else self.interpreter.secrets()

    @property
    def viewer(self) -> str:
        """The side or player for whom it was redacted; empty for the whole line."""
        return self.viewpoint.viewer if self.viewpoint else ""

    @property
    def restricted(self) -> bool:
        """Whether its reader may see no more than this."""
        return bool(self.viewpoint and self.viewpoint.restricted)

    @property
    def viewers(self) -> list[str]:
        """Those whose views of the game the reader may choose among."""
        return [] if self.restricted else list(self.secrets.viewers)

    @locked_cached_property
    def hides(self) -> bool:
        """Whether it matters who is looking: the game goes on, and not everyone sees all of it."""
        return not self.viewer and self.secrets.exist and not self.summary.open_to_all

    def seen_by(self, viewer: str) -> "InterpretedLine":
        """Return the line as one side or player could see it. No name gives everything."""
        if not viewer or self.viewer:
            return self
        if viewer not in self.viewers:
            raise NotFoundError(f"Nothing in this game was hidden from {quoted(viewer)}.")
        return self._redacted(viewer, False)

    def restricted_to(self, seat: str = "") -> "InterpretedLine":
        """Return all that a seat may see. With no seat, that is nothing which anyone hides."""
        return self._redacted(seat if seat in self.viewers else redaction.SPECTATOR, True)

    def for_export(self) -> "InterpretedLine":
        """Return what a file may hold: a spectator's view, until the game is open to all."""
        return self.restricted_to() if self.hides else self

    def _redacted(self, viewer: str, restricted: bool) -> "InterpretedLine":
        """Return a line that is interpreted from the redacted steps alone, so tells no more."""

        def redact() -> InterpretedLine:
            steps = redaction.redacted_steps(self.interpreter.stated, self.secrets, viewer)
            review = redaction.redacted_review(self.interpreter.rules_review, steps)
            known = redaction.CommonKnowledge(self.setup, self.undo_history, review)
            viewpoint = Viewpoint(viewer, restricted, self.summary, self.secrets, known)
            game = redaction.redacted_game(self.game, self.line, steps)
            return replace(self, game=game, branch=self.line, store=None, viewpoint=viewpoint)

        return self.remembered(("redacted", viewer, restricted), redact)

    # Projections

    def remembered(self, key: object, compute: Callable[[], _T]) -> _T:
        """Return something that is computed once, and lasts as long as this line."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        value: _T = self._remembered[key]
        return value

    def stored(self, kind: str, compute: Callable[[], _T], also: object = ()) -> _T:
        """Return a projection from the read models, computing and storing it if it is stale.

        ``also`` is whatever it depends on besides the line's steps, settings, module and pack.
        """
        if not self.store:
            return compute()
        inputs = (self.header, self.settings, self.module_id, self.library.revision(self.header))
        return self.store.get(self.game, self.line, kind, (inputs, also), compute)

    # Steps and pieces

    @locked_cached_property
    def _replay(self) -> Replay:
        return Replay(self.steps)

    def checked_step(self, step: int | None) -> int:
        """Return a step's number, by default the last, or refuse one that the line lacks."""
        if step is not None and not 0 <= step <= self.last:
            raise NotFoundError(f"There is no step {step}: the steps run from 0 to {self.last}.")
        return self.last if step is None else step

    def board(self, step: int | None = None) -> Board:
        """Return the position after a step, by default the last."""
        return self._replay.board(self.checked_step(step))

    def events(self, first: int, last: int) -> Iterator[tuple[int, ev.Event, Board]]:
        """Yield the events of some steps of play, each with its step and the board before it."""
        board = self.board(max(first - 1, 0))
        for number in range(max(first, 1), last + 1):
            for event in self.steps[number]:
                yield number, event, board
                board.apply(event)

    def comments(self, step: int) -> list[ev.Said]:
        """Return what the players said at a step, without any program's reports."""
        return [each for each in self.steps[step] if isinstance(each, ev.Said) and not each.report]

    def step_id(self, step: int) -> StepId:
        return self.game.step_id(step, self.line)

    def number(self, step_id: str) -> int | None:
        """Return where a permanently named step comes in this line, if it passes through it."""
        found = self.game.locate(step_id)
        if found and found[1] <= self.last and self.step_id(found[1]) == step_id:
            return found[1]
        return None

    def checked_number(self, step_id: str) -> int:
        """Return a permanently named step's number, or refuse one that the line lacks."""
        if (step := self.number(step_id)) is None:
            raise NotFoundError(f"This line of play has no step {quoted(step_id)}.")
        return step

    def full_name(self, piece: Piece) -> str:
        """Return a piece's name after its side's."""
        return f"{self.labels.side(piece)} {self.labels.name(piece)}".strip()

    @locked_cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences(self.steps, self.labels)

    def history(self, unit: PieceId) -> list[UnitHistoryEntry]:
        undone = self.undo_history.undone | self.undo_history.undos
        return list(history_of(self.occurrences, unit, undone))

    def unit(self, name: str) -> Piece:
        """Return a piece by its id, or by any other that its source has had for it."""
        pieces = self.board().pieces
        if name in pieces:
            return pieces[name]
        found = self.interpreter.also_called(name)
        if len(found) == 1:
            return pieces[found.pop()]
        close = min(found, default=None) or closest(name, pieces)
        advice = f" Did you mean {close}?" if close else ""
        raise NotFoundError(f"This game has no unit {quoted(name)}.{advice}")


def projection(compute: Callable[[InterpretedLine], _T]) -> Callable[[InterpretedLine], _T]:
    """Make a function of a line run once for each line."""
    return wraps(compute)(lambda line: line.remembered(compute, lambda: compute(line)))


def stored_projection(compute: Callable[[InterpretedLine], _T]) -> Callable[[InterpretedLine], _T]:
    """Make a function of a line run once, and keep its result in the read models."""
    name = compute.__name__
    return projection(wraps(compute)(lambda line: line.stored(name, lambda: compute(line))))
