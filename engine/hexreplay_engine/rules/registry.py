"""The titles that can be refereed. Adding a title adds one line here."""

from importlib import import_module
from pkgutil import iter_modules

from hexreplay_engine import rules
from hexreplay_engine.data.titles import Title
from hexreplay_engine.rules import unruled
from hexreplay_engine.rules.rulebook import Rulebook

RULEBOOKS: dict[str, Rulebook] = {
    found.name.replace("_", "-"): module.RULEBOOK
    for found in iter_modules(rules.__path__)
    if found.ispkg
    and hasattr(module := import_module(f"{rules.__name__}.{found.name}"), "RULEBOOK")
}


def rulebook_of(title: Title) -> Rulebook:
    return unruled.rulebook(title) if title.own else RULEBOOKS[title.id]
