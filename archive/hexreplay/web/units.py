"""The order of battle, and the histories of units and hexes."""

from typing import Any

from flask import Blueprint

from hexreplay.drawing.tracks import draw_track
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.requests import game_view
from hexreplay_engine.analysis.history import with_drags_joined

blueprint = Blueprint("units", __name__)


@blueprint.get("/games/<game>/units")
def index(game: str) -> str:
    view = game_view(game)
    board = view.board()
    sides: dict[str, list[Any]] = {
        side: [] for side in (view.setting.title.sides if view.setting else ())
    }
    for piece in board.pieces.values():
        sides.setdefault(view.labels.side(piece), []).append(piece)
    return game_page("units", view, board=board, sides=sides)


@blueprint.get("/games/<game>/units/<path:unit>")
def show(game: str, unit: str) -> str:
    view = game_view(game)
    piece, surface = view.unit(unit), surface_of(view)
    moments = with_drags_joined(view.history(piece.id), view.flow.dragged_on)
    track = draw_track(view, surface, piece.id, moments)
    return game_page("unit", view, piece=piece, board=view.board(), moments=moments, track=track)
