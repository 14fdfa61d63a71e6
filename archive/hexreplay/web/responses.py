"""Responses that views share: JSON, redirects, links between pages, and downloads."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Response, after_this_request, make_response, redirect, request, send_file, url_for

from hexreplay.errors import NotFoundError
from hexreplay.render.replay.frames import encode_json
from hexreplay.schemas.tables import Table
from hexreplay.spreadsheets import write_csv
from hexreplay_engine.problems import unknown_word

CACHE_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}


def json_response(value: object, status: int = 200) -> Response:
    return Response(encode_json(value), status, mimetype="application/json")


def see_other(endpoint: str, **values: Any) -> Response:
    """Answer a form with a redirect to a page, so that reloading does not send it again."""
    return make_response(redirect(url_for(endpoint, **values), 303))


def this_page(**changes: object) -> str:
    """Return the request's address with other arguments. It starts again from page 1."""
    arguments = request.args.to_dict() | {"page": None} | changes
    path = url_for(request.endpoint or "", **(request.view_args or {}))
    query = urlencode({name: value for name, value in arguments.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def add_page_links(number: int, has_next: bool) -> None:
    """Give the coming response a Link header for the pages before and after this one."""
    pages = {"prev": number - 1, "next": has_next and number + 1}
    if links := [f'<{this_page(page=page)}>; rel="{rel}"' for rel, page in pages.items() if page]:

        @after_this_request
        def add(response: Response) -> Response:
            response.headers["Link"] = ", ".join(links)
            return response


def download(
    data: bytes | Path, name: str, extension: str, media_type: str, as_attachment: bool = True
) -> Response:
    """Send a file to be saved. Its name may be a user's own words."""
    stem = "-".join(re.findall(r"\w+", name.lower()))[:80] or "hexreplay"
    file = data.resolve() if isinstance(data, Path) else io.BytesIO(data)
    return send_file(file, media_type, as_attachment, f"{stem}.{extension}")


def csv_download(name: str, table: Table) -> Response:
    return download(write_csv(*table), name, "csv", "text/csv")


def requested_csv(name: str, tables: Mapping[str, Table]) -> Response | None:
    """Return the download of the table that ``?csv=TABLE`` names, if there is that argument."""
    if (table := request.args.get("csv")) is None:
        return None
    if table not in tables:
        raise NotFoundError(str(unknown_word("a table of this page", table, tables)))
    return csv_download(f"{name} {table}", tables[table])
