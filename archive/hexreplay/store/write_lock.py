"""A lock that makes the writers of one file queue.

SQLite's own lock has no queue: a writer that finds it taken sleeps, and a busy site would take it
again each time before a command-line import had woken.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from locket import lock_file

from hexreplay.errors import disk_full_error


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    """Wait for the turn to write a file, among both threads and processes."""
    with ExitStack() as stack:
        try:
            # Not the file itself: closing any handle on a database would drop SQLite's locks.
            stack.enter_context(lock_file(f"{path}-turn", retry_period=0.001))
        except OSError as error:
            raise disk_full_error(path) from error
        yield
