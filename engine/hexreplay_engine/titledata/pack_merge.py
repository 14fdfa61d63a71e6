"""Lays a pack over a title. What is printed stands; what is supplied beats everything else.

Whatever no longer fits the title is passed over, so that a stored pack always opens.
"""

import re
from dataclasses import replace as copy_with

from msgspec.structs import replace

from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import Chart, SourcedNumber, Terrain
from hexreplay_engine.titledata.maps import Landmark, Map
from hexreplay_engine.titledata.packs import ChartPart, Pack
from hexreplay_engine.titledata.scenarios import Force, Scenario
from hexreplay_engine.titledata.titles import CounterKind, Title


def apply_pack(title: Title, pack: Pack) -> Title:
    """Return the title with a pack's counters, charts, map and scenarios merged in."""
    counters = {side: dict(title.counters.get(side, {})) for side in title.sides}
    for side in counters.keys() & pack.title.counters.keys():
        for key, kind in pack.title.counters[side].items():
            counters[side][key] = _counter(counters[side].get(key), kind)
    given = {each.id: _known_units(each, counters) for each in pack.scenarios.values()}
    scenarios = {
        name: replace(
            known,
            turns=given[name].turns if known.turns is None and name in given else known.turns,
            forces=_filled(known.forces, title, given, name),
        )
        for name, known in title.scenarios.items()
    }
    scenarios |= {
        name: _added(title, each) for name, each in given.items() if name not in scenarios
    }
    return copy_with(
        title,
        counters=counters,
        charts={
            name: _chart(chart, pack.charts.charts.get(name, ChartPart()))
            for name, chart in title.charts.items()
        },
        terrain={
            kind: _terrain(known, pack.charts.terrain.get(kind, Terrain()))
            for kind, known in title.terrain.items()
        },
        map=_map(title, pack.map) if pack.map else title.map,
        scenarios=scenarios,
        parts={
            name: replace(part, forces=_filled(part.forces, title, given))
            for name, part in title.parts.items()
        },
        shipped=title,
    )


def _chart(chart: Chart, part: ChartPart) -> Chart:
    layers = sorted(
        (*chart.layers, *part.layers),
        key=lambda layer: (
            layer.provenance is not Provenance.PRINTED,
            layer.provenance is not Provenance.SUPPLIED,
        ),
    )
    columns = tuple(dict.fromkeys((*chart.columns, *part.columns)))
    added = (re.search(r"-?\d{1,9}", heading) for heading in columns[len(chart.columns) :])
    thresholds = (*chart.thresholds, *(int(least[0]) for least in added if least))
    return replace(
        chart,
        rows=tuple(dict.fromkeys((*chart.rows, *part.rows))),
        columns=columns,
        layers=tuple(layers),
        thresholds=thresholds if len(thresholds) == len(columns) else chart.thresholds,
    )


def _wins(given: Provenance, known: Provenance) -> bool:
    """A stand-in only ever fills a gap."""
    return given is Provenance.SUPPLIED and known is not Provenance.PRINTED


def _figure(known: SourcedNumber | None, given: SourcedNumber | None) -> SourcedNumber | None:
    return given if not known or (given and _wins(given.provenance, known.provenance)) else known


def _terrain(known: Terrain, given: Terrain) -> Terrain:
    return replace(
        known, cost=_figure(known.cost, given.cost), shift=_figure(known.shift, given.shift)
    )


def _counter(known: CounterKind | None, given: CounterKind) -> CounterKind:
    if not known:
        return given
    if given.type and (not known.type or _wins(given.provenance, known.provenance)):
        known = replace(known, type=given.type, provenance=given.provenance, source=given.source)
    return replace(
        known,
        factors=(given.factors or "") if known.factors == "" else known.factors,
        reduced=known.reduced or given.reduced,
        formation=known.formation or given.formation,
        values=given.values | known.values,
    )


def _map(title: Title, given: Map) -> Map:
    known = title.map
    landmarks = dict(given.landmarks)
    for name, named in known.landmarks.items():
        more = landmarks.get(name, Landmark()).where if named.open else ""
        where = " ".join(dict.fromkeys(f"{named.where} {more}".split()))
        landmarks[name] = replace(named, where=where)
    return replace(
        given,
        terrain={kind: where for kind, where in given.terrain.items() if kind in title.terrain},
        routes=tuple(route for route in given.routes if route.kind in title.terrain),
        regions=dict.fromkeys(known.regions, "") | given.regions,
        landmarks=landmarks,
    )


def _known_units(given: Scenario, counters: dict[str, dict[str, CounterKind]]) -> Scenario:
    forces = (
        replace(force, units={k: n for k, n in force.units.items() if k in counters[force.side]})
        for force in given.forces
        if force.side in counters
    )
    return replace(given, forces=tuple(forces))


def _filled(
    forces: tuple[Force, ...], title: Title, given: dict[str, Scenario], own: str = ""
) -> tuple[Force, ...]:
    """Units are only ever added at the end, since their ids follow from their order.

    A force that is in one of the title's parts is given once, for all the scenarios that have it.
    """
    shared = title.shared_forces
    printed = sorted((name for name in given if name in title.scenarios), key=lambda n: n != own)
    added: list[Force] = []
    for wanted in (force for force in forces if force.open):
        for scenario in (given[name] for name in printed if name == own or wanted.name in shared):
            if found := [force for force in scenario.forces if force.name == wanted.name]:
                added += [_filling(wanted, force, scenario.provenance) for force in found]
                break
    return (*forces, *added)


def _added(title: Title, given: Scenario) -> Scenario:
    if base := title.scenarios.get(given.based_on):
        return replace(given, special=base.special, cites=base.cites, air=base.air | given.air)
    sections = {name: "" for scenario in title.scenarios.values() for name in scenario.cites}
    return replace(given, special={}, cites=sections, based_on="")


def _filling(wanted: Force, given: Force, provenance: Provenance) -> Force:
    """The units come from the pack, and the terms from the rulebook wherever it gives them."""
    return replace(
        wanted,
        units=given.units,
        turn=wanted.turn or given.turn,
        areas=wanted.areas or given.areas,
        where=wanted.where or given.where,
        open=False,
        provenance=provenance,
    )
