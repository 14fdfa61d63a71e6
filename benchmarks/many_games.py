"""Times the list, search and scenario pages of an archive of 1,000 games, and of one of 10,000.

Run from the checkout: ``.venv/bin/python -m benchmarks.many_games``. The games are generated, and
a few steps long: these pages load none of them.
"""

import random
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from flask.testing import FlaskClient
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.store import games, records
from hexreplay.web import create_app
from hexreplay_engine import events as ev
from hexreplay_engine.game import GameId
from tests.archive.browsing.club import log, store

SIZES = (1_000, 10_000)
RUNS = 41
SCENARIO = "/titles/chinese-farm/custom"
PAGES = (
    "/",
    "/?page=20",
    "/?q=bridge",
    "/?q=the+ri",
    "/?tag=ladder&result=israeli&since=2015",
    "/?sort=date",
    "/?sort=name",
    SCENARIO,
    "/players",
)
WORDS = ("bridge", "ridge", "river", "flank", "armor", "retreat", "canal", "reserve", "road")


def fill(archive: Archive, size: int) -> None:
    dice = random.Random(1)
    model = archive.stored(store(archive, log("Model", points=(5, 10, 15), kill=True))).game
    steps, events = model.steps(), []
    for number in range(1, size):
        header = replace(
            model.header,
            name=f"{dice.choice(WORDS)} game {number}",
            players=tuple(
                (s, f"Player {dice.randrange(size // 4)}") for s, _ in model.header.players
            ),
            date=f"{dice.randrange(2005, 2025)}-{dice.randrange(1, 13):02}",
            tags=(dice.choice(("ladder", "friendly", "teaching")),),
            result=dice.choice(("Israeli Marginal", "Egyptian Decisive", "Draw", "")),
        )
        said = (ev.Said(f"The {' and the '.join(dice.sample(WORDS, 3))}.") for _ in range(3))
        change = games.Change(GameId(games.short_id(str(number))), None)
        change.record(records.GameDescribed(header))
        change.make_main([*steps[:-1], (*steps[-1], *said)])
        events += change.events
    archive.log.append(events)


def prepared(archive: Archive, size: int) -> FlaskClient:
    fill(archive, size)
    start = time.process_time()
    archive.catalogue.rebuild()
    print(f"rebuild of {size:,} games: {time.process_time() - start:.1f} s")
    client = create_app(archive).test_client()
    while client.get(f"/api/v1{SCENARIO}").get_json()["pending"]:
        pass
    return client


def seconds(client: FlaskClient, path: str) -> float:
    start = time.process_time()
    assert client.get(path).status_code == 200
    return time.process_time() - start


def report(clients: list[FlaskClient]) -> None:
    for path in PAGES:
        runs = [[seconds(client, path) for client in clients] for _ in range(RUNS)]
        small, large = (1000 * statistics.median(times) for times in zip(*runs, strict=True))
        print(f"{path:42} {small:5.1f} ms {large:5.1f} ms  {large / small:.2f} times")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Archive(Path(scratch, "small"))) as fewer,
        closing(Archive(Path(scratch, "large"))) as more,
    ):
        report(
            [prepared(archive, size) for archive, size in zip((fewer, more), SIZES, strict=True)]
        )
