"""A title's counters, as a sheet."""

import re
from functools import partial

from msgspec.structs import replace

from hexreplay.packs import value_parsers
from hexreplay.packs.editors.sheets import (
    EditorSheet,
    SheetCell,
    SheetInput,
    heading_cell,
    value_cell,
)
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


def _row(title: Title, side: str, key: str, was: CounterKind) -> list[SheetCell]:
    """Return the row of a counter that the title lists."""
    kind = title.counters[side][key]
    now, before = _texts(title, side, key, kind), _texts(title, side, key, was)
    row = [
        value_cell(text, known, Provenance.PRINTED) if known else SheetCell(text)
        for text, known in zip(now, before, strict=True)
    ]
    row[SIDE], row[NAME] = heading_cell(side), heading_cell(before[NAME])
    if not before[FACTORS]:
        row[FACTORS] = value_cell(now[FACTORS], "", None)
    supplied = kind.type if kind.provenance is Provenance.SUPPLIED else ""
    row[TYPE] = value_cell(supplied, was.type, was.provenance if was.type else None)
    return row


def counter_sheet(title: Title) -> EditorSheet:
    bare = title.shipped or title
    listed = [(side, key) for side, kinds in bare.counters.items() for key in kinds]
    headings = ("Side", "Name", "Factors", "Type", *map(str.capitalize, _extras(title)))
    rows = [list(map(heading_cell, headings))]
    rows += [_row(title, side, key, bare.counters[side][key]) for side, key in listed]
    rows += [
        list(map(SheetCell, _texts(title, side, key, kind)))
        for side, kinds in title.counters.items()
        for key, kind in kinds.items()
        if (side, key) not in listed
    ]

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
    named = any(
        kind.factors is not None for each in bare.counters.values() for kind in each.values()
    )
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


def _kind(
    title: Title, typed: SheetInput, row: int, shown: list[SheetCell] | None = None
) -> CounterKind:
    def value(column: int, name: str) -> str:
        locked = shown and shown[column].locked
        return "" if locked else typed.read(row, column, partial(_value, title, name)) or ""

    extras = {name: value(column, name) for column, name in enumerate(_extras(title), TYPE + 1)}
    kind = None
    if not (shown and shown[TYPE].locked):
        kind = typed.read(
            row, TYPE, partial(value_parsers.parse_unit_type, title), not (shown or title.own)
        )
    return CounterKind(
        kind or "",
        Provenance.SUPPLIED,
        factors=value(FACTORS, "factors") or None,
        reduced=tuple(filter(None, extras.pop("reduced", "").split(", "))),
        formation=extras.pop("formation", ""),
        values={name: text for name, text in extras.items() if text},
    )


def _value(title: Title, name: str, text: str) -> str:
    parts = re.split(r"\s*[,;]\s*", text) if name == "reduced" else [text]
    return ", ".join(value_parsers.parse_counter_value(title, name, part) for part in parts)


def _added(title: Title, typed: SheetInput, row: int) -> tuple[str, str, CounterKind] | None:
    side = typed.read(row, SIDE, partial(value_parsers.parse_side, title), needed=True)
    name = typed.read(
        row, NAME, lambda text: value_parsers.parse_text(text, "the counter a name", 40)
    )
    kind = _kind(title, typed, row)
    if not typed.text(row, FACTORS) and not (typed.text(row, NAME) and may_lack_factors(title)):
        either = ", or its name" if may_lack_factors(title) else ""
        typed.refuse(row, FACTORS, f"Give the counter's factors{either}.")
    if not side or not (key := name or kind.factors):
        return None
    return side, key, replace(kind, factors=(kind.factors or "") if name else None)
