"""What a title still lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from hexreplay_engine.problems import counted, listed
from hexreplay_engine.titledata.titles import Title


class DataGap(NamedTuple):
    """Something that a title lacks, and the checks that it holds up."""

    page: str
    """The editor that can meet it."""
    anchor: str
    state: str
    """``missing``, or the provenance that makes it unsure."""
    what: str
    holds_up: str


def find_gaps(title: Title) -> list[DataGap]:
    """Return what a title lacks, and then what is known but not for certain."""
    terrain = () if title.terrain_chart else _of_terrain(title)
    found = [*_of_map(title), *_of_charts(title), *terrain, *_of_units(title)]
    return [] if title.own else sorted(found, key=lambda gap: gap.state != "missing")


def _of_map(title: Title) -> Iterator[DataGap]:
    game_map = title.map
    if not game_map.provenance.trusted:
        what = "The map: nobody has vouched for it yet" if game_map.checked else "The map"
        doubts = "Whatever hangs on terrain, roads or regions is a doubt, and scores are estimates."
        yield DataGap("map", "", game_map.provenance, what, doubts)
    if not game_map.stagger_provenance.trusted:
        doubts = "A verdict that the other stagger would reverse is a doubt."
        yield DataGap("map", "", game_map.stagger_provenance, "Which columns sit lower", doubts)
    if lacking := [name for name, mark in game_map.landmarks.items() if not mark.where]:
        unchecked = "Rules that name these places go unchecked."
        yield DataGap("map", "", "missing", f"The hexes of {listed(lacking)}", unchecked)


def _of_charts(title: Title) -> Iterator[DataGap]:
    for name, chart in title.charts.items():
        cells, anchor = chart.provenances, f"chart-{name}"
        rules = (chart.needed_by or chart.rule).split()
        cited = f"{'rules' if len(rules) > 1 else 'rule'} {listed(rules)}"
        checks = f"{chart.needed_for or 'what is read from it'} ({cited})"
        if not chart.complete:
            part = f"{counted(cells.count(None), 'cell')} of the" if any(cells) else "The whole"
            what = f"{part} {chart.name}"
            yield DataGap("charts", anchor, "missing", what, f"Unchecked: {checks}.")
        if unsure := [each for each in cells if each and not each.trusted]:
            what = f"{counted(len(unsure), 'cell')} of the {chart.name}"
            yield DataGap("charts", anchor, unsure[0], what, f"Only doubts: {checks}.")


def _of_terrain(title: Title) -> Iterator[DataGap]:
    for field, name, checks in (
        ("cost", "cost", "what a move there costs"),
        ("shift", "combat effect", "the column of an attack there"),
    ):
        figures = {kind: getattr(effect, field) for kind, effect in title.terrain.items()}
        if lacking := [kind for kind, figure in figures.items() if not figure]:
            what = f"The {name} of {listed(lacking)}"
            yield DataGap("charts", "terrain", "missing", what, f"Unchecked: {checks}.")
        if unsure := [kind for kind, f in figures.items() if f and not f.provenance.trusted]:
            what, state = f"The {name} of {listed(unsure)}", figures[unsure[0]].provenance
            yield DataGap("charts", "terrain", state, what, f"Only doubts: {checks}.")


def _of_units(title: Title) -> Iterator[DataGap]:
    kinds = [kind for each in title.counters.values() for kind in each.values()]
    if lacking := sum(kind.factors == "" for kind in kinds):
        what = f"The factors of {counted(lacking, 'counter')}"
        yield DataGap("counters", "", "missing", what, "Unchecked: their movement and their odds.")
    if unsure := [kind.provenance for kind in kinds if not kind.provenance.trusted]:
        what = f"The types of {counted(len(unsure), 'counter')}"
        yield DataGap("counters", "", unsure[0], what, "Only doubts: rules for one type of unit.")
    named = set[str]()
    for scenario in title.scenarios.values():
        parts = [force.name for force in scenario.wanting if force.name not in named]
        named.update(title.shared_forces.intersection(parts))
        if scenario.turns is None and scenario.id in (title.shipped or title).scenarios:
            parts.append("its length")
        if parts:
            what = f"{scenario.name}: {listed(parts, most=4)}"
            unchecked = "Unchecked: set-ups, arrivals and the end."
            yield DataGap("scenarios", "", "missing", what, unchecked)
