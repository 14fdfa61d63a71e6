"""Builds a scenario from its title's parts, and varies it by a game's options."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from hexreplay_engine.data.scenarios import Amendment, Force, Part, Scenario


def built(scenario: Scenario, names: Iterable[str], parts: Mapping[str, Part]) -> Scenario:
    for part in (parts[name] for name in names):
        scenario = built(scenario, part.parts, parts)
        forces = scenario.forces
        for amendment in part.amend:
            forces = tuple(filter(None, (_amended(force, amendment) for force in forces)))
        scenario = replace(
            scenario,
            first=part.first or scenario.first,
            turns=scenario.turns if part.turns is None else part.turns,
            special=scenario.special | part.special,
            cites=scenario.cites | part.cites,
            forces=(*forces, *part.forces),
        )
    return scenario


def varied(scenario: Scenario, options: Iterable[str], parts: Mapping[str, Part]) -> Scenario:
    """In the scenario's own order, so that units get the same ids however a log lists them."""
    chosen = set(options)
    return built(
        scenario, (part for name, part in scenario.options.items() if name in chosen), parts
    )


def _amended(force: Force, amendment: Amendment) -> Force | None:
    if not set(amendment.groups) <= set(force.groups):
        return force
    if amendment.drop:
        return None
    return msgspec.convert(msgspec.to_builtins(force) | amendment.terms, Force)
