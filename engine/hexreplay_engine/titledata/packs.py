"""A pack: files in the shapes of ``scenarios/``, which are laid over a title's own.

Archives keep these files for ever: add fields with defaults, and rename none.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec
from msgspec import Struct

from hexreplay_engine.titledata.charts import ChartLayer, Terrain
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import CounterKind

TITLE_FILE = "title.toml"
CHARTS_FILE = "charts.toml"
MAP_FILE = "map.toml"

_T = TypeVar("_T")


class TitlePart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A pack's title file. All but the counters are only for a title of one's own."""

    name: str = ""
    sides: tuple[str, ...] = ()
    phases: tuple[str, ...] = ()
    opening_phases: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    colours: dict[str, str] = {}
    counters: dict[str, dict[str, CounterKind]] = {}


class ChartPart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a pack adds to one chart."""

    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """Headings that follow the title's own."""
    layers: tuple[ChartLayer, ...] = ()


class ChartsPart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A pack's charts file."""

    charts: dict[str, ChartPart] = {}
    terrain: dict[str, Terrain] = {}


class PackFormatError(ValueError):
    """A pack's file is not TOML of the right shape."""

    def __init__(self, file: str, cause: str) -> None:
        super().__init__(f"{file}: {cause}")
        self.file, self.cause = file, cause


def decode_toml(file: str, text: str, shape: type[_T]) -> _T:
    """Decode a file's text as a struct, or raise ``PackFormatError``."""
    try:
        return msgspec.toml.decode(text, type=shape)
    except (msgspec.MsgspecError, RecursionError, ValueError) as error:
        raise PackFormatError(file, str(error)) from error


@dataclass(frozen=True)
class Pack:
    """An owner's additions to a title: counters, charts, a map and scenarios."""

    title: TitlePart = field(default_factory=TitlePart)
    charts: ChartsPart = field(default_factory=ChartsPart)
    map: Map | None = None
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    """By the name of the file."""


def read_pack(files: Mapping[str, str]) -> Pack:
    """Decode a pack's files. Any but the three with fixed names is a scenario."""
    others = sorted(files.keys() - {TITLE_FILE, CHARTS_FILE, MAP_FILE})
    return Pack(
        decode_toml(TITLE_FILE, files.get(TITLE_FILE, ""), TitlePart),
        decode_toml(CHARTS_FILE, files.get(CHARTS_FILE, ""), ChartsPart),
        decode_toml(MAP_FILE, files[MAP_FILE], Map) if MAP_FILE in files else None,
        {name: decode_toml(name, files[name], Scenario) for name in others},
    )
