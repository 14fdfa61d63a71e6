"""Kills a job's process when it takes too long, or too much memory."""

import time
from contextlib import suppress
from subprocess import Popen
from threading import Thread

import psutil

from hexreplay_engine import limits

TIMEOUT_SECONDS = 60 * 60
_POLL_SECONDS = 0.02
_POLLS_PER_LISTING = 25


class Watchdog(Thread):
    """Watches a process until it ends, with those that it starts.

    On Windows, a virtual environment's Python is only a launcher, and its child does the work.
    """

    def __init__(self, worker: Popen[bytes]) -> None:
        super().__init__(daemon=True)
        self._worker = worker
        self.out_of_memory = False
        self.start()

    def run(self) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self._worker.poll() is None:
            with suppress(psutil.Error):  # One of them has just ended.
                self._watch(psutil.Process(self._worker.pid))
            if time.monotonic() > deadline:
                self._worker.kill()

    def _watch(self, parent: psutil.Process) -> None:
        """Measure the processes for a while: listing them costs far more than measuring."""
        time.sleep(_POLL_SECONDS)
        family = [parent, *parent.children(recursive=True)]
        for _ in range(_POLLS_PER_LISTING):
            for process in family:
                if process.memory_info().rss > limits.JOB_MEMORY.most:
                    self.out_of_memory = True
                    self._worker.kill()
                    process.kill()
            time.sleep(_POLL_SECONDS)
