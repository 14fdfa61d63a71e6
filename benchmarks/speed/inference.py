"""How often the inference is right: on a game that people played, and on machine games."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.rig import Hexreplay, scratch
from benchmarks.speed.figures import Figure
from hexreplay.archive import Archive
from hexreplay_engine.simulation import simulate
from tests.archive.inference.accuracy import NORMANDY, on_a_machine_game, on_normandy
from tests.support import LIBRARY

TARGETS = {"sides": 0.98, "markers": 0.95, "attacks found": 0.9, "attacks that are real": 0.9}
SEEDS = (901, 902)


def measure() -> Iterator[Figure]:
    with scratch() as place:
        done = Hexreplay(place).json("import", NORMANDY / "logs", NORMANDY / "normandy.vmod")
        with closing(Archive(place)) as archive:
            figures = on_normandy(archive.view(done["games"][0]["id"]))
    for name, (right, every) in figures.items():
        yield Figure(f"Normandy's {name}, against all", right, every, "", at_least=TARGETS[name])
    totals = []
    for title in map(LIBRARY.title, LIBRARY.title_ids()):
        games = (simulate(LIBRARY, title.id, next(iter(title.scenarios)), seed) for seed in SEEDS)
        right, every = map(sum, zip(*map(on_a_machine_game, games), strict=True))
        totals.append((right, every))
        yield Figure(f"{title.name} as drags: combats with the right defender", right, every, "")
    yield Figure("All five titles", *map(sum, zip(*totals, strict=True)), "", at_least=0.8)
