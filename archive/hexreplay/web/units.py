"""The order of battle, and the histories of units and hexes."""

from collections import Counter
from typing import Any

from flask import Blueprint, request, url_for

from hexreplay.projections import comment_markdown
from hexreplay.projections.analysis import formations, histories, measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.step_links import note_text_on
from hexreplay.projections.successors import successors_of
from hexreplay.render.unit_tracks import draw_surroundings, formation_scene, track_scene
from hexreplay.web.context import archive, game_view, page_of
from hexreplay.web.pages import game_page, surface_of

blueprint = Blueprint("units", __name__)
SHOWN_WHOLE, PAGE = 200, 100


def _notes(view: InterpretedLine, unit: str = "", label: str = "") -> list[dict[str, Any]]:
    game, branch = view.game.id, request.args.get("branch")

    def href(to: comment_markdown.Reference) -> str:
        if to.kind == "hex":
            return url_for("units.hex", game=game, branch=branch, hex=to.targets[0])
        if to.kind == "units":
            return url_for("units.show", game=game, branch=branch, unit=to.targets[0])
        if to.kind == "at":
            return url_for("games.replay", game=game, at=to.targets[0])
        return url_for("games.replay", game=game, branch=branch, step=to.targets[0])

    notebook, shown = archive().notebook(game), []
    for step, note in histories.notes_about(view, notebook, unit, label):
        text = note_text_on(view.line, note, notebook, successors_of(view))
        html = comment_markdown.render_markdown(text, view, href)
        shown.append({"step": step, "note": note, "html": html})
    return shown


def _page(template: str, view: InterpretedLine, **context: object) -> str:
    turns, measured = measures.game_stats(view).turns, measures.has_distances(view)
    return game_page(template, view, turns=turns, measured=measured, **context)


@blueprint.get("/games/<game>/units")
def index(game: str) -> str:
    view = game_view(game)
    records = list(histories.order_of_battle(view).values())
    by_formation, listing = formations.formations_of(view), None
    if (order := request.args.get("sort", "")) not in histories.SORT_KEYS:
        order = "fought" if view.review.combats else "moved"
    if len(records) > (SHOWN_WHOLE * 3 if by_formation else SHOWN_WHOLE):
        side = request.args.get("side", "")
        found = histories.search(view, records, request.args.get("q", "")[:200])
        found = sorted((a for a in found if side in ("", a.side)), key=histories.SORT_KEYS[order])
        listing = page_of(found, PAGE)
    return _page(
        "units",
        view,
        board=view.board(),
        records=records,
        statuses={
            side: Counter(e.status for e in records if e.side == side) for side in view.sides
        },
        listing=listing,
        sorted_by=order,
        formations=by_formation,
        formation_index=formations.index(by_formation),
        as_list=request.args.get("as") == "list",
    )


def _anchors(side: str, lineage: tuple[str, ...]) -> dict[str, str]:
    """Return the anchor of each formation in a chain of command, by its name."""
    return {name: formations.anchor(side, lineage[: at + 1]) for at, name in enumerate(lineage)}


@blueprint.get("/games/<game>/units/<path:unit>")
def show(game: str, unit: str) -> str:
    view = game_view(game)
    unit = view.unit(unit).id
    moments = histories.unit_history(view, unit)
    record = histories.order_of_battle(view)[unit]
    scene = track_scene(view, surface_of(view), unit, moments)
    return _page(
        "unit",
        view,
        board=view.board(),
        record=record,
        lineage=_anchors(record.side, formations.lineage(view, record)),
        moments=moments,
        track=scene and scene.svg(),
        notes=_notes(view, unit=unit),
    )


@blueprint.get("/games/<game>/formations/<formation>", endpoint="formation")
def show_formation(game: str, formation: str) -> str:
    view = game_view(game)
    found = formations.find(view, formation)
    scene = formation_scene(view, surface_of(view), [each.piece.id for each in found.every])
    return _page(
        "formation",
        view,
        board=view.board(),
        formation=found,
        above=_anchors(found.side, found.lineage[:-1]),
        moments=formations.story(view, found),
        track=scene and scene.svg(),
        most=SHOWN_WHOLE,
    )


@blueprint.get("/games/<game>/hexes/<path:hex>", endpoint="hex")
def show_hex(game: str, hex: str) -> str:
    view = game_view(game)
    told = histories.hex_history(view, hex, request.args.get("map", ""))
    step = view.checked_step(told.climax)
    place = told.label if view.grid else told.places.get(told.map)
    return _page(
        "hex",
        view,
        told=told,
        terrain=histories.terrain(view, told.label),
        shown_step=step,
        picture=place and draw_surroundings(view, surface_of(view), place, step),
        notes=_notes(view, label=told.label),
    )
