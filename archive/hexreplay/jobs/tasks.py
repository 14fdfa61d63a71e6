"""The tasks that a job can run.

A task is one of these functions with all but its context bound by ``partial``, which another
process can be given. Besides imports and exports, they are the work on a long draft, which is too
much for the site's own process, and the decoding of a pack's picture, which can take far more
memory than its file.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec

from hexreplay.archive import Archive
from hexreplay.editing.packs import begin_from_module
from hexreplay.gc_tuning import collect_seldom
from hexreplay.ingest import drafts
from hexreplay.ingest.draft_preview import DraftPreview
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.options import ImportOptions
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.unpacking import Upload
from hexreplay.packs import module_boards, pictures
from hexreplay.packs.transfer import import_pack
from hexreplay.packs.validation.pack import InvalidPackError
from hexreplay.progress import Progress
from hexreplay.publishing import bundles
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.exporting import export_article
from hexreplay.publishing.formats import ExportedFile, ExportOptions, export_game
from hexreplay.render.replay.frame_pages import fill_projections, frame_page_at
from hexreplay.render.replay.frames import encode_json
from hexreplay.render.surface_factory import linked_surface, surface_for
from hexreplay.vassal.module import Module
from hexreplay_engine.problems import Problem, UnreadableError


class JobContext(NamedTuple):
    """What a task works with."""

    archive: Archive
    uploads: Sequence[Upload]
    output: Path
    progress: Progress


Result: TypeAlias = dict[str, Any]
"""What a task came to. The site gets it as JSON."""
Task: TypeAlias = Callable[[JobContext], Result]


def _encode_outcome(outcome: ImportOutcome) -> Result:
    games = [game._asdict() for game in outcome.games]
    return dict(msgspec.to_builtins(outcome)) | {"games": games}


def decode_outcome(result: Result) -> ImportOutcome:
    """Decode the result of a task that imports."""
    games = [list(game.values()) for game in result["games"]]
    return msgspec.convert(result | {"games": games}, ImportOutcome)


def import_uploads(
    logs: int,
    into: str | None,
    options: ImportOptions,
    keep_drafts: bool,
    root: str,
    context: JobContext,
) -> Result:
    """Import the uploads, of which the first ``logs`` are logs and the rest are modules.

    ``root`` is where the site's pages are, since a replay's frames name their pictures by address.
    """
    collect_seldom()
    archive, uploads, _, progress = context
    outcome = import_logs(
        archive, uploads[:logs], uploads[logs:], into, progress, options, keep_drafts
    )
    archive.catalogue.catch_up()  # Or the next reader would have to.
    for done, game in enumerate(added := [game for game in outcome.games if game.added]):
        progress(done, len(added), "Preparing the replay")
        fill_projections(view := archive.view(game.id))
        frame_page_at(view, linked_surface(view, root), None, 0, root)
    return _encode_outcome(outcome)


def _write_output(file: ExportedFile, name: str, context: JobContext) -> Result:
    context.output.write_bytes(file.data)
    return {"name": name, "extension": file.extension, "media_type": file.media_type}


def write_game(
    game: str, line: str, form: str, wanted: ExportOptions, name: str, context: JobContext
) -> Result:
    view = context.archive.view(game, line)
    file = export_game(context.archive, view, form, wanted, context.progress)
    return _write_output(file, name, context)


def write_bundle(game: str, context: JobContext) -> Result:
    """Write a bundle straight to the output, since a module may be too large to hold in memory."""
    bundles.write(context.archive, game, context.output)
    return {"name": game, "extension": bundles.EXTENSION, "media_type": "application/zip"}


def write_article(slug: str, revision: int, form: str, context: JobContext) -> Result:
    file = export_article(context.archive, editing.find(context.archive, slug, revision), form)
    return _write_output(file, f"{slug} {form}" if file.extension == "zip" else slug, context)


def _preview(draft: str, context: JobContext) -> DraftPreview:
    return DraftPreview(context.archive, drafts.folder(context.archive).get(draft))


def write_draft_lines(draft: str, change: drafts.DraftEdit | None, context: JobContext) -> Result:
    """Write a draft's lines as JSON, after making a change if there is one."""
    if change:
        drafts.edit(context.archive, draft, change)
    context.output.write_bytes(encode_json(_preview(draft, context).report()))
    return {}


def write_draft_frames(draft: str, near: int, context: JobContext) -> Result:
    """Write the frames around a step of a draft as JSON."""
    context.output.write_bytes(encode_json(_preview(draft, context).frames(near, surface_for)))
    return {}


def import_draft(draft: str, revision: int | None, partial: bool, context: JobContext) -> Result:
    outcome = drafts.finish(context.archive, draft, revision, partial)
    context.archive.catalogue.catch_up()  # Or the next reader would have to.
    return _encode_outcome(outcome)


def store_picture(title_id: str, pack: str, is_module: bool, context: JobContext) -> Result:
    """Store a scan, or a module's board. It joins the pack when the map is next saved."""
    library, (upload,) = context.archive.library, context.uploads
    title = library.title(title_id, pack)
    try:
        if is_module:
            taken = module_boards.extract_board(
                Module(upload.content), title.map.grid, any_way=title.own
            )
        else:
            taken = module_boards.ModuleBoard(pictures.convert_picture(upload.content))
    except UnreadableError as error:
        return {"problems": [Problem(upload.name, None, str(error))]}
    picture = taken.picture
    file = library.files.add(picture.data, pictures.SUFFIX)
    scan = {"file": file, "width": picture.width, "height": picture.height, "pins": taken.pins}
    return {"scan": scan, "grid": taken.grid}


def begin_module_pack(game: str, name: str, context: JobContext) -> Result:
    """Begin a pack from the module of a bound game."""
    pack = begin_from_module(context.archive, game, name)
    return {"title": pack.title, "pack": pack.name}


def store_pack(name: str, update: bool, context: JobContext) -> Result:
    """Import a pack's file, under a new name or as an update if asked."""
    (upload,) = context.uploads
    try:
        done = import_pack(context.archive.library, upload.content, name, update, upload.name)
    except InvalidPackError as error:
        return {"problems": list(map(str, error.problems))}
    return msgspec.structs.asdict(done)
