"""What supplied counters and scenarios must be like."""

import re

from hexreplay.packs import parsers
from hexreplay.packs.validation.maps import check_hexes
from hexreplay.packs.validation.problems import FileProblems, check_printed, check_spelling
from hexreplay_engine import limits
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError, quoted
from hexreplay_engine.titledata.packs import TitlePart
from hexreplay_engine.titledata.scenarios import CUSTOM, Force, Scenario
from hexreplay_engine.titledata.titles import CounterKind, Title, slug
from hexreplay_engine.titles.registry import rulebook_of

LAST_TURN = 999


def may_lack_factors(title: Title) -> bool:
    return bool(re.fullmatch(rulebook_of(title).vocabulary.factors, ""))


def check_counters(problems: FileProblems, title: Title, part: TitlePart) -> None:
    for side, kinds in part.counters.items():
        if problems.known(side, "a side", title.sides):
            for key, kind in kinds.items():
                problems.supplied(kind.provenance)
                with problems.at(key, f"{side} {key}: "):
                    _check_counter(title, key, kind, title.counters[side].get(key))


def _check_counter(title: Title, key: str, kind: CounterKind, known: CounterKind | None) -> None:
    parsers.parse_text(key, "the counter a name", 40)
    if kind.type or not (known or title.own):
        check_spelling(kind.type, parsers.parse_unit_type, title)
    if known and known.type and kind.type:
        check_printed(kind.type, known.type, known.provenance)
    factors = kind.factors if known else kind.factors_under(key)
    if not (factors or known or may_lack_factors(title)):
        raise UnreadableError("Give its factors.")
    given = [("factors", factors), ("formation", kind.formation), *kind.values.items()]
    for name, text in (*given, *(("reduced", face) for face in kind.reduced)):
        if text:
            check_spelling(text, parsers.parse_counter_value, title, name)


def check_scenario(
    problems: FileProblems, title: Title, scenario: Scenario, others: list[Scenario]
) -> None:
    """Check a scenario. ``title`` has the pack laid over it; ``others`` are its earlier ones."""
    printed = (title.shipped or title).scenarios
    problems.supplied(scenario.provenance)
    if scenario.special or scenario.cites:
        message = "A pack cannot write special rules. Name a scenario that has them, with based_on."
        problems.add(message, "special" if scenario.special else "cites")
    problems.known(scenario.first, "a side", title.sides)
    if scenario.turns is not None:
        with problems.at("turns", "The number of turns: "):
            parsers.parse_integer(str(scenario.turns), 1, LAST_TURN)
    if known := printed.get(scenario.id):
        wanted = [force.name for force in known.forces if force.open]
        for force in scenario.forces:
            problems.known(force.name, f"a force that {known.name} leaves open", wanted, "forces")
        problems.require(all(e.id != known.id for e in others), f"{known.name} comes twice.", "id")
    else:
        _check_new(problems, scenario, [*printed.values(), *others])
        if scenario.based_on:
            problems.known(scenario.based_on, "a scenario of the rulebook", printed, "based_on")
    for side, schedule in scenario.air.items():
        problems.known(side, "a side", title.sides)
        if not all(0 <= points <= 999 for points in schedule):
            problems.add("Air points run from 0 to 999.", "air")
    for force in scenario.forces:
        _check_force(problems, title, force, placed_freely=not known)
    with problems.at("units"):
        counts = (given for force in scenario.forces for given in force.units.values())
        limits.PIECES.check(sum(n if isinstance(n, int) else len(n.split()) for n in counts))


def _check_new(problems: FileProblems, scenario: Scenario, others: list[Scenario]) -> None:
    """Check the names of a scenario that the rulebook does not have."""
    with problems.at("name"):
        parsers.parse_text(scenario.name, "the scenario a name")
    with problems.at("id"):
        parsers.parse_text(scenario.id, "the scenario an id")
        check_spelling(scenario.id, slug)

    def names(each: Scenario) -> set[str]:
        return {squashed(n).removeprefix("scenario") for n in (each.id, each.name, *each.aliases)}

    taken = {CUSTOM}.union(*map(names, others))
    message = f"There is already a scenario called {quoted(scenario.name)}. Choose another name."
    problems.require(not names(scenario) & taken, message, "name")


def regions_of(title: Title) -> list[str]:
    """Return the regions of the map, and those that the title's rules work out."""
    forces = (f for each in (title.shipped or title).scenarios.values() for f in each.forces)
    described = (area.region for force in forces for area in force.areas if area.region)
    return list(dict.fromkeys((*title.map.regions, *described)))


def _check_force(problems: FileProblems, title: Title, force: Force, placed_freely: bool) -> None:
    if not problems.known(force.side, "a side", title.sides):
        return
    grid = title.map.grid
    problems.supplied(force.provenance)
    for number in (force.turn, force.delay):
        with problems.at("turn", "A force's turn: "):
            parsers.parse_integer(str(number), 0, LAST_TURN)
    for key, given in force.units.items():
        problems.known(key, f"one of the {force.side} counters", title.counters[force.side])
        if isinstance(given, str):
            check_hexes(problems.after(key), grid, given)
        else:
            problems.require(given > 0, f"There must be at least one {key}.", key)
            message = f"Say where {key} comes in, with areas. One that is empty, {{}}, is anywhere."
            problems.require(force.areas or not placed_freely, message, key)
    for area in force.areas:
        check_hexes(problems, grid, area.hexes)
        if area.region:
            problems.known(area.region, "a region", regions_of(title))
