"""Commands that look after an archive: rebuild, verify, backup, restore, move."""

from pathlib import Path

import click

from hexreplay.cli.common import (
    existing_archive,
    json_option,
    opened_archive,
    print_json,
    reporting_errors,
    say,
    storage_config,
)
from hexreplay_engine.problems import counted

file_argument = click.argument("file", type=click.Path(path_type=Path))


def _report(as_json: bool, result: object, *sentences: str) -> None:
    if as_json:
        print_json(result)
    else:
        for sentence in sentences:
            say(sentence)


def _report_copy(as_json: bool, events: int, sentence: str) -> None:
    from hexreplay.schemas.results import CopyResult

    _report(as_json, CopyResult(events), sentence.replace("{}", counted(events, "event"), 1))


@click.command()
@json_option
def rebuild(as_json: bool) -> None:
    """Build the read models again from the events."""
    from hexreplay.schemas.results import RebuildResult

    with opened_archive() as archive:
        games = archive.rebuild()
    _report(as_json, RebuildResult(games), f"Rebuilt the read models of {counted(games, 'game')}.")


@click.command()
@json_option
def verify(as_json: bool) -> None:
    """Check that no stored event or file has been altered or removed."""
    from hexreplay.schemas.results import VerifyResult
    from hexreplay.store.verify import find_damage

    with existing_archive() as archive:
        found = list(find_damage(archive.log, archive.folder))
    messages = [each.message for each in found] or ["Every event and file is whole."]
    _report(as_json, VerifyResult(found), *messages)
    raise SystemExit(1 if found else 0)


@click.command()
@file_argument
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Verify the archive, and copy it into one zip file. Its site may be running."""
    from hexreplay.store.backup import back_up

    with existing_archive() as archive:
        events = back_up(archive.log, archive.folder, file)
    _report_copy(as_json, events, f"Backed up {{}} to {file}.")


@click.command()
@file_argument
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Verify a backup, and unpack it into a folder that has no archive."""
    from hexreplay.store import backup

    with reporting_errors():
        events = backup.restore(storage_config(), file)
    _report_copy(as_json, events, f"Restored {{}} to {storage_config().folder}.")


@click.command()
@click.argument("to", metavar="URL|sqlite")
@json_option
def move(to: str, as_json: bool) -> None:
    """Move the events to PostgreSQL, or back to SQLite. Stop the site first."""
    from hexreplay.store import backup

    address = "" if to.lower() == "sqlite" else to
    with reporting_errors():
        moved = backup.move_events(
            storage_config(), address, lambda count: say(f"{count:,} copied", err=True)
        )
    advice = "Set HEXREPLAY_DATABASE to that address" if address else "Unset HEXREPLAY_DATABASE"
    _report_copy(as_json, moved, f"Moved {{}}. {advice} from now on.")


COMMANDS = (rebuild, verify, backup, restore, move)
