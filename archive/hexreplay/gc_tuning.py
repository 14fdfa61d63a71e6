"""Python's garbage collector, for a process that reads whole games."""

import atexit
import gc


def tune_gc(importing: bool = False) -> None:
    """Raise the collector's thresholds.

    A game is a million small objects with no cycles. By default they are walked again and again as
    they are made, which takes a quarter of an import's time. An import keeps nearly all that it
    makes, and so collects less often still.
    """
    gc.set_threshold(1_000_000 if importing else 100_000, 10, 10)
    atexit.register(gc.freeze)  # Nor need they be walked once more on the way out.
