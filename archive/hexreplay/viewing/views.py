"""One line of one game, with everything that is projected from it."""

from collections.abc import Sequence
from copy import copy

from hexreplay import resources
from hexreplay.describing.details import Details
from hexreplay.describing.summaries import Summary, summarise
from hexreplay.errors import NotFoundError
from hexreplay.importers.vassal.flow import Flow, read_flow
from hexreplay.importers.vassal.labels import VassalLabels
from hexreplay.importers.vassal.module import Module
from hexreplay.importers.vassal.settings import Settings
from hexreplay.importers.vassal.translation import review_bound
from hexreplay.viewing import veiling
from hexreplay.viewing.gazetteer import Gazetteer
from hexreplay.viewing.once import once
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


class GameView:
    def __init__(
        self,
        game: Game,
        line: LineId | None = None,
        module: Module | None = None,
        module_id: str = "",
        settings: Settings | None = None,
        details: Details | None = None,
        library: Library | None = None,
    ) -> None:
        if line and line not in game.lines:
            raise NotFoundError(f"This game has no line {quoted(line)}.")
        self.game = game
        self.settings = settings or Settings()
        self.details = details or Details()
        self.library = library or resources.library()
        self.header = self.details.applied_to(self.settings.applied_to(game.header))
        self.typed = self.header.vassal is None
        self.line = line or game.main
        self.module = module
        self.module_id = module_id
        self.steps: Sequence[ev.Step] = game.steps(line)
        self.last = len(self.steps) - 1
        self.viewer = ""
        self.curtained = False
        """It was made for someone who may not see the truth, and holds none of it."""
        self.provisional = False
        """It is only the beginning of its game, and may differ from the whole in small things."""
        self.curtains: dict[str, GameView] = {}
        self._replay = Replay(self.steps)
        self._veiled: dict[str, GameView] = {}

    @once
    def summary(self) -> Summary:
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
    def flow(self) -> Flow:
        return Flow() if self.typed else read_flow(self.steps)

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
    def gazetteer(self) -> Gazetteer:
        grid = self.setup.map.grid if self.setup and self.typed else None
        return Gazetteer(self.steps, self.labels, grid)

    @once
    def viewers(self) -> list[str]:
        sides = self.setup.title.sides if self.setup else ()
        return veiling.viewers(self.header, self.steps, sides, self.words)

    @once
    def hides(self) -> bool:
        """Whether it matters who is looking: the game goes on, and not everyone sees all of it."""
        return self.summary.outcome == "unfinished" and bool(self.viewers)

    @property
    def words(self) -> Vocabulary | None:
        return rulebook_of(self.setup.title).vocabulary if self.setup else None

    def as_opening_of(self, whole: Summary) -> "GameView":
        """Far into a game, even the referee is left for later: the steps then have no verdicts."""
        self.__dict__.update(summary=whole, provisional=True)
        if self.last > REFEREED_IN_HASTE:
            self.__dict__.update(review=Review(steps=self.steps[:1]))
        return self

    def seen_by(self, viewer: str) -> "GameView":
        """The same line, with only what one side or player could see. No name gives everything."""
        if not viewer or self.curtained:
            return self
        if viewer not in self.viewers:
            raise NotFoundError(f"Nothing in this game was hidden from {quoted(viewer)}.")
        if viewer not in self._veiled:
            other = copy(self)
            # Projected from the whole truth, and so worked out before the steps are replaced.
            other.__dict__.update(labels=self.labels, flow=self.flow, review=self.review)
            other.steps = veiling.veiled(self.steps, viewer, self.words)
            other._replay, other.viewer = Replay(other.steps), viewer
            self._veiled[viewer] = other
        return self._veiled[viewer]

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
        """By its id, or by that of a VASSAL stack that it had to itself."""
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
        if len(stacked) == 1:
            return pieces[stacked.pop()]
        close = min(stacked, default=None) or closest(name, pieces)
        advice = f" Did you mean {close}?" if close else ""
        raise NotFoundError(f"This game has no unit {quoted(name)}.{advice}")
