"""The editors of a pack: its map, charts, counters and scenarios."""

from functools import partial
from typing import Any, BinaryIO, cast

from flask import Blueprint, Response, request
from msgspec import Struct
from werkzeug.datastructures import FileStorage

from hexreplay.errors import NotFoundError
from hexreplay.jobs import tasks
from hexreplay.packs.editors import maps, saving, sheets
from hexreplay.packs.editors.charts import chart_sheets
from hexreplay.packs.editors.counters import counter_sheet
from hexreplay.packs.editors.scenarios import force_rows, scenario_sheets
from hexreplay.packs.validation.pack import InvalidPackError
from hexreplay.render import terrain
from hexreplay.schemas.refusals import refusal
from hexreplay.store.packs import StoredPack
from hexreplay.text import read_text
from hexreplay.web import jobs
from hexreplay.web.context import archive, body
from hexreplay.web.errors import archive_error, causes_of, refused_on
from hexreplay.web.packs import pack_page, pack_route, see_pack
from hexreplay.web.responses import csv_download, json_response
from hexreplay_engine.problems import Problem, UnreadableError, quoted
from hexreplay_engine.titledata.maps import Map

blueprint = Blueprint("pack_editors", __name__)


class _MapEdit(Struct):
    version: int
    map: Map


class _SheetEdit(Struct):
    version: int
    rows: list[list[str]]


def _upload() -> FileStorage:
    if not (upload := request.files.get("file")):
        raise UnreadableError("Choose a file.")
    return upload


@blueprint.errorhandler(UnreadableError)
def bad_upload(error: UnreadableError) -> Response:
    name = getattr(request.files.get("file"), "filename", "")
    return json_response({"problems": [Problem(name, None, str(error))]}, 422)


@blueprint.errorhandler(InvalidPackError)
def refuse_edit(error: InvalidPackError) -> Response:
    """Refuse an editor's saving without naming the pack's files, which its user has never seen."""
    if request.method != "PUT":
        return archive_error(error)
    return json_response(refusal(*causes_of(error)), 422)


@pack_route(blueprint, "/map")
def map_page(pack: StoredPack) -> str:
    editor = maps.editor_data(archive().library.title_with(pack))
    return pack_page("map", pack, editor=editor, terrain=terrain)


@pack_route(blueprint, "/map", "PUT")
def save_map(pack: StoredPack) -> dict[str, int]:
    sent = body(_MapEdit)
    return {"version": maps.save_map(archive().library, pack, sent.version, sent.map).version}


@pack_route(blueprint, "/picture", "POST")
def upload_picture(pack: StoredPack) -> Response:
    task = partial(tasks.store_picture, pack.title, pack.name, request.form.get("kind") == "module")
    result = jobs.run_with_file(task, _upload())
    return json_response(result, 422 if "problems" in result else 200)


@pack_route(blueprint, "/charts")
def charts(pack: StoredPack) -> str:
    return pack_page("charts", pack, sheets=chart_sheets(archive().library.title_with(pack)))


@pack_route(blueprint, "/counters")
def counters(pack: StoredPack) -> str:
    return pack_page("counters", pack, sheets=[counter_sheet(archive().library.title_with(pack))])


@pack_route(blueprint, "/scenarios")
def scenarios(pack: StoredPack) -> str:
    found = archive().catalogue.search(pack.title)
    games = [game for game in found if game.title == pack.title and game.module is None]
    return pack_page("scenarios", pack, games=games[:200])


@pack_route(blueprint, "/scenarios", "POST")
@refused_on(scenarios)
def add_scenario(pack: StoredPack) -> Response:
    name, copy_of = request.form.get("name", ""), request.form.get("copy", "")
    added = saving.add_scenario(archive().library, pack, name, copy_of)
    return see_pack(".scenario", pack, scenario=added.id)


@pack_route(blueprint, "/scenarios/<scenario>")
def scenario(pack: StoredPack, scenario: str) -> str:
    title = archive().library.title_with(pack)
    if scenario not in title.scenarios:
        raise NotFoundError(f"There is no scenario {quoted(scenario)} here.")
    printed = (title.shipped or title).scenarios.get(scenario)
    return pack_page(
        "scenario",
        pack,
        scenario=title.scenarios[scenario],
        printed=printed,
        printed_rows=[row for f in (printed.forces if printed else ()) for row, _ in force_rows(f)],
        sheets=scenario_sheets(title, pack.data, scenario),
    )


@pack_route(blueprint, "/scenarios/<scenario>/remove", "POST")
def remove_scenario(pack: StoredPack, scenario: str) -> Response:
    saving.remove_scenario(archive().library, pack, scenario, pack.version)
    return see_pack(".scenarios", pack)


def _sheet(pack: StoredPack) -> sheets.EditorSheet:
    return saving.find_sheet(archive().library, pack, request.args.get("part", ""))


@pack_route(blueprint, "/table", "POST")
def check_sheet(pack: StoredPack) -> Response:
    """List the cells that saving would refuse."""
    refusals = saving.check_sheet(_sheet(pack), pack, body(_SheetEdit).rows)
    return json_response({"refusals": refusals})


@pack_route(blueprint, "/table", "PUT")
def save_sheet(pack: StoredPack) -> dict[str, Any]:
    sheet, sent = _sheet(pack), body(_SheetEdit)
    saved = saving.save_sheet(archive().library, pack, sheet, sent.version, sent.rows)
    return {"version": saved.version, "sheet": _sheet(saved).json}


@pack_route(blueprint, "/table.csv")
def sheet_csv(pack: StoredPack) -> Response:
    sheet = _sheet(pack)
    headings, *rows = sheet.csv_rows
    return csv_download(f"{pack.title} {sheet.name}", (headings, rows))


@pack_route(blueprint, "/table.csv", "POST")
def read_csv(pack: StoredPack) -> dict[str, Any]:
    """Merge a CSV file into a sheet's cells, to be looked over. Nothing is stored."""
    return {"rows": sheets.merge_csv(_sheet(pack), read_text(cast(BinaryIO, _upload().stream)))}
