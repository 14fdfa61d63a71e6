"""A scenario as two sheets: its particulars, and its set-up and reinforcements."""

import re
from functools import partial
from typing import get_args

from msgspec.structs import replace

from hexreplay.packs import value_parsers
from hexreplay.packs.editors.sheets import (
    EditorSheet,
    SheetCell,
    SheetInput,
    heading_cell,
    value_cell,
)
from hexreplay.packs.toml_files import scenario_files
from hexreplay.packs.validation.units import LAST_TURN, regions_of
from hexreplay_engine import limits
from hexreplay_engine.model.hexes import Edge
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import UnreadableError, listed, quoted
from hexreplay_engine.titledata.packs import Pack
from hexreplay_engine.titledata.scenarios import Area, Force, Scenario
from hexreplay_engine.titledata.titles import Title

SIDE, COUNTER, COUNT, WHERE, TURN, PART = range(6)


def supplied_scenario(title: Title, pack: Pack, scenario_id: str) -> Scenario:
    """Return the pack's own file for a scenario, or an empty one to add to a printed scenario."""
    given = next((each for each in pack.scenarios.values() if each.id == scenario_id), None)
    known = title.scenario(scenario_id)
    return given or Scenario(known.id, known.name, known.first, provenance=Provenance.SUPPLIED)


def scenario_sheets(title: Title, pack: Pack, scenario_id: str) -> list[EditorSheet]:
    """Return a scenario's sheets. Of a printed one, only what the rulebook leaves open is there."""
    printed = (title.shipped or title).scenarios.get(scenario_id)
    given = supplied_scenario(title, pack, scenario_id)
    sheets = []
    if not printed or printed.turns is None:
        sheets.append(_particulars(title, given, printed))
    if not printed or any(force.open for force in printed.forces):
        sheets.append(_forces(title, given, printed))
    return sheets


def _points(text: str) -> tuple[int, ...]:
    return tuple(
        value_parsers.parse_integer(each, 0, 999)
        for each in re.split(r"[\s,;]+", text.strip(",; "))
    )


def _particulars(title: Title, given: Scenario, printed: Scenario | None) -> EditorSheet:
    scenario = title.scenarios[given.id]
    flying = title.sides if given.based_on and any(s.air for s in title.scenarios.values()) else ()
    first = scenario.first if scenario.first_is_known else "See the charts"
    texts = {"Name": scenario.name, "Summary": scenario.summary, "Moves first": first}
    cells = {
        k: value_cell("", v, Provenance.PRINTED) if printed else SheetCell(v)
        for k, v in texts.items()
    }
    cells["Turns"] = SheetCell(str(given.turns or ""), provenance="missing" if printed else "")
    for side in flying:
        cells[f"{side} air points, turn by turn"] = SheetCell(
            " ".join(map(str, scenario.air.get(side, ())))
        )

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        now = supplied_scenario(title, pack, given.id)
        now = replace(
            now,
            turns=typed.read(4, 1, lambda text: value_parsers.parse_integer(text, 1, LAST_TURN)),
        )
        if not printed:
            now = replace(
                now,
                name=typed.read(1, 1, lambda text: value_parsers.parse_text(text, "a name"), True)
                or "",
                summary=typed.read(
                    2, 1, lambda text: value_parsers.parse_text(text, "a summary", 400)
                )
                or "",
                first=typed.read(3, 1, partial(value_parsers.parse_side, title), True) or "",
                air={side: typed.read(at, 1, _points) or () for at, side in enumerate(flying, 5)},
            )
        return scenario_files(now)

    rows = [
        [heading_cell("Item"), heading_cell("Value")],
        *([heading_cell(k), v] for k, v in cells.items()),
    ]
    return EditorSheet(f"scenario-{given.id}", f"Particulars of {scenario.name}", rows, changes)


def _where(force: Force) -> str:
    area = force.areas[0] if len(force.areas) == 1 else None
    if area and area == Area(hexes=area.hexes):
        return " ".join(area.hexes.split())
    if area and area.edge and area == Area(edge=area.edge):
        return f"{area.edge} edge"
    return area.region if area and area == Area(region=area.region) else force.where


def force_rows(force: Force) -> list[tuple[list[str], Force]]:
    """Return a row for each of a force's counters, with the force cut down to that counter."""
    rows = []
    for key, given in force.units.items():
        count, where = ("", given) if isinstance(given, str) else (str(given), _where(force))
        cells = [force.side, key, count, " ".join(where.split()), str(force.turn or ""), force.name]
        rows.append((cells, replace(force, units={key: given})))
    return rows


def _forces(title: Title, given: Scenario, printed: Scenario | None) -> EditorSheet:
    parts = {force.name: force for force in printed.forces if force.open} if printed else {}
    width = PART + bool(parts)
    earlier = [(cells[:width], cut) for force in given.forces for cells, cut in force_rows(force)]
    headings = ("Side", "Counter", "How many", "Where", "Turn", "Part of")[:width]

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        forces = []
        for at in typed.filled(1):
            cells = [typed.text(at, column) for column in range(width)]
            # A row that is untouched keeps any terms that the table has no column for.
            kept = next((force for texts, force in earlier if texts == cells), None)
            forces.append(kept or _force(title, typed, at, parts))
        now = supplied_scenario(title, pack, given.id)
        return scenario_files(replace(now, forces=tuple(filter(None, forces))))

    keys = dict.fromkeys(key for kinds in title.counters.values() for key in kinds)
    return EditorSheet(
        f"forces-{given.id}",
        f"Forces of {title.scenarios[given.id].name}",
        [list(map(heading_cell, headings)), *(list(map(SheetCell, cells)) for cells, _ in earlier)],
        changes,
        keys=0,
        more_rows=True,
        choices={SIDE: list(title.sides), COUNTER: list(keys), PART: list(parts)},
        advice="Name a counter by its factors or its name, and list its hexes to set one up in "
        "each. For a free set-up or for reinforcements, say how many, and where: hexes, a region "
        "or an edge such as “north edge”. Reinforcements also take their turn.",
    )


def _area(title: Title, text: str) -> Area:
    if text[:1].isdecimal():
        labels = re.split(r"[\s,;]+", text.strip(",; "))
        return Area(
            hexes=" ".join(value_parsers.parse_hex(title.map.grid, label) for label in labels)
        )
    edges = {f"{edge} edge": Area(edge=edge) for edge in get_args(Edge)}
    areas = edges | {name: Area(region=name) for name in regions_of(title)}
    return areas[value_parsers.parse_choice(text, "a hex, a region or an edge", areas)]


def _counter(title: Title, side: str, text: str) -> str:
    for key in title.counters[side]:
        if "".join(key.casefold().split()) == "".join(text.casefold().split()):
            return key
    raise UnreadableError(
        f"There is no {side} counter {quoted(text)}. Check it, or add it under Counters."
        if text
        else "Give the counter's factors or its name."
    )


def _force(title: Title, typed: SheetInput, row: int, parts: dict[str, Force]) -> Force | None:
    if not (side := typed.read(row, SIDE, partial(value_parsers.parse_side, title), needed=True)):
        return None
    key = typed.read(row, COUNTER, partial(_counter, title, side), needed=True)
    count = typed.read(
        row, COUNT, lambda text: value_parsers.parse_integer(text, 1, limits.PIECES.most)
    )
    area = typed.read(row, WHERE, partial(_area, title)) or Area()
    turn = typed.read(row, TURN, lambda text: value_parsers.parse_integer(text, 0, LAST_TURN)) or 0
    name = ""
    if parts:
        theirs = [each for each, force in parts.items() if force.side == side]
        name = theirs[0] if len(theirs) == 1 and not typed.text(row, PART) else ""
        kind = f"a {side} force that the rulebook leaves open"
        name = (
            name
            or typed.read(row, PART, lambda t: value_parsers.parse_choice(t, kind, theirs), True)
            or ""
        )
    if not key:
        return None
    hexes = area.hexes.split()
    if hexes and not (turn or (name and parts[name].turn)) and count in (None, len(hexes)):
        return Force(side, units={key: area.hexes}, name=name)
    where = f"at {listed(hexes, 'or')}" if hexes else "anywhere"
    where = (
        f"on the {area.edge} edge" if area.edge else f"in {area.region}" if area.region else where
    )
    return Force(side, units={key: count or 1}, turn=turn, areas=(area,), where=where, name=name)
