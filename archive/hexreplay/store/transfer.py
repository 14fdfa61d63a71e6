"""Moves an archive's events from SQLite to PostgreSQL, and back."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice, takewhile

from eventsourcing.persistence import StoredEvent

from hexreplay.errors import ArchiveError, RefusedError
from hexreplay.store import config
from hexreplay.store.config import (
    EVENTS_FILE,
    POSTGRES_MARKER_FILE,
    READ_MODELS_FILE,
    StorageConfig,
)
from hexreplay.store.event_log import PAGE, EventLog
from hexreplay.store.sqlite import SqliteDatabase, remove_log

OLD_LOG_FILE = "events-before-the-move.sqlite"


def copy_events(
    source: EventLog, target: EventLog, progress: Callable[[int], None] = lambda _count: None
) -> int:
    """Copy the source's events, and count them. A target with the first of them is added to."""
    end = source.end
    events = (
        StoredEvent(each.originator_id, each.originator_version, each.topic, each.state)
        for each in takewhile(lambda each: each.id <= end, source.events())
    )
    count = 0
    for count, held in enumerate(target.events(), 1):
        if not (expected := next(events, None)) or expected.state != held.state:
            raise RefusedError(
                f"{target.database.name} holds other events, from its number {count} on. "
                "Give an empty database."
            )
    while page := list(islice(events, 10 * PAGE)):
        target.append(page)
        progress(count := count + len(page))
    return count


def move(archive: StorageConfig, address: str, progress: Callable[[int], None]) -> int:
    """Move the log to a PostgreSQL address, or with none to SQLite. The old serves till then."""
    if not archive.exists:
        raise RefusedError(f"There is no archive in {archive.folder}.")
    if bool(address) == bool(archive.database):
        raise RefusedError(f"The events are in {'PostgreSQL' if address else 'SQLite'} already.")
    folder, draft = archive.folder, archive.folder / f"{EVENTS_FILE}.part"
    remove_log(draft)
    with closing(archive.open()[0]) as source:
        database = config.postgres(address)[0] if address else SqliteDatabase(draft)
        end = source.end
        with closing(EventLog(database)) as target:
            count = copy_events(source, target, progress)
        if source.end != end:
            raise ArchiveError("The archive changed meanwhile. Stop its site, and move it again.")
        if isinstance(source.database, SqliteDatabase):
            source.database.copy_to(folder / OLD_LOG_FILE)
    # Positions differ from one log to another, and the read models count by them.
    (archive.read_models or folder / READ_MODELS_FILE).unlink(missing_ok=True)
    if address:
        (folder / POSTGRES_MARKER_FILE).touch()
    remove_log(folder / EVENTS_FILE)
    if not address:
        draft.replace(folder / EVENTS_FILE)
        (folder / POSTGRES_MARKER_FILE).unlink()
    return count
