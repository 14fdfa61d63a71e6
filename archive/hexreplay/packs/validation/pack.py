"""Finds what is wrong with a pack's files, and where. Nothing is stored until it passes."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import fields

from hexreplay.errors import RefusedError
from hexreplay.packs import values
from hexreplay.packs.validation.maps import check_map
from hexreplay.packs.validation.problems import FileProblems
from hexreplay.packs.validation.units import check_counters, check_scenario
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.provenance import Provenance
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
_KEPT_WORDS = """
    title scenario name date tags options map pack machine result turn place terrain vp enter exit
    retreat displace advance eliminate reduce restore roll waiting air barrage support to vs
""".split()  # noqa: SIM905


class BadPackError(RefusedError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems[:MOST_SHOWN]
        super().__init__(" ".join(map(str, self.problems)))


def problems_of(titles: Library, title_id: str, files: Mapping[str, str]) -> list[Problem]:
    try:
        pack = packs.read_pack(files)
    except packs.PackFormatError as error:
        return [shape_problem(error, files[error.file])]
    found: list[Problem] = []

    def about(file: str) -> FileProblems:
        return FileProblems(file, files.get(file, ""), found)

    own = title_id.startswith(OWN_PREFIX)
    if own:
        _check_own(about(packs.TITLE_FILE), titles, title_id, pack.title)
        about(packs.MAP_FILE).unless(pack.map, "A title of one's own needs a map.")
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


def shape_problem(error: packs.PackFormatError, text: str) -> Problem:
    """Turn an error in a file's syntax or types into a problem with a line number."""
    if match := re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", error.cause, re.DOTALL):
        return Problem(error.file, int(match[2]), f"{match[1]}, at column {match[3]}.")
    named = re.search(r"(?:unknown field `|value ')([^`']+)|\.(\w+)[^.]*`$", error.cause)
    found: list[Problem] = []
    message = error.cause.replace("$.", "").replace(" - at", ", at").replace("Object", "It")
    FileProblems(error.file, text, found).add(f"{message}.", named[1] or named[2] if named else "")
    return found[0]


def _check_grid(objections: FileProblems, grid: Grid, text: str) -> None:
    for key in tomllib.loads(text)["grid"]:
        with objections.at(key):
            values.one_of(key, "a setting of the grid", (each.name for each in fields(Grid)))
    for key, count in (("columns", grid.columns), ("rows", grid.rows)):
        objections.unless(2 <= count <= 99, f"A map has from 2 to 99 {key}, not {count}.", key)


def _repeated(names: tuple[str, ...]) -> Iterator[str]:
    seen = [squashed(name) for name in names]
    return (name for at, name in enumerate(names) if seen[at] in seen[:at])


def _check_own(
    objections: FileProblems, titles: Library, title_id: str, part: packs.TitlePart
) -> None:
    with objections.at("name"):
        values.words(part.name, "the title a name")
    others = [titles.title(each).name for each in titles.title_ids() if each != title_id]
    objections.unless(
        title_id in titles.title_ids() or squashed(part.name) not in map(squashed, others),
        f"There is already a title called {quoted(part.name)}. Choose another name.",
        "name",
    )
    objections.unless(
        title_id == OWN_PREFIX + slug(part.name), "The name is not that of the title's id.", "name"
    )
    objections.unless(2 <= len(part.sides) <= len(COLOURS), "Give from 2 to 8 sides.", "sides")
    objections.unless(1 <= len(part.phases) <= 30, "Give from 1 to 30 phases.", "phases")
    objections.unless(len(part.opening_phases) <= 30, "Give up to 30 opening phases.", "opening")
    objections.unless(len(part.results) <= 100, "Give up to 100 combat results.", "results")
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
            objections.unless(fits, f"{quoted(name)} cannot be {what}.", name)
        for name in _repeated(names[:100]):
            objections.add(f"{quoted(name)} is given twice.", name)
    for name in (*part.sides, *part.opening_phases, *part.results):
        message = f"{quoted(name)} means something else in a log. Choose another word."
        objections.unless(name.lower().partition(" ")[0] not in _KEPT_WORDS, message, name)
    for side, colour in part.colours.items():
        message = f"{quoted(colour)} is not a colour for {side}. Write one like #2b5d9b."
        objections.unless(re.fullmatch(r"#[0-9a-fA-F]{6}", colour), message, colour)


def _check_charts(objections: FileProblems, title: Title, part: packs.ChartsPart) -> None:
    for name, given in part.charts.items():
        if objections.known(name, f"a chart of {title.name}", title.charts):
            _check_chart(objections.after(name), title.charts[name], given)
    for kind, effect in part.terrain.items():
        if objections.known(kind, f"a kind of terrain in {title.name}", title.terrain):
            _check_terrain(objections.after(kind), title, kind, effect)


def _check_chart(objections: FileProblems, chart: Chart, given: packs.ChartPart) -> None:
    rows, columns = (*chart.rows, *given.rows), (*chart.columns, *given.columns)
    for what, added, every, valid in (
        ("row", given.rows, rows, chart.more_rows),
        ("column", given.columns, columns, chart.more_columns),
    ):
        objections.unless(len(added) <= MOST_HEADINGS, f"Give up to {MOST_HEADINGS} {what}s.")
        for heading in added[:MOST_HEADINGS]:
            objections.unless(valid, f"The {chart.name} can have no further {what}s.", heading)
            objections.unless(
                every.count(heading) == 1, f"The {what} {heading} comes twice.", heading
            )
            with objections.at(heading):
                objections.same(heading, valid.read(heading) if valid else heading)
    for layer in given.layers:
        objections.supplied(layer.provenance)
        for row, text in layer.rows.items():
            cells = text.split()
            if not objections.known(row, f"a row of the {chart.name}", rows, text):
                continue
            if len(cells) > len(columns):
                objections.add(
                    f"Row {row} of the {chart.name} has {counted(len(cells), 'cell')}, and the "
                    f"table has {counted(len(columns), 'column')}.",
                    text,
                )
            for at, (column, value) in enumerate(zip(columns, cells, strict=False)):
                with objections.at(text, f"{chart.name}, row {row}, column {column}: "):
                    if value != NOT_GIVEN:
                        objections.same(value, values.cell(chart, row, column, value))
                        objections.as_printed(value, *(chart.cell(row, at) or ("", None)))


def _check_terrain(objections: FileProblems, title: Title, kind: str, given: Terrain) -> None:
    known = title.terrain[kind]
    with objections.at(kind):
        values.words(kind, "each kind of terrain a name", 30)
    objections.unless(given.hexside or not given.route, f"{kind} is a route, so it needs hexside.")
    for name, figure, was in (
        ("cost", given.cost, known.cost),
        ("shift", given.shift, known.shift),
    ):
        if not figure:
            continue
        objections.supplied(figure.provenance)
        text = values.spelt(figure.value)
        with objections.at(name, f"The {name} of {kind}: "):
            values.cost(text) if name == "cost" else values.whole(text, 0, 20)
            if was and was.provenance is Provenance.PRINTED:
                objections.as_printed(text, values.spelt(was.value), was.provenance)
