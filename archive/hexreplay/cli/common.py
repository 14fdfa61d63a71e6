"""What the commands share: opening the archive, printing, and failing with a sentence."""

from __future__ import annotations

import errno
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click
import msgspec

from hexreplay.errors import NO_ROOM, ArchiveError, disk_full_error
from hexreplay.schemas.refusals import refusal
from hexreplay_engine.problems import UnreadableError

if TYPE_CHECKING:
    from hexreplay.archive import Archive
    from hexreplay.store.config import StorageConfig

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
step_option = click.option("--step", type=int, metavar="N", help="Default: the last.")
branch_option = click.option("--branch", metavar="ID", help="A line other than the main one.")


def echo(content: str | bytes, err: bool = False, nl: bool = True) -> None:
    """Print, and end quietly if the reader, such as ``more``, has gone."""
    try:
        click.echo(content, err=err, nl=nl)
    except OSError as error:
        if error.errno == errno.EINVAL:  # Windows' word for a broken pipe, which click misses.
            raise OSError(errno.EPIPE, error.strerror) from error
        raise


def print_json(value: Any) -> None:
    echo(json.dumps(msgspec.to_builtins(value), indent=2))


def say(text: str, err: bool = False) -> None:
    """Print a line without its control characters, so that no log can drive the terminal."""
    echo("".join(c if c.isprintable() else " " for c in text).rstrip(), err=err)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)))


def warn(messages: Iterable[object]) -> None:
    """Print each problem or note on standard error."""
    for message in messages:
        say(str(message), err=True)


def fail(message: str, **other_fields: Any) -> NoReturn:
    """Print a problem, as JSON with the other fields if that was asked for, and exit with 1."""
    if click.get_current_context().params.get("as_json"):
        print_json(other_fields | msgspec.structs.asdict(refusal(message)))
    else:
        say(message, err=True)
    raise SystemExit(1)


def write_file(path: Path, data: bytes) -> None:
    """Write a file that the user named, or fail and leave what was there."""
    from hexreplay.store import atomic

    try:
        atomic.write_bytes(path, data)
    except OSError as error:
        advice = " If another program has it open, close that." * isinstance(error, PermissionError)
        fail(f"{path} cannot be written: {error.strerror}.{advice}")


def storage_config() -> StorageConfig:
    from hexreplay.store.config import StorageConfig

    return StorageConfig(*click.get_current_context().obj)


@contextmanager
def reporting_errors(**fields_on_failure: Any) -> Iterator[None]:
    """Turn an archive's error, bad input or a full disk into a sentence and an exit status."""
    try:
        yield
    except (ArchiveError, UnreadableError) as error:
        fail(str(error), **fields_on_failure)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        fail(str(disk_full_error(error.filename or "the temporary files")), **fields_on_failure)


@contextmanager
def opened_archive(**fields_on_failure: Any) -> Iterator[Archive]:
    """Open the archive, making it if there is none, and report its errors.

    It stays open until the command ends, since a line reads from it only when it is asked.
    """
    from hexreplay.archive import Archive

    with reporting_errors(**fields_on_failure):
        yield click.get_current_context().with_resource(closing(Archive(*storage_config())))


@contextmanager
def existing_archive() -> Iterator[Archive]:
    """Open the archive only if it exists, so that a mistyped folder is not taken for empty."""
    if not (place := storage_config()).exists and not place.database:
        fail(f"There is no archive in {place.folder}.")
    with opened_archive() as archive:
        yield archive
