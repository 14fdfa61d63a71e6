"""Publishing a game: its pictures, its files, and the articles that are made from it."""

from typing import cast, get_args

import msgspec
from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.errors import RefusedError
from hexreplay.jobs.tasks import GameExportTask
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import pictures, vassal_files
from hexreplay.publishing.articles import block_picker, drafting, editing
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.formats import ExportOptions, check_export, export_game
from hexreplay.publishing.pictures import Interval
from hexreplay.render.figures import Figure
from hexreplay.web import jobs
from hexreplay.web.context import archive, body, game_and_step, game_view, switched_on, whole_number
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.responses import download

blueprint = Blueprint("publishing", __name__, url_prefix="/games/<game>")
# A drawing that is opened by itself runs no script, and fetches nothing.
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
blueprint.add_app_template_global(vassal_files.omissions, "vassal_omissions")


class NewFigure(msgspec.Struct, frozen=True):
    figure: Figure
    caption: str = ""
    article: str = ""


def _export_options(game: str) -> tuple[InterpretedLine, ExportOptions]:
    sizes = whole_number("from"), whole_number("width")
    plain, reveal = switched_on("plain"), switched_on("reveal")
    if not (written := request.args.get("figure")):
        view, step = game_and_step(game)
        return view, ExportOptions(
            step, None, *sizes, map=request.args.get("map", ""), plain=plain, reveal=reveal
        )
    try:
        figure = msgspec.json.decode(written, type=Figure)
        without = msgspec.json.decode(request.args.get("without", "[]"), type=list[str])
    except msgspec.MsgspecError as error:
        raise RefusedError(f"The figure in this address cannot be read: {error}.") from error
    view, step = pictures.locate_step(archive(), game, figure.at)
    drawings = request.args.get("drawings") != "no"
    return view, ExportOptions(
        step, figure, *sizes, plain=plain, reveal=reveal, drawings=drawings, without=without
    )


def _file_name(view: InterpretedLine, step: int | None) -> str:
    return view.summary.name[:60] + ("" if step is None else f" step {step}")


@blueprint.get("/publish")
def show(game: str) -> str:
    view, options = _export_options(game)
    step = view.last if options.step is None else options.step
    figure = options.figure or Figure(view.game.step_id(step, view.line))
    return game_page(
        "publish",
        view,
        block=msgspec.to_builtins(Block("figure", game, figure)),
        step=step,
        written=[each for each in editing.list_articles(archive()) if game in each.content.text],
        most_frames=pictures.MOST_FRAMES,
    )


@blueprint.get("/diagram.<any(svg, png):extension>")
def diagram(game: str, extension: str) -> Response:
    view, options = _export_options(game)
    file = export_game(archive(), view, extension, options)
    response = download(file.data, _file_name(view, options.step), extension, file.media_type)
    # Shown where it is linked to, and named if it is saved.
    disposition = response.headers["Content-Disposition"].replace("attachment", "inline", 1)
    response.headers["Content-Disposition"] = disposition
    response.headers["Content-Security-Policy"] = PICTURE_POLICY
    return response


@blueprint.get("/export/<any(csv, gif, html, vsav, vlog):form>")
def export(game: str, form: str) -> ResponseReturnValue:
    view, options = _export_options(game)
    if interval := request.args.get("time_lapse"):
        if interval not in get_args(Interval):
            raise RefusedError("A time-lapse has a frame for each turn, or for each phase.")
        options = options._replace(time_lapse=cast(Interval, interval))
    options = options._replace(comments=switched_on("comments"))
    check_export(view, form, options)
    name = _file_name(view, options.step)
    return jobs.export(GameExportTask(game, view.line, form, options, name), name)


@blueprint.get("/bundle.zip")
def bundle(game: str) -> ResponseReturnValue:
    view, options = archive().view(game), ExportOptions(reveal=switched_on("reveal"))
    check_export(view, "bundle", options)
    return jobs.export(GameExportTask(game, None, "bundle", options, game), view.summary.name)


@blueprint.get("/preview.png")
def preview(game: str) -> Response:
    """Draw the picture that other sites show for a link to the game."""
    view, step = game_and_step(game)
    figure = pictures.annotated_figure(view, step, archive().notebook(game))
    return Response(pictures.render_preview(view.for_export(), figure), mimetype="image/png")


@blueprint.post("/figures")
def add_figure(game: str) -> dict[str, str]:
    """Add a figure to an article, or begin an article with it."""
    new = body(NewFigure)
    article = block_picker.add_block(
        archive(), Block("figure", game, new.figure, new.caption), new.article
    )
    url = url_for("editor.edit", slug=article.slug)
    return {"slug": article.slug, "title": article.content.title, "url": url}


@blueprint.post("/draft")
def draft(game: str) -> ResponseReturnValue:
    """Begin an article from a game's turns and notes."""
    view = game_view(game)
    laid_out = drafting.draft_article(view, surface_of(view), archive().notebook(game))
    return redirect(url_for("editor.edit", slug=editing.create(archive(), laid_out).slug), 303)
