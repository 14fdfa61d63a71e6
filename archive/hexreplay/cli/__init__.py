"""The ``hexreplay`` command. Commands import what they need late, so that ``--help`` is quick."""

import io
import sys
from pathlib import Path

import click
from platformdirs import user_data_path

from hexreplay.cli import (
    exporting,
    games,
    importing,
    listing,
    maintenance,
    packs,
    serving,
    titles,
    users,
    vassal,
)
from hexreplay.gc_tuning import tune_gc

_MODULES = (
    importing,
    listing,
    games,
    vassal,
    exporting,
    packs,
    titles,
    serving,
    users,
    maintenance,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    envvar="HEXREPLAY_DATA",
    metavar="DIR",
    help="The archive's folder. Default: HEXREPLAY_DATA, else your user data directory.",
)
@click.option(
    "--database",
    default="",
    envvar="HEXREPLAY_DATABASE",
    metavar="URL",
    help="Where the events are, if in PostgreSQL. Default: HEXREPLAY_DATABASE.",
)
@click.option(
    "--read-models",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="HEXREPLAY_READ_MODELS",
    metavar="FILE",
    help="A file for this process's own read models.",
)
@click.version_option(package_name="hexreplay")
@click.pass_context
def main(
    context: click.Context, data: Path | None, database: str, read_models: Path | None
) -> None:
    """Replay, referee and archive hex-and-counter wargames."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # Not every console can show → or a curly quote.
    tune_gc()
    context.obj = (data or user_data_path("hexreplay", appauthor=False), database, read_models)


for _module in _MODULES:
    for _command in _module.COMMANDS:
        main.add_command(_command)
