"""What a supplied map must be like."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from hexreplay.packs import parsers
from hexreplay.packs.validation.problems import FileProblems, check_spelling
from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import UnreadableError, listed, quoted
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.scans import Scan
from hexreplay_engine.titledata.titles import Title

MOST_NAMES = 1000


def check_hexes(problems: FileProblems, grid: Grid, labels: str) -> bool:
    """Report labels that are not the grid's own, and return whether there were none."""
    strays = [label for label in labels.split() if label not in grid.neighbours]
    for label in strays[:3]:
        with problems.at(label):
            check_spelling(label, parsers.parse_hex, grid)
    return not strays


def _check_touching(problems: FileProblems, grid: Grid, labels: list[Hex], near: str) -> None:
    if check_hexes(problems, grid, " ".join(labels)):
        for one, other in pairwise(labels):
            message = f"{one} does not touch {other} on this grid."
            problems.require(other in grid.neighbours[one], message, near or other)


def check_map(problems: FileProblems, title: Title, given: Map) -> None:
    grid = given.grid
    unsure = {"provenance": Provenance.SCHEMATIC, "stagger_provenance": Provenance.INFERRED}
    for key, other in unsure.items():
        choices = (Provenance.SUPPLIED, other)
        problems.known(getattr(given, key), f"a {key} for a pack's map", choices, key)
    if not title.own:
        _check_against_title(problems, title, given)
    _check_terrain(problems, title, given)
    routes = [kind for kind, effect in title.terrain.items() if effect.route]
    for route in given.routes:
        problems.known(route.kind, "a kind of route", routes)
        _check_touching(problems.after("routes"), grid, route.path.split(), "")
    for name, count in Counter(route.name for route in given.routes if route.name).items():
        problems.require(count == 1, f"The road {quoted(name)} must be all in one piece.", name)
    named = [
        *given.regions.items(),
        *((name, mark.where.replace("/", " ")) for name, mark in given.landmarks.items()),
        *((caption.text, caption.hex or "?") for caption in given.captions),
    ]
    problems.require(len(named) <= MOST_NAMES, f"A map can bear up to {MOST_NAMES:,} names.")
    for name, labels in named[:MOST_NAMES]:
        with problems.at(name):
            parsers.parse_text(name, "each place a name")
        check_hexes(problems.after(name), grid, labels)
    for name in given.regions:
        problems.require(name not in title.terrain, f"{name} is terrain, not a region.", name)
    for caption in given.captions:
        problems.require(" " not in caption.hex, "A name is put in one hex.", caption.hex)
    check_hexes(problems.after("checked"), grid, given.checked)
    if given.scan:
        _check_scan(problems.after("scan"), grid, given.scan)


def _check_terrain(problems: FileProblems, title: Title, given: Map) -> None:
    painted: dict[Hex, str] = {}
    for kind, places in given.terrain.items():
        if not problems.known(kind, f"a kind of terrain in {title.name}", title.terrain):
            continue
        here, effect = problems.after(kind), title.terrain[kind]
        for where in places.split():
            labels = where.split("/")
            if len(labels) != 1 + effect.hexside or not all(labels):
                form = "hexsides, such as 1011/1012" if effect.hexside else "hexes, such as 1011"
                here.add(f"{kind.capitalize()} lies in {form}, not in {quoted(where)}.", where)
            elif painted.setdefault(where, kind) != kind and not (effect.hexside or effect.mixes):
                here.add(f"{where} is both {painted[where]} and {kind}. Keep one.", where)
            else:
                _check_touching(here, given.grid, labels, where)


def _named_hexes(title: Title) -> Iterator[Hex]:
    for mark in title.map.landmarks.values():
        yield from mark.where.replace("/", " ").split()
    for force in (force for scenario in title.scenarios.values() for force in scenario.forces):
        starts = (each for each in force.units.values() if isinstance(each, str))
        yield from " ".join((*starts, *(area.hexes for area in force.areas))).split()


def _check_against_title(problems: FileProblems, title: Title, given: Map) -> None:
    grid, known = given.grid, title.map
    if (grid.labels, grid.first_number) != (known.grid.labels, known.grid.first_number):
        problems.add(f"The hexes of {title.name} are not numbered in that way.", "grid")
    elif beyond := sorted(set(_named_hexes(title)) - set(grid.hexes)):
        names = f"the rulebook names {listed(beyond, most=4)}"
        problems.add(f"The map cannot end at {grid.hexes[-1]}: {names}.", "columns")
    if given.provenance.trusted:
        roads = {route.name for route in given.routes}
        lacking = [name for name in known.regions if not given.regions.get(name, "").split()]
        lacking += [f"the road {r.name}" for r in known.routes if r.name and r.name not in roads]
        advice = "Paint that before you vouch for the map."
        if lacking:
            problems.add(f"The rules need to know {listed(lacking)}. {advice}", "provenance")


def _check_scan(problems: FileProblems, grid: Grid, scan: Scan) -> None:
    if not check_hexes(problems, grid, " ".join("".join(p.hex.split()) or "?" for p in scan.pins)):
        return
    with problems.at("pins"):
        for pin in scan.pins:
            check_spelling(pin.hex, parsers.parse_hex, grid)
            if not (0 <= pin.x <= scan.width < 10**6 and 0 <= pin.y <= scan.height < 10**6):
                raise UnreadableError(f"{pin.hex} is marked outside the picture.")
        scan.onto(grid)
