"""What the games of one scenario add up to."""

import json
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.errors import NotFoundError
from hexreplay.projections.analysis.turn_summary import TurnScore
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.projections.catalogue.types import KINDS, Aggregate, GameFilter
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.scenarios import CUSTOM, Scenario
from hexreplay_engine.titledata.titles import Title

_TOPICS = ("outcomes", "measured", "lengths", "scores", "estimates", "attacks", "losses")


class ResultCount(Struct, frozen=True):
    outcome: str
    winner: str | None
    games: int


class GameLength(Struct, frozen=True):
    """How many finished games lasted a number of turns."""

    turns: int
    games: int
    steps: float
    """Their average."""


class AverageTurn(Struct, frozen=True):
    turn: int
    games: int
    """Those that were played to the end of this turn."""
    scores: list[TurnScore]


class Hotspot(Struct, frozen=True):
    """The attacks and losses in one hex, over all the games."""

    hex: str
    attacks: int
    losses: int


class ScenarioStatistics(Struct, frozen=True):
    title: str
    scenario: str
    played_by: str
    games: dict[str, int]
    """How many there are of each kind. All else is of one kind only."""
    pending: int
    """Games that are in the results, but not yet in the other figures."""
    results: list[ResultCount]
    lengths: list[GameLength]
    turns: list[AverageTurn]
    fighting: list[Hotspot]


def find_scenario(
    catalogue: Catalogue, library: Library, title_id: str, scenario_id: str
) -> tuple[Title, Scenario]:
    """Find a scenario: one of the title's own, a pack's, or one known only from its games."""
    known = title_id in library.title_ids()
    for pack in ("", *library.packs(title_id)) if known else ():
        title = library.title(title_id, pack)
        if scenario_id in (*title.scenarios, CUSTOM):
            return title, title.scenario(scenario_id)
    for _, header, *_ in catalogue.entries(GameFilter(scenario=f"{title_id}/{scenario_id}"), 1):
        title = library.title(header.title, header.pack)
        return title, replace(title.scenario(header.scenario), id=header.scenario)
    if known:
        name = library.title(title_id).name
        raise NotFoundError(f"{name} has no scenario {quoted(scenario_id)}.")
    raise NotFoundError(f"There is no title {quoted(title_id)}.")


def choose_played_by(
    catalogue: Catalogue, topic: str, subject: str, asked: str
) -> tuple[str, dict[str, int]]:
    """Return the kind of game asked for, or else people's if there are any; and both counts."""
    counts = {}
    for kind in KINDS:
        sums = catalogue.sums([topic], [subject], GameFilter(played_by=kind))
        counts[kind] = sum(each.games for each in sums[topic])
    return asked or next((kind for kind in KINDS if counts[kind]), KINDS[0]), counts


def scenario_statistics(
    catalogue: Catalogue, title: Title, scenario: Scenario, played_by: str = ""
) -> ScenarioStatistics:
    key = f"{title.id}/{scenario.id}"
    kind, counts = choose_played_by(catalogue, "outcomes", key, played_by)
    among = GameFilter(scenario=key, played_by=kind)
    sums = catalogue.sums(_TOPICS, [key], among)
    if _pending(sums):
        catalogue.measure(among)
        sums = catalogue.sums(_TOPICS, [key], among)
    outcomes = Counter({tuple(json.loads(each.key)): each.games for each in sums["outcomes"]})
    groups = [*(("won", side) for side in title.sides), ("draw", None)]
    groups += [(rare, None) for rare in ("unclear", "unfinished") if outcomes[rare, None]]
    lengths = (
        GameLength(int(s.key), s.games, round(s.total / s.games, 1)) for s in sums["lengths"]
    )
    return ScenarioStatistics(
        title.id,
        scenario.id,
        kind,
        counts,
        _pending(sums),
        [ResultCount(*group, outcomes[group]) for group in groups],
        sorted(lengths, key=lambda length: length.turns),
        _averages(sums["scores"], {each.key for each in sums["estimates"]}),
        _hotspots(sums["attacks"], sums["losses"]),
    )


def _pending(sums: dict[str, list[Aggregate]]) -> int:
    return sum(s.games for s in sums["outcomes"]) - sum(s.games for s in sums["measured"])


def _averages(scores: list[Aggregate], estimates: set[str]) -> list[AverageTurn]:
    turns: dict[int, AverageTurn] = {}
    for (turn, _, side, measure), each in sorted((json.loads(s.key), s) for s in scores):
        score = TurnScore(side, measure, round(each.total / each.games, 1), each.key in estimates)
        turns.setdefault(turn, AverageTurn(turn, each.games, [])).scores.append(score)
    return list(turns.values())


def _hotspots(attacks: list[Aggregate], losses: list[Aggregate]) -> list[Hotspot]:
    attacked, lost = (Counter({s.key: s.total for s in sums}) for sums in (attacks, losses))
    spots = (Hotspot(where, attacked[where], lost[where]) for where in attacked | lost)
    return sorted(spots, key=lambda spot: (-spot.attacks - spot.losses, spot.hex))
