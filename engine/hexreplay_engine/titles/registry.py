"""The titles that can be refereed. Adding a title adds one line here."""

from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.titledata.titles import Title
from hexreplay_engine.titles import (
    chinese_farm,
    crisis,
    heights_of_courage,
    mukden,
    no_rules,
    sinai,
)

RULEBOOKS: dict[str, Rulebook] = {
    "chinese-farm": chinese_farm.RULEBOOK,
    "mukden": mukden.RULEBOOK,
    "sinai": sinai.RULEBOOK,
    "heights-of-courage": heights_of_courage.RULEBOOK,
    "crisis-sinai-1973": crisis.RULEBOOK,
}


def rulebook_of(title: Title) -> Rulebook:
    """Return a title's rulebook. An owner's own title gets one with no rules."""
    return no_rules.rulebook(title) if title.own else RULEBOOKS[title.id]
