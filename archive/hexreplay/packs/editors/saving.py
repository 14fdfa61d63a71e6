"""Saves what owners enter in the editors, each as one edit of a pack."""

from collections.abc import Sequence

from msgspec.structs import replace

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.packs.editors.charts import chart_sheets
from hexreplay.packs.editors.counters import counter_sheet
from hexreplay.packs.editors.scenarios import scenario_sheets
from hexreplay.packs.editors.sheets import CellError, EditorSheet, SheetInput
from hexreplay.packs.repository import TitleRepository
from hexreplay.packs.toml_files import scenario_file_name, scenario_files
from hexreplay.store.packs import StoredPack
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import Title, slug

_Rows = Sequence[Sequence[str]]


def find_sheet(titles: TitleRepository, pack: StoredPack, part: str) -> EditorSheet:
    title = titles.title_with(pack)
    scenario = part.partition("-")[2]
    sheets = [*chart_sheets(title), counter_sheet(title)]
    if scenario in title.scenarios:
        sheets += scenario_sheets(title, pack.data, scenario)
    if not (sheet := next((each for each in sheets if each.part == part), None)):
        raise NotFoundError(f"This pack has no table {quoted(part)}.")
    return sheet


def check_sheet(sheet: EditorSheet, pack: StoredPack, rows: _Rows) -> list[CellError]:
    """Return what is wrong with the cells typed into a sheet, without saving it."""
    typed = SheetInput(rows)
    sheet.changes(typed, pack.data)
    return sorted(typed.refusals)


def save_sheet(
    titles: TitleRepository, pack: StoredPack, sheet: EditorSheet, seen: int, rows: _Rows
) -> StoredPack:
    def change(now: StoredPack) -> dict[str, str]:
        typed = SheetInput(rows)
        files = dict(sheet.changes(typed, now.data))
        for each in typed.refusals:
            raise RefusedError(f"Row {each.row}, column {each.column + 1}: {each.message}")
        return files

    return titles.edit(pack, sheet.part, seen, sheet.name, change)


def new_scenario(title: Title, name: str) -> Scenario:
    """Return an empty scenario, if its name is free. Nothing is stored."""
    name = " ".join(name.split())
    if not slug(name):
        raise RefusedError("Give the scenario a name.")
    if slug(name) in map(slug, title.scenarios):
        raise RefusedError(
            f"There is already a scenario called {quoted(name)}. Choose another name."
        )
    return Scenario(slug(name), name, title.sides[0], provenance=Provenance.SUPPLIED)


def inherit_rules(title: Title, scenario: Scenario, source: Scenario) -> Scenario:
    """Return a scenario with the first player, length, air points and special rules of another."""
    printed = source.id in (title.shipped or title).scenarios
    based_on, turns = source.id if printed else source.based_on, source.turns or None
    return replace(scenario, first=source.first, turns=turns, air=source.air, based_on=based_on)


def add_scenario(
    titles: TitleRepository, pack: StoredPack, name: str, copy_of: str = ""
) -> Scenario:
    title = titles.title_with(pack)
    scenario = new_scenario(title, name)
    if source := title.scenarios.get(copy_of):
        forces = (f for f in source.forces if f.units)
        copies = tuple(replace(f, name="", open=False, provenance=None) for f in forces)
        scenario = replace(inherit_rules(title, scenario, source), forces=copies)
    summary, files = f"Added the scenario {scenario.name}", scenario_files(scenario)
    titles.edit(pack, f"scenario-{scenario.id}", pack.version, summary, lambda _: files)
    return scenario


def remove_scenario(titles: TitleRepository, pack: StoredPack, scenario_id: str, seen: int) -> None:
    name = titles.title_with(pack).scenario(scenario_id).name
    gone = {scenario_file_name(scenario_id): ""}
    titles.edit(pack, f"forces-{scenario_id}", seen, f"Removed the scenario {name}", lambda _: gone)
