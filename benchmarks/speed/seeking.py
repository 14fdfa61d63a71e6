"""The board at a random step, against an eventsourcing aggregate with snapshots."""

import random
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import ClassVar
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks.rig import scratch
from benchmarks.speed.figures import Figure, medians, seconds
from benchmarks.speed.made_up import typed_game
from hexreplay.archive import Archive
from hexreplay_engine.model import events as ev

SEEKS = 100


class Positions(Aggregate):
    """It holds only each piece's hex, which is less than our board does."""

    def __init__(self, hexes: dict[str, str]) -> None:
        self.hexes = dict(hexes)

    @event("Stepped")
    def step(self, hexes: dict[str, str]) -> None:
        self.hexes.update(hexes)


class Snapshotting(Application[UUID]):
    snapshotting_intervals: ClassVar = {Positions: 500}


def _seeking(seek: Callable[[int], object], last: int) -> Callable[[], float]:
    dice = random.Random(1)
    return lambda: (
        1000 * seconds(lambda: [seek(dice.randrange(last)) for _ in range(SEEKS)]) / SEEKS
    )


def measure() -> Iterator[Figure]:
    with scratch() as place, closing(Archive(place)) as archive:
        short, long = (typed_game(archive, steps) for steps in (3_000, 30_000))
        first_seek = 1000 * seconds(lambda: archive.view(long).board())
        archive.view(short).board()
        view = archive.view(long)
        app = Snapshotting(
            {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{place}/theirs"}
        )
        positions = Positions({name: piece.hex for name, piece in view.board(0).pieces.items()})
        for step in view.steps[1:]:
            positions.step({e.pieces[0]: e.path[-1] for e in step if isinstance(e, ev.Moved)})
        app.save(positions)

        def theirs(step: int) -> dict[str, str]:
            return app.repository.get(positions.id, version=step + 1).hexes

        assert theirs(12_345) == {name: p.hex for name, p in view.board(12_345).pieces.items()}
        ours, smaller, baseline = medians(
            7,
            _seeking(lambda step: archive.view(long).board(step), 30_000),
            _seeking(lambda step: archive.view(short).board(step), 3_000),
            _seeking(theirs, 30_000),
        )
    work = "The board at a random step of 30,000"
    yield Figure(
        f"{work}, against an `Aggregate` with snapshots", ours, baseline, "ms", at_most=0.2
    )
    yield Figure("The same, against a game of 3,000 steps", ours, smaller, "ms", at_most=2)
    yield Figure("The first seek in a process, which loads the game", first_seek, baseline, "ms")
