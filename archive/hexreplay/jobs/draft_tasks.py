"""The work on a long draft, which is too much for the site's own process."""

from dataclasses import dataclass
from typing import Any

import msgspec

from hexreplay.drawing.film import encoded
from hexreplay.importing import drafts
from hexreplay.importing.proofs import Proof
from hexreplay.jobs.tasks import Bench
from hexreplay.publishing.pictures import standalone


def _proof(bench: Bench, draft: str) -> Proof:
    return Proof(bench.archive, drafts.folder(bench.archive).get(draft))


@dataclass(frozen=True)
class DraftLines:
    """Writes a draft's lines as JSON, after making a change if it has one."""

    draft: str
    change: drafts.Edit | None = None

    def run(self, bench: Bench) -> dict[str, Any]:
        if self.change:
            drafts.edit(bench.archive, self.draft, self.change)
        bench.output.write_bytes(encoded(_proof(bench, self.draft).report()))
        return {}


@dataclass(frozen=True)
class DraftFilm:
    """Writes the frames around a step of a draft as JSON."""

    draft: str
    near: int

    def run(self, bench: Bench) -> dict[str, Any]:
        bench.output.write_bytes(encoded(_proof(bench, self.draft).film(self.near, standalone)))
        return {}


@dataclass(frozen=True)
class DraftImport:
    draft: str
    revision: int | None
    partial: bool

    def run(self, bench: Bench) -> dict[str, Any]:
        outcome = drafts.finish(bench.archive, self.draft, self.revision, self.partial)
        bench.archive.catalogue.catch_up()  # Or the next reader would have to.
        return dict(msgspec.to_builtins(outcome))
