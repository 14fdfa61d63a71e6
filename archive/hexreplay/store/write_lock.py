"""A lock that makes the writers of one SQLite file queue.

SQLite's own lock has no queue: a writer that finds it taken sleeps, and a busy site would take it
again each time before a command-line import had woken.
"""

import fcntl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from hexreplay.errors import disk_full_error

_THREADS: defaultdict[Path, Lock] = defaultdict(Lock)


@contextmanager
def write_lock(database: Path) -> Iterator[None]:
    # Of each process, only one thread stands in the queue.
    with _THREADS[database]:
        try:
            # Not the database itself: closing any handle on that would drop SQLite's locks.
            queue = Path(f"{database}-turn").open("ab")  # noqa: SIM115
        except OSError as error:
            raise disk_full_error(database) from error
        with queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            yield
