"""Copies a whole archive: to a zip file, back from one, or between SQLite and PostgreSQL."""

import re
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice, takewhile
from pathlib import Path

from hexreplay.errors import NO_ROOM, ArchiveError, DiskFullError, RefusedError, disk_full_error
from hexreplay.store import atomic, stream_heads
from hexreplay.store.config import (
    EVENTS_FILE,
    POSTGRES_MARKER_FILE,
    READ_MODELS_FILE,
    StorageConfig,
    connect_postgres,
)
from hexreplay.store.event_log import PAGE_SIZE, EventLog
from hexreplay.store.sqlite import SqliteDatabase, remove_log
from hexreplay.store.verify import find_damage

OLD_LOG_FILE = "events-before-the-move.sqlite"
FOLDERS = ("modules", "files", "drafts", "usage")
_BACKED_UP_NAME = re.compile(
    rf"{re.escape(EVENTS_FILE)}|(modules|files)/[0-9a-f]{{32}}\.[a-z]{{3,4}}"
    r"|drafts/([a-z0-9_-]+/)?[a-z0-9]{10}\.json|usage/[a-z0-9_-]+\.txt"
)


@contextmanager
def _scratch_folder(beside: Path) -> Iterator[Path]:
    """Make a temporary folder on the same disk, so that its files can be moved atomically."""
    folder = beside / f".hexreplay-{secrets.token_hex(8)}"
    try:
        folder.mkdir(0o700)  # On Windows, tempfile tries for ever where it may not write.
        yield folder
    except OSError as error:
        if error.errno in NO_ROOM:
            raise disk_full_error(beside) from error
        raise ArchiveError(f"{beside} cannot be written: {error.strerror}.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def back_up(log: EventLog, folder: Path, file: Path) -> int:
    """Write a verified backup, and return the number of its events.

    The site may run meanwhile: files are stored before the events that name them, and so are copied
    after; stream heads are written after their events, and so are read before.
    """
    if file.exists() and not _is_backup(file):
        raise RefusedError(f"{file} is not a backup, so it is not replaced. Choose another name.")
    written = list(stream_heads.read(folder))
    with _scratch_folder(file.resolve().parent) as scratch:
        events = scratch / EVENTS_FILE
        if isinstance(source := log.database, SqliteDatabase):
            source.copy_to(events)
        with closing(EventLog(SqliteDatabase(events))) as copy:
            # A file's copy is checked; another database's is made only from sound events.
            checked = copy if isinstance(source, SqliteDatabase) else log
            if found := next(find_damage(checked, folder, written), None):
                raise RefusedError(
                    "The archive is damaged, so no backup was written or replaced. "
                    f"{found.message} For all of the damage, run: hexreplay verify"
                )
            count = copy.end if checked is copy else copy_events(log, copy)
            if file.exists():
                _check_is_earlier(file, copy, scratch / "earlier")
        # It holds private games, and the hashes of passwords.
        with (
            atomic.open_for_writing(file, private=True) as draft,
            zipfile.ZipFile(draft, "w") as packed,
        ):
            packed.write(events, EVENTS_FILE, zipfile.ZIP_DEFLATED, 1)
            for path in sorted(p for name in FOLDERS for p in (folder / name).rglob("*")):
                if _BACKED_UP_NAME.fullmatch(name := path.relative_to(folder).as_posix()):
                    with suppress(FileNotFoundError):  # A draft may be imported meanwhile.
                        packed.write(path, name)
    return count


def _is_backup(file: Path) -> bool:
    with suppress(OSError, RefusedError):
        if file.is_file():
            _unpack(file, file.parent, only=[])
            return True
    return False


def _check_is_earlier(file: Path, log: EventLog, folder: Path) -> None:
    """Refuse to replace a backup unless the log begins with all of its events."""
    try:
        _unpack(file, folder, [EVENTS_FILE])
        with closing(EventLog(SqliteDatabase(folder / EVENTS_FILE))) as old:
            states = (event.state for event in log.events())
            is_earlier = all(event.state == next(states, None) for event in old.events())
    except DiskFullError:
        raise
    except ArchiveError as error:
        raise RefusedError(
            f"{file} is damaged, so what it holds cannot be told, and it is not replaced. "
            "Delete it, or choose another name."
        ) from error
    if not is_earlier:
        raise RefusedError(
            f"{file} holds events that this archive does not, so it is not replaced. It is a "
            "backup of another archive, or of a later state of this one. Choose another name."
        )


def restore(target: StorageConfig, file: Path) -> int:
    """Restore a backup into a folder with no archive, if all of it verifies. Count its events."""
    folder = target.folder
    if target.exists:
        raise RefusedError(f"{folder} holds an archive. Restore into a new folder, with --data.")
    with suppress(OSError):  # Making the scratch folder says why.
        folder.mkdir(parents=True, exist_ok=True)
    with _scratch_folder(folder) as scratch:
        _unpack(file, scratch)
        if not (scratch / EVENTS_FILE).stat().st_size:
            raise RefusedError("This backup is damaged, and was not restored. Its log is blank.")
        with closing(EventLog(SqliteDatabase(scratch / EVENTS_FILE))) as log:
            if found := next(find_damage(log, scratch), None):
                raise RefusedError(
                    f"This backup is damaged, and was not restored. {found.message} "
                    "To have the rest of it, unzip it into a new folder."
                )
            count = log.end
            for name in (each for each in FOLDERS if (scratch / each).exists()):
                folders = (scratch / name, folder / name)
                shutil.copytree(*folders, copy_function=shutil.move, dirs_exist_ok=True)
            if target.database:
                with closing(EventLog(connect_postgres(target.database)[0])) as database:
                    copy_events(log, database)
            # Those of a log that was lost from this folder may reach past the backup.
            (folder / stream_heads.HEADS_FILE).unlink(missing_ok=True)
            stream_heads.append(folder, log.events())
        atomic.delete(target.read_models or folder / READ_MODELS_FILE)
        if target.database:
            (folder / POSTGRES_MARKER_FILE).touch()
        else:
            # A lost log's -wal file would corrupt this one.
            remove_log(folder / EVENTS_FILE)
            atomic.replace(scratch / EVENTS_FILE, folder / EVENTS_FILE)
    return count


def _unpack(file: Path, folder: Path, only: list[str] | None = None) -> None:
    """Refuse what is not a backup, and otherwise unpack all of it, or ``only`` some files."""
    try:
        with zipfile.ZipFile(file) as packed:
            names = packed.namelist()
            if EVENTS_FILE not in names or not all(map(_BACKED_UP_NAME.fullmatch, names)):
                raise RefusedError(f"{file} is not a backup of an archive.")
            packed.extractall(folder, only)
    except OSError as error:
        if error.errno in NO_ROOM:
            raise
        raise RefusedError(f"{file} cannot be opened: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise RefusedError(f"{file} is damaged, or is not a backup: {error}.") from error


def copy_events(
    source: EventLog, target: EventLog, progress: Callable[[int], None] = lambda _count: None
) -> int:
    """Copy the source's events, and count them. A target with the first of them is added to."""
    end = source.end
    events = takewhile(lambda each: each.id <= end, source.events())
    count = 0
    for count, held in enumerate(target.events(), 1):
        if not (expected := next(events, None)) or expected.state != held.state:
            raise RefusedError(
                f"{target.database.name} holds other events, from its number {count} on. "
                "Give an empty database."
            )
    while page := list(islice(events, 10 * PAGE_SIZE)):
        target.append(page)
        progress(count := count + len(page))
    return count


def move_events(archive: StorageConfig, address: str, progress: Callable[[int], None]) -> int:
    """Move the log to a PostgreSQL address, or with none to SQLite. The old serves till then."""
    if not archive.exists:
        raise RefusedError(f"There is no archive in {archive.folder}.")
    if bool(address) == bool(archive.database):
        raise RefusedError(f"The events are in {'PostgreSQL' if address else 'SQLite'} already.")
    folder, draft = archive.folder, archive.folder / f"{EVENTS_FILE}.part"
    remove_log(draft)
    with closing(archive.open()[0]) as source:
        database = connect_postgres(address)[0] if address else SqliteDatabase(draft)
        end = source.end
        with closing(EventLog(database)) as target:
            count = copy_events(source, target, progress)
        if source.end != end:
            raise ArchiveError("The archive changed meanwhile. Stop its site, and move it again.")
        if isinstance(source.database, SqliteDatabase):
            source.database.copy_to(folder / OLD_LOG_FILE)
    # Positions differ from one log to another, and the read models count by them.
    atomic.delete(archive.read_models or folder / READ_MODELS_FILE)
    if address:
        (folder / POSTGRES_MARKER_FILE).touch()
    remove_log(folder / EVENTS_FILE)
    if not address:
        atomic.replace(draft, folder / EVENTS_FILE)
        (folder / POSTGRES_MARKER_FILE).unlink()
    return count
