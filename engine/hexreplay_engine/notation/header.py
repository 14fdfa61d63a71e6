"""The ``Title:``, ``Scenario:`` and other header lines, read and written."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from hexreplay_engine.data.library import BLANK_MAP, STAND_IN_PACK, Library
from hexreplay_engine.data.scenarios import CUSTOM
from hexreplay_engine.data.titles import Title
from hexreplay_engine.game import Header
from hexreplay_engine.notation.lines import Line, quote, split, squashed, unquote
from hexreplay_engine.problems import listed, unknown

_FIELD = re.compile(r"(?!result\s*:|turn\s*\d)([^\W\d][\w ]{0,30}):\s*(.*)", re.IGNORECASE)
_PLAIN = ("Name", "Date", "Machine")
_LISTS = ("Tags", "Options")


def is_header(line: Line) -> bool:
    return bool(_FIELD.fullmatch(line.text))


def read_header(
    lines: Sequence[Line],
    library: Library,
    known: Header | None,
    complain: Callable[[int | None, str], None],
) -> Header | None:
    """None if the title or the scenario cannot be told, so that no order can be read either."""
    fields: dict[str, Line] = {}
    for line in lines:
        key, _, value = line.text.partition(":")
        value = unquote(value.strip()).strip()
        first = fields.setdefault(key.strip().title(), Line(line.number, value))
        if squashed(first.text) != squashed(value):
            complain(
                line.number, f"{key} was given on line {first.number}. Keep one game to a file."
            )

    def choose(key: str, kind: str, choices: dict[str, str], default: str | None) -> str | None:
        line = fields.pop(key, None)
        if line is None or not line.text:
            if default is None:
                options = listed((f"“{key}: {name}”" for name in _first_names(choices)), "or")
                complain(line.number if line else 1, f"The log needs a line such as {options}.")
            return default
        for name, value in choices.items():
            if squashed(name) == squashed(line.text):
                return value
        complain(line.number, str(unknown(kind, line.text, _first_names(choices))))
        return None

    titles = {library.title(title).name: title for title in library.title_ids()}
    title_id = choose(
        "Title", "a title that hexreplay knows", titles, known.title if known else None
    )
    if not title_id:
        return None
    title = library.title(title_id)
    base = known or Header()
    scenario = choose(
        "Scenario", f"a scenario of {title.name}", _scenarios(title), base.scenario or None
    )
    pack_line = fields.get("Pack")
    packs = {name: name for name in library.packs(title_id)}
    values: dict[str, Any] = {
        "map": choose("Map", "a map", {BLANK_MAP: BLANK_MAP, "schematic": ""}, base.map) or "",
        "pack": choose("Pack", "a pack in this archive", packs, base.pack) or "",
    }
    for key, (number, value) in fields.items():
        if key in _PLAIN:
            values[key.lower()] = value
        elif key in _LISTS:
            values[key.lower()] = tuple(filter(None, map(str.strip, value.split(","))))
        elif key not in title.sides:
            keys = ("Title", "Scenario", *title.sides, *_PLAIN, *_LISTS, "Map", "Pack")
            complain(number, str(unknown("a header", key, keys)))
    named = (side for side in title.sides if side in fields and fields[side].text)
    players = tuple((side, fields[side].text) for side in named) or base.players
    header = replace(base, title=title_id, scenario=scenario, players=players, **values)
    if pack_line and header.pack == STAND_IN_PACK and not header.machine:
        complain(pack_line.number, _STAND_IN_REFUSED)
    return header if scenario else None


_STAND_IN_REFUSED = (
    "The stand-in pack holds invented values, and is only for machine-played games. "
    "Remove this line."
)


def _scenarios(title: Title) -> dict[str, str]:
    names = {}
    for scenario in title.scenarios.values():
        for name in (_short_name(title, scenario.id), scenario.name, *scenario.aliases):
            names[name] = names[f"The {name}"] = names[f"Scenario {name}"] = scenario.id
    return names | {CUSTOM: CUSTOM}


def _short_name(title: Title, scenario: str) -> str:
    return CUSTOM if scenario == CUSTOM else title.scenario(scenario).name.removeprefix("Scenario ")


def _first_names(choices: dict[str, str]) -> Iterable[str]:
    first: dict[str, str] = {}
    for name, value in choices.items():
        first.setdefault(value, name)
    return first.values()


def find_scenario(title: Title, text: str) -> str:
    names = _scenarios(title)
    for name, scenario in names.items():
        if squashed(name) == squashed(text):
            return scenario
    raise unknown(f"a scenario of {title.name}", text, _first_names(names))


def write_header(header: Header, title: Title) -> Iterator[str]:
    fields = (
        ("Title", title.name),
        ("Scenario", _short_name(title, header.scenario)),
        ("Name", header.name),
        *header.players,
        ("Date", header.date),
        ("Tags", ", ".join(header.tags)),
        ("Options", ", ".join(header.options)),
        ("Map", header.map),
        ("Pack", header.pack),
        ("Machine", header.machine),
    )
    for key, value in fields:
        if value:
            reads_back = list(split(value)) == [Line(1, value)] and unquote(value) == value
            yield f"{key}: {value if reads_back else quote(value)}"
