"""The tasks that a job can run. Each is plain data, so that another process can be given it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from hexreplay.archive import Archive
from hexreplay.ingest.documents import ImportOptions
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.unpacking import Upload
from hexreplay.progress import Progress
from hexreplay.publishing import bundles
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.exporting import export_article
from hexreplay.publishing.formats import ExportedFile, ExportOptions, export_game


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
class Import:
    """Imports uploaded logs and modules."""

    logs: int
    """How many of the uploads are logs. The rest are modules."""
    into: str | None = None
    wishes: ImportOptions = field(default_factory=ImportOptions)
    keep_drafts: bool = False

    def run(self, context: JobContext) -> dict[str, Any]:
        logs, modules = context.uploads[: self.logs], context.uploads[self.logs :]
        about = (self.into, context.progress, self.wishes, self.keep_drafts)
        outcome = import_logs(context.archive, logs, modules, *about)
        context.archive.catalogue.catch_up()  # Or the next reader would have to.
        games = [game._asdict() for game in outcome.games]
        return dict(msgspec.to_builtins(outcome)) | {"games": games}


def outcome_of(result: dict[str, Any]) -> ImportOutcome:
    """Decode the result of an import job."""
    games = [list(game.values()) for game in result["games"]]
    return msgspec.convert(result | {"games": games}, ImportOutcome)


def _write_output(file: ExportedFile, name: str, context: JobContext) -> dict[str, Any]:
    context.output.write_bytes(file.data)
    return {"name": name, "extension": file.extension, "media_type": file.media_type}


@dataclass(frozen=True)
class GameExport:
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
class ArticleExport:
    slug: str
    revision: int
    form: str

    def run(self, context: JobContext) -> dict[str, Any]:
        article = editing.find(context.archive, self.slug, self.revision)
        file = export_article(context.archive, article, self.form)
        name = f"{self.slug} {self.form}" if file.extension == "zip" else self.slug
        return _write_output(file, name, context)
