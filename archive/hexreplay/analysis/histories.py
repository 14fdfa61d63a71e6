"""The order of battle, and what is told of one unit or one hex."""

from typing import NamedTuple

from hexreplay.analysis import measuring
from hexreplay.errors import NotFoundError
from hexreplay.store.note_records import Note
from hexreplay.store.notebooks import Notebook
from hexreplay.viewing.views import GameView
from hexreplay_engine.analysis.game_stats import UnitLoss, UnitStats
from hexreplay_engine.analysis.hex_history import HexHistory
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry, join_drags
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Status
from hexreplay_engine.problems import quoted
from hexreplay_engine.referee.map_state import MapState


class Record(NamedTuple):
    """A unit as the game leaves it, and what it did."""

    piece: Piece
    name: str
    side: str
    status: Status
    career: UnitStats
    loss: UnitLoss | None


@measuring.kept_with_the_view
def order_of_battle(view: GameView) -> dict[PieceId, Record]:
    """Side by side, in the order of placing. Pieces of no side come last."""
    told, board, labels = measuring.chronicle(view), view.board(), view.labels
    losses, order = {loss.unit: loss for loss in told.losses}, (*measuring.sides(view), "")
    records = {}
    for piece in sorted(board.pieces.values(), key=lambda each: order.index(labels.side(each))):
        status = labels.status(piece, board)
        loss = losses.get(piece.id) if status == "eliminated" else None
        career = told.careers[piece.id]
        records[piece.id] = Record(
            piece, labels.name(piece), labels.side(piece), status, career, loss
        )
    return records


def story(view: GameView, unit: PieceId) -> list[UnitHistoryEntry]:
    turns = measuring.chronicle(view).turns
    moments = join_drags(view.history(unit), view.flow.dragged_on)
    return [each._replace(turn=turns[each.step]) for each in moments]


def hex_history(view: GameView, label: str, on_map: str = "") -> HexHistory:
    """A VASSAL map's labels are not listed anywhere, so one that no piece entered is just empty."""
    if view.typed and view.setup:
        grid = view.setup.map.grid
        if not (found := grid.find(label)):
            raise NotFoundError(
                f"This map has no hex {quoted(label)}. "
                f"Its hexes run from {grid.hexes[0]} to {grid.hexes[-1]}."
            )
        label, on_map = found, ""
    return HexHistory(view.steps, label, view.labels, measuring.passed_over(view), on_map)


def terrain(view: GameView, label: Hex) -> list[str]:
    if not view.setup or not view.typed:
        return []
    ground = MapState(view.setup.map, view.setup.title.terrain)
    for event in view.steps[0]:
        if isinstance(event, ev.TerrainStated) and label in event.where:
            ground.state(label, event.terrain)
    return sorted(ground.terrain(label))


def notes_about(
    view: GameView, notebook: Notebook, unit: PieceId = "", label: Hex = ""
) -> list[tuple[int | None, Note]]:
    """Each with its step. Those written on another line of play have none, and come last."""
    found = []
    for note in notebook.notes.values():
        if (note.unit == unit if unit else note.hex == label) and (
            at := view.game.locate(note.step)
        ):
            step, line = view.number(note.step), view.game.lines[at[0]]
            # A correction copies its notes, and leaves the originals on the line that it replaced.
            if step is not None or not (line.hidden or line.kind == "superseded"):
                found.append((step, note))
    return sorted(found, key=lambda each: view.last + 1 if each[0] is None else each[0])
