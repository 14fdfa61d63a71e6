"""Reads the values that owners type. The editors and the check of a pack's file share these."""

import math
import re
from collections.abc import Iterable

from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError, quoted, unknown_word
from hexreplay_engine.titledata.charts import NOT_GIVEN, Chart
from hexreplay_engine.titledata.titles import Title

_PROHIBITED = ("prohibited", "p", "no", "inf", "impassable")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d{4}|\d{4}-\d\d-\d\d|\d+-[A-Za-z]{3}(-\d+)?|[A-Za-z]{3}-\d+")


def parse_choice(text: str, kind: str, choices: Iterable[str]) -> str:
    options = list(choices)
    alike = (each for each in options if squashed(each) == squashed(text))
    found = [text] if text in options else list(alike)
    if not found:
        raise unknown_word(kind, text, options) if text else UnreadableError(f"Give {kind}.")
    return found[0]


def parse_integer(text: str, least: int, most: int) -> int:
    match = re.fullmatch(r"\+?([0-9]{1,6})([.,]0+)?", text)
    if not (match and least <= int(match[1]) <= most):
        raise UnreadableError(f"{quoted(text)} is not a whole number from {least} to {most}.")
    return int(match[1])


def parse_text(text: str, what: str, most: int = 60) -> str:
    if not (squashed(text) and len(text) <= most and text.isprintable()):
        raise UnreadableError(f"Give {what}, in up to {most} letters on one line.")
    return text


def parse_cost(text: str) -> float:
    if text.lower() in _PROHIBITED:
        return math.inf
    plain = text.replace("½", ".5").replace("1/2", ".5").replace(",", ".").replace(" ", "")
    if not re.fullmatch(r"\+?([0-9]{1,2}(\.[0-9]{1,2})?|\.[0-9]{1,2})", plain):
        raise UnreadableError(
            f"{quoted(text)} is not a cost. Give points, such as 2 or 0.5, or “prohibited”."
        )
    return float(plain)


def parse_shift(text: str) -> int:
    return parse_integer(text, 0, 20)


def format_number(figure: float) -> str:
    return "prohibited" if figure == math.inf else f"{figure:g}"


def parse_cell(text: str, chart: Chart, row: str, column: str) -> str:
    """Parse a chart's cell. Cells are stored with spaces between them, so none can hold a space."""
    valid = chart.valid(row, column)
    word = valid.read(text if valid.pattern in ("", r"\S+") else text.replace(" ", ""))
    if word == NOT_GIVEN or len(word.split()) != 1:
        raise UnreadableError(f"{quoted(text)} cannot stand here. Give one word, with no spaces.")
    return word


def parse_side(text: str, title: Title) -> str:
    others = {squashed(word): side for side, words in title.side_words.items() for word in words}
    return others.get(squashed(text)) or parse_choice(text, "a side", title.sides)


def parse_unit_type(text: str, title: Title) -> str:
    kinds = {word: kind for kind, others in title.unit_types.items() for word in (kind, *others)}
    if title.own and squashed(text) not in map(squashed, kinds):
        if not re.fullmatch(r"[^\W\d_]+([ -][^\W\d_]+){0,3}", parse_text(text, "a type", 30)):
            raise UnreadableError(f"{quoted(text)} is not a type. Give a word, such as infantry.")
        return text.lower()
    return kinds[parse_choice(text, "a type of unit", kinds)]


def parse_counter_value(text: str, title: Title, name: str) -> str:
    if name not in title.counter_values:
        kind = f"a value that counters of {title.name} carry"
        raise unknown_word(kind, name, title.counter_values)
    if name in ("factors", "reduced") and _DATE.fullmatch(text):
        raise UnreadableError(
            f"{quoted(text)} looks like a date: a spreadsheet has changed it. Type the factors "
            "again, with an apostrophe in front or in a column that is formatted as text."
        )
    return title.counter_values[name].read(re.sub(r" ?([-/]) ?", r"\1", text))


def parse_hex(text: str, grid: Grid) -> Hex:
    # A spreadsheet takes 0902 for a number, and drops the zero.
    if not (label := grid.find(text.zfill(4) if len(text) == 3 else text)):
        raise UnreadableError(
            f"{quoted(text)} is not a hex of the map, which runs from {grid.hexes[0]} to "
            f"{grid.hexes[-1]}."
        )
    return label
