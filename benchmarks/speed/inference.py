"""How often the inference is right: on a game that people played, and on machine games."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.rig import Hexreplay, scratch
from benchmarks.speed.figures import Figure
from hexreplay.archive import Archive
from hexreplay_engine.simulation import simulate
from tests.archive.inference.accuracy import NORMANDY, compare, on_a_machine_game, on_normandy
from tests.archive.inference.drags import CAREFUL, HASTY, LIVE
from tests.support import LIBRARY, read

TARGETS = {"sides": 0.98, "markers": 0.95, "attacks found": 0.9, "attacks that are real": 0.9}
SEEDS = (901, 902)
BOUND_SEED = 941
BOUND_SCENARIOS = {
    "chinese-farm": ("I", "II", "III"),
    "mukden": ("battle-for-asia", "siege-of-mukden", "guerrilla"),
    "heights-of-courage": ("long", "short", "badhr"),
    "sinai": ("1967", "1956-jordan", "1970s-mobilization"),
    "crisis-sinai-1973": ("1", "3", "5", "campaign"),
}


def _bound_games() -> Iterator[Figure]:
    """Compare legal machine games with their drags, bound. Every doubt is a false one."""
    for title, scenarios in BOUND_SCENARIOS.items():
        seeded = enumerate(scenarios, BOUND_SEED)
        typed = [read(simulate(LIBRARY, title, each, seed)) for seed, each in seeded]
        for name, habits, target in (
            ("careful", CAREFUL, 1),
            ("live", LIVE, None),
            ("hasty", HASTY, None),
        ):
            games = [compare(each, habits) for each in typed]
            work, every = f"{LIBRARY.title(title).name}, bound, {name}", len(games)
            right = sum(g.scores[0] == g.scores[1] and not g.count("breach") for g in games)
            yield Figure(
                f"{work}: the typed score, and no breach", right, every, "", at_least=target
            )
            turns = sum(each.typed.turns[-1] == each.bound.turns[-1] for each in games)
            yield Figure(f"{work}: the typed number of turns", turns, every, "")
            doubts = sum(each.count("doubt") for each in games)
            yield Figure(f"{work}: false doubts, against games", doubts, every, "")
            attacks = [(each.right_defenders, each.rolled_attacks) for each in games]
            found, rolled = map(sum, zip(*attacks, strict=True))
            yield Figure(f"{work}: combats with the right defender", found, rolled, "")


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
    yield from _bound_games()
