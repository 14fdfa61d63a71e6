"""Reads the values that owners type. The editors and the check of a pack's file share these."""

import math
import re
from collections.abc import Iterable

from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError, quoted, unknown_word
from hexreplay_engine.titledata.charts import NOT_GIVEN, Chart
from hexreplay_engine.titledata.entry_format import EntryFormat
from hexreplay_engine.titledata.titles import Title

_PROHIBITED = ("prohibited", "p", "no", "inf", "impassable")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d{4}|\d{4}-\d\d-\d\d|\d+-[A-Za-z]{3}(-\d+)?|[A-Za-z]{3}-\d+")


def parse_choice(text: str, kind: str, choices: Iterable[str]) -> str:
    options = list(choices)
    found = [each for each in options if each == text] or [
        each for each in options if squashed(each) == squashed(text)
    ]
    if not found:
        raise unknown_word(kind, text, options) if text else UnreadableError(f"Give {kind}.")
    return found[0]


def parse_integer(text: str, least: int, most: int) -> int:
    if not (match := re.fullmatch(r"\+?([0-9]{1,6})([.,]0+)?", text)) or not (
        least <= int(match[1]) <= most
    ):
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


def format_number(figure: float) -> str:
    return "prohibited" if figure == math.inf else f"{figure:g}"


def parse_word(valid: EntryFormat, text: str) -> str:
    """Parse a chart's cell. Cells are stored with spaces between them, so none can hold a space."""
    word = valid.read(text if valid.pattern in ("", r"\S+") else text.replace(" ", ""))
    if word == NOT_GIVEN or len(word.split()) != 1:
        raise UnreadableError(f"{quoted(text)} cannot stand here. Give one word, with no spaces.")
    return word


def parse_cell(chart: Chart, row: str, column: str, text: str) -> str:
    return parse_word(chart.valid(row, column), text)


def parse_side(title: Title, text: str) -> str:
    others = {
        squashed(word): each for each in title.sides for word in title.side_words.get(each, ())
    }
    return others.get(squashed(text)) or parse_choice(text, "a side", title.sides)


def parse_unit_type(title: Title, text: str) -> str:
    kinds = {word: kind for kind, others in title.unit_types.items() for word in (kind, *others)}
    if title.own and squashed(text) not in map(squashed, kinds):
        if not re.fullmatch(r"[^\W\d_]+([ -][^\W\d_]+){0,3}", parse_text(text, "a type", 30)):
            raise UnreadableError(f"{quoted(text)} is not a type. Give a word, such as infantry.")
        return text.lower()
    return kinds[parse_choice(text, "a type of unit", kinds)]


def parse_counter_value(title: Title, name: str, text: str) -> str:
    if name not in title.counter_values:
        raise unknown_word(
            f"a value that counters of {title.name} carry", name, title.counter_values
        )
    if name in ("factors", "reduced") and _DATE.fullmatch(text):
        raise UnreadableError(
            f"{quoted(text)} looks like a date: a spreadsheet has changed it. Type the factors "
            "again, with an apostrophe in front or in a column that is formatted as text."
        )
    return title.counter_values[name].read(re.sub(r" ?([-/]) ?", r"\1", text))


def parse_hex(grid: Grid, text: str) -> Hex:
    # A spreadsheet takes 0902 for a number, and drops the zero.
    if not (label := grid.find(text.zfill(4) if len(text) == 3 else text)):
        raise UnreadableError(
            f"{quoted(text)} is not a hex of the map, which runs from {grid.hexes[0]} to "
            f"{grid.hexes[-1]}."
        )
    return label
