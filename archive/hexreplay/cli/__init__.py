"""The ``hexreplay`` command. Commands import what they need late, so that ``--help`` is quick."""

import io
import os
import sys
from pathlib import Path

import click
from platformdirs import user_data_path

from hexreplay.cli import exporting, games, importing, maintenance, serving, titles, users, vassal
from hexreplay.gc_tuning import tune_gc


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
            # Windows would write a file in its code page, and not every terminal can show →.
            is_set = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_set else "utf-8", errors="replace")
    tune_gc()
    context.obj = (data or user_data_path("hexreplay", appauthor=False), database, read_models)


def run() -> None:
    # On Windows, click would expand a search's words, and take turn[1].vlog for turn1.vlog.
    main(windows_expand_args=False)


for _module in (importing, games, vassal, exporting, titles, serving, users, maintenance):
    for _command in _module.COMMANDS:
        main.add_command(_command)
