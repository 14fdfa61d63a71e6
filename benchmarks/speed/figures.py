"""A measurement beside its baseline, and how the two are timed."""

import gc
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: float
    baseline: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    @property
    def head(self) -> str:
        return "| Work | Measured | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|"

    @property
    def row(self) -> str:
        ratio, target, verdict = self.measured / self.baseline, "", ""
        if self.at_most:
            target, verdict = (
                f"≤ {self.at_most:g}",
                "met" if ratio <= self.at_most else "**missed**",
            )
        elif self.at_least:
            target, verdict = (
                f"≥ {self.at_least:g}",
                "met" if ratio >= self.at_least else "**missed**",
            )
        amounts = (
            f"{rounded(each)} {self.unit}".strip() for each in (self.measured, self.baseline)
        )
        return f"| {' | '.join((self.work, *amounts, rounded(ratio), target, verdict))} |"


def rounded(amount: float) -> str:
    return f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(runs: int, *timers: Callable[[], float]) -> list[float]:
    """They take turns, so that a slow spell of the machine falls on all of them."""
    taken = [[timer() for timer in timers] for _ in range(runs)]
    return [statistics.median(each) for each in zip(*taken, strict=True)]
