"""The ``Title:``, ``Scenario:`` and other header lines, read and written."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from hexreplay_engine.data.library import BLANK_MAP, STAND_IN_PACK, Library
from hexreplay_engine.data.scenarios import CUSTOM
from hexreplay_engine.data.titles import Title
from hexreplay_engine.game import Header
from hexreplay_engine.notation.lines import Line, quote, split, squashed, unquote
from hexreplay_engine.problems import listed, unknown

_FIELD = re.compile(r"([^\W\d][\w -]{0,30}?)[\s*]*:[\s*]*(.*)")
_PLAIN = ("Name", "Date", "Machine")
_LISTS = ("Tags", "Options")
BINDING = ("Title", "Scenario", "Map", "Pack")
"""These say what the game is played with, so they must agree wherever they stand."""
_SCENARIO = r"\b(?:scenario|scen|sc)\b"

Complain: TypeAlias = Callable[[int, str], None]


class Field(NamedTuple):
    row: int
    key: str
    value: str


def field_of(line: Line) -> Field | None:
    """Any line of the form ``Key: value``. Prose and orders may have that form too."""
    if ":" not in line.text or not (match := _FIELD.fullmatch(line.text.lstrip("*• "))):
        return None
    return Field(line.number, " ".join(match[1].split()).title(), unquote(match[2]).strip())


def keys_of(title: Title) -> dict[str, str]:
    """Each way to begin a header line, with the key that it stands for."""
    keys = {key.title(): key for key in (*BINDING, *title.sides, *_PLAIN, *_LISTS)}
    for side in title.sides:
        for word in (side, *title.side_words.get(side, ())):
            keys |= {form.title(): side for form in (word, f"{word}s", f"{word} player")}
    return keys


def _spaced(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[,:;(\[]|\s-\s", text.lower()))


def _named_in(texts: Iterable[str], patterns: dict[str, str]) -> str:
    """The value of the pattern that matches the most of the first text to match any."""
    for text in map(_spaced, texts):
        found = [(re.search(pattern, text), value) for pattern, value in patterns.items()]
        if lengths := [(len(match[0]), value) for match, value in found if match]:
            return max(lengths)[1]
    return ""


def _phrase(name: str) -> str:
    return r"\b" + r"\W*".join(re.findall(r"[^\W_]+", name.lower())) + r"\b"


def title_named_in(texts: Iterable[str], library: Library) -> str:
    """The title that a subject line mentions."""
    names = {_phrase(library.title(title).name): title for title in library.title_ids()}
    return _named_in(texts, names)


def scenario_named_in(texts: Iterable[str], title: Title) -> str:
    """A number counts only after the word “scenario”, or straight after the title's name."""
    patterns = {}
    for name, scenario in _scenarios(title).items():
        phrase = _phrase(name)
        if len(name) > 4 and name != CUSTOM:
            patterns[phrase] = scenario
        patterns[rf"{_SCENARIO}\W*{phrase}"] = scenario
        alone = r"(?=$| ?[^\w ]|  |\W*(?:turn|gt|game|t\d))"
        patterns[rf"(?<={_spaced(title.name)})\W*{phrase}{alone}"] = scenario
    return _named_in(texts, patterns)


def _choose(
    field: Field | None, key: str, kind: str, choices: dict[str, str], complain: Complain
) -> str | None:
    if field is None or not field.value:
        options = listed((f"“{key}: {name}”" for name in _first_names(choices)), "or")
        complain(field.row if field else 1, f"The log needs a line such as {options}.")
        return None
    for name, value in choices.items():
        if squashed(name) == squashed(field.value):
            return value
    complain(field.row, str(unknown(kind, field.value, _first_names(choices))))
    return None


def read_title(field: Field | None, library: Library, complain: Complain) -> Title | None:
    ids = library.title_ids()
    titles = {library.title(title).name: title for title in ids} | {title: title for title in ids}
    titles |= {f"The {name}": title for name, title in titles.items()}
    chosen = _choose(field, "Title", "a title that hexreplay knows", titles, complain)
    return library.title(chosen) if chosen else None


def read_header(
    given: dict[str, Field], title: Title, library: Library, base: Header, complain: Complain
) -> Header | None:
    """None if the scenario or its options cannot be told, so that no order can be read either."""

    def choose(key: str, kind: str, choices: dict[str, str], default: str | None) -> str | None:
        field = given.get(key)
        if default is not None and not (field and field.value):
            return default
        return _choose(field, key, kind, choices, complain)

    packs = {name: name for name in filter(None, (*library.packs(title.id), base.pack))}
    values: dict[str, Any] = {
        "map": choose("Map", "a map", {BLANK_MAP: BLANK_MAP, "schematic": ""}, base.map) or "",
        "pack": choose("Pack", "a pack in this archive", packs, base.pack) or "",
    }
    title = library.title(title.id, values["pack"])
    usual = base.scenario or (None if title.scenarios else CUSTOM)
    scenarios = _scenarios(title) | ({usual: usual} if usual else {})
    scenario = choose("Scenario", f"a scenario of {title.name}", scenarios, usual)
    for key, field in given.items():
        if key in _PLAIN:
            values[key.lower()] = field.value
        elif key in _LISTS:
            values[key.lower()] = tuple(filter(None, map(str.strip, field.value.split(","))))
    if scenario and "options" in values and title.parts:
        offered = {name: name for name in title.scenario(scenario).options}
        asked = (given["Options"]._replace(value=each) for each in values["options"])
        kind = "an option of this scenario"
        chosen = [_choose(each, "Options", kind, offered, complain) for each in asked]
        if not all(chosen):
            return None
        values["options"] = tuple(chosen)
    named = (side for side in title.sides if side in given and given[side].value)
    players = tuple((side, given[side].value) for side in named) or base.players
    header = replace(base, title=title.id, scenario=scenario, players=players, **values)
    if "Pack" in given and header.pack == STAND_IN_PACK and not header.machine:
        complain(given["Pack"].row, _STAND_IN_REFUSED)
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
    return names | {scenario: scenario for scenario in (*title.scenarios, CUSTOM)}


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
            reads_back = list(split(value)) == [Line(1, value)] and unquote(value) == value.lstrip(
                "*"
            )
            yield f"{key}: {value if reads_back else quote(value)}"
