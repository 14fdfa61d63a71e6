"""The data behind the units, score and luck pages, as JSON and as CSV."""

from flask import Blueprint, Response, request

from hexreplay.schemas import analysis as analysis_reports
from hexreplay.schemas.games import Json
from hexreplay.web.downloads import csv_download
from hexreplay.web.requests import game_view

blueprint = Blueprint("analysis", __name__)


@blueprint.get("/api/v1/games/<game>/units")
def units(game: str) -> list[Json]:
    return analysis_reports.units(game_view(game))


@blueprint.get("/api/v1/games/<game>/hexes/<path:hex>")
def hex_history(game: str, hex: str) -> Json:
    return analysis_reports.hex_history(game_view(game), hex, request.args.get("map", ""))


@blueprint.get("/api/v1/games/<game>/course")
def course(game: str) -> Json:
    return analysis_reports.course(game_view(game))


@blueprint.get("/api/v1/games/<game>/luck")
def luck(game: str) -> Json:
    return analysis_reports.stats(game_view(game))


@blueprint.get("/games/<game>/tables/<table>.csv")
def table(game: str, table: str) -> Response:
    view = game_view(game)
    subject = analysis_reports.Subject(*(request.args.get(k, "") for k in ("unit", "hex", "map")))
    name = f"{view.summary.name[:40]} {table} {subject.unit or subject.hex}"
    return csv_download(name, *analysis_reports.table(view, table, subject))
