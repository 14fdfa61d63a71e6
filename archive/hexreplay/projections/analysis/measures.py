"""What is measured in one pass over a line: distances, strengths and losses."""

from collections.abc import Iterator

from msgspec.structs import replace

from hexreplay.projections.line import InterpretedLine, projection, stored_projection
from hexreplay_engine.analysis.game_stats import GameStats, StatsCollector
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import ELIMINATED, Piece
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.score import VictoryLevels
from hexreplay_engine.titles.registry import rulebook_of


def rulebook(view: InterpretedLine) -> Rulebook | None:
    return rulebook_of(view.setup.title) if view.setup else None


def levels(view: InterpretedLine) -> VictoryLevels | None:
    return rulebook_of(view.setup.title).levels(view.setup) if view.setup else None


def undone_steps(view: InterpretedLine) -> set[int]:
    """Return the steps that were undone, and the steps that undid them."""
    return view.undo_history.undone | view.undo_history.undos


def has_distances(view: InterpretedLine) -> bool:
    """Return whether moves can be counted in hexes."""
    return bool(view.grid) or game_stats(view).measured


@stored_projection
def game_stats(view: InterpretedLine) -> GameStats:
    """Return every unit's statistics, the losses, and each side's strength through the game."""
    collector = StatsCollector(view.labels, view.interpreter.distance, view.interpreter.strength)
    stats = collector.read(view.steps, undone_steps(view))
    stats.losses = [each for each in stats.losses if view.interpreter.is_loss(each.unit, each.step)]
    return stats


@projection
def starting_ground(view: InterpretedLine) -> MapState:
    """Return the title's map, with the terrain that the game's log states."""
    assert view.setup
    ground = MapState(view.setup.map, view.setup.title.terrain)
    for event in view.steps[0]:
        if isinstance(event, ev.TerrainStated):
            for where in event.where:
                ground.state(where, event.terrain)
    return ground


def lost_in(event: ev.Eliminated | ev.Moved, board: Board, labels: Labels) -> Iterator[Piece]:
    """Yield the pieces that an event takes from the map for good, as they stood before it."""
    end = event.path[-1] if isinstance(event, ev.Moved) else ELIMINATED
    for piece in (board.pieces[unit] for unit in ev.pieces_in(event)):
        fate = labels.status(replace(piece, place=end), board)
        if fate == "eliminated" and labels.status(piece, board) == "on_map":
            yield piece
