"""The list, search and scenario pages of an archive of 10,000 games, against one of 1,000."""

import time
from collections.abc import Iterator
from functools import partial

from flask.testing import FlaskClient

from benchmarks.rig import scratch
from benchmarks.speed.figures import Figure, medians
from benchmarks.speed.made_up import many_games
from hexreplay.web import create_app

SCENARIO = "/titles/chinese-farm/custom"
PAGES = {
    "List": ("/", "/?page=20", "/?sort=date", "/?sort=name", "/players"),
    "Search": ("/?q=bridge", "/?q=the+ri", "/?tag=ladder&result=israeli&since=2015"),
    "Scenario": (SCENARIO,),
}


def _milliseconds(client: FlaskClient, path: str) -> float:
    start = time.perf_counter()
    assert client.get(path).status_code == 200
    return 1000 * (time.perf_counter() - start)


def measure() -> Iterator[Figure]:
    with scratch() as place:
        sizes = (10_000, 1_000)
        clients = [create_app(many_games(place / str(n), n)).test_client() for n in sizes]
        for client in clients:
            while client.get(f"/api/v1{SCENARIO}").get_json()["pending"]:
                pass
        for kind, paths in PAGES.items():
            taken = {
                p: medians(31, *(partial(_milliseconds, c, p) for c in clients)) for p in paths
            }
            path = max(taken, key=lambda each: taken[each][0] / taken[each][1])
            yield Figure(
                f"{kind} with 10,000 games, against 1,000: `{path}`", *taken[path], "ms", at_most=2
            )
