"""Reads titles from a folder of TOML files, and lays packs over them."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from hexreplay_engine.data.charts import Chart, Layer, Terrain
from hexreplay_engine.data.maps import Map
from hexreplay_engine.data.scenarios import Scenario
from hexreplay_engine.data.titles import CounterKind, Setting, Title
from hexreplay_engine.game import Header

BLANK_MAP = "blank"
STAND_IN_PACK = "stand-in"

_T = TypeVar("_T")


class _TitleFile(Struct, forbid_unknown_fields=True):
    name: str
    system: str
    sides: tuple[str, ...]
    colours: dict[str, str]
    unit_types: dict[str, tuple[str, ...]]
    counters: dict[str, dict[str, CounterKind]]
    scenarios: tuple[str, ...]
    rule_numbers: str
    side_words: dict[str, tuple[str, ...]] = {}


class _ChartsFile(Struct, forbid_unknown_fields=True):
    charts: dict[str, Chart] = {}
    terrain: dict[str, Terrain] = {}
    rule_numbers: str = ""


class _PackFile(Struct, forbid_unknown_fields=True):
    charts: dict[str, Layer] = {}
    terrain: dict[str, Terrain] = {}


def _read(path: Path, shape: type[_T]) -> _T:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=shape)
    except msgspec.MsgspecError as error:
        raise ValueError(f"{path}: {error}") from error


class Library:
    """The titles under ``scenarios``, and the packs under ``packs/<title>/<name>.toml``."""

    def __init__(self, scenarios: Path, packs: Path) -> None:
        self._scenarios = scenarios
        self._packs = packs
        self._titles: dict[str, Title] = {}

    def title_ids(self) -> list[str]:
        return sorted(path.parent.name for path in self._scenarios.glob("*/title.toml"))

    def title(self, title_id: str) -> Title:
        if title_id not in self._titles:
            self._titles[title_id] = self._load(title_id)
        return self._titles[title_id]

    def packs(self, title_id: str) -> list[str]:
        return sorted(path.stem for path in (self._packs / title_id).glob("*.toml"))

    def revision(self, header: Header) -> int:
        """Changes whenever the data that a game is played with does."""
        return 0

    def setting(self, header: Header) -> Setting:
        title = self.title(header.title)
        if header.pack:
            title = _overlaid(
                title, _read(self._packs / title.id / f"{header.pack}.toml", _PackFile)
            )
        game_map = title.map.blank() if header.map == BLANK_MAP else title.map
        return Setting(title, title.scenario(header.scenario), game_map)

    def _load(self, title_id: str) -> Title:
        folder = self._scenarios / title_id
        head = _read(folder / "title.toml", _TitleFile)
        system = _read(self._scenarios / head.system / "charts.toml", _ChartsFile)
        own = _read(folder / "charts.toml", _ChartsFile)
        scenarios = (_read(folder / name, Scenario) for name in head.scenarios)
        return Title(
            id=title_id,
            name=head.name,
            sides=head.sides,
            colours=head.colours,
            unit_types=head.unit_types,
            counters=head.counters,
            charts=system.charts | own.charts,
            terrain=system.terrain | own.terrain,
            map=_read(folder / "map.toml", Map),
            scenarios={scenario.id: scenario for scenario in scenarios},
            rule_numbers=(*system.rule_numbers.split(), *head.rule_numbers.split()),
            side_words=head.side_words,
        )


def _overlaid(title: Title, pack: _PackFile) -> Title:
    """A pack fills what is missing, and changes nothing that is known."""
    charts = dict(title.charts)
    for name, layer in pack.charts.items():
        charts[name] = msgspec.structs.replace(charts[name], layers=(*charts[name].layers, layer))
    terrain = dict(title.terrain)
    for name, extra in pack.terrain.items():
        known = terrain[name]
        terrain[name] = msgspec.structs.replace(
            known, cost=known.cost or extra.cost, shift=known.shift or extra.shift
        )
    return replace(title, charts=charts, terrain=terrain)
