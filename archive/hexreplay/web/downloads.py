"""Answers that a browser saves as files."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from flask import Response, send_file

from hexreplay.spreadsheets import as_csv


def download(data: bytes | Path, name: str, extension: str, media_type: str) -> Response:
    """The name may be a user's own words."""
    stem = "-".join(re.findall(r"\w+", name.lower()))[:80] or "hexreplay"
    file = data.resolve() if isinstance(data, Path) else io.BytesIO(data)
    return send_file(file, media_type, True, f"{stem}.{extension}")


def csv_download(name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    return download(as_csv(columns, rows), name, "csv", "text/csv")
