"""Plots of the score at the end of each turn, over more than one game."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping

from hexreplay.projections.analysis.turn_summary import EARNED, IF_ENDED, TurnScore, series_name
from hexreplay.projections.statistics.comparison import Comparison
from hexreplay.projections.statistics.scenarios import ScenarioStatistics
from hexreplay.render.charts.series import OTHER_COLOURS, SHAPES, Plot, Series
from hexreplay.render.counters import line_colour
from hexreplay_engine.titledata.titles import Title

MOST_TURN_LABELS = 10


def average_score_plot(title: Title, figures: ScenarioStatistics) -> Plot | None:
    """Return the plot of a scenario's average score, or None if no game has one."""
    scores = {each.turn: tuple(each.scores) for each in figures.turns}
    turns = sorted(scores)
    return _plot("Average score", turns, list(_series(title, scores, turns)))


def comparison_plot(both: Comparison, marked: int) -> Plot | None:
    """Return the plot of two games' scores: the first game's solid, the second's dashed."""
    turns, series = [pair.turn for pair in both.pairs], []
    for letter, view, ends in zip("AB", both.views, both.turn_ends, strict=True):
        scores = {
            end.turn: tuple(each for each in end.scores if each.measure != EARNED)
            for end in ends.values()
        }
        for line in _series(view.setup.title, scores, turns) if view.setup else ():
            line = line._replace(name=f"{letter}: {line.name}", estimated=False)
            series.append(line._replace(weight="light", dashed=True) if letter == "B" else line)
    return _plot("Score", turns, series, marked)


def _series(
    title: Title, scores: Mapping[int, tuple[TurnScore, ...]], turns: list[int]
) -> Iterator[Series]:
    """Yield a line for each side's points, in its own colour, or for each goal."""
    lines: dict[tuple[str, str], dict[int, TurnScore]] = defaultdict(dict)
    for turn, each in scores.items():
        for score in each:
            lines[score.side, score.measure][turn] = score
    for order, ((side, measure), known) in enumerate(lines.items()):
        colour, shape = OTHER_COLOURS[order % 6], SHAPES[order % 6]
        if measure in (IF_ENDED, EARNED):
            colour, shape = line_colour(title.colours[side]), SHAPES[title.sides.index(side)]
        values = [known[turn].value if turn in known else math.nan for turn in turns]
        unsure = any(score.estimated for score in known.values())
        line = Series(series_name(side, measure), values, colour, shape, estimated=unsure)
        yield line._replace(weight="light") if measure == EARNED else line


def _plot(
    title: str, turns: list[int], series: list[Series], marked: int | None = None
) -> Plot | None:
    if not series:
        return None
    labelled = turns[:: math.ceil(len(turns) / MOST_TURN_LABELS)]
    labels = {turn: turn for turn in labelled}
    return Plot(title, turns, series, labels, by_turn=True, marked=marked)
