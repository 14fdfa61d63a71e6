"""Reads titles from a folder of TOML files, and lays packs over them."""

from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.charts import Chart, Terrain
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.formations import Formations
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.own_titles import own_title
from hexreplay_engine.titledata.pack_merge import apply_pack
from hexreplay_engine.titledata.packs import Pack, decode_toml, read_pack
from hexreplay_engine.titledata.scenarios import (
    CUSTOM,
    Scenario,
    ScenarioPart,
    apply_options,
    apply_parts,
)
from hexreplay_engine.titledata.titles import OWN_PREFIX, CounterKind, GameSetup, Title

BLANK_MAP = "blank"
STAND_IN_PACK = "stand-in"

_T = TypeVar("_T")


class _TitleFile(Struct, forbid_unknown_fields=True):
    name: str
    sides: tuple[str, ...]
    colours: dict[str, str]
    unit_types: dict[str, tuple[str, ...]]
    counters: dict[str, dict[str, CounterKind]]
    scenarios: tuple[str, ...]
    rule_numbers: str
    system: str = ""
    side_words: dict[str, tuple[str, ...]] = {}
    counter_values: dict[str, EntryFormat] = {}
    parts: tuple[str, ...] = ()
    """Files of named parts."""
    custom_options: dict[str, str] = {}
    formations: dict[str, dict[str, tuple[str, ...]]] = {}
    """By side, each formation with those that it is made of."""


class _ChartsFile(Struct, forbid_unknown_fields=True):
    charts: dict[str, Chart] = {}
    terrain: dict[str, Terrain] = {}
    rule_numbers: str = ""
    terrain_chart: str = ""


def _read(path: Path, shape: type[_T]) -> _T:
    return decode_toml(str(path), path.read_text(encoding="utf-8"), shape)


class Library:
    """The titles under ``scenarios``, and the packs under ``packs/<title>/<name>/``."""

    def __init__(self, scenarios: Path, packs: Path) -> None:
        self._scenarios = scenarios
        self._packs = packs
        self._titles: dict[tuple[str, str], tuple[int, Title]] = {}

    def title_ids(self) -> list[str]:
        return sorted(path.parent.name for path in self._scenarios.glob("*/title.toml"))

    def listed_titles(self) -> list[Title]:
        return list(map(self.title, self.title_ids()))

    def packs(self, title_id: str) -> list[str]:
        return sorted(path.name for path in (self._packs / title_id).glob("*") if path.is_dir())

    def pack(self, title_id: str, name: str) -> Pack | None:
        """Return a pack, or None. A title of one's own is the pack that has no name."""
        if name not in self.packs(title_id):
            return None
        paths = (self._packs / title_id / name).glob("*.toml")
        return read_pack({path.name: path.read_text(encoding="utf-8") for path in paths})

    def picture(self, file: str) -> tuple[bytes, str]:
        """A map's scan, and its media type. No title ships with one."""
        raise LookupError(file)

    def revision(self, header: Header) -> int:
        """Return a number that changes whenever the data that a game is played with does."""
        return 0

    def title(self, title_id: str, pack: str = "") -> Title:
        """Return a title with a pack applied. A pack that is not to be had changes nothing."""
        revision = self.revision(Header(title_id, pack=pack))
        made_at, title = self._titles.get((title_id, pack), (0, None))
        if not title or made_at != revision:
            if title_id.startswith(OWN_PREFIX):
                title = own_title(title_id, self.pack(title_id, "") or Pack())
            elif not pack:
                title = self._load(title_id)
            else:
                given = self.pack(title_id, pack)
                title = apply_pack(self.title(title_id), given) if given else self.title(title_id)
            self._titles[title_id, pack] = (revision, title)
        return title

    def setup(self, header: Header) -> GameSetup:
        """Return the title, scenario and map that a game's header asks for."""
        title = self.title(header.title, header.pack)
        notices = []
        if title.own and title.id not in self.title_ids():
            notices.append(
                f"The title {quoted(title.name)} is not in this archive, so the game is shown "
                "on a bare grid. Import the title's file to see its map."
            )
        elif header.pack and not title.shipped:
            notices.append(
                f"The pack {quoted(header.pack)} is not in this archive, so the game is shown "
                "and refereed without it. Import the pack, or choose another."
            )
        elif header.scenario not in (CUSTOM, *title.scenarios):
            notices.append(
                f"The scenario {quoted(header.scenario)} is not in the data that this game is "
                "shown with, so the game is taken as a custom position."
            )
        game_map = title.map.blank() if header.map == BLANK_MAP else title.map
        scenario = apply_options(title.scenario(header.scenario), header.options, title.parts)
        return GameSetup(title, scenario, game_map, tuple(notices))

    def _load(self, title_id: str) -> Title:
        folder = self._scenarios / title_id
        head = _read(folder / "title.toml", _TitleFile)
        system = _ChartsFile()
        if head.system:
            system = _read(self._scenarios / head.system / "charts.toml", _ChartsFile)
        own = _read(folder / "charts.toml", _ChartsFile)
        parts = {
            name: part
            for file in head.parts
            for name, part in _read(folder / file, dict[str, ScenarioPart]).items()
        }
        formations = {side: Formations(tree) for side, tree in head.formations.items()}
        values = dict(head.counter_values)
        if formations:
            names = dict.fromkeys(name for tree in formations.values() for name in tree.names)
            values["formation"] = replace(values["formation"], choices=tuple(names))
        scenarios = (_read(folder / name, Scenario) for name in head.scenarios)
        return Title(
            id=title_id,
            name=head.name,
            sides=head.sides,
            colours=head.colours,
            unit_types=head.unit_types,
            counters={side: head.counters.get(side, {}) for side in head.sides},
            charts=system.charts | own.charts,
            terrain=system.terrain | own.terrain,
            map=_read(folder / "map.toml", Map),
            scenarios={each.id: apply_parts(each, each.parts, parts) for each in scenarios},
            parts=parts,
            custom_options=head.custom_options,
            rule_numbers=(*system.rule_numbers.split(), *head.rule_numbers.split()),
            side_words=head.side_words,
            counter_values=values,
            formations=formations,
            terrain_chart=own.terrain_chart or system.terrain_chart,
        )
