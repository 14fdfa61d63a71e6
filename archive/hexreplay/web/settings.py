"""The page on which a user says what a VASSAL game means."""

from flask import Blueprint, Response, request

from hexreplay.editing.settings import SettingsDraft
from hexreplay.errors import NotFoundError
from hexreplay.resources import shipped_library
from hexreplay.vassal.unit_matching import PieceSighting
from hexreplay.web.context import archive
from hexreplay.web.errors import refused_on
from hexreplay.web.pages import game_page
from hexreplay.web.responses import see_other
from hexreplay_engine.titles.registry import RULEBOOKS

blueprint = Blueprint("settings", __name__, url_prefix="/games/<game>/settings")


def _draft(game: str) -> SettingsDraft:
    if not archive().view(game).interpreter.inference:
        raise NotFoundError("Only a VASSAL game has settings.")
    return SettingsDraft(archive(), game)


def _in_words(seen: PieceSighting) -> str:
    return f"{seen.name}, at {seen.place}" + (f" from step {seen.step}" if seen.step else "")


@blueprint.get("")
def show(game: str) -> str:
    draft, titles = _draft(game), [shipped_library().title(title) for title in RULEBOOKS]
    pieces = draft.pieces()
    about = {piece: _in_words(seen) for piece, seen in pieces.items()}
    return game_page("settings", draft.view, titles=titles, pieces=pieces, about=about)


@blueprint.post("")
@refused_on(show)
def save(game: str) -> Response:
    draft, form = _draft(game), request.form
    part = form.get("part", "")
    if part == "hexes":
        named = zip(form.getlist("piece"), form.getlist("hex"), strict=False)
        draft.number_hexes({piece: text for piece, text in named if piece and text.strip()})
    elif part == "title":
        title, _, scenario = form.get("scenario", "").partition("/")
        draft.bind(title, scenario)
    else:
        # A piece is picked from a list as "id: what it is".
        chosen = ((unit, text) for unit, text in form.items() if unit != "part")
        draft.match({unit: text.partition(": ")[0].strip() for unit, text in chosen})
    draft.save()
    return see_other(".show", game=game, saved=part, _anchor=part)
