"""Every hex and unit of a game that can be called by name."""

import re
from collections.abc import Sequence

from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.model.pieces import PieceId, Place


class Gazetteer:
    def __init__(self, steps: Sequence[ev.Step], labels: Labels, grid: Grid | None) -> None:
        self.hexes: dict[Hex, Place] = {label: label for label in grid.hexes} if grid else {}
        """With no grid, the hexes are those that a piece has stood in."""
        self.units: dict[str, list[PieceId]] = {}
        """By each thing that they may be called, in lower case."""
        board = Board()
        for event in (event for step in steps for event in step):
            board.apply(event)
            if isinstance(event, ev.Placed | ev.Moved):
                piece = board.pieces[ev.pieces_in(event)[0]]
                if not grid and (label := labels.hex(piece.place, board)):
                    self.hexes.setdefault(label, piece.place)
        for piece in board.pieces.values():
            full = labels.name(piece)
            names = {full, re.sub(r" \([\d/-]+\)$", "", full)}
            names |= {f"{labels.side(piece)} {name}".strip() for name in names}
            for name in names | ({piece.id} if grid else set()):
                self.units.setdefault(name.lower(), []).append(piece.id)
