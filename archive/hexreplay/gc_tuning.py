"""Python's garbage collector, for a process that reads whole games."""

import atexit
import gc


def tune_gc(serving: bool = False) -> None:
    """Raise the collector's thresholds.

    A game is a million small objects with no cycles. By default they are walked again and again as
    they are made, which takes a quarter of an import's time. A site collects more often than
    a command, so that no request meets a long pause.
    """
    gc.set_threshold(100_000 if serving else 1_000_000, 10, 10)
    atexit.register(gc.freeze)  # Nor need they be walked once more on the way out.
