"""The API's OpenAPI description, generated from its views and the structs that they return."""

import re
from collections.abc import Callable, Mapping
from functools import wraps
from importlib.metadata import version
from inspect import signature
from typing import Annotated, Any, Literal, NamedTuple

from flask import Blueprint, current_app, request
from flask.typing import RouteCallable
from msgspec import Meta, Struct
from msgspec.json import schema, schema_components

from hexreplay.schemas.refusals import Refusal
from hexreplay.schemas.results import JobStatus
from hexreplay.web.context import LARGEST_API_PAGE
from hexreplay.web.responses import json_response

blueprint = Blueprint("openapi", __name__)
_ABOUT = (
    "An archive with no accounts needs no token. With accounts, a request without one is a "
    "stranger's, and what may not be seen is answered with 404."
)

# Query parameters that several operations take, with their types.
BRANCH = {"branch": str}
STEP = {**BRANCH, "step": Annotated[int, Meta(ge=0)], "at": str}
PAGING = {
    "page": Annotated[int, Meta(ge=1)],
    "per_page": Annotated[int, Meta(ge=1, le=LARGEST_API_PAGE)],
}
PLAYED_BY = {"played_by": Literal["people", "machine"]}
GAME_FILTERS = {
    **dict.fromkeys(("q", "title", "scenario", "player", "result", "tag", "since", "until"), str),
    **PLAYED_BY,
    "sort": Literal["changed", "date", "name"],
    "withdrawn": Literal["0", "1"],
}
_File = Annotated[str, Meta(extra_json_schema={"format": "binary"})]


class ImportForm(Struct):
    """Logs as files or as text, their VASSAL module, and the game or scenario they are of."""

    logs: tuple[_File, ...] = ()
    module: tuple[_File, ...] = ()
    text: str = ""
    into: str = ""
    scenario: str = ""


class _Operation(NamedTuple):
    summary: str
    query: Mapping[str, object]
    takes: object
    gives: object
    status: int


_OPERATIONS: dict[object, _Operation] = {}


def operation(
    query: Mapping[str, object] | None = None,
    takes: object = None,
    gives: object = None,
    status: int = 200,
) -> Callable[[Callable[..., Any]], RouteCallable]:
    """Make a view an operation of the API, which sends what the view returns as JSON.

    Its docstring is the summary, and its return type the schema. A view that makes its own
    response names its type in ``gives``.
    """

    def register(view: Callable[..., Any]) -> RouteCallable:
        @wraps(view)
        def encoded(**values: str) -> Any:
            return view(**values) if gives else json_response(view(**values), status)

        result = gives or signature(view).return_annotation
        _OPERATIONS[encoded] = _Operation(view.__doc__ or "", query or {}, takes, result, status)
        return encoded

    return register


def _describe(path: str, of: _Operation, schemas: Mapping[object, Any]) -> dict[str, Any]:
    def content(shape: object) -> dict[str, Any]:
        media_type = "multipart/form-data" if shape is ImportForm else "application/json"
        return {media_type: {"schema": schemas[shape]}}

    parameters = [
        {"name": name, "in": "path", "required": True, "schema": schema(str)}
        for name in re.findall(r"{(\w+)}", path)
    ]
    parameters += [{"name": k, "in": "query", "schema": schema(v)} for k, v in of.query.items()]
    answers = {str(of.status): ("Done", of.gives), "default": ("Refused, with the reason", Refusal)}
    if of.takes is ImportForm:
        answers["202"] = ("Begun, when asked with Prefer: respond-async", JobStatus)
    responses = {k: {"description": a, "content": content(b)} for k, (a, b) in answers.items()}
    body = {"requestBody": {"required": True, "content": content(of.takes)}} if of.takes else {}
    return {"summary": of.summary, "parameters": parameters, "responses": responses, **body}


@blueprint.get("/api/v1/openapi.json")
@operation()
def description() -> dict[str, Any]:
    """Describe this API."""
    used = (shape for each in _OPERATIONS.values() for shape in (each.takes, each.gives) if shape)
    shapes = [Refusal, JobStatus, *used]
    schemas, components = schema_components(shapes, ref_template="#/components/schemas/{name}")
    by_shape = dict(zip(shapes, schemas, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for rule in current_app.url_map.iter_rules():
        if found := _OPERATIONS.get(current_app.view_functions[rule.endpoint]):
            path = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
            (method,) = set(rule.methods or ()) - {"HEAD", "OPTIONS"}
            paths.setdefault(path, {})[method.lower()] = _describe(path, found, by_shape)
    return {
        "openapi": "3.1.0",
        "info": {"title": "hexreplay", "version": version("hexreplay"), "description": _ABOUT},
        "servers": [{"url": request.url_root.rstrip("/")}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
