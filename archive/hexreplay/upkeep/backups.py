"""A whole archive as one zip file: its log as SQLite, and its files."""

import errno
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from hexreplay.archive import Archive
from hexreplay.errors import ArchiveError, RefusedError, disk_full
from hexreplay.store import receipts
from hexreplay.store.event_log import EventLog
from hexreplay.store.housing import ELSEWHERE_FILE, EVENTS_FILE, READ_MODELS_FILE, Housing, postgres
from hexreplay.store.in_sqlite import InSqlite
from hexreplay.upkeep.integrity import damage
from hexreplay.upkeep.moving import copy_events

FOLDERS = ("modules", "files", "drafts")
_KEPT = re.compile(
    rf"{re.escape(EVENTS_FILE)}|(modules|files)/[0-9a-f]{{32}}\.[a-z]{{3,4}}"
    r"|drafts/([a-z0-9_-]+/)?[a-z0-9]{10}\.json"
)


@contextmanager
def _scratch(beside: Path) -> Iterator[Path]:
    """On the same disk, so that what is made there can be put in place at a stroke."""
    try:
        with tempfile.TemporaryDirectory(dir=beside, prefix=".hexreplay-") as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full(beside) from error
        raise ArchiveError(f"{beside} cannot be written: {error.strerror}.") from error


def back_up(archive: Archive, file: Path) -> int:
    """Returns the number of events. The site may run meanwhile: files are stored before the
    events that name them, and so are copied after."""
    if file.is_dir() or (file.exists() and not zipfile.is_zipfile(file)):
        raise RefusedError(f"{file} is not a backup, so it is not replaced. Choose another name.")
    with _scratch(file.parent) as scratch:
        events, draft = scratch / EVENTS_FILE, scratch / "backup.zip"
        if isinstance(source := archive.log.database, InSqlite):
            source.copy_to(events)
        with closing(EventLog(InSqlite(events))) as copy:
            count = copy.end or copy_events(archive.log, copy)
        draft.touch(0o600)  # It holds private games, and the hashes of passwords.
        with draft.open("wb") as written:
            with zipfile.ZipFile(written, "w") as packed:
                packed.write(events, EVENTS_FILE, zipfile.ZIP_DEFLATED, 1)
                for path in sorted(
                    p for name in FOLDERS for p in (archive.folder / name).rglob("*")
                ):
                    if _KEPT.fullmatch(name := path.relative_to(archive.folder).as_posix()):
                        with suppress(FileNotFoundError):  # A draft may be imported meanwhile.
                            packed.write(path, name)
            written.flush()
            os.fsync(written.fileno())
        draft.replace(file)
    return count


def restore(target: Housing, file: Path) -> int:
    """Into a folder with no archive. Nothing is put there unless the whole backup verifies."""
    if target.exists:
        raise RefusedError(
            f"{target.folder} holds an archive. Restore into a new folder, with --data."
        )
    with suppress(OSError):  # Making the scratch folder says why.
        target.folder.mkdir(parents=True, exist_ok=True)
    with _scratch(target.folder) as scratch:
        _unpack(file, scratch)
        with closing(EventLog(InSqlite(scratch / EVENTS_FILE))) as log:
            if found := next(damage(log, scratch), None):
                raise RefusedError(
                    f"This backup is damaged, and was not restored. {found.message} "
                    "To have the rest of it, unzip it into a new folder."
                )
            count = log.end
            for name in (each for each in FOLDERS if (scratch / each).exists()):
                shutil.copytree(
                    scratch / name,
                    target.folder / name,
                    copy_function=shutil.move,
                    dirs_exist_ok=True,
                )
            if target.database:
                with closing(EventLog(postgres(target.database)[0])) as database:
                    copy_events(log, database)
            # Those of a log that was lost from this folder may reach past the backup.
            (target.folder / receipts.RECEIPTS_FILE).unlink(missing_ok=True)
            receipts.keep(target.folder, log.events())
        (target.read_models or target.folder / READ_MODELS_FILE).unlink(missing_ok=True)
        if target.database:
            (target.folder / ELSEWHERE_FILE).touch()
        else:
            (scratch / EVENTS_FILE).replace(target.folder / EVENTS_FILE)
    return count


def _unpack(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as packed:
            names = packed.namelist()
            if EVENTS_FILE not in names or not all(map(_KEPT.fullmatch, names)):
                raise RefusedError(f"{file} is not a backup of an archive.")
            packed.extractall(folder)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise RefusedError(f"{file} cannot be opened: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise RefusedError(f"{file} is damaged, or is not a backup: {error}.") from error
