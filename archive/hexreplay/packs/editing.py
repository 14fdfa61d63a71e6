"""Saves what owners enter in the editors, each as one edit of a pack."""

from collections.abc import Sequence

from msgspec.structs import replace

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.library.shelf import Shelf
from hexreplay.packs.chart_sheets import chart_sheets
from hexreplay.packs.counter_sheet import counter_sheet
from hexreplay.packs.scenario_sheets import scenario_sheets
from hexreplay.packs.sheets import Refusal, Sheet, Typed
from hexreplay.packs.writing import scenario_file, with_scenario
from hexreplay.store.packs import StoredPack
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.scenarios import Scenario
from hexreplay_engine.titledata.titles import Title, slug


def sheet_of(shelf: Shelf, pack: StoredPack, part: str) -> Sheet:
    title = shelf.title(pack.title, pack.name)
    scenario = part.partition("-")[2]
    sheets = [*chart_sheets(title), counter_sheet(title)]
    if scenario in title.scenarios:
        sheets += scenario_sheets(title, pack.data, scenario)
    if not (sheet := next((each for each in sheets if each.part == part), None)):
        raise NotFoundError(f"This pack has no table {quoted(part)}.")
    return sheet


def refusals(sheet: Sheet, pack: StoredPack, rows: Sequence[Sequence[str]]) -> list[Refusal]:
    typed = Typed(rows)
    sheet.changes(typed, pack.data)
    return sorted(typed.refusals)


def save_sheet(
    shelf: Shelf, pack: StoredPack, sheet: Sheet, seen: int, rows: Sequence[Sequence[str]]
) -> StoredPack:
    def change(now: StoredPack) -> dict[str, str]:
        typed = Typed(rows)
        files = dict(sheet.changes(typed, now.data))
        for each in typed.refusals:
            raise RefusedError(f"Row {each.row}, column {each.column + 1}: {each.message}")
        return files

    return shelf.edit(pack, sheet.part, seen, sheet.name, change)


def new_scenario(title: Title, name: str, first: str = "") -> Scenario:
    name = " ".join(name.split())
    if not slug(name):
        raise RefusedError("Give the scenario a name.")
    if slug(name) in map(slug, title.scenarios):
        raise RefusedError(
            f"There is already a scenario called {quoted(name)}. Choose another name."
        )
    return Scenario(slug(name), name, first or title.sides[0], provenance=Provenance.SUPPLIED)


def under_rules_of(title: Title, scenario: Scenario, source: Scenario) -> Scenario:
    printed = source.id in (title.shipped or title).scenarios
    return replace(
        scenario,
        first=source.first,
        turns=source.turns or None,
        air=source.air,
        based_on=source.id if printed else source.based_on,
    )


def add_scenario(shelf: Shelf, pack: StoredPack, name: str, copy_of: str = "") -> Scenario:
    title = shelf.title(pack.title, pack.name)
    scenario = new_scenario(title, name)
    if source := title.scenarios.get(copy_of):
        forces = (
            replace(f, name="", open=False, provenance=None) for f in source.forces if f.units
        )
        scenario = replace(under_rules_of(title, scenario, source), forces=tuple(forces))
    summary = f"Added the scenario {scenario.name}"
    shelf.edit(
        pack, f"scenario-{scenario.id}", pack.version, summary, lambda _: with_scenario(scenario)
    )
    return scenario


def remove_scenario(shelf: Shelf, pack: StoredPack, scenario_id: str, seen: int) -> None:
    name = shelf.title(pack.title, pack.name).scenario(scenario_id).name
    gone = {scenario_file(scenario_id): ""}
    shelf.edit(pack, f"forces-{scenario_id}", seen, f"Removed the scenario {name}", lambda _: gone)
