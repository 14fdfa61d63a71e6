"""Publishing a game: its pictures, files and embedded replay, and the articles made from it."""

from functools import partial
from typing import cast, get_args

import msgspec
from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.errors import RefusedError
from hexreplay.jobs import tasks
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import offline, pictures, vassal_files
from hexreplay.publishing.articles import block_picker, drafting, editing
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.captions import caveats
from hexreplay.publishing.formats import ExportOptions, check_export, export_game
from hexreplay.publishing.pictures import Interval
from hexreplay.render.figures import Figure
from hexreplay.web import jobs
from hexreplay.web.context import archive, body, game_and_step, game_view, switched_on, whole_number
from hexreplay.web.cross_site import CONTENT_POLICY
from hexreplay.web.pages import game_page, surface_of
from hexreplay.web.responses import download, see_other

blueprint = Blueprint("publishing", __name__)
# A drawing that is opened by itself runs no script, and fetches nothing.
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:"
blueprint.add_app_template_global(vassal_files.omissions, "vassal_omissions")


class NewFigure(msgspec.Struct, frozen=True):
    figure: Figure
    caption: str = ""
    article: str = ""


def _export_options(game: str) -> tuple[InterpretedLine, ExportOptions]:
    options = ExportOptions(
        first=whole_number("from"),
        width=whole_number("width"),
        plain=switched_on("plain"),
        reveal=switched_on("reveal"),
    )
    if not (written := request.args.get("figure")):
        view, step = game_and_step(game)
        return view, options._replace(step=step, map=request.args.get("map", ""))
    try:
        figure = msgspec.json.decode(written, type=Figure)
        without = msgspec.json.decode(request.args.get("without", "[]"), type=list[str])
    except msgspec.MsgspecError as error:
        raise RefusedError(f"The figure in this address cannot be read: {error}.") from error
    view, step = pictures.locate_step(archive(), game, figure.at)
    drawings = request.args.get("drawings") != "no"
    return view, options._replace(step=step, figure=figure, drawings=drawings, without=without)


def _file_name(view: InterpretedLine, step: int | None) -> str:
    return view.summary.name[:60] + ("" if step is None else f" step {step}")


@blueprint.get("/games/<game>/publish")
def show(game: str) -> str:
    view, options = _export_options(game)
    step = view.checked_step(options.step)
    figure = options.figure or Figure(view.game.step_id(step, view.line))
    return game_page(
        "publish",
        view,
        block=msgspec.to_builtins(Block("figure", game, figure)),
        step=step,
        written=[each for each in editing.list_articles(archive()) if game in each.content.text],
        most_frames=pictures.MOST_FRAMES,
    )


@blueprint.get("/games/<game>/diagram.<any(svg, png):extension>")
def diagram(game: str, extension: str) -> Response:
    view, options = _export_options(game)
    file = export_game(archive(), view, extension, options)
    # Shown where it is linked to, and named if it is saved.
    name = _file_name(view, options.step)
    response = download(file.data, name, extension, file.media_type, as_attachment=False)
    response.headers["Content-Security-Policy"] = PICTURE_POLICY
    return response


@blueprint.get("/games/<game>/export/<any(csv, gif, html, vsav, vlog):form>")
def export(game: str, form: str) -> ResponseReturnValue:
    view, options = _export_options(game)
    if interval := request.args.get("time_lapse"):
        if interval not in get_args(Interval):
            raise RefusedError("A time-lapse has a frame for each turn, or for each phase.")
        options = options._replace(time_lapse=cast(Interval, interval))
    options = options._replace(comments=switched_on("comments"))
    check_export(view, form, options)
    name = _file_name(view, options.step)
    return jobs.export(partial(tasks.write_game, game, view.line, form, options, name), name)


@blueprint.get("/games/<game>/bundle.zip")
def bundle(game: str) -> ResponseReturnValue:
    view, options = archive().view(game), ExportOptions(reveal=switched_on("reveal"))
    check_export(view, "bundle", options)
    return jobs.export(partial(tasks.write_bundle, game), view.summary.name)


@blueprint.get("/games/<game>/preview.png")
def preview(game: str) -> Response:
    """Draw the picture that other sites show for a link to the game."""
    view, step = game_and_step(game)
    figure = pictures.annotated_figure(view, step, archive().notebook(game))
    return Response(pictures.render_preview(view.for_export(), figure), mimetype="image/png")


@blueprint.post("/games/<game>/figures")
def add_figure(game: str) -> dict[str, str]:
    """Add a figure to an article, or begin an article with it."""
    new = body(NewFigure)
    block = Block("figure", game, new.figure, new.caption)
    article = block_picker.add_block(archive(), block, new.article)
    url = url_for("editor.edit", slug=article.slug)
    return {"slug": article.slug, "title": article.content.title, "url": url}


@blueprint.post("/games/<game>/draft")
def draft(game: str) -> Response:
    """Begin an article from a game's turns and notes."""
    view = game_view(game)
    laid_out = drafting.draft_article(view, surface_of(view), archive().notebook(game))
    return see_other("editor.edit", slug=editing.create(archive(), laid_out).slug)


@blueprint.get("/embed/<game>")
def embed(game: str) -> Response:
    """Show a replay for another site to put in a frame. It can be read, and changes nothing."""
    view, step = game_and_step(game)
    surface = surface_of(view)
    page = render_template(
        "embed.html",
        game=view.summary,
        step=step or 0,
        at=view.game.step_id(step or 0, view.line),
        cautions=caveats(view, surface),
        frames=offline.frames_json(view, surface, archive().notebook(game), 0, view.last),
    )
    policy = CONTENT_POLICY.replace("; frame-ancestors 'none'", "")
    return Response(page, headers={"Content-Security-Policy": policy})
