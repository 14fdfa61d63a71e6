"""The work on a long draft, which is too much for the site's own process."""

from dataclasses import dataclass
from typing import Any

import msgspec

from hexreplay.ingest import drafts
from hexreplay.ingest.draft_preview import DraftPreview
from hexreplay.jobs.tasks import JobContext
from hexreplay.render.replay.frames import encoded
from hexreplay.render.surface_factory import surface_for


def _proof(context: JobContext, draft: str) -> DraftPreview:
    return DraftPreview(context.archive, drafts.folder(context.archive).get(draft))


@dataclass(frozen=True)
class DraftLines:
    """Writes a draft's lines as JSON, after making a change if it has one."""

    draft: str
    change: drafts.DraftEdit | None = None

    def run(self, context: JobContext) -> dict[str, Any]:
        if self.change:
            drafts.edit(context.archive, self.draft, self.change)
        context.output.write_bytes(encoded(_proof(context, self.draft).report()))
        return {}


@dataclass(frozen=True)
class DraftFrames:
    """Writes the frames around a step of a draft as JSON."""

    draft: str
    near: int

    def run(self, context: JobContext) -> dict[str, Any]:
        context.output.write_bytes(
            encoded(_proof(context, self.draft).frames(self.near, surface_for))
        )
        return {}


@dataclass(frozen=True)
class DraftImport:
    """Imports a draft into the archive."""

    draft: str
    revision: int | None
    partial: bool

    def run(self, context: JobContext) -> dict[str, Any]:
        outcome = drafts.finish(context.archive, self.draft, self.revision, self.partial)
        context.archive.catalogue.catch_up()  # Or the next reader would have to.
        return dict(msgspec.to_builtins(outcome))
