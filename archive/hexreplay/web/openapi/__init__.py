"""The API's OpenAPI description."""

import re
from importlib.metadata import version

from flask import Blueprint, request

from hexreplay.web.openapi.operations import OPERATIONS, UPLOAD, Operation
from hexreplay.web.openapi.shapes import SHAPES, TEXT, Schema, named

blueprint = Blueprint("openapi", __name__)
PREFIX = "/api/v1"
_ABOUT = (
    "An archive with no accounts needs no token. With accounts, a request without one is a "
    "stranger's, and what may not be seen is answered with 404."
)


def _answer(words: str, schema: Schema) -> Schema:
    return {"description": words, "content": {"application/json": {"schema": schema}}}


def _described(operation: Operation) -> Schema:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": TEXT}
        for name in re.findall(r"{(\w+)}", operation.route)
    ]
    parameters += [
        {"name": name, "in": "query", "schema": schema}
        for name, schema in (operation.query or {}).items()
    ]
    responses = {
        str(operation.status): _answer("Done", operation.gives),
        "default": _answer("Refused, with the reason", named("Refusal")),
    }
    found: Schema = {"summary": operation.summary, "parameters": parameters, "responses": responses}
    if operation.takes:
        form = "multipart/form-data" if operation.takes is UPLOAD else "application/json"
        found["requestBody"] = {"required": True, "content": {form: {"schema": operation.takes}}}
    if operation.takes is UPLOAD:
        responses["202"] = _answer("Begun, when asked with Prefer: respond-async", named("Job"))
    return found


@blueprint.get(f"{PREFIX}/openapi.json")
def description() -> Schema:
    paths: dict[str, Schema] = {}
    for operation in OPERATIONS:
        method, path = operation.route.split()
        paths.setdefault(PREFIX + path, {})[method.lower()] = _described(operation)
    return {
        "openapi": "3.1.0",
        "info": {"title": "hexreplay", "version": version("hexreplay"), "description": _ABOUT},
        "servers": [{"url": request.url_root.rstrip("/")}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": SHAPES,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
