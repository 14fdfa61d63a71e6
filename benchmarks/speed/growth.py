"""Importing and rebuilding at ten times the size. The time to start a process is left out."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from benchmarks.rig import Hexreplay, peak_of, scratch
from benchmarks.speed.figures import Figure, medians, seconds
from benchmarks.speed.made_up import many_games, stored, vassal_logs
from hexreplay.archive import Archive
from tests.long_games import marching


def _importing(*logs: bytes) -> float:
    with scratch() as place, closing(Archive(place)) as archive:
        return seconds(lambda: stored(archive, *logs))


def _against_a_tenth(large: Callable[[], float], small: Callable[[], float]) -> list[float]:
    """The small one runs ten times a turn, so that both meet as many slow spells."""
    return medians(3, large, lambda: statistics.mean(small() for _ in range(10)))


def measure() -> Iterator[Figure]:
    typed = [partial(_importing, marching(steps).encode()) for steps in (30_000, 3_000)]
    yield Figure(
        "Import 30,000 typed steps, against 3,000", *_against_a_tenth(*typed), "s", at_most=12
    )
    played = [partial(_importing, *vassal_logs(logs, 300, 300 * logs)) for logs in (100, 10)]
    yield Figure("Import 100 VASSAL logs, against 10", *_against_a_tenth(*played), "s", at_most=12)
    with scratch() as place:
        archives = [many_games(place / str(size), size) for size in (10_000, 1_000)]
        taken = _against_a_tenth(*(partial(seconds, each.catalogue.rebuild) for each in archives))
        peaks = [peak_of([*Hexreplay(each.folder).command, "rebuild"])[2] for each in archives]
    yield Figure("`rebuild` of 10,000 games, against 1,000", *taken, "s", at_most=12)
    yield Figure("Its peak memory", *peaks, "MB", at_most=1.5)
