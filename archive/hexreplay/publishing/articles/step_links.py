"""Ties each ``#127`` of an article to a permanent step, at the time that it is written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError
from hexreplay.projections.successors import Successors, is_variation, split_step_id, successors_of
from hexreplay.publishing.articles.blocks import Block
from hexreplay.publishing.articles.parser import parse_article
from hexreplay.publishing.articles.parts import Heading, Passage
from hexreplay.store.articles import Article, article_stream
from hexreplay.store.event_log import EventLog
from hexreplay.store.records import ArticleRevised, StepLink
from hexreplay.store.streams import read_with_main_lines
from hexreplay_engine.model.game import LineId

_NUMBER = re.compile(r"(?<![\w#])#([0-9]{1,9})(?!\w)")
_T = TypeVar("_T")
_Period: TypeAlias = tuple[str, dict[str, LineId]]


class LinkedText(NamedTuple):
    """A text, with the steps that its links mean."""

    text: str
    links: Sequence[StepLink]


def nearest_parts(found: Sequence[object], kind: type[_T]) -> list[_T | None]:
    """Return for each part the next of a kind under its heading, else the last, else the first."""
    ahead: list[_T | None] = []
    following = None
    for part in reversed(found):
        if isinstance(part, kind | Heading):
            following = part if isinstance(part, kind) else None
        ahead.append(following)
    behind, near = next((part for part in found if isinstance(part, kind)), None), list[_T | None]()
    for part, coming in zip(found, reversed(ahead), strict=True):
        behind = part if isinstance(part, kind) else behind
        near.append(coming or behind)
    return near


def _sources(text: str, passages: Sequence[Passage]) -> dict[int, str]:
    """Return the passages that name a step, as typed, by their first lines."""
    lines = text.split("\n")
    typed = ((each.line, "\n".join(lines[each.line - 1 : each.end]).strip()) for each in passages)
    return {line: source for line, source in typed if _NUMBER.search(source)}


class _Earlier:
    """The links of earlier texts. A passage keeps its own, through a move or a rewording."""

    def __init__(self, texts: Iterable[LinkedText], sources: Iterable[str]) -> None:
        self._unchanged: dict[tuple[str, int], StepLink] = {}
        self._reworded: dict[tuple[str, int], StepLink] = {}
        standing = set(sources)
        for text, links in (each for each in texts if each.links):
            typed = _sources(text, parse_article(text))
            for link in links:
                if (source := typed.get(link.line, "")) in standing:
                    self._unchanged.setdefault((source, link.number), link)
                else:
                    self._reworded.setdefault((link.game, link.number), link)

    def find(self, source: str, number: int, game: str) -> StepLink | None:
        kept = self._unchanged.get((source, number))
        return kept if kept and kept.game == game else self._reworded.get((game, number))


def _successors(archive: Archive, game: str) -> Successors | None:
    with suppress(NotFoundError):
        return successors_of(archive.view(game))
    return None


def _line_of(block: Block, successors: Successors, main: LineId) -> LineId:
    """Return the line that a block is drawn from, while a given line is the main one."""
    at = block.figure.at
    elsewhere = successors.game.locate(at) and not successors.is_on(at, main)
    return split_step_id(at)[0] if elsewhere else main


def resolve_links(
    archive: Archive,
    text: str,
    earlier: Iterable[LinkedText] = (),
    mains: Mapping[str, LineId] | None = None,
) -> tuple[StepLink, ...]:
    """Resolve each ``#127`` of a text to a permanent step.

    A new one counts along the line of the nearest block or, if that is a variation, of the game's
    first block. With ``mains``, the text is from a time when those were the main lines, and when
    every link counted along the first block's line.
    """
    if not _NUMBER.search(text):
        return ()
    passages = parse_article(text)
    sources, found = _sources(text, passages), [each.part for each in passages]
    before = _Earlier(earlier, sources.values())
    firsts = {part.game: part for part in reversed(found) if isinstance(part, Block)}
    successors, links = cache(partial(_successors, archive)), []
    blocks = dict(zip((each.line for each in passages), nearest_parts(found, Block), strict=True))
    for line, source in sources.items():
        if not (near := blocks[line]):
            continue
        for number in dict.fromkeys(map(int, _NUMBER.findall(source))):
            if known := before.find(source, number, near.game):
                links.append(StepLink(line, number, known.game, known.at))
            elif tree := successors(near.game):
                game, then = tree.game, (mains or {}).get(near.game)
                main = then if then and then in game.lines else game.main
                along = _line_of(near, tree, main)
                if mains is not None or is_variation(game.lines[along]):
                    along = _line_of(firsts[near.game], tree, main)
                if number <= game.lines[along].last_step:
                    links.append(StepLink(line, number, near.game, game.step_id(number, along)))
    return tuple(links)


@lru_cache(maxsize=256)
def _periods(log: EventLog, slug: str, revision: int, games: frozenset[str]) -> list[_Period]:
    """Return an article's last text before each change of its games' main lines, and its latest."""
    saved = read_with_main_lines(log, article_stream(slug), ArticleRevised)
    texts = (
        (content.text, {game: mains[game] for game in games if game in mains})
        for version, content, mains in saved
        if version <= revision
    )
    return [list(period)[-1] for _, period in groupby(texts, lambda each: each[1])]


def article_links(archive: Archive, article: Article) -> LinkedText:
    """Return a revision's links: as recorded or, failing that, as they were when first written."""
    text, links = article.content.text, article.content.links
    if links is not None or not _NUMBER.search(text):
        return LinkedText(text, links or ())
    games = frozenset(part.game for _, _, part in parse_article(text) if isinstance(part, Block))
    trees = (_successors(archive, game) for game in games)
    if not any(tree and len(tree.mains) > 1 for tree in trees):
        return LinkedText(text, resolve_links(archive, text, (), {}))
    linked = LinkedText(text, ())
    for earlier, mains in _periods(archive.whole.log, article.slug, article.revision, games):
        linked = LinkedText(earlier, resolve_links(archive, earlier, [linked], mains))
    return linked
