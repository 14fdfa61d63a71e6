"""Kills a job's process when it takes too long, or too much memory."""

import time
from contextlib import suppress
from subprocess import Popen

import psutil

from hexreplay_engine import limits

TIMEOUT_SECONDS = 60 * 60


def watch(worker: Popen[bytes]) -> bool:
    """Wait for a process to end, and return whether it was killed for its memory.

    Its children are measured too. On Windows, a virtual environment's Python only launches one.
    """
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while worker.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):  # One of them has just ended.
            time.sleep(0.02)
            family = [parent := psutil.Process(worker.pid), *parent.children(recursive=True)]
            for _ in range(25):  # Listing them costs far more than measuring them.
                for process in family:
                    if process.memory_info().rss > limits.JOB_MEMORY.most:
                        process.kill()
                        worker.kill()
                        return True
                time.sleep(0.02)
    worker.kill()
    return False
