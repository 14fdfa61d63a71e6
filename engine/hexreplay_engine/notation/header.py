"""The ``Title:``, ``Scenario:`` and other header lines: found, read and written."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from hexreplay_engine.model.game import Header
from hexreplay_engine.notation.lines import Comment, OrderLine, quote, split, squashed, unquote
from hexreplay_engine.notation.numbered_log import NumberedLog
from hexreplay_engine.notation.order_detection import looks_like_order, may_be_order
from hexreplay_engine.problems import UnreadableError, closest, listed, unknown_word
from hexreplay_engine.titledata.library import BLANK_MAP, STAND_IN_PACK, Library
from hexreplay_engine.titledata.scenarios import CUSTOM
from hexreplay_engine.titledata.titles import Title

_FIELD = re.compile(r"([^\W\d][\w -]{0,30}?)[\s*]*:[\s*]*(.*)")
_PLAIN = ("Name", "Date", "Machine")
_LISTS = ("Tags", "Options")
BINDING = ("Title", "Scenario", "Map", "Pack")
"""These say what the game is played with, so they must agree wherever they stand."""
_SCENARIO = r"\b(?:scenario|scen|sc)\b"

ReportProblem: TypeAlias = Callable[[int, str], None]


class HeaderField(NamedTuple):
    """A ``Key: value`` line, with its row."""

    row: int
    key: str
    value: str


def field_of(line: OrderLine) -> HeaderField | None:
    """Read a line of the form ``Key: value``. Prose and orders may have that form too."""
    if ":" not in line.text or not (match := _FIELD.fullmatch(line.text.lstrip("*• "))):
        return None
    return HeaderField(line.number, " ".join(match[1].split()).title(), unquote(match[2]).strip())


def keys_of(title: Title) -> dict[str, str]:
    """Each way to begin a header line, with the key that it stands for."""
    keys = {key.title(): key for key in (*BINDING, *title.sides, *_PLAIN, *_LISTS)}
    for side in title.sides:
        for word in (side, side.replace("-", " "), *title.side_words.get(side, ())):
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
    """Return the scenario that a subject line mentions.

    A number counts only after the word “scenario”, or straight after the title's name.
    """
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
    field: HeaderField | None, key: str, kind: str, choices: dict[str, str], complain: ReportProblem
) -> str | None:
    if field is None or not field.value:
        options = listed((f"“{key}: {name}”" for name in _first_names(choices)), "or")
        complain(field.row if field else 1, f"The log needs a line such as {options}.")
        return None
    for name, value in choices.items():
        if squashed(name) == squashed(field.value):
            return value
    complain(field.row, str(unknown_word(kind, field.value, _first_names(choices))))
    return None


def read_title(
    field: HeaderField | None, library: Library, complain: ReportProblem
) -> Title | None:
    """Return the title that a header line names, or report a problem and return None."""
    ids = library.title_ids()
    titles = {library.title(title).name: title for title in ids} | {title: title for title in ids}
    titles |= {f"The {name}": title for name, title in titles.items()}
    chosen = _choose(field, "Title", "a title that hexreplay knows", titles, complain)
    return library.title(chosen) if chosen else None


def read_header(
    given: dict[str, HeaderField],
    title: Title,
    library: Library,
    base: Header,
    complain: ReportProblem,
) -> Header | None:
    """Build a header from its lines.

    None if the scenario or its options cannot be told, so that no order can be read either.
    """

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
    raise unknown_word(f"a scenario of {title.name}", text, _first_names(names))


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
            reads_back = list(split(value)) == [OrderLine(1, value)] and unquote(
                value
            ) == value.lstrip("*")
            yield f"{key}: {value if reads_back else quote(value)}"


_OPENING_LINES = 3
"""How many of a text's first lines may name its title, as a subject does."""


class HeaderFinder:
    """Finds a log's header: in its own lines, or else in what came with it."""

    def __init__(
        self, log: NumberedLog, lines: Sequence[OrderLine | Comment], library: Library
    ) -> None:
        self.problems: list[tuple[int, UnreadableError]] = []
        self.rows: set[int] = set()
        """Those that are part of the header."""
        self.titled = False
        """Something names the title, so this may well be the game from its start."""
        self._log = log
        self._library = library
        own = [line for line in lines if isinstance(line, OrderLine)]
        self._fields = list(filter(None, map(field_of, own)))
        self._own = own
        subjects = dict.fromkeys(section.subject for section in log.log_text)
        self._hints = [*subjects, *(line.text[:200] for line in own[:_OPENING_LINES])]

    def _complain(self, row: int, message: str) -> None:
        self.problems.append((row, UnreadableError(message)))

    def read(self, known: Header | None, title: str, scenario: str) -> Header | None:
        """Return the header: the text's own first, then what was asked for, then the subject."""
        stated = next((each for each in self._fields if each.key == "Title" and each.value), None)
        hinted = "" if stated else title or title_named_in(self._hints, self._library)
        self.titled = bool(stated or hinted)
        fallback = title or (known.title if known else hinted)
        chosen = read_title(
            stated or HeaderField(1, "Title", fallback), self._library, self._complain
        )
        if not chosen:
            self._suggest_title(stated or fallback)
            return None
        given = self._given(chosen)
        if not ("Scenario" in given and given["Scenario"].value):
            named = scenario or ("" if known else scenario_named_in(self._hints, chosen))
            given["Scenario"] = HeaderField(1, "Scenario", named)
        return read_header(given, chosen, self._library, known or Header(), self._complain)

    def _suggest_title(self, named: object) -> None:
        """A subject may have the title misspelt."""
        names = [self._library.title(each).name for each in self._library.title_ids()]
        for hint in () if named else self._hints[:10]:
            words = re.findall(r"\w+", hint)[:20]
            for phrase in (
                " ".join(words[at : at + n]) for n in (2, 1) for at in range(len(words))
            ):
                if close := closest(phrase, names):
                    row, error = self.problems.pop()
                    self._complain(row, f"{error} Is “{phrase}” meant for “{close}”?")
                    return

    def _given(self, title: Title) -> dict[str, HeaderField]:
        keys = keys_of(title)
        begun = next((line.number for line in self._own if looks_like_order(line.text)), None)
        given: dict[str, HeaderField] = {}
        for field in self._fields:
            key, in_play = keys.get(field.key), begun is not None and field.row >= begun
            if not key:
                close = None if in_play else closest(field.key, keys)
                if close and _is_slip(field.key, close) and keys[close] not in given:
                    self._complain(field.row, str(unknown_word("a header", field.key, [close])))
                    self.rows.add(field.row)
                continue
            if key in title.sides and not _is_player(field.value, in_play):
                continue
            first = given.setdefault(key, field)
            if squashed(first.value) != squashed(field.value):
                same = self._log.section(first.row) is self._log.section(field.row)
                if key not in BINDING and (in_play or not same):
                    continue  # Each turn may have its own date, and each player a word to say.
                where = self._log.where(first.row)
                self._complain(field.row, f"{key} was given on {where}. Keep one game to a file.")
            self.rows.add(field.row)
        return given


def _is_player(value: str, in_play: bool) -> bool:
    """A side's name may also stand before its orders, or before what its player has to say."""
    if not in_play:
        return not looks_like_order(value)
    return 0 < len(value.split()) < 4 and value[-1] not in ".!?" and not may_be_order(value)


def _is_slip(typed: str, key: str) -> bool:
    """“Game” and “Note” are near to keys too, but they are words in their own right."""
    return (
        typed[0] == key[0]
        and abs(len(typed) - len(key)) < 2
        and (len(key) > 4 or sorted(typed) == sorted(key))
    )
