"""The page that searches one game's chat and notes."""

import math

from flask import Blueprint, request

from hexreplay.projections.talk import search_talk
from hexreplay.web.context import archive, game_view, whole_number
from hexreplay.web.pages import game_page

blueprint = Blueprint("talk", __name__)
PAGE = 200


@blueprint.get("/games/<game>/talk")
def show(game: str) -> str:
    view = game_view(game)
    found = search_talk(view, archive().notebook(game), request.args.get("q", "")[:200])
    last = max(math.ceil(len(found) / PAGE), 1)
    number = min(max(whole_number("page") or 1, 1), last)
    remarks = found[(number - 1) * PAGE : number * PAGE]
    return game_page("talk", view, remarks=remarks, found=len(found), number=number, last=last)
