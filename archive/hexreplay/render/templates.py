"""Renders the site's Jinja templates outside a request: for exports, jobs and replay frames."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from hexreplay.resources import data_folder
from hexreplay_engine.problems import counted


@cache
def environment() -> Environment:
    loader = FileSystemLoader(data_folder("templates"))
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters["counted"] = counted
    return templates


@cache
def macros(template: str) -> Any:
    """Return a module whose attributes are a template's macros."""
    return environment().get_template(template).module


def render(template: str, **context: Any) -> Markup:
    return Markup(environment().get_template(template).render(context))
