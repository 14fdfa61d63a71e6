"""Finds what is wrong with a pack's files, and where. Nothing is stored until it passes."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields

from hexreplay.errors import RefusedError
from hexreplay.packs import parsers
from hexreplay.packs.validation.maps import check_map
from hexreplay.packs.validation.problems import FileProblems, check_printed, check_spelling
from hexreplay.packs.validation.units import check_counters, check_scenario
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import Problem, counted, quoted
from hexreplay_engine.titledata import packs
from hexreplay_engine.titledata.charts import NOT_GIVEN, Chart, Terrain
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titledata.own_titles import COLOURS, own_title
from hexreplay_engine.titledata.pack_merge import apply_pack
from hexreplay_engine.titledata.titles import OWN_PREFIX, Title, slug

MOST_HEADINGS = 100
MOST_SHOWN = 20
# A line that began with one of these would be taken for a header or an order.
_RESERVED_WORDS = """
    title scenario name date tags options map pack machine result turn place terrain vp enter exit
    retreat displace advance eliminate reduce restore roll waiting air barrage support to vs
""".split()  # noqa: SIM905


class InvalidPackError(RefusedError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems[:MOST_SHOWN]
        super().__init__(" ".join(map(str, self.problems)))


def validate_pack(titles: Library, title_id: str, files: Mapping[str, str]) -> list[Problem]:
    try:
        pack = packs.read_pack(files)
    except packs.PackFormatError as error:
        return [format_problem(error, files[error.file])]
    found: list[Problem] = []

    def about(file: str) -> FileProblems:
        return FileProblems(file, files.get(file, ""), found)

    own = title_id.startswith(OWN_PREFIX)
    if own:
        _check_own(about(packs.TITLE_FILE), titles, title_id, pack.title)
        about(packs.MAP_FILE).require(pack.map, "A title of one's own needs a map.")
    elif pack.title != packs.TitlePart(counters=pack.title.counters):
        about(packs.TITLE_FILE).add("A pack can give counters here, and nothing else of its title.")
    if pack.map:
        _check_grid(about(packs.MAP_FILE), pack.map.grid, files[packs.MAP_FILE])
    if found:
        return found
    bare = own_title(title_id, pack).shipped if own else titles.title(title_id)
    assert bare
    check_counters(about(packs.TITLE_FILE), bare, pack.title)
    _check_charts(about(packs.CHARTS_FILE), bare, pack.charts)
    if pack.map:
        check_map(about(packs.MAP_FILE), bare, pack.map)
    if not found:
        whole = apply_pack(bare, pack)
        for file, scenario in pack.scenarios.items():
            others = [each for name, each in pack.scenarios.items() if name < file]
            check_scenario(about(file), whole, scenario, others)
    return found


def format_problem(error: packs.PackFormatError, text: str) -> Problem:
    """Turn an error in a file's syntax or types into a problem with a line number."""
    if match := re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", error.cause, re.DOTALL):
        return Problem(error.file, int(match[2]), f"{match[1]}, at column {match[3]}.")
    named = re.search(r"(?:unknown field `|value ')([^`']+)|\.(\w+)[^.]*`$", error.cause)
    found: list[Problem] = []
    message = error.cause.replace("$.", "").replace(" - at", ", at").replace("Object", "It")
    FileProblems(error.file, text, found).add(f"{message}.", named[1] or named[2] if named else "")
    return found[0]


def _check_grid(problems: FileProblems, grid: Grid, text: str) -> None:
    for key in tomllib.loads(text)["grid"]:
        with problems.at(key):
            parsers.parse_choice(key, "a setting of the grid", (each.name for each in fields(Grid)))
    for key, count in (("columns", grid.columns), ("rows", grid.rows)):
        problems.require(2 <= count <= 99, f"A map has from 2 to 99 {key}, not {count}.", key)


def _check_own(
    problems: FileProblems, titles: Library, title_id: str, part: packs.TitlePart
) -> None:
    with problems.at("name"):
        parsers.parse_text(part.name, "the title a name")
    others = [titles.title(each).name for each in titles.title_ids() if each != title_id]
    if title_id not in titles.title_ids() and squashed(part.name) in map(squashed, others):
        message = f"There is already a title called {quoted(part.name)}. Choose another name."
        problems.add(message, "name")
    if title_id != OWN_PREFIX + slug(part.name):
        problems.add("The name is not that of the title's id.", "name")
    problems.require(2 <= len(part.sides) <= len(COLOURS), "Give from 2 to 8 sides.", "sides")
    problems.require(1 <= len(part.phases) <= 30, "Give from 1 to 30 phases.", "phases")
    problems.require(len(part.opening_phases) <= 30, "Give up to 30 opening phases.", "opening")
    problems.require(len(part.results) <= 100, "Give up to 100 combat results.", "results")
    word = r"[^\W\d_][^\W_]*"
    shapes = (
        (part.sides, rf"{word}(-{word})*", "a side: give one word, such as Anglo-Allied"),
        (part.phases, rf"{word}([ -][^\W_]+)*", "a phase: give words, such as Movement"),
        (part.opening_phases, rf"{word}([ -][^\W_]+)*", "a phase: give words, such as Weather"),
        (part.results, r"[^\W_][\w/+*-]*", "a result: give one word, such as Dr"),
    )
    for names, pattern, what in shapes:
        for name in names[:100]:
            fits = len(name) <= 30 and re.fullmatch(pattern, name)
            problems.require(fits, f"{quoted(name)} cannot be {what}.", name)
        seen = [squashed(name) for name in names[:100]]
        for at, name in enumerate(names[:100]):
            problems.require(seen[at] not in seen[:at], f"{quoted(name)} is given twice.", name)
    for name in (*part.sides, *part.opening_phases, *part.results):
        message = f"{quoted(name)} means something else in a log. Choose another word."
        problems.require(name.lower().partition(" ")[0] not in _RESERVED_WORDS, message, name)
    for side, colour in part.colours.items():
        message = f"{quoted(colour)} is not a colour for {side}. Write one like #2b5d9b."
        problems.require(re.fullmatch(r"#[0-9a-fA-F]{6}", colour), message, colour)


def _check_charts(problems: FileProblems, title: Title, part: packs.ChartsPart) -> None:
    for name, given in part.charts.items():
        if problems.known(name, f"a chart of {title.name}", title.charts):
            _check_chart(problems.after(name), title.charts[name], given)
    for kind, effect in part.terrain.items():
        if problems.known(kind, f"a kind of terrain in {title.name}", title.terrain):
            _check_terrain(problems.after(kind), title, kind, effect)


def _check_chart(problems: FileProblems, chart: Chart, given: packs.ChartPart) -> None:
    rows, columns = (*chart.rows, *given.rows), (*chart.columns, *given.columns)
    for what, added, every, valid in (
        ("row", given.rows, rows, chart.more_rows),
        ("column", given.columns, columns, chart.more_columns),
    ):
        problems.require(len(added) <= MOST_HEADINGS, f"Give up to {MOST_HEADINGS} {what}s.")
        for heading in added[:MOST_HEADINGS]:
            problems.require(valid, f"The {chart.name} can have no further {what}s.", heading)
            if every.count(heading) > 1:
                problems.add(f"The {what} {heading} comes twice.", heading)
            if valid:
                with problems.at(heading):
                    check_spelling(heading, valid.read)
    for layer in given.layers:
        problems.supplied(layer.provenance)
        for row, text in layer.rows.items():
            cells = text.split()
            if not problems.known(row, f"a row of the {chart.name}", rows, text):
                continue
            if len(cells) > len(columns):
                has = f"Row {row} of the {chart.name} has {counted(len(cells), 'cell')}"
                problems.add(f"{has}, and the table has {counted(len(columns), 'column')}.", text)
            for at, (column, value) in enumerate(zip(columns, cells, strict=False)):
                with problems.at(text, f"{chart.name}, row {row}, column {column}: "):
                    if value != NOT_GIVEN:
                        check_spelling(value, parsers.parse_cell, chart, row, column)
                        check_printed(value, *(chart.cell(row, at) or ("", None)))


def _check_terrain(problems: FileProblems, title: Title, kind: str, given: Terrain) -> None:
    with problems.at(kind):
        parsers.parse_text(kind, "each kind of terrain a name", 30)
    problems.require(given.hexside or not given.route, f"{kind} is a route, so it needs hexside.")
    for name, parser in (("cost", parsers.parse_cost), ("shift", parsers.parse_shift)):
        if figure := getattr(given, name):
            problems.supplied(figure.provenance)
            with problems.at(name, f"The {name} of {kind}: "):
                parser(text := parsers.format_number(figure.value))
                if was := getattr(title.terrain[kind], name):
                    check_printed(text, parsers.format_number(was.value), was.provenance)
