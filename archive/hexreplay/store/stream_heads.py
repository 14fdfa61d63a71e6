"""A list, kept outside the log, of where each write left its streams.

No chain runs on from a stream's last event, so the log alone cannot show that it was cut off.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from eventsourcing.persistence import StoredEvent

from hexreplay.errors import ArchiveError
from hexreplay.store.encoding import StreamHead, head_after
from hexreplay.store.write_lock import write_lock

HEADS_FILE = "receipts.jsonl"


def append(folder: Path, events: Iterable[StoredEvent]) -> None:
    """Note where events left their streams. Call it after their commit, so that a crash can lose a
    head but never leave a false one."""
    lasts = {event.originator_id: event for event in events}.values()
    # Each begins its own line, in case a full disk has cut the one before it short.
    lines = b"".join(b"\n" + msgspec.json.encode(head_after(last)) for last in lasts)
    # The events are stored, so their writer must not be told that anything failed.
    # The lock is for Windows, where two that append at once can overwrite each other.
    path = folder / HEADS_FILE
    with suppress(OSError, ArchiveError), write_lock(path), path.open("ab", buffering=0) as file:
        file.write(lines)


def exist(folder: Path) -> bool:
    """Whether any event has ever been written."""
    return (path := folder / HEADS_FILE).is_file() and path.stat().st_size > 0


def read(folder: Path) -> Iterator[StreamHead]:
    """Yield every head that was noted, skipping damaged lines."""
    try:
        with (folder / HEADS_FILE).open("rb") as file:
            for line in file:
                with suppress(msgspec.DecodeError, UnicodeDecodeError):
                    yield msgspec.json.decode(line, type=StreamHead)
    except FileNotFoundError:
        return
    except OSError as error:
        raise ArchiveError(f"{folder / HEADS_FILE} cannot be read: {error.strerror}.") from error
