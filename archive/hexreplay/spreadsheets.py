"""Tables as CSV that a spreadsheet opens as it is, and takes no user's text for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _cell(value: object) -> object:
    risky = isinstance(value, str) and value.lstrip(" '").startswith(FORMULA_STARTS)
    return f"'{value}" if risky else value


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (columns, *rows))
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after its mark.
