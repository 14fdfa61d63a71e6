"""What one game adds to the sums that the catalogue keeps, so that no page has to add up games."""

import json
from collections import Counter
from collections.abc import Iterator

from hexreplay.projections.analysis.measures import game_stats
from hexreplay.projections.analysis.turn_summary import turn_ends
from hexreplay.projections.catalogue.types import (
    Aggregate,
    label_key,
    played_by_kind,
    player_key,
    player_url_name,
    scenario_key,
    title_key,
)
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.summaries import GameSummary, scenario_name
from hexreplay_engine.model.game import Header

BOTH_SIDES = "Both sides"


def labels_of(view: InterpretedLine) -> set[Aggregate]:
    """Return what a game can be filtered by. Their sums are the filters' choices."""
    game = view.summary
    title = view.library.title(game.title).name if game.title else game.played_with
    labels = [
        ("played_by", played_by_kind(game), ""),
        ("title", title_key(game), title),
        ("result", game.outcome, ""),
        ("result", game.winner or "", game.winner or ""),
        *(("player", player_key(name), player_url_name(name)) for _, name in view.header.players),
        *(("tag", tag, tag) for tag in game.tags),
    ]
    if game.title:
        labels.append(("scenario", scenario_key(game), scenario_name(view.header, view.library)))
    once = {(topic, label_key(key)): label for topic, key, label in reversed(labels)}
    return {Aggregate(topic, "", key, label) for (topic, key), label in once.items() if key}


def _verdict(game: GameSummary, side: str) -> str:
    if game.outcome != "won":
        return game.outcome
    return "won" if side == game.winner else "lost" if side in game.sides else "unclear"


def _sides_played(header: Header) -> dict[str, tuple[str, str]]:
    """Return each player's name and side."""
    played: dict[str, tuple[str, str]] = {}
    for side, name in header.players:
        first_name, first_side = played.get(key := player_key(name), (player_url_name(name), side))
        played[key] = (first_name, side if side == first_side else BOTH_SIDES)
    played.pop("", None)
    return played


def result_contributions(view: InterpretedLine) -> Iterator[Aggregate]:
    """Yield the sums of a game's result. Like its labels, they are added once it is stored."""
    game = view.summary
    if game.title:
        yield Aggregate("outcomes", scenario_key(game), json.dumps([game.outcome, game.winner]))
    played, scenario = _sides_played(view.header), scenario_name(view.header, view.library)
    for player, (own_name, side) in played.items():
        verdict = _verdict(game, side)
        where = json.dumps([game.title, game.scenario, scenario, side, verdict])
        yield Aggregate("verdicts", player, verdict, own_name)
        yield Aggregate("sides", player, where)
        for other, (name, other_side) in played.items():
            if other_side != side:
                yield Aggregate("opponents", player, json.dumps([other, verdict]), name)


def review_contributions(view: InterpretedLine) -> Iterator[Aggregate]:
    """Yield the sums that need a game to be refereed. They wait for its scenario's page."""
    game, ends = view.summary, turn_ends(view)
    scenario, finished = scenario_key(game), game.ended or game.outcome in ("won", "draw")
    yield Aggregate("measured", scenario, "")
    if finished:
        yield Aggregate("lengths", scenario, str(ends[-1].turn), total=game.steps)
    # An unfinished game's last turn may be half played.
    for end in ends if finished else ends[:-1]:
        for order, score in enumerate(end.scores):
            key = json.dumps([end.turn, order, score.side, score.measure])
            yield Aggregate("scores", scenario, key, total=int(score.value))
            if score.estimated:
                yield Aggregate("estimates", scenario, key)
    attacked = (label for combat in view.review.combats.values() for label in combat.targets)
    lost_in = (loss.hex for loss in game_stats(view).losses if loss.side)
    for topic, hexes in (("attacks", attacked), ("losses", lost_in)):
        for label, count in Counter(filter(None, hexes)).items():
            yield Aggregate(topic, scenario, label, total=count)
