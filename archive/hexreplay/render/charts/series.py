"""The data of a game's charts, which plotly draws on pages and ``svg_charts`` in exports."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from hexreplay.projections.analysis import measures, turning_points
from hexreplay.projections.analysis.luck import UNNAMED, luck_of
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.counters import line_colour
from hexreplay.render.svg import INK
from hexreplay_engine.analysis.significance import variance
from hexreplay_engine.inference.bound.judging import PROVISIONAL
from hexreplay_engine.referee.score import Standing, VictoryLevels

OTHER_COLOURS = ("#a52a22", "#2b5d9b", "#1d6b52", "#8a5a00", "#6b3fa0", "#4f5d6b")
SHAPES = ("square", "circle", "diamond", "triangle-up", "triangle-down", "cross")
MOST_TICKS = 16
MARKERS = 12


class Series(NamedTuple):
    """A line of a chart: a value at each of its steps, which holds until the next."""

    name: str
    values: Sequence[float]
    colour: str = INK
    shape: str = ""
    """The shape of its markers, so that colour is never all that tells two lines apart."""
    weight: Literal["heavy", "light", "guide"] = "heavy"
    estimated: bool = False
    notes: Sequence[str] = ()
    """What to say of each value, if not the figure itself."""
    dashed: bool = False
    """An estimate is dashed in any case."""

    @property
    def label(self) -> str:
        return self.name + " (estimate)" * self.estimated

    @property
    def short_label(self) -> str:
        return self._replace(name=self.name[:44]).label

    @property
    def width(self) -> float:
        return {"heavy": 2.8, "light": 1.6, "guide": 1.0}[self.weight]


class Stripe(NamedTuple):
    """A named, shaded band across a chart, such as a level of victory."""

    name: str
    low: float
    high: float
    colour: str
    opacity: float


class Plot(NamedTuple):
    """Everything that one chart shows."""

    title: str
    steps: list[int]
    series: list[Series]
    turns: dict[int, int]
    """The step at which each labelled turn begins."""
    stripes: Sequence[Stripe] = ()
    ticks: Sequence[tuple[float, str]] = ()
    envelope: Series | None = None
    """Shaded this far on either side of nought."""
    flags: Sequence[int] = ()
    """Steps to number along the top."""
    by_turn: bool = False
    """If so, ``steps`` are ends of turns, joined by straight lines, and NaN is a missing value."""
    marked: int | None = None
    """A turn to shade."""

    @property
    def names_on_the_right(self) -> bool:
        """Whether to name the stripes at the right, because the line crosses fewer there."""
        if not self.stripes:
            return False
        heights = list(zip(self.steps, map(int, self.series[0].values), strict=True))
        left = {band for step, band in heights if step <= 0.4 * self.steps[-1]}
        return len({band for step, band in heights if step >= 0.6 * self.steps[-1]}) < len(left)


def line_styles(view: InterpretedLine, names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Return a colour and a marker shape for each side or player. A player has their side's
    colour."""
    colours = dict(view.colours)
    sides = view.sides if set(names) & set(colours) else ()
    for player, side in view.interpreter.player_sides.items():
        colours.setdefault(player, colours.get(side, ""))
    return {
        name: (line_colour(colours.get(name) or OTHER_COLOURS[at % 6]), SHAPES[(at + at // 6) % 6])
        for at, name in enumerate(dict.fromkeys((*sides, *names)))
    }


def _plot(
    view: InterpretedLine, title: str, steps: list[int], series: list[Series], flags: bool = False
) -> Plot:
    """Return a plot along a line's turns. With ``flags``, its turning points are numbered."""
    starts: dict[int, int] = {}
    for step, turn in enumerate(measures.game_stats(view).turns):
        if turn:
            starts.setdefault(turn, step)
    ticks: dict[int, int] = {}
    for turn, step in starts.items():
        if not ticks or step - max(ticks) >= view.last / MOST_TICKS / 2:
            ticks[step] = turn
    points = turning_points.turning_points(view) if flags else ()
    return Plot(title, steps, series, ticks, flags=[point.step for point in points])


def _standings(view: InterpretedLine) -> dict[int, Standing]:
    every = view.review.standings
    changed = (step for step, now in enumerate(every) if not step or now is not every[step - 1])
    return {step: every[step] for step in (*changed, view.last)}


def _points(view: InterpretedLine, standings: Sequence[Standing]) -> Iterator[Series]:
    levels = measures.levels(view)
    names = levels.names if levels else {}
    for side, (colour, shape) in line_styles(view, view.scorers).items():
        if side not in view.scorers:
            continue
        earned = [each.earned(side) for each in standings]
        total = [each.if_ended(side) for each in standings]
        banked = (p for p in standings[-1].points if p.side == side and p.step is not None)
        unsure = any(each.estimated for each in banked)
        so_far, at_the_end = names.get(side, (f"{side} earned", f"{side} if it ended here"))
        if drawn := bool(so_far) or any(earned):
            yield Series(so_far or f"{side} earned", earned, colour, shape, "heavy", unsure)
        if total != earned or not drawn:
            unsure = any(each.estimated(side) for each in standings)
            yield Series(at_the_end, total, colour, shape, "light" if drawn else "heavy", unsure)


def _goals(standings: Sequence[Standing]) -> Iterator[Series]:
    for at, goals in enumerate(zip(*(each.goals for each in standings), strict=True)):
        goal, colour, shape = goals[-1], OTHER_COLOURS[at % 6], SHAPES[at % 6]
        values, targets = [each.value for each in goals], [each.target for each in goals]
        yield Series(goal.name, values, colour, shape, "heavy", goal.estimated)
        yield Series(f"Target: {goal.name}", targets, colour, shape, "guide")


def score_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of each side's points, or of its progress toward its goals."""
    if not view.review.standings or not view.last:
        return None
    standings = _standings(view)
    each = list(standings.values())
    title, series = "Victory points", _points(view, each)
    if each[-1].goals:
        title, series = "Progress toward victory", _goals(each)
    return _plot(view, title, list(standings), list(series), flags=True)


def height_among(levels: VictoryLevels, first: int, second: int, verdict: str = "") -> float:
    """Return a score's height among the levels of victory.

    Each band is 1 high, and the outer ones take in all that lies beyond them.
    """
    if levels.measure == "ratio":
        # As a share of all the points, even a ratio to nothing has a place.
        first, second = max(first, 0), max(second, 0)
        edges = [0, *(edge / (1 + edge) for edge in levels.edges), 1]
        value = first / (first + second) if first + second else levels.even / (1 + levels.even)
    else:
        reach = (levels.edges[-1] - levels.edges[0]) or 10
        edges = [levels.edges[0] - reach, *levels.edges, levels.edges[-1] + reach]
        value = first - second * (levels.measure == "lead")
    band = min(max(bisect_right(edges, value), 1), len(edges) - 1) - 1
    height = band + (value - edges[band]) / (edges[band + 1] - edges[band])
    # The rules have the last word, as on nothing to nothing.
    named = [
        at for at, each in enumerate(levels.bands) if each.name == verdict.removesuffix(PROVISIONAL)
    ]
    if named and not named[0] - 1e-9 <= height <= named[0] + 1 + 1e-9:
        height = named[0] + 0.5
    return round(min(max(height, 0.06), len(levels.bands) - 0.06), 3)


def _edge(levels: VictoryLevels, edge: float) -> str:
    if levels.measure == "ratio":
        return f"{edge:g}:1" if edge >= 1 else f"1:{1 / edge:g}"
    return f"{edge:+g}" if levels.measure == "lead" else f"{edge:g}"


def levels_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of the level of victory that each step's score would give."""
    if not (levels := measures.levels(view)) or not view.last:
        return None
    standings, (first, second) = _standings(view), levels.sides
    scores = [(s.if_ended(first), s.if_ended(second), s.verdict) for s in standings.values()]
    name = {
        "ratio": f"{first} points to {second}",
        "lead": f"{first} lead in points",
        "total": f"{first} points",
    }[levels.measure]
    handicaps = [each.handicap for each in standings.values()]
    name += f", plus a handicap of {handicaps[-1]}" if handicaps[-1] else ""
    heights = [
        height_among(levels, ours + handicap, theirs, verdict)
        for (ours, theirs, verdict), handicap in zip(scores, handicaps, strict=True)
    ]
    unsure = any(each.estimated(side) for each in standings.values() for side in levels.sides)
    notes = ["{} to {}: {}".format(*score) for score in scores]
    line = Series(name, heights, estimated=unsure, notes=notes)
    styles, middle, stripes = line_styles(view, levels.sides), (len(levels.bands) - 1) / 2, []
    for at, band in enumerate(levels.bands):
        colour = styles[band.winner][0] if band.winner else INK
        opacity = 0.04 + 0.24 * abs(at - middle) / max(middle, 1)
        stripes.append(Stripe(band.name, at, at + 1, colour, opacity))
    ticks = [(at, _edge(levels, edge)) for at, edge in enumerate(levels.edges, 1)]
    plot = _plot(view, "Level of victory, if it ended here", list(standings), [line], flags=True)
    return plot._replace(stripes=stripes, ticks=ticks)


def strength_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of what each side has on the map."""
    known, book = measures.game_stats(view).strengths, measures.rulebook(view)
    if not view.last or not any(known.values()):
        return None
    known = known | {view.last: known[max(known)]}
    series = [
        Series(side or "Pieces", [each.get(side, 0) for each in known.values()], *style)
        for side, style in line_styles(view, view.sides or [""]).items()
    ]
    title = "Strength" if book and book.strength else "Units" if view.sides else "Pieces"
    return _plot(view, f"{title} on the map", list(known), series)


def losses_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of the units that each side has lost so far."""
    if not (lost := turning_points.losses(view)):
        return None
    steps, series = sorted({0, view.last, *(each.step for each in lost)}), []
    for side, style in line_styles(view, [*view.sides, *(each.side for each in lost)]).items():
        own = ((each.step, 1) for each in lost if each.side == side)
        series.append(Series(side or "Pieces", _running(own, steps), *style))
    return _plot(view, "Units lost", steps, series, flags=True)


def _running(changes: Iterable[tuple[int, float]], steps: Sequence[int]) -> list[float]:
    """Return the total at each step of some changes, each of which comes with its step."""
    by_step = dict.fromkeys(steps, 0.0)
    for step, change in changes:
        by_step[step] += change
    return [round(total, 2) + 0.0 for total in accumulate(by_step.values())]


def combat_luck_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of one side's running luck in combat."""
    luck = luck_of(view)
    if not luck.net:
        return None
    side, results = luck.net.side, luck.combat_results
    steps = sorted({0, view.last, *(each.step for each in results)})
    gains = _running(((e.step, e.luck if e.side == side else -e.luck) for e in results), steps)
    spread = _running(((each.step, variance(each.odds())) for each in results), steps)
    name, style = f"{side} luck, in attack and defence", line_styles(view, [side])[side]
    line = Series(name, gains, *style, estimated=bool(luck.rests_on))
    usual = Series("The usual range of fair dice", [round(2 * math.sqrt(v), 2) for v in spread])
    return _plot(view, "Luck in combat", steps, [line])._replace(envelope=usual)


def dice_plot(view: InterpretedLine) -> Plot | None:
    """Return the plot of each roller's running pips above average."""
    pips: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for roll in luck_of(view).rolls:
        if roll.dice:
            pips[roll.by].append((roll.step, roll.total - roll.dice.mean))
    if not pips or not view.last:
        return None
    steps = sorted({0, view.last, *(step for own in pips.values() for step, _ in own)})
    series = [
        Series(by or UNNAMED, _running(pips[by], steps), *style)
        for by, style in line_styles(view, [*view.sides, *pips]).items()
        if by in pips
    ]
    return _plot(view, "Pips above or below average", steps, series)
