"""The order of battle, and the history of one unit or one hex."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from hexreplay.errors import NotFoundError
from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.projections.placed_notes import uncopied_notes
from hexreplay.projections.successors import successors_of
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Note
from hexreplay_engine.analysis.game_stats import UnitLoss, UnitStats
from hexreplay_engine.analysis.hex_history import HexHistory
from hexreplay_engine.analysis.unit_history import UnitHistoryEntry, join_drags
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Status
from hexreplay_engine.problems import quoted


class UnitRecord(NamedTuple):
    """A unit as the game leaves it, and what it did."""

    piece: Piece
    name: str
    side: str
    status: Status
    stats: UnitStats
    loss: UnitLoss | None


@projection
def order_of_battle(view: InterpretedLine) -> dict[PieceId, UnitRecord]:
    """Return every unit's record, side by side, in order of placing, with no side last."""
    stats, board, labels = measures.game_stats(view), view.board(), view.labels
    losses, order = {loss.unit: loss for loss in stats.losses}, (*view.sides, "")
    records = {}
    for piece in sorted(board.pieces.values(), key=lambda each: order.index(labels.side(each))):
        side, status = labels.side(piece), labels.status(piece, board)
        loss = losses.get(piece.id) if status == "eliminated" else None
        if status == "on_map" and side and not view.interpreter.is_in_play(piece, board):
            status = "waiting"
        name = labels.name(piece, board)
        records[piece.id] = UnitRecord(piece, name, side, status, stats.units[piece.id], loss)
    return records


def search(view: InterpretedLine, records: Iterable[UnitRecord], text: str) -> list[UnitRecord]:
    """Return the units whose side, name, place or fate holds every word of the text."""
    board, words = view.board(), text.casefold().split()

    def known(record: UnitRecord) -> str:
        place = record.piece.place
        where = view.labels.place(place, board) if record.status != "eliminated" else "removed lost"
        lost_at = record.loss.hex if record.loss else ""
        formation = " ".join(view.labels.formation(record.piece))
        words = (record.side, formation, record.name, where, record.status, lost_at or "")
        return " ".join(words).casefold()

    return [each for each in records if not words or all(map(known(each).__contains__, words))]


SORT_KEYS: dict[str, Callable[[UnitRecord], Any]] = {
    "fought": lambda each: (-len(each.stats.combats), not each.side, -each.stats.distance),
    "moved": lambda each: -each.stats.distance,
    "name": lambda each: [
        int(part) if at % 2 else part
        for at, part in enumerate(re.split(r"([0-9]{1,9})", each.name.casefold()))
    ],
    "fate": lambda each: -each.loss.step if each.loss else 0,
}
"""The ways in which a long list of units can be sorted."""


def unit_history(view: InterpretedLine, unit: PieceId) -> list[UnitHistoryEntry]:
    """Return all that happens to a unit, with a run of drags as one move."""
    moments = join_drags(view.history(unit), view.undo_history.dragged_on)
    return [each._replace(turn=view.calendar[each.step][0]) for each in moments]


def hex_history(view: InterpretedLine, label: str, on_map: str = "") -> HexHistory:
    """Return what happened in a hex. VASSAL lists no hexes, so an unknown one is just empty."""
    if grid := view.grid:
        if not (found := grid.find(label)):
            raise NotFoundError(
                f"This map has no hex {quoted(label)}. "
                f"Its hexes run from {grid.hexes[0]} to {grid.hexes[-1]}."
            )
        label, on_map = found, ""
    return HexHistory(view.occurrences, label, measures.undone_steps(view), on_map)


def terrain(view: InterpretedLine, label: Hex) -> list[str]:
    """Return the kinds of terrain in a hex of a title's grid, at the start of the game."""
    return sorted(measures.starting_ground(view).terrain(label)) if view.grid else []


def notes_about(
    view: InterpretedLine, notebook: Notebook, unit: PieceId = "", label: Hex = ""
) -> list[tuple[int | None, Note]]:
    """Return the notes on a unit or a hex with their steps, and then other lines' with none."""
    found, notes = [], notebook.notes.values()
    left = {each.id for each in uncopied_notes(notes, notebook, successors_of(view))}
    for note in notes:
        is_about = note.unit == unit if unit else note.hex == label
        if is_about and (at := view.game.locate(note.step)):
            step, line = view.number(note.step), view.game.lines[at[0]]
            # A correction copies its notes, and leaves the originals on the line that it replaced.
            copied = line.kind == "superseded" and note.id not in left
            if step is not None or not (line.hidden or copied):
                found.append((step, note))
    return sorted(found, key=lambda each: view.last + 1 if each[0] is None else each[0])
