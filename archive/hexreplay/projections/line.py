"""One line of one game, with everything that is projected from it."""

from collections.abc import Sequence

from hexreplay import resources
from hexreplay.errors import NotFoundError
from hexreplay.projections import redaction
from hexreplay.projections.name_index import NameIndex
from hexreplay.projections.once import once
from hexreplay.projections.summaries import GameSummary, summarise
from hexreplay.store.details import Details
from hexreplay.vassal.binding import review_bound
from hexreplay.vassal.dice import with_rolls
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.module import Module
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.undo_history import UndoHistory, read_undo_history
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.analysis.overlays import StateCursor
from hexreplay_engine.analysis.review import Review, review
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry, history_of
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, LineId
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.replay import Replay
from hexreplay_engine.problems import closest, quoted
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.compatibility import fit_to_game
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

REFEREED_IN_HASTE = 1000


class InterpretedLine:
    def __init__(
        self,
        game: Game,
        line: LineId | None = None,
        module: Module | None = None,
        module_id: str = "",
        settings: VassalSettings | None = None,
        details: Details | None = None,
        library: Library | None = None,
    ) -> None:
        if line and line not in game.lines:
            raise NotFoundError(f"This game has no line {quoted(line)}.")
        self.game = game
        self.settings = settings or VassalSettings()
        self.details = details or Details()
        self.library = library or resources.library()
        self.header = self.details.applied_to(self.settings.applied_to(game.header))
        self.typed = self.header.vassal is None
        self.line = line or game.main
        self.module = module
        self.module_id = module_id
        self.steps: Sequence[ev.Step] = game.steps(line)
        self.flow = UndoHistory() if self.typed else read_undo_history(self.steps)
        buttons = module.buttons if module else {}
        self.dice = {name: button.dice for name, button in buttons.items()}
        if not self.typed:
            self.steps = with_rolls(self.steps, buttons, self.flow.undos)
        self.last = len(self.steps) - 1
        self.viewer = ""
        self.restricted = False
        """It was made for someone who may not see the truth, and holds none of it."""
        self.provisional = False
        """It is only the beginning of its game, and may differ from the whole in small things."""
        self._replay = Replay(self.steps)
        self._redactions: dict[tuple[str, bool], InterpretedLine] = {}

    @once
    def summary(self) -> GameSummary:
        return summarise(self.game, self.header, self.library, self.details)

    @once
    def setup(self) -> GameSetup | None:
        setup = self.library.setup(self.header) if self.header.title else None
        return fit_to_game(setup, self.steps) if setup and self.typed else setup

    @once
    def labels(self) -> Labels:
        if self.typed:
            return Labels(self.words.phrases if self.words else None)
        roster = self.setup.roster if self.setup else {}
        units = {p: roster[unit].counter for p, unit in self.settings.units if unit in roster}
        return VassalLabels(self.steps, self.module, self.settings, units)

    @once
    def review(self) -> Review:
        if self.setup and isinstance(self.labels, VassalLabels):
            units = dict(self.settings.units)
            return review_bound(self.setup, self.steps, self.flow, self.labels, units)
        return review(self.setup, self.steps) if self.setup else Review()

    @property
    def is_reviewed(self) -> bool:
        return "review" in self.__dict__

    @once
    def calendar(self) -> list[tuple[int, str]]:
        """At each step, the turn (0 if it is not known) and the phase or chapter in words."""
        board, chapter, dates = Board(), "", []
        for number, step in enumerate(self.steps):
            for event in step:
                if isinstance(event, ev.PhaseBegan | ev.TrackSet):
                    board.apply(event)
            turn, phase = self.labels.turn(board)
            chapter = self.flow.chapters.get(number, chapter)
            dates.append(
                (turn, " ".join(filter(None, (board.side, phase))) or ("" if turn else chapter))
            )
        return dates

    @once
    def phase_starts(self) -> list[int]:
        dates = self.calendar
        return [n for n in range(1, len(dates)) if dates[n] != dates[n - 1]]

    @once
    def turn_starts(self) -> list[int]:
        """Where a game has no turns, each of its logs counts as one."""
        dates = self.calendar
        turns = [n for n in self.phase_starts if dates[n][0] != dates[n - 1][0]]
        return turns or self.phase_starts

    @once
    def cursor(self) -> StateCursor | None:
        return StateCursor(self.setup, self.review.steps) if self.setup else None

    @once
    def names_index(self) -> NameIndex:
        grid = self.setup.map.grid if self.setup and self.typed else None
        return NameIndex(self.steps, self.labels, grid, self.board())

    @once
    def secrets(self) -> redaction.Secrets:
        if self.typed and self.setup and self.words:
            return redaction.secrets_by_rule(self.steps, self.setup.title.sides, self.words)
        return redaction.secrets_in_vassal(self.steps, self.header, self.module)

    @property
    def viewers(self) -> list[str]:
        """Those whose views of the game the reader may choose among."""
        return [] if self.restricted else list(self.secrets.viewers)

    @once
    def hides(self) -> bool:
        """Whether it matters who is looking: the game goes on, and not everyone sees all of it."""
        return not self.viewer and self.secrets.exist and not self.summary.open_to_all

    @property
    def words(self) -> Vocabulary | None:
        return rulebook_of(self.setup.title).vocabulary if self.setup else None

    def as_opening_of(self, whole: GameSummary) -> "InterpretedLine":
        """Far into a game, even the referee is left for later: the steps then have no verdicts."""
        self.__dict__.update(summary=whole, provisional=True)
        if self.last > REFEREED_IN_HASTE:
            self.__dict__.update(review=Review(steps=self.steps[:1]))
        return self

    def seen_by(self, viewer: str) -> "InterpretedLine":
        """The same line, with only what one side or player could see. No name gives everything."""
        if not viewer or self.viewer:
            return self
        if viewer not in self.viewers:
            raise NotFoundError(f"Nothing in this game was hidden from {quoted(viewer)}.")
        return self._redacted(viewer, False)

    def restricted_to(self, seat: str = "") -> "InterpretedLine":
        """For someone who may see no more. One with no seat sees nothing that anyone hides."""
        return self._redacted(seat if seat in self.viewers else redaction.SPECTATOR, True)

    def for_export(self) -> "InterpretedLine":
        """Whoever a file is sent to is a spectator, until the game is open to all."""
        return self.restricted_to() if self.hides else self

    def _redacted(self, viewer: str, restricted: bool) -> "InterpretedLine":
        """It is built from the redacted steps alone, so nothing made from it can tell more."""
        if (viewer, restricted) not in self._redactions:
            steps = redaction.redacted_steps(self.steps, self.secrets, viewer)
            game = redaction.redacted_game(self.game, self.line, steps)
            about = (self.module, self.module_id, self.settings, self.details, self.library)
            view = InterpretedLine(game, self.line, *about)
            view.viewer, view.restricted, view.flow = viewer, restricted, self.flow
            view.__dict__.update(
                summary=self.summary,
                setup=self.setup,
                secrets=self.secrets,
                review=redaction.redacted_review(self.review, steps),
                cursor=None,
            )
            self._redactions[viewer, restricted] = view
        return self._redactions[viewer, restricted]

    def number(self, step_id: str) -> int | None:
        """Where a permanently named step comes in this line, if the line passes through it."""
        found = self.game.locate(step_id)
        on_it = (
            found and found[1] <= self.last and self.game.step_id(found[1], self.line) == step_id
        )
        return found[1] if found and on_it else None

    def history(self, unit: PieceId) -> list[UnitHistoryEntry]:
        return list(history_of(self.steps, unit, self.labels, self.flow.undone | self.flow.undos))

    def board(self, step: int | None = None) -> Board:
        try:
            return self._replay.board(self.last if step is None else step)
        except IndexError as error:
            raise NotFoundError(str(error)) from error

    def unit(self, name: str) -> Piece:
        """By its id, by a later one that VASSAL gave it, or by that of a stack it had to itself."""
        pieces = self.board().pieces
        if name in pieces:
            return pieces[name]
        stacked = {
            piece
            for step in self.steps
            for event in step
            if isinstance(event, ev.Stacked) and event.stack == name
            for piece in event.pieces
        }
        stacked |= {
            event.piece
            for step in self.steps
            for event in step
            if isinstance(event, ev.Restated)
            and event.counter
            and event.counter.value("id") == name
        }
        if len(stacked) == 1:
            return pieces[stacked.pop()]
        close = min(stacked, default=None) or closest(name, pieces)
        advice = f" Did you mean {close}?" if close else ""
        raise NotFoundError(f"This game has no unit {quoted(name)}.{advice}")
