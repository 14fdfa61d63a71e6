"""The titles that can be refereed. Adding a title adds one line here."""

from hexreplay_engine.data.titles import Title
from hexreplay_engine.rules import chinese_farm, crisis, heights_of_courage, mukden, sinai, unruled
from hexreplay_engine.rules.rulebook import Rulebook

RULEBOOKS: dict[str, Rulebook] = {
    "chinese-farm": chinese_farm.RULEBOOK,
    "mukden": mukden.RULEBOOK,
    "sinai": sinai.RULEBOOK,
    "heights-of-courage": heights_of_courage.RULEBOOK,
    "crisis-sinai-1973": crisis.RULEBOOK,
}


def rulebook_of(title: Title) -> Rulebook:
    return unruled.rulebook(title) if title.own else RULEBOOKS[title.id]
