"""Players' records. A player is a name, whatever its case."""

import json
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from hexreplay.errors import NotFoundError
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.projections.catalogue.types import GameFilter, player_key, player_url_name
from hexreplay.projections.statistics.scenarios import choose_played_by
from hexreplay_engine.problems import quoted

COLUMNS = ("games", "won", "draw", "lost", "unclear", "unfinished")

ResultCounts = dict[str, int]
"""A count for each of the columns."""


class ListedPlayer(Struct, frozen=True):
    """A player's name, with a count of wins, draws and losses."""

    name: str
    record: ResultCounts


class SideResults(Struct, frozen=True):
    """A player's results with one side of one scenario."""

    title: str | None
    scenario: str | None
    played_with: str
    side: str
    record: ResultCounts


class PlayerRecord(Struct, frozen=True):
    """A player's results: in all, by side, and against each opponent."""

    name: str
    played_by: str
    games: dict[str, int]
    """How many there are of each kind. All else is of one kind only."""
    record: ResultCounts
    sides: list[SideResults]
    opponents: list[ListedPlayer]
    """With this player's record against each."""


def _record(verdicts: Iterable[tuple[str, int]]) -> ResultCounts:
    record = dict.fromkeys(COLUMNS, 0)
    for verdict, games in verdicts:
        record[verdict] += games
        record["games"] += games
    return record


def list_players(catalogue: Catalogue, limit: int = -1, offset: int = 0) -> list[ListedPlayer]:
    """Return the players in alphabetical order, leaving out machine-played games."""
    among = GameFilter(played_by="people")
    names = catalogue.sums(["player"], among=among, limit=limit, offset=offset)["player"]
    verdicts = defaultdict(list)
    for each in catalogue.sums(["verdicts"], [name.key for name in names], among)["verdicts"]:
        verdicts[each.subject].append((each.key, each.games))
    return [ListedPlayer(name.label, _record(verdicts[name.key])) for name in names]


def player_statistics(catalogue: Catalogue, name: str, played_by: str = "") -> PlayerRecord:
    key = player_key(name)
    kind, counts = choose_played_by(catalogue, "verdicts", key, played_by)
    if not any(counts.values()):
        raise NotFoundError(f"No game in this archive has a player called {quoted(name)}.")
    topics = ("verdicts", "sides", "opponents")
    sums = catalogue.sums(topics, [key], GameFilter(played_by=kind))
    sides, opponents, names = defaultdict(list), defaultdict(list), {}
    for each in sums["sides"]:
        title, scenario, played_with, side, verdict = json.loads(each.key)
        sides[title, scenario, played_with, side].append((verdict, each.games))
    for each in sums["opponents"]:
        other, verdict = json.loads(each.key)
        opponents[other].append((verdict, each.games))
        names[other] = each.label
    against = (ListedPlayer(names[other], _record(each)) for other, each in opponents.items())
    return PlayerRecord(
        min((each.label for each in sums["verdicts"]), default=player_url_name(name)),
        kind,
        counts,
        _record((each.key, each.games) for each in sums["verdicts"]),
        [SideResults(*where, _record(verdicts)) for where, verdicts in sides.items()],
        sorted(against, key=lambda each: -each.record["games"]),
    )
