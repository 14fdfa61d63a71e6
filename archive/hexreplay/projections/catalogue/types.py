"""Which games are asked for, and what is found."""

import re
import unicodedata
from typing import NamedTuple

from msgspec import Struct

from hexreplay.errors import RefusedError
from hexreplay.projections.dates import sortable_date
from hexreplay.projections.summaries import GameSummary
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import quoted, unknown_word

KINDS = ("people", "machine")
SORTS = ("changed", "date", "name")
LABELS = ("title", "scenario", "player", "result", "tag", "played_by")
"""The filters that match a label exactly, but for its case."""


class GameFilter(Struct, frozen=True, omit_defaults=True):
    """Which games to list. An empty field leaves nothing out. The names are the site's too."""

    q: str = ""
    title: str = ""
    """A title's id, or ``vassal:`` and a module's name."""
    scenario: str = ""
    """A scenario's id, alone or as ``title/scenario``."""
    player: str = ""
    result: str = ""
    """The side that won, or an outcome."""
    tag: str = ""
    since: str = ""
    until: str = ""
    played_by: str = ""
    withdrawn: bool = False
    sort: str = ""

    def __post_init__(self) -> None:
        if self.played_by not in ("", *KINDS):
            raise RefusedError(str(unknown_word("a kind of game", self.played_by, KINDS)))
        if self.sort not in ("", *SORTS):
            raise RefusedError(str(unknown_word("an order", self.sort, SORTS)))
        for date in filter(None, (self.since, self.until)):
            # A bound of 6/10/1975 must not quietly become the whole of 1975.
            if len(day := sortable_date(date)) <= 4 and day != date.strip():
                raise RefusedError(
                    f"{quoted(date)} is not a clear date. Write it as 2024, 2024-03 or 2024-03-15."
                )


class SearchMatch(Struct, frozen=True):
    """A comment in which a search found its words."""

    at: str
    author: str
    parts: list[str]
    """Of the text. The second, fourth and so on are the words found."""


class CatalogueEntry(NamedTuple):
    """A game in a list."""

    summary: GameSummary
    header: Header
    stamp: str
    """Changes whenever the game does, or the data that it is played with."""
    match: SearchMatch | None = None
    hides: bool = False
    """It is unfinished, and has pieces that are hidden from someone."""


class CataloguePage(NamedTuple):
    entries: list[CatalogueEntry]
    number: int
    size: int
    total: int
    more: bool
    """Counting stopped at the total, and there are others beyond it."""

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)


class Aggregate(NamedTuple):
    """What some games have in common, how many they are, and the total of a figure of theirs."""

    topic: str
    subject: str
    key: str
    label: str = ""
    total: int = 0
    games: int = 1


def label_key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def player_url_name(name: str) -> str:
    """Return a name as the last part of its page's URL; empty if nothing is left to know it by."""
    plain = re.sub(r"[<(]?\[address removed\][>)]?|[/\\]", " ", name)
    return " ".join(plain.split()) if plain.strip(". ") else ""


def player_key(name: str) -> str:
    return label_key(player_url_name(name))


def title_key(game: GameSummary) -> str:
    return game.title or f"vassal:{game.module}"


def scenario_key(game: GameSummary) -> str:
    return f"{game.title}/{game.scenario}" if game.title else ""


def played_by_kind(game: GameSummary) -> str:
    """Return who played a game: ``people`` or ``machine``."""
    return "machine" if game.machine_played else "people"
