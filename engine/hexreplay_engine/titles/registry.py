"""The titles that can be refereed. Adding a title adds one line here."""

from collections import UserDict
from importlib import import_module
from typing import Any

from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.titledata.titles import Title
from hexreplay_engine.titles import no_rules


class _Rulebooks(UserDict[str, Any]):
    """Imports a title's package when it is first asked for, since a command needs one at most."""

    def __getitem__(self, title: str) -> Rulebook:
        if isinstance(package := self.data[title], str):
            self.data[title] = import_module(f"{__package__}.{package}").RULEBOOK
        rulebook: Rulebook = self.data[title]
        return rulebook


RULEBOOKS = _Rulebooks(
    {
        "chinese-farm": "chinese_farm",
        "mukden": "mukden",
        "sinai": "sinai",
        "heights-of-courage": "heights_of_courage",
        "crisis-sinai-1973": "crisis",
    }
)


def rulebook_of(title: Title) -> Rulebook:
    """Return a title's rulebook. An owner's own title gets one with no rules."""
    return no_rules.rulebook(title) if title.own else RULEBOOKS[title.id]
