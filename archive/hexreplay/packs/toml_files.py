"""Writes a pack's files as TOML that a person can read and edit."""

import textwrap
from typing import Any

import msgspec
import tomli_w
from msgspec import Struct

from hexreplay_engine.titledata import packs
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import slug

WIDTH = 100
_LISTS_OF_HEXES = ("terrain", "regions", "path", "checked", "where", "hexes", "units")


def _tidied(value: Any, hexes: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: _tidied(each, hexes or key in _LISTS_OF_HEXES) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_tidied(each) for each in value]
    if hexes and isinstance(value, str) and len(value) > WIDTH and value[:2].isdecimal():
        return textwrap.fill(" ".join(value.split()), WIDTH) + "\n"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def to_toml(part: Struct) -> str:
    return tomli_w.dumps(_tidied(msgspec.to_builtins(part)), multiline_strings=True, indent=2)


def scenario_file_name(scenario_id: str) -> str:
    return f"scenario-{slug(scenario_id)}.toml"


def scenario_files(scenario: Scenario) -> dict[str, str]:
    """Return a scenario's file, by its name."""
    return {scenario_file_name(scenario.id): to_toml(scenario)}


def to_files(pack: packs.Pack) -> dict[str, str]:
    files = {
        packs.TITLE_FILE: to_toml(pack.title),
        packs.CHARTS_FILE: to_toml(pack.charts),
        packs.MAP_FILE: to_toml(pack.map) if pack.map else "",
    }
    for scenario in pack.scenarios.values():
        files |= scenario_files(scenario)
    return {name: text for name, text in files.items() if text}
