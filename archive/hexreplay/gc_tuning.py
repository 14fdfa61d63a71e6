"""Python's garbage collector, for a process that reads whole games."""

import atexit
import gc


def tune_gc() -> None:
    """Raise the collector's thresholds.

    A game is a million small objects with no cycles. By default they are walked again and again as
    they are made, which takes a quarter of an import's time.
    """
    gc.set_threshold(100_000, 10, 10)
    atexit.register(gc.freeze)  # Nor need they be walked once more on the way out.


def collect_seldom() -> None:
    """Collect less often still, in a process that keeps nearly all that it makes and then ends."""
    gc.set_threshold(1_000_000)
