"""A title's counters, as a sheet."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from hexreplay.packs.editors.sheets import Cell, EditorSheet, SheetInput
from hexreplay.packs.parsers import parse_counter_value, parse_side, parse_text, parse_unit_type
from hexreplay.packs.toml_files import to_toml
from hexreplay.packs.validation.units import may_lack_factors
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.packs import TITLE_FILE, Pack
from hexreplay_engine.titledata.titles import CounterKind, Title

SIDE, NAME, FACTORS, TYPE = range(4)


def _extras(title: Title) -> list[str]:
    return [name for name in title.counter_values if name != "factors"]


def extra_values(title: Title, kind: CounterKind) -> dict[str, str]:
    """Return what a counter carries besides its factors, in the order of the title's columns."""
    carried = kind.values | {"reduced": ", ".join(kind.reduced), "formation": kind.formation}
    return {name: carried.get(name, "") for name in _extras(title)}


def values_in_use(title: Title) -> list[str]:
    """Return the names of the values, besides factors, that some counter has."""
    kinds = [kind for counters in title.counters.values() for kind in counters.values()]
    return [name for name in _extras(title) if any(extra_values(title, k)[name] for k in kinds)]


def _texts(title: Title, side: str, key: str, kind: CounterKind) -> list[str]:
    name = "" if kind.factors is None else key
    return [side, name, kind.factors_under(key), kind.type, *extra_values(title, kind).values()]


def _row(title: Title, side: str, key: str, was: CounterKind) -> list[Cell]:
    """Return the row of a counter that the title lists."""
    kind = title.counters[side][key]
    now, before = _texts(title, side, key, kind), _texts(title, side, key, was)
    row = [
        Cell.of_value(text, known, Provenance.PRINTED) if known else Cell(text)
        for text, known in zip(now, before, strict=True)
    ]
    row[SIDE], row[NAME] = Cell.heading(side), Cell.heading(before[NAME])
    if not before[FACTORS]:
        row[FACTORS] = Cell.of_value(now[FACTORS], "", None)
    supplied = kind.type if kind.provenance is Provenance.SUPPLIED else ""
    row[TYPE] = Cell.of_value(supplied, was.type, was.provenance if was.type else None)
    return row


def counter_sheet(title: Title) -> EditorSheet:
    bare = title.shipped or title
    listed = [(side, key) for side, kinds in bare.counters.items() for key in kinds]
    headings = ("Side", "Name", "Factors", "Type", *map(str.capitalize, _extras(title)))
    rows = [list(map(Cell.heading, headings))]
    rows += [_row(title, side, key, bare.counters[side][key]) for side, key in listed]
    for side, kinds in title.counters.items():
        for key in (key for key in kinds if (side, key) not in listed):
            rows.append(list(map(Cell, _texts(title, side, key, kinds[key]))))

    def changes(typed: SheetInput, pack: Pack) -> dict[str, str]:
        counters: dict[str, dict[str, CounterKind]] = {}
        for at, (side, key) in enumerate(listed, 1):
            kind = _kind(bare, typed, at, rows[at])
            if kind != CounterKind("", Provenance.SUPPLIED):
                counters.setdefault(side, {})[key] = kind
        for at in typed.filled(len(listed) + 1):
            if added := _added(bare, typed, at):
                side, key, kind = added
                alike = (bare.counters[side] | counters.get(side, {})).get(key)
                typed_apart = bare.keyed_by_type(side)
                if kind.factors is None and (typed_apart or (alike and alike.type != kind.type)):
                    key = f"{kind.type} {key}"
                if (side, key) in listed or key in counters.get(side, {}):
                    message = f"There is already a {side} {key}. Give this one a name of its own."
                    typed.refuse(at, NAME, message)
                counters.setdefault(side, {})[key] = kind
        return {TITLE_FILE: to_toml(replace(pack.title, counters=counters))}

    # A counter that is one of a kind is known by its name, whatever factors it is given.
    named = any(bare.counters[side][key].factors is not None for side, key in listed)
    alike = len({tuple(cell.text for cell in row[:TYPE]) for row in rows}) < len(rows)
    factors = title.counter_values.get("factors")
    return EditorSheet(
        "counters",
        "Counters",
        rows,
        changes,
        keys=2 if named and all(row[NAME].text for row in rows) else 3 + alike,
        more_rows=True,
        choices={SIDE: list(title.sides), TYPE: list(title.unit_types)},
        advice="One row for each different counter. Only one that is one of a kind needs a name. "
        + (f"For its factors, give {factors.advice}. " if factors else "")
        + ("Reduced is its factors after each lost step." if "reduced" in _extras(title) else ""),
    )


def _kind(title: Title, typed: SheetInput, row: int, shown: Sequence[Cell] = ()) -> CounterKind:
    """Read a counter's row. ``shown`` are the cells of one that the title lists."""

    def value(column: int, name: str) -> str:
        locked = shown and shown[column].locked
        return "" if locked else typed.read(row, column, _value, title, name) or ""

    extras = {name: value(column, name) for column, name in enumerate(_extras(title), TYPE + 1)}
    read = typed.read if shown or title.own else typed.require
    kind = None if shown and shown[TYPE].locked else read(row, TYPE, parse_unit_type, title)
    return CounterKind(
        kind or "",
        Provenance.SUPPLIED,
        factors=value(FACTORS, "factors") or None,
        reduced=tuple(filter(None, extras.pop("reduced", "").split(", "))),
        formation=extras.pop("formation", ""),
        values={name: text for name, text in extras.items() if text},
    )


def _value(text: str, title: Title, name: str) -> str:
    parts = re.split(r"\s*[,;]\s*", text) if name == "reduced" else [text]
    return ", ".join(parse_counter_value(part, title, name) for part in parts)


def _added(title: Title, typed: SheetInput, row: int) -> tuple[str, str, CounterKind] | None:
    side = typed.require(row, SIDE, parse_side, title)
    name = typed.read(row, NAME, parse_text, "the counter a name", 40)
    kind = _kind(title, typed, row)
    if not typed.text(row, FACTORS) and not (typed.text(row, NAME) and may_lack_factors(title)):
        either = ", or its name" if may_lack_factors(title) else ""
        typed.refuse(row, FACTORS, f"Give the counter's factors{either}.")
    if not side or not (key := name or kind.factors):
        return None
    return side, key, replace(kind, factors=(kind.factors or "") if name else None)
