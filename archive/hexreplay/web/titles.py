"""What hexreplay knows about each title, and where each value comes from."""

from collections.abc import Sequence
from functools import partial

from flask import Blueprint, Response, g, render_template, request
from flask.typing import ResponseReturnValue

from hexreplay.errors import ConflictError, RefusedError
from hexreplay.jobs import tasks
from hexreplay.packs import custom_titles, missing_data
from hexreplay.packs.custom_titles import TitleOutline
from hexreplay.packs.editors.counters import extra_values, values_in_use
from hexreplay.schemas.archive import ListedTitle, listed_title
from hexreplay.web import jobs
from hexreplay.web.context import archive, form_number
from hexreplay.web.errors import refused_on, status_of
from hexreplay.web.openapi import operation
from hexreplay.web.packs import pack_page, see_pack
from hexreplay.web.responses import see_other
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.titledata.own_titles import COLOURS
from hexreplay_engine.titles.registry import rulebook_of

blueprint = Blueprint("titles", __name__)


@blueprint.get("/titles")
def index(problems: Sequence[str] = (), clash: bool = False) -> str:
    library = archive().library
    context = {"titles": library.listed_titles(), "problems": problems, "clash": clash}
    return render_template("packs/titles.html", library=library, **context)


@blueprint.get("/api/v1/titles")
@operation()
def listing() -> list[ListedTitle]:
    """List the titles, their scenarios, and how each rule is covered."""
    return list(map(listed_title, archive().library.listed_titles()))


@blueprint.post("/titles")
def import_pack() -> ResponseReturnValue:
    upload = request.files.get("file")
    if not upload or not upload.filename:
        return index(["Choose a pack's zip file."]), 422
    name, update = request.form.get("name", "").strip(), "update" in request.form
    try:
        done = jobs.run_with_file(partial(tasks.store_pack, name, update), upload)
    except (ConflictError, RefusedError) as error:
        return index([str(error)], clash=True), status_of(error)
    if "problems" in done:
        return index(done["problems"]), 422
    news = "imported" if done["added"] else "repeat"
    return see_other("packs.show", title=done["title"], pack=done["name"], news=news)


@blueprint.get("/titles/<title>")
def show(title: str) -> str:
    titles = archive().library
    titles.require_title(title)
    pack = request.args.get("pack", "")
    data = titles.title(title, pack if pack in titles.packs(title) else "")
    return render_template(
        "title.html",
        title=data,
        pack=pack if data.shipped and not data.own else "",
        packs=[each for each in titles.listed_packs(title) if each.name],
        gaps=missing_data.find_gaps(data),
        extra_values=extra_values,
        values_in_use=values_in_use,
        coverage=rulebook_of(data).coverage(data),
    )


@blueprint.post("/titles/<title>/packs")
@refused_on(show)
def begin_pack(title: str) -> Response:
    pack = archive().library.begin(title, request.form.get("name", ""), {}, "Began the pack")
    return see_pack("packs.show", pack)


def _outline() -> TitleOutline:
    form = request.form
    sides = list(zip(form.getlist("side"), form.getlist("colour"), strict=False))
    texts = {name: form.get(name, "") for name in TitleOutline._fields if name != "sides"}
    return TitleOutline(sides=sides, **texts)


@blueprint.get("/titles/new")
def new() -> str:
    """Show the form that begins a custom title."""
    outline = _outline() if "refusal" in g else TitleOutline()
    return render_template("packs/new.html", outline=outline, colours=COLOURS)


@blueprint.post("/titles/new")
@refused_on(new)
def create() -> Response:
    grid = Grid(
        form_number("columns", 2, 99),
        form_number("rows", 2, 99),
        "odd" if request.form.get("stagger") == "odd" else "even",
        "dotted" if request.form.get("labels") == "dotted" else "plain",
    )
    return see_pack("packs.show", custom_titles.create_title(archive().library, _outline(), grid))


@blueprint.get("/titles/<title>/edit/sides", defaults={"pack": ""})
def sides(title: str, pack: str) -> str:
    """Show the form for a custom title's name and sides."""
    stored = archive().library.stored(title, pack)
    outline = _outline() if "refusal" in g else custom_titles.outline_of(stored.data)
    return pack_page("sides", stored, outline=outline, colours=COLOURS)


@blueprint.post("/titles/<title>/edit/sides", defaults={"pack": ""})
@refused_on(sides)
def save_sides(title: str, pack: str) -> Response:
    stored = archive().library.stored(title, pack)
    custom_titles.change_title(archive().library, stored, form_number("version"), _outline())
    return see_pack("packs.show", stored, news="saved")
