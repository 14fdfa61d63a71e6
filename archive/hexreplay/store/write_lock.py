"""A lock that makes the writers of one file queue.

SQLite's own lock has no queue: a writer that finds it taken sleeps, and a busy site would take it
again each time before a command-line import had woken.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from locket import lock_file

from hexreplay.errors import writing_to


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    with ExitStack() as stack:
        with writing_to(path):
            # Not the file itself: closing any handle on a database would drop SQLite's locks.
            stack.enter_context(lock_file(f"{path}-turn", retry_period=0.001))
        yield
