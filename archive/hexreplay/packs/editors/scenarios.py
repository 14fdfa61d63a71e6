"""A scenario as two sheets: its particulars, and its set-up and reinforcements."""

import re
from typing import get_args

from msgspec.structs import replace

from hexreplay.packs.editors.sheets import Cell, EditorSheet, SheetInput
from hexreplay.packs.parsers import parse_choice, parse_hex, parse_integer, parse_side, parse_text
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


def _items(text: str) -> list[str]:
    return re.split(r"[\s,;]+", text.strip(",; "))


def _points(text: str) -> tuple[int, ...]:
    return tuple(parse_integer(each, 0, 999) for each in _items(text))


def _particulars(title: Title, given: Scenario, printed: Scenario | None) -> EditorSheet:
    scenario = title.scenarios[given.id]
    flying = title.sides if given.based_on and any(s.air for s in title.scenarios.values()) else ()
    first = scenario.first if scenario.first_is_known else "See the charts"
    texts = {"Name": scenario.name, "Summary": scenario.summary, "Moves first": first}
    cells = {
        name: Cell.of_value("", text, Provenance.PRINTED) if printed else Cell(text)
        for name, text in texts.items()
    }
    cells["Turns"] = Cell(str(given.turns or ""), provenance="missing" if printed else "")
    for side in flying:
        points = " ".join(map(str, scenario.air.get(side, ())))
        cells[f"{side} air points, turn by turn"] = Cell(points)

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        turns = typed.read(4, 1, parse_integer, 1, LAST_TURN)
        now = replace(supplied_scenario(title, pack, given.id), turns=turns)
        if not printed:
            now = replace(
                now,
                name=typed.require(1, 1, parse_text, "a name") or "",
                summary=typed.read(2, 1, parse_text, "a summary", 400) or "",
                first=typed.require(3, 1, parse_side, title) or "",
                air={side: typed.read(at, 1, _points) or () for at, side in enumerate(flying, 5)},
            )
        return scenario_files(now)

    rows = [[Cell.heading("Item"), Cell.heading("Value")]]
    rows += [[Cell.heading(name), cell] for name, cell in cells.items()]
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
        [list(map(Cell.heading, headings)), *(list(map(Cell, cells)) for cells, _ in earlier)],
        changes,
        keys=0,
        more_rows=True,
        choices={SIDE: list(title.sides), COUNTER: list(keys), PART: list(parts)},
        advice="Name a counter by its factors or its name, and list its hexes to set one up in "
        "each. For a free set-up or for reinforcements, say how many, and where: hexes, a region "
        "or an edge such as “north edge”. Reinforcements also take their turn.",
    )


def _area(text: str, title: Title) -> Area:
    if text[:1].isdecimal():
        return Area(hexes=" ".join(parse_hex(label, title.map.grid) for label in _items(text)))
    edges = {f"{edge} edge": Area(edge=edge) for edge in get_args(Edge)}
    areas = edges | {name: Area(region=name) for name in regions_of(title)}
    return areas[parse_choice(text, "a hex, a region or an edge", areas)]


def _counter(text: str, title: Title, side: str) -> str:
    if not text:
        raise UnreadableError("Give the counter's factors or its name.")
    for key in title.counters[side]:
        if "".join(key.casefold().split()) == "".join(text.casefold().split()):
            return key
    advice = "Check it, or add it under Counters."
    raise UnreadableError(f"There is no {side} counter {quoted(text)}. {advice}")


def _force(title: Title, typed: SheetInput, row: int, parts: dict[str, Force]) -> Force | None:
    if not (side := typed.require(row, SIDE, parse_side, title)):
        return None
    key = typed.require(row, COUNTER, _counter, title, side)
    count = typed.read(row, COUNT, parse_integer, 1, limits.PIECES.most)
    area = typed.read(row, WHERE, _area, title) or Area()
    turn = typed.read(row, TURN, parse_integer, 0, LAST_TURN) or 0
    theirs = [name for name, force in parts.items() if force.side == side]
    name = theirs[0] if len(theirs) == 1 and not typed.text(row, PART) else ""
    if parts and not name:
        kind = f"a {side} force that the rulebook leaves open"
        name = typed.require(row, PART, parse_choice, kind, theirs) or ""
    if not key:
        return None
    hexes = area.hexes.split()
    if hexes and not (turn or (name and parts[name].turn)) and count in (None, len(hexes)):
        return Force(side, units={key: area.hexes}, name=name)
    where = f"at {listed(hexes, 'or')}" if hexes else "anywhere"
    if area.edge or area.region:
        where = f"on the {area.edge} edge" if area.edge else f"in {area.region}"
    return Force(side, units={key: count or 1}, turn=turn, areas=(area,), where=where, name=name)
