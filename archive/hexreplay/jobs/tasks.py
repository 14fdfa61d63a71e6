"""The tasks that a job can run. Each is plain data, so that another process can be given it.

Besides imports and exports, they are the work on a long draft, which is too much for the site's own
process, and the decoding of a pack's picture, which can take far more memory than its file.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from hexreplay.archive import Archive
from hexreplay.editing.packs import begin_from_module
from hexreplay.errors import ConflictError, RefusedError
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


class Task(Protocol):
    def run(self, context: JobContext) -> dict[str, Any]:
        """Do the work, and return its result as JSON."""


@dataclass(frozen=True)
class ImportTask:
    """Imports uploaded logs and modules."""

    logs: int
    """How many of the uploads are logs. The rest are modules."""
    into: str | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    keep_drafts: bool = False
    root: str = ""
    """Where the site's pages are, since a replay's frames name their pictures by address."""

    def run(self, context: JobContext) -> dict[str, Any]:
        logs, modules = context.uploads[: self.logs], context.uploads[self.logs :]
        about = (self.into, context.progress, self.options, self.keep_drafts)
        outcome = import_logs(context.archive, logs, modules, *about)
        context.archive.catalogue.catch_up()  # Or the next reader would have to.
        for done, game in enumerate(added := [game for game in outcome.games if game.added]):
            context.progress(done, len(added), "Preparing the replay")
            fill_projections(view := context.archive.view(game.id))
            frame_page_at(view, linked_surface(view, self.root), None, 0, self.root)
        games = [game._asdict() for game in outcome.games]
        return dict(msgspec.to_builtins(outcome)) | {"games": games}


def decode_outcome(result: dict[str, Any]) -> ImportOutcome:
    """Decode the result of an import job."""
    games = [list(game.values()) for game in result["games"]]
    return msgspec.convert(result | {"games": games}, ImportOutcome)


def _write_output(file: ExportedFile, name: str, context: JobContext) -> dict[str, Any]:
    context.output.write_bytes(file.data)
    return {"name": name, "extension": file.extension, "media_type": file.media_type}


@dataclass(frozen=True)
class GameExportTask:
    game: str
    line: str | None
    form: str
    wanted: ExportOptions
    name: str

    def run(self, context: JobContext) -> dict[str, Any]:
        view = context.archive.view(self.game, self.line)
        if self.form == "bundle":  # A module may be too large to hold in memory.
            bundles.write(context.archive, self.game, context.output)
            return {
                "name": self.name,
                "extension": bundles.EXTENSION,
                "media_type": "application/zip",
            }
        file = export_game(context.archive, view, self.form, self.wanted, context.progress)
        return _write_output(file, self.name, context)


@dataclass(frozen=True)
class ArticleExportTask:
    slug: str
    revision: int
    form: str

    def run(self, context: JobContext) -> dict[str, Any]:
        article = editing.find(context.archive, self.slug, self.revision)
        file = export_article(context.archive, article, self.form)
        name = f"{self.slug} {self.form}" if file.extension == "zip" else self.slug
        return _write_output(file, name, context)


def _preview(context: JobContext, draft: str) -> DraftPreview:
    return DraftPreview(context.archive, drafts.folder(context.archive).get(draft))


@dataclass(frozen=True)
class DraftLinesTask:
    """Writes a draft's lines as JSON, after making a change if it has one."""

    draft: str
    change: drafts.DraftEdit | None = None

    def run(self, context: JobContext) -> dict[str, Any]:
        if self.change:
            drafts.edit(context.archive, self.draft, self.change)
        context.output.write_bytes(encode_json(_preview(context, self.draft).report()))
        return {}


@dataclass(frozen=True)
class DraftFramesTask:
    """Writes the frames around a step of a draft as JSON."""

    draft: str
    near: int

    def run(self, context: JobContext) -> dict[str, Any]:
        frames = _preview(context, self.draft).frames(self.near, surface_for)
        context.output.write_bytes(encode_json(frames))
        return {}


@dataclass(frozen=True)
class DraftImportTask:
    """Imports a draft into the archive."""

    draft: str
    revision: int | None
    partial: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        outcome = drafts.finish(context.archive, self.draft, self.revision, self.partial)
        context.archive.catalogue.catch_up()  # Or the next reader would have to.
        return dict(msgspec.to_builtins(outcome))


@dataclass(frozen=True)
class PictureUploadTask:
    """Stores a scan, or a module's board. It joins the pack when the map is next saved."""

    title: str
    pack: str
    is_module: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        library, (upload,) = context.archive.library, context.uploads
        title = library.title(self.title, self.pack)
        try:
            if self.is_module:
                taken = module_boards.extract_board(
                    Module(upload.content), title.map.grid, any_way=title.own
                )
            else:
                taken = module_boards.ModuleBoard(pictures.convert_picture(upload.content))
        except UnreadableError as error:
            return {"problems": [msgspec.to_builtins(Problem(upload.name, None, str(error)))]}
        picture = taken.picture
        file = library.files.add(picture.data, pictures.SUFFIX)
        scan = {"file": file, "width": picture.width, "height": picture.height, "pins": taken.pins}
        return {"scan": msgspec.to_builtins(scan), "grid": msgspec.to_builtins(taken.grid)}


@dataclass(frozen=True)
class ModulePackTask:
    """Begins a pack from the module of a bound game."""

    game: str
    name: str

    def run(self, context: JobContext) -> dict[str, Any]:
        try:
            pack = begin_from_module(context.archive, self.game, self.name)
        except (UnreadableError, RefusedError, ConflictError) as error:
            return {"problem": str(error)}
        return {"title_id": pack.title, "name": pack.name}


@dataclass(frozen=True)
class PackImportTask:
    """Imports a pack's file, under a new name or as an update if asked."""

    name: str
    update: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        (upload,) = context.uploads
        try:
            done = import_pack(
                context.archive.library, upload.content, self.name, self.update, upload.name
            )
        except InvalidPackError as error:
            return {"problems": list(map(str, error.problems))}
        return msgspec.structs.asdict(done)
