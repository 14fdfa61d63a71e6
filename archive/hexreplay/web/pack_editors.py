"""The editors of a pack: its map, charts, counters and scenarios."""

from typing import Any, BinaryIO, cast

import msgspec
from flask import Blueprint, Response, redirect, request
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug.datastructures import FileStorage

from hexreplay.errors import NotFoundError
from hexreplay.jobs.tasks import PictureUploadTask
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
from hexreplay.web.pack_pages import pack_page, pack_route, pack_url, refused_on
from hexreplay.web.responses import csv_download, json_response
from hexreplay_engine.problems import Problem, UnreadableError, quoted
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.titles import Title

blueprint = Blueprint("pack_editors", __name__)


class _MapEdit(Struct):
    version: int
    map: Map


class _SheetEdit(Struct):
    version: int
    rows: list[list[str]]


def _pack_and_title(title: str, pack: str) -> tuple[StoredPack, Title]:
    stored = archive().library.stored(title, pack)
    return stored, archive().library.title(title, stored.name)


def _upload() -> FileStorage:
    if not (upload := request.files.get("file")):
        raise UnreadableError("Choose a file.")
    return upload


@blueprint.errorhandler(UnreadableError)
def bad_upload(error: UnreadableError) -> ResponseReturnValue:
    name = getattr(request.files.get("file"), "filename", "")
    return {"problems": [msgspec.to_builtins(Problem(name, None, str(error)))]}, 422


@pack_route(blueprint, "/map")
def map_page(title: str, pack: str) -> str:
    stored, data = _pack_and_title(title, pack)
    return pack_page("map", stored, editor=maps.editor_data(data), terrain=terrain)


@pack_route(blueprint, "/map", "PUT")
def save_map(title: str, pack: str) -> ResponseReturnValue:
    stored = archive().library.stored(title, pack)
    sent = body(_MapEdit)
    try:
        return {"version": maps.save_map(archive().library, stored, sent.version, sent.map).version}
    except InvalidPackError as error:
        return _refused(error)


def _refused(error: InvalidPackError) -> ResponseReturnValue:
    """Refuse a pack without naming its files, which the editor's user has never seen."""
    return json_response(refusal(*(each.message for each in error.problems)), 422)


@pack_route(blueprint, "/picture", "POST")
def upload_picture(title: str, pack: str) -> ResponseReturnValue:
    stored = archive().library.stored(title, pack)
    task = PictureUploadTask(title, stored.name, request.form.get("kind") == "module")
    result = jobs.run_with_file(task, _upload())
    return result, 422 if "problems" in result else 200


@pack_route(blueprint, "/charts")
def charts(title: str, pack: str) -> str:
    stored, data = _pack_and_title(title, pack)
    return pack_page("charts", stored, sheets=chart_sheets(data))


@pack_route(blueprint, "/counters")
def counters(title: str, pack: str) -> str:
    stored, data = _pack_and_title(title, pack)
    return pack_page("counters", stored, sheets=[counter_sheet(data)])


@pack_route(blueprint, "/scenarios")
def scenarios(title: str, pack: str) -> str:
    stored = archive().library.stored(title, pack)
    games = [g for g in archive().catalogue.search(title) if g.title == title and g.module is None]
    return pack_page("scenarios", stored, games=games[:200])


@pack_route(blueprint, "/scenarios", "POST")
@refused_on(scenarios)
def add_scenario(title: str, pack: str) -> ResponseReturnValue:
    stored = archive().library.stored(title, pack)
    form = request.form
    added = saving.add_scenario(
        archive().library, stored, form.get("name", ""), form.get("copy", "")
    )
    return redirect(pack_url("pack_editors.scenario", stored, scenario=added.id), 303)


@pack_route(blueprint, "/scenarios/<scenario>")
def scenario(title: str, pack: str, scenario: str) -> str:
    stored, data = _pack_and_title(title, pack)
    if scenario not in data.scenarios:
        raise NotFoundError(f"There is no scenario {quoted(scenario)} here.")
    printed = (data.shipped or data).scenarios.get(scenario)
    return pack_page(
        "scenario",
        stored,
        scenario=data.scenarios[scenario],
        printed=printed,
        printed_rows=[row for f in (printed.forces if printed else ()) for row, _ in force_rows(f)],
        sheets=scenario_sheets(data, stored.data, scenario),
    )


@pack_route(blueprint, "/scenarios/<scenario>/remove", "POST")
def remove_scenario(title: str, pack: str, scenario: str) -> ResponseReturnValue:
    stored = archive().library.stored(title, pack)
    saving.remove_scenario(archive().library, stored, scenario, stored.version)
    return redirect(pack_url("pack_editors.scenarios", stored), 303)


def _sheet(title: str, pack: str) -> tuple[StoredPack, sheets.EditorSheet]:
    stored = archive().library.stored(title, pack)
    return stored, saving.find_sheet(archive().library, stored, request.args.get("part", ""))


@pack_route(blueprint, "/table", "POST")
def check_sheet(title: str, pack: str) -> dict[str, Any]:
    """List the cells that saving would refuse."""
    stored, sheet = _sheet(title, pack)
    return {
        "refusals": msgspec.to_builtins(saving.check_sheet(sheet, stored, body(_SheetEdit).rows))
    }


@pack_route(blueprint, "/table", "PUT")
def save_sheet(title: str, pack: str) -> ResponseReturnValue:
    stored, sheet = _sheet(title, pack)
    sent = body(_SheetEdit)
    try:
        saved = saving.save_sheet(archive().library, stored, sheet, sent.version, sent.rows)
    except InvalidPackError as error:
        return _refused(error)
    return {"version": saved.version, "sheet": _sheet(title, pack)[1].json}


@pack_route(blueprint, "/table.csv")
def sheet_csv(title: str, pack: str) -> Response:
    sheet = _sheet(title, pack)[1]
    headings, *rows = sheet.csv_rows
    return csv_download(f"{title} {sheet.name}", (headings, rows))


@pack_route(blueprint, "/table.csv", "POST")
def read_csv(title: str, pack: str) -> dict[str, Any]:
    """Merge a CSV file into a sheet's cells, to be looked over. Nothing is stored."""
    return {
        "rows": sheets.merge_csv(
            _sheet(title, pack)[1], read_text(cast(BinaryIO, _upload().stream))
        )
    }
