"""What a job can be. Each is plain data, so that it can be handed to another process."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from hexreplay import bundles
from hexreplay.archive import Archive
from hexreplay.importers.gathering import Upload
from hexreplay.importers.outcome import Outcome
from hexreplay.importing import import_logs
from hexreplay.importing.papers import Wishes
from hexreplay.progress import Progress
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.exporting import export_article
from hexreplay.publishing.formats import File, Wanted, export_game


class Bench(NamedTuple):
    """What a task works with."""

    archive: Archive
    uploads: Sequence[Upload]
    output: Path
    progress: Progress


class Task(Protocol):
    def run(self, bench: Bench) -> dict[str, Any]:
        """Its result, as JSON."""


@dataclass(frozen=True)
class Import:
    logs: int
    """How many of the uploads are logs. The rest are modules."""
    into: str | None = None
    wishes: Wishes = field(default_factory=Wishes)
    keep_drafts: bool = False

    def run(self, bench: Bench) -> dict[str, Any]:
        logs, modules = bench.uploads[: self.logs], bench.uploads[self.logs :]
        about = (self.into, bench.progress, self.wishes, self.keep_drafts)
        outcome = import_logs(bench.archive, logs, modules, *about)
        bench.archive.catalogue.catch_up()  # Or the next reader would have to.
        games = [game._asdict() for game in outcome.games]
        return dict(msgspec.to_builtins(outcome)) | {"games": games}


def outcome_of(result: dict[str, Any]) -> Outcome:
    games = [list(game.values()) for game in result["games"]]
    return msgspec.convert(result | {"games": games}, Outcome)


def _written(file: File, name: str, bench: Bench) -> dict[str, Any]:
    bench.output.write_bytes(file.data)
    return {"name": name, "extension": file.extension, "media_type": file.media_type}


@dataclass(frozen=True)
class GameExport:
    game: str
    line: str | None
    form: str
    wanted: Wanted
    name: str

    def run(self, bench: Bench) -> dict[str, Any]:
        view = bench.archive.view(self.game, self.line)
        if self.form == "bundle":  # A module may be too large to hold in memory.
            bundles.write(bench.archive, self.game, bench.output)
            return {
                "name": self.name,
                "extension": bundles.EXTENSION,
                "media_type": "application/zip",
            }
        file = export_game(bench.archive, view, self.form, self.wanted, bench.progress)
        return _written(file, self.name, bench)


@dataclass(frozen=True)
class ArticleExport:
    slug: str
    revision: int
    form: str

    def run(self, bench: Bench) -> dict[str, Any]:
        article = editing.find(bench.archive, self.slug, self.revision)
        file = export_article(bench.archive, article, self.form)
        name = f"{self.slug} {self.form}" if file.extension == "zip" else self.slug
        return _written(file, name, bench)
