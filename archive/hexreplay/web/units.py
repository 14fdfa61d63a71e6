"""The order of battle, and the histories of units and hexes."""

import math
from typing import NamedTuple

from flask import Blueprint, request, url_for

from hexreplay.projections import comment_markdown
from hexreplay.projections.analysis import formations, histories, measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.step_links import note_text_on
from hexreplay.projections.successors import successors_of
from hexreplay.render.unit_tracks import draw_surroundings, formation_scene, track_scene
from hexreplay.store.records import Note
from hexreplay.web.context import archive, game_view, whole_number
from hexreplay.web.pages import game_page, surface_of

blueprint = Blueprint("units", __name__)
SHOWN_WHOLE, PAGE = 200, 100


class UnitPage(NamedTuple):
    """One page of a long order of battle."""

    records: list[histories.UnitRecord]
    found: int
    number: int
    last: int
    order: str


def _notes(view: InterpretedLine, unit: str = "", label: str = "") -> list[dict[str, object]]:
    game, branch = view.game.id, request.args.get("branch")

    def href(to: comment_markdown.Reference) -> str:
        if to.kind == "hex":
            return url_for("units.hex", game=game, branch=branch, hex=to.targets[0])
        if to.kind == "units":
            return url_for("units.show", game=game, branch=branch, unit=to.targets[0])
        if to.kind == "at":
            return url_for("games.replay", game=game, at=to.targets[0])
        return url_for("games.replay", game=game, branch=branch, step=to.targets[0])

    notebook = archive().notebook(game)

    def html(note: Note) -> str:
        return comment_markdown.render_markdown(
            note_text_on(view.line, note, notebook, successors_of(view)), view, href
        )

    return [
        {"step": step, "note": note, "html": html(note)}
        for step, note in histories.notes_about(view, notebook, unit, label)
    ]


@blueprint.get("/games/<game>/units")
def index(game: str) -> str:
    view = game_view(game)
    records = list(histories.order_of_battle(view).values())
    by_formation, listing = formations.formations_of(view), None
    if len(records) > (SHOWN_WHOLE * 3 if by_formation else SHOWN_WHOLE):
        usual = "fought" if view.review.combats else "moved"
        order = sort if (sort := request.args.get("sort", "")) in histories.SORT_KEYS else usual
        side = request.args.get("side", "")
        found = histories.search(view, records, request.args.get("q", "")[:200])
        found = sorted((a for a in found if side in ("", a.side)), key=histories.SORT_KEYS[order])
        last = max(math.ceil(len(found) / PAGE), 1)
        number = min(max(whole_number("page") or 1, 1), last)
        listing = UnitPage(
            found[(number - 1) * PAGE : number * PAGE], len(found), number, last, order
        )
    return game_page(
        "units",
        view,
        board=view.board(),
        records=records,
        listing=listing,
        formations=by_formation,
        formation_index=formations.index(by_formation),
        as_list=request.args.get("as") == "list",
        measured=measures.has_distances(view),
    )


@blueprint.get("/games/<game>/units/<path:unit>")
def show(game: str, unit: str) -> str:
    view = game_view(game)
    unit = view.unit(unit).id
    moments = histories.unit_history(view, unit)
    record = histories.order_of_battle(view)[unit]
    lineage = formations.lineage(view, record)
    return game_page(
        "unit",
        view,
        record=record,
        lineage={
            name: formations.anchor(record.side, lineage[: at + 1])
            for at, name in enumerate(lineage)
        },
        board=view.board(),
        measured=measures.has_distances(view),
        moments=moments,
        turns=measures.game_stats(view).turns,
        track=(scene := track_scene(view, surface_of(view), unit, moments)) and scene.svg(),
        notes=_notes(view, unit=unit),
    )


@blueprint.get("/games/<game>/formations/<formation>", endpoint="formation")
def show_formation(game: str, formation: str) -> str:
    view = game_view(game)
    found = formations.find(view, formation)
    larger = (found.lineage[:depth] for depth in range(1, len(found.lineage)))
    return game_page(
        "formation",
        view,
        formation=found,
        above={each[-1]: formations.anchor(found.side, each) for each in larger},
        board=view.board(),
        moments=formations.story(view, found),
        turns=measures.game_stats(view).turns,
        track=(scene := formation_scene(view, surface_of(view), [e.piece.id for e in found.every]))
        and scene.svg(),
        most=SHOWN_WHOLE,
    )


@blueprint.get("/games/<game>/hexes/<path:hex>", endpoint="hex")
def show_hex(game: str, hex: str) -> str:
    view = game_view(game)
    told = histories.hex_history(view, hex, request.args.get("map", ""))
    step = view.last if told.climax is None else told.climax
    place = told.label if view.grid else told.places.get(told.map)
    return game_page(
        "hex",
        view,
        told=told,
        turns=measures.game_stats(view).turns,
        terrain=histories.terrain(view, told.label),
        shown_step=step,
        picture=place and draw_surroundings(view, surface_of(view), place, step),
        notes=_notes(view, label=told.label),
    )
