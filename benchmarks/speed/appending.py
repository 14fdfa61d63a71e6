"""Encoding, hashing and storing events, against putting the finished rows into a bare table."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from benchmarks.rig import scratch
from benchmarks.speed.figures import Figure, medians, seconds
from hexreplay import resources
from hexreplay.archive import Archive
from hexreplay.store import games
from hexreplay_engine.model.game import GameId
from hexreplay_engine.notation.reader import read_log
from tests.long_games import marching

EVENTS = 30_000
# The same table and durability, without the triggers.
BARE = """PRAGMA journal_mode = WAL; CREATE TABLE events (originator_id TEXT,
originator_version INTEGER, topic TEXT, state BLOB,
PRIMARY KEY (originator_id, originator_version))"""


def measure() -> Iterator[Figure]:
    steps = read_log(marching(EVENTS - 202), "log.txt", resources.shipped_library()).steps

    def change() -> games.GameChange:
        made = games.GameChange(GameId("benchmarks"), None)
        made.set_main_line(steps)
        return made

    rows = [(e.originator_id, e.originator_version, e.topic, e.state) for e in change().events]
    assert len(rows) == EVENTS

    def ours() -> float:
        with scratch() as place, closing(Archive(place)) as archive:
            return seconds(lambda: archive.log.append(change().events))

    def bare() -> float:
        with scratch() as place, closing(sqlite3.connect(place / "bare")) as db:
            db.executescript(BARE)
            return seconds(
                lambda: (
                    db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows),
                    db.commit(),
                )
            )

    taken = (1000 * each for each in medians(15, ours, bare))
    yield Figure("Append 30,000 events, against bare `executemany`", *taken, "ms", at_most=3)
