"""Gives a new archive its sample games."""

from hexreplay.archive import Archive
from hexreplay.editing.details import DetailsEditor
from hexreplay.ingest import typed_logs
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.outcome import ImportOutcome
from hexreplay.ingest.unpacking import Upload
from hexreplay.resources import data_folder
from hexreplay.store.drafts import SourceDocument
from hexreplay.text import read_text
from hexreplay_engine.notation.log_text import section_of

_VASSAL_DETAILS = {
    "name": "Heron River: a VASSAL game",
    "tags": ("machine-played",),
    "result": "Red wins 33-32",
}


def add_samples(archive: Archive) -> ImportOutcome:
    """Import the sample games. The VASSAL game is added last, so that it heads its list."""
    seeds, outcome = data_folder("seeds"), ImportOutcome()
    for path in sorted(seeds.glob("*.txt"), reverse=True):
        with path.open("rb") as file:
            document = SourceDocument(path.name, (section_of(read_text(file), path.name),))
        typed_logs.store(archive, document, None, outcome)
    with (
        (seeds / "heron-river.zip").open("rb") as logs,
        (seeds / "downloads" / "heron-river.vmod").open("rb") as module,
    ):
        vassal = import_logs(archive, [Upload("logs.zip", logs)], [Upload("module", module)])
    for game in vassal.games:
        DetailsEditor(archive, game.id).edit(_VASSAL_DETAILS)
    outcome.games += vassal.games
    outcome.problems += vassal.problems
    return outcome
