"""``show`` and ``stats``, each in a new process, on the longest sample game and the shortest."""

from collections.abc import Iterator
from functools import partial

from benchmarks.rig import SAMPLE, Hexreplay, scratch
from benchmarks.speed.figures import Figure, medians, seconds


def measure() -> Iterator[Figure]:
    with scratch() as place:
        hexreplay = Hexreplay(place)
        imported = hexreplay.json("import", *SAMPLE.parent.glob("*.txt"))["games"]
        shortest, *_, longest = sorted(imported, key=lambda game: game["steps"])
        for command in ("show", "stats"):
            runs = (partial(hexreplay.run, command, game["id"]) for game in (longest, shortest))
            taken = medians(7, *(partial(seconds, run) for run in runs))
            work = f"`{command}` on the longest sample, against the shortest"
            yield Figure(work, *taken, "s", at_most=1.5)
