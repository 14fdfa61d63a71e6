"""The pages that show what was inferred of a game, and let its user put that right."""

import re
from functools import partial

from flask import Blueprint, Response, request

from hexreplay.editing.inference import InferenceEditor
from hexreplay.editing.settings import SettingsDraft
from hexreplay.errors import RefusedError
from hexreplay.jobs import tasks
from hexreplay.projections import understanding
from hexreplay.projections.analysis import measures
from hexreplay.render.replay.focus import action_at
from hexreplay.render.unit_tracks import draw_surroundings
from hexreplay.schemas.inference import InferenceChanges, Understood, understood
from hexreplay.web import jobs
from hexreplay.web.context import archive, body
from hexreplay.web.errors import refused_on
from hexreplay.web.openapi import operation
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.responses import see_other
from hexreplay_engine.inference.corrections import MARKERS, log_step_of
from hexreplay_engine.problems import quoted

blueprint = Blueprint("inference", __name__)
MOST_GROUPS = 150


def _points(text: str) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{0,9}", text := text.strip().replace("−", "-")):
        raise RefusedError(f"{quoted(text)} is not a whole number of points.")
    return int(text) if text.strip("+-") else 0


def _objectives(text: str) -> dict[str, int]:
    found = {}
    for entry in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        if not (match := re.fullmatch(r"(.+?)\s*[=: ]\s*(\S+)", entry)):
            raise RefusedError(f"Give {quoted(entry)} its points, as in 3231 = 5.")
        found[match[1]] = _points(match[2])
    return found


@blueprint.get("/games/<game>/understood")
def show(game: str) -> str:
    view = archive().view(game)
    return game_page(
        "understood",
        view,
        inference=understanding.inference_of(view),
        groups=understanding.groups(view)[:MOST_GROUPS],
        markers=understanding.turn_markers(view),
        losses=measures.game_stats(view).losses,
        board=view.board(),
        fit=understanding.fitting_title(view),
        MARKERS=MARKERS,
    )


@blueprint.post("/games/<game>/understood")
@refused_on(show)
def save(game: str) -> Response:
    editor = InferenceEditor(archive(), game)
    form, shown = request.form, {each.name: each for each in understanding.groups(editor.view)}
    rows = list(zip(*map(form.getlist, ("group", "side", "value")), strict=False))
    # What is left as it was shown stays inferred, and so gains from later logs.
    unchanged = {name: "" if each.mixed else each.side for name, each in shown.items()}
    editor.set_sides({name: side for name, side, _ in rows if side != unchanged.get(name)})
    editor.set_unit_values({name: _points(value) for name, _, value in rows})
    editor.set_turn_marker(form.get("turn_marker", ""))
    editor.set_dead_piles(form.getlist("pile"))
    sources = zip(form.getlist("source"), form.getlist("scorer"), strict=False)
    editor.set_score_sources({key: side for key, side in sources if side})
    editor.set_objectives(_objectives(form.get("objectives", "")))
    editor.set_score_complete("score_complete" in form)
    editor.confirm()
    editor.save()
    return see_other(".show", game=game, saved=1)


@blueprint.post("/games/<game>/understood/title")
def bind(game: str) -> Response:
    """Bind a game to the scenario that it was found to fit."""
    if fit := understanding.fitting_title(archive().view(game)):
        draft = SettingsDraft(archive(), game)
        draft.bind(fit.setup.title.id, fit.setup.scenario.id)
        draft.save()
    return see_other(".show", game=game)


@blueprint.post("/games/<game>/understood/pack")
@refused_on(show)
def begin_pack(game: str) -> Response:
    """Begin a pack from the game's module, and open its map."""
    task = partial(tasks.begin_module_pack, game, request.form.get("name", ""))
    return see_other("pack_editors.map_page", **jobs.run(task, "A pack"))


@blueprint.get("/games/<game>/steps/<int:number>")
def step(game: str, number: int) -> str:
    """Show the evidence for what is inferred at a step, with forms to change it."""
    view = archive().view(game)
    inference = understanding.inference_of(view)
    before = view.board(max(view.checked_step(number) - 1, 0))
    attack = next((each for each in inference.attacks if each.step == number), None)
    target = before.pieces[attack.defenders[0]].place if attack and attack.defenders else None
    label = request.args.get("hex", "").strip()
    place = view.names_index.place_of(label) or target or action_at(view, number)
    at, given = log_step_of(view.steps[number]), view.settings.corrections
    return game_page(
        "step",
        view,
        number=number,
        attack=attack,
        turn=next((each for each in inference.turns if each.step == number), None),
        near=understanding.units_near(view, number, place),
        board=before,
        picture=place and draw_surroundings(view, surface_of(view), place, max(number - 1, 0)),
        unknown_hex=label if label and not view.names_index.place_of(label) else "",
        correctable=bool(at and number),
        entries=[each for each in given.points if each.at == at],
        corrected=given.has_any_at(at),
    )


@blueprint.post("/games/<game>/steps/<int:number>")
@refused_on(step)
def correct(game: str, number: int) -> Response:
    editor, form = InferenceEditor(archive(), game), request.form
    match form.get("do"):
        case "attack":
            roles = {key[5:]: role for key, role in form.items() if key.startswith("unit:")}
            units = ([u for u in roles if roles[u] == role] for role in ("attacks", "defends"))
            editor.set_attack(
                number, next(units), next(units), form.get("odds", ""), form.get("result", "")
            )
        case "strike attack":
            editor.strike_attack(number)
        case "turn" | "strike turn" as asked:
            editor.set_turn(number, form.get("name", ""), asked == "strike turn")
        case "points":
            points = _points(form.get("points", ""))
            editor.add_points(number, form.get("side", ""), points, form.get("reason", ""))
        case "reset":
            editor.reset(number)
        case _:
            raise RefusedError("Press one of the page's buttons.")
    editor.save()
    return see_other("games.replay", game=game, step=number)


@blueprint.get("/api/v1/games/<game>/understood")
@operation()
def read(game: str) -> Understood:
    """Get what was inferred of a VASSAL game: its sides, turns, attacks and points."""
    return understood(archive().view(game))


@blueprint.post("/api/v1/games/<game>/understood")
@operation(takes=InferenceChanges)
def change(game: str) -> Understood:
    """Correct what was inferred of a VASSAL game. Nothing is stored unless all of it can be."""
    editor = InferenceEditor(archive(), game)
    editor.apply(body(InferenceChanges))
    editor.save()
    return understood(archive().view(game))
