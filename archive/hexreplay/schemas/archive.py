"""What an archive holds, as JSON: its games and their details, articles, titles and packs."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from hexreplay.projections.catalogue.types import CatalogueEntry, SearchMatch
from hexreplay.projections.statistics.comparison import ComparedTurn
from hexreplay.projections.summaries import GameSummary
from hexreplay.store.articles import Article
from hexreplay.store.packs import StoredPack
from hexreplay.store.records import Outcome, Visibility
from hexreplay_engine.referee.rulebook import Coverage
from hexreplay_engine.titledata.titles import Title
from hexreplay_engine.titles.registry import rulebook_of


class ListedGame(GameSummary, frozen=True):
    """A game in a list, with the comment in which a search found its words."""

    match: SearchMatch | None


def listed_game(entry: CatalogueEntry) -> ListedGame:
    return ListedGame(**asdict(entry.summary), match=entry.match)


class ComparedGames(Struct):
    a: GameSummary
    b: GameSummary
    turns: list[ComparedTurn]


class LoggedDetails(Struct):
    """A game's details as its logs gave them. Each player is a side and a name."""

    name: str
    players: tuple[tuple[str, str], ...]
    date: str
    tags: tuple[str, ...]
    result: str


class DetailsEdit(Struct, frozen=True):
    """A change to one of a game's details, or to whether it is revealed or withdrawn."""

    at: str
    field: str
    before: Any
    after: Any


class GameDetails(LoggedDetails):
    """A game's details as they stand. Its outcome and winner are as the game is counted."""

    id: str
    outcome: Outcome
    winner: str | None
    outcome_chosen: bool
    ended: bool
    revealed: bool
    open_to_all: bool
    withdrawn: bool
    logged: LoggedDetails
    history: list[DetailsEdit]


class Access(Struct):
    """Who can see and edit something. An unlisted link must carry its key, if it has one."""

    visibility: Visibility
    owner: str | None
    editors: list[str]
    seats: dict[str, str]
    revision: int
    key: str | None
    private_games: list[str]


class ListedArticle(Struct):
    slug: str
    title: str
    author: str | None
    revision: int
    changed: str
    withdrawn: bool


class ArticleText(ListedArticle):
    text: str


def listed_article(article: Article) -> ListedArticle:
    now, author = article.content, article.content.author or None
    return ListedArticle(article.slug, now.title, author, article.revision, now.at, now.withdrawn)


def article_text(article: Article) -> ArticleText:
    return ArticleText(**asdict(listed_article(article)), text=article.content.text)


class ListedScenario(Struct):
    id: str
    name: str


class RuleCoverage(Struct):
    rule: str
    status: Coverage


class ListedTitle(Struct):
    id: str
    name: str
    scenarios: list[ListedScenario]
    rules: list[RuleCoverage]


def listed_title(title: Title) -> ListedTitle:
    scenarios = [ListedScenario(each.id, each.name) for each in title.scenarios.values()]
    rules = [RuleCoverage(*each) for each in rulebook_of(title).coverage(title).items()]
    return ListedTitle(title.id, title.name, scenarios, rules)


class ListedPack(Struct):
    title: str
    name: str
    version: int
    edited: str


def listed_pack(pack: StoredPack) -> ListedPack:
    return ListedPack(pack.title, pack.name, pack.version, pack.edits[-1].at)
